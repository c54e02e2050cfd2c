//! Zones as minimal graphs, which take less memory than matrices and more time.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use super::{has_room, hash_words, id_from, make_room, make_room_in_table, table_bytes};
use crate::halt::Halt;

/// The words before a zone's bytes: its number of references and its length.
const HEADER: usize = 2;

/// Reference-counted packed zones. An id is where one begins.
#[derive(Default)]
pub(crate) struct PackedPool {
    words: Vec<u32>,
    index: HashTable<u32>,
    /// Unused places, by their number of words.
    free: FxHashMap<usize, Vec<u32>>,
}

fn words_for(bytes: usize) -> usize {
    HEADER + bytes.div_ceil(size_of::<u32>())
}

fn read(words: &[u32], id: u32) -> &[u8] {
    let (header, rest) = words[id as usize..].split_at(HEADER);
    &bytemuck::cast_slice(rest)[..header[1] as usize]
}

/// The ids of the zones that have references. A freed place keeps its length.
fn in_use(words: &[u32]) -> impl Iterator<Item = u32> {
    let next = |at: &usize| Some(at + words_for(words[at + 1] as usize)).filter(|next| *next < words.len());
    std::iter::successors((!words.is_empty()).then_some(0), next)
        .filter(|at| words[*at] > 0)
        .map(|at| at as u32)
}

impl PackedPool {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice()) + table_bytes(&self.index)
    }

    pub(super) fn get(&self, id: u32) -> &[u8] {
        read(&self.words, id)
    }

    /// Adds a reference to this zone.
    pub(super) fn intern(&mut self, packed: &[u8]) -> Result<u32, Halt> {
        let own_hash = hash_words(packed);
        if let Some(&id) = self.index.find(own_hash, |id| self.get(*id) == packed) {
            self.words[id as usize] += 1;
            return Ok(id);
        }
        make_room_in_table(&mut self.index, || {
            in_use(&self.words).map(|id| (hash_words(read(&self.words, id)), id))
        })?;
        let size = words_for(packed.len());
        let id = match self.free.get_mut(&size).and_then(Vec::pop) {
            Some(id) => id,
            None => {
                make_room(&mut self.words, size)?;
                self.words.resize(self.words.len() + size, 0);
                id_from(self.words.len() - size)?
            }
        };
        let (header, rest) = self.words[id as usize..].split_at_mut(HEADER);
        header.copy_from_slice(&[1, packed.len() as u32]);
        bytemuck::cast_slice_mut(rest)[..packed.len()].copy_from_slice(packed);
        self.index.insert_unique(own_hash, id, has_room);
        Ok(id)
    }

    /// Drops a reference. The last one frees the space for another zone of that size.
    pub(super) fn release(&mut self, id: u32) {
        self.words[id as usize] -= 1;
        let packed = read(&self.words, id);
        if self.words[id as usize] == 0
            && let Ok(entry) = self.index.find_entry(hash_words(packed), |other| *other == id)
        {
            entry.remove();
            self.free.entry(words_for(packed.len())).or_default().push(id);
        }
    }
}
