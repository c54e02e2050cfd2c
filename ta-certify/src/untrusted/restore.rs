//! States from their values.

use ta_model::LocationId;

use crate::State;
use crate::semantics::state::Clock;

impl State {
    /// The state in which each clock runs and reads its `ticks` over `ticks_per_unit`. The caller vouches
    /// that the values fit the network. For the crate `tacheck` only.
    #[doc(hidden)]
    pub fn from_ticks(
        locations: Vec<LocationId>,
        variables: Vec<i32>,
        ticks: &[i64],
        ticks_per_unit: i64,
    ) -> Self {
        let clocks = ticks.iter().map(|&ticks| Clock { ticks: ticks.into(), runs: true }).collect();
        Self { locations, variables, clocks, ticks_per_unit: ticks_per_unit.into() }.reduced()
    }
}
