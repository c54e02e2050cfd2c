//! Packed discrete states, each with the list of its zones.

use super::index::Index;
use super::{hash, id_from, make_room};
use crate::halt::Halt;

/// A zone's id, and a word that the search gives a meaning to.
pub(crate) type Entry = [u32; 2];

/// The words of a record before the state: the number of entries, then either the only entry or
/// the start and capacity of a block. Most states have one zone, which then costs no further miss.
const HEADER: usize = 3;

/// A set of discrete states, numbered in the order of their arrival.
pub(crate) struct StateTable {
    stride: usize,
    records: Vec<u32>,
    len: usize,
    index: Index,
    /// Lists of two or more entries lie side by side here, in blocks whose size is a power of two.
    blocks: Vec<Entry>,
    /// The starts of unused blocks, by the logarithm of their size.
    free: [Vec<u32>; 32],
}

impl StateTable {
    pub(crate) fn new(words: usize) -> Self {
        Self {
            stride: HEADER + words,
            records: Vec::new(),
            len: 0,
            index: Index::new(),
            blocks: Vec::new(),
            free: Default::default(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.records.as_slice())
            + size_of_val(self.blocks.as_slice())
            + self.index.bytes(self.len)
    }

    /// The number of discrete states.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The id of some state that is likely to have this hash. See [`Index`] for why.
    #[inline]
    pub(crate) fn glance(&self, state_hash: u64) -> u32 {
        self.index.glance(state_hash)
    }

    /// Reads a word of a state's record, if there is one, to bring it into the cache.
    #[inline]
    pub(crate) fn touch(&self, id: u32) -> u32 {
        self.records.get(id as usize * self.stride + HEADER).copied().unwrap_or(0)
    }

    /// The id of a state, or else its place in the index.
    #[inline]
    pub(super) fn find(&self, state_hash: u64, state: &[u32]) -> Result<u32, usize> {
        // States are a few words long, too short for a call to `memcmp` to pay.
        self.index.find(state_hash, |id| self.state(id).iter().zip(state).all(|(a, b)| a == b))
    }

    /// The id of a state, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, state_hash: u64, state: &[u32]) -> Result<(u32, bool), Halt> {
        let place = match self.find(state_hash, state) {
            Ok(id) => return Ok((id, false)),
            Err(place) => place,
        };
        let (id, records, stride) = (id_from(self.len)?, &self.records, self.stride);
        self.index
            .insert(place, state_hash, id, |id| hash(&records[id as usize * stride..][HEADER..stride]))?;
        self.len += 1;
        make_room(&mut self.records, stride)?;
        self.records.extend([0; HEADER]);
        self.records.extend_from_slice(state);
        Ok((id, true))
    }

    #[inline]
    pub(crate) fn state(&self, id: u32) -> &[u32] {
        &self.records[id as usize * self.stride..][HEADER..self.stride]
    }

    #[inline]
    pub(crate) fn entries(&self, id: u32) -> &[Entry] {
        let header = &self.records[id as usize * self.stride..][..HEADER];
        let entries =
            if header[0] <= 1 { header[1..].as_chunks().0 } else { &self.blocks[header[1] as usize..] };
        &entries[..header[0] as usize]
    }

    #[inline]
    pub(crate) fn entries_mut(&mut self, id: u32) -> &mut [Entry] {
        let header = &mut self.records[id as usize * self.stride..][..HEADER];
        let (len, start) = (header[0] as usize, header[1] as usize);
        let entries = if len <= 1 { header[1..].as_chunks_mut().0 } else { &mut self.blocks[start..] };
        &mut entries[..len]
    }

    /// Keeps the first `keep` entries of a state and appends one.
    #[inline]
    pub(crate) fn truncate_and_push(&mut self, id: u32, keep: usize, entry: Entry) -> Result<(), Halt> {
        let at = id as usize * self.stride;
        let [len, first, second] = [0, 1, 2].map(|word| self.records[at + word]);
        let header = match (keep, len) {
            (0, _) => {
                if len > 1 {
                    self.release(first, second);
                }
                [1, entry[0], entry[1]]
            }
            (_, 1) => {
                let start = self.allocate(2)?;
                self.blocks[start as usize..][..2].copy_from_slice(&[[first, second], entry]);
                [2, start, 2]
            }
            _ => {
                let (mut start, mut capacity) = (first, second);
                if keep == capacity as usize {
                    (start, capacity) = (self.allocate(2 * capacity)?, 2 * capacity);
                    self.blocks.copy_within(first as usize..first as usize + keep, start as usize);
                    self.release(first, second);
                }
                self.blocks[start as usize + keep] = entry;
                [keep as u32 + 1, start, capacity]
            }
        };
        self.records[at..at + HEADER].copy_from_slice(&header);
        Ok(())
    }

    /// Keeps the entries of a state that `wanted` accepts, of which there must be one.
    pub(crate) fn retain(&mut self, id: u32, mut wanted: impl FnMut(Entry) -> bool) -> Result<(), Halt> {
        let (entries, mut kept) = (self.entries_mut(id), 0);
        for position in 0..entries.len() {
            entries[kept] = entries[position];
            kept += usize::from(wanted(entries[kept]));
        }
        let last = entries[kept - 1];
        self.truncate_and_push(id, kept - 1, last)
    }

    pub(crate) fn ids(&self) -> std::ops::Range<u32> {
        0..(self.records.len() / self.stride) as u32
    }

    fn allocate(&mut self, capacity: u32) -> Result<u32, Halt> {
        if let Some(start) = self.free[capacity.ilog2() as usize].pop() {
            return Ok(start);
        }
        let start = id_from(self.blocks.len())?;
        make_room(&mut self.blocks, capacity as usize)?;
        self.blocks.resize(start as usize + capacity as usize, Entry::default());
        Ok(start)
    }

    fn release(&mut self, start: u32, capacity: u32) {
        self.free[capacity.ilog2() as usize].push(start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entry_lists_behave_like_vectors() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut table, mut plain) =
            (StateTable::new(1), std::collections::HashMap::<u32, Vec<Entry>>::new());
        for step in 0..5_000 {
            let state = [random.u32(..20)];
            let (id, is_new) = table.intern(hash(&state), &state).unwrap();
            assert_eq!(is_new, !plain.contains_key(&state[0]));
            let list = plain.entry(state[0]).or_default();
            assert_eq!((table.state(id), table.entries(id)), (&state[..], &list[..]));
            list.truncate(if random.usize(..10) == 0 { random.usize(..=list.len()) } else { list.len() });
            table.truncate_and_push(id, list.len(), [step, !step]).unwrap();
            list.push([step, !step]);
        }
    }
}
