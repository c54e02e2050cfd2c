//! The edges between leaders that no detour implies: one min-plus product of the matrix with itself.
//!
//! In the copy that is multiplied, infinity and the diagonal are replaced by a number so large that any
//! sum with it is out of range, yet small enough not to wrap. Sums then need no test for infinity.

use fearless_simd::prelude::*;

use super::{
    VectorWord,
    lanes::{Lanes, in_blocks},
};
use crate::{Bound, MinimalGraph, matrix::Matrix};

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    #[inline(always)]
    pub(super) fn link_leaders(self, matrix: &Matrix<W>, graph: &mut MinimalGraph<W>) {
        let stride = self.stride(matrix);
        self.copy_weights(matrix, &mut graph.weights.words);
        in_blocks!(stride, |N, column| self.link_block::<N>(graph, stride, column));
    }

    #[inline(always)]
    fn copy_weights(self, matrix: &Matrix<W>, weights: &mut [W]) {
        let (stride, far) = (self.stride(matrix), self.number(4 * W::MAX_CONSTANT + 3));
        for (i, (row, copy)) in
            matrix.words.chunks_exact(stride).zip(weights.chunks_exact_mut(stride)).enumerate()
        {
            for column in self.columns(stride) {
                self.store(
                    copy,
                    column,
                    self.lane_of(i, column).select(far, self.load(row, column).min(far)),
                );
            }
        }
    }

    #[inline(always)]
    fn shorten<const N: usize>(self, detours: &mut [V; N], to_pivot: W, onward: &[W]) {
        let (to_pivot, onward, even) = (self.splat(to_pivot), &onward[..N * V::LEN], self.number(!1));
        for (n, detour) in detours.iter_mut().enumerate() {
            let paths = (self.load(onward, n * V::LEN) & (to_pivot | even)) + (to_pivot & even);
            *detour = paths.min(*detour);
        }
    }

    /// Finds the edges that end in the `N` vectors from `column` on.
    #[inline(always)]
    fn link_block<const N: usize>(self, graph: &mut MinimalGraph<W>, stride: usize, column: usize) {
        let (weights, leaders) = (&graph.weights.words[..], &graph.leaders[..]);
        let unbounded = self.number(Bound::<W>::RANGE.end() + 1);
        let all_lead = leaders.len() == graph.weights.dimension;
        let in_block =
            leaders.iter().map(|leader| leader.wrapping_sub(column)).filter(|&lane| lane < N * V::LEN);
        // The padding is never needed.
        let is_leader = if all_lead { u64::MAX } else { in_block.fold(0_u64, |mask, lane| mask | 1 << lane) };
        for &i in leaders {
            let (row, mut detours) = (&weights[i * stride..][..stride], [unbounded; N]);
            if all_lead {
                for (onward, &to_pivot) in weights.chunks_exact(stride).zip(row) {
                    self.shorten(&mut detours, to_pivot, &onward[column..]);
                }
            } else {
                for &k in leaders {
                    self.shorten(&mut detours, row[k], &weights[k * stride + column..]);
                }
            }
            for (n, &detour) in detours.iter().enumerate() {
                let needed = self.load(row, column + n * V::LEN).simd_lt(detour).to_bitmask();
                graph.edges.insert_mask(i, column + n * V::LEN, needed & is_leader >> (n * V::LEN));
            }
        }
    }
}
