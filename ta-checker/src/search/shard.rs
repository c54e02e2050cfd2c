//! One share of a reachability search's store.

use ta_dbm::{ClockBounds, Word, Zone};

use super::filter::Filter;
use super::queue::{Newcomer, Ticket};
use super::worker::Serial;
use super::{Event, Setting, Sighting, Watch};
use crate::discrete::Machine;
use crate::halt::Halt;
use crate::program::Test;
use crate::store::{Added, Passed, Successor, id_from};
use crate::symbolic::{Timetable, fill_bounds, is_simulated};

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
    /// Two zones to compare, if G-simulation may cover.
    pair: Option<[Zone<W>; 2]>,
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
        Self {
            store,
            place,
            probe,
            timetable,
            pair: setting.simulates_differences().then(|| [setting.void(), setting.void()]),
            filter: None,
            newcomers: Vec::new(),
            events: Vec::new(),
        }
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
        if self.pair.is_some() && self.is_simulated(successor)? {
            return Ok(());
        }
        let timetable = self.timetable.as_mut();
        let ceilings = || timetable?.ceilings_of(successor.state);
        let Some(added) = self.store.insert(successor, ceilings)? else { return Ok(()) };
        let ticket =
            Ticket { node: id_from(added.node as usize * self.place.1 + self.place.0)?, state: added.state };
        let Added { is_universal, outdoes_explored, .. } = added;
        self.newcomers.push((serial, Newcomer { ticket, is_universal, outdoes_explored, earliest }));
        if added.is_new_state {
            let program = self.probe.system.program;
            for (number, (question, watch)) in program.questions.iter().zip(watches).enumerate() {
                let (Some(Test::Data(entry)), Watch::NewStates) = (&question.goal, watch) else { continue };
                if !question.may_hold(&program.packing, successor.state) {
                    continue;
                }
                self.probe.unpack(successor.state);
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

    /// Whether a stored zone covers the successor, in a state where differences of clocks matter.
    #[inline(never)]
    fn is_simulated(&mut self, successor: &Successor<W>) -> Result<bool, Halt> {
        let Some([zone, other]) =
            self.pair.as_mut().filter(|_| self.store.rivals(successor).next().is_some())
        else {
            return Ok(false);
        };
        if self.store.includes(successor) {
            return Ok(true);
        }
        self.probe.load(successor.state, true)?;
        let (profile, mut bounds, mut threshold) = (&self.probe.profile, ClockBounds::new(), Vec::new());
        fill_bounds(&profile.clocks, &mut bounds)?;
        zone.load_flat(successor.dimension, successor.zone);
        zone.write_alu_threshold(&bounds, &mut threshold);
        // Simulation that ignores the differences is quicker, and has to hold too.
        for rival in
            self.store.rivals(successor).filter(|rival| zone.kernels().flat_subset(&threshold, rival))
        {
            other.load_flat(successor.dimension, rival);
            if is_simulated(zone, other, &profile.diagonals, &bounds)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
