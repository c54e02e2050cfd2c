//! Where symbolic states are kept: flat arrays, with no allocation per state.

mod index;
mod packed;
mod passed;
mod states;
mod zones;

use std::hash::Hasher;

use hashbrown::HashTable;
pub(crate) use passed::{Added, Link, Passed, Successor};
use rustc_hash::FxHasher;
pub(crate) use states::StateTable;
pub(crate) use zones::ZonePool;

use crate::Doubt;
use crate::halt::Halt;

/// Mixes two words, so that every bit of the result depends on all of theirs.
#[inline]
pub(crate) fn blend(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> u64::BITS) as u64
}

/// The hash of a packed state. A short one is read word by word, as it has just been written.
#[inline]
pub(crate) fn hash(state: &[u32]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    if state.len() > 4 {
        return hash_words(state);
    }
    blend(
        state.iter().fold(ODD, |hash, word| (hash ^ u64::from(*word)).wrapping_mul(ODD).rotate_left(32)),
        ODD,
    )
}

#[inline]
pub(crate) fn hash_words<T: bytemuck::Pod>(words: &[T]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytemuck::cast_slice(words));
    hasher.finish()
}

/// A count as an id. The top bit stays free for a flag.
#[inline]
pub(crate) fn id_from(count: usize) -> Result<u32, Halt> {
    if count < 1 << 31 { Ok(count as u32) } else { Err(Halt::Doubt(Doubt::Overflow)) }
}

/// Makes room in a large array by a quarter at a time, so that little address space lies unused.
#[inline]
fn make_room<T>(array: &mut Vec<T>, more: usize) -> Result<(), Halt> {
    if array.capacity() - array.len() >= more {
        return Ok(());
    }
    array.try_reserve_exact(more.max(array.len() / 4)).map_err(|_| Halt::Doubt(Doubt::MemoryLimit))
}

/// Makes room in a full table by building a larger one from `entries`, which are hashes and ids.
///
/// Growing it in place would keep both tables at once, and visit what the ids stand for in random order.
#[inline]
fn make_room_in_table<I: Iterator<Item = (u64, u32)>>(
    table: &mut HashTable<u32>,
    entries: impl FnOnce() -> I,
) -> Result<(), Halt> {
    if table.len() == table.capacity() {
        let wanted = (table.len() / 2 * 3).max(16);
        *table = HashTable::new();
        table.try_reserve(wanted, |_| 0).map_err(|_| Halt::Doubt(Doubt::MemoryLimit))?;
        entries().for_each(|(hash, id)| _ = table.insert_unique(hash, id, has_room));
    }
    Ok(())
}

/// The hash function for inserting into a table that has room, which never needs one.
fn has_room(_: &u32) -> u64 {
    unreachable!("room was made in the table")
}

/// The bytes that a table takes, or will take if it is nearly full.
fn table_bytes(table: &HashTable<u32>) -> usize {
    table.allocation_size() * if table.len() > table.capacity() / 32 * 31 { 2 } else { 1 }
}
