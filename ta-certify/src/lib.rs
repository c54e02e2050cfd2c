//! A plain reference semantics that replays the runs of timed automata.
//!
//! This crate is the second opinion on the checker, and shares no code with it. It walks the syntax
//! trees of [`ta_model`] on one state at a time, with exact clock values or with plain zones.
//!
//! - [`replay`] checks that a run is legal and shows what its query needs.
//! - [`explain_deadlock`] says why no process can move.
//! - [`Semantics`] takes single delays and transitions.
//! - [`certificate`] writes and checks the evidence for verdicts, proofs included.
//!
//! ```
//! use ta_model::{Comparison, Edge, Ending, Location, NetworkBuilder, Process, Query, Run};
//!
//! let mut builder = NetworkBuilder::new();
//! let x = builder.clock("x");
//! let mut door = Process::new("Door");
//! let open = door.add_location(Location::new("Open"));
//! door.add_edge(Edge::new(open, open).with_guard(x.compare(Comparison::AtMost, 2)));
//! builder.add_process(door);
//! let network = builder.build()?;
//!
//! let mut run = Run::new(vec![open], Ending::Reached);
//! assert!(ta_certify::replay(&network, &Query::deadlock_free(), &run).is_err());
//!
//! run.final_delay = 3.into();
//! let replay = ta_certify::replay(&network, &Query::deadlock_free(), &run)?;
//! let stuck = ta_certify::explain_deadlock(&network, &replay.last);
//! assert_eq!(stuck[0].edges[0].to_string(), "Open -> Open: x <= 2 is false (x = 3), and waiting never helps");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "compositional")]
#[doc(hidden)]
pub mod abstraction;
mod candidate;
pub mod certificate;
mod delay;
mod explain;
mod fault;
mod machine;
mod moment;
mod offer;
mod opening;
#[cfg(feature = "oracle")]
#[doc(hidden)]
pub mod oracle;
mod priority;
mod refusal;
mod replay;
mod restore;
mod semantics;
mod shortcuts;
mod state;
mod symbolic;
mod transition;

pub use delay::{TimeLimit, TimeLimitCause};
pub use explain::{BlockedEdge, FalsePart, Obstacle, Stuck, Waiting, explain_deadlock};
pub use fault::{Fault, FaultKind};
pub use opening::Opening;
pub use refusal::{Refusal, RefusalKind};
pub use replay::{History, Replay, replay};
pub use semantics::Semantics;
pub use state::State;
