//! The names that queries may use.

use std::sync::Arc;

use ta_model::{Diagnostic, Network, Query, Severity};

use crate::QueryText;
use crate::lower::{self, Symbols};
use crate::syntax::{Dialect, Grammar};

/// Gives queries their meaning for one network.
#[derive(Clone, Debug)]
pub struct Scope {
    pub(crate) symbols: Arc<Symbols>,
}

impl Scope {
    pub(crate) fn new(symbols: Symbols) -> Self {
        Self { symbols: Arc::new(symbols) }
    }

    /// The scope of a network that came from another format or from code.
    ///
    /// Variables, constants and clocks go by their names in the network, and a location by the name
    /// of its process, a dot and its own name. Names may hold dots and constant arguments.
    pub fn of(network: &Network) -> Self {
        Self::new(Symbols::of(network))
    }

    /// Reads a query about `network`, which must be the one that this scope belongs to.
    ///
    /// Statistical, game, strategy and scenario queries are [`Severity::Unsupported`].
    pub fn query(&self, network: &Network, query: &QueryText) -> Result<Query, Diagnostic> {
        let lowered = Grammar::new(Dialect::Query)
            .parse(&query.formula, |parser| parser.query())
            .and_then(|parsed| lower::query(&parsed, query.text(), &self.symbols))
            .map_err(|problem| problem.locate(&query.source))?;
        lowered.validate(network).map_err(|invalid| {
            Diagnostic::new(Severity::Error, format!("the scope belongs to another network: {invalid}"))
        })?;
        Ok(lowered)
    }
}
