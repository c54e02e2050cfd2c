//! Zone-based model checking of networks of timed automata.
//!
//! This crate is a part of tacheck and has **no stable interface** of its own. Embedders use `tacheck::Model`.
//!
//! ```
//! use ta_checker::{Answer, Options, check};
//! use ta_model::{Comparison, Edge, Location, NetworkBuilder, Process, Query};
//!
//! let mut builder = NetworkBuilder::new();
//! let x = builder.clock("x");
//! let mut bus = Process::new("Bus");
//! let stop = bus.add_location(Location::new("Stop"));
//! bus.add_edge(Edge::new(stop, stop).with_guard(x.compare(Comparison::AtMost, 3)).with_update(x.assign(0)));
//! builder.add_process(bus);
//!
//! // Nothing forces the bus to leave, so it can miss its window.
//! let outcome = check(&builder.build()?, &Query::deadlock_free(), &Options::default());
//! assert_eq!(outcome.answer, Answer::Violated);
//! assert_eq!(outcome.run.unwrap().final_delay.to_string(), "7/2");
//! # Ok::<(), ta_model::InvalidNetwork>(())
//! ```
//!
//! The modules form a pipeline. `analysis` learns ranges and clock ceilings, and `reduce` what can be left
//! out; `bytecode` and `program`
//! compile the network; `discrete` and `symbolic` compute the two halves of a step; `store` and
//! `search` walk the zone graph; `witness` turns a path into a run; `walk` takes random runs
//! without zones; and `check` drives them all.

mod abstraction;
mod analysis;
mod atom;
mod bytecode;
mod check;
mod discrete;
mod evidence;
mod halt;
mod monitor;
mod options;
mod outcome;
// Only for `ta-cluster`, which is released in step with this crate.
#[doc(hidden)]
pub mod partition;
mod program;
mod reduce;
mod search;
mod store;
mod symbolic;
mod walk;
mod witness;

pub use abstraction::Abstraction;
pub use check::{check, check_all, shares_exploration};
pub use evidence::{Census, Difference, Piece, Proved, census, prove};
pub use options::{Options, ProgressCallback, SearchOrder, TraceKind, Tuning};
pub use outcome::{Answer, Doubt, Interval, Outcome, Stats};
pub use reduce::{Reduction, Remark};
