//! A process other than rank 0. It runs the same job, reports nothing, and leaves when rank 0 does.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use tacheck::Options;
use tacheck::cluster::Team;
use tacheck::model::Severity;

use crate::arguments::Arguments;
use crate::job::{Event, Job};
use crate::report::Status;
use crate::shared::memory::STACK_SIZE;
use crate::supervisor::MemoryWatch;

/// How soon the end of the run is noticed, and how often memory is looked at.
const POLL: Duration = Duration::from_millis(5);
const MEMORY_POLL: Duration = Duration::from_millis(50);

pub(super) fn run(arguments: Arguments, team: &Team) -> ExitCode {
    let (is_child, memory) = (arguments.processes.processes.is_some(), MemoryWatch::of(&arguments));
    let interrupted = Arc::new(AtomicBool::new(false));
    // Where no handler can be set, Ctrl-C ends this process, and the others report the loss.
    let _ = signal_hook::flag::register(SIGINT, Arc::clone(&interrupted));
    let (sender, events) = mpsc::channel();
    let job = Job { events: sender, bip: arguments.bip.clone(), team: Some(team.clone()) };
    // If there is no thread, the job's channel closes, which counts as a crash.
    let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || job.run(&arguments, Options::new()));

    let mut last_look = Instant::now();
    follow(team, &events, || {
        let is_due = last_look.elapsed() >= MEMORY_POLL;
        last_look = if is_due { Instant::now() } else { last_look };
        let is_full = is_due && memory.as_ref().is_some_and(MemoryWatch::is_exceeded);
        // A child gets the terminal's Ctrl-C together with rank 0, which then ends the run in order.
        let is_interrupted = !is_child && interrupted.load(Ordering::Relaxed);
        is_full.then_some("the memory limit was reached").or(is_interrupted.then_some("it was interrupted"))
    });
    let code = team.finish(Status::NoAnswer as u8);
    let fault = team.fault().filter(|_| code.is_none_or(|code| code >= Status::NoAnswer as u8));
    fault.inspect(|fault| _ = complain(&fault.to_string(), is_child));
    code.map_or(Status::NoAnswer.into(), ExitCode::from)
}

/// Waits until the job ends or the run does, and tells rank 0 why this process does no more.
fn follow(team: &Team, events: &Receiver<Event>, mut reason_to_stop: impl FnMut() -> Option<&'static str>) {
    let mut excuse = None;
    while !team.is_over() {
        match events.recv_timeout(POLL) {
            Ok(Event::Done) => {
                return team.withdraw(excuse.as_deref().unwrap_or("it has nothing more to do"));
            }
            Ok(Event::Diagnostic(error)) if error.severity == Severity::Error => excuse = Some(error.message),
            Ok(Event::Outcome(outcome)) => excuse = outcome.reason.or(excuse),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return team.abort("a bug in tacheck made it crash"),
        }
        if let Some(reason) = reason_to_stop() {
            return team.abort(reason);
        }
    }
}

/// A child shares its terminal with rank 0, which says it all.
pub(super) fn complain(reason: &str, is_child: bool) -> Status {
    if !is_child {
        let _ = writeln!(io::stderr(), "error: {reason}");
    }
    Status::NoAnswer
}
