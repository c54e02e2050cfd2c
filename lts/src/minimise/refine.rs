//! Signature refinement that looks only at states whose signature may have changed.
//!
//! The *signature* of a state is the set of its labels with the blocks that they lead to. Each round
//! sorts the *dirty* states into groups by signature and splits their blocks. A dirty state leads into a
//! block that is new, and a clean one does not, so the two never belong together.
//!
//! For branching bisimilarity, internal steps must lead to lower states. An *inert* step stays within
//! a block, and is entered in the signature with the group of its target, which is already known. A state
//! joins that group if it can do nothing else that the group cannot. So signatures are no longer than
//! the states' own lists of steps (the inductive signatures of Martens and Laveaux).

use super::partition::{CLEAN, Partition};
use super::signatures::{Entry, Groups};
use crate::explicit::{Rows, Step};
use crate::system::unless;
use crate::{Error, Label};

/// In place of a group: the state is dirty, and waits for its signature.
const DIRTY: u32 = CLEAN - 1;

/// With more than one state in this many to list, a scan of all states beats sorting.
const DENSE: usize = 32;

/// The block of each state.
pub(super) fn coarsest_partition<const BRANCHING: bool>(
    steps: &Rows<Step>,
    must_stop: &dyn Fn() -> bool,
) -> Result<Vec<u32>, Error> {
    let reversed = steps.entries().map(|(source, (label, target))| (target, source, label));
    let internal =
        reversed.clone().filter(|entry| entry.2 == Label::TAU).take(if BRANCHING { usize::MAX } else { 0 });
    let mut refiner = Refiner::<BRANCHING> {
        steps,
        sources: Rows::gather(steps.len(), reversed.map(|(target, source, _)| (target, source))),
        internal_sources: Rows::gather(steps.len(), internal.map(|(target, source, _)| (target, source))),
        partition: Partition::new(steps.len() as u32),
        groups: Groups::new(),
        group_of: vec![DIRTY; steps.len()],
        dirty: steps.numbers().collect(),
    };
    while !refiner.dirty.is_empty() {
        unless(must_stop)?;
        refiner.group_dirty_states();
        let moved = refiner.partition.split(&refiner.dirty, &refiner.group_of, &refiner.groups.groups);
        refiner.spread_dirt(&moved);
    }
    Ok(refiner.partition.block_of)
}

struct Refiner<'a, const BRANCHING: bool> {
    steps: &'a Rows<Step>,
    sources: Rows<u32>,
    internal_sources: Rows<u32>,
    partition: Partition,
    groups: Groups,
    group_of: Vec<u32>,
    /// In ascending order.
    dirty: Vec<u32>,
}

impl<const BRANCHING: bool> Refiner<'_, BRANCHING> {
    fn group_dirty_states(&mut self) {
        self.groups.clear();
        let (block_of, mut signature) = (&self.partition.block_of, Vec::new());
        for &state in &self.dirty {
            let block = block_of[state as usize];
            signature.clear();
            signature.extend(self.steps[state].iter().map(|&(label, target)| {
                match block_of[target as usize] {
                    same if BRANCHING && label == Label::TAU && same == block => {
                        self.inert_entry(target, block)
                    }
                    other => Entry::step(label, other),
                }
            }));
            signature.sort_unstable();
            signature.dedup();
            let group =
                self.absorbing_group(&signature).unwrap_or_else(|| self.groups.find(block, &signature));
            self.groups.groups[group as usize].size += 1;
            self.group_of[state as usize] = group;
        }
    }

    /// The clean part of the block is about to become a block apart from every dirty state.
    fn inert_entry(&self, target: u32, block: u32) -> Entry {
        match self.group_of[target as usize] {
            CLEAN => Entry::step(Label::TAU, block),
            group => Entry::inert(group),
        }
    }

    /// Only the latest group among the inert steps can have the others in its signature.
    fn absorbing_group(&self, signature: &[Entry]) -> Option<u32> {
        let (last, others) = signature.split_last().filter(|_| BRANCHING)?;
        let group = last.inert_group()?;
        let known = self.groups.signature(group);
        others.iter().all(|entry| known.binary_search(entry).is_ok()).then_some(group)
    }

    fn spread_dirt(&mut self, moved: &[u32]) {
        let Self { sources, internal_sources, partition, group_of, dirty, .. } = self;
        dirty.drain(..).for_each(|state| group_of[state as usize] = CLEAN);
        let mut soil = |state: u32, dirty: &mut Vec<u32>| {
            if !partition.is_alone[state as usize] && group_of[state as usize] == CLEAN {
                group_of[state as usize] = DIRTY;
                dirty.push(state);
            }
        };
        for &state in moved {
            sources[state].iter().for_each(|&source| soil(source, dirty));
            // Its steps into the block that it left are no longer inert.
            if BRANCHING {
                soil(state, dirty);
            }
        }
        let mut next = 0;
        while let Some(&state) = dirty.get(next).filter(|_| BRANCHING) {
            let is_inert =
                |&&source: &&u32| partition.block_of[source as usize] == partition.block_of[state as usize];
            internal_sources[state].iter().filter(is_inert).for_each(|&source| soil(source, dirty));
            next += 1;
        }
        if dirty.len() * DENSE > group_of.len() {
            dirty.clear();
            dirty.extend(sources.numbers().filter(|&state| group_of[state as usize] == DIRTY));
        } else {
            dirty.sort_unstable();
        }
    }
}
