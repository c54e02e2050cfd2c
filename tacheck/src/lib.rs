//! A verifier for real-time systems: networks of timed automata from UPPAAL, TChecker or BIP files, or
//! built in code.
//!
//! Load a [`Model`], ask it a query, and walk the [`Trace`] of the [`Outcome`]:
//!
//! ```
//! use tacheck::{Model, Options, Verdict};
//!
//! let model = Model::load("../fixtures/examples/handshake.xml")?;
//! let outcome = model.check(&model.query("A[] not deadlock")?, &Options::new());
//! assert_eq!(outcome.verdict, Verdict::Violated);
//! for step in &outcome.trace.expect("a violation has a trace").steps {
//!     for mover in &step.moves {
//!         println!("at {}: {} goes from {} to {}", step.time, mover.process, mover.source, mover.target);
//!     }
//! }
//! # Ok::<(), tacheck::Error>(())
//! ```
//!
//! A network needs no file. [`model`] has its parts, and documents their semantics:
//!
//! ```
//! use tacheck::model::{Comparison, Edge, Location, NetworkBuilder, Process};
//! use tacheck::{Model, Options, Verdict};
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
//! let model = Model::from(builder.build()?);
//! let outcome = model.check(&model.query("A[] Lamp.On imply x <= 5")?, &Options::new());
//! assert_eq!(outcome.verdict, Verdict::Satisfied);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A verdict that rests on a run is given only after an independent reference semantics has replayed
//! that run with exact arithmetic. The library neither prints nor exits. Turn off the default
//! feature `cli` to leave out the dependencies of the command, and `compositional` to leave out the
//! SAT solver, which needs a C++ compiler.

// In the order of the pipeline.
mod load;

mod check;
mod compose;

mod outcome;

mod evidence;
mod space;

mod error;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryPage;

pub use bip_import::{Lint as BipLint, Options as BipOptions};
pub use check::options::{Cancellation, Options, SearchOrder, TraceKind};
pub use compose::{Composition, Engine, Method};
pub use error::Error;
pub use evidence::certificate::{CertificateWriter, CheckedClaim, Evidence, Judgement};
pub use evidence::coverage::{Coverage, Gap, Premise};
pub use evidence::simulation::{Choice, Simulation, runs_in_certificate};
pub use load::bip::lint_bip;
pub use load::{Model, WrittenQuery};
pub use outcome::bounds::{Bounds, Extent, Interval};
pub use outcome::trace::{Binding, End, Move, State, Step, StuckProcess, Trace, Value};
pub use outcome::{Outcome, Stats, Verdict};
pub use space::{ByRegion, Halt, StateSpace};
pub use ta_bes as bes;
pub use ta_checker::{Abstraction, Reduction, Remark};
#[cfg(feature = "cluster")]
pub use ta_cluster as cluster;
pub use ta_lts as lts;
pub use ta_model as model;
