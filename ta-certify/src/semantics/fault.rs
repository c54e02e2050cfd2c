//! What can go wrong while a model runs.

use std::fmt;

use ta_model::{Domain, Span, Transition};

/// The ways in which a model can fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A value that is stored, passed or returned lies outside its range.
    Range,
    /// An index lies outside its array.
    Index,
    /// A division or remainder by 0.
    DivisionByZero,
    /// A result does not fit 32 bits.
    Overflow,
    /// A negative exponent, or a shift count outside 0 to 31.
    Operand,
    /// A clock is given a negative value.
    NegativeClock,
    /// A rate is neither 0 nor 1.
    Rate,
    /// A function that must return a value does not.
    MissingResult,
    /// The priority rules that apply form a cycle.
    PriorityCycle,
    /// The model reports an error of its own, or an invariant that it asserts is false.
    Assertion,
    /// Loops ran past [`ta_model::MAX_LOOP_ITERATIONS`]. They might still have ended.
    LoopLimit,
    /// The model uses a construct that is newer than this crate.
    Unsupported,
}

/// A run-time error of a model or a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What sort of error it is.
    pub kind: FaultKind,
    /// What happened, in the model's names.
    pub message: String,
    /// The innermost code around it whose place in a file is known.
    pub span: Span,
    /// The transition whose guard, update or target invariant faults, if it is one that does.
    pub transition: Option<Transition>,
}

/// What running some code gives.
pub(crate) type Evaluated<T> = Result<T, Box<Fault>>;

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: String) -> Box<Self> {
        Box::new(Self { kind, message, span: Span::default(), transition: None })
    }

    pub(crate) fn outside(kind: FaultKind, subject: String, domain: Domain) -> Box<Self> {
        Self::new(kind, format!("{subject} is outside its range [{},{}]", domain.min, domain.max))
    }

    pub(crate) fn unsupported(construct: &dyn fmt::Debug) -> Box<Self> {
        Self::new(FaultKind::Unsupported, format!("the reference semantics does not know {construct:?}"))
    }

    /// Places the fault in `span`, unless it has a place already.
    pub(crate) fn within(mut self: Box<Self>, span: Span) -> Box<Self> {
        if self.span == Span::default() {
            self.span = span;
        }
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
