//! Discrete states as a few words, with just enough bits for each cell's range.

use std::ops::Range;

use crate::analysis::Interval;
use crate::bytecode::Cell;
use crate::reduce::Derived;

/// Where one cell is kept. A cell that is not kept has no bits in its mask.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    cell: Cell,
    word: u32,
    shift: u32,
    mask: u32,
    min: i32,
}

impl Field {
    /// How many values its bits can stand for.
    pub(crate) fn values(self) -> usize {
        (self.mask as usize).saturating_add(1)
    }

    #[inline]
    pub(crate) fn bits(self, state: &[u32]) -> u32 {
        state[self.word as usize] >> self.shift & self.mask
    }

    #[inline]
    pub(crate) fn value(self, bits: u32) -> i32 {
        self.min.wrapping_add_unsigned(bits)
    }

    #[inline]
    fn patch(self, value: i32) -> Patch {
        let sets = (value.wrapping_sub(self.min) as u32 & self.mask) << self.shift;
        Patch { word: self.word, keeps: !(self.mask << self.shift), sets }
    }
}

/// Constants for some cells of one word.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    word: u32,
    keeps: u32,
    sets: u32,
}

impl Patch {
    #[inline]
    pub(crate) fn apply(self, state: &mut [u32]) {
        let word = &mut state[self.word as usize];
        *word = *word & self.keeps | self.sets;
    }
}

/// The layout of packed states. No field straddles two words.
pub(crate) struct Packing {
    by_cell: Vec<Field>,
    by_word: Vec<Field>,
    words: Vec<Range<usize>>,
    derived: Vec<Derived>,
}

impl Packing {
    pub(super) fn new(ranges: &[Interval], unstored: &[bool], derived: &[Derived]) -> Self {
        let mut used = vec![0];
        let mut place = |cell: usize, range: &Interval| {
            let bits = if unstored[cell] { 0 } else { u64::BITS - (range.max - range.min).leading_zeros() };
            // Looking back a little fills most gaps, and keeps neighbours together.
            let recent = used.len().saturating_sub(4)..used.len();
            let word = recent.into_iter().find(|word| used[*word] + bits <= u32::BITS).unwrap_or_else(|| {
                used.push(0);
                used.len() - 1
            });
            let shift = used[word] % u32::BITS;
            used[word] += bits;
            Field {
                cell: cell as Cell,
                word: word as u32,
                shift,
                mask: ((1_u64 << bits) - 1) as u32,
                min: range.min as i32,
            }
        };
        let by_cell: Vec<_> = ranges.iter().enumerate().map(|(cell, range)| place(cell, range)).collect();
        let mut by_word: Vec<_> = by_cell.iter().copied().filter(|field| field.mask != 0).collect();
        by_word.sort_by_key(|field| field.word);
        let start = |word: usize| by_word.partition_point(|field| (field.word as usize) < word);
        let words = (0..used.len()).map(|word| start(word)..start(word + 1)).collect();
        Self { by_cell, by_word, words, derived: derived.to_vec() }
    }

    /// The number of words in a state.
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn pack(&self, cells: &[i32]) -> Vec<u32> {
        let mut state = vec![0; self.len()];
        (0..self.by_cell.len()).for_each(|cell| self.set(&mut state, cell as Cell, cells[cell]));
        state
    }

    /// The value of a cell that is stored.
    #[inline]
    pub(crate) fn get(&self, state: &[u32], cell: Cell) -> i32 {
        self.field(cell).value(self.field(cell).bits(state))
    }

    #[inline]
    pub(crate) fn set(&self, state: &mut [u32], cell: Cell, value: i32) {
        self.field(cell).patch(value).apply(state);
    }

    #[inline]
    pub(crate) fn field(&self, cell: Cell) -> Field {
        self.by_cell[cell as usize]
    }

    /// What these stores, in their order, do to a packed state.
    pub(crate) fn patches(&self, stores: impl Iterator<Item = (Cell, i32)>) -> Box<[Patch]> {
        let mut patches = Vec::<Patch>::new();
        for patch in stores.map(|(cell, value)| self.field(cell).patch(value)) {
            match patches.iter_mut().find(|known| known.word == patch.word) {
                Some(known) => {
                    (known.keeps, known.sets) =
                        (known.keeps & patch.keeps, known.sets & patch.keeps | patch.sets)
                }
                None => patches.push(patch),
            }
        }
        patches.into()
    }

    /// Makes `cells` and `held`, which agree, both hold `state`. Only words that differ cost anything.
    #[inline]
    pub(crate) fn unpack(&self, state: &[u32], held: &mut [u32], cells: &mut [i32]) {
        for ((&word, held), fields) in state.iter().zip(held).zip(&self.words) {
            if std::mem::replace(held, word) != word {
                for field in &self.by_word[fields.clone()] {
                    cells[field.cell as usize] =
                        field.min.wrapping_add_unsigned(word >> field.shift & field.mask);
                }
            }
        }
        self.derived.iter().for_each(|each| cells[each.cell] = each.values[cells[each.process] as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_returns_what_was_packed() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let range = |random: &mut fastrand::Rng| {
                let (shift, ends) = (random.u32(..32), [random.i32(..), random.i32(..)]);
                Interval::point(ends[0] >> shift).hull(Interval::point(ends[1] >> shift))
            };
            let ranges: Vec<_> = (0..random.usize(..40)).map(|_| range(&mut random)).collect();
            let packing = Packing::new(&ranges, &vec![false; ranges.len()], &[]);
            let mut sample = || -> Vec<_> {
                ranges.iter().map(|range| random.i64(range.min..=range.max) as i32).collect()
            };
            let (mut cells, wanted) = (sample(), sample());
            packing.unpack(&packing.pack(&wanted), &mut packing.pack(&cells), &mut cells);
            assert_eq!(cells, wanted);
        }
    }
}
