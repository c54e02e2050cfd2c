//! Whole steps: from the zones of an explorer to widened zones of the states that follow.

use ta_dbm::{Word, Zone};

use super::timetable::Landing;
use super::{Arrival, Explorer};
use crate::halt::Halt;

/// The flat form of a zone.
#[derive(Clone, Copy)]
pub(crate) struct Flat<'s, W> {
    pub(crate) words: &'s [W],
    pub(crate) dimension: usize,
}

impl<'s, W: Word> Flat<'s, W> {
    /// `known` if there is one, or else that of `zone`, written to `buffer`.
    #[inline]
    pub(crate) fn of(known: Option<Self>, zone: &Zone<W>, buffer: &'s mut Vec<W>) -> Self {
        known.unwrap_or_else(|| {
            zone.write_flat(buffer);
            Self { words: buffer, dimension: zone.dimension() }
        })
    }
}

/// One result of taking a transition from one zone.
pub(crate) struct Step<'s, W: Word> {
    /// Which of the explorer's zones it leaves.
    pub(crate) source: usize,
    /// The fingerprint of the transition.
    pub(crate) via: u32,
    /// The state that it leads to, or `None` if it faults.
    pub(crate) state: Option<&'s [u32]>,
    /// The zone there, or else the part of the source that faults.
    pub(crate) zone: &'s Zone<W>,
    /// The flat form of the zone, if it is at hand.
    pub(crate) flat: Option<Flat<'s, W>>,
    /// A hint that no time can pass there. It is only given if the arrival was asked to look.
    pub(crate) is_instant: bool,
}

impl<'s, W: Word> Step<'s, W> {
    fn fault(source: usize, via: u32, zone: &'s Zone<W>) -> Self {
        Self { source, via, state: None, zone, flat: None, is_instant: false }
    }
}

/// Takes each step as it is found.
pub(crate) type Emit<'e, W> = &'e mut dyn FnMut(&Step<W>) -> Result<(), Halt>;

impl<'a, W: Word> Explorer<'a, W> {
    /// Takes every candidate from every zone.
    pub(crate) fn successors(&mut self, arrival: &mut Arrival<'a, W>, emit: Emit<W>) -> Result<(), Halt> {
        self.successors_by(0..self.machine.candidates.list.len(), arrival, emit)
    }

    /// Takes some candidates from every zone.
    #[inline]
    pub(crate) fn successors_by(
        &mut self,
        mut candidates: impl Iterator<Item = usize>,
        arrival: &mut Arrival<'a, W>,
        emit: Emit<W>,
    ) -> Result<(), Halt> {
        if self.machine.rules_fault {
            return self
                .zones()
                .iter()
                .enumerate()
                .try_for_each(|(source, zone)| emit(&Step::fault(source, 0, zone)));
        }
        let recalls =
            arrival.recall.as_mut().is_some_and(|recall| recall.open(&self.machine.vm.cells, self.zones()));
        candidates.try_for_each(|candidate| self.take(candidate, recalls, arrival, emit))
    }

    fn take(
        &mut self,
        candidate: usize,
        recalls: bool,
        arrival: &mut Arrival<'a, W>,
        emit: Emit<W>,
    ) -> Result<(), Halt> {
        let Some(timetable) = &mut arrival.timetable else {
            return self.take_in_general(candidate, arrival, emit);
        };
        let Some(first) = self.first_admitting(candidate)? else { return Ok(()) };
        let landing = match self.machine.update(candidate)? {
            true => timetable.land(&mut self.machine)?,
            false => Landing::Intricate,
        };
        let Landing::Plain { waits, is_computed } = landing else {
            self.machine.vm.undo();
            return if landing == Landing::Refused {
                Ok(())
            } else {
                self.take_in_general(candidate, arrival, emit)
            };
        };
        self.machine.pack_target();
        let mut recall = arrival.recall.as_mut().filter(|_| recalls && !is_computed);
        recall.iter_mut().for_each(|recall| recall.describe(&self.machine, candidate, waits));

        let (machine, zone, mut is_read) = (&self.machine, &mut arrival.zone, is_computed);
        let (via, state) =
            (machine.candidates.list[candidate].fingerprint, Some(machine.target.state.as_slice()));
        for source in first..self.zones().len() {
            let known = match recall.as_mut().and_then(|recall| recall.find(source)) {
                Some(known) => known,
                None => {
                    if !std::mem::replace(&mut is_read, true) {
                        timetable.read_target(machine);
                    }
                    let enabled = self.guard.cut(&self.zones[source])?;
                    let arrives =
                        enabled.map_or(Ok(false), |enabled| timetable.enter(enabled, waits, zone))?;
                    let is_instant =
                        arrives && arrival.notices_instants && (!waits || timetable.horizon.stops_time(zone));
                    if arrives && recall.is_none() {
                        emit(&Step { source, via, state, zone, flat: None, is_instant })?;
                    }
                    recall
                        .as_mut()
                        .and_then(|recall| recall.learn(source, arrives.then_some(zone), is_instant))
                }
            };
            if let (Some(known), Some(recall)) = (known, &recall) {
                let (zone, words) = recall.zone(known);
                let flat = Some(Flat { words, dimension: known.dimension.into() });
                emit(&Step { source, via, state, zone, flat, is_instant: known.is_instant })?;
            }
        }
        self.machine.vm.undo();
        Ok(())
    }

    #[inline(never)]
    fn take_in_general(
        &mut self,
        candidate: usize,
        arrival: &mut Arrival<'a, W>,
        emit: Emit<W>,
    ) -> Result<(), Halt> {
        self.transition(candidate, &mut |enabled| {
            let (source, via, target) = (enabled.source, enabled.fingerprint(), &enabled.machine.target);
            if enabled.faults {
                return emit(&Step::fault(source, via, enabled.zone));
            }
            if enabled.is_first {
                arrival.expect(&target.profile)?;
            }
            let notices = arrival.notices_instants;
            arrival.arrive(enabled.zone, target, &mut |zone| {
                let is_instant = notices && target.profile.stops_time(zone);
                emit(&Step { source, via, state: Some(&target.state), zone, flat: None, is_instant })
            })
        })
    }
}
