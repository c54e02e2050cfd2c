//! The costly kernels again, for rows of one or two 512-bit vectors. Other rows would need more padding.

use fearless_simd::Simd;

use super::{VectorWord, lanes::Lanes};
use crate::{Bound, ClockBounds, Constraint, MinimalGraph, Overflow, matrix::Matrix};

#[derive(Clone, Copy)]
pub(super) struct Widest<S>(pub(super) S);

const fn lanes<W>() -> usize {
    64 / size_of::<W>()
}

macro_rules! for_widest_rows {
    ($simd:expr, $stride:expr, |$lanes:ident| $body:expr) => {
        if $stride == lanes::<W>() {
            for_rows!($simd, Widest, true, $lanes, $body)
        } else {
            for_rows!($simd, Widest, false, $lanes, $body)
        }
    };
}

impl<S: Simd> Widest<S> {
    #[inline(always)]
    pub(super) fn suits<W>(matrix: &Matrix<W>) -> bool {
        matrix.stride == lanes::<W>() || matrix.stride == 2 * lanes::<W>()
    }

    /// Whether this many words are enough to compare.
    #[inline(always)]
    pub(super) fn compares<W>(words: &[W]) -> bool {
        words.len() >= lanes::<W>()
    }

    pub(super) fn close<W: VectorWord>(self, matrix: &mut Matrix<W>) -> Result<bool, Overflow> {
        if matrix.stride == lanes::<W>() {
            Lanes::<S, W::Widest<S>, true>::new(self.0).close_apart(matrix)
        } else {
            Lanes::<S, W::Widest<S>, false>::new(self.0).close_apart(matrix)
        }
    }

    pub(super) fn tighten<W: VectorWord>(
        self,
        matrix: &mut Matrix<W>,
        left: usize,
        right: usize,
        bound: Bound<W>,
    ) -> Result<(), Overflow> {
        for_widest_rows!(self.0, matrix.stride, |lanes| lanes
            .tighten(matrix, Constraint::new(left, right, bound)))
    }

    pub(super) fn extrapolate_lu<W: VectorWord>(
        self,
        matrix: &mut Matrix<W>,
        bounds: &ClockBounds<W>,
    ) -> Result<(), Overflow> {
        for_widest_rows!(self.0, matrix.stride, |lanes| lanes.extrapolate_lu(matrix, bounds))
    }

    pub(super) fn load_bounds<W: VectorWord>(self, matrix: &mut Matrix<W>, bounds: &[Bound<W>]) {
        for_widest_rows!(self.0, matrix.stride, |lanes| lanes.load_bounds(matrix, bounds))
    }

    pub(super) fn link_leaders<W: VectorWord>(self, matrix: &Matrix<W>, graph: &mut MinimalGraph<W>) {
        for_widest_rows!(self.0, matrix.stride, |lanes| lanes.link_leaders(matrix, graph))
    }

    pub(super) fn subset<W: VectorWord>(self, a: &[W], b: &[W]) -> bool {
        for_rows!(self.0, Widest, false, lanes, lanes.subset(a, b))
    }
}
