//! What a check finds.

use std::fmt;
use std::time::{Duration, Instant};

use ta_certify::certificate::Composed;
use ta_model::Run;

/// An answer, what it rests on and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer.
    pub answer: Answer,
    /// Whether a proof also shows that neither the network nor the query ever faults.
    pub covers_faults: bool,
    /// The invariants that carried a proof, in the model's names, if they were asked for.
    pub invariants: Vec<String>,
    /// The size of the abstraction.
    pub size: Size,
    /// Where the time went, in the order in which the phases first ran.
    pub phases: Vec<Phase>,
    /// The invariants as data, for a certificate.
    #[doc(hidden)]
    pub proof: Composed,
}

/// The answer to a query. A state is *bad* if it refutes an `A[]` or witnesses an `E<>`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// No bad state is reachable, if the assumptions hold.
    Proved,
    /// A run to a bad state or to a fault, as its ending says.
    Found(Run),
    /// Bad states that the invariants allow, and to which no run was found. Each lists where the
    /// processes are. There may be more of them.
    Candidates(Vec<Vec<String>>),
    /// A limit was reached.
    Halted(Halt),
    /// The method does not apply, for the reason given.
    Unsupported(String),
}

/// The limit that was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// The deadline passed.
    TimeLimit,
    /// The decision diagrams outgrew the limit.
    MemoryLimit,
    /// The check was asked to stop.
    Cancelled,
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::Cancelled => "the search was interrupted",
        })
    }
}

/// The size of an abstraction and of its invariants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The processes.
    pub components: usize,
    /// How many of them differ, and so were explored.
    pub types: usize,
    /// The locations that are reachable in isolation, once split by their guards.
    pub places: usize,
    /// The interactions that can fire, counting each element of an array of channels.
    pub interactions: usize,
    /// The linear invariants.
    pub linear_invariants: usize,
    /// The traps that were listed one by one.
    pub traps: usize,
    /// The nodes of the diagram that holds all traps, with a method that builds one.
    pub diagram_nodes: usize,
}

/// One part of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// What was done.
    pub name: &'static str,
    /// How long it took in all.
    pub elapsed: Duration,
}

/// Charges the time that passes to phases.
pub(crate) struct Stopwatch {
    pub(crate) phases: Vec<Phase>,
    last: Instant,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { phases: Vec::new(), last: Instant::now() }
    }

    /// Charges the time since the last call to `name`.
    pub(crate) fn charge(&mut self, name: &'static str) {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last, now);
        match self.phases.iter_mut().find(|phase| phase.name == name) {
            Some(phase) => phase.elapsed += elapsed,
            None => self.phases.push(Phase { name, elapsed }),
        }
    }
}
