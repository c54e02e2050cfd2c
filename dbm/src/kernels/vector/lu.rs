//! The abstractions by lower and upper clock bounds: Extra+_LU and the aLU threshold.
//!
//! Extra+_LU only loosens a closed matrix, so the entries it keeps are still shortest paths, and most
//! of those it drops need no search either:
//! - a clock beyond L loses its whole row, and no path leaves it;
//! - a clock beyond U loses its whole column but for row 0, so paths reach it through the zero clock.
//!
//! What remains are the *cut* rows, which lost single entries above L. Only they are closed again.

use fearless_simd::prelude::*;

use super::{
    VectorWord,
    lanes::{Extremes, Lanes, in_blocks},
};
use crate::{
    Bound, ClockBounds, Constraint, Horizon, Overflow, clock_bounds, edge_set::ones, matrix::Matrix,
};

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    #[inline(always)]
    pub(super) fn extrapolate_lu(
        self,
        matrix: &mut Matrix<W>,
        bounds: &ClockBounds<W>,
    ) -> Result<(), Overflow> {
        let stride = self.stride(matrix);
        let (lowers, rows) = matrix.words.split_at_mut(stride);
        let mut cut = Rows::default();
        for column in self.columns(stride) {
            self.widen_column(rows, lowers, column, bounds, &mut cut);
        }
        for column in self.columns(stride) {
            let (_, widened) = self.widen_lowers(lowers, column, bounds);
            self.store(lowers, column, widened);
        }
        if cut.is_empty() { Ok(()) } else { self.close_rows(matrix, cut) }
    }

    #[inline(always)]
    pub(super) fn settle(
        self,
        matrix: &mut Matrix<W>,
        horizon: &Horizon<W>,
        waits: bool,
    ) -> Result<bool, Overflow> {
        // How much time each clock has left at most. The padding of row 0 hides stale deadlines.
        let mut slack = self.infinity();
        for column in self.columns(self.stride(matrix)) {
            slack =
                slack.min(self.plus(self.load(&matrix.words, column), self.load(&horizon.deadlines, column)));
        }
        if slack.simd_lt(self.splat(W::LE_ZERO)).any_true() {
            return Ok(false);
        }
        if waits {
            self.up(matrix);
        }
        if slack.simd_lt(self.infinity()).any_true() {
            self.tighten_uppers(matrix, &horizon.deadlines)?;
        }
        self.extrapolate_lu(matrix, &horizon.bounds).and(Ok(true))
    }

    /// Which clocks from `column` on are beyond U, and their new entries in row 0.
    #[inline(always)]
    fn widen_lowers(self, lowers: &[W], column: usize, bounds: &ClockBounds<W>) -> (V::Mask, V) {
        let (lowers, beyond_upper) = (self.load(lowers, column), self.load(bounds.beyond_upper(), column));
        let beyond = lowers.simd_lt(beyond_upper);
        (beyond, beyond.select(beyond_upper.min(self.splat(W::LE_ZERO)), lowers))
    }

    /// Widens one vector of each row below row 0, and restores its paths through the zero clock.
    #[inline(always)]
    fn widen_column(
        self,
        rows: &mut [W],
        lowers: &[W],
        column: usize,
        bounds: &ClockBounds<W>,
        cut: &mut Rows,
    ) {
        let (beyond, from_zero) = self.widen_lowers(lowers, column, bounds);
        let limits = &bounds.within_lower()[..lowers.len()];
        for (row, i) in rows.chunks_exact_mut(lowers.len()).zip(1..lowers.len()) {
            let (lower, limit, diagonal) = (lowers[i], limits[i], self.lane_of(i, column));
            let mut widened = self.infinity();
            if lower >= clock_bounds::beyond(Bound(limit)).0 {
                let (entries, limit) = (self.load(row, column), self.splat(limit));
                let (above, to_zero) = (entries.simd_gt(limit), self.splat(row[0]));
                cut.insert_if(i, (above & !beyond & entries.simd_lt(self.infinity())).any_true());
                // An upper and a lower bound have opposite signs, so their sum is in range.
                let through_zero = self.plus(to_zero.simd_gt(limit).select(widened, to_zero), from_zero);
                widened = (above | beyond).select(through_zero, entries);
            }
            self.store(row, column, diagonal.select(self.splat(W::LE_ZERO), widened));
        }
    }

    /// Closes a non-empty matrix in which all other rows already hold shortest paths.
    ///
    /// One step along each edge finds the paths that leave the cut rows at once. Floyd and Warshall's
    /// algorithm on the cut rows alone then finds those that leave them later.
    #[inline(always)]
    fn close_rows(self, matrix: &mut Matrix<W>, cut: Rows) -> Result<(), Overflow> {
        let (dimension, stride, mut seen) = (matrix.dimension, self.stride(matrix), self.extremes());
        // With this share of the rows cut, one whole closure is less work than the two steps. Only words of
        // 32 bits can count on room for plain sums.
        let share = if size_of::<W>() < size_of::<i32>() { 2 } else { 8 };
        if size_of::<W>() * stride > size_of::<[u128; 2]>() && share * cut.0.count_ones() as usize > dimension
        {
            return self.close_apart(matrix).map(drop);
        }
        let words = &mut matrix.words[..];
        for i in cut.below(dimension) {
            if SINGLE {
                let mut shortest = self.infinity();
                for (pivot, &edge) in words.chunks_exact(stride).zip(&words[i * stride..]) {
                    shortest = shortest.min(self.plus(self.load(pivot, 0), self.splat(edge)));
                }
                self.store_sums(words, i * stride, shortest, &mut seen);
            } else {
                in_blocks!(stride, |N, column| self.step_block::<N>(words, (stride, column), i, &mut seen));
            }
        }
        for k in cut.below(dimension) {
            if SINGLE {
                let words = &mut matrix.words[..];
                let onward = self.load(words, k * stride);
                for at in cut.below(dimension).map(|i| i * stride) {
                    let shortest = self.plus(self.splat(words[at + k]), onward).min(self.load(words, at));
                    self.store_sums(words, at, shortest, &mut seen);
                }
            } else {
                let is_cut_and_near = |i, row: &[W]| cut.contains(i) & (row[k] != W::INFINITY);
                self.relax(matrix, Constraint::new(k, k, Bound::LE_ZERO), is_cut_and_near, &mut seen);
            }
        }
        self.check(seen)
    }

    /// Shortens the `N` vectors of row `i` from `column` on by the paths that start with one of its edges.
    #[inline(always)]
    fn step_block<const N: usize>(
        self,
        words: &mut [W],
        (stride, column): (usize, usize),
        i: usize,
        seen: &mut Extremes<V>,
    ) {
        let mut shortest = [self.infinity(); N];
        for (group, edges) in words[i * stride..][..stride].chunks(64).enumerate() {
            let mut finite = 0;
            for (n, edges) in edges.chunks_exact(V::LEN).enumerate() {
                finite |= self.load(edges, 0).simd_lt(self.infinity()).to_bitmask() << (n * V::LEN);
            }
            for k in ones(finite) {
                let (edge, onward) =
                    (self.splat(edges[k]), &words[(64 * group + k) * stride + column..][..N * V::LEN]);
                for (n, shortest) in shortest.iter_mut().enumerate() {
                    *shortest = self.plus(self.load(onward, n * V::LEN), edge).min(*shortest);
                }
            }
        }
        for (n, &shortest) in shortest.iter().enumerate() {
            self.store_sums(words, i * stride + column + n * V::LEN, shortest, seen);
        }
    }

    #[inline(always)]
    pub(super) fn write_alu_threshold(self, matrix: &Matrix<W>, bounds: &ClockBounds<W>, flat: &mut Vec<W>) {
        let (dimension, stride, rows) = (matrix.dimension, self.stride(matrix), &matrix.words[..]);
        let words = self.open_flat(flat, dimension);
        for column in self.columns(stride).rev() {
            let lowers = self.load(rows, column);
            let matters = lowers.simd_gt(self.load(bounds.beyond_upper(), column));
            let most = matters.select(self.infinity(), self.splat(W::BOTTOM));
            let rounded_up = (lowers + self.number(1)) & self.number(!1);
            for (y, &limit) in bounds.within_lower()[..dimension].iter().enumerate() {
                let entries = self.load(rows, y * stride + column);
                let threshold = self.plus(self.splat(limit), rounded_up).min(entries);
                self.store(words, y * dimension + column, threshold.min(most));
            }
        }
        self.seal_flat(flat, dimension);
    }
}

/// A set of rows in one word. Rows 64 apart share a bit: closing a row too many does no harm.
#[derive(Clone, Copy, Default)]
struct Rows(u64);

impl Rows {
    #[inline(always)]
    fn insert_if(&mut self, row: usize, condition: bool) {
        self.0 |= u64::from(condition) << (row % 64);
    }

    #[inline(always)]
    fn contains(self, row: usize) -> bool {
        self.0 >> (row % 64) & 1 == 1
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn below(self, dimension: usize) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let row = next + self.0.rotate_right(next as u32).trailing_zeros() as usize;
            next = row + 1;
            (row < dimension).then_some(row)
        })
    }
}
