//! Runs the worker, passes on what it finds, and gives up on it when it does not stop in time.

mod memory;
mod progress;

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use tacheck::cluster::Team;
use tacheck::{Cancellation, Options, Outcome, Stats};

pub(crate) use self::memory::MemoryWatch;
use self::progress::ProgressLine;
use crate::arguments::Arguments;
use crate::job::{Event, Job};
use crate::report::{Report, Status};
use crate::shared::memory::STACK_SIZE;

/// How often the clock and Ctrl-C are looked at while the worker is silent.
const POLL: Duration = Duration::from_millis(50);

/// How long a search may take to stop by itself, with exact figures. Loading never does.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) fn run(arguments: Arguments) -> Status {
    let started = Instant::now();
    let mut supervisor = Supervisor {
        report: Report::new(arguments.json),
        progress: ProgressLine::new(),
        deadline: arguments.time_limit.and_then(|limit| started.checked_add(limit)),
        cancellation: on_interrupt(),
        memory: MemoryWatch::of(&arguments),
        team: arguments.processes.team.clone(),
        pending: None,
        figures: Stats::default(),
        since: started,
    };
    let written = match supervisor.spawn(arguments) {
        Ok(events) => supervisor.follow(&events),
        Err(error) => supervisor.give_up(&format!("no thread could be started: {error}")),
    };
    let is_cut_short = supervisor.pending.is_none_or(|queries| !queries.is_empty());
    match written.and_then(|()| supervisor.report.finish()) {
        Ok(()) => supervisor.report.status(),
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: cannot write the results: {error}");
            supervisor.report.status().max(Status::BadInput)
        }
        Err(_) if is_cut_short => supervisor.report.status().max(Status::NoAnswer),
        Err(_) => supervisor.report.status(),
    }
}

/// The first Ctrl-C cancels, and the second ends the process at once.
fn on_interrupt() -> Cancellation {
    let flag = Arc::new(AtomicBool::new(false));
    // Where no handler can be set, Ctrl-C keeps its usual effect.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&flag));
    let _ = signal_hook::flag::register(SIGINT, Arc::clone(&flag));
    flag.into()
}

struct Supervisor {
    report: Report,
    progress: ProgressLine,
    deadline: Option<Instant>,
    cancellation: Cancellation,
    memory: Option<MemoryWatch>,
    team: Option<Team>,
    /// The queries that have no outcome yet, once the model is loaded.
    pending: Option<VecDeque<String>>,
    /// The last that was heard of the current search.
    figures: Stats,
    /// When the work on the current query began.
    since: Instant,
}

impl Supervisor {
    fn spawn(&self, arguments: Arguments) -> io::Result<Receiver<Event>> {
        let mut options = Options::new().cancellation(&self.cancellation);
        if let Some(deadline) = self.deadline {
            options = options.deadline(deadline);
        }
        let ((sender, events), team) = (mpsc::channel(), self.team.clone());
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            Job { events: sender, bip: arguments.bip.clone(), team }.run(&arguments, options)
        })?;
        Ok(events)
    }

    fn follow(&mut self, events: &Receiver<Event>) -> io::Result<()> {
        let mut stop_asked = None;
        loop {
            match events.recv_timeout(POLL) {
                Ok(Event::Done) => {
                    self.pending = Some(VecDeque::new());
                    return Ok(());
                }
                Ok(Event::Progress(figures)) => {
                    self.figures = figures;
                    self.progress.show(&figures);
                }
                Ok(event) => {
                    // Whatever else is already known gets printed, however late it is.
                    self.pass_on(event)?;
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return self.give_up("a bug in tacheck made it crash");
                }
            }
            if crate::ALLOCATOR.has_failed() {
                return self.give_up("the system has no more memory to give");
            }
            if let Some(reason) = self.reason_to_stop()
                && (self.pending.is_none() || stop_asked.get_or_insert_with(Instant::now).elapsed() > GRACE)
            {
                return self.give_up(&reason);
            }
        }
    }

    fn reason_to_stop(&self) -> Option<String> {
        let is_late = self.deadline.is_some_and(|deadline| deadline <= Instant::now());
        let interrupted = self.cancellation.is_cancelled().then_some("the search was interrupted");
        let is_full = self.memory.as_ref().is_some_and(MemoryWatch::is_exceeded);
        interrupted
            .or(is_late.then_some("the time limit was reached"))
            .or(is_full.then_some("the memory limit was reached"))
            .map(str::to_owned)
            .or_else(|| Some(self.team.as_ref()?.fault()?.to_string()))
    }

    fn pass_on(&mut self, event: Event) -> io::Result<()> {
        self.progress.clear();
        match event {
            Event::Diagnostic(diagnostic) => self.report.diagnostic(&diagnostic),
            Event::Queries(queries) => self.pending = Some(queries.into()),
            Event::Outcome(outcome) => self.conclude(&outcome)?,
            Event::Run(trace) => crate::report::simulation::run(&trace)?,
            Event::WellFormed(summary) => self.report.well_formed(&summary)?,
            Event::Finding(finding) => self.report.finding(finding)?,
            Event::Progress(_) | Event::Done => {}
        }
        Ok(())
    }

    fn conclude(&mut self, outcome: &Outcome) -> io::Result<()> {
        (self.figures, self.since) = (Stats::default(), Instant::now());
        let query = self.pending.as_mut().and_then(VecDeque::pop_front);
        self.report.outcome(query.as_deref(), outcome)
    }

    /// Calls everything that is still open inconclusive.
    fn give_up(&mut self, reason: &str) -> io::Result<()> {
        self.progress.clear();
        let mut outcome = Outcome::default();
        outcome.reason =
            Some(format!("{reason}{}", if self.pending.is_none() { " while loading" } else { "" }));
        for _ in 0..self.pending.as_ref().map_or(1, VecDeque::len) {
            outcome.stats = self.figures;
            outcome.stats.elapsed = self.since.elapsed();
            self.conclude(&outcome)?;
        }
        Ok(())
    }
}
