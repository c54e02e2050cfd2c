//! Rank 0 and each other process keep watch over one another, beside timely and whatever the work does.
//!
//! Only rank 0 decides who is to blame, and tells the others. Otherwise a process that leaves because
//! of a loss would be taken for the cause.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::terms::Digests;
use crate::{Error, Plan, Terms, wire};

/// How often a sign of life is sent. It does not depend on the timeout, which may differ between processes.
const BEAT: Duration = Duration::from_millis(50);

/// What is said on a control connection.
#[derive(Serialize, Deserialize)]
pub(super) enum Note {
    Beat,
    /// To rank 0: what this process is about to do, and where it listens.
    Ready(Digests, u16),
    /// From rank 0: all agree, and listen on these ports.
    Start(Vec<u16>),
    /// The sender takes part in no more than this many phases, and why.
    Withdrawn(u64, String),
    /// The run must end, and why.
    Fault(String),
    /// From rank 0: the run is over, with this exit code.
    Exit(u8),
}

/// What is known of another process.
#[derive(Default)]
pub(super) struct Member {
    pub(super) control: Option<TcpStream>,
    pub(super) data: Option<TcpStream>,
    /// What was wrong with a caller that claimed its rank.
    pub(super) excuse: Option<String>,
    pub(super) ready: Option<(Terms, u16)>,
    pub(super) withdrawn: Option<(u64, String)>,
    pub(super) is_gone: bool,
}

pub(super) struct State {
    /// By rank.
    pub(super) members: Vec<Member>,
    pub(super) ports: Option<Vec<u16>>,
    pub(super) exit: Option<u8>,
    pub(super) is_door_closed: bool,
}

pub(crate) struct Watch {
    pub(crate) plan: Plan,
    /// How many phases of work this process has seen to their end.
    pub(crate) phases: AtomicU64,
    pub(super) fault: OnceLock<Error>,
    state: Mutex<State>,
    changed: Condvar,
}

pub(crate) fn detach(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().spawn(work).map(drop)
}

impl Watch {
    pub(super) fn new(plan: Plan) -> Self {
        let members = plan.hosts.iter().map(|_| Member::default()).collect();
        let state = Mutex::new(State { members, ports: None, exit: None, is_door_closed: false });
        Self { plan, phases: AtomicU64::new(0), fault: OnceLock::new(), state, changed: Condvar::new() }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_all();
    }

    /// Looks at the state whenever it changes, and at least once a beat, until `look` finds something.
    pub(super) fn wait<T>(&self, mut look: impl FnMut(&mut State) -> Option<T>) -> T {
        let mut state = self.state();
        loop {
            if let Some(found) = look(&mut state) {
                return found;
            }
            state = self.changed.wait_timeout(state, BEAT).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Fails if the run has failed, or if somebody will not take part in the current phase.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let obstacle = self.obstacle(&self.state());
        obstacle.map_or(Ok(()), |error| Err(self.fail(error)))
    }

    pub(super) fn obstacle(&self, state: &State) -> Option<Error> {
        let phase = self.phases.load(Ordering::Relaxed);
        let has_left = |(rank, member): (usize, &Member)| {
            let (_, reason) = member.withdrawn.as_ref().filter(|(phases, _)| *phases <= phase)?;
            Some(self.plan.blame(rank, format!("has stopped: {reason}")))
        };
        let is_over = state.members[0].is_gone.then(|| self.plan.blame(0, "has finished"));
        self.fault.get().cloned().or_else(|| state.members.iter().enumerate().find_map(has_left)).or(is_over)
    }

    /// Ends the run, and tells those that watch this process. Returns the first cause. Once there is an exit
    /// code, nothing is a fault any more.
    pub(crate) fn fail(&self, error: Error) -> Error {
        if self.state().exit.is_some() {
            return error;
        }
        let mut is_first = false;
        let first = self.fault.get_or_init(|| {
            is_first = true;
            error
        });
        if is_first {
            self.tell(&Note::Fault(first.to_string()));
            self.changed.notify_all();
        }
        first.clone()
    }

    /// Timely's connection to `rank` has broken.
    pub(crate) fn suspect(&self, rank: usize) {
        let error = self.plan.blame(rank, "was lost: its connection broke");
        if self.plan.rank != 0 {
            self.tell(&Note::Fault(error.0));
        } else {
            self.fail(error);
        }
    }

    /// Rank 0 tells all the others, and they tell only rank 0.
    pub(super) fn tell(&self, note: &Note) {
        let bytes = wire::encode(note);
        self.state().members.iter_mut().for_each(|member| member.send(&bytes));
    }

    /// Keeps watch over a new control connection, unless `rank` has one.
    pub(super) fn adopt(self: &Arc<Self>, rank: usize, stream: TcpStream) {
        let watch = Arc::clone(self);
        let start = || {
            stream.set_read_timeout(Some(BEAT))?;
            stream.set_write_timeout(Some(BEAT))?;
            let reader = stream.try_clone()?;
            detach(move || watch.follow(rank, reader)).map(|()| stream)
        };
        self.update(|state| {
            let control = &mut state.members[rank].control;
            // If this fails, the caller sees its connection break.
            *control = control.take().or_else(|| start().ok());
        });
    }

    fn follow(&self, rank: usize, mut stream: TcpStream) {
        let cause = self.listen(rank, &mut stream);
        self.fail(self.plan.blame(rank, format!("was lost: {cause}")));
        self.update(|state| state.members[rank].is_gone = true);
    }

    /// Silence is counted in beats and not by the clock, so processes that are suspended together carry on.
    fn listen(&self, rank: usize, stream: &mut TcpStream) -> String {
        let (mut unread, mut silence, mut last_beat) = (Vec::new(), Duration::ZERO, Instant::now());
        while silence < self.plan.timeout {
            let mut chunk = [0; 1024];
            match stream.read(&mut chunk).map_err(|error| error.kind()) {
                Ok(length @ 1..) => {
                    unread.extend_from_slice(&chunk[..length]);
                    silence = Duration::ZERO;
                }
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => silence += BEAT,
                Err(ErrorKind::Interrupted) => {}
                Ok(0) | Err(_) => return "its connection broke".to_owned(),
            }
            while let Ok((note, rest)) = postcard::take_from_bytes(&unread) {
                self.hear(rank, note);
                unread = rest.to_vec();
            }
            if last_beat.elapsed() >= BEAT {
                last_beat = Instant::now();
                self.state().members[rank].send(&wire::encode(&Note::Beat));
            }
        }
        format!("it has been silent for {:?}", self.plan.timeout)
    }

    fn hear(&self, rank: usize, note: Note) {
        match note {
            Note::Beat => {}
            Note::Ready(terms, port) => {
                self.update(|state| state.members[rank].ready = Some((Terms(terms), port)))
            }
            Note::Start(ports) => self.update(|state| state.ports = Some(ports)),
            Note::Withdrawn(phases, reason) => {
                self.update(|state| _ = state.members[rank].withdrawn.get_or_insert((phases, reason)));
            }
            Note::Fault(reason) => drop(self.fail(Error(reason))),
            Note::Exit(code) => self.update(|state| state.exit = Some(code)),
        }
    }

    /// Waits, up to the timeout, until no process needs this one's sockets. The others close their side of the
    /// control connection when they are done, and rank 0 hangs up when all have.
    pub(super) fn take_leave(&self) {
        if let Some(control) = &self.state().members[0].control {
            let _ = control.shutdown(Shutdown::Write);
        }
        let deadline = Instant::now() + self.plan.timeout;
        self.wait(|state| {
            let is_alone = state.members.iter().all(|member| member.control.is_none() || member.is_gone);
            (is_alone || deadline <= Instant::now()).then_some(())
        });
    }

    /// Ends every thread that waits on a socket.
    pub(super) fn hang_up(&self) {
        self.update(|state| {
            state.is_door_closed = true;
            let streams = state.members.iter().flat_map(|member| [&member.control, &member.data]);
            streams.flatten().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        });
    }
}

impl Member {
    fn send(&mut self, bytes: &[u8]) {
        if let Some(control) = &mut self.control
            && control.write_all(bytes).is_err()
        {
            // Half a note must not be followed by another. The thread that listens reports the loss.
            let _ = control.shutdown(Shutdown::Write);
        }
    }
}
