//! Zones: what they are and what can be asked of one. The operations are in the modules below.

mod assign;
mod close;
mod constrain;
mod extrapolate;
mod hull;
mod sample;
mod widen;

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use crate::{Bound, Constraint, Kernels, Point, Relation, Word, matrix::Matrix, recycle};
pub use assign::Origin;
pub use extrapolate::Extrapolation;

/// A non-empty convex set of non-negative clock valuations.
///
/// Its matrix is always closed: each bound is the tightest that holds. Operations in place, and
/// [`clone_from`](Clone::clone_from), reuse the zone's buffers.
pub struct Zone<W: Word = i32> {
    pub(crate) matrix: Matrix<W>,
    pub(crate) kernels: &'static Kernels<W>,
    /// Working space. It means nothing between operations.
    scratch: Vec<W>,
}

impl<W: Word> Zone<W> {
    /// The single valuation in which every clock reads zero. The dimension counts the zero clock.
    pub fn zero(dimension: usize) -> Self {
        let matrix = Matrix::from_fn(dimension, |_, _| Bound::LE_ZERO);
        Self { matrix, kernels: Kernels::best(), scratch: Vec::new() }
    }

    /// All valuations. The dimension counts the zero clock.
    pub fn universe(dimension: usize) -> Self {
        let mut zone = Self::zero(dimension);
        zone.matrix.fill_universe();
        zone
    }

    /// Uses these kernels for this zone and for all that are derived from it.
    #[must_use]
    pub fn with_kernels(mut self, kernels: &'static Kernels<W>) -> Self {
        self.kernels = kernels;
        self
    }

    /// The kernels in use.
    #[inline]
    pub fn kernels(&self) -> &'static Kernels<W> {
        self.kernels
    }

    /// The number of clocks, counting the zero clock.
    #[inline]
    pub fn dimension(&self) -> usize {
        self.matrix.dimension
    }

    /// The tightest bound on `left - right`.
    #[inline]
    pub fn bound(&self, left: usize, right: usize) -> Bound<W> {
        self.expect_clock(left.max(right));
        self.matrix.get(left, right)
    }

    /// The tightest bounds, row by row: the one at `i * dimension + j` is on `x_i - x_j`.
    pub fn bounds(&self) -> impl Iterator<Item = Bound<W>> {
        self.matrix.positions().map(|(i, j)| self.matrix.get(i, j))
    }

    /// Whether some valuation meets the constraint, in constant time.
    #[inline]
    pub fn admits(&self, constraint: Constraint<W>) -> bool {
        let back = self.bound(constraint.right, constraint.left);
        !constraint.bound.is_finite() || back > constraint.bound.complement()
    }

    /// Whether every valuation meets the constraint, in constant time.
    #[inline]
    pub fn satisfies(&self, constraint: Constraint<W>) -> bool {
        self.bound(constraint.left, constraint.right) <= constraint.bound
    }

    /// Whether the valuation is in the zone.
    pub fn contains(&self, point: &Point) -> bool {
        self.expect_dimension(point.dimension());
        self.matrix.positions().all(|(i, j)| point.satisfies(self.edge(i, j)))
    }

    /// Whether every valuation is also in `other`.
    #[inline]
    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.expect_dimension(other.dimension());
        self.kernels.subset(&self.matrix.words, &other.matrix.words)
    }

    /// How this zone lies to `other`.
    #[inline]
    pub fn relation(&self, other: &Self) -> Relation {
        self.expect_dimension(other.dimension());
        self.kernels.relation(&self.matrix.words, &other.matrix.words)
    }

    fn edge(&self, i: usize, j: usize) -> Constraint<W> {
        Constraint::new(i, j, self.matrix.get(i, j))
    }

    #[inline]
    fn expect_clock(&self, clock: usize) {
        assert!(clock < self.dimension(), "the zone has no such clock");
    }

    #[inline]
    pub(crate) fn expect_dimension(&self, dimension: usize) {
        assert!(self.dimension() == dimension, "the operands differ in dimension");
    }
}

impl<W: Word> Clone for Zone<W> {
    #[inline]
    fn clone(&self) -> Self {
        let mut matrix = Matrix { words: recycle::take(), ..Matrix::new() };
        matrix.copy_from(&self.matrix);
        Self { matrix, kernels: self.kernels, scratch: Vec::new() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.matrix.copy_from(&source.matrix);
        self.kernels = source.kernels;
    }
}

impl<W: Word> Drop for Zone<W> {
    #[inline]
    fn drop(&mut self) {
        recycle::give(std::mem::take(&mut self.matrix.words));
    }
}

impl<W: Word> PartialEq for Zone<W> {
    fn eq(&self, other: &Self) -> bool {
        self.matrix == other.matrix
    }
}

impl<W: Word> Eq for Zone<W> {}

impl<W: Word> Hash for Zone<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.matrix.words.hash(state);
    }
}

impl<W: Word> fmt::Debug for Zone<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges = self.matrix.positions().map(|(i, j)| self.edge(i, j));
        f.debug_set().entries(edges.filter(|edge| edge.left != edge.right && edge.bound.is_finite())).finish()
    }
}
