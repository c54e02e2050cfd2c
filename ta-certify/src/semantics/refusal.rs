//! Why a run, a delay or a transition is not accepted.

use std::fmt;

use crate::Fault;

/// The rule that is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The query does not fit the network.
    Query,
    /// The run does not begin in an initial state.
    Start,
    /// The delay is not permitted.
    Delay,
    /// The clock values are too long for 128-bit fractions.
    Precision,
    /// A move does not exist, or its process is elsewhere.
    Move,
    /// A guard is false.
    Guard,
    /// The moves are not those of the interaction's parties.
    Parties,
    /// No committed process moves, though there is one.
    Committed,
    /// Another transition goes first.
    Priority,
    /// An invariant is false after the transition.
    Invariant,
    /// The model or the query faults on the way.
    Fault,
    /// The run is legal, but does not show what the query needs.
    Ending,
}

/// Why a run, a delay or a transition is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The rule that is broken.
    pub kind: RefusalKind,
    /// How, in the model's names.
    pub message: String,
    /// The index of the run's step that breaks it, if it is a step that does.
    pub step: Option<usize>,
    /// The fault, for [`RefusalKind::Fault`].
    pub fault: Option<Box<Fault>>,
}

impl RefusalKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { kind: self, message: message.into(), step: None, fault: None }
    }

    pub(crate) fn unless(self, holds: bool, message: &str) -> Result<(), Refusal> {
        if holds { Ok(()) } else { Err(self.because(message)) }
    }
}

impl From<Box<Fault>> for Refusal {
    fn from(fault: Box<Fault>) -> Self {
        Self { kind: RefusalKind::Fault, message: fault.message.clone(), step: None, fault: Some(fault) }
    }
}

/// Counts steps from 1.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "step {}: {}", step + 1, self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Refusal {}
