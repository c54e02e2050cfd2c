//! Variables as the bytes in which they travel. A process numbers those that it owns, and keeps no others.

use std::fmt::Display;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ta_bes::{Block, Error, Operator, System};

use crate::wire;

/// A variable on a right-hand side.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Operand<'a> {
    #[serde(with = "serde_bytes")]
    pub(super) key: &'a [u8],
    /// The rank of its block.
    pub(super) block: u32,
    /// Whether it is used from outside its block.
    pub(super) is_question: bool,
}

/// Appends the key of a variable: its neighbourhood, and then itself.
fn put_key<S: System<Variable: Serialize>>(system: &S, variable: &S::Variable, key: &mut Vec<u8>) {
    wire::put(&(system.neighbourhood(variable), variable), key);
}

pub(super) fn key_of<S: System<Variable: Serialize>>(system: &S, variable: &S::Variable) -> Vec<u8> {
    let mut key = Vec::new();
    put_key(system, variable, &mut key);
    key
}

pub(super) fn variable_of<V: DeserializeOwned>(key: &[u8]) -> V {
    wire::decode::<(Option<u16>, V)>(key).1
}

/// The process that owns a variable. The table inside it goes by other bits of the hash.
pub(super) fn owner(key: &[u8], processes: usize) -> usize {
    let hash = match wire::decode::<Option<u16>>(key) {
        // The golden ratio spreads consecutive numbers evenly.
        Some(neighbourhood) => neighbourhood.wrapping_mul(40_503),
        None => (FxBuildHasher.hash_one(key) >> 36) as u16,
    };
    (usize::from(hash) * processes) >> u16::BITS
}

#[derive(Default)]
pub(super) struct Keys {
    list: List,
    numbers: HashTable<u32>,
}

impl Keys {
    pub(super) fn get(&self, number: u32) -> &[u8] {
        self.list.get(number)
    }

    /// Numbers count up from 0. The caller keeps them within 32 bits.
    pub(super) fn number(&mut self, key: &[u8]) -> u32 {
        let Self { list, numbers } = self;
        let next = list.ends.len() as u32;
        let hash_of = |number: &u32| FxBuildHasher.hash_one(list.get(*number));
        if numbers.len() == numbers.capacity() {
            // Growing in place would hold both tables, and read the keys in random order.
            *numbers = HashTable::new();
            numbers.reserve(2 * next as usize, hash_of);
            (0..next).for_each(|number| _ = numbers.insert_unique(hash_of(&number), number, hash_of));
        }
        let entry = numbers.entry(FxBuildHasher.hash_one(key), |number| list.get(*number) == key, hash_of);
        let number = *entry.or_insert(next).get();
        if number == next {
            list.push(key);
        }
        number
    }
}

/// Keys end to end. Most are shorter than a whole offset, so each keeps only the low bits of its own.
#[derive(Default)]
struct List<const BITS: u32 = 32> {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    /// The key with which the high bits reach 1, 2 and so on.
    carries: Vec<u32>,
}

impl<const BITS: u32> List<BITS> {
    fn push(&mut self, key: &[u8]) {
        self.bytes.extend_from_slice(key);
        let end = self.bytes.len() as u64;
        self.carries.resize((end >> BITS) as usize, self.ends.len() as u32);
        self.ends.push((end % (1 << BITS)) as u32);
    }

    fn get(&self, number: u32) -> &[u8] {
        let end = |number: u32| {
            let high = self.carries.partition_point(|&first| first <= number) as u64;
            (high << BITS | u64::from(self.ends[number as usize])) as usize
        };
        &self.bytes[number.checked_sub(1).map_or(0, end)..end(number)]
    }
}

/// An equation whose operands are encoded one after another.
pub(super) struct Equation<'a> {
    pub(super) operator: Operator,
    pub(super) block: Block,
    pub(super) operands: &'a [u8],
}

/// A [`System`] with the type of its variables erased.
pub(super) trait Source {
    fn equation(&mut self, key: &[u8]) -> Result<Equation<'_>, String>;
}

pub(super) struct Keyed<S: System> {
    pub(super) system: S,
    operands: Vec<S::Variable>,
    key: Vec<u8>,
    encoded: Vec<u8>,
}

impl<S: System<Variable: Serialize + DeserializeOwned>> Keyed<S> {
    pub(super) fn new(system: S) -> Self {
        Self { system, operands: Vec::new(), key: Vec::new(), encoded: Vec::new() }
    }

    pub(super) fn expand(&mut self, key: &[u8]) -> Result<Equation<'_>, Error<S::Error>> {
        let variable = variable_of(key);
        self.operands.clear();
        self.encoded.clear();
        let operator = self.system.equation(&variable, &mut self.operands).map_err(Error::System)?;
        let block = self.system.block(&variable);
        for operand in &self.operands {
            let used = self.system.block(operand);
            if used != block && used.rank >= block.rank {
                return Err(Error::BlockOrder);
            }
            self.key.clear();
            put_key(&self.system, operand, &mut self.key);
            wire::put(
                &Operand { key: &self.key, block: used.rank, is_question: used != block },
                &mut self.encoded,
            );
        }
        Ok(Equation { operator, block, operands: &self.encoded })
    }
}

impl<S: System<Variable: Serialize + DeserializeOwned, Error: Display>> Source for Keyed<S> {
    fn equation(&mut self, key: &[u8]) -> Result<Equation<'_>, String> {
        self.expand(key).map_err(|error| match error {
            Error::System(error) => error.to_string(),
            _ => Error::<String>::BlockOrder.to_string(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_beyond_the_reach_of_their_offsets() {
        let keys: Vec<_> = (0..40).map(|length| vec![length; length.into()]).collect();
        let mut list = List::<4>::default();
        keys.iter().for_each(|key| list.push(key));
        assert!((0..).zip(&keys).all(|(number, key)| list.get(number) == key));
    }
}
