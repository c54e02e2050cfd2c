//! Labelled transition systems: compare them, reduce them, check formulas on them, and derive tests.
//!
//! A [`TransitionSystem`] gives the steps of a state when it is asked, and an [`Lts`] holds them all.
//! [`compare`], [`Confluent`], [`Formula::check`] and [`Purpose::test_graph`] each put their question
//! as a Boolean equation system to [`ta_bes`], and so explore no more than the answer needs. Each has a
//! twin whose name ends in `_on`, which shares that system among the processes of a [`ta_bes::Distributor`].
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
pub use system::TransitionSystem;
pub use ta_bes::InputError;
pub use testgen::{Interface, Purpose, TestGraph};

type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
