//! Messages that wait for the end of a turn.

use serde::Serialize;

use super::keys::owner;
use crate::{Cluster, wire};

pub(super) struct Outbox {
    rank: usize,
    batches: Vec<Vec<u8>>,
    messages: u64,
    /// How many of the messages are for other processes.
    remote: u64,
}

impl Outbox {
    pub(super) fn of(cluster: &Cluster) -> Self {
        let (rank, processes) = (cluster.team().rank(), cluster.team().count());
        Self { rank, batches: vec![Vec::new(); processes], messages: 0, remote: 0 }
    }

    pub(super) fn send(&mut self, to: usize, message: &impl Serialize) {
        wire::put(message, &mut self.batches[to]);
        self.messages += 1;
        self.remote += u64::from(to != self.rank);
    }

    pub(super) fn send_to_owner(&mut self, key: &[u8], message: &impl Serialize) {
        self.send(owner(key, self.batches.len()), message);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.messages == 0
    }

    /// Whether one turn has made enough. Batches of this size cost little to send and stay in the cache.
    pub(super) fn is_full(&self) -> bool {
        self.messages >= 8192
    }

    /// Takes out the messages that this process has sent to itself, if there are any, and gives its rank.
    /// They still count, so that a turn has an end.
    pub(super) fn take_own(&mut self) -> Option<(usize, Vec<u8>)> {
        let batch = std::mem::take(&mut self.batches[self.rank]);
        (!batch.is_empty()).then_some((self.rank, batch))
    }

    /// Moves the messages to the empty `batches`. Returns how many are for other processes.
    pub(super) fn flush(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        self.batches.swap_with_slice(batches);
        self.messages = 0;
        std::mem::take(&mut self.remote)
    }
}
