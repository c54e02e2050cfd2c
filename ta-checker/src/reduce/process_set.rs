//! Sets of processes in a few words.

use std::ops::{BitOr, BitOrAssign};

const WORDS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ProcessSet([u64; WORDS]);

impl ProcessSet {
    /// Processes are numbered below this.
    pub(super) const CAPACITY: usize = 64 * WORDS;

    #[inline]
    pub(super) fn insert(&mut self, process: usize) {
        self.0[process / 64] |= 1 << (process % 64);
    }

    #[inline]
    pub(super) fn contains(self, process: usize) -> bool {
        self.0[process / 64] >> (process % 64) & 1 == 1
    }

    /// The least member that `other` lacks.
    #[inline]
    pub(super) fn first_outside(self, other: Self) -> Option<usize> {
        let (word, bits) =
            (0..WORDS).map(|word| (word, self.0[word] & !other.0[word])).find(|(_, bits)| *bits != 0)?;
        Some(64 * word + bits.trailing_zeros() as usize)
    }

    /// Whether it has no member but `process`.
    pub(super) fn is_within(self, process: usize) -> bool {
        self.first_outside(Self::from_iter([process])).is_none()
    }
}

impl BitOr for ProcessSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for ProcessSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl FromIterator<usize> for ProcessSet {
    fn from_iter<I: IntoIterator<Item = usize>>(processes: I) -> Self {
        let mut set = Self::default();
        processes.into_iter().for_each(|process| set.insert(process));
        set
    }
}
