//! Work in phases, which all processes begin and end together.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Dataflow, Parcel};
use crate::link::Link;
use crate::{Error, Team, wire};

/// A [`Team`] at work. All its processes must make the same calls in the same order.
pub struct Cluster {
    dataflow: Dataflow,
    team: Team,
    messages: u64,
    batches: u64,
    bytes: Arc<AtomicU64>,
}

/// What the processes have sent each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Symbolic states, and requests and answers about variables.
    pub messages: u64,
    /// The batches in which they travelled, and those that steer the work.
    pub batches: u64,
    /// All that timely wrote to the sockets, with its headers and progress reports.
    pub bytes: u64,
}

/// What a phase is for. A process that gives up on its own goes on to other business than the rest,
/// and its batches must not be read as theirs.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Business {
    Work,
    Exchange,
    /// Between two pieces of work.
    Meeting,
}

/// One process's side of a phase.
pub(crate) trait Task {
    fn receive(&mut self, sender: usize, batch: &[u8]);

    /// Once this is false, only `receive` may make it true again.
    fn is_busy(&self) -> bool;

    /// Does a bounded amount of work, and fills the empty `batches`, which are by rank. Returns how many
    /// messages they hold for other processes.
    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64;
}

impl Cluster {
    pub(crate) fn new(team: Team, sockets: Vec<Option<TcpStream>>) -> Result<Self, Error> {
        let (bytes, watch) = (Arc::<AtomicU64>::default(), team.watch());
        let link = |rank, socket| Link::new(socket, rank, Arc::clone(watch), Arc::clone(&bytes));
        let links =
            sockets.into_iter().enumerate().map(|(rank, socket)| socket.map(|socket| link(rank, socket)));
        let dataflow = links
            .map(Option::transpose)
            .collect::<io::Result<_>>()
            .and_then(|links| Dataflow::new(links, team.rank()))
            .map_err(|error| watch.plan.blame(team.rank(), format!("cannot start: {error}")))?;
        Ok(Self { dataflow, team, messages: 0, batches: 0, bytes })
    }

    /// The processes.
    pub fn team(&self) -> &Team {
        &self.team
    }

    /// The traffic of all processes so far. All must ask.
    pub fn traffic(&mut self) -> Result<Traffic, Error> {
        self.meet()?;
        let all = self.gather(&[self.messages, self.batches, self.bytes.load(Ordering::Relaxed)])?;
        let [messages, batches, bytes] = [0, 1, 2].map(|at| all.iter().map(|own| own[at]).sum());
        Ok(Traffic { messages, batches, bytes })
    }

    /// Waits for all processes to be done with their last piece of work, and fails if one is still at it.
    #[doc(hidden)]
    pub fn meet(&mut self) -> Result<(), Error> {
        self.swap(vec![vec![0]; self.team.count()], Business::Meeting).map(drop)
    }

    /// One phase: lets every process's task work and receive until none is busy and nothing is under way.
    pub(crate) fn settle(&mut self, task: &mut dyn Task) -> Result<(), Error> {
        self.phase(task, Business::Work)
    }

    fn phase(&mut self, task: &mut dyn Task, business: Business) -> Result<(), Error> {
        self.team.watch().check()?;
        self.dataflow.begin_phase();
        while !self.dataflow.has_phase_ended() {
            self.team.watch().check()?;
            while let Some(parcel) = self.dataflow.receive() {
                if parcel.business != business {
                    let (watch, rank) = (self.team.watch(), self.team.rank());
                    let what = format!("is out of step with rank {rank}, as one of them has given up");
                    return Err(watch.fail(watch.plan.blame(parcel.from, what)));
                }
                task.receive(parcel.from, &parcel.bytes);
            }
            let works = task.is_busy() && self.dataflow.may_take_turn();
            if works {
                self.take_turn(task, business);
            }
            if !task.is_busy() {
                self.dataflow.rest();
            }
            self.dataflow.step(!works);
        }
        self.team.watch().phases.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn take_turn(&mut self, task: &mut dyn Task, business: Business) {
        let (from, mut batches) = (self.team.rank(), vec![Vec::new(); self.team.count()]);
        self.messages += task.work(&mut batches);
        task.receive(from, &std::mem::take(&mut batches[from]));
        let filled = batches.into_iter().enumerate().filter(|(_, bytes)| !bytes.is_empty());
        let parcels: Vec<_> = filled.map(|(to, bytes)| Parcel { from, to, business, bytes }).collect();
        self.batches += parcels.len() as u64;
        self.dataflow.end_turn(parcels);
    }

    /// Sends each process its batch, and returns what each has sent to this one.
    pub(crate) fn exchange(&mut self, batches: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Error> {
        self.swap(batches, Business::Exchange)
    }

    fn swap(&mut self, batches: Vec<Vec<u8>>, business: Business) -> Result<Vec<Vec<u8>>, Error> {
        let mut swap = Swap { outgoing: Some(batches), incoming: vec![Vec::new(); self.team.count()] };
        self.phase(&mut swap, business).map(|()| swap.incoming)
    }

    /// Every process's value, by rank.
    pub(crate) fn gather<T: Serialize + DeserializeOwned>(&mut self, own: &T) -> Result<Vec<T>, Error> {
        let all = self.exchange(vec![wire::encode(own); self.team.count()])?;
        Ok(all.iter().map(|bytes| wire::decode(bytes)).collect())
    }
}

struct Swap {
    outgoing: Option<Vec<Vec<u8>>>,
    incoming: Vec<Vec<u8>>,
}

impl Task for Swap {
    fn receive(&mut self, sender: usize, batch: &[u8]) {
        self.incoming[sender].extend_from_slice(batch);
    }

    fn is_busy(&self) -> bool {
        self.outgoing.is_some()
    }

    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        batches
            .iter_mut()
            .zip(self.outgoing.take().into_iter().flatten())
            .for_each(|(batch, own)| *batch = own);
        0
    }
}
