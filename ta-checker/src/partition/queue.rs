//! The waiting states of one partition: oldest first, but large zones go before all others.

use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Queue {
    /// Each is a discrete state and a node.
    large: VecDeque<(u32, u32)>,
    others: VecDeque<(u32, u32)>,
}

impl Queue {
    pub(super) fn push(&mut self, ticket: (u32, u32), is_large: bool) {
        let queue = if is_large { &mut self.large } else { &mut self.others };
        queue.push_back(ticket);
    }

    pub(super) fn pop(&mut self) -> Option<(u32, u32)> {
        self.large.pop_front().or_else(|| self.others.pop_front())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.large.is_empty() && self.others.is_empty()
    }

    /// How many states may be expanded before hearing from the others, without straying far from the order.
    pub(super) fn stride(&self) -> usize {
        self.large.len().max(self.others.len() / 16).max(8)
    }

    pub(super) fn bytes(&self) -> usize {
        (self.large.capacity() + self.others.capacity()) * size_of::<(u32, u32)>()
    }
}
