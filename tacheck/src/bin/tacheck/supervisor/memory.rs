//! Pairs and sets of states can outgrow any machine, and the solver does not count its bytes. So the
//! memory of these commands is watched from outside.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::arguments::{Arguments, Command};
use crate::commands::lts::BesCommand;

pub(crate) struct MemoryWatch {
    limit: usize,
}

impl MemoryWatch {
    /// The other commands keep their own limit.
    pub(crate) fn of(arguments: &Arguments) -> Option<Self> {
        match arguments.command.as_ref()? {
            Command::Lts(request) => Some(Self { limit: request.input.memory_limit() }),
            Command::Bes(BesCommand::Solve { memory_limit, .. }) => {
                Some(Self { limit: memory_limit.unwrap_or_else(crate::shared::memory::default_limit) })
            }
            Command::Certify(_) | Command::Simulate(_) => {
                Some(Self { limit: crate::shared::memory::default_limit() })
            }
            _ => None,
        }
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        resident_bytes().is_some_and(|bytes| bytes > self.limit as u64)
    }
}

fn resident_bytes() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    Some(system.process(own)?.memory())
}
