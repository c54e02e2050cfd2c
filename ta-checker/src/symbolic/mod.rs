//! The zone half of a step: what guards, priorities, delays and widening do to sets of valuations.
//!
//! Subtraction appears wherever a set is not convex: below a priority, around an urgent transition,
//! and in what is left of a zone when everything that can still move is taken away.

mod anonymous;
mod arrival;
mod deadlock;
mod delay;
mod differences;
mod explorer;
mod express;
mod form;
mod phrases;
mod plain;
mod predicate;
mod recall;
mod scope;
mod successors;
mod timetable;

pub(crate) use arrival::{Arrival, fill_bounds};
pub(crate) use delay::{Barrier, Stay, stays};
pub(crate) use differences::is_simulated;
pub(crate) use explorer::{Enabled, Explorer};
pub(crate) use express::Express;
pub(crate) use form::{Flat, Form};
pub(crate) use successors::Step;
pub(crate) use timetable::Timetable;
