//! Labelled transition systems: compare them, reduce them, check formulas on them, and derive tests.
//!
//! A [`TransitionSystem`] gives the steps of a state when it is asked, and an [`Lts`] holds them all.
//! [`compare`], [`Confluent`], [`Formula::check`] and [`Purpose::test_graph`] each put their question
//! as a Boolean equation system to [`ta_bes`], and so explore no more than the answer needs. Each has a
//! twin whose name ends in `_on`, which shares that system among the processes of a [`ta_bes::Distributor`].
//! An error of a twin may be known to one process only, which must then end the run.
//!
//! ```
//! use ta_lts::{Bisimulation, Formula, Labels, Lts, Relation};
//!
//! let text = "des (0, 3, 3)\n(0, put, 1)\n(1, i, 2)\n(2, get, 0)";
//! let buffer = Lts::read("buffer.aut", text.as_bytes(), Labels::default())?;
//!
//! let minimal = buffer.minimise(Bisimulation::Branching);
//! assert_eq!(minimal.state_count(), 2);
//! assert!(buffer.compare(&minimal, Relation::Weak.equivalence())?.holds());
//!
//! let no_overflow = Formula::parse("safe.mcl", r#"[ true* . "put" . (not "get")* . "put" ] false"#)?;
//! assert!(no_overflow.check(&buffer)?.holds);
//! # Ok::<(), ta_lts::Error>(())
//! ```
//!
//! [`TransitionSystem::until`] makes each of them cancellable. [`Lts::minimise_until`] and
//! [`Lts::compare_until`] do the same for what works on whole systems.
//!
//! ```
//! use std::sync::atomic::{AtomicBool, Ordering};
//! use ta_lts::{Error, Formula, Labels, Lts, TransitionSystem};
//!
//! let clock = Lts::read("clock.aut", "des (0, 1, 1)\n(0, tick, 0)".as_bytes(), Labels::default())?;
//! let is_cancelled = AtomicBool::new(true); // Another thread would set it.
//! let system = clock.until(|| is_cancelled.load(Ordering::Relaxed));
//! let answer = Formula::parse("live.mcl", "[ true* ] < true > true")?.check(system);
//! assert!(matches!(answer, Err(Error::Cancelled)));
//! # Ok::<(), Error>(())
//! ```

mod aut;
mod collapse;
mod compare;
mod components;
mod confluence;
mod determinise;
mod error;
mod explicit;
mod file;
mod formula;
mod info;
mod labels;
mod minimise;
mod pattern;
mod relabel;
mod system;
mod testgen;

pub use compare::{Comparison, Goal, Relation, Round, Side, compare, compare_on};
pub use confluence::{Confluent, reduce_on};
pub use error::Error;
pub use explicit::Lts;
pub use formula::{Answer, Formula};
pub use info::Info;
pub use labels::{Label, Labels};
pub use minimise::Bisimulation;
pub use pattern::Pattern;
pub use relabel::{Relabelled, Relabelling};
pub use system::{TransitionSystem, Until};
pub use ta_bes::InputError;
pub use testgen::{Interface, Purpose, TestGraph};

type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
