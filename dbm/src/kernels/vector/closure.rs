//! Shortest paths, a row at a time.
//!
//! Long rows are skipped when they cannot improve. The others are first marked in a word,
//! since a branch for each would be hard to predict. A row of one or two vectors is always recomputed.

use fearless_simd::prelude::*;

use super::{
    VectorWord,
    lanes::{Addend, Extremes, Lanes, in_blocks},
    plain_sums,
};
use crate::{Bound, Constraint, Overflow, edge_set::ones, matrix::Matrix};

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    /// Shortens the paths in each row by those that take the edge.
    ///
    /// `may_improve` is told each row's number and words. It must refuse those that do not reach the edge.
    /// Short rows are relaxed without asking it.
    #[inline(always)]
    pub(super) fn relax(
        self,
        matrix: &mut Matrix<W>,
        edge: Constraint<W>,
        may_improve: impl Fn(usize, &[W]) -> bool,
        seen: &mut Extremes<V>,
    ) {
        let (dimension, stride, words) = (matrix.dimension, self.stride(matrix), &mut matrix.words[..]);
        if SINGLE {
            return self.relax_short_rows::<1>(words, edge, seen);
        } else if stride == 2 * V::LEN {
            return self.relax_short_rows::<2>(words, edge, seen);
        }
        for first in (0..dimension.div_ceil(64)).map(|group| 64 * group) {
            let mut marks = 0;
            for (bit, row) in words[first * stride..].chunks_exact(stride).take(64).enumerate() {
                marks |= u64::from(may_improve(first + bit, row)) << bit;
            }
            in_blocks!(stride, |N, column| self.relax_block::<N>(
                words,
                (stride, column),
                (first, marks),
                edge,
                seen
            ));
        }
    }

    /// Recomputes every row, each of `N` vectors.
    #[inline(always)]
    fn relax_short_rows<const N: usize>(self, words: &mut [W], edge: Constraint<W>, seen: &mut Extremes<V>) {
        let onward = self.onward::<N>(&words[edge.right * N * V::LEN..], edge.bound);
        for row in words.chunks_exact_mut(N * V::LEN) {
            let to_left = self.splat(row[edge.left]);
            let is_unreachable = to_left.simd_eq(self.infinity());
            for (n, &onward) in onward.iter().enumerate() {
                let paths = is_unreachable.select(to_left, self.finite_plus(to_left, onward));
                self.store_sums(row, n * V::LEN, paths.min(self.load(row, n * V::LEN)), seen);
            }
        }
    }

    /// The paths that take an edge within `bound` and go on as in the first `N` vectors of `words`.
    #[inline(always)]
    fn onward<const N: usize>(self, words: &[W], bound: Bound<W>) -> [Addend<V>; N] {
        let mut onward = [self.addend(self.infinity()); N];
        for (n, onward) in onward.iter_mut().enumerate() {
            // Closure passes a constant zero, and then this test and the sum vanish.
            let entries = self.load(words, n * V::LEN);
            *onward = self.addend(if bound == Bound::LE_ZERO {
                entries
            } else {
                self.plus(entries, self.splat(bound.0))
            });
        }
        onward
    }

    /// Works on the `N` vectors from `column` on, in the marked rows from `first` on.
    #[inline(always)]
    fn relax_block<const N: usize>(
        self,
        words: &mut [W],
        (stride, column): (usize, usize),
        (first, marks): (usize, u64),
        edge: Constraint<W>,
        seen: &mut Extremes<V>,
    ) {
        let onward = self.onward::<N>(&words[edge.right * stride + column..], edge.bound);
        for start in ones(marks).map(|bit| (first + bit) * stride) {
            let (to_left, block) =
                (self.splat(words[start + edge.left]), &mut words[start + column..][..N * V::LEN]);
            for (n, &onward) in onward.iter().enumerate() {
                let shortest = self.finite_plus(to_left, onward).min(self.load(block, n * V::LEN));
                self.store_sums(block, n * V::LEN, shortest, seen);
            }
        }
    }

    #[inline(always)]
    fn relax_row(self, row: &mut [W], to_pivot: W, pivot: &[W], seen: &mut Extremes<V>) {
        for (entries, onward) in row.chunks_exact_mut(V::LEN).zip(pivot.chunks_exact(V::LEN)) {
            let paths = self.plus(self.load(onward, 0), self.splat(to_pivot));
            self.store_sums(entries, 0, paths.min(self.load(entries, 0)), seen);
        }
    }

    /// One copy of [`Self::close`] for all its callers.
    #[inline(never)]
    pub(super) fn close_apart(self, matrix: &mut Matrix<W>) -> Result<bool, Overflow> {
        self.simd.vectorize(
            #[inline(always)]
            move || self.close(matrix),
        )
    }

    /// Watching for overflow takes nearly half the work, and mostly no path can be long enough for one.
    #[inline(always)]
    fn close(self, matrix: &mut Matrix<W>) -> Result<bool, Overflow> {
        let mut seen = self.extremes();
        for entries in matrix.words.chunks_exact(V::LEN) {
            self.note(self.load(entries, 0), &mut seen);
        }
        if self.lies_within(seen, plain_sums::room::<W>(matrix.dimension)) {
            return Ok(self.close_plainly(matrix));
        }
        // An entry is at most two paths long that each visit no clock twice, until a cycle is negative.
        if self.lies_within(seen, W::MAX_CONSTANT >> (matrix.dimension.ilog2() + 1)) {
            return Ok(self.shorten_paths(matrix, &mut self.extremes()));
        }
        let is_inhabited = self.shorten_paths(matrix, &mut seen);
        self.check(seen).and(Ok(is_inhabited))
    }

    /// Floyd and Warshall's algorithm, stopped at the first negative cycle before it can snowball.
    ///
    /// A cycle shows on the diagonal before its last clock is the pivot.
    #[inline(always)]
    fn shorten_paths(self, matrix: &mut Matrix<W>, seen: &mut Extremes<V>) -> bool {
        let stride = self.stride(matrix);
        for k in 0..matrix.dimension {
            // Looking at the whole diagonal now and then finds most cycles sooner.
            let watched = if !SINGLE && k % 4 == 3 { k..matrix.dimension } else { k..k + 1 };
            if watched.into_iter().any(|i| matrix.words[i * stride + i] < W::LE_ZERO) {
                return false;
            }
            self.relax(matrix, Constraint::new(k, k, Bound::LE_ZERO), |_, row| row[k] != W::INFINITY, seen);
        }
        true
    }

    /// A shortest path takes the new edge at most once.
    #[inline(always)]
    pub(super) fn tighten(self, matrix: &mut Matrix<W>, edge: Constraint<W>) -> Result<(), Overflow> {
        let (mut seen, bound) = (self.extremes(), edge.bound.0.widen());
        let improves = |_, row: &[W]| {
            let to_left = row[edge.left].widen();
            (row[edge.left] != W::INFINITY)
                & (to_left + bound - ((to_left | bound) & 1) < row[edge.right].widen())
        };
        self.relax(matrix, edge, improves, &mut seen);
        self.check(seen)
    }

    /// The new edges all end in the zero clock, so a shortest path takes at most one of them.
    #[inline(always)]
    pub(super) fn tighten_uppers(self, matrix: &mut Matrix<W>, uppers: &[W]) -> Result<(), Overflow> {
        let (stride, mut seen) = (self.stride(matrix), self.extremes());
        let (lowers, rows) = matrix.words.split_at_mut(stride);
        for row in rows.chunks_exact_mut(stride) {
            let mut paths = self.infinity();
            for (entries, uppers) in row.chunks_exact(V::LEN).zip(uppers[..stride].chunks_exact(V::LEN)) {
                paths = paths.min(self.plus(self.load(entries, 0), self.load(uppers, 0)));
            }
            let to_zero = paths.reduce_min();
            if SINGLE || to_zero < row[0] {
                self.relax_row(row, to_zero, lowers, &mut seen);
            }
        }
        self.check(seen)
    }

    /// Writes whole vectors, as the next kernel's loads would stall behind stores of single words.
    #[inline(always)]
    pub(super) fn up(self, matrix: &mut Matrix<W>) {
        let stride = self.stride(matrix);
        let unbounded = self.lane_of(0, 0).select(self.infinity(), self.splat(W::BOTTOM));
        for row in matrix.words[stride..].chunks_exact_mut(stride) {
            self.store(row, 0, self.load(row, 0).max(unbounded));
        }
    }
}
