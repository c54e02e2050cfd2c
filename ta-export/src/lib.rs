//! Writes a [`Network`](ta_model::Network) as a UPPAAL model or as a Graphviz drawing.
//!
//! This crate is what `tacheck export` calls, and has **no stable interface** of its own.
//!
//! ```
//! use ta_model::{Comparison, Edge, Location, NetworkBuilder, Process, Query};
//!
//! let mut builder = NetworkBuilder::new();
//! let x = builder.clock("hall.x");
//! let mut lamp = Process::new("Lamp");
//! let on = lamp.add_location(Location::new("On"));
//! lamp.add_edge(Edge::new(on, on).with_guard(x.compare(Comparison::AtLeast, 3)).with_update(x.assign(0)));
//! builder.add_process(lamp);
//! let network = builder.build()?;
//!
//! assert!(ta_export::to_uppaal(&network, &[Query::deadlock_free()])?.text.contains("hall_x = 0"));
//! assert!(ta_export::to_dot(&network).text.contains("hall.x >= 3"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dot;
mod uppaal;

pub use dot::to_dot;
pub use uppaal::{to_uppaal, to_uppaal_proving};

/// A network in another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The contents of the file.
    pub text: String,
    /// What its reader should know.
    pub warnings: Vec<ta_model::Diagnostic>,
}
