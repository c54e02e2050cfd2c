//! Networks of timed automata, their queries and their runs.
//!
//! Every input format is lowered to one [`Network`]: flat, instantiated and free of names. The
//! documentation of these types is the semantics that the checker and the certifier implement,
//! each in its own way; [`Network`] gives the overview.
//!
//! ```
//! use ta_model::{Comparison, Edge, Location, NetworkBuilder, Process};
//!
//! let mut builder = NetworkBuilder::new();
//! let x = builder.clock("x");
//! let mut lamp = Process::new("Lamp");
//! let off = lamp.add_location(Location::new("Off"));
//! let on = lamp.add_location(Location::new("On").with_invariant(x.compare(Comparison::AtMost, 5)));
//! lamp.add_edge(Edge::new(off, on).with_update(x.assign(0)));
//! lamp.add_edge(Edge::new(on, off).with_guard(x.compare(Comparison::AtLeast, 3)));
//! builder.add_process(lamp);
//!
//! let network = builder.build()?;
//! let guard = &network.processes()[0].edges[1].guard;
//! assert_eq!(network.printer().guard(guard), "x >= 3");
//! # Ok::<(), ta_model::InvalidNetwork>(())
//! ```

mod builder;
mod diagnostic;
mod expr;
mod function;
mod guard;
mod ids;
mod interaction;
mod layout;
mod network;
mod place;
mod print;
mod process;
mod query;
mod run;
mod source;
mod time;
mod validate;

pub use builder::{Channel, NetworkBuilder};
pub use diagnostic::{Diagnostic, Severity};
pub use expr::{Argument, BinaryOp, Expr, ExprKind, Quantifier, UnaryOp};
pub use function::{Function, MAX_LOOP_ITERATIONS, Reference, Statement};
pub use guard::{ClockConstraint, Comparison, Conjunct, Guard};
pub use ids::{EdgeId, FunctionId, InteractionId, LocationId, PortId, ProcessId, ScalarSetId, SourceId};
pub use interaction::{Interaction, Party, Port, PortUse, PriorityRule, Quorum, Urgency};
pub use layout::{Domain, DomainKind, Layout, Shape, Variable};
pub use network::Network;
pub use place::{Place, Space, Subscript};
pub use print::Printer;
pub use process::{Edge, Location, LocationKind, Process};
pub use query::{Measure, Objective, Predicate, Property, Query};
pub use run::{Ending, Move, Run, Step, Transition};
pub use source::{Position, Source, Span};
pub use time::{InvalidTime, Time};
pub use validate::InvalidNetwork;
