//! Successors as bytes. A letter is three words (parent, transition, dimension), the packed discrete
//! state and the flat zone.

use bytemuck::{cast_slice, cast_slice_mut};
use ta_dbm::{Word, flat};

use crate::store::{Link, Successor, hash};

/// In place of a dimension, which is at least 1.
const PAUSE: u32 = 0;

#[inline]
pub(super) fn write<W: Word>(successor: &Successor<W>, batch: &mut Vec<u8>) {
    let Successor { state, zone, dimension, link, .. } = *successor;
    batch.extend_from_slice(cast_slice(&[link.parent, link.via, dimension as u32]));
    batch.extend_from_slice(cast_slice(state));
    batch.extend_from_slice(cast_slice(zone));
}

/// Asks the receiver to stop expanding.
pub(super) fn write_pause(batch: &mut Vec<u8>) {
    batch.extend_from_slice(cast_slice(&[0, 0, PAUSE]));
}

/// Some letters, copied out of their batch to where their words are aligned.
pub(super) struct Reader<W> {
    state_words: usize,
    /// Each letter's link, dimension and hash.
    heads: Vec<(Link, usize, u64)>,
    states: Vec<u32>,
    zones: Vec<W>,
}

impl<W: Word> Reader<W> {
    /// How many letters are read together, so that their places in the store can be fetched at once.
    const HANDFUL: usize = 32;

    pub(super) fn new(state_words: usize) -> Self {
        let states = vec![0; state_words * Self::HANDFUL];
        Self { state_words, heads: Vec::new(), states, zones: Vec::new() }
    }

    /// Takes a handful of letters off `batch`. Returns whether there was a request to pause among them.
    pub(super) fn read(&mut self, batch: &mut &[u8]) -> bool {
        let mut filled = 0;
        self.heads.clear();
        while !batch.is_empty() && self.heads.len() < Self::HANDFUL {
            let mut head = [0; 3];
            take(batch, &mut head);
            let [parent, via, dimension] = head;
            if dimension == PAUSE {
                return true;
            }
            let state = &mut self.states[self.heads.len() * self.state_words..][..self.state_words];
            take(batch, state);
            self.heads.push((Link { parent, via }, dimension as usize, hash(state)));
            let zone = filled..filled + flat::len(dimension as usize);
            filled = zone.end;
            self.zones.resize(self.zones.len().max(filled), W::zeroed());
            take(batch, &mut self.zones[zone]);
        }
        false
    }

    /// The letters that were read last.
    pub(super) fn successors(&self) -> impl Iterator<Item = Successor<'_, W>> {
        let mut zones = self.zones.as_slice();
        self.heads.iter().enumerate().map(move |(at, &(link, dimension, hash))| {
            let (state, zone) =
                (&self.states[at * self.state_words..][..self.state_words], &zones[..flat::len(dimension)]);
            zones = &zones[zone.len()..];
            Successor { state, hash, zone, dimension, link }
        })
    }
}

#[inline]
fn take<T: bytemuck::Pod>(batch: &mut &[u8], words: &mut [T]) {
    let (first, rest) = batch.split_at(size_of_val(words));
    cast_slice_mut(words).copy_from_slice(first);
    *batch = rest;
}
