//! Notices when passing through states does not pay.
//!
//! A state that is not stored is looked at again whenever it is met. If a sample shows that this
//! happens too often, the search stores every state from then on. The decision is taken between batches,
//! so it does not depend on the number of threads.

use rustc_hash::FxHashSet;

/// One discrete state in this many is sampled.
pub(super) const SAMPLING: u64 = 16;
/// No decision is taken on fewer samples, and the count starts again at a hundred times as many.
const ENOUGH: usize = 256;
const MOST_REPEATS: usize = 3;

#[derive(Default)]
pub(super) struct Thrift {
    count: usize,
    distinct: FxHashSet<u64>,
}

impl Thrift {
    /// Takes the hashes of the sampled states and zones that were looked at. Returns whether to go on.
    pub(super) fn approves(&mut self, samples: impl Iterator<Item = u64>) -> bool {
        if self.count > 100 * ENOUGH {
            *self = Self::default();
        }
        self.distinct.extend(samples.inspect(|_| self.count += 1));
        self.count < ENOUGH || self.count <= MOST_REPEATS * self.distinct.len()
    }
}
