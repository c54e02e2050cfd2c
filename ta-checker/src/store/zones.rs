//! Zones, each kept once however many states share it.

use hashbrown::HashTable;
use ta_dbm::{Word, flat};

use super::{has_room, hash_words, id_from, make_room, make_room_in_table, table_bytes};
use crate::halt::Halt;

/// Reference-counted flat matrices. An id means something only together with its dimension.
pub(crate) struct ZonePool<W> {
    shelves: Vec<Shelf<W>>,
    /// The dimensions in use.
    dimensions: Vec<usize>,
}

/// The matrices of one dimension.
pub(crate) struct Shelf<W> {
    len: usize,
    words: Vec<W>,
    references: Vec<u32>,
    index: HashTable<u32>,
    free: Vec<u32>,
}

impl<W: Word> ZonePool<W> {
    pub(crate) fn new() -> Self {
        Self { shelves: Vec::new(), dimensions: Vec::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        let bytes = |shelf: &Shelf<W>| {
            size_of_val(shelf.words.as_slice())
                + size_of_val(shelf.references.as_slice())
                + table_bytes(&shelf.index)
        };
        self.dimensions.iter().map(|dimension| bytes(&self.shelves[*dimension])).sum()
    }

    /// The matrices of a dimension of which some have been added.
    #[inline]
    pub(crate) fn shelf(&self, dimension: usize) -> &Shelf<W> {
        &self.shelves[dimension]
    }

    /// Adds a reference to this matrix.
    #[inline]
    pub(crate) fn intern(&mut self, dimension: usize, matrix: &[W]) -> Result<u32, Halt> {
        while self.shelves.len() <= dimension {
            let len = flat::len(self.shelves.len());
            self.shelves.push(Shelf {
                len,
                words: Vec::new(),
                references: Vec::new(),
                index: HashTable::new(),
                free: Vec::new(),
            });
        }
        if self.shelves[dimension].words.is_empty() {
            self.dimensions.push(dimension);
        }
        self.shelves[dimension].intern(matrix)
    }

    /// Drops a reference. The last one frees the space for another matrix.
    pub(crate) fn release(&mut self, dimension: usize, id: u32) {
        let shelf = &mut self.shelves[dimension];
        shelf.references[id as usize] -= 1;
        if shelf.references[id as usize] == 0
            && let Ok(entry) = shelf.index.find_entry(hash_words(shelf.get(id)), |other| *other == id)
        {
            entry.remove();
            shelf.free.push(id);
        }
    }
}

impl<W: Word> Shelf<W> {
    #[inline]
    pub(crate) fn get(&self, id: u32) -> &[W] {
        &self.words[id as usize * self.len..][..self.len]
    }

    fn intern(&mut self, matrix: &[W]) -> Result<u32, Halt> {
        let (own_hash, bytes) = (hash_words(matrix), bytemuck::cast_slice::<W, u8>);
        if let Some(&id) =
            self.index.find(own_hash, |id| bytes(self.get(*id)) == bytemuck::cast_slice::<W, u8>(matrix))
        {
            self.references[id as usize] += 1;
            return Ok(id);
        }
        make_room_in_table(&mut self.index, || {
            let matrices = (0..).zip(self.words.chunks_exact(self.len)).zip(&self.references);
            matrices
                .filter(|(_, references)| **references > 0)
                .map(|((id, matrix), _)| (hash_words(matrix), id))
        })?;
        let id = if let Some(id) = self.free.pop() {
            self.words[id as usize * self.len..][..self.len].copy_from_slice(matrix);
            self.references[id as usize] = 1;
            id
        } else {
            make_room(&mut self.words, self.len)?;
            self.words.extend_from_slice(matrix);
            self.references.push(1);
            id_from(self.references.len() - 1)?
        };
        self.index.insert_unique(own_hash, id, has_room);
        Ok(id)
    }
}
