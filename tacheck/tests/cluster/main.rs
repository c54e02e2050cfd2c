//! Distributed runs of the command, with real processes on the loopback interface.

mod answers;
#[path = "../common/mod.rs"]
mod common;
mod faults;
