//! Vector kernels, written once over [`fearless_simd`] and compiled for each instruction set, word
//! and row shape.
//!
//! Everything below the table is `#[inline(always)]`, with no vector code in closures:
//! only code inlined into [`Simd::vectorize`] may use the wider instructions.

mod closure;
mod compare;
mod copy;
mod detours;
mod lanes;
mod lu;
mod plain_sums;

use std::panic::RefUnwindSafe;

use fearless_simd::{Level, Simd, SimdInt, SimdIntElement, i16x8, i16x16, i16x32, i32x4, i32x8, i32x16};

use super::{KernelSet, Kernels, scalar::Scalar, scalar_only};
use crate::{
    Bound, ClockBounds, Constraint, Horizon, MinimalGraph, Origin, Overflow, Relation, Word,
    matrix::{Matrix, wide_lanes},
};
use lanes::Lanes;
use widest::Widest;

/// A word that has vectors of 128, 256 and 512 bits.
pub(crate) trait VectorWord: Word + SimdIntElement {
    type Narrow<S: Simd>: SimdInt<S, Element = Self>;
    type Wide<S: Simd>: SimdInt<S, Element = Self>;
    type Widest<S: Simd>: SimdInt<S, Element = Self>;
}

impl VectorWord for i16 {
    type Narrow<S: Simd> = i16x8<S>;
    type Wide<S: Simd> = i16x16<S>;
    type Widest<S: Simd> = i16x32<S>;
}

impl VectorWord for i32 {
    type Narrow<S: Simd> = i32x4<S>;
    type Wide<S: Simd> = i32x8<S>;
    type Widest<S: Simd> = i32x16<S>;
}

pub(crate) fn scalar_and_vector<W: VectorWord>() -> Vec<Kernels<W>> {
    let (level, mut all) = (Level::new(), scalar_only());
    #[cfg(target_arch = "x86_64")]
    {
        let (sse2, avx2, widest) = (level.as_sse2(), level.as_avx2(), level.as_avx512().map(Widest));
        all.extend(sse2.map(|simd| Kernels { name: "sse2", set: Box::new(Vector(simd, None)) }));
        all.extend(avx2.map(|simd| Kernels { name: "avx2", set: Box::new(Vector(simd, None)) }));
        let avx512 = avx2.filter(|_| widest.is_some());
        all.extend(avx512.map(|simd| Kernels { name: "avx512", set: Box::new(Vector(simd, widest)) }));
    }
    #[cfg(target_arch = "aarch64")]
    all.extend(level.as_neon().map(|simd| Kernels { name: "neon", set: Box::new(Vector(simd, None)) }));
    all
}

/// The instruction set with 512-bit vectors. Only x86-64 ever has one.
#[cfg(target_arch = "x86_64")]
type WidestSimd = fearless_simd::Avx512;
#[cfg(target_arch = "aarch64")]
type WidestSimd = fearless_simd::Neon;

struct Vector<S>(S, Option<Widest<WidestSimd>>);

impl<S> Vector<S> {
    #[inline(always)]
    fn widest<W>(&self, matrix: &Matrix<W>) -> Option<Widest<WidestSimd>> {
        self.1.filter(|_| Widest::<WidestSimd>::suits(matrix))
    }
}

/// Evaluates `$body` with `$lanes` specialised to rows of `$stride` words.
macro_rules! for_rows {
    ($simd:expr, $stride:expr, |$lanes:ident| $body:expr) => {
        match $stride.cmp(&wide_lanes::<W>()) {
            std::cmp::Ordering::Less => for_rows!($simd, Narrow, true, $lanes, $body),
            std::cmp::Ordering::Equal => for_rows!($simd, Wide, true, $lanes, $body),
            std::cmp::Ordering::Greater => for_rows!($simd, Wide, false, $lanes, $body),
        }
    };
    ($simd:expr, $vector:ident, $single:literal, $lanes:ident, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            move || {
                let $lanes = Lanes::<S, W::$vector<S>, $single>::new($simd);
                $body
            },
        )
    };
}

// It needs the macro.
mod widest;

impl<S: Simd + RefUnwindSafe, W: VectorWord> KernelSet<W> for Vector<S> {
    fn close(&self, matrix: &mut Matrix<W>) -> Result<bool, Overflow> {
        if let Some(widest) = self.widest(matrix) {
            return widest.close(matrix);
        }
        match matrix.stride.cmp(&wide_lanes::<W>()) {
            std::cmp::Ordering::Less => Lanes::<S, W::Narrow<S>, true>::new(self.0).close_apart(matrix),
            std::cmp::Ordering::Equal => Lanes::<S, W::Wide<S>, true>::new(self.0).close_apart(matrix),
            std::cmp::Ordering::Greater => Lanes::<S, W::Wide<S>, false>::new(self.0).close_apart(matrix),
        }
    }

    fn tighten(
        &self,
        matrix: &mut Matrix<W>,
        left: usize,
        right: usize,
        bound: Bound<W>,
    ) -> Result<(), Overflow> {
        if let Some(widest) = self.widest(matrix) {
            return widest.tighten(matrix, left, right, bound);
        }
        for_rows!(self.0, matrix.stride, |lanes| lanes.tighten(matrix, Constraint::new(left, right, bound)))
    }

    fn tighten_uppers(&self, matrix: &mut Matrix<W>, uppers: &[W]) -> Result<(), Overflow> {
        for_rows!(self.0, matrix.stride, |lanes| lanes.tighten_uppers(matrix, uppers))
    }

    fn up(&self, matrix: &mut Matrix<W>) {
        for_rows!(self.0, matrix.stride, |lanes| lanes.up(matrix))
    }

    fn gather(&self, target: &mut Matrix<W>, source: &Matrix<W>, origins: &[Origin]) {
        if source.dimension > copy::MAX_SHUFFLED_DIMENSION {
            return Scalar.gather(target, source, origins);
        }
        for_rows!(self.0, source.stride.max(target.stride), |lanes| lanes.gather(target, source, origins))
    }

    fn extrapolate_lu(&self, matrix: &mut Matrix<W>, bounds: &ClockBounds<W>) -> Result<(), Overflow> {
        if let Some(widest) = self.widest(matrix) {
            return widest.extrapolate_lu(matrix, bounds);
        }
        for_rows!(self.0, matrix.stride, |lanes| lanes.extrapolate_lu(matrix, bounds))
    }

    fn settle(&self, matrix: &mut Matrix<W>, horizon: &Horizon<W>, waits: bool) -> Result<bool, Overflow> {
        for_rows!(self.0, matrix.stride, |lanes| lanes.settle(matrix, horizon, waits))
    }

    fn write_flat(&self, matrix: &Matrix<W>, flat: &mut Vec<W>) {
        for_rows!(self.0, matrix.stride, |lanes| lanes.write_flat(matrix, flat))
    }

    fn write_alu_threshold(&self, matrix: &Matrix<W>, bounds: &ClockBounds<W>, flat: &mut Vec<W>) {
        for_rows!(self.0, matrix.stride, |lanes| lanes.write_alu_threshold(matrix, bounds, flat))
    }

    fn load_flat(&self, matrix: &mut Matrix<W>, flat: &[W]) {
        for_rows!(self.0, matrix.stride, |lanes| lanes.load_flat(matrix, flat))
    }

    fn load_bounds(&self, matrix: &mut Matrix<W>, bounds: &[Bound<W>]) {
        if let Some(widest) = self.widest(matrix) {
            return widest.load_bounds(matrix, bounds);
        }
        for_rows!(self.0, matrix.stride, |lanes| lanes.load_bounds(matrix, bounds))
    }

    fn link_leaders(&self, matrix: &Matrix<W>, graph: &mut MinimalGraph<W>) {
        if let Some(widest) = self.widest(matrix) {
            return widest.link_leaders(matrix, graph);
        }
        for_rows!(self.0, matrix.stride, |lanes| lanes.link_leaders(matrix, graph))
    }

    // Comparisons see their operands as one long row.
    fn subset(&self, a: &[W], b: &[W]) -> bool {
        if let Some(widest) = self.1.filter(|_| Widest::<WidestSimd>::compares(a)) {
            return widest.subset(a, b);
        }
        for_rows!(self.0, a.len(), |lanes| lanes.subset(a, b))
    }

    fn relation(&self, a: &[W], b: &[W]) -> Relation {
        for_rows!(self.0, a.len(), |lanes| lanes.relation(a, b))
    }
}
