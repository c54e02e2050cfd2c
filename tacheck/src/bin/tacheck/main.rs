//! The `tacheck` command.
//!
//! A worker thread loads and checks ([`job`]). The main thread prints what it finds ([`report`]) and
//! keeps the time limit even where the worker cannot ([`supervisor`]).

mod arguments;
mod bip;
mod compare;
mod compose;
mod evidence;
mod export;
mod job;
mod lts;
mod progress;
mod reductions;
mod report;
#[path = "../shared/mod.rs"]
mod shared;
mod simulate;
mod supervisor;
mod team;
mod trace_file;

use std::process::ExitCode;

fn main() -> ExitCode {
    team::run(arguments::Arguments::read(), |arguments| match &arguments.command {
        Some(arguments::Command::Compare(request)) => compare::run(request, &arguments),
        _ => supervisor::run(arguments),
    })
}
