//! The order in which waiting states are explored.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::{Options, SearchOrder, TraceKind};

/// Deadlocks often lie at the end of long runs, behind more states than breadth first can get through.
/// So a search for them dives once this many states have arrived, and again at each eightfold.
const FIRST_DIVE: u64 = 400_000;
/// How many states a dive explores. It also bounds how much longer than needed its trace can be.
const DIVE_LENGTH: u32 = 4_000;

/// A stored state that waited when it was queued.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    pub(super) node: u32,
    pub(super) state: u32,
}

/// A new state, with what the orders go by.
#[derive(Clone, Copy)]
pub(super) struct Newcomer {
    pub(super) ticket: Ticket,
    /// Whether its zone holds every valuation.
    pub(super) is_universal: bool,
    /// Whether its zone has replaced an explored one.
    pub(super) outdoes_explored: bool,
    /// How soon it can be reached, where time is observed.
    pub(super) earliest: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Discipline {
    /// Oldest first, but large zones go before all others, so that their successors overtake and evict
    /// those of smaller ones (after Herbreteau and Tran). Fischer's protocol needs the first kind of
    /// large zone and FDDI the second; with the second alone Fischer explores twice as much as before.
    /// Nothing overtakes until a zone has been explored in vain: where oldest first makes no mistake, as
    /// on CSMA/CD, overtaking can only cause some.
    Overtaking,
    Oldest,
    Newest,
    Shuffled,
    Earliest,
}

pub(super) struct Queue {
    discipline: Discipline,
    tickets: VecDeque<Ticket>,
    overtaking: VecDeque<Ticket>,
    /// With the order of arrival, which unlike a node's number is the same for any number of threads.
    by_time: BinaryHeap<Reverse<(i64, u64, Ticket)>>,
    arrivals: u64,
    /// Whether an explored zone has been replaced.
    has_erred: bool,
    /// After how many arrivals the next dive begins, and how many states the current one has left.
    dive: (u64, u32),
    random: fastrand::Rng,
}

impl Queue {
    pub(super) fn new(trace: TraceKind, options: &Options, seeks_deadlock: bool) -> Self {
        let discipline = match (trace, options.order) {
            (TraceKind::Fastest, _) => Discipline::Earliest,
            (TraceKind::Shortest, _) | (_, SearchOrder::BreadthFirst) => Discipline::Oldest,
            (_, SearchOrder::Auto | SearchOrder::RandomWalk) => Discipline::Overtaking,
            (_, SearchOrder::DepthFirst) => Discipline::Newest,
            (_, SearchOrder::RandomDepthFirst) => Discipline::Shuffled,
        };
        let dives = seeks_deadlock && discipline == Discipline::Overtaking;
        let dive = (if dives { FIRST_DIVE } else { u64::MAX }, 0);
        let random = fastrand::Rng::with_seed(options.seed);
        Self {
            discipline,
            tickets: VecDeque::new(),
            overtaking: VecDeque::new(),
            by_time: BinaryHeap::new(),
            arrivals: 0,
            has_erred: false,
            dive,
            random,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.tickets.capacity() + self.overtaking.capacity()) * size_of::<Ticket>()
            + size_of_val(self.by_time.as_slice())
    }

    /// How many states may be explored together without straying from the order.
    pub(super) fn batch_limit(&self) -> usize {
        match self.discipline {
            _ if self.dive.1 > 0 => 1,
            Discipline::Overtaking if !self.overtaking.is_empty() => {
                self.overtaking.len().max(self.tickets.len() / 64)
            }
            Discipline::Overtaking | Discipline::Oldest => (self.tickets.len() / 4).max(1),
            Discipline::Newest | Discipline::Shuffled | Discipline::Earliest => 1,
        }
    }

    /// A time before which nothing that waits can be reached.
    pub(super) fn earliest(&self) -> i64 {
        self.by_time.peek().map_or(i64::MAX, |Reverse((time, ..))| *time)
    }

    pub(super) fn extend(&mut self, newcomers: impl Iterator<Item = Newcomer>) {
        let old = self.tickets.len();
        for Newcomer { ticket, is_universal, outdoes_explored, earliest } in newcomers {
            self.has_erred |= outdoes_explored;
            let is_large = outdoes_explored || is_universal && self.has_erred;
            self.arrivals += 1;
            match self.discipline {
                Discipline::Earliest => self.by_time.push(Reverse((earliest, self.arrivals, ticket))),
                Discipline::Overtaking if is_large && self.dive.1 == 0 => self.overtaking.push_back(ticket),
                _ => self.tickets.push_back(ticket),
            }
        }
        if self.arrivals >= self.dive.0 && self.dive.1 == 0 {
            self.dive = (self.arrivals.saturating_mul(8), DIVE_LENGTH);
        }
        if self.discipline == Discipline::Shuffled {
            self.random.shuffle(&mut self.tickets.make_contiguous()[old..]);
        }
    }

    pub(super) fn pop(&mut self) -> Option<Ticket> {
        if let Some(left) = self.dive.1.checked_sub(1) {
            self.dive.1 = left;
            return self.tickets.pop_back().or_else(|| self.overtaking.pop_back());
        }
        match self.discipline {
            Discipline::Overtaking | Discipline::Oldest => {
                self.overtaking.pop_front().or_else(|| self.tickets.pop_front())
            }
            Discipline::Newest | Discipline::Shuffled => self.tickets.pop_back(),
            Discipline::Earliest => self.by_time.pop().map(|Reverse((.., ticket))| ticket),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dive_takes_the_newest_states_for_a_while_and_loses_none() {
        let newcomer = |node| Newcomer {
            ticket: Ticket { node, state: 0 },
            is_universal: false,
            outdoes_explored: false,
            earliest: 0,
        };
        let (mut queue, count) = (Queue::new(TraceKind::Some, &Options::default(), true), FIRST_DIVE as u32);
        queue.extend((0..count).map(newcomer));
        let order = std::iter::from_fn(|| queue.pop()).map(|ticket| ticket.node);
        assert!(order.eq((count - DIVE_LENGTH..count).rev().chain(0..count - DIVE_LENGTH)));
    }
}
