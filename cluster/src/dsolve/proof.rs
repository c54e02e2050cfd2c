//! Gathers a diagnostic in rank 0. A request spreads from the root to the operands that gave each
//! variable its value, and each owner reports which those are.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::keys::{Operand, Source};
use super::outbox::Outbox;
use super::share::{Cause, Share, Trouble};
use crate::cluster::Task;
use crate::wire;

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    Explain(&'a [u8]),
    /// The receiver's variable of this number is the cause of `effect`.
    Caused {
        number: u32,
        effect: &'a [u8],
    },
    Record(#[serde(borrow)] Record<'a>),
}

/// A variable of the proof, with its one cause unless it rests on all of its operands.
#[derive(Serialize, Deserialize)]
pub(super) struct Record<'a> {
    pub(super) key: &'a [u8],
    pub(super) cause: Option<&'a [u8]>,
}

pub(super) struct Gathering<'a> {
    pub(super) share: &'a mut Share,
    pub(super) source: &'a mut dyn Source,
    /// By number, whether rank 0 has a variable's record.
    pub(super) explained: &'a mut Vec<bool>,
    pub(super) outbox: Outbox,
    pub(super) queue: VecDeque<u32>,
    /// How many more variables this process may explain.
    pub(super) budget: usize,
    /// In rank 0, one [`Record`] after another.
    pub(super) records: Vec<u8>,
}

impl Gathering<'_> {
    pub(super) fn enqueue(&mut self, number: u32) {
        self.explained.resize(self.share.len(), false);
        if !std::mem::replace(&mut self.explained[number as usize], true) {
            self.queue.push_back(number);
        }
    }

    fn may_explain(&self) -> bool {
        self.budget > 0 && !self.queue.is_empty()
    }

    fn explain(&mut self, number: u32) -> Result<(), String> {
        let key = self.share.keys.get(number);
        let cause = match self.share.cause(number) {
            Some(Cause::Node { process, number }) => {
                self.outbox.send(process, &Message::Caused { number, effect: key });
                return Ok(());
            }
            Some(Cause::Key(cause)) => {
                self.outbox.send_to_owner(cause, &Message::Explain(cause));
                Some(cause)
            }
            None => {
                for Operand { key, .. } in wire::each(self.source.equation(key)?.operands) {
                    self.outbox.send_to_owner(key, &Message::Explain(key));
                }
                None
            }
        };
        self.outbox.send(0, &Message::Record(Record { key, cause }));
        Ok(())
    }
}

impl Task for Gathering<'_> {
    fn receive(&mut self, _: usize, batch: &[u8]) {
        for message in wire::each(batch) {
            match message {
                Message::Explain(key) => {
                    let number = self.share.keys.number(key);
                    self.enqueue(number);
                }
                Message::Caused { number, effect } => {
                    let record = Record { key: effect, cause: Some(self.share.keys.get(number)) };
                    self.outbox.send(0, &Message::Record(record));
                    self.enqueue(number);
                }
                Message::Record(record) => wire::put(&record, &mut self.records),
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.may_explain() || !self.outbox.is_empty()
    }

    /// What cannot be explained stays in the queue, which tells that the proof is not whole.
    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        while !self.outbox.is_full() {
            if !self.may_explain() {
                let Some((rank, batch)) = self.outbox.take_own() else { break };
                self.receive(rank, &batch);
                continue;
            }
            self.budget -= 1;
            match self.explain(self.queue[0]) {
                Ok(()) => drop(self.queue.pop_front()),
                Err(reason) => {
                    self.share.trouble.get_or_insert(Trouble {
                        key: Some(self.share.keys.get(self.queue[0]).to_vec()),
                        reason,
                    });
                    self.budget = 0;
                }
            }
        }
        self.outbox.flush(batches)
    }
}
