//! What a test is for.

use std::path::Path;

use crate::explicit::Rows;
use crate::file::{self, Kind};
use crate::pattern::{Matcher, Patterns};
use crate::{Error, InputError, Labels, Lts};

/// How a state of a purpose judges the runs that reach it. In a set of states the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Judgement {
    Open,
    Accept,
    Refuse,
}

/// An automaton over the labels of a specification that accepts the runs to be tested.
///
/// Self-loops labelled `ACCEPT` or `REFUSE` mark its final states. `*` stands for every action that
/// no other transition of the state admits, and without it such actions leave the state as it is. Any
/// other label admits the action of that name, and those that match it as a [`Pattern`](crate::Pattern).
#[derive(Clone, Debug)]
pub struct Purpose {
    pub(super) initial: u32,
    pub(super) judgements: Vec<Judgement>,
    conditions: Vec<Condition>,
    /// A place in `conditions` or `None` for `*`, and the target.
    steps: Rows<(Option<usize>, u32)>,
}

#[derive(Clone, Debug)]
struct Condition {
    text: String,
    pattern: Matcher,
}

impl Purpose {
    /// The purpose in an `.aut` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().display().to_string(), &file::read(path.as_ref(), Kind::Transitions)?)
    }

    /// Reads `text`, which errors will call `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        // No label can hold a line break, so here every name stays as it is written.
        let automaton = Lts::read(file, text.as_bytes(), Labels::with_internal("\n", []))?;
        let fault = |name: &str, message: String| {
            let start = text.find(name).unwrap_or_default();
            Error::from(InputError::new(file, text, start..start + name.len(), message))
        };
        let mut judgements = vec![Judgement::Open; automaton.steps.len()];
        let (mut conditions, mut steps, mut patterns) = (Vec::new(), Vec::new(), Patterns::default());
        for (source, name, target) in automaton.transitions() {
            let judgement = &mut judgements[source as usize];
            match name {
                "ACCEPT" | "accept" if source == target => *judgement = Judgement::Accept.max(*judgement),
                "REFUSE" | "refuse" if source == target => *judgement = Judgement::Refuse,
                "*" => steps.push((source, (None, target))),
                _ => {
                    steps.push((source, (Some(conditions.len()), target)));
                    let pattern = patterns.compile(name).map_err(|cause| fault(name, cause))?;
                    conditions.push(Condition { text: name.to_owned(), pattern });
                }
            }
        }
        if !judgements.contains(&Judgement::Accept) {
            return Err(fault("des", "the test purpose has no state with an ACCEPT self-loop".into()));
        }
        let steps = Rows::gather(judgements.len(), steps.iter().copied());
        Ok(Self { initial: automaton.initial, judgements, conditions, steps })
    }

    /// For each condition, whether it admits an action that goes by these names.
    pub(super) fn admitting(&self, names: &[&str]) -> Result<Vec<bool>, Error> {
        let admits = |Condition { text, pattern }: &Condition| {
            Ok(names.contains(&&**text) || pattern.matches(names[0])?)
        };
        self.conditions.iter().map(admits).collect()
    }

    /// Where an action leads, given [`Self::admitting`]. Final states are never left.
    pub(super) fn after(&self, state: u32, admitting: &[bool]) -> Vec<u32> {
        let is_open = self.judgements[state as usize] == Judgement::Open;
        let targets = |is_taken: &dyn Fn(Option<usize>) -> bool| {
            let taken = self.steps[state].iter().filter(|step| is_open && is_taken(step.0));
            Some(taken.map(|step| step.1).collect::<Vec<_>>()).filter(|targets| !targets.is_empty())
        };
        targets(&|condition| condition.is_some_and(|at| admitting[at]))
            .or_else(|| targets(&|condition| condition.is_none()))
            .unwrap_or_else(|| vec![state])
    }
}
