//! `tacheck-verifyta`: tacheck behind the command line of UPPAAL's `verifyta`.
//!
//! Scripts read this output, so it keeps to verifyta's words wherever it has verifyta's meaning, and
//! avoids them wherever it has not.

mod compiled;
mod flags;
mod invocation;
mod labels;
#[path = "../shared/mod.rs"]
mod shared;
mod text_trace;
mod transcript;

use std::process::ExitCode;
use std::time::Duration;

use crate::flags::Flags;
use crate::shared::allocator::Allocator;
use crate::transcript::Transcript;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator::new(Duration::ZERO, 1);

fn main() -> ExitCode {
    let mut transcript = Transcript::default();
    let flags = match Flags::read() {
        Ok(flags) => flags,
        Err(message) => return transcript.usage(&message),
    };
    let written = shared::memory::on_large_stack(|| invocation::run(&flags, &mut transcript));
    transcript.finish(written)
}
