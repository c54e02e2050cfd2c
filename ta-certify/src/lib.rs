//! A plain reference semantics that replays the runs of timed automata and checks certificates.
//!
//! This crate is the second opinion on the checker, and shares no code with it. It walks the syntax
//! trees of [`ta_model`] on one state at a time, with exact clock values or with plain zones.
//!
//! It is a part of tacheck and has **no stable interface** of its own. Embedders use `Model::certify` and
//! `CertificateWriter` of the crate `tacheck`. The format of certificates is stable.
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
//!
//! # What has to be trusted
//!
//! The network and the query as they were parsed, and these folders, each of which builds on those above it:
//!
//! | Folder | What it is | Trusted for |
//! |---|---|---|
//! | `semantics` | The interpreter; delays and transitions of one state | Everything |
//! | `symbolic` | The same on zones, with textbook matrices | Proofs and loops |
//! | `replay` | That a run is legal and shows what its query needs | Runs |
//! | `abstraction` | A network as a Petri net and a formula | Compositional proofs, whose prover shares it |
//! | `certificate` | The file, and what each kind of evidence must satisfy | Everything; start at [`certificate::check`] |
//!
//! The folder `untrusted` holds the rest: explanations, help for searches and the simulator, and the oracle
//! of the tests. `--no-default-features` leaves it out, so the compiler shows that no check calls it.
//! There is no `unsafe` code.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "untrusted"), allow(dead_code, reason = "explanations read more of the semantics"))]

#[cfg(feature = "compositional")]
#[doc(hidden)]
pub mod abstraction;
pub mod certificate;
mod replay;
mod semantics;
mod symbolic;
#[cfg(feature = "untrusted")]
mod untrusted;

pub use replay::{History, Replay, replay};
pub use semantics::Semantics;
pub use semantics::delay::{TimeLimit, TimeLimitCause};
pub use semantics::fault::{Fault, FaultKind};
pub use semantics::refusal::{Refusal, RefusalKind};
pub use semantics::state::State;
#[cfg(feature = "oracle")]
#[doc(hidden)]
pub use untrusted::oracle;
#[cfg(feature = "untrusted")]
pub use untrusted::{
    explain::{BlockedEdge, FalsePart, Obstacle, Stuck, Waiting, explain_deadlock},
    opening::Opening,
};
