//! Reads TChecker's `.tck` files into a [`Network`].
//!
//! The format is flat, so each declaration is parsed, type-checked and lowered in one go.
//!
//! This crate is a part of tacheck and has **no stable interface** of its own. Embedders use `tacheck::Model`.
//!
//! ```
//! let text = "
//!     system:lamp
//!     event:off
//!     clock:1:x
//!     process:Lamp
//!     location:Lamp:On{initial: : invariant: x<=5}
//!     location:Lamp:Off{labels: dark}
//!     edge:Lamp:On:Off:off{provided: 3<x}
//! ";
//! let network = tck_import::read("lamp.tck", text).expect("the model is well formed").network;
//! assert_eq!(network.printer().guard(&network.processes()[0].edges[0].guard), "x > 3");
//! assert!(network.label("dark").is_some());
//! ```

mod attributes;
mod code;
mod declarations;
mod events;
mod limits;
mod names;
mod tokens;

use ta_model::{Diagnostic, Network};

/// A model that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The network.
    pub network: Network,
    /// What was ignored.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the model in `text`, which diagnostics will call `name`.
pub fn read(name: &str, text: &str) -> Result<Import, Vec<Diagnostic>> {
    declarations::read(&ta_model::Source::new(name, text)).map_err(|error| vec![error])
}

type Parsed<T> = Result<T, Diagnostic>;
