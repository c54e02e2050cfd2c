//! One partition of a safety search that several processes share. `ta-cluster` joins the processes.
//!
//! A discrete state belongs to the process that its hash names, with all of its zones, so covering
//! stays local. Each process expands its own states (`expander`), sends the successors to their owners
//! (`letter`) and stores what it is sent (`part`). Whenever one sights something, all pause and pool
//! their news (`shared`). So every process draws the same conclusions, and starts again when the
//! others do.

mod expander;
mod exploration;
mod letter;
mod part;
mod queue;
mod shared;

pub(crate) use self::exploration::Exploration;
pub use crate::check::check_with_peers;
use crate::{Options, SearchOrder, TraceKind};
use ta_model::{Property, Query};

/// The processes of a search. All of them make the same calls in the same order.
///
/// An error says which process was lost, and ends the search as inconclusive.
pub trait Peers {
    /// The number of this process, from 0.
    fn rank(&self) -> usize;

    /// How many processes there are, this one included. At most 65,536.
    fn count(&self) -> usize;

    /// Lets each partition work and receive until none is busy and no batch is under way.
    fn settle(&mut self, partition: &mut dyn Partition) -> Result<(), String>;

    /// What each process has passed to this call, by rank.
    fn gather(&mut self, own: Vec<u8>) -> Result<Vec<Vec<u8>>, String>;
}

/// The states that one process owns.
pub trait Partition {
    /// Stores the states of a batch from the process `sender`, unless they are covered.
    fn receive(&mut self, sender: usize, batch: &[u8]);

    /// Whether [`work`](Self::work) has anything to do.
    fn is_busy(&self) -> bool;

    /// Expands some states, and appends the successors to the batches of their owners, by rank. Its own
    /// batch must come back to it like any other. Returns how many successors are for other processes.
    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64;
}

/// Whether [`check_with_peers`] can answer this query: it must be `E<>` or `A[]`, without an abstraction,
/// and any trace must do.
pub fn can_share(query: &Query, options: &Options) -> bool {
    matches!(query.property, Property::Reachable(_) | Property::Invariant(_))
        && options.trace == TraceKind::Some
        && options.abstraction.is_none()
        && options.order != SearchOrder::RandomWalk
}
