//! Runs that several processes share, on one machine or many.
//!
//! Each process [joins](Team::join) a [`Team`], which proves a shared secret and keeps watch over its
//! members. Once they agree on the [`Terms`] of the work, their sockets go to timely dataflow and make a
//! [`Cluster`]. That solves equation systems, as a [`ta_bes::Distributor`], and explores zones for
//! `Model::check_all_on` of the crate `tacheck`. Every process runs the same code:
//!
//! ```
//! use ta_bes::{Distributor, Equations, Name};
//! use ta_cluster::{Plan, Team, Terms};
//!
//! let text = "block nu B0 is  X0 = X0 and X0_1  end block  block mu B1 is  X0 = X0 or true  end block";
//! let equations = Equations::parse("example.bes", text)?;
//! let root = equations.variable(Name::new(0, 0)).expect("X0 of B0 is defined");
//!
//! // A real run lists more hosts, and gives each its rank.
//! let plan = Plan::new(vec!["127.0.0.1:0".into()], 0, b"known to all the processes")?;
//! let team = Team::join(plan)?;
//! let mut cluster = team.start(&Terms::new().with("the equations", text))?;
//! let value = cluster.solve(&equations, |solver| solver.value(&root))?;
//! assert_eq!(value, Some(true));
//! team.finish(0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Team::abort`] cancels the work of all processes. Only processes of one release work together, so
//! what they send each other may change. It is not encrypted.

mod children;
mod cluster;
mod dataflow;
mod dsolve;
mod error;
mod link;
mod plan;
mod slurm;
mod team;
mod terms;
mod wire;
mod zones;

pub use cluster::{Cluster, Traffic};
pub use error::Error;
pub use plan::Plan;
pub use team::Team;
pub use terms::Terms;
