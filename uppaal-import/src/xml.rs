//! UPPAAL's XML format: from bytes to elements, and from elements to a syntax tree and queries.

mod document;
mod drawing;
mod element;
mod queries;

pub(crate) use document::document;
pub use drawing::{Drawing, DrawnEdge, DrawnLabel, DrawnNode, drawings};
pub(crate) use element::{decode, root};
pub(crate) use queries::queries;
