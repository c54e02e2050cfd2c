//! Subtraction (David, Håkansson, Larsen and Pettersson, FORMATS 2006).
//!
//! Each facet of a hole cuts one piece off what is left of a zone, so pieces cannot overlap. The minimal
//! graph supplies the fewest facets, and those that do not touch the intersection are skipped: the
//! zone is convex, so the others already enclose the same part of it.

use super::carve::Carver;
use crate::{Constraint, Federation, Overflow, Word, Zone};

/// The textbook ways to subtract, for comparison. All give the same valuations.
///
/// They take holes and facets as they come. [`Federation::subtract`] is `Minimal` in a better order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subtraction {
    /// A piece beyond each facet of the hole. Pieces overlap.
    Basic,
    /// Each piece leaves out the earlier ones.
    Disjoint,
    /// Facets that miss the zone cut nothing. Pieces overlap.
    Reduced,
    /// Both disjoint and reduced.
    Minimal,
}

impl<W: Word> Federation<W> {
    /// Removes the valuations of `other`.
    pub fn subtract(&mut self, other: &Self) -> Result<(), Overflow> {
        self.subtract_zones(&other.zones)
    }

    /// Removes the valuations of `hole`.
    pub fn subtract_zone(&mut self, hole: &Zone<W>) -> Result<(), Overflow> {
        self.subtract_zones(std::slice::from_ref(hole))
    }

    /// Removes the valuations that meet all the constraints. With no constraints, that is every one.
    pub fn subtract_constraints(&mut self, constraints: &[Constraint<W>]) -> Result<(), Overflow> {
        self.cut_by(constraints, Subtraction::Minimal)
    }

    /// Removes the valuations of `hole` in one of the textbook ways.
    pub fn subtract_by(&mut self, hole: &Zone<W>, method: Subtraction) -> Result<(), Overflow> {
        hole.expect_dimension(self.dimension);
        self.cut_by(&hole.minimal_graph(), method)
    }

    fn subtract_zones(&mut self, holes: &[Zone<W>]) -> Result<(), Overflow> {
        let zones = std::mem::take(&mut self.zones);
        Carver::with(holes, |carver| {
            for zone in zones {
                carver.start(zone, holes);
                while let Some(piece) = carver.next_piece(holes)? {
                    self.zones.push(piece);
                }
            }
            Ok(())
        })
    }

    #[inline]
    fn cut_by(&mut self, facets: &[Constraint<W>], method: Subtraction) -> Result<(), Overflow> {
        let zones = std::mem::take(&mut self.zones);
        zones.into_iter().try_for_each(|zone| zone.cut_by(facets, method, &mut self.zones))
    }
}

impl<W: Word> Zone<W> {
    /// The part of this zone outside `hole`, as disjoint zones. If the two never meet, it stays whole.
    pub fn subtract(&self, hole: &Self) -> Result<Federation<W>, Overflow> {
        let zones = Carver::with(std::slice::from_ref(hole), |carver| carver.all_pieces(self, hole))?;
        Ok(Federation { dimension: self.dimension(), zones })
    }

    /// Appends the pieces in which some constraint fails.
    #[inline]
    fn cut_by(
        mut self,
        facets: &[Constraint<W>],
        method: Subtraction,
        pieces: &mut Vec<Self>,
    ) -> Result<(), Overflow> {
        if facets.iter().all(|&facet| self.satisfies(facet)) {
            return Ok(());
        }
        let is_reduced = matches!(method, Subtraction::Reduced | Subtraction::Minimal);
        let is_disjoint = matches!(method, Subtraction::Disjoint | Subtraction::Minimal);
        let meets = facets.iter().all(|&facet| self.admits(facet));
        let common = if meets && is_reduced { self.meet(facets)? } else { None };
        if !meets || is_reduced && common.is_none() {
            pieces.push(self);
            return Ok(());
        }
        for &facet in
            facets.iter().filter(|&&facet| common.as_ref().is_none_or(|common| common.touches(facet)))
        {
            if !self.satisfies(facet) {
                pieces.push(self.beyond(facet)?);
                if is_disjoint && !self.constrain(facet)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The part of the zone in which all the facets hold.
    fn meet(&self, facets: &[Constraint<W>]) -> Result<Option<Self>, Overflow> {
        let mut common = self.clone();
        Ok(common.constrain_all(facets)?.then_some(common))
    }

    /// Whether the facet is one of this zone's own bounds.
    #[inline]
    pub(super) fn touches(&self, facet: Constraint<W>) -> bool {
        self.matrix.get(facet.left, facet.right) == facet.bound
    }

    /// The part of the zone that breaks a constraint which it does not satisfy.
    #[inline]
    pub(super) fn beyond(&self, facet: Constraint<W>) -> Result<Self, Overflow> {
        let mut piece = self.clone();
        piece.constrain(facet.complement())?;
        Ok(piece)
    }
}
