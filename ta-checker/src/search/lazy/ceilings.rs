//! The ceilings that a node has learnt, and which constants of a guard it must learn.

use ta_dbm::{Ceiling, ClockBounds, Origin, Overflow, Word, Zone};

use crate::analysis::UNUSED;
use crate::atom::{Atom, converted};

/// For each clock of a zone, the zero clock too, a lower and an upper ceiling.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Ceilings(Vec<[i64; 2]>);

impl Ceilings {
    pub(super) fn none(dimension: usize) -> Self {
        Self(vec![[UNUSED; 2]; dimension])
    }

    pub(super) fn at_width<W: Word>(&self) -> Result<ClockBounds<W>, Overflow> {
        let mut bounds = ClockBounds::new();
        self.0[1..]
            .iter()
            .try_for_each(|[lower, upper]| bounds.push(Ceiling::At(*lower), Ceiling::At(*upper)))?;
        Ok(bounds)
    }

    /// Returns whether one rose.
    pub(super) fn raise(&mut self, other: &Self) -> bool {
        let before = self.clone();
        other.0.iter().enumerate().for_each(|(clock, ceilings)| self.raise_clock(clock, *ceilings));
        *self != before
    }

    fn raise_clock(&mut self, clock: usize, [lower, upper]: [i64; 2]) {
        let own = &mut self.0[clock];
        *own = [own[0].max(lower), own[1].max(upper)];
    }

    /// Learns the constants of as few of the guard's constraints as it takes to leave of `zone` nothing,
    /// or something that `suffices`. The whole guard must do so.
    pub(super) fn learn<W: Word>(
        &mut self,
        zone: &Zone<W>,
        guard: &[Atom],
        suffices: impl Fn(&Zone<W>) -> bool,
    ) -> Result<(), Overflow> {
        let cuts = |atom: &Atom| !atom.at_width().is_ok_and(|constraint| zone.satisfies(constraint));
        let mut needed: Vec<_> = guard.iter().copied().filter(cuts).collect();
        for position in (0..needed.len()).rev() {
            let (atom, mut rest) = (needed.remove(position), zone.clone());
            if rest.constrain_all(&converted(&needed)?)? && !suffices(&rest) {
                needed.push(atom);
            }
        }
        for atom in needed {
            match atom.right {
                0 => self.raise_clock(atom.left as usize, [UNUSED, atom.constant()]),
                clock => self.raise_clock(clock as usize, [-atom.constant(), UNUSED]),
            }
        }
        Ok(())
    }

    /// The ceilings that `zone` needs, so that what they let it simulate leads by this transition only
    /// to what these let its successor simulate.
    pub(super) fn before<W: Word>(
        &self,
        zone: &Zone<W>,
        guard: &[Atom],
        origins: &[Origin],
    ) -> Result<Self, Overflow> {
        let (mut needed, mut enabled) = (Self::none(zone.dimension()), zone.clone());
        let kept = origins.iter().zip(&self.0[1..]).filter(|(origin, _)| origin.clock != 0);
        kept.for_each(|(origin, ceilings)| needed.raise_clock(origin.clock, *ceilings));
        enabled.constrain_all(&converted(guard)?)?;
        let bounds = needed.at_width()?;
        needed.learn(zone, guard, |wider| wider.is_alu_subset_of(&enabled, &bounds))?;
        Ok(needed)
    }
}
