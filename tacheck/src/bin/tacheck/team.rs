//! Distributed runs. Rank 0 runs the command as usual, with the others' help, and its exit code is theirs.

mod arguments;
mod checking;
mod servant;

use std::process::{Command as Process, ExitCode};
use std::time::Instant;
use std::{env, io};

use serde_json::json;
use tacheck::Outcome;
use tacheck::cluster::{Cluster, Team};
use tacheck::model::{Diagnostic, Severity};

pub(crate) use self::arguments::Processes;
use crate::arguments::{Arguments, Command};
use crate::job::{Event, Job};
use crate::report::{Finding, Report, Status};

/// Runs `command` in this process, or makes this process serve the one that does.
pub(crate) fn run(mut arguments: Arguments, command: impl FnOnce(Arguments) -> Status) -> ExitCode {
    if !arguments.processes.are_wanted() {
        return command(arguments).into();
    }
    let team = match meet(&mut arguments) {
        Ok(team) => team,
        Err(status) => return status.into(),
    };
    arguments.processes.team = Some(team.clone());
    if team.rank() != 0 {
        return servant::run(arguments, &team);
    }
    let status = command(arguments);
    team.finish(status as u8);
    status.into()
}

/// Joins the others, or reports why not.
fn meet(arguments: &mut Arguments) -> Result<Team, Status> {
    let (started, json) = (Instant::now(), arguments.json);
    if !matches!(arguments.command, None | Some(Command::Lts(_) | Command::Bes(_))) {
        return Err(refuse(json, "this command runs in one process only"));
    }
    let plan = arguments.processes.plan().map_err(|cause| refuse(json, &cause))?;
    let (is_child, rank) =
        (arguments.processes.processes.is_some(), plan.as_ref().map_or(0, |plan| plan.rank()));
    let timeout = arguments.processes.peer_timeout;
    if let Some(count) = arguments.processes.processes {
        arguments.share_memory(count.into());
    }
    let team = match plan {
        Some(plan) => Team::join(plan.join_within(arguments.time_limit.unwrap_or(timeout)))
            .map_err(|error| error.to_string()),
        None => env::current_exe().map_err(|error| format!("cannot find this program: {error}")).and_then(
            |program| {
                let count = arguments.processes.processes.map_or(1, usize::from);
                let mut same = Process::new(program);
                Team::spawn(count, same.args(env::args_os().skip(1)), timeout)
                    .map_err(|error| error.to_string())
            },
        ),
    };
    arguments.time_limit = arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
    team.map_err(|reason| match rank {
        0 => publish(json, |report| report.outcome(None, &inconclusive(reason))),
        _ => servant::complain(&reason, is_child),
    })
}

fn refuse(json: bool, cause: &str) -> Status {
    publish(json, |report| {
        report.diagnostic(&Diagnostic::new(Severity::Error, cause));
        Ok(())
    })
}

fn publish(json: bool, fill: impl FnOnce(&mut Report) -> io::Result<()>) -> Status {
    let mut report = Report::new(json);
    // The exit code tells of the failure even if nothing can be written.
    let _ = fill(&mut report).and_then(|()| report.finish());
    report.status()
}

/// An outcome without a verdict.
pub(crate) fn inconclusive(reason: impl ToString) -> Outcome {
    let mut outcome = Outcome::default();
    outcome.reason = Some(reason.to_string());
    outcome
}

impl Arguments {
    /// Processes on one machine split the default memory limit.
    fn share_memory(&mut self, processes: usize) {
        let limit = match &mut self.command {
            Some(Command::Lts(request)) => request.memory_limit_mut(),
            Some(Command::Bes(request)) => request.memory_limit_mut(),
            _ => &mut self.check.memory_limit,
        };
        limit.get_or_insert_with(|| crate::shared::memory::default_limit() / processes);
    }
}

impl Job {
    /// Whether this process only helps another, and so must write nothing.
    pub(crate) fn is_servant(&self) -> bool {
        self.team.as_ref().is_some_and(|team| team.rank() != 0)
    }

    pub(crate) fn warn_of_working_alone(&self, what: &str, remedy: &str) {
        let warning = Diagnostic::new(Severity::Warning, format!("rank 0 works alone on {what}"));
        self.diagnose(&[warning.with_help(remedy)]);
    }

    /// Adds the field `cluster` to the JSON report. All processes must call this.
    pub(crate) fn report_traffic(&self, cluster: &mut Cluster) {
        if let Ok(traffic) = cluster.traffic() {
            let fields = json!({ "cluster": {
                "processes": cluster.team().count(),
                "messages": traffic.messages,
                "batches": traffic.batches,
                "bytes": traffic.bytes,
            }});
            self.send(Event::Finding(Finding { lines: Vec::new(), fields }));
        }
    }
}
