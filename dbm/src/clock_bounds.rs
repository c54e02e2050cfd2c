//! The largest constants that each clock is compared with, from below (L) and from above (U).
//!
//! Clocks are never negative, so a comparison with a negative constant tells valuations apart no
//! better than none at all. An unused ceiling is therefore stored as -1 and needs no special case.

use crate::{Bound, Overflow, Word, matrix::wide_lanes};

/// The value above which a clock's guards of one direction cannot tell values apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ceiling {
    /// There is no such guard: minus infinity.
    Unused,
    /// The largest constant in such a guard.
    At(i64),
    /// Every value matters: never widen.
    Exact,
}

impl Ceiling {
    /// The bound `x <= ceiling`.
    #[inline]
    pub(crate) fn bound<W: Word>(self) -> Result<Bound<W>, Overflow> {
        match self {
            Self::Unused => Bound::new(-1, false),
            Self::At(constant) => Bound::new(constant.max(-1), false),
            Self::Exact => Ok(Bound::INFINITY),
        }
    }
}

/// A lower and an upper [`Ceiling`] for each clock, in a buffer that can be refilled.
#[derive(Clone, Debug)]
pub struct ClockBounds<W = i32> {
    dimension: usize,
    /// Per clock, the bound `x <= L`.
    within_lower: Vec<W>,
    /// Per clock, the bound on `-x` that says `x > U`. As long as a padded row; the excess is stale.
    beyond_upper: Vec<W>,
}

impl<W: Word> ClockBounds<W> {
    /// Bounds for the zero clock alone.
    pub fn new() -> Self {
        Self {
            dimension: 1,
            within_lower: vec![W::LE_ZERO; wide_lanes::<W>()],
            beyond_upper: vec![Bound::<W>::LE_ZERO.complement().0; wide_lanes::<W>()],
        }
    }

    /// The number of clocks, counting the zero clock.
    #[inline]
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Forgets every clock but the zero clock.
    #[inline]
    pub fn clear(&mut self) {
        self.dimension = 1;
    }

    /// Adds the next clock: `lower` covers its guards `x > c` and `x >= c`, `upper` the opposite ones.
    #[inline]
    pub fn push(&mut self, lower: Ceiling, upper: Ceiling) -> Result<(), Overflow> {
        let (lower, upper) = (lower.bound::<W>()?, upper.bound::<W>()?);
        if self.dimension == self.within_lower.len() {
            self.grow();
        }
        self.within_lower[self.dimension] = lower.0;
        self.beyond_upper[self.dimension] = beyond(upper).0;
        self.dimension += 1;
        Ok(())
    }

    /// Bounds for the zero clock alone, with rows long enough for `dimension` clocks.
    pub(crate) fn with_room(dimension: usize) -> Self {
        let mut bounds = Self::new();
        for words in [&mut bounds.within_lower, &mut bounds.beyond_upper] {
            words.resize(dimension.next_multiple_of(wide_lanes::<W>()), W::LE_ZERO);
        }
        bounds
    }

    #[inline]
    pub(crate) fn set(&mut self, clock: usize, within_lower: W, beyond_upper: W) {
        (self.within_lower[clock], self.beyond_upper[clock]) = (within_lower, beyond_upper);
    }

    #[inline]
    pub(crate) fn set_dimension(&mut self, dimension: usize) {
        assert!((1..=self.within_lower.len()).contains(&dimension), "there is no room for this dimension");
        self.dimension = dimension;
    }

    /// These bounds with both ceilings of each clock raised to the larger.
    pub(crate) fn maximal(&self) -> Self {
        let mut maximal = self.clone();
        for (lower, upper) in maximal.within_lower.iter_mut().zip(&mut maximal.beyond_upper) {
            *lower = beyond(Bound(*upper)).0.max(*lower);
            *upper = beyond(Bound(*lower)).0;
        }
        maximal
    }

    #[cold]
    fn grow(&mut self) {
        for words in [&mut self.within_lower, &mut self.beyond_upper] {
            words.resize(self.dimension + wide_lanes::<W>(), W::LE_ZERO);
        }
    }

    #[inline]
    pub(crate) fn within_lower(&self) -> &[W] {
        &self.within_lower
    }

    #[inline]
    pub(crate) fn beyond_upper(&self) -> &[W] {
        &self.beyond_upper
    }
}

impl<W: Word> Default for ClockBounds<W> {
    fn default() -> Self {
        Self::new()
    }
}

/// The complement, extended to infinity: there it is tighter than any bound that a zone holds.
#[inline]
pub(crate) fn beyond<W: Word>(bound: Bound<W>) -> Bound<W> {
    Bound(W::truncate(1 - bound.0.widen()))
}
