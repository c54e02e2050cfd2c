//! The reasons why a process cannot move, and how they read.

use std::fmt::{self, Display, Formatter};

use ta_model::{EdgeId, LocationId, ProcessId};

use crate::TimeLimit;

/// Why one process cannot move. It displays as a line, then an indented line for each edge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stuck {
    /// The process.
    pub process: ProcessId,
    /// Where it is.
    pub location: LocationId,
    /// Each edge that leaves from there. There may be none.
    pub edges: Vec<BlockedEdge>,
    /// What bounds time in the state, if this process is to blame. At most one is.
    pub time_limit: Option<TimeLimit>,
    pub(super) name: String,
}

/// Why one edge cannot be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockedEdge {
    /// The edge.
    pub edge: EdgeId,
    /// What stops it.
    pub obstacle: Obstacle,
    /// Whether the obstacle is met only after waiting for the edge's guard.
    pub after_waiting: bool,
    /// The number of ways to choose its `select` values, saturating.
    pub choices: usize,
    /// The choice that `obstacle` speaks of: the one whose guard holds soonest, else the first.
    pub example: Vec<(String, i32)>,
    pub(super) name: String,
}

/// What stops an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its guard holds after no permitted delay.
    Guard {
        /// What is false now.
        part: FalsePart,
        /// Whether a longer delay would make the guard hold.
        waiting: Waiting,
    },
    /// Nobody offers the other side.
    NoPartner {
        /// What the edge offers, such as `go[1]!`.
        offered: String,
        /// What no other process offers, such as `go[1]?`.
        absent: Vec<String>,
    },
    /// The partners are there, but the guard of the interaction is false.
    InteractionGuard {
        /// The interaction.
        name: String,
        /// What is false.
        part: FalsePart,
    },
    /// An invariant would be false afterwards.
    Invariant {
        /// Whose it is.
        process: ProcessId,
        /// Where that process would be, such as `Gate.Open`.
        location: String,
        /// What would be false, with the values after the updates.
        part: FalsePart,
    },
    /// A committed process must move first.
    Committed {
        /// One such process.
        process: ProcessId,
        /// Where it is, such as `Gate.Open`.
        location: String,
    },
    /// A `select` ranges over no values.
    NothingToSelect,
    /// Nothing does, so the state is no deadlock.
    None,
}

/// A part of a guard or invariant that does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FalsePart {
    /// The part, in the model's names.
    pub text: String,
    /// The names and values of the clocks and variables that it reads.
    pub values: Vec<(String, String)>,
}

/// Why waiting does not make a guard hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waiting {
    /// No delay would, permitted or not.
    NeverHelps,
    /// A delay would, but it is too long.
    Prevented(TimeLimit),
}

fn equations(values: &[(String, impl Display)]) -> String {
    let equations: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    equations.join(", ")
}

impl Display for Stuck {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = if self.edges.is_empty() { "has no outgoing edge" } else { "cannot move" };
        write!(f, "{} {verdict}", self.name)?;
        if let Some(limit) = &self.time_limit {
            write!(f, ", and {limit}")?;
        }
        self.edges.iter().try_for_each(|edge| write!(f, "\n  {edge}"))
    }
}

impl Display for BlockedEdge {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.choices > 1 {
            write!(f, " (none of {} choices works; take {})", self.choices, equations(&self.example))?;
        }
        let when = if self.after_waiting { "once its guard holds, " } else { "" };
        write!(f, ": {when}{}", self.obstacle)
    }
}

impl Display for Obstacle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guard { part, waiting: Waiting::NeverHelps } => {
                write!(f, "{part}, and waiting never helps")
            }
            Self::Guard { part, waiting: Waiting::Prevented(limit) } => write!(f, "{part}, and {limit}"),
            Self::NoPartner { offered, absent } if absent.is_empty() => write!(f, "{offered} has no partner"),
            Self::NoPartner { offered, absent } => {
                write!(f, "{offered} has no partner: no other process offers {}", absent.join(" or "))
            }
            Self::InteractionGuard { name, part } => write!(f, "in the guard of {name}, {part}"),
            Self::Invariant { location, part, .. } => {
                write!(f, "it would break the invariant of {location}, where {part}")
            }
            Self::Committed { location, .. } => write!(f, "{location} is committed and must move first"),
            Self::NothingToSelect => f.write_str("there is no value to select"),
            Self::None => f.write_str("nothing stops it"),
        }
    }
}

impl Display for FalsePart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} is false", self.text)?;
        if self.values.is_empty() { Ok(()) } else { write!(f, " ({})", equations(&self.values)) }
    }
}
