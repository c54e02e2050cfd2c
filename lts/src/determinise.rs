//! The subset construction, on the fly.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::system::as_set;
use crate::{Error, IndexSet, Label, Labels, TransitionSystem};

/// States in ascending order.
pub(crate) type Set<T> = Arc<[T]>;
type Steps<T> = Vec<(Label, Set<T>)>;

/// What becomes of the internal action.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Internal {
    /// It is a label like any other.
    Kept,
    /// Sets are closed under it.
    Skipped,
}

pub(crate) struct Determinised<S: TransitionSystem> {
    system: S,
    internal: Internal,
    /// Shares equal sets. Those that have been expanded also keep their steps.
    sets: FxHashMap<Set<S::State>, Option<Steps<S::State>>>,
}

impl<S: TransitionSystem> Determinised<S> {
    pub(crate) fn new(system: S, internal: Internal) -> Self {
        Self { system, internal, sets: FxHashMap::default() }
    }

    pub(crate) fn inner(&self) -> &S {
        &self.system
    }

    /// The state for these states of the input.
    pub(crate) fn set(&mut self, states: impl IntoIterator<Item = S::State>) -> Result<Set<S::State>, Error> {
        let mut members = IndexSet::from_iter(states);
        let mut next = 0;
        while let Some(member) = members.get_index(next).filter(|_| self.internal == Internal::Skipped) {
            let steps = self.system.steps(member)?;
            members.extend(crate::system::targets(&steps, Label::TAU));
            next += 1;
        }
        let set = as_set(members.into_iter().collect()).into();
        let entry = self.sets.entry(set);
        let shared = Arc::clone(entry.key());
        entry.or_default();
        Ok(shared)
    }
}

impl<S: TransitionSystem> TransitionSystem for Determinised<S> {
    type State = Set<S::State>;

    fn initial(&mut self) -> Result<Self::State, Error> {
        let initial = self.system.initial()?;
        self.set([initial])
    }

    fn steps(&mut self, set: &Self::State) -> Result<Steps<S::State>, Error> {
        self.go_on()?;
        if let Some(Some(known)) = self.sets.get(set) {
            return Ok(known.clone());
        }
        let mut all = Vec::new();
        for member in set.iter() {
            all.extend(self.system.steps(member)?);
        }
        all.retain(|(label, _)| *label != Label::TAU || self.internal == Internal::Kept);
        let mut steps = Vec::new();
        for alike in as_set(all).chunk_by(|one, other| one.0 == other.0) {
            steps.push((alike[0].0, self.set(alike.iter().map(|step| step.1.clone()))?));
        }
        self.sets.insert(Arc::clone(set), Some(steps.clone()));
        Ok(steps)
    }

    fn labels(&self) -> &Labels {
        self.system.labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.system.go_on()
    }
}
