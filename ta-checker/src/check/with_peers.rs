//! Safety queries on a search that several processes share.

use ta_model::{Network, Query};

use super::{Inquiry, safety};
use crate::monitor::Monitor;
use crate::partition::{Peers, can_share};
use crate::{Answer, Options, Outcome};

/// Answers queries in one exploration, of which each of the `peers` holds a partition.
///
/// All of them must pass the same network, queries and options, apart from the limits. The memory
/// limit is each process's own. Each gets the same answers and runs, and the figures of the whole search.
/// The search has one thread and its own order, and it makes only the reductions that leave paths as they are.
pub fn check_with_peers(
    network: &Network,
    queries: &[Query],
    options: &Options,
    peers: &mut dyn Peers,
) -> Vec<Outcome> {
    // The monitor sees the bytes of all processes together.
    let unlimited = Options { memory_limit: None, ..options.clone() };
    let mut inquiry = Inquiry {
        monitor: Monitor::new(&unlimited),
        ..Inquiry::new(network, queries.iter().collect(), options)
    };
    if queries.iter().all(|query| can_share(query, options) && query.validate(network).is_ok()) {
        return safety::decide_with(&mut inquiry, Some(peers));
    }
    let refusal = Answer::Unsupported("sharing a search other than for valid `E<>` and `A[]` queries".into());
    queries.iter().map(|_| inquiry.outcome(refusal.clone(), None)).collect()
}
