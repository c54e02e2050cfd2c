//! Renaming and hiding.

use crate::explicit::Rows;
use crate::labels::PerLabel;
use crate::{Error, Label, Labels, Lts, Pattern, TransitionSystem};

/// Rules that change visible labels: the first renaming that matches applies, and then hiding.
#[derive(Clone, Debug, Default)]
pub struct Relabelling {
    renamings: Vec<(Pattern, String)>,
    hidden: Vec<Pattern>,
}

impl Relabelling {
    /// Adds a renaming. In `template`, `\1` to `\9` stand for the groups of `pattern`.
    pub fn rename(mut self, pattern: Pattern, template: &str) -> Result<Self, Error> {
        pattern.check_template(template)?;
        self.renamings.push((pattern, template.to_owned()));
        Ok(self)
    }

    /// Makes the labels that match internal.
    #[must_use]
    pub fn hide(mut self, pattern: Pattern) -> Self {
        self.hidden.push(pattern);
        self
    }

    /// `system` under these rules.
    pub fn apply<S: TransitionSystem>(&self, system: S) -> Relabelled<S> {
        let (labels, known) = (system.labels().blank(), system.labels().visible());
        let mut relabelled = Relabelled { labels, system, rules: self.clone(), images: PerLabel::default() };
        // So that numbers do not depend on the order of exploration. An error shows again if its label is met.
        known.for_each(|label| drop(relabelled.image(label)));
        relabelled
    }

    fn image(&self, name: &str, labels: &mut Labels) -> Result<Label, Error> {
        let mut renamed = self.renamings.iter().filter_map(|(from, to)| from.replace(name, to).transpose());
        let name = renamed.next().transpose()?.unwrap_or_else(|| name.to_owned());
        for pattern in &self.hidden {
            if pattern.matches(&name)? {
                return Ok(Label::TAU);
            }
        }
        Ok(labels.intern(&name))
    }
}

/// A system under a [`Relabelling`].
pub struct Relabelled<S> {
    pub(crate) system: S,
    rules: Relabelling,
    labels: Labels,
    images: PerLabel<Label>,
}

impl<S: TransitionSystem> Relabelled<S> {
    /// The system as it was. It has the same states.
    pub fn inner(&self) -> &S {
        &self.system
    }

    /// The system as it was. Its steps must stay as they are.
    #[doc(hidden)]
    pub fn inner_mut(&mut self) -> &mut S {
        &mut self.system
    }

    /// What becomes of a label of the input.
    pub(crate) fn image(&mut self, label: Label) -> Result<Label, Error> {
        if label == Label::TAU {
            return Ok(label);
        }
        self.images.get(label, || self.rules.image(&self.system.labels()[label], &mut self.labels)).copied()
    }
}

impl<S: TransitionSystem> TransitionSystem for Relabelled<S> {
    type State = S::State;

    fn initial(&mut self) -> Result<S::State, Error> {
        self.system.initial()
    }

    fn steps(&mut self, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        self.system
            .steps(state)?
            .into_iter()
            .map(|(label, target)| Ok((self.image(label)?, target)))
            .collect()
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.system.go_on()
    }
}

impl Lts {
    /// The same states with the same numbers, and the labels changed by `rules`.
    pub fn relabel(mut self, rules: &Relabelling) -> Result<Self, Error> {
        let mut steps = std::mem::replace(&mut self.steps, Rows::new());
        let mut relabelled = rules.apply(&self);
        for (label, _) in steps.items_mut() {
            *label = relabelled.image(*label)?;
        }
        Ok(Self { steps, labels: relabelled.labels, ..self })
    }
}
