//! `--xtr`: traces for UPPAAL's simulator.

use std::path::PathBuf;

use clap::Args;
use tacheck::Outcome;
use tacheck::model::{Diagnostic, Network};

use crate::shared::xtr::{self, Release};

#[derive(Args, Default, PartialEq)]
pub(crate) struct TraceFile {
    /// Save the trace for UPPAAL's simulator; with several queries, as FILE-1.xtr, FILE-2.xtr and so on
    #[arg(long, value_name = "FILE.xtr", value_parser = xtr_name, help_heading = "Output")]
    xtr: Option<PathBuf>,

    /// The release of UPPAAL that will load it
    #[arg(long, value_enum, value_name = "N", default_value_t, requires = "xtr", help_heading = "Output")]
    uppaal_version: Release,
}

impl TraceFile {
    /// Writes the outcome's trace, if it has one and a file was asked for.
    pub(crate) fn save(
        &self,
        network: &Network,
        outcome: &Outcome,
        number: Option<usize>,
    ) -> Result<(), Diagnostic> {
        let Some((path, trace)) = self.xtr.as_ref().zip(outcome.trace.as_ref()) else { return Ok(()) };
        let numbered = number.map(|number| {
            let mut name = path.with_extension("").into_os_string();
            name.push(format!("-{number}.xtr"));
            PathBuf::from(name)
        });
        xtr::save(numbered.as_ref().unwrap_or(path), network, trace, self.uppaal_version)
    }
}

/// Insisting on the extension keeps `--xtr model.xml` from overwriting a model.
fn xtr_name(text: &str) -> Result<PathBuf, &'static str> {
    let is_xtr =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xtr"));
    Some(PathBuf::from(text)).filter(is_xtr).ok_or("expected a name that ends in .xtr")
}
