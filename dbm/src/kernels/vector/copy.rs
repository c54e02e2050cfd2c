//! Moving entries between layouts: to and from the flat form, and from one set of clocks to another.

use fearless_simd::prelude::*;

use super::{VectorWord, lanes::Lanes};
use crate::{Bound, Origin, flat, matrix::Matrix};

/// Gathering by shuffles walks down columns, which suits only matrices that fit the cache.
pub(super) const MAX_SHUFFLED_DIMENSION: usize = 128;

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    /// Works from the last column to the first, so that entries overwrite the padding that overhangs.
    #[inline(always)]
    pub(super) fn write_flat(self, matrix: &Matrix<W>, flat: &mut Vec<W>) {
        let (dimension, stride, rows) = (matrix.dimension, self.stride(matrix), &matrix.words[..]);
        let words = self.open_flat(flat, dimension);
        for column in self.columns(stride).rev() {
            for (i, row) in rows.chunks_exact(stride).enumerate() {
                self.store(words, i * dimension + column, self.load(row, column));
            }
        }
        self.seal_flat(flat, dimension);
    }

    /// Sizes `flat` with room for vectors that overhang its last entry.
    #[inline(always)]
    pub(super) fn open_flat(self, flat: &mut Vec<W>, dimension: usize) -> &mut [W] {
        flat.resize(flat::len(dimension), W::INFINITY);
        flat.extend_from_slice(&[W::INFINITY; 16]);
        flat
    }

    /// Fills the tail and cuts off the overhang.
    #[inline(always)]
    pub(super) fn seal_flat(self, flat: &mut Vec<W>, dimension: usize) {
        flat[dimension * dimension..][..flat::BLOCK].fill(W::INFINITY);
        flat.truncate(flat::len(dimension));
    }

    #[inline(always)]
    pub(super) fn load_flat(self, matrix: &mut Matrix<W>, flat: &[W]) {
        let (dimension, stride, last) = (matrix.dimension, self.stride(matrix), flat.len() - V::LEN);
        let rows = &mut matrix.words[..];
        for column in self.columns(stride) {
            let is_clock = self.indices().simd_lt(self.number((dimension - column).min(V::LEN) as i64));
            for (i, row) in rows.chunks_exact_mut(stride).enumerate() {
                let at = i * dimension + column;
                let entries = if at <= last {
                    self.load(flat, at)
                } else {
                    let lanes = self.indices() + self.number((at - last) as i64);
                    self.load(flat, last).swizzle_dyn(self.bytes_of(lanes))
                };
                self.store(row, column, is_clock.select(entries, self.infinity()));
            }
        }
    }

    #[inline(always)]
    pub(super) fn load_bounds(self, matrix: &mut Matrix<W>, bounds: &[Bound<W>]) {
        let (dimension, stride, zero) = (matrix.dimension, self.stride(matrix), self.splat(W::LE_ZERO));
        let words = &mut matrix.words[..];
        for column in self.columns(stride) {
            let is_clock = self.indices().simd_lt(self.number((dimension - column).min(V::LEN) as i64));
            let padding = is_clock.select(self.splat(W::BOTTOM), self.infinity());
            for (i, row) in words.chunks_exact_mut(stride).enumerate() {
                let rest = &bounds[i * dimension + column..];
                let entries = match rest.get(..V::LEN) {
                    Some(whole) => V::from_fn(self.simd, |lane| whole[lane].0),
                    None => V::from_fn(self.simd, |lane| rest.get(lane).map_or(W::INFINITY, |bound| bound.0)),
                };
                let caps = if i == 0 { zero } else { self.lane_of(i, column).select(zero, self.infinity()) };
                self.store(row, column, entries.min(caps).max(padding));
            }
        }
    }

    /// Every row is permuted alike, so one shuffle serves a whole column of vectors.
    #[inline(always)]
    pub(super) fn gather(self, target: &mut Matrix<W>, source: &Matrix<W>, origins: &[Origin]) {
        let (stride, source_stride) = (target.stride, source.stride);
        let (words, source) = (&mut target.words[..], &source.words[..]);
        if SINGLE && stride == source_stride {
            return self.gather_single(words, source, origins);
        }
        for column in self.columns(stride) {
            let (clocks, mut first) = (self.origin_clocks(origins, column), true);
            for from in self.columns(source_stride) {
                let lanes = clocks - self.number(from as i64);
                let found = lanes.simd_ge(self.number(0)) & lanes.simd_lt(self.number(V::LEN as i64));
                if !found.any_true() {
                    continue;
                }
                let shuffle = self.bytes_of(lanes);
                for i in 0..origins.len() + 1 {
                    let (at, clock) = (i * stride + column, Origin::of(origins, i).clock);
                    let row = self.load_row(source, clock * source_stride + from, source_stride);
                    let others = if first { self.infinity() } else { self.load_row(words, at, stride) };
                    self.store_row(words, at, stride, found.select(row.swizzle_dyn(shuffle), others));
                }
                first = false;
            }
        }
    }

    /// The usual case: each row of both matrices is one vector.
    #[inline(always)]
    fn gather_single(self, target: &mut [W], source: &[W], origins: &[Origin]) {
        let clocks = self.origin_clocks(origins, 0);
        let (is_clock, shuffle) = (clocks.simd_ge(self.number(0)), self.bytes_of(clocks));
        let (lowers, rows) = target.split_at_mut(V::LEN);
        self.store(lowers, 0, is_clock.select(self.load(source, 0).swizzle_dyn(shuffle), self.infinity()));
        for (row, origin) in rows.chunks_exact_mut(V::LEN).zip(origins) {
            let entries = self.load(source, origin.clock * V::LEN).swizzle_dyn(shuffle);
            self.store(row, 0, is_clock.select(entries, self.infinity()));
        }
    }

    /// The source clock of each target clock from `column` on, and -1 for padding.
    #[inline(always)]
    fn origin_clocks(self, origins: &[Origin], column: usize) -> V {
        let mut clocks = self.lane_of(0, column).select(self.number(0), self.number(-1));
        let first = column.max(1);
        for (origin, clock) in origins[first - 1..].iter().zip(first..column + V::LEN) {
            clocks = self.lane_of(clock, column).select(self.number(origin.clock as i64), clocks);
        }
        clocks
    }

    /// The byte shuffle that fetches these lanes.
    #[inline(always)]
    fn bytes_of(self, lanes: V) -> V::ByteVector {
        let first_byte = lanes * self.number(size_of::<W>() as i64 * 0x0101_0101);
        (first_byte + self.number(0x0302_0100)).to_bytes()
    }

    /// Like `load`, but the rows may be only half a vector long.
    #[inline(always)]
    fn load_row(self, words: &[W], at: usize, stride: usize) -> V {
        if V::LEN > V::Block::LEN && stride < V::LEN {
            V::block_splat(V::Block::from_slice(self.simd, &words[at..at + V::Block::LEN]))
        } else {
            self.load(words, at)
        }
    }

    /// Like `store`, but the rows may be only half a vector long.
    #[inline(always)]
    fn store_row(self, words: &mut [W], at: usize, stride: usize, vector: V) {
        if V::LEN > V::Block::LEN && stride < V::LEN {
            words[at..at + V::Block::LEN].copy_from_slice(&vector.as_slice()[..V::Block::LEN]);
        } else {
            self.store(words, at, vector);
        }
    }
}
