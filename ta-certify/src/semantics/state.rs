//! Concrete states.
//!
//! The clocks of a state are fractions over one denominator: each is a whole number of *ticks*.

use ta_model::{LocationId, Network, Time};

// Within these limits no sum or product of ticks and 32-bit integers overflows.
const MAX_TICKS_PER_UNIT: i128 = 1 << 56;
const MAX_TICKS: i128 = 1 << 116;

/// The value of one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clock {
    pub(crate) ticks: i128,
    /// Whether waiting makes it greater. Halfway through a transition: whether having waited longer
    /// before the transition would have.
    pub(crate) runs: bool,
}

impl Clock {
    pub(crate) const FIXED_AT_ZERO: Self = Self { ticks: 0, runs: false };
}

/// A location for each process, and a value for each variable cell and each clock.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) locations: Vec<LocationId>,
    pub(crate) variables: Vec<i32>,
    pub(crate) clocks: Vec<Clock>,
    pub(crate) ticks_per_unit: i128,
}

impl State {
    /// Where each process is.
    pub fn locations(&self) -> &[LocationId] {
        &self.locations
    }

    /// The value of each cell of [`Network::variables`].
    pub fn variables(&self) -> &[i32] {
        &self.variables
    }

    /// The value of each cell of [`Network::clocks`], computed on each call.
    pub fn clocks(&self) -> Vec<Time> {
        self.clocks.iter().map(|clock| self.time(clock.ticks)).collect()
    }

    /// These locations with the initial values, whether or not the invariants hold.
    pub(crate) fn new(network: &Network, locations: Vec<LocationId>) -> Self {
        let clocks = network.clocks().initial_values().into_iter();
        Self {
            locations,
            variables: network.variables().initial_values(),
            clocks: clocks.map(|value| Clock { ticks: value.into(), runs: true }).collect(),
            ticks_per_unit: 1,
        }
    }

    pub(crate) fn time(&self, ticks: i128) -> Time {
        Time::fraction(ticks, self.ticks_per_unit).expect("a unit has at least one tick")
    }

    pub(crate) fn ticks(&self, units: i32) -> i128 {
        i128::from(units) * self.ticks_per_unit
    }

    /// Lets time pass, permitted or not.
    pub(crate) fn advance(&mut self, ticks: i128) {
        self.clocks.iter_mut().filter(|clock| clock.runs).for_each(|clock| clock.ticks += ticks);
    }

    /// The same state, with each tick split into `parts`.
    pub(crate) fn refined(&self, parts: i128) -> Self {
        let mut state = self.clone();
        state.ticks_per_unit *= parts;
        state.clocks.iter_mut().for_each(|clock| clock.ticks *= parts);
        state
    }

    /// The same state with the longest possible ticks, so that equal states compare equal.
    pub(crate) fn reduced(mut self) -> Self {
        let common = self.clocks.iter().fold(self.ticks_per_unit, |common, clock| gcd(common, clock.ticks));
        if common > 1 {
            self.ticks_per_unit /= common;
            self.clocks.iter_mut().for_each(|clock| clock.ticks /= common);
        }
        self
    }

    /// The state after a delay, permitted or not, unless its numbers get too long.
    pub(crate) fn after(&self, delay: Time) -> Option<Self> {
        let parts = delay.denominator() / gcd(self.ticks_per_unit, delay.denominator());
        let per_unit = self.ticks_per_unit.checked_mul(parts).filter(|ticks| *ticks <= MAX_TICKS_PER_UNIT)?;
        let ticks = delay.numerator().checked_mul(per_unit / delay.denominator())?;
        let greatest = self.clocks.iter().map(|clock| clock.ticks).max().unwrap_or(0);
        greatest.checked_mul(parts)?.checked_add(ticks).filter(|ticks| *ticks <= MAX_TICKS)?;
        let mut later = self.refined(parts);
        later.advance(ticks);
        Some(later.reduced())
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if a == 1 || b == 0 { a } else { gcd(b, a % b) }
}
