//! Zones: convex sets of clock valuations, as difference-bound matrices (Dill; Bengtsson and Yi).

use std::rc::Rc;

/// The greatest magnitude of a constant. Sums of a million such constants still fit a bound.
pub(crate) const MAX_CONSTANT: i64 = 1 << 40;

/// An upper bound: twice its constant, plus one unless it is strict. So tighter is smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Bound(i64);

impl Bound {
    const NONE: Self = Self(i64::MAX);
    const AT_MOST_ZERO: Self = Self(1);

    fn plus(self, other: Self) -> Self {
        if self == Self::NONE || other == Self::NONE {
            return Self::NONE;
        }
        Self(self.0.strict_add(other.0) - ((self.0 | other.0) & 1))
    }
}

/// An upper bound on the difference of two clocks. Clocks count from 1, and clock 0 is always zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    pub(crate) left: usize,
    pub(crate) right: usize,
    bound: Bound,
}

impl Constraint {
    /// `left - right < constant` if it is strict, and else `left - right <= constant`.
    pub fn new(left: usize, right: usize, constant: i64, is_strict: bool) -> Self {
        Self { left, right, bound: Bound(constant.saturating_mul(2) | i64::from(!is_strict)) }
    }

    pub(crate) fn constant(self) -> i64 {
        self.bound.0 >> 1
    }

    pub(crate) fn is_strict(self) -> bool {
        self.bound.0 & 1 == 0
    }

    /// Whether waiting breaks it sooner or later.
    pub(crate) fn is_deadline(self) -> bool {
        self.left != 0 && self.right == 0
    }

    /// Holds exactly where this one fails.
    pub(crate) fn negated(self) -> Self {
        Self::new(self.right, self.left, -self.constant(), !self.is_strict())
    }

    /// Holds where this one does after every delay that is short enough, but not zero.
    pub(crate) fn imminent(self) -> Self {
        let is_strict = if self.left == 0 || self.right == 0 { self.is_deadline() } else { self.is_strict() };
        if self.left == self.right {
            self
        } else {
            Self::new(self.left, self.right, self.constant(), is_strict)
        }
    }

    /// Holds where this one will once the clocks have been set.
    pub(crate) fn before(self, origins: &[Origin]) -> Self {
        let (left, right) = (origins[self.left], origins[self.right]);
        Self::new(left.clock, right.clock, self.constant() - left.offset + right.offset, self.is_strict())
    }
}

/// What a transition sets a clock to: the old value of `clock`, plus `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) clock: usize,
    pub(crate) offset: i64,
}

/// A set of valuations that is not empty, with the tightest bound on each difference. Clones share
/// their matrix until one of them changes.
#[derive(Clone, Debug)]
pub(crate) struct Zone {
    /// The number of clocks, counting clock 0.
    size: usize,
    bounds: Rc<[Bound]>,
}

impl Zone {
    fn from_fn(size: usize, bound: impl Fn(usize, usize) -> Bound) -> Self {
        let mut bounds: Rc<[Bound]> = std::iter::repeat_n(Bound::NONE, size * size).collect();
        for (i, row) in Rc::make_mut(&mut bounds).chunks_exact_mut(size).enumerate() {
            row.iter_mut().enumerate().for_each(|(j, entry)| *entry = bound(i, j));
        }
        Self { size, bounds }
    }

    /// Every valuation.
    pub(crate) fn universe(size: usize) -> Self {
        Self::from_fn(size, |i, j| if i == 0 || i == j { Bound::AT_MOST_ZERO } else { Bound::NONE })
    }

    /// The valuation in which all clocks are zero.
    pub(crate) fn zero(size: usize) -> Self {
        Self::from_fn(size, |_, _| Bound::AT_MOST_ZERO)
    }

    fn bound(&self, i: usize, j: usize) -> Bound {
        self.bounds[i * self.size + j]
    }

    /// Constraints that describe this zone.
    pub(crate) fn constraints(&self) -> Vec<Constraint> {
        let pairs = (0..self.size).flat_map(|left| (0..self.size).map(move |right| (left, right)));
        pairs
            .map(|(left, right)| Constraint { left, right, bound: self.bound(left, right) })
            .filter(|each| each.left != each.right && each.bound != Bound::NONE)
            .collect()
    }

    /// Whether every valuation meets all the constraints.
    pub(crate) fn satisfies(&self, constraints: &[Constraint]) -> bool {
        constraints.iter().all(|each| self.bound(each.left, each.right) <= each.bound)
    }

    /// The valuations that meet all the constraints, if there are any.
    pub(crate) fn and(mut self, constraints: &[Constraint]) -> Option<Self> {
        for &Constraint { left, right, bound } in constraints {
            if bound.plus(self.bound(right, left)) < Bound::AT_MOST_ZERO {
                return None;
            } else if bound < self.bound(left, right) {
                self.tighten(left, right, bound);
            }
        }
        Some(self)
    }

    /// Shortens the paths that gain from a new edge. The row of `right` is not among them, since
    /// the edge closes no negative cycle.
    fn tighten(&mut self, left: usize, right: usize, bound: Bound) {
        let (size, bounds) = (self.size, Rc::make_mut(&mut self.bounds));
        for i in 0..size {
            let to_right = bounds[i * size + left].plus(bound);
            if to_right < bounds[i * size + right] {
                for j in 0..size {
                    bounds[i * size + j] = bounds[i * size + j].min(to_right.plus(bounds[right * size + j]));
                }
            }
        }
    }

    /// The valuations that break one of the constraints, as disjoint zones.
    pub(crate) fn without(self, constraints: &[Constraint]) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut rest = self.clone();
        for &constraint in constraints {
            pieces.extend(rest.clone().and(&[constraint.negated()]));
            match rest.and(&[constraint]) {
                Some(inside) => rest = inside,
                None => return vec![self],
            }
        }
        pieces
    }

    /// The valuations after the clocks have been set.
    pub(crate) fn image(&self, origins: &[Origin]) -> Self {
        let mut image = self.clone();
        let bound = |i: usize, j: usize| {
            let shift = Bound(2 * (origins[i].offset - origins[j].offset) + 1);
            self.bound(origins[i].clock, origins[j].clock).plus(shift)
        };
        for set in (1..self.size).filter(|clock| origins[*clock] != Origin { clock: *clock, offset: 0 }) {
            let bounds = Rc::make_mut(&mut image.bounds);
            for other in 0..self.size {
                bounds[set * self.size + other] = bound(set, other);
                bounds[other * self.size + set] = bound(other, set);
            }
        }
        image
    }

    /// The valuations after any delay. If clocks are `stopped`, it is the least zone that holds them.
    pub(crate) fn future(mut self, stopped: &[usize]) -> Self {
        let (size, bounds) = (self.size, Rc::make_mut(&mut self.bounds));
        for running in (1..size).filter(|clock| !stopped.contains(clock)) {
            stopped.iter().chain([&0]).for_each(|still| bounds[running * size + still] = Bound::NONE);
        }
        self
    }

    /// The valuations after any delay but zero.
    pub(crate) fn strict_future(&self) -> Self {
        let future = self.clone().future(&[]);
        Self::from_fn(self.size, |i, j| Bound(future.bound(i, j).0 & !i64::from(i == 0 && j != 0)))
    }

    /// The valuations from which some delay leads into this zone.
    pub(crate) fn past(&self) -> Self {
        Self::from_fn(self.size, |i, j| match i {
            0 if j != 0 => (1..self.size).map(|k| self.bound(k, j)).fold(Bound::AT_MOST_ZERO, Bound::min),
            _ => self.bound(i, j),
        })
    }
}
