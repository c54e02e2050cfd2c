//! The product of a specification and a purpose, with quiescence as an output.
//!
//! A state is quiescent if it has neither an output nor an internal step, or lies on an internal cycle.
//! The purpose sees labels before they are renamed or hidden, and does not see quiescence.

use super::{Interface, Purpose, Role};
use crate::collapse::Collapsed;
use crate::labels::PerLabel;
use crate::{Error, Label, Labels, Relabelled, TransitionSystem};

pub(super) struct Suspension<'a, S: TransitionSystem> {
    specification: Collapsed<Relabelled<S>>,
    pub(super) purpose: &'a Purpose,
    interface: &'a Interface,
    labels: Labels,
    meanings: PerLabel<Meaning>,
}

/// What a label of the specification is to the test.
struct Meaning {
    label: Label,
    is_input: bool,
    admitting: Vec<bool>,
}

impl<'a, S: TransitionSystem> Suspension<'a, S> {
    pub(super) fn new(specification: Relabelled<S>, purpose: &'a Purpose, interface: &'a Interface) -> Self {
        let specification = Collapsed::new(specification);
        Self { specification, purpose, interface, labels: Labels::default(), meanings: PerLabel::default() }
    }

    fn meaning(&mut self, original: Label) -> Result<&Meaning, Error> {
        let specification = self.specification.inner();
        self.meanings.get(original, || {
            let image = specification.image(original)?;
            let originals = specification.system.labels();
            let names = if original == Label::TAU {
                originals.internal_names().collect()
            } else {
                vec![&originals[original]]
            };
            let admitting = self.purpose.admitting(&names)?;
            if image == Label::TAU {
                return Ok(Meaning { label: image, is_input: false, admitting });
            }
            let name = &specification.labels()[image];
            let is_input = self.interface.is_input(name)?;
            let role = if is_input { Role::Send } else { Role::Observe };
            Ok(Meaning { label: self.labels.intern(&format!("{name}{}", role.tag())), is_input, admitting })
        })
    }
}

impl<S: TransitionSystem> TransitionSystem for Suspension<'_, S> {
    type State = (S::State, u32);

    fn initial(&mut self) -> Result<Self::State, Error> {
        Ok((self.specification.inner().initial()?, self.purpose.initial))
    }

    fn steps(&mut self, (state, progress): &Self::State) -> Result<Vec<(Label, Self::State)>, Error> {
        let (purpose, mut steps, mut only_waits) = (self.purpose, Vec::new(), true);
        for (original, target) in self.specification.inner().system.steps(state)? {
            let Meaning { label, is_input, admitting } = self.meaning(original)?;
            only_waits &= is_input;
            steps.extend(
                purpose.after(*progress, admitting).into_iter().map(|next| (*label, (target.clone(), next))),
            );
        }
        if only_waits || self.specification.is_on_cycle(state)? {
            steps.push((self.labels.intern(Role::QUIESCENCE), (state.clone(), *progress)));
        }
        Ok(steps)
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.specification.go_on()
    }
}
