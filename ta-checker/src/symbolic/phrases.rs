//! Numbers short runs of words.

use hashbrown::HashTable;

/// Each phrase is kept after a word with its length and a note, and its number is where it begins.
#[derive(Default)]
pub(super) struct Phrases {
    words: Vec<u64>,
    index: HashTable<u32>,
}

#[inline]
fn hash(phrase: &[u64]) -> u64 {
    phrase.iter().fold(1, |hash: u64, word| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
}

#[inline]
fn read(words: &[u64], number: u32) -> &[u64] {
    &words[number as usize..][..words[number as usize - 1] as u32 as usize]
}

impl Phrases {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice()) + self.index.allocation_size()
    }

    /// The number of a phrase, which is never 0. A new phrase is given its `note`.
    #[inline]
    pub(super) fn number(&mut self, phrase: &[u64], note: impl FnOnce() -> u32) -> u32 {
        // Phrases are too short for a call to `memcmp` to pay.
        let is_same =
            |known: &[u64]| known.len() == phrase.len() && known.iter().zip(phrase).all(|(a, b)| a == b);
        let found = self.index.find(hash(phrase), |number| is_same(read(&self.words, *number)));
        found.copied().unwrap_or_else(|| self.add(phrase, note()))
    }

    #[inline]
    pub(super) fn note(&self, number: u32) -> u32 {
        (self.words[number as usize - 1] >> u32::BITS) as u32
    }

    #[cold]
    fn add(&mut self, phrase: &[u64], note: u32) -> u32 {
        self.words.push(u64::from(note) << u32::BITS | phrase.len() as u64);
        let number = self.words.len() as u32;
        self.words.extend(phrase);
        self.index.insert_unique(hash(phrase), number, |number| hash(read(&self.words, *number)));
        number
    }
}
