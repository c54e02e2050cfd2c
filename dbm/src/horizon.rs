//! All that a state of a timed automaton does to a zone that enters it, for one pass over the matrix.

use crate::{Bound, Ceiling, ClockBounds, Constraint, Overflow, Word, Zone, clock_bounds::beyond};

/// What a location says of one clock: how far it may run, and what it is still compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockRule<W = i32> {
    deadline: W,
    within_lower: W,
    beyond_upper: W,
}

impl<W: Word> ClockRule<W> {
    /// A clock that keeps within `deadline`, with its ceilings as in [`ClockBounds::push`].
    pub fn new(deadline: Bound<W>, lower: Ceiling, upper: Ceiling) -> Result<Self, Overflow> {
        Ok(Self {
            deadline: deadline.0,
            within_lower: lower.bound()?.0,
            beyond_upper: beyond(upper.bound()?).0,
        })
    }

    /// The rule of two locations together: the earlier deadline and the higher ceilings.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            deadline: self.deadline.min(other.deadline),
            within_lower: self.within_lower.max(other.within_lower),
            beyond_upper: self.beyond_upper.min(other.beyond_upper),
        }
    }
}

/// A [`ClockRule`] for each clock, in a buffer that can be refilled. See [`Zone::settle`].
#[derive(Clone, Debug)]
pub struct Horizon<W = i32> {
    pub(crate) bounds: ClockBounds<W>,
    /// As long as a padded row; the excess is stale.
    pub(crate) deadlines: Vec<W>,
}

impl<W: Word> Horizon<W> {
    /// Room for the rules of up to `clocks` clocks, with none in use.
    pub fn with_room(clocks: usize) -> Self {
        let bounds = ClockBounds::with_room(clocks + 1);
        Self { deadlines: vec![W::INFINITY; bounds.within_lower().len()], bounds }
    }

    /// Gives a clock its rule.
    ///
    /// # Panics
    /// If it is the zero clock, or there is no room for it.
    #[inline]
    pub fn set(&mut self, clock: usize, rule: ClockRule<W>) {
        assert!(clock != 0, "the zero clock has no rule");
        self.deadlines[clock] = rule.deadline;
        self.bounds.set(clock, rule.within_lower, rule.beyond_upper);
    }

    /// Brings a clock's deadline forward, unless it is earlier already.
    #[inline]
    pub fn limit(&mut self, clock: usize, deadline: Bound<W>) {
        assert!(clock != 0, "the zero clock has no rule");
        self.deadlines[clock] = self.deadlines[clock].min(deadline.0);
    }

    /// Uses the rules of the clocks below `dimension`.
    #[inline]
    pub fn set_dimension(&mut self, dimension: usize) {
        self.bounds.set_dimension(dimension);
    }

    /// The ceilings of the clocks in use.
    #[inline]
    pub fn bounds(&self) -> &ClockBounds<W> {
        &self.bounds
    }

    /// The finite deadlines of the clocks in use. For `ta-checker` only.
    #[doc(hidden)]
    #[inline]
    pub fn deadlines(&self) -> impl Iterator<Item = Constraint<W>> {
        let deadlines = self.deadlines[..self.bounds.dimension()].iter().enumerate();
        deadlines
            .map(|(clock, &word)| Constraint::new(clock, 0, Bound(word)))
            .filter(|own| own.bound.is_finite())
    }

    /// Whether some clock is at its deadline throughout `zone`, so that no time can pass.
    #[inline]
    pub fn stops_time(&self, zone: &Zone<W>) -> bool {
        zone.expect_dimension(self.bounds.dimension());
        let lowers = &zone.matrix.words[..zone.dimension()];
        lowers
            .iter()
            .zip(&self.deadlines)
            .any(|(&lower, &deadline)| Bound(lower).plus(Bound(deadline)) <= Bound::LE_ZERO)
    }
}

impl<W: Word> Zone<W> {
    /// Lets time pass if `waits`, keeps what meets the deadlines, and widens by the ceilings.
    ///
    /// It is [`up`](Self::up), [`constrain_all`](Self::constrain_all) and
    /// [`extrapolate_lu`](Self::extrapolate_lu) in one call. If no valuation meets the deadlines, it
    /// returns false and leaves the zone unchanged.
    #[inline]
    pub fn settle(&mut self, horizon: &Horizon<W>, waits: bool) -> Result<bool, Overflow> {
        self.expect_dimension(horizon.bounds.dimension());
        self.kernels.set.settle(&mut self.matrix, horizon, waits)
    }
}
