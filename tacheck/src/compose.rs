//! The choice between the engines, and what the compositional one has to tell.

#[cfg(feature = "compositional")]
mod auto;
#[cfg(feature = "compositional")]
mod engine;
mod names;

use std::fmt;
use std::time::Duration;

use ta_model::{ProcessId, Query};

use crate::Options;

/// What decides a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Zones, with a compositional attempt if the model is large or the search grows long.
    #[default]
    Auto,
    /// An exact search of the state space.
    Zones,
    /// Invariants, which settle `A[]` and `E<>` without the state space or leave them open. It needs the
    /// feature `compositional`.
    Compositional,
}

/// How the compositional engine finds the invariants of the interactions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Linear invariants, and traps as they are needed. It is by far the fastest and the strongest.
    #[default]
    Refinement,
    /// Every minimal trap, one by one.
    Enumeration,
    /// All traps, by positive mapping.
    PositiveMapping,
    /// All traps, by a fixed point.
    FixedPoint,
    /// Positive mapping, increment by increment.
    IncrementalPositiveMapping,
    /// The fixed point, increment by increment.
    IncrementalFixedPoint,
}

/// Writes the name that the command line has for it.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Refinement => "refine",
            Self::Enumeration => "enum",
            Self::PositiveMapping => "pm",
            Self::FixedPoint => "fp",
            Self::IncrementalPositiveMapping => "ipm",
            Self::IncrementalFixedPoint => "ifp",
        })
    }
}

/// How the compositional engine came to an [`Outcome`](crate::Outcome).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Composition {
    /// The method.
    pub method: Method,
    /// For a proof, whether it also shows that the model never faults. If not, it speaks only of the
    /// states that are reached without a fault.
    pub covers_faults: Option<bool>,
    /// The assumptions that were made, as they were written.
    pub assumptions: Vec<String>,
    /// The invariants that carried a proof, if they were [asked for](Options::list_invariants).
    pub invariants: Option<Vec<String>>,
    /// Bad states that were neither ruled out nor reached. Each lists where the processes are.
    pub candidates: Vec<Vec<String>>,
    /// Named counts: of components, places, invariants and the like.
    pub counts: Vec<(&'static str, usize)>,
    /// The phases and their wall times.
    pub phases: Vec<(&'static str, Duration)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    engine: Engine,
    method: Method,
    increments: Vec<Vec<ProcessId>>,
    assumptions: Vec<Query>,
    lists_invariants: bool,
}

impl Options {
    /// What decides the queries.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.compose.engine = engine;
        self
    }

    /// The method of the compositional engine.
    pub fn method(mut self, method: Method) -> Self {
        self.compose.method = method;
        self
    }

    /// Appends an increment for the incremental methods. See [`Model::components`](crate::Model::components).
    pub fn increment(mut self, processes: Vec<ProcessId>) -> Self {
        self.compose.increments.push(processes);
        self
    }

    /// Lets the compositional engine take `A[]` queries to hold. The zone engine needs none, and ignores
    /// them. See [`Model::assumption`](crate::Model::assumption).
    pub fn assume(mut self, assumptions: impl IntoIterator<Item = Query>) -> Self {
        self.compose.assumptions.extend(assumptions);
        self
    }

    /// Whether a compositional proof lists the invariants that carried it.
    pub fn list_invariants(mut self, lists: bool) -> Self {
        self.compose.lists_invariants = lists;
        self
    }
}

#[cfg(not(feature = "compositional"))]
impl crate::Model {
    pub(crate) fn decide(&self, queries: &[Query], options: &Options) -> Vec<crate::Outcome> {
        if options.compose.engine != Engine::Compositional {
            return self.explore(queries, options);
        }
        let reason = "tacheck was built without the feature `compositional`";
        vec![crate::Outcome::undecided(crate::Verdict::Unsupported, reason); queries.len()]
    }
}
