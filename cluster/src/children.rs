//! Several processes on one machine. The first starts the others, and tells each its plan through the
//! environment, which other users cannot read.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::plan::MOST_PROCESSES;
use crate::{Error, Plan, Team};

const VARIABLE: &str = "TACHECK_CHILD";
const LOOPBACK: &str = "127.0.0.1";

/// Processes that do not outlive this value.
#[derive(Default)]
pub(crate) struct Children(Vec<Child>);

impl Drop for Children {
    fn drop(&mut self) {
        // Either fails only if the child is already gone.
        self.0.iter_mut().for_each(|child| drop(child.kill()));
        self.0.iter_mut().for_each(|child| drop(child.wait()));
    }
}

impl Team {
    /// Leads `count` processes on the loopback interface, with a fresh secret. It starts the others by
    /// `command`, without standard input and output, and they must join by [`Plan::from_parent`].
    pub fn spawn(count: usize, command: &mut Command, timeout: Duration) -> Result<Self, Error> {
        let secret = Plan::new_secret()?;
        let plan = Plan::with_any_port(on_loopback(count, 0), 0, secret.as_bytes())?.timeout(timeout);
        let millis = plan.timeout.as_millis();
        Self::form(plan, |port| {
            let mut children = Children::default();
            for rank in 1..count {
                command.env(VARIABLE, format!("{rank} {count} {port} {millis} {secret}"));
                let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
                children.0.push(child.map_err(|error| Error(format!("cannot start rank {rank}: {error}")))?);
            }
            Ok(children)
        })
    }
}

impl Plan {
    /// The plan of this process, if [`Team::spawn`] has started it.
    pub fn from_parent() -> Option<Self> {
        let text = std::env::var(VARIABLE).ok()?;
        let [rank, count, port, millis, secret] = text.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let hosts = on_loopback(count.parse().ok()?, port.parse().ok()?);
        let plan = Self::with_any_port(hosts, rank.parse().ok()?, secret.as_bytes()).ok()?;
        Some(Self { is_child: true, ..plan.timeout(Duration::from_millis(millis.parse().ok()?)) })
    }
}

/// Too great a count stays too great, but takes no memory.
fn on_loopback(count: usize, first_port: u16) -> Vec<(String, u16)> {
    let ranks = 0..count.min(MOST_PROCESSES + 1);
    ranks.map(|rank| (LOOPBACK.to_owned(), if rank == 0 { first_port } else { 0 })).collect()
}
