//! What a check finds.

use std::fmt;
use std::ops::Bound;
use std::time::Duration;

use ta_model::Run;

use crate::Remark;

/// The answer to one query, its evidence and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer.
    pub answer: Answer,
    /// The witness, the counterexample or the way to the fault, if the answer has one.
    pub run: Option<Run>,
    /// The size of the search.
    pub stats: Stats,
    /// What each reduction that was allowed did, or what prevented it.
    pub reductions: Vec<Remark>,
}

/// The answer to a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The property holds.
    Satisfied,
    /// The property does not hold.
    Violated,
    /// For each measure, the values asked for, as ascending disjoint intervals. A supremum or
    /// infimum is one interval of which only that end means anything. There are no intervals if no
    /// state satisfies the predicate.
    Values(Vec<Vec<Interval>>),
    /// The model or the query faulted.
    Fault,
    /// No combination of initial locations satisfies the invariants, so there is nothing to explore.
    NoInitialState,
    /// The search could not decide.
    Inconclusive(Doubt),
    /// The checker lacks something that the model or query needs, which the text names.
    Unsupported(String),
}

impl Answer {
    pub(crate) fn that(holds: bool) -> Self {
        if holds { Self::Satisfied } else { Self::Violated }
    }
}

/// Why a search could not decide.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The deadline passed.
    TimeLimit,
    /// The stored states outgrew the limit.
    MemoryLimit,
    /// It was asked to stop.
    Cancelled,
    /// Stopwatches made it explore more than the reachable states, and what it found there is not real.
    Approximation,
    /// As [`Approximation`](Self::Approximation), for values: the true ones lie within these.
    ValuesWithin(Vec<Vec<Interval>>),
    /// A clock has no upper bound, and whether its large values leave gaps is not known. The true
    /// values lie within these, and agree with them up to the greatest constant of the model.
    EndlessValues(Vec<Vec<Interval>>),
    /// Random walks met no state that settles the query.
    NotFound,
    /// Numbers outgrew the widest representation.
    Overflow,
    /// The user's [`Abstraction`](crate::Abstraction) took different states for one, and no state met settles the query.
    Abstraction,
    /// Another process of a shared search was lost or gave up. The text names it.
    Peer(String),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::Cancelled => "the search was interrupted",
            Self::Approximation => {
                "stopwatches are over-approximated, and the runs found do not replay exactly"
            }
            Self::ValuesWithin(_) => {
                "stopwatches are over-approximated, so these bounds hold but may not be tight"
            }
            Self::EndlessValues(_) => "a clock has no upper bound, and its large values may leave gaps",
            Self::NotFound => "the random walks met no state that settles the query, which proves nothing",
            Self::Abstraction => {
                "no state that was met settles the query, but the abstraction left some states out"
            }
            Self::Peer(reason) => reason,
            Self::Overflow => "clock values or state counts outgrew the widest representation",
        })
    }
}

/// A range of values that a measure takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub lower: Bound<i64>,
    /// The upper end.
    pub upper: Bound<i64>,
}

/// The size of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The symbolic states kept at the end.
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
