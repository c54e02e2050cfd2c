//! Takes a zone into its target state: sets clocks, lets time pass and widens.

use ta_dbm::{Ceiling, ClockBounds, Constraint, Kernels, Overflow, Word, Zone};

use super::differences::widen_in_pieces;
use super::plain::PlainSteps;
use super::recall::Recall;
use super::stays;
use crate::analysis::{ClockUse, UNUSED};
use crate::atom::convert;
use crate::discrete::{Profile, System, Target};
use crate::halt::Halt;

/// The buffers for arriving in one state after another.
pub(crate) struct Arrival<'a, W: Word> {
    pub(crate) zone: Zone<W>,
    /// The short way, where it is in use.
    pub(super) plain: Option<PlainSteps<'a, W>>,
    /// Whether steps say where no time can pass.
    pub(super) notices_instants: bool,
    /// Whether zones are neither split nor widened where differences of clocks matter.
    pub(crate) keeps_whole: bool,
    invariant: Vec<Constraint<W>>,
    /// Whether a valuation that satisfies the invariant after a delay did so before it.
    only_deadlines: bool,
    bounds: ClockBounds<W>,
}

/// A ceiling at this width. One too large for the word is never reached, so it is exact.
#[inline]
pub(super) fn ceiling<W: Word>(constant: i64) -> Ceiling {
    const { assert!(UNUSED < 0, "zones take a negative ceiling as unused") };
    if constant < W::MAX_CONSTANT { Ceiling::At(constant) } else { Ceiling::Exact }
}

/// Fills `bounds` with these ceilings.
#[inline]
pub(crate) fn fill_bounds<W: Word>(clocks: &[ClockUse], bounds: &mut ClockBounds<W>) -> Result<(), Overflow> {
    bounds.clear();
    clocks.iter().try_for_each(|each| bounds.push(ceiling::<W>(each.lower), ceiling::<W>(each.upper)))
}

impl<'a, W: Word> Arrival<'a, W> {
    pub(crate) fn new(kernels: &'static Kernels<W>) -> Self {
        Self {
            zone: Zone::zero(1).with_kernels(kernels),
            plain: None,
            notices_instants: false,
            keeps_whole: false,
            invariant: Vec::new(),
            only_deadlines: true,
            bounds: ClockBounds::new(),
        }
    }

    /// Takes the short way into the states of `system` that allow it.
    pub(crate) fn with_timetable(self, system: &'a System<'a>, remembers: bool) -> Self {
        let suits = super::timetable::suits(system);
        Self { plain: suits.then(|| PlainSteps::new(system, self.zone.kernels(), remembers)), ..self }
    }

    /// The size of the steps that it remembers.
    pub(crate) fn bytes(&self) -> usize {
        self.plain.iter().flat_map(|plain| &plain.recall).map(Recall::bytes).sum()
    }

    /// Has steps say where no time can pass.
    pub(crate) fn notice_instants(&mut self) {
        self.notices_instants = true;
        self.plain.iter_mut().for_each(|plain| plain.notices_instants = true);
    }

    /// Prepares for zones that arrive in a state with this profile.
    #[inline]
    pub(crate) fn expect(&mut self, profile: &Profile) -> Result<(), Overflow> {
        convert(&profile.invariant, &mut self.invariant)?;
        self.only_deadlines =
            profile.stopped.is_empty() && profile.invariant.iter().all(|atom| atom.left != 0);
        fill_bounds(&profile.clocks, &mut self.bounds)
    }

    /// Makes [`Self::zone`] the valuations just after the transition. Returns false if there are none.
    pub(crate) fn enter(&mut self, enabled: &Zone<W>, target: &Target) -> Result<bool, Overflow> {
        self.zone.assign_from(enabled, &target.origins)?;
        self.zone.constrain_all(&self.invariant)
    }

    /// Enters, waits and widens, and passes each resulting zone to `emit`.
    pub(crate) fn arrive(
        &mut self,
        enabled: &Zone<W>,
        target: &Target,
        emit: &mut dyn FnMut(&Zone<W>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let profile = &target.profile;
        if self.only_deadlines && profile.urgent.is_empty() {
            self.zone.assign_from(enabled, &target.origins)?;
            if !profile.frozen {
                self.zone.up();
            }
            if self.zone.constrain_all(&self.invariant)? {
                self.widen(profile, emit)?;
            }
        } else if self.enter(enabled, target)? {
            for stay in stays(&self.zone, profile, &[])? {
                self.zone = stay.reach;
                self.widen(profile, emit)?;
            }
        }
        Ok(())
    }

    /// Widens [`Self::zone`] by valuations that can do no more than its own, and passes on the result.
    #[inline]
    pub(crate) fn widen(
        &mut self,
        profile: &Profile,
        emit: &mut dyn FnMut(&Zone<W>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if profile.diagonals.is_empty() {
            self.zone.extrapolate_lu(&self.bounds)?;
            return emit(&self.zone);
        }
        if self.keeps_whole {
            emit(&self.zone)
        } else {
            widen_in_pieces(&self.zone, &profile.diagonals, &self.bounds, emit)
        }
    }
}
