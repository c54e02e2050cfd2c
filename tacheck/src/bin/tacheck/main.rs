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
mod manual;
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
use std::time::Duration;

use crate::report::Status;
use crate::shared::allocator::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator::new(Duration::from_secs(3), Status::NoAnswer as i32);

fn main() -> ExitCode {
    team::run(arguments::Arguments::read(), |arguments| match &arguments.command {
        Some(arguments::Command::Compare(request)) => compare::run(request, &arguments),
        _ => supervisor::run(arguments),
    })
}
