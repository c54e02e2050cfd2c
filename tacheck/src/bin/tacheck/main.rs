//! The `tacheck` command.
//!
//! A worker thread ([`job`]) runs a [`check`] or one of the other [`commands`]. The main thread prints what
//! it finds ([`report`]) and keeps the time limit even where the worker cannot ([`supervisor`]).

mod arguments;
mod bip;
mod check;
mod commands;
mod evidence;
mod job;
mod report;
#[path = "../shared/mod.rs"]
mod shared;
mod supervisor;
mod team;

use std::process::ExitCode;
use std::time::Duration;

use crate::report::Status;
use crate::shared::allocator::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator::new(Duration::from_secs(3), Status::NoAnswer as i32);

fn main() -> ExitCode {
    team::run(arguments::Arguments::read(), |arguments| match &arguments.command {
        Some(arguments::Command::Compare(request)) => commands::compare::run(request, &arguments),
        _ => supervisor::run(arguments),
    })
}
