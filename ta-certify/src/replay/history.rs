//! The states of a run, kept as what each step changes. In full, a long run of a large network
//! would take gigabytes.

use std::iter;

use ta_model::{LocationId, Time, Transition};

use crate::State;
use crate::semantics::state::Clock;

/// The initial state of a run, and the one after each step.
#[derive(Clone, Debug)]
pub struct History {
    first: State,
    changes: Vec<Change>,
}

#[derive(Clone, Debug, Default)]
struct Change {
    delay: Time,
    /// Whether it takes no time and runs no code.
    only_moves: bool,
    locations: Vec<(usize, LocationId)>,
    variables: Vec<(usize, i32)>,
    /// In the ticks of the state after the delay.
    clocks: Vec<(usize, Clock)>,
}

impl History {
    /// The states in order: one more than the run has steps.
    pub fn iter(&self) -> impl Iterator<Item = State> {
        let mut changes = self.changes.iter();
        iter::successors(Some(self.first.clone()), move |state| changes.next()?.applied_to(state))
    }

    /// For each step, the states before and after it, unless it takes no time and runs no code. Such a
    /// step costs nothing here, however large the states are.
    pub fn around_steps(&self) -> impl Iterator<Item = Option<(State, State)>> {
        self.changes.iter().scan(self.first.clone(), |state, change| {
            if change.only_moves {
                overwrite(&mut state.locations, &change.locations);
                return Some(None);
            }
            let after = change.applied_to(state)?;
            Some(Some((std::mem::replace(state, after.clone()), after)))
        })
    }

    pub(super) fn new(first: State) -> Self {
        Self { first, changes: Vec::new() }
    }

    /// Records a step whose delay led to `waited`, and whose transition led on to `next`.
    pub(super) fn push(&mut self, delay: Time, waited: &State, next: &State) {
        let next = next.refined(waited.ticks_per_unit / next.ticks_per_unit);
        self.changes.push(Change {
            delay,
            only_moves: false,
            locations: differences(&waited.locations, &next.locations),
            variables: differences(&waited.variables, &next.variables),
            clocks: differences(&waited.clocks, &next.clocks),
        });
    }

    /// Records a step that did nothing but move processes to where `next` has them.
    pub(super) fn push_moves(&mut self, transition: &Transition, next: &State) {
        let movers = transition.moves.iter().map(|step| step.process.index());
        let locations = movers.map(|process| (process, next.locations[process])).collect();
        self.changes.push(Change { only_moves: true, locations, ..Change::default() });
    }
}

impl Change {
    fn applied_to(&self, state: &State) -> Option<State> {
        let mut next = state.after(self.delay)?;
        overwrite(&mut next.locations, &self.locations);
        overwrite(&mut next.variables, &self.variables);
        overwrite(&mut next.clocks, &self.clocks);
        Some(next.reduced())
    }
}

fn differences<T: Copy + PartialEq>(old: &[T], new: &[T]) -> Vec<(usize, T)> {
    new.iter().copied().enumerate().filter(|(at, value)| old[*at] != *value).collect()
}

fn overwrite<T: Copy>(cells: &mut [T], changes: &[(usize, T)]) {
    changes.iter().for_each(|(at, value)| cells[*at] = *value);
}
