//! Zones and federations as difference bound matrices.
//!
//! A [`Zone`] is a convex set of clock valuations, described by [`Constraint`]s `x - y < c` and
//! `x - y <= c`. Clocks are numbered from 1, and clock 0 always reads zero. A [`Federation`] is a
//! union of zones.
//!
//! ```
//! use ta_dbm::{Bound, Constraint, Origin, Point, Zone};
//!
//! let (x, y, names) = (1, 2, ["x", "y"]);
//! let mut start: Zone = Zone::zero(3);
//! start.up(); // Time passes,
//! assert!(start.constrain(Constraint::new(x, 0, Bound::new(5, false)?))?); // while x <= 5.
//! assert_eq!(start.display(&names).to_string(), "x<=5 && x==y");
//!
//! let mut zone = start.clone();
//! zone.assign(y, Origin::constant(0))?; // y := 0
//! zone.up();
//! assert!(start.is_subset_of(&zone));
//!
//! let rest = (&zone - &start)?; // A federation. There are also |, & and !.
//! assert!(rest.contains(&Point::new([7, 1], 2))); // x = 7/2, y = 1/2
//! assert!(!rest.contains(&Point::new([3, 3], 1)));
//! # Ok::<(), ta_dbm::Overflow>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | make a search finite | [`Zone::extrapolate`], [`Zone::is_alu_subset_of`] |
//! | keep many zones | [`flat`] for speed, [`packed`] for size, [`Zone::to_bytes`] for files |
//! | keep only the clocks that matter | [`ActiveClocks`] |
//! | solve timed games | [`Federation::down_avoiding`] |
//! | find cheapest runs | [`PricedZone`] |
//! | test your own code | `Generator`, behind the feature `random` |
//!
//! Bounds are stored in a [`Word`] of 16, 32 or 64 bits. Narrow words are faster; a bound that does
//! not fit is an [`Overflow`], after which the caller can start again with a wider one. The inner
//! loops are [`Kernels`] chosen at run time for the processor.
//!
//! Naming a clock that a zone does not have, or combining operands of different dimensions, is a bug
//! in the caller and panics.

mod active_clocks;
mod bound;
mod clock_bounds;
mod constraint;
mod display;
mod edge_set;
mod federation;
pub mod flat;
mod horizon;
mod kernels;
mod matrix;
mod minimal_graph;
pub mod packed;
mod point;
mod priced;
#[cfg(feature = "random")]
mod random;
mod recycle;
mod relation;
mod word;
mod zone;

pub use active_clocks::ActiveClocks;
pub use bound::{Bound, Overflow};
pub use clock_bounds::{Ceiling, ClockBounds};
pub use constraint::Constraint;
pub use federation::{Federation, Subtraction};
pub use horizon::{ClockRule, Horizon};
pub use kernels::Kernels;
pub use minimal_graph::MinimalGraph;
pub use packed::{DecodeError, Packer};
pub use point::Point;
pub use priced::{CostError, PricedZone};
#[cfg(feature = "random")]
pub use random::Generator;
pub use relation::Relation;
pub use word::Word;
pub use zone::{Extrapolation, Origin, Zone};
