//! MB-DSOLVE: which block is worked on, and when it is closed. Every process takes the same decisions.
//!
//! The lowest block that has an open question is expanded for a while, and then all compare notes. If
//! that block has run out of work everywhere, all that it asked of others is answered, so its open
//! variables wait only for each other and take the value of its sign. Work that is left in a block whose
//! questions are answered waits until the block is entered again.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::keys::{Operand, Source};
use super::outbox::Outbox;
use super::proof::Gathering;
use super::share::{Share, Stint, Trouble};
use crate::{Cluster, Error, wire};

/// How many variables a process expands between two comparisons. The number doubles, so an early answer
/// costs little more than it must, and a late one few comparisons.
const QUOTAS: (usize, usize) = (256, 1 << 16);

/// What rank 0 tells a process to do.
#[derive(Serialize, Deserialize)]
pub(super) enum Order<'a> {
    /// To solve these variables of its own, which are [`Operand`]s.
    Solve(#[serde(with = "serde_bytes")] &'a [u8]),
    /// To explain up to `budget` variables of a proof, whose root it may own.
    Explain {
        root: Option<&'a [u8]>,
        budget: usize,
    },
    Leave,
}

/// What rank 0 learns from an order.
pub(super) enum Finding {
    /// By rank, the values of its variables.
    Values(Vec<Vec<bool>>),
    /// The records of the proof that were not known, unless there are too many.
    Records(Option<Vec<u8>>),
    Trouble(usize, Trouble),
    Left,
}

#[derive(Serialize, Deserialize)]
struct Notes {
    is_done: bool,
    lowest_question: Option<u32>,
    has_queue: bool,
    variables: usize,
    trouble: Option<Trouble>,
}

pub(super) struct Rounds<'a> {
    pub(super) cluster: &'a mut Cluster,
    share: Share,
    explained: Vec<bool>,
    /// How many variables all processes have met.
    pub(super) variables: usize,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(cluster: &'a mut Cluster) -> Self {
        Self { share: Share::new(Outbox::of(cluster)), cluster, explained: Vec::new(), variables: 0 }
    }

    /// Carries out an order. Rank 0 passes one for each process, and the others pass none.
    pub(super) fn obey(&mut self, orders: Vec<Vec<u8>>, source: &mut dyn Source) -> Result<Finding, Error> {
        let order = self.cluster.exchange(orders)?.swap_remove(0);
        // An equation that failed is tried again, as it may not be needed this time.
        self.share.trouble.take_if(|trouble| trouble.key.is_some());
        match wire::decode(&order) {
            Order::Solve(roots) => self.solve(roots, source),
            Order::Explain { root, budget } => self.explain(root, budget, source),
            Order::Leave => Ok(Finding::Left),
        }
    }

    fn solve(&mut self, roots: &[u8], source: &mut dyn Source) -> Result<Finding, Error> {
        let roots: Vec<_> = wire::each::<Operand>(roots).map(|root| self.share.want(root)).collect();
        let (mut values, mut focus, mut quota) = (Vec::new(), None, QUOTAS.0);
        loop {
            values.extend(roots[values.len()..].iter().map_while(|root| self.share.value((*root)?)));
            let notes = self.compare_notes(values.len() == roots.len(), focus)?;
            if notes.iter().all(|notes| notes.is_done) {
                return self.cluster.gather(&values).map(Finding::Values);
            } else if let Some(trouble) = first_trouble(&notes) {
                return Ok(trouble);
            }
            let block = notes.iter().filter_map(|notes| notes.lowest_question).min().expect("a root is open");
            if focus.replace(block) == Some(block) && !notes.iter().any(|notes| notes.has_queue) {
                self.share.close(block);
            }
            self.cluster.settle(&mut Stint { share: &mut self.share, source, block, quota })?;
            quota = QUOTAS.1.min(2 * quota);
        }
    }

    fn explain(
        &mut self,
        root: Option<&[u8]>,
        budget: usize,
        source: &mut dyn Source,
    ) -> Result<Finding, Error> {
        let root = root.map(|key| self.share.keys.number(key));
        let mut gathering = Gathering {
            outbox: Outbox::of(self.cluster),
            share: &mut self.share,
            source,
            explained: &mut self.explained,
            queue: VecDeque::new(),
            budget,
            records: Vec::new(),
        };
        root.into_iter().for_each(|root| gathering.enqueue(root));
        self.cluster.settle(&mut gathering)?;
        let (is_done, records) = (gathering.queue.is_empty(), gathering.records);
        let notes = self.compare_notes(is_done, None)?;
        if notes.iter().all(|notes| notes.is_done) {
            return Ok(Finding::Records(Some(records)));
        }
        self.explained.clear();
        Ok(first_trouble(&notes).unwrap_or(Finding::Records(None)))
    }

    fn compare_notes(&mut self, is_done: bool, focus: Option<u32>) -> Result<Vec<Notes>, Error> {
        let notes = self.cluster.gather(&Notes {
            is_done,
            lowest_question: self.share.lowest_question(),
            has_queue: focus.is_some_and(|block| self.share.has_queue(block)),
            variables: self.share.len(),
            trouble: self.share.trouble.clone(),
        })?;
        self.variables = notes.iter().map(|notes| notes.variables).sum();
        Ok(notes)
    }
}

fn first_trouble(notes: &[Notes]) -> Option<Finding> {
    notes.iter().enumerate().find_map(|(rank, notes)| Some(Finding::Trouble(rank, notes.trouble.clone()?)))
}
