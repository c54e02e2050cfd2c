//! Reads UPPAAL models and queries into a [`Network`](ta_model::Network).
//!
//! This crate is a part of tacheck and has **no stable interface** of its own. Embedders use `tacheck::Model`.
//!
//! ```
//! use uppaal_import::{Options, QueryText, read_xta};
//!
//! let model = "
//!     process Lamp(const int[1, 2] id) {
//!         clock x;
//!         state Off, On { x <= 5 * id };
//!         init Off;
//!         trans Off -> On { assign x = 0; }, On -> Off { guard x >= 3; };
//!     }
//!     system Lamp;";
//! let import = read_xta("lamp.xta", model, &Options::default()).expect("the model is well formed");
//! let network = &import.network;
//! let on = &network.processes()[1].locations[1];
//! assert_eq!(network.printer().guard(&on.invariant), "Lamp(2).x <= 10");
//!
//! let query = import.scope.query(network, &QueryText::new("E<> Lamp(1).On && Lamp(1).x > 4"))?;
//! assert!(matches!(query.property, ta_model::Property::Reachable(_)));
//! # Ok::<(), ta_model::Diagnostic>(())
//! ```
//!
//! Inside, `xml` and `syntax` turn a file into a syntax tree, and `lower` checks that tree and
//! turns it into the network, once for each instance of a template.

mod import;
mod limits;
mod lower;
mod premise;
mod problem;
mod query_text;
mod scope;
mod syntax;
mod unused;
mod xml;

pub use import::{Import, Options, read_xml, read_xta};
pub use query_text::{Answer, QueryText, read_queries};
pub use scope::Scope;
pub use syntax::is_query;
pub use unused::unused_declarations;
pub use xml::{Drawing, DrawnEdge, DrawnLabel, DrawnNode, drawings};
