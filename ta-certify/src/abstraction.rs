//! A network as a Petri net and a formula: what a compositional proof talks about. It is shared with
//! `ta-compose`, which searches for such proofs, and is not part of the stable interface.
//!
//! Each process is explored alone, with every port free to fire and everything that others can write
//! unknown. Its states fall into *places*, and the interactions join the moves between places into a
//! [`Net`]. Every run of the network is a run of that net, so an [`Invariant`] of the net holds in
//! every reachable state. If no marking satisfies both the invariants and the [`Obligation`], no bad
//! state is reachable.
//!
//! Two approximations pull in opposite directions. The net may do *more* than the network: it ignores
//! priorities, urgency and unknown guards. The formula for deadlock may count *fewer* transitions as
//! possible: one that is in doubt does not count.

mod audit;
mod automaton;
mod conditions;
mod deadlock;
mod exploration;
mod faults;
mod footprint;
mod formula;
mod history;
mod invariant;
mod likeness;
mod machine;
mod net;
mod obligation;
mod range;
mod scope;

pub use self::audit::Auditor;
pub use self::automaton::{Automaton, Move, Place};
pub use self::formula::{Difference, Encoder, Formula, Gate, Literal};
pub use self::invariant::{Invariant, Timing};
pub use self::net::{Action, Component, Joint, Net, Party};
pub use self::obligation::{Obligation, Question};

/// The caller's wish to stop was granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Asked now and then whether to go on.
pub type Pulse<'a> = &'a dyn Fn() -> Result<(), Stopped>;
