//! What a check finds.

pub(crate) mod bounds;
pub(crate) mod trace;

use std::fmt;
use std::time::Duration;

use ta_model::Diagnostic;

use crate::{Bounds, Composition, Remark, Trace};

/// The answer to a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The property holds, or the bounds that were asked for are known.
    Satisfied,
    /// The property does not hold.
    Violated,
    /// A limit or an approximation stood in the way.
    #[default]
    Inconclusive,
    /// The model or the query needs something that tacheck lacks.
    Unsupported,
    /// The model or the query faulted: a value out of range, a bad index, a division by zero.
    Error,
}

/// Writes the name in lower case.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Satisfied => "satisfied",
            Self::Violated => "violated",
            Self::Inconclusive => "inconclusive",
            Self::Unsupported => "unsupported",
            Self::Error => "error",
        })
    }
}

/// A verdict, its evidence and what it cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer.
    pub verdict: Verdict,
    /// Why, if the verdict is neither satisfied nor violated.
    pub reason: Option<String>,
    /// The witness, the counterexample or the way to the fault.
    pub trace: Option<Trace>,
    /// One entry for each expression of a `sup`, `inf` or `bounds` query. With an inconclusive
    /// verdict the true values lie within these.
    pub bounds: Vec<Bounds>,
    /// The place of a fault, and warnings about the verdict.
    pub diagnostics: Vec<Diagnostic>,
    /// The size of the search.
    pub stats: Stats,
    /// What the compositional engine did, if the answer is its own.
    pub composition: Option<Composition>,
    /// What each reduction that was allowed did, or what prevented it.
    pub reductions: Vec<Remark>,
}

impl Outcome {
    pub(crate) fn decided(holds: bool) -> Self {
        Self { verdict: if holds { Verdict::Satisfied } else { Verdict::Violated }, ..Self::default() }
    }

    pub(crate) fn undecided(verdict: Verdict, reason: impl ToString) -> Self {
        Self { verdict, reason: Some(reason.to_string()), ..Self::default() }
    }
}

/// The size of a search. Queries that share a search share its figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The symbolic states that are kept.
    pub stored: u64,
    /// The symbolic states whose successors were computed.
    pub explored: u64,
    /// The symbolic states that still wait to be explored.
    pub waiting: u64,
    /// The bytes that the stored states take.
    pub bytes: usize,
    /// The wall time.
    pub elapsed: Duration,
}

impl Stats {
    pub(crate) fn of(stats: &ta_checker::Stats) -> Self {
        let ta_checker::Stats { stored, explored, waiting, bytes, elapsed, .. } = *stats;
        Self { stored, explored, waiting, bytes, elapsed }
    }
}
