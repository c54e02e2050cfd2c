//! How a proof is sought.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use ta_certify::abstraction::Stopped;
use ta_model::{ProcessId, Query};

use crate::Halt;

/// How the invariants of the interactions are found. All but the first give the same invariant: that
/// every trap which is marked at the start is marked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Linear invariants, and the traps that the solver's candidates call for.
    #[default]
    Refinement,
    /// Every minimal trap, one by one.
    Enumeration,
    /// The upward closure of the traps, as a decision diagram.
    PositiveMapping,
    /// The largest trap within a set, by repeated substitution in a decision diagram.
    FixedPoint,
    /// Positive mapping, increment by increment.
    IncrementalPositiveMapping,
    /// The fixed point, increment by increment.
    IncrementalFixedPoint,
}

/// The settings of a check. Start from `Options::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How the invariants of the interactions are found.
    pub method: Method,
    /// Groups of processes for the incremental methods. The other processes are grouped automatically.
    pub increments: Vec<Vec<ProcessId>>,
    /// `A[]` queries that are taken to hold.
    pub assumptions: Vec<Query>,
    /// Whether to find out which invariants carried a proof, which takes a second run of the solver.
    pub lists_invariants: bool,
    /// How many candidates are tried before the answer is left open. 0 counts as 1.
    pub candidates: usize,
    /// How many states the search for one candidate may visit, or fewer in a large network. With 0 there
    /// is no search.
    pub effort: usize,
    /// Whether variables that only count are left out.
    pub reductions: bool,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// How many bytes decision diagrams may take.
    pub memory_limit: Option<usize>,
    /// Set it, from any thread, to stop the check.
    pub cancel: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            increments: Vec::new(),
            assumptions: Vec::new(),
            lists_invariants: false,
            candidates: 5,
            effort: 4_000,
            reductions: true,
            deadline: None,
            memory_limit: None,
            cancel: Arc::default(),
        }
    }
}

impl Options {
    pub(crate) fn pulse(&self) -> Result<(), Stopped> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.cancel.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// Why the check stopped. If it was neither told to nor late, its diagrams were full.
    pub(crate) fn halt(&self) -> Halt {
        match self.pulse() {
            Ok(()) => Halt::MemoryLimit,
            Err(Stopped) if self.cancel.load(Ordering::Relaxed) => Halt::Cancelled,
            Err(Stopped) => Halt::TimeLimit,
        }
    }
}
