//! One share of a reachability search's store.

use ta_dbm::Word;

use super::filter::Filter;
use super::queue::{Newcomer, Ticket};
use super::worker::Serial;
use super::{Event, Setting, Sighting, Watch};
use crate::discrete::Machine;
use crate::halt::Halt;
use crate::program::Test;
use crate::store::{Passed, Successor, id_from};
use crate::symbolic::Timetable;

/// The discrete states whose hash falls to one thread. No two shards share a cache line.
#[repr(align(128))]
pub(super) struct Shard<'a, W: Word> {
    pub(super) store: Passed<W>,
    /// Its own number, and how many shards there are. Nodes are numbered across them in turn.
    place: (usize, usize),
    /// Evaluates goals in new states.
    probe: Machine<'a>,
    /// Gives the ceilings of a state, if simulation may cover.
    timetable: Option<Timetable<'a, W>>,
    pub(super) filter: Option<Filter<'a, W>>,
    pub(super) newcomers: Vec<(Serial, Newcomer)>,
    pub(super) events: Vec<(Serial, Event<W>)>,
}

/// The shard that owns a state. The table inside it goes by other bits of the hash.
#[inline]
pub(super) fn owner(hash: u64, shards: usize) -> usize {
    (usize::from((hash >> 36) as u16) * shards) >> u16::BITS
}

impl<'a, W: Word> Shard<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>, place: (usize, usize), spares_waiting: bool) -> Self {
        let store = Passed::new(
            setting.system.program.packing.len(),
            setting.kernels,
            spares_waiting,
            setting.options.compact_zones,
        );
        let (probe, timetable) =
            (Machine::new(setting.system), setting.may_simulate.then(|| Timetable::new(setting.system)));
        Self { store, place, probe, timetable, filter: None, newcomers: Vec::new(), events: Vec::new() }
    }

    #[inline]
    pub(super) fn receive(
        &mut self,
        watches: &[Watch],
        serial: Serial,
        earliest: i64,
        successor: &Successor<W>,
    ) -> Result<(), Halt> {
        if let Some(filter) = &mut self.filter
            && !filter.admits(successor, &mut self.probe, &self.store)?
        {
            return Ok(());
        }
        let timetable = self.timetable.as_mut();
        let ceilings = || timetable?.ceilings_of(successor.state);
        let Some(added) = self.store.insert(successor, ceilings)? else { return Ok(()) };
        let ticket =
            Ticket { node: id_from(added.node as usize * self.place.1 + self.place.0)?, state: added.state };
        self.newcomers.push((serial, Newcomer { ticket, is_large: added.is_large, earliest }));
        if added.is_new_state && watches.contains(&Watch::NewStates) {
            self.probe.unpack(successor.state);
            let questions = &self.probe.system.program.questions;
            for (number, (question, watch)) in questions.iter().zip(watches).enumerate() {
                let (Some(Test::Data(entry)), Watch::NewStates) = (&question.goal, watch) else { continue };
                let sighting = match self.probe.evaluate(*entry)? {
                    Some(0) => continue,
                    Some(_) => Sighting::Goal(number, None),
                    None => Sighting::Fault(Some(number)),
                };
                self.events.push((serial, Event { sighting, link: successor.link, earliest }));
            }
        }
        Ok(())
    }
}
