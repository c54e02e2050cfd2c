//! Zones as plain slices of words, for stores that keep many side by side.
//!
//! The flat form is the row-major matrix without row padding, filled up to [`len`] with a fixed value.
//! Equal zones have equal flat forms, and [`Kernels::flat_subset`](crate::Kernels::flat_subset) and
//! [`Kernels::flat_relation`](crate::Kernels::flat_relation) compare them in place. It is a layout for
//! memory, not a file format.
//!
//! ```
//! use ta_dbm::{Kernels, Zone};
//!
//! let (mut small, mut large) = (Vec::new(), Vec::new());
//! Zone::<i16>::zero(3).write_flat(&mut small);
//! Zone::<i16>::universe(3).write_flat(&mut large);
//! assert_eq!(small.len(), ta_dbm::flat::len(3));
//! assert!(Kernels::best().flat_subset(&small, &large));
//! ```

use crate::{Bound, ClockBounds, Word, Zone};

/// Flat forms come in whole blocks of this many words.
pub(crate) const BLOCK: usize = 8;

/// The number of words in the flat form of a zone of this dimension, a multiple of 8.
#[inline]
pub const fn len(dimension: usize) -> usize {
    (dimension * dimension).next_multiple_of(BLOCK)
}

/// The bound that a word of a flat form stands for. Words are in the same order as their bounds.
#[inline]
pub fn bound<W: Word>(word: W) -> Bound<W> {
    Bound(word)
}

impl<W: Word> Zone<W> {
    /// Replaces the contents of `flat` with this zone's flat form.
    #[inline]
    pub fn write_flat(&self, flat: &mut Vec<W>) {
        self.kernels.set.write_flat(&self.matrix, flat);
    }

    /// Becomes the zone of this dimension for which [`write_flat`](Self::write_flat) wrote `flat`.
    ///
    /// # Panics
    /// If `flat` is not [`len`] words long. Its contents are trusted.
    #[inline]
    pub fn load_flat(&mut self, dimension: usize, flat: &[W]) {
        assert_eq!(flat.len(), len(dimension), "not a flat form of this dimension");
        self.matrix.reshape(dimension);
        self.kernels.set.load_flat(&mut self.matrix, flat);
    }

    /// Replaces the contents of `threshold` with the words that decide aLU subsumption of this zone.
    ///
    /// Every valuation here is LU-simulated by one in `other` exactly if `threshold` is a
    /// [`flat_subset`](crate::Kernels::flat_subset) of the flat form of `other`. It is not itself a zone.
    ///
    /// By Herbreteau, Srivathsan and Walukiewicz, subsumption of `Z` by `Z'` fails if and only if some
    /// `x` and `y` have `Z[0][x] >= (<=, -U(x))`, `Z'[y][x] < Z[y][x]` and
    /// `Z'[y][x] + (<, -L(y)) < Z[0][x]`. That is one lower limit on each entry of `Z'`.
    #[inline]
    pub fn write_alu_threshold(&self, bounds: &ClockBounds<W>, threshold: &mut Vec<W>) {
        self.expect_dimension(bounds.dimension());
        self.kernels.set.write_alu_threshold(&self.matrix, bounds, threshold);
    }
}
