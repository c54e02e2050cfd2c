//! Steps into plain states: recalled if they can be, and else worked out by the timetable.

use ta_dbm::{Kernels, Overflow, Word, Zone};

use super::recall::{Change, Cue, Fate, Recall};
use super::{Form, Step, Timetable};
use crate::discrete::System;

pub(super) struct PlainSteps<'a, W: Word> {
    pub(super) timetable: Timetable<'a, W>,
    pub(super) recall: Option<Recall<'a, W>>,
    /// A buffer for transitions that keep no description of their own.
    pub(super) change: Change,
    /// Whether steps say where no time can pass.
    pub(super) notices_instants: bool,
    zone: Zone<W>,
}

impl<'a, W: Word> PlainSteps<'a, W> {
    pub(super) fn new(system: &'a System<'a>, kernels: &'static Kernels<W>, remembers: bool) -> Self {
        let timetable = Timetable::new(system);
        let recall = remembers.then(|| Recall::new(system, &timetable)).flatten();
        let zone = Zone::zero(1).with_kernels(kernels);
        Self { timetable, recall, change: Change::default(), notices_instants: false, zone }
    }

    #[inline]
    pub(super) fn find(&mut self, cue: Option<Cue>, source: usize) -> Option<Fate> {
        self.recall.as_mut()?.find(cue?, source)
    }

    /// Takes `enabled`, which is what the guard leaves of zone number `source`, into the state that the
    /// timetable has read.
    pub(super) fn work_out(
        &mut self,
        (cue, source): (Option<Cue>, usize),
        enabled: Option<&Zone<W>>,
        waits: bool,
    ) -> Result<Fate, Overflow> {
        let fate = match enabled {
            None => Fate::Disabled,
            Some(enabled) if !self.timetable.enter(enabled, waits, &mut self.zone)? => Fate::Refused,
            Some(_) => Fate::Fresh {
                is_instant: self.notices_instants
                    && (!waits || self.timetable.horizon.stops_time(&self.zone)),
            },
        };
        Ok(self
            .recall
            .as_mut()
            .zip(cue)
            .map_or(fate, |(recall, cue)| recall.learn(cue, source, fate, &self.zone)))
    }

    /// The step with this fate, if it arrives.
    #[inline]
    pub(super) fn step<'s>(
        &'s self,
        fate: Fate,
        source: usize,
        via: u32,
        state: &'s [u32],
    ) -> Option<Step<'s, W>> {
        let (zone, is_instant) = match fate {
            Fate::Known { start, dimension, is_instant } => {
                (Form::Flat(self.recall.as_ref()?.zone(start, dimension.into())), is_instant)
            }
            Fate::Fresh { is_instant } => (Form::Matrix(&self.zone), is_instant),
            Fate::Disabled | Fate::Refused => return None,
        };
        Some(Step { source, via, state: Some(state), zone, is_instant })
    }
}
