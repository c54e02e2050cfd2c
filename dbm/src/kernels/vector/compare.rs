//! Entrywise comparison, which on closed matrices is inclusion.
//!
//! The last vector is aligned with the end of the words, and may overlap the one before it.

use fearless_simd::prelude::*;

use super::{VectorWord, lanes::Lanes};
use crate::Relation;

const BLOCK: usize = 4;

impl<S: Simd, W: VectorWord, V: SimdInt<S, Element = W>, const SINGLE: bool> Lanes<S, V, SINGLE> {
    #[inline(always)]
    pub(super) fn subset(self, a: &[W], b: &[W]) -> bool {
        // One branch serves several vectors.
        let [blocks, others] = [a, b].map(|words| words.chunks_exact(BLOCK * V::LEN));
        let rest = blocks.remainder().chunks_exact(V::LEN).zip(others.remainder().chunks_exact(V::LEN));
        for (a, b) in blocks.zip(others) {
            let mut exceeds = self.load(a, 0).simd_gt(self.load(b, 0));
            for at in (1..BLOCK).map(|vector| vector * V::LEN) {
                exceeds |= self.load(a, at).simd_gt(self.load(b, at));
            }
            if exceeds.any_true() {
                return false;
            }
        }
        let last = a.len() - V::LEN;
        let mut exceeds = self.load(a, last).simd_gt(self.load(b, last));
        for (a, b) in rest {
            exceeds |= self.load(a, 0).simd_gt(self.load(b, 0));
        }
        !exceeds.any_true()
    }

    #[inline(always)]
    pub(super) fn relation(self, a: &[W], b: &[W]) -> Relation {
        let (mut subset, mut superset) = (true, true);
        for (a, b) in a.chunks_exact(V::LEN).zip(b.chunks_exact(V::LEN)) {
            subset &= !self.exceeds(a, b, 0);
            superset &= !self.exceeds(b, a, 0);
            if !(subset | superset) {
                return Relation::Different;
            }
        }
        if !a.len().is_multiple_of(V::LEN) {
            subset &= !self.exceeds(a, b, a.len() - V::LEN);
            superset &= !self.exceeds(b, a, a.len() - V::LEN);
        }
        Relation::from_inclusions(subset, superset)
    }

    #[inline(always)]
    fn exceeds(self, a: &[W], b: &[W], at: usize) -> bool {
        self.load(a, at).simd_gt(self.load(b, at)).any_true()
    }
}
