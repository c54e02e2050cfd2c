//! Intersection with constraints and with other zones.

use crate::{Constraint, Overflow, Word, Zone};

impl<W: Word> Zone<W> {
    /// Keeps the valuations that meet the constraint, in quadratic time.
    ///
    /// If there are none, returns false and leaves the zone unchanged.
    #[inline]
    pub fn constrain(&mut self, constraint: Constraint<W>) -> Result<bool, Overflow> {
        if self.satisfies(constraint) {
            return Ok(true);
        }
        if !self.admits(constraint) {
            return Ok(false);
        }
        self.kernels
            .set
            .tighten(&mut self.matrix, constraint.left, constraint.right, constraint.bound)
            .and(Ok(true))
    }

    /// Keeps the valuations that meet all the constraints. Upper bounds on single clocks, as in
    /// invariants, share one quadratic pass.
    ///
    /// If there are none, returns false and leaves some valid zone.
    #[inline]
    pub fn constrain_all(&mut self, constraints: &[Constraint<W>]) -> Result<bool, Overflow> {
        if !self.constrain_uppers(constraints)? {
            return Ok(false);
        }
        for &constraint in constraints.iter().filter(|constraint| constraint.right != 0) {
            if !self.constrain(constraint)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Applies the upper bounds among the constraints. A simple cycle visits the zero clock once, so
    /// upper bounds that are admitted one by one are admitted together.
    #[inline]
    fn constrain_uppers(&mut self, constraints: &[Constraint<W>]) -> Result<bool, Overflow> {
        let uppers = constraints.iter().filter(|constraint| constraint.right == 0);
        let (mut binding, mut several) = (None, false);
        for &upper in uppers.clone() {
            if !self.admits(upper) {
                return Ok(false);
            }
            if !self.satisfies(upper) {
                several |= binding.replace(upper).is_some();
            }
        }
        if several {
            self.scratch.clear();
            self.scratch.resize(self.matrix.stride, W::INFINITY);
            uppers.for_each(|upper| self.scratch[upper.left] = self.scratch[upper.left].min(upper.bound.0));
            self.kernels.set.tighten_uppers(&mut self.matrix, &self.scratch)?;
        } else if let Some(upper) = binding {
            self.kernels.set.tighten(&mut self.matrix, upper.left, 0, upper.bound)?;
        }
        Ok(true)
    }

    /// Keeps the valuations that are also in `other`, in cubic time.
    ///
    /// If there are none, returns false and leaves the zone unchanged.
    pub fn intersect(&mut self, other: &Self) -> Result<bool, Overflow> {
        if self.is_subset_of(other) {
            return Ok(true);
        }
        self.scratch.clear();
        self.scratch.extend(self.matrix.words.iter().zip(&other.matrix.words).map(|(&a, &b)| a.min(b)));
        std::mem::swap(&mut self.matrix.words, &mut self.scratch);
        let met = self.matrix == other.matrix || self.kernels.set.close(&mut self.matrix)?;
        if !met {
            std::mem::swap(&mut self.matrix.words, &mut self.scratch);
        }
        Ok(met)
    }
}
