//! Operations that let time pass or forget something about the clocks.
//!
//! Except in extrapolation, each new entry is the supremum of its difference over the new set, so the
//! matrix stays closed without a search for shortest paths.

use crate::{Bound, ClockBounds, Overflow, Word, Zone};

impl<W: Word> Zone<W> {
    /// Adds the valuations reached by any delay.
    #[inline]
    pub fn up(&mut self) {
        self.kernels.set.up(&mut self.matrix);
    }

    /// Becomes the valuations reached by a delay greater than zero.
    pub fn strictly_up(&mut self) {
        self.up();
        for j in 1..self.dimension() {
            self.matrix.set(0, j, self.matrix.get(0, j).to_strict());
        }
    }

    /// Becomes the smallest zone around the valuations reached by a delay in which the `stopped` clocks
    /// stand still. Those valuations need not form a zone, so this over-approximates.
    pub fn up_except(&mut self, stopped: &[usize]) {
        stopped.iter().for_each(|&clock| self.expect_clock(clock));
        for running in (1..self.dimension()).filter(|clock| !stopped.contains(clock)) {
            for &still in stopped.iter().chain(&[0]) {
                self.matrix.set(running, still, Bound::INFINITY);
            }
        }
    }

    /// Lets one clock run while all the others stand still.
    pub fn up_alone(&mut self, running: usize) {
        assert!(running != 0, "the zero clock cannot change");
        self.expect_clock(running);
        let stride = self.matrix.stride;
        self.matrix.words[running * stride..][..stride].fill(W::INFINITY);
        self.matrix.set(running, running, Bound::LE_ZERO);
    }

    /// Adds the valuations from which a delay leads into the zone.
    pub fn down(&mut self) {
        let (dimension, stride) = (self.dimension(), self.matrix.stride);
        let (lowers, rows) = self.matrix.words.split_at_mut(stride);
        lowers[..dimension].fill(W::LE_ZERO);
        for row in rows.chunks_exact(stride) {
            lowers.iter_mut().zip(row).for_each(|(lower, &entry)| *lower = entry.min(*lower));
        }
    }

    /// Makes every strict bound weak.
    pub(crate) fn include_borders(&mut self) {
        let finite = self.matrix.words.iter_mut().filter(|word| **word != W::INFINITY);
        finite.for_each(|word| *word = W::truncate(word.widen() | 1));
    }

    /// Lets `clock` take any value.
    ///
    /// # Panics
    /// If it is the zero clock.
    pub fn free(&mut self, clock: usize) {
        assert!(clock != 0, "the zero clock cannot change");
        self.expect_clock(clock);
        for other in (0..self.dimension()).filter(|&other| other != clock) {
            self.matrix.set(clock, other, Bound::INFINITY);
            self.matrix.set(other, clock, self.matrix.get(other, 0));
        }
    }

    /// Widens the zone by Extra+_LU of Behrmann, Bouyer, Larsen and Pelánek, which has finitely many
    /// results unless a ceiling is [`Exact`](crate::Ceiling::Exact).
    ///
    /// Each added valuation is simulated by one of the zone, as far as guards on single clocks within
    /// `bounds` can tell. That preserves reachability, but neither deadlocks nor guards on differences.
    #[inline]
    pub fn extrapolate_lu(&mut self, bounds: &ClockBounds<W>) -> Result<(), Overflow> {
        self.expect_dimension(bounds.dimension());
        self.kernels.set.extrapolate_lu(&mut self.matrix, bounds)
    }
}
