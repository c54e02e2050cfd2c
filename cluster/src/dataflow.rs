//! The one dataflow of a run: an operator that sends parcels to itself, in other processes.
//!
//! A timestamp is a *phase* and a *turn* within it. A process holds a capability for the next phase
//! always, and one for its current turn while it has work; a parcel arrives one turn after it was sent.
//! So timely's frontier gives two things. Once it leaves a phase, nobody has work and no parcel is under
//! way: that is termination. And a process that is a few turns ahead of it waits: that is back-pressure.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Capability, ConnectLoop, Feedback, Operator};
use timely::scheduling::Activator;
use timely::worker::Worker;

use crate::cluster::Business;
use crate::link::Link;
use crate::team::detach;

/// How many turns a process may be ahead of the slowest busy process or parcel.
const WINDOW: Time = 4;

/// How soon a waiting process looks at the watch again.
const NAP: Duration = Duration::from_millis(50);

type Time = u128;
const PHASE: Time = 1 << 64;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) business: Business,
    #[serde(with = "serde_bytes")]
    pub(crate) bytes: Vec<u8>,
}

/// What the operator shares with the code outside it.
#[derive(Default)]
struct Desk {
    inbox: VecDeque<(Capability<Time>, Parcel)>,
    outbox: Vec<(Capability<Time>, Vec<Parcel>)>,
    frontier: Time,
}

pub(crate) struct Dataflow {
    desk: Rc<RefCell<Desk>>,
    turn: Option<Capability<Time>>,
    next_phase: Capability<Time>,
    activator: Activator,
    worker: Worker,
}

impl Dataflow {
    /// `links` are by rank, with none for `rank` itself.
    pub(crate) fn new(links: Vec<Option<Link>>, rank: usize) -> io::Result<Self> {
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) = initialize_networking_from_sockets(local, links, rank, 1, hooks)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        // Without a clock timely never sleeps, and a waiting process starves the threads that bring its parcels.
        let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
        // Dropping them waits for the peers to hang up, which must not hold up this process.
        let threads = std::mem::ManuallyDrop::new(threads);
        detach(move || drop(std::mem::ManuallyDrop::into_inner(threads)))?;

        let desk = Rc::<RefCell<Desk>>::default();
        let (next_phase, activator) = build(&mut worker, Rc::clone(&desk));
        Ok(Self { desk, turn: None, next_phase, activator, worker })
    }

    pub(crate) fn begin_phase(&mut self) {
        let start = *self.next_phase.time();
        self.turn = Some(self.next_phase.clone());
        self.next_phase.downgrade(&(start + PHASE));
    }

    pub(crate) fn has_phase_ended(&self) -> bool {
        self.desk.borrow().frontier >= *self.next_phase.time()
    }

    /// A parcel of this phase, which entitles an idle process to a turn. Those of the next phase wait.
    pub(crate) fn receive(&mut self) -> Option<Parcel> {
        let inbox = &mut self.desk.borrow_mut().inbox;
        let at = inbox.iter().position(|(capability, _)| capability.time() < self.next_phase.time())?;
        let (capability, parcel) = inbox.remove(at)?;
        self.turn.get_or_insert(capability);
        self.activator.activate();
        Some(parcel)
    }

    pub(crate) fn may_take_turn(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| *turn.time() < self.desk.borrow().frontier + WINDOW)
    }

    pub(crate) fn end_turn(&mut self, parcels: Vec<Parcel>) {
        let turn = self.turn.as_mut().expect("a turn was taken");
        self.desk.borrow_mut().outbox.push((turn.clone(), parcels));
        turn.downgrade(&(turn.time() + 1));
        self.activator.activate();
    }

    /// Gives up the turn until a parcel comes.
    pub(crate) fn rest(&mut self) {
        if self.turn.take().is_some() {
            self.activator.activate();
        }
    }

    /// Lets timely move parcels and progress. With nothing to move, it sleeps a little if it `may_sleep`.
    pub(crate) fn step(&mut self, may_sleep: bool) {
        self.worker.step_or_park(Some(if may_sleep { NAP } else { Duration::ZERO }));
        // A parcel needs a second step to get round the loop and out.
        self.worker.step();
    }
}

fn build(worker: &mut Worker, desk: Rc<RefCell<Desk>>) -> (Capability<Time>, Activator) {
    worker.dataflow::<Time, _, _>(|scope| {
        let (back, arrivals) = scope.feedback::<Vec<Parcel>>(1);
        let mut handles = None;
        let by_address = Exchange::new(|parcel: &Parcel| parcel.to as u64);
        let departures = arrivals.unary_frontier(by_address, "Post", |capability, info| {
            handles = Some((capability, scope.activator_for(info.address)));
            move |(input, frontier), output| {
                let Desk { inbox, outbox, frontier: known } = &mut *desk.borrow_mut();
                input.for_each(|stamp, parcels| {
                    let capability = stamp.retain_least(0).expect("a parcel is sent at some time");
                    inbox.extend(parcels.drain(..).map(|parcel| (capability.clone(), parcel)));
                });
                for (capability, mut parcels) in outbox.drain(..) {
                    output.session(&capability).give_container(&mut parcels);
                }
                *known = frontier.frontier().first().copied().unwrap_or(*known);
            }
        });
        departures.connect_loop(back);
        handles.expect("the operator has been built")
    })
}
