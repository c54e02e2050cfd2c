//! The processes of a run, from their first contact to their common exit code.

mod door;
mod handshake;
mod watch;

use std::net::TcpStream;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use self::handshake::Purpose;
use self::watch::{Member, Note, State};
pub(crate) use self::watch::{Watch, detach};
use crate::children::Children;
use crate::{Cluster, Error, Plan, Terms};

/// One process's membership of a run. Clones are the same membership, and may be used from any thread.
///
/// From the moment it has joined, a process that dies is noticed at once, and one that freezes after
/// the [timeout](Plan::timeout). All work on the [`Cluster`] then fails with an error that names it.
#[derive(Clone)]
pub struct Team(Arc<Membership>);

struct Membership {
    watch: Arc<Watch>,
    port: u16,
    children: Mutex<Children>,
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.watch.hang_up();
    }
}

impl Team {
    /// Calls rank 0 or, as rank 0, waits for all the others. Both sides prove the secret and compare versions.
    pub fn join(plan: Plan) -> Result<Self, Error> {
        Self::form(plan, |_| Ok(Children::default()))
    }

    /// `spawn` is told the port on which this process listens.
    pub(crate) fn form(
        plan: Plan,
        spawn: impl FnOnce(u16) -> Result<Children, Error>,
    ) -> Result<Self, Error> {
        let watch = Arc::new(Watch::new(plan));
        let mut membership = Membership { port: door::open(&watch)?, watch, children: Mutex::default() };
        membership.children = Mutex::new(spawn(membership.port)?);
        let team = Self(Arc::new(membership));
        let watch = team.watch();
        if team.rank() == 0 {
            team.await_callers(|member| member.control.is_some())?;
        } else {
            watch.adopt(0, door::call(watch, 0, watch.plan.hosts[0].1, Purpose::Control)?);
        }
        Ok(team)
    }

    /// The number of this process, from 0.
    pub fn rank(&self) -> usize {
        self.watch().plan.rank
    }

    /// How many processes there are, this one included.
    pub fn count(&self) -> usize {
        self.watch().plan.hosts.len()
    }

    /// Waits until all processes have called this with the same terms, and hands their sockets to timely.
    /// A team starts only once.
    pub fn start(&self, terms: &Terms) -> Result<Cluster, Error> {
        let watch = self.watch();
        if watch.state().is_door_closed {
            return Err(Error("this team has already started or finished".into()));
        }
        let sockets = self.agree(terms).and_then(|ports| self.connect(&ports));
        watch.update(|state| state.is_door_closed = true);
        sockets.and_then(|sockets| Cluster::new(self.clone(), sockets)).map_err(|error| watch.fail(error))
    }

    /// Why the run has failed, if it has.
    pub fn fault(&self) -> Option<&Error> {
        self.watch().fault.get()
    }

    /// Ends the run for all, since this process cannot go on. From another thread, it cancels the work.
    pub fn abort(&self, reason: &str) {
        let watch = self.watch();
        watch.fail(watch.plan.blame(self.rank(), format!("has stopped: {reason}")));
    }

    /// Says that this process will do no more work. That is a fault only once another one needs it.
    #[doc(hidden)]
    pub fn withdraw(&self, reason: &str) {
        let watch = self.watch();
        watch.tell(&Note::Withdrawn(watch.phases.load(Ordering::Relaxed), reason.to_owned()));
    }

    /// Whether rank 0 has finished or is lost, so that [`finish`](Self::finish) would not wait for it.
    #[doc(hidden)]
    pub fn is_over(&self) -> bool {
        is_over(&self.watch().state())
    }

    /// Leaves the run, and returns the `code` that rank 0 passes here, or `None` if rank 0 is lost first.
    /// Rank 0 waits for the others to leave, but no longer than the timeout, and ends those that it spawned.
    pub fn finish(&self, code: u8) -> Option<u8> {
        let watch = self.watch();
        if self.rank() == 0 {
            // The thread that found a fault may not have told of it yet.
            self.fault().inspect(|fault| watch.tell(&Note::Fault(fault.to_string())));
            watch.update(|state| state.exit = Some(code));
            watch.tell(&Note::Exit(code));
        }
        self.withdraw("it has finished");
        let code = watch.wait(|state| is_over(state).then_some(state.exit));
        watch.take_leave();
        watch.hang_up();
        *self.0.children.lock().unwrap_or_else(PoisonError::into_inner) = Children::default();
        code
    }

    pub(crate) fn watch(&self) -> &Arc<Watch> {
        &self.0.watch
    }

    /// Returns the port of each process. There is no deadline, as a model may take long to load.
    fn agree(&self, terms: &Terms) -> Result<Vec<u16>, Error> {
        let watch = self.watch();
        if self.rank() != 0 {
            watch.tell(&Note::Ready(terms.0.clone(), self.0.port));
            return self.wait(|state| state.ports.clone().map(Ok));
        }
        let mut ports = vec![self.0.port];
        for rank in 1..self.count() {
            let (theirs, port) = self.wait(|state| state.members[rank].ready.take().map(Ok))?;
            if let Some(term) = terms.difference(&theirs) {
                return Err(watch.plan.blame(rank, format!("does not agree with rank 0 on {term}")));
            }
            ports.push(port);
        }
        watch.tell(&Note::Start(ports.clone()));
        Ok(ports)
    }

    /// A socket to each other process, by rank.
    fn connect(&self, ports: &[u16]) -> Result<Vec<Option<TcpStream>>, Error> {
        let watch = self.watch();
        for (rank, &port) in ports.iter().enumerate().take(self.rank()) {
            let stream = door::call(watch, rank, port, Purpose::Data)?;
            watch.update(|state| state.members[rank].data = Some(stream));
        }
        self.await_callers(|member| member.data.is_some())?;
        let copies = watch
            .state()
            .members
            .iter()
            .map(|member| member.data.as_ref().map(TcpStream::try_clone).transpose())
            .collect();
        std::io::Result::map_err(copies, |error| {
            watch.plan.blame(self.rank(), format!("is out of sockets: {error}"))
        })
    }

    /// Waits, up to the timeout, until `has_called` holds of every process of higher rank.
    fn await_callers(&self, has_called: impl Fn(&Member) -> bool) -> Result<(), Error> {
        let plan = &self.watch().plan;
        let deadline = Instant::now() + plan.patience();
        // One that has come and withdrawn is no obstacle yet.
        let gathered = self.watch().wait(|state| {
            if let Some(fault) = self.fault() {
                return Some(Err(fault.clone()));
            }
            let absent = (plan.rank + 1..self.count()).find(|&rank| !has_called(&state.members[rank]));
            let Some(rank) = absent else { return Some(Ok(())) };
            (deadline <= Instant::now()).then(|| {
                let excuse = state.members[rank].excuse.as_ref();
                let excuse =
                    excuse.map_or(String::new(), |how| format!("; a process that called as that rank {how}"));
                Err(plan.blame(rank, format!("did not join within {:?}{excuse}", plan.patience())))
            })
        });
        gathered.map_err(|error| self.watch().fail(error))
    }

    /// Waits for what `look` finds, unless the run fails first. An error ends the run.
    fn wait<T>(&self, mut look: impl FnMut(&mut State) -> Option<Result<T, Error>>) -> Result<T, Error> {
        let watch = self.watch();
        watch
            .wait(|state| look(state).or_else(|| watch.obstacle(state).map(Err)))
            .map_err(|error| watch.fail(error))
    }
}

fn is_over(state: &State) -> bool {
    state.exit.is_some() || state.members[0].is_gone
}
