//! The ceilings of a state as one pass over a table, with no branch that depends on the state.
//!
//! A column belongs to a clock and a process, and has a cell for each location of the process. The
//! columns of one clock are neighbours, and the clocks come in the order that zones give them.

use std::collections::BTreeMap;

use ta_model::Network;

use super::{Ceilings, ClockUse, UNUSED};

/// What one process has to say of one clock.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub(crate) clock: u32,
    pub(crate) process: u32,
    /// Where its cells begin.
    pub(crate) first: u32,
    /// Whether the next column is another clock's.
    pub(crate) is_last: bool,
}

/// What one location has to say of one clock.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub(crate) is_active: bool,
    pub(crate) lower: i64,
    pub(crate) upper: i64,
}

impl Need {
    pub(crate) const NONE: Self = Self { is_active: false, lower: UNUSED, upper: UNUSED };

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            is_active: self.is_active | other.is_active,
            lower: self.lower.max(other.lower),
            upper: self.upper.max(other.upper),
        }
    }
}

impl From<&ClockUse> for Need {
    fn from(each: &ClockUse) -> Self {
        Self { is_active: true, lower: each.lower, upper: each.upper }
    }
}

pub(crate) struct Columns {
    pub(crate) list: Vec<Column>,
    pub(crate) cells: Vec<Need>,
}

impl Columns {
    pub(crate) fn of(network: &Network, ceilings: &Ceilings) -> Self {
        let processes = network.processes();
        // The observer has the highest number, and comes first.
        let place = |clock: u32| (clock as usize <= network.clocks().len(), clock);
        let mut by_clock = BTreeMap::<_, BTreeMap<usize, Vec<Need>>>::new();
        let blank = |process: usize| vec![Need::NONE; processes[process].locations.len()];
        let mut sites = ceilings.at.iter();
        for (number, process) in processes.iter().enumerate() {
            for (location, uses) in sites.by_ref().take(process.locations.len()).enumerate() {
                for each in uses {
                    let column = by_clock.entry(place(each.clock)).or_default().entry(number);
                    column.or_insert_with(|| blank(number))[location] = each.into();
                }
            }
        }
        for each in ceilings.everywhere.iter().filter(|_| !processes.is_empty()) {
            let columns = by_clock.entry(place(each.clock)).or_default();
            let process = columns.keys().next().copied().unwrap_or(0);
            for need in columns.entry(process).or_insert_with(|| blank(process)) {
                *need = need.and(each.into());
            }
        }

        let (mut list, mut cells) = (Vec::new(), Vec::new());
        for ((_, clock), columns) in by_clock {
            let count = columns.len();
            for (position, (process, needs)) in columns.into_iter().enumerate() {
                let (first, is_last) = (cells.len() as u32, position + 1 == count);
                list.push(Column { clock, process: process as u32, first, is_last });
                cells.extend(needs);
            }
        }
        Self { list, cells }
    }
}
