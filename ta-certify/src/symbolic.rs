//! The reference semantics on sets of clock valuations, which is what checking a proof needs.
//!
//! Data goes through the same interpreter as in a replay. The matrices are the textbook's: one row
//! for every clock, 64-bit entries, no widening. Every set that is computed here is exact, except
//! the future of a zone in which a clock stands still, which may be too large.

mod predicate;
mod site;
mod steps;
mod teams;
mod union;
mod zone;

pub(crate) use self::site::{Arrival, Site, Space};
pub(crate) use self::union::Union;
pub use self::zone::Constraint;
pub(crate) use self::zone::{MAX_CONSTANT, Origin, Zone};
