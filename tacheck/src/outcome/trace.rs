//! Runs in the model's own names, with exact times.

mod narrate;

use std::fmt;

use ta_model::{Run, Time};

pub(crate) use self::narrate::Narrator;

/// A run that has been replayed. It does not borrow from its model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Where it starts.
    pub initial: State,
    /// What happens, in order.
    pub steps: Vec<Step>,
    /// The state after the steps and a last delay, [`Run::final_delay`].
    pub last: State,
    /// What that state shows, or how the run goes on.
    pub end: End,
    /// The same run by indices into the network: entry `n` of its steps and moves is entry `n` here.
    pub run: Run,
    /// What one unit of its time is, such as `1 second`, if the model says.
    pub time_unit: Option<String>,
}

/// The whole state of a network at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The time since the start.
    pub time: Time,
    /// Each process with its location.
    pub locations: Vec<(String, String)>,
    /// Each variable, with arrays and records taken apart.
    pub variables: Vec<Binding>,
    /// Each clock.
    pub clocks: Vec<Binding>,
}

/// A delay, then a transition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// How long the network waits first.
    pub delay: Time,
    /// The time since the start at which the transition happens.
    pub time: Time,
    /// The connector that joins the moves. A channel has no name apart from its ports.
    pub connector: Option<String>,
    /// Who moves, in the order in which their updates run.
    pub moves: Vec<Move>,
    /// The variables that change, with their new values.
    pub variables: Vec<Binding>,
    /// The clocks that are set, with their new values.
    pub clocks: Vec<Binding>,
}

/// One process taking one edge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Who moves.
    pub process: String,
    /// The location that it leaves.
    pub source: String,
    /// The location that it enters.
    pub target: String,
    /// The edge's channel or event, such as `go[i]!`.
    pub port: Option<String>,
    /// The edge's guard, if it has one.
    pub guard: Option<String>,
    /// The values that the edge selects.
    pub selection: Vec<Binding>,
}

/// How a trace ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The last state is the one that the query asks for, or asks to avoid.
    Reached,
    /// The same, and it is a deadlock.
    Deadlock(Vec<StuckProcess>),
    /// The last state permits neither a transition nor a delay.
    Stuck(Vec<StuckProcess>),
    /// Time can pass for ever in the last state.
    EndlessDelay,
    /// Some of the last steps can be repeated for ever, though perhaps with other delays.
    #[non_exhaustive]
    Loop {
        /// The index of the first of them.
        start: usize,
        /// Whether any time passes in the lap that is shown.
        takes_time: bool,
        /// Whether time may converge as the laps go on: that was not excluded by the check, and a
        /// second lap cannot have the delays of the first.
        may_converge: bool,
    },
    /// The model or the query faults in the last state.
    #[non_exhaustive]
    Fault {
        /// The transition that faults, if it is one that does.
        moves: Vec<Move>,
    },
}

/// Why one process cannot move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StuckProcess {
    /// The process.
    pub process: String,
    /// Where it is.
    pub location: String,
    /// A phrase for each edge that leaves from there, saying what stops it.
    pub edges: Vec<String>,
    /// A phrase that says how this process bounds time, if it does.
    pub time_limit: Option<String>,
}

/// A name and its value. It displays as `name = value`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The full name, such as `Gate.queue[2]`.
    pub name: String,
    /// The value.
    pub value: Value,
}

/// The value of a variable or a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Of an integer or a scalar.
    Integer(i32),
    /// Of a Boolean.
    Boolean(bool),
    /// Of a clock.
    Time(Time),
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::Time(value) => value.fmt(f),
        }
    }
}
