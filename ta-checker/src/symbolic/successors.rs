//! Whole steps: from the zones of an explorer to widened zones of the states that follow.

use ta_dbm::{Word, Zone};

use super::timetable::Landing;
use super::{Arrival, Explorer, Form};
use crate::discrete::Machine;
use crate::halt::Halt;

/// One result of taking a transition from one zone.
pub(crate) struct Step<'s, W: Word> {
    /// Which of the explorer's zones it leaves.
    pub(crate) source: usize,
    /// The fingerprint of the transition.
    pub(crate) via: u32,
    /// The state that it leads to, or `None` if it faults.
    pub(crate) state: Option<&'s [u32]>,
    /// The zone there, or else the part of the source that faults.
    pub(crate) zone: Form<'s, W>,
    /// A hint that no time can pass there. It is only given if the arrival was asked to look.
    pub(crate) is_instant: bool,
}

impl<'s, W: Word> Step<'s, W> {
    fn fault(source: usize, via: u32, zone: &'s Zone<W>) -> Self {
        Self { source, via, state: None, zone: Form::Matrix(zone), is_instant: false }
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
        let recall = arrival.plain.as_mut().and_then(|plain| plain.recall.as_mut());
        let recalls = recall.is_some_and(|recall| {
            let is_awake = recall.open(&self.machine.vm.cells, || self.machine.profile.dimension()).is_some();
            self.zones().iter().filter(|_| is_awake).for_each(|zone| recall.add(zone));
            is_awake
        });
        candidates.try_for_each(|candidate| self.take(candidate, recalls, arrival, emit))
    }

    fn take(
        &mut self,
        candidate: usize,
        recalls: bool,
        arrival: &mut Arrival<'a, W>,
        emit: Emit<W>,
    ) -> Result<(), Halt> {
        let Some(plain) = &mut arrival.plain else {
            return self.take_in_general(candidate, arrival, emit);
        };
        let Some(first) = self.first_admitting(candidate)? else { return Ok(()) };
        let landing = match self.machine.update(candidate)? {
            true => plain.timetable.land(&mut self.machine)?,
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
        let Machine { candidates, vm, profile, target, .. } = &self.machine;
        let (candidate, mut is_read) = (&candidates.list[candidate], is_computed);
        let cue = plain.recall.as_mut().filter(|_| recalls && !is_computed).and_then(|recall| {
            let guard =
                candidates.guard(candidate).iter().map(|atom| atom.with_clocks(|slot| profile.clock(slot)));
            recall.describe(&mut plain.change, candidates.moves(candidate), guard, &vm.clock_sets);
            recall.cue(&plain.change, waits)
        });
        for source in first..self.zones().len() {
            let fate = match plain.find(cue, source) {
                Some(fate) => fate,
                None => {
                    if !std::mem::replace(&mut is_read, true) {
                        plain.timetable.read_target(&vm.cells, &profile.slots, &vm.clock_sets);
                    }
                    plain.work_out((cue, source), self.guard.cut(&self.zones[source])?, waits)?
                }
            };
            if let Some(step) = plain.step(fate, source, candidate.fingerprint, &target.state) {
                emit(&step)?;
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
                emit(&Step { source, via, state: Some(&target.state), zone: Form::Matrix(zone), is_instant })
            })
        })
    }
}
