//! Compositional proofs of deadlock freedom and invariants, after D-Finder and RTD-Finder.
//!
//! No state space is built. Invariants of single components and of their interactions are handed to a
//! SAT solver, together with a description of the bad states. If nothing satisfies them all, the query
//! is proved. Otherwise the solution is a *candidate*, and a search of the real semantics heads for it.
//!
//! This crate is a part of tacheck and has **no stable interface** of its own. Embedders choose
//! `Engine::Compositional` in the options of the crate `tacheck`.
//!
//! ```
//! use ta_compose::{Answer, Options, check};
//! use ta_model::{Edge, Location, NetworkBuilder, Process, Query};
//!
//! let mut builder = NetworkBuilder::new();
//! let (ask, reply) = (builder.channel("ask"), builder.channel("reply"));
//! let server = ("Server".to_owned(), ask.receive(), reply.send());
//! let clients = (0..1000).map(|n| (format!("Client{n}"), ask.send(), reply.receive()));
//! for (name, begin, end) in clients.chain([server]) {
//!     let mut process = Process::new(name);
//!     let [idle, busy] = ["Idle", "Busy"].map(|name| process.add_location(Location::new(name)));
//!     process.add_edge(Edge::new(idle, busy).with_port(begin));
//!     process.add_edge(Edge::new(busy, idle).with_port(end));
//!     builder.add_process(process);
//! }
//! let outcome = check(&builder.build()?, &Query::deadlock_free(), &Options::default());
//! assert!(matches!(outcome.answer, Answer::Proved));
//! # Ok::<(), ta_model::InvalidNetwork>(())
//! ```
//!
//! The net and the formula come from `ta-certify`, which can therefore check a proof on its own.

mod check;
mod confirm;
mod cycles;
#[expect(clippy::mutable_key_type, reason = "a diagram is hashed by its node, which never changes")]
mod diagrams;
mod linear;
mod options;
mod outcome;
mod prover;
mod solver;
mod traps;
mod wording;
mod zones;

pub use check::{check, is_within_reach};
pub use options::{Method, Options};
pub use outcome::{Answer, Halt, Outcome, Phase, Size};
