//! Alternation-free Boolean equation systems, solved on the fly.
//!
//! A [`System`] gives the equation of a variable when it is asked. The [`Solver`] asks only until the
//! value is known, and explains it with a [`Diagnostic`], which can be validated without the solver.
//!
//! ```
//! use ta_bes::{Equations, Name, Solver};
//!
//! let text = "block nu B0 is  X0 = X0 and X0_1  end block
//!             block mu B1 is  X0 = X0 or true   end block";
//! let equations = Equations::parse("example.bes", text)?;
//! let root = equations.variable(Name::new(0, 0)).expect("X0 of B0 is defined");
//!
//! let mut solver = Solver::new(&equations);
//! assert!(solver.solve(&root)?);
//! solver.diagnostic(&root)?.validate(&mut &equations)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Solver::solve_until`] can be cancelled. [`Solve`] and [`Distributor`] let the same code ask its
//! questions of several processes.

mod diagnostic;
mod equations;
#[doc(hidden)]
pub mod file;
mod input;
mod solve;
mod solver;
mod system;
#[doc(hidden)]
pub mod testing;
mod text;
mod waiters;

pub use diagnostic::{Diagnostic, Reason};
pub use equations::{Equations, Name};
pub use input::InputError;
pub use solve::{Distributor, Solve};
pub use solver::Solver;
pub use system::{Block, Error, Operator, Sign, System};
#[doc(hidden)]
pub use waiters::{WaitList, Waiters};
