//! Successors on their way to a store, in flat arrays.

use ta_dbm::{Word, flat};

use super::worker::Serial;
use crate::store::{Link, Successor};

struct Letter {
    serial: Serial,
    earliest: i64,
    hash: u64,
    link: Link,
    dimension: u32,
}

pub(super) struct Mail<W> {
    letters: Vec<Letter>,
    states: Vec<u32>,
    zones: Vec<W>,
}

impl<W: Word> Mail<W> {
    pub(super) fn new() -> Self {
        Self { letters: Vec::new(), states: Vec::new(), zones: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.letters.len()
    }

    /// The size of the states and zones.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.states.as_slice()) + size_of_val(self.zones.as_slice())
    }

    /// The memory that it holds.
    pub(super) fn capacity(&self) -> usize {
        self.letters.capacity() * size_of::<Letter>()
            + self.states.capacity() * size_of::<u32>()
            + self.zones.capacity() * size_of::<W>()
    }

    pub(super) fn clear(&mut self) {
        self.letters.clear();
        self.states.clear();
        self.zones.clear();
    }

    #[inline]
    pub(super) fn post(&mut self, serial: Serial, earliest: i64, successor: &Successor<W>) {
        let &Successor { state, hash, zone, dimension, link } = successor;
        self.letters.push(Letter { serial, earliest, hash, link, dimension: dimension as u32 });
        state.iter().for_each(|word| self.states.push(*word));
        self.zones.extend_from_slice(zone);
    }

    /// Those of the states from this position on.
    pub(super) fn hashes(&self, first: usize) -> impl Iterator<Item = u64> + Clone {
        self.letters[first..].iter().map(|letter| letter.hash)
    }

    /// Each successor, with its serial and how soon it can be reached.
    #[inline]
    pub(super) fn read(&self) -> impl Iterator<Item = (Serial, i64, Successor<'_, W>)> {
        let words = self.states.len() / self.letters.len().max(1);
        let (mut states, mut zones) = (self.states.as_slice(), self.zones.as_slice());
        self.letters.iter().map(move |&Letter { serial, earliest, hash, link, dimension }| {
            let dimension = dimension as usize;
            let (state, zone) = (take(&mut states, words), take(&mut zones, flat::len(dimension)));
            (serial, earliest, Successor { state, hash, zone, dimension, link })
        })
    }
}

#[inline]
fn take<'s, T>(rest: &mut &'s [T], len: usize) -> &'s [T] {
    let first;
    (first, *rest) = rest.split_at(len);
    first
}
