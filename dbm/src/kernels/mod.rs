//! The inner loops, behind one table per instruction set.
//!
//! The table is chosen at run time, so one binary suits every processor and callers are generic over
//! the word alone.

mod scalar;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;

use std::{fmt, panic::RefUnwindSafe};

use crate::{
    Bound, ClockBounds, Horizon, MinimalGraph, Origin, Overflow, Relation, Word, flat, matrix::Matrix,
};

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) use scalar_only as scalar_and_vector;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use vector::scalar_and_vector;

/// The operations that every instruction set implements. Matrices are closed unless stated otherwise.
pub(crate) trait KernelSet<W>: Send + Sync + RefUnwindSafe {
    /// Closes any matrix; false if it is empty.
    fn close(&self, matrix: &mut Matrix<W>) -> Result<bool, Overflow>;
    /// Adds a constraint that the matrix admits. Its parts come one by one, so in registers.
    fn tighten(
        &self,
        matrix: &mut Matrix<W>,
        left: usize,
        right: usize,
        bound: Bound<W>,
    ) -> Result<(), Overflow>;
    /// Adds a padded row of upper bounds, one for each clock, each of which the matrix admits.
    fn tighten_uppers(&self, matrix: &mut Matrix<W>, uppers: &[W]) -> Result<(), Overflow>;
    fn up(&self, matrix: &mut Matrix<W>);
    /// Fills `target`, already shaped, with the entries of the origins' clocks. Ignores their offsets.
    fn gather(&self, target: &mut Matrix<W>, source: &Matrix<W>, origins: &[Origin]);
    fn extrapolate_lu(&self, matrix: &mut Matrix<W>, bounds: &ClockBounds<W>) -> Result<(), Overflow>;
    /// False if no valuation meets the deadlines.
    fn settle(&self, matrix: &mut Matrix<W>, horizon: &Horizon<W>, waits: bool) -> Result<bool, Overflow>;
    fn write_flat(&self, matrix: &Matrix<W>, flat: &mut Vec<W>);
    fn write_alu_threshold(&self, matrix: &Matrix<W>, bounds: &ClockBounds<W>, flat: &mut Vec<W>);
    /// Fills `matrix`, already shaped.
    fn load_flat(&self, matrix: &mut Matrix<W>, flat: &[W]);
    /// Fills `matrix`, already shaped, capping row 0 and the diagonal at `<= 0`. It is not closed then.
    fn load_bounds(&self, matrix: &mut Matrix<W>, bounds: &[Bound<W>]);
    /// Fills the graph's weights, already shaped, and adds the edges between its leaders.
    fn link_leaders(&self, matrix: &Matrix<W>, graph: &mut MinimalGraph<W>);
    /// Compares equally many whole 128-bit vectors, word by word.
    fn subset(&self, a: &[W], b: &[W]) -> bool;
    /// Likewise, in both directions.
    fn relation(&self, a: &[W], b: &[W]) -> Relation;
}

/// The inner loops of zone operations, for one instruction set. All compute the same zones.
pub struct Kernels<W = i32> {
    name: &'static str,
    pub(crate) set: Box<dyn KernelSet<W>>,
}

impl<W: Word> Kernels<W> {
    /// The fastest kernels that this processor can run. New zones use them.
    pub fn best() -> &'static Self {
        Self::available().last().expect("the scalar kernels run everywhere")
    }

    /// Plain loops that follow the definitions.
    pub fn scalar() -> &'static Self {
        &Self::available()[0]
    }

    /// All the kernels that this processor can run, slowest first.
    pub fn available() -> &'static [Self] {
        W::kernels()
    }

    /// The instruction set, such as `scalar` or `avx2`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether the zone with [flat form](flat) `a` is included in the one with flat form `b`.
    #[inline]
    pub fn flat_subset(&self, a: &[W], b: &[W]) -> bool {
        expect_comparable(a, b);
        self.subset(a, b)
    }

    /// How the zone with [flat form](flat) `a` lies to the one with flat form `b`.
    #[inline]
    pub fn flat_relation(&self, a: &[W], b: &[W]) -> Relation {
        expect_comparable(a, b);
        self.relation(a, b)
    }

    #[inline(always)]
    pub(crate) fn subset(&self, a: &[W], b: &[W]) -> bool {
        let (Some(head), Some(other)) = (a.first_chunk(), b.first_chunk()) else {
            return self.set.subset(a, b);
        };
        !exceeds(head, other) && (a.len() == HEAD || self.subset_after_head(a, b))
    }

    #[inline(never)]
    fn subset_after_head(&self, a: &[W], b: &[W]) -> bool {
        if a.len() > SHORT {
            return self.set.subset(&a[HEAD..], &b[HEAD..]);
        }
        let ((parts, rest), (others, _)) = (a[HEAD..].as_chunks(), b[HEAD..a.len()].as_chunks());
        let ends = a.last_chunk().zip(b.last_chunk()).filter(|_| !rest.is_empty());
        !parts.iter().zip(others).chain(ends).any(|(part, other)| exceeds(part, other))
    }

    #[inline]
    pub(crate) fn relation(&self, a: &[W], b: &[W]) -> Relation {
        let Some((head, other)) = a.first_chunk().zip(b.first_chunk()) else {
            return self.set.relation(a, b);
        };
        let so_far = Relation::from_inclusions(!exceeds(head, other), !exceeds(other, head));
        if so_far == Relation::Different || a.len() == HEAD { so_far } else { self.set.relation(a, b) }
    }
}

/// This many words tell most zones apart, and comparing them takes less time than a call to a kernel.
const HEAD: usize = 16;
/// Up to this many, the wider vectors of a kernel do not make up for the call.
const SHORT: usize = 4 * HEAD;

#[inline(always)]
fn exceeds<W: Word>(a: &[W; HEAD], b: &[W; HEAD]) -> bool {
    a.iter().zip(b).fold(false, |any, (a, b)| any | (a > b))
}

impl<W> fmt::Debug for Kernels<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[inline]
fn expect_comparable<W>(a: &[W], b: &[W]) {
    assert!(a.len() == b.len() && a.len().is_multiple_of(flat::BLOCK), "not flat forms of one dimension");
}

pub(crate) fn scalar_only<W: Word>() -> Vec<Kernels<W>> {
    vec![Kernels { name: "scalar", set: Box::new(scalar::Scalar) }]
}
