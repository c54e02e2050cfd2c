//! Arithmetic on vectors of encoded bounds.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::VectorWord;
use crate::{Bound, Overflow, matrix::Matrix};

/// Kernels for rows made of vectors `V`. If `SINGLE`, a row is exactly one and loops over it vanish.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S, V, const SINGLE: bool> {
    pub(super) simd: S,
    vector: PhantomData<V>,
}

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { simd, vector: PhantomData }
    }

    #[inline(always)]
    pub(super) fn stride(self, matrix: &Matrix<W>) -> usize {
        if SINGLE { V::LEN } else { matrix.stride }
    }

    /// Where each vector starts in a row of `stride` words.
    #[inline(always)]
    pub(super) fn columns(self, stride: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..if SINGLE { 1 } else { stride.div_ceil(V::LEN) }).map(|vector| vector * V::LEN)
    }

    #[inline(always)]
    pub(super) fn load(self, words: &[W], at: usize) -> V {
        V::from_slice(self.simd, &words[at..][..V::LEN])
    }

    #[inline(always)]
    pub(super) fn store(self, words: &mut [W], at: usize, vector: V) {
        vector.store_slice(&mut words[at..][..V::LEN]);
    }

    #[inline(always)]
    pub(super) fn splat(self, word: W) -> V {
        V::splat(self.simd, word)
    }

    #[inline(always)]
    pub(super) fn number(self, value: i64) -> V {
        self.splat(W::truncate(value))
    }

    #[inline(always)]
    pub(super) fn infinity(self) -> V {
        self.splat(W::INFINITY)
    }

    /// The vector 0, 1, 2, ...
    #[inline(always)]
    pub(super) fn indices(self) -> V {
        V::from_fn(self.simd, |lane| W::truncate(lane as i64))
    }

    /// The lane of `clock` in the vector that starts at `column`, if it is there.
    #[inline(always)]
    pub(super) fn lane_of(self, clock: usize, column: usize) -> V::Mask {
        let lane = if SINGLE { clock } else { clock.wrapping_sub(column).min(V::LEN) };
        self.indices().simd_eq(self.number(lane as i64))
    }

    /// [`Bound::plus`] in each lane. Half the work depends on `b` alone, so pass a loop's constant there.
    #[inline(always)]
    pub(super) fn plus(self, a: V, b: V) -> V {
        let sum = (a & (b | self.number(!1))) + (b & self.number(!1));
        a.max(b).simd_eq(self.infinity()).select(self.infinity(), sum)
    }

    /// Prepares a vector for many sums with finite bounds.
    #[inline(always)]
    pub(super) fn addend(self, b: V) -> Addend<V> {
        let keeps = b.simd_eq(self.infinity()).select(self.number(0), b | self.number(!1));
        Addend { keeps, adds: b & self.number(!1) }
    }

    /// [`plus`](Self::plus) in two instructions, if `a` is finite.
    #[inline(always)]
    pub(super) fn finite_plus(self, a: V, b: Addend<V>) -> V {
        (a & b.keeps) + b.adds
    }

    #[inline(always)]
    pub(super) fn extremes(self) -> Extremes<V> {
        Extremes { least: self.number(0), greatest: self.number(0) }
    }

    #[inline(always)]
    pub(super) fn note(self, bounds: V, seen: &mut Extremes<V>) {
        seen.least = seen.least.min(bounds);
        seen.greatest = seen.greatest.max(bounds + self.number(WRAPS_INFINITY));
    }

    /// Stores a vector of sums, and notes their extremes for [`check`](Self::check).
    #[inline(always)]
    pub(super) fn store_sums(self, words: &mut [W], at: usize, sums: V, seen: &mut Extremes<V>) {
        self.note(sums, seen);
        self.store(words, at, sums);
    }

    /// Whether every finite word seen is from `-limit` to `limit + 1`.
    #[inline(always)]
    pub(super) fn lies_within(self, seen: Extremes<V>, limit: i64) -> bool {
        let too_low = seen.least.simd_lt(self.number(-limit));
        let too_high = seen.greatest.simd_gt(self.number(limit + 1 + WRAPS_INFINITY));
        !(too_low | too_high).any_true()
    }

    /// Whether everything stored was in range. Sums can wrap only after one that was not.
    #[inline(always)]
    pub(super) fn check(self, seen: Extremes<V>) -> Result<(), Overflow> {
        if self.lies_within(seen, -Bound::<W>::RANGE.start()) { Ok(()) } else { Err(Overflow) }
    }
}

/// Runs `$body` for blocks of `$size` vectors that cover a row, so that the vectors of a block can share
/// work and stay in registers. The last block may overlap the one before it.
macro_rules! in_blocks {
    ($stride:expr, |$size:ident, $column:ident| $body:expr) => {
        if SINGLE {
            in_blocks!(V::LEN, $size = 1, $column, $body)
        } else if $stride < 4 * V::LEN {
            in_blocks!($stride, $size = 2, $column, $body)
        } else {
            in_blocks!($stride, $size = 4, $column, $body)
        }
    };
    ($stride:expr, $size:ident = $vectors:literal, $column:ident, $body:expr) => {
        for block in 0..$stride.div_ceil($vectors * V::LEN) {
            const $size: usize = $vectors;
            let $column = (block * $size * V::LEN).min($stride - $size * V::LEN);
            $body;
        }
    };
}
pub(super) use in_blocks;

/// A vector of bounds, as the bits that a sum keeps of the other term and what it adds to them.
#[derive(Clone, Copy)]
pub(super) struct Addend<V> {
    keeps: V,
    adds: V,
}

/// Adding this turns infinity into the least word, which hides it from a maximum.
const WRAPS_INFINITY: i64 = 2;

/// The extremes of the finite bounds that a kernel has stored, lane by lane.
#[derive(Clone, Copy)]
pub(super) struct Extremes<V> {
    least: V,
    /// Offset by [`WRAPS_INFINITY`].
    greatest: V,
}
