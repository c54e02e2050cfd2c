//! The two ways to walk a zone graph: with covering for reachability, and whole for cycles.

mod coverage;
mod cycles;
mod filter;
mod growth;
mod lazy;
mod local_time;
mod mail;
mod node_table;
mod passage;
mod queue;
mod reachability;
mod shard;
mod team;
mod threads;
mod thrift;
mod unfolding;
mod unreduce;
mod worker;

pub(crate) use coverage::Coverage;
pub(crate) use cycles::Cycles;
pub(crate) use growth::grows_without_bound;
pub(crate) use lazy::excludes;
pub(crate) use local_time::{LocalTime, Visit};
pub(crate) use passage::Passes;
pub(crate) use reachability::Reachability;
use ta_dbm::{Kernels, Word, Zone};
pub(crate) use unfolding::Unfolding;
pub(crate) use worker::{Event, Sighting, Watch};

use crate::Options;
use crate::discrete::{Firing, Machine, System};
use crate::halt::Halt;
use crate::symbolic::{Arrival, Express};

/// What the searches of one attempt share.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a, W: Word> {
    pub(crate) system: &'a System<'a>,
    pub(crate) options: &'a Options,
    pub(crate) kernels: &'static Kernels<W>,
    /// Whether covering by simulation keeps the answer.
    pub(crate) may_simulate: bool,
}

impl<'a, W: Word> Setting<'a, W> {
    pub(crate) fn arrival(&self) -> Arrival<'a, W> {
        let (arrival, tuning) = (Arrival::new(self.kernels), self.options.tuning);
        if tuning.timetables { arrival.with_timetable(self.system, tuning.remembered_steps) } else { arrival }
    }

    /// The quick way from plain states by `arrival`, if there is one.
    fn express(&self, arrival: &Arrival<'a, W>) -> Option<Express<'a, W>> {
        self.options.tuning.packed_steps.then(|| Express::new(self.system, arrival)).flatten()
    }

    /// Whether a reachability search covers by G-simulation.
    fn simulates_differences(&self) -> bool {
        self.may_simulate && !self.options.compact_zones && !self.system.ceilings.diagonals.is_empty()
    }

    /// The arrival of a reachability search.
    fn covering_arrival(&self) -> Arrival<'a, W> {
        let mut arrival = self.arrival();
        if self.system.program.reduced.shortcuts.is_some() {
            arrival.notice_instants();
        }
        arrival.keeps_whole = self.simulates_differences();
        arrival
    }

    /// The zone that initial states are reached from.
    pub(crate) fn void(&self) -> Zone<W> {
        Zone::zero(1).with_kernels(self.kernels)
    }

    /// Makes each initial state the target of `machine` in turn, and passes on its number and
    /// whether its invariants fault. Returns whether there is any.
    pub(crate) fn initial_states(
        &self,
        machine: &mut Machine,
        mut visit: impl FnMut(&Machine, u32, bool) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let mut any = false;
        for number in 0..=u32::MAX {
            let Some(locations) = machine.initial_locations(number) else { break };
            self.options.may_go_on()?;
            let firing = machine.start(&locations)?;
            if firing != Firing::Refused {
                any = true;
                visit(machine, number, firing == Firing::Faults)?;
            }
        }
        Ok(any)
    }
}
