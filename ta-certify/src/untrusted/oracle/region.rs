//! Regions: sets of states that no run and no query can tell apart.
//!
//! Two states are in one region if they agree on locations and variables; on the whole part of each
//! clock up to its ceiling; on which of those clocks are whole, and how their fractional parts are
//! ordered; and on where each difference that matters lies among the integers up to its bound.

use super::ceilings::Ceilings;
use crate::State;

/// A clock's value, as far as its region knows it.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The whole part, or one more than the ceiling if it is greater.
    pub(super) whole: i64,
    /// The fractional part in ticks, unless it does not matter.
    pub(super) fraction: Option<i64>,
    pub(super) is_above_ceiling: bool,
}

/// The ticks of a state in the graph, which are few.
fn narrow(ticks: i128) -> i64 {
    i64::try_from(ticks).expect("a clock grows by 32-bit amounts, along a path that fits in memory")
}

impl Ceilings {
    pub(super) fn reading(&self, state: &State, clock: usize) -> Reading {
        let (ticks, unit) = (narrow(state.clocks[clock].ticks), narrow(state.ticks_per_unit));
        let ceiling = self.clocks[clock];
        let is_above_ceiling = ticks > ceiling.height * unit;
        let fraction = (ceiling.is_followed || !is_above_ceiling).then_some(ticks % unit);
        let whole = fraction.map_or(i64::MAX, |_| ticks / unit).min(ceiling.height + 1);
        Reading { whole, fraction, is_above_ceiling }
    }

    pub(super) fn readings(&self, state: &State) -> impl Iterator<Item = Reading> {
        (0..self.clocks.len()).map(|clock| self.reading(state, clock))
    }

    /// Numbers that are the same for two states exactly if they are in the same region.
    pub(super) fn region(&self, state: &State) -> Vec<i64> {
        let mut numbers = Vec::with_capacity(32);
        numbers.extend(state.locations.iter().map(|location| location.index() as i64));
        numbers.extend(state.variables.iter().map(|value| i64::from(*value)));
        let readings: Vec<_> = self.readings(state).collect();
        for Reading { whole, fraction, .. } in &readings {
            let fractions = readings.iter().filter_map(|other| other.fraction);
            numbers.extend([*whole, fraction.map_or(-1, |own| rank(own, fractions))]);
        }
        let unit = narrow(state.ticks_per_unit);
        for (&(x, y), magnitude) in &self.differences {
            let difference = narrow(state.clocks[x].ticks - state.clocks[y].ticks);
            let halves = 2 * difference.div_euclid(unit) + i64::from(difference % unit != 0);
            numbers.push(halves.clamp(-2 * magnitude - 1, 2 * magnitude + 1));
        }
        numbers
    }

    /// A state of the same region whose fractional parts lie at least two ticks apart.
    pub(super) fn spread(&self, mut state: State) -> State {
        let unit = narrow(state.ticks_per_unit);
        let spread_unit = 2 * (state.clocks.len() as i64 + 1);
        let fractions: Vec<_> = state.clocks.iter().map(|clock| narrow(clock.ticks) % unit).collect();
        for (clock, fraction) in state.clocks.iter_mut().zip(&fractions) {
            let whole = narrow(clock.ticks) / unit;
            clock.ticks = (whole * spread_unit + 2 * rank(*fraction, fractions.iter().copied())).into();
        }
        state.ticks_per_unit = spread_unit.into();
        state
    }

    /// Whether any delay leaves the region.
    pub(super) fn is_instant(&self, state: &State) -> bool {
        self.readings(state).any(|reading| reading.fraction == Some(0))
    }

    /// A state of the region that waiting leads to next from a spread state, if it leads to another.
    pub(super) fn next_in_time(&self, state: &State) -> Option<State> {
        let foremost = self.readings(state).filter_map(|reading| reading.fraction).max()?;
        let mut later = state.clone();
        later.advance(if self.is_instant(state) { 1 } else { state.ticks_per_unit - i128::from(foremost) });
        Some(later)
    }
}

/// A number that keeps the order of fractional parts, and is 0 only for 0.
fn rank(fraction: i64, all: impl Iterator<Item = i64>) -> i64 {
    all.filter(|other| (1..=fraction).contains(other)).count() as i64
}
