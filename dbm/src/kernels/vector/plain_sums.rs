//! Closure with nothing but additions and minima, for matrices whose constants leave room.
//!
//! A bound `< c` becomes `c * B - 1` and `<= c` becomes `c * B`, where `B` is a power of two above the
//! dimension. A sum then counts its strict edges, and no simple path has `B` of them. Infinity becomes a
//! number so far off that every path over it stays beyond all others. Until a cycle is negative, entries
//! are simple paths, so none of them wraps.

use fearless_simd::prelude::*;

use super::{VectorWord, lanes::Lanes};
use crate::{Word, matrix::Matrix};

/// How many pivots share one pass over the matrix.
const PIVOTS: usize = 4;

/// The logarithm of `B`.
#[inline(always)]
fn shift(dimension: usize) -> u32 {
    dimension.ilog2() + 1
}

/// The greatest magnitude of a word that leaves room: a path stays within a quarter of the largest word.
#[inline(always)]
pub(super) fn room<W: Word>(dimension: usize) -> i64 {
    (W::MAX_CONSTANT >> (2 * shift(dimension) - 2).min(i64::BITS - 1)) - 3
}

/// What infinity becomes. Twice as much still fits the word.
#[inline(always)]
fn far<W: Word>() -> i64 {
    4 * W::MAX_CONSTANT + 3
}

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    /// Closes a matrix whose words are within [`room`]. Returns false if it is empty.
    #[inline(always)]
    pub(super) fn close_plainly(self, matrix: &mut Matrix<W>) -> bool {
        let shift = shift(matrix.dimension);
        if SINGLE && V::LEN == 4 {
            return self.close_in_registers::<4>(&mut matrix.words, shift);
        } else if SINGLE && V::LEN == 8 {
            return self.close_in_registers::<8>(&mut matrix.words, shift);
        }
        // With a constant length, the loops over a row unroll.
        match self.stride(matrix) / V::LEN {
            2 => self.close_in_passes(matrix, 2 * V::LEN, shift),
            4 => self.close_in_passes(matrix, 4 * V::LEN, shift),
            _ => self.close_in_passes(matrix, self.stride(matrix), shift),
        }
    }

    #[inline(always)]
    fn close_in_passes(self, matrix: &mut Matrix<W>, stride: usize, shift: u32) -> bool {
        let (dimension, words) = (matrix.dimension, &mut matrix.words[..]);
        for entries in words.chunks_exact_mut(V::LEN) {
            self.store(entries, 0, self.counting(self.load(entries, 0), shift));
        }
        // The last group may overlap the one before it.
        for group in 0..dimension.div_ceil(PIVOTS) {
            if !self.pass_over(words, stride, (group * PIVOTS).min(dimension - PIVOTS)) {
                return false;
            }
        }
        for entries in words.chunks_exact_mut(V::LEN) {
            self.store(entries, 0, self.ordinary(self.load(entries, 0), shift));
        }
        true
    }

    #[inline(always)]
    fn counting(self, bounds: V, shift: u32) -> V {
        let finite = ((bounds >> 1) << shift) + (bounds | self.number(!1)) + self.number(1);
        bounds.simd_eq(self.infinity()).select(self.number(far::<W>()), finite)
    }

    /// Undoes [`Self::counting`]. Rounding down and rounding up agree unless the bound is strict.
    #[inline(always)]
    fn ordinary(self, sums: V, shift: u32) -> V {
        let finite = (sums >> shift) + ((sums - self.number(1)) >> shift) + self.number(2);
        sums.simd_gt(self.number(far::<W>() / 2)).select(self.infinity(), finite)
    }

    /// For up to `N` rows of one vector. It goes on past a negative cycle, whose wrapped sums nobody reads.
    #[inline(always)]
    fn close_in_registers<const N: usize>(self, words: &mut [W], shift: u32) -> bool {
        let (mut rows, mut cycles) = ([self.number(far::<W>()); N], self.number(0));
        for (i, row) in rows.iter_mut().enumerate() {
            if let Some(entries) = words.get(i * N..(i + 1) * N) {
                *row = self.counting(self.load(entries, 0), shift);
            }
        }
        // Only with constant lanes does a broadcast stay in the registers.
        macro_rules! pivots {
            ($($k:literal)*) => {$(
                if $k < N {
                    let pivot = rows[$k % N];
                    cycles = cycles.min(self.splat(pivot.as_slice()[$k % N]));
                    for row in &mut rows {
                        *row = (self.splat(row.as_slice()[$k % N]) + pivot).min(*row);
                    }
                }
            )*};
        }
        pivots!(0 1 2 3 4 5 6 7);
        for (i, row) in rows.iter().enumerate() {
            if let Some(entries) = words.get_mut(i * N..(i + 1) * N) {
                self.store(entries, 0, self.ordinary(*row, shift));
            }
        }
        !cycles.simd_lt(self.number(0)).any_true()
    }

    /// Lets paths go through the [`PIVOTS`] clocks from `first` on. Returns false at a negative cycle.
    ///
    /// The pivots' own rows go first. Any other path then reaches some pivot without passing one, and
    /// goes on as that row says.
    #[inline(always)]
    fn pass_over(self, words: &mut [W], stride: usize, first: usize) -> bool {
        let (before, rest) = words.split_at_mut(first * stride);
        let (pivots, after) = rest.split_at_mut(PIVOTS * stride);
        let (a, rest) = pivots.split_at_mut(stride);
        let (b, rest) = rest.split_at_mut(stride);
        let (c, d) = rest.split_at_mut(stride);
        let is_inhabited = self.go_through(first, a, [b, c, d])
            && self.go_through(first + 1, b, [a, c, d])
            && self.go_through(first + 2, c, [a, b, d])
            && self.go_through(first + 3, d, [a, b, c]);
        for rows in [before, after].into_iter().filter(|_| is_inhabited) {
            for row in rows.chunks_exact_mut(stride) {
                let own = &row[first..][..PIVOTS];
                if stride > 4 * V::LEN && own.iter().all(|sum| sum.widen() > far::<W>() / 2) {
                    continue;
                }
                let to = [self.splat(own[0]), self.splat(own[1]), self.splat(own[2]), self.splat(own[3])];
                let onward = a.chunks_exact(V::LEN).zip(b.chunks_exact(V::LEN));
                let onward = onward.zip(c.chunks_exact(V::LEN).zip(d.chunks_exact(V::LEN)));
                for (entries, ((a, b), (c, d))) in row.chunks_exact_mut(V::LEN).zip(onward) {
                    let by_first = (to[0] + self.load(a, 0)).min(to[1] + self.load(b, 0));
                    let by_last = (to[2] + self.load(c, 0)).min(to[3] + self.load(d, 0));
                    self.store(entries, 0, by_first.min(by_last).min(self.load(entries, 0)));
                }
            }
        }
        is_inhabited
    }

    /// One step of Floyd and Warshall's on three rows, unless the pivot lies on a negative cycle.
    #[inline(always)]
    fn go_through(self, clock: usize, pivot: &[W], [a, b, c]: [&mut [W]; PIVOTS - 1]) -> bool {
        if pivot[clock].widen() < 0 {
            return false;
        }
        let to = [self.splat(a[clock]), self.splat(b[clock]), self.splat(c[clock])];
        let rows = a.chunks_exact_mut(V::LEN).zip(b.chunks_exact_mut(V::LEN)).zip(c.chunks_exact_mut(V::LEN));
        for (((a, b), c), onward) in rows.zip(pivot.chunks_exact(V::LEN)) {
            let onward = self.load(onward, 0);
            self.store(a, 0, (to[0] + onward).min(self.load(a, 0)));
            self.store(b, 0, (to[1] + onward).min(self.load(b, 0)));
            self.store(c, 0, (to[2] + onward).min(self.load(c, 0)));
        }
        true
    }
}
