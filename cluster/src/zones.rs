//! A cluster as the peers of a zone search. The checker has the partitions, and all that they say.

use ta_checker::partition::{Partition, Peers};

use crate::Cluster;
use crate::cluster::Task;

#[doc(hidden)]
impl Peers for Cluster {
    fn rank(&self) -> usize {
        self.team().rank()
    }

    fn count(&self) -> usize {
        self.team().count()
    }

    fn settle(&mut self, mut partition: &mut dyn Partition) -> Result<(), String> {
        self.settle(&mut partition).map_err(|error| error.0)
    }

    fn gather(&mut self, own: Vec<u8>) -> Result<Vec<Vec<u8>>, String> {
        self.exchange(vec![own; self.team().count()]).map_err(|error| error.0)
    }
}

impl Task for &mut dyn Partition {
    fn receive(&mut self, sender: usize, batch: &[u8]) {
        Partition::receive(*self, sender, batch);
    }

    fn is_busy(&self) -> bool {
        Partition::is_busy(*self)
    }

    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        Partition::work(*self, batches)
    }
}
