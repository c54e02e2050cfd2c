//! A zone on its way from a step to a store, in whichever form the step had it.

use ta_dbm::{Bound, Word, Zone};

/// The flat form of a zone.
#[derive(Clone, Copy)]
pub(crate) struct Flat<'s, W> {
    pub(crate) words: &'s [W],
    pub(crate) dimension: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'s, W: Word> {
    Matrix(&'s Zone<W>),
    Flat(Flat<'s, W>),
}

impl<'s, W: Word> Form<'s, W> {
    /// The flat form, written to `buffer` if need be.
    #[inline]
    pub(crate) fn flat(self, buffer: &'s mut Vec<W>) -> Flat<'s, W> {
        match self {
            Self::Flat(flat) => flat,
            Self::Matrix(zone) => {
                zone.write_flat(buffer);
                Flat { words: buffer, dimension: zone.dimension() }
            }
        }
    }

    /// The zone, loaded into `buffer` if need be.
    #[inline]
    pub(crate) fn matrix(self, buffer: &'s mut Zone<W>) -> &'s Zone<W> {
        match self {
            Self::Matrix(zone) => zone,
            Self::Flat(_) => {
                self.copy_to(buffer);
                buffer
            }
        }
    }

    #[inline]
    pub(crate) fn copy_to(self, target: &mut Zone<W>) {
        match self {
            Self::Matrix(zone) => target.clone_from(zone),
            Self::Flat(Flat { words, dimension }) => target.load_flat(dimension, words),
        }
    }

    #[inline]
    pub(crate) fn dimension(self) -> usize {
        match self {
            Self::Matrix(zone) => zone.dimension(),
            Self::Flat(flat) => flat.dimension,
        }
    }

    /// The tightest bound on `left - right`.
    #[inline]
    pub(crate) fn bound(self, left: usize, right: usize) -> Bound<W> {
        match self {
            Self::Matrix(zone) => zone.bound(left, right),
            Self::Flat(Flat { words, dimension }) => ta_dbm::flat::bound(words[left * dimension + right]),
        }
    }

    /// The lower bound of the first clock, which is the observer where there is one, in half units.
    pub(crate) fn earliest(self) -> i64 {
        let bound = self.bound(0, 1.min(self.dimension() - 1));
        -2 * bound.constant() + i64::from(bound.is_strict())
    }
}
