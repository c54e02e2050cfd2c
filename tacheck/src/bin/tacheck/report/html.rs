//! `--report`: one page that needs no other file.
//!
//! The page is the JSON report, the automata, and a script that shows them. Nothing of the model is
//! ever written as markup: it travels as JSON without a `<`, and the script makes text nodes of it.

mod automata;

use std::path::Path;

use serde_json::{Value as Json, json};
use ta_certify::Semantics;
use tacheck::model::{Diagnostic, Network, Run, Time};
use tacheck::{Coverage, Model, Outcome};

use super::json::Document;
use super::wording::contents;
use crate::shared::text::bounds_lines;

const SCRIPT: [&str; 8] = [
    include_str!("html/data.js"),
    include_str!("html/dom.js"),
    include_str!("html/run.js"),
    include_str!("html/layout.js"),
    include_str!("html/automaton.js"),
    include_str!("html/chart.js"),
    include_str!("html/panels.js"),
    include_str!("html/page.js"),
];

/// The page about the model in the file `path`, with the text and the outcome of each query.
pub(crate) fn page<'a>(
    path: &Path,
    model: &Model,
    results: impl Iterator<Item = (&'a String, &'a Outcome)>,
    coverage: Option<&Coverage>,
    warnings: &[Diagnostic],
) -> String {
    let (network, mut document) = (model.network(), Document::default());
    model.warnings().iter().chain(warnings).for_each(|warning| document.add_diagnostic(warning));
    for (query, outcome) in results {
        let result = document.add_result(Some(query), outcome);
        result["answers"] = json!(bounds_lines(&outcome.bounds).get(1..).unwrap_or_default());
        if let Some(trace) = &outcome.trace {
            result["trace"]["stopped"] = stopped_clocks(network, &trace.run).into();
        }
    }
    document.add_fields(automata::of(network, coverage));
    document.add_fields(json!({
        "model": path.file_name().map(|name| name.to_string_lossy()),
        "contents": contents(network),
        "version": env!("CARGO_PKG_VERSION"),
    }));
    format!(
        include_str!("html/page.html"),
        style = include_str!("html/page.css"),
        data = document.into_text().replace('<', "\\u003c"),
        script = SCRIPT.concat(),
    )
}

/// For each delay of a run, the names of the clocks that stand still.
fn stopped_clocks(network: &Network, run: &Run) -> Vec<Json> {
    let semantics = Semantics::new(network);
    let (mut state, mut stopped) = (semantics.start(run.initial.clone()).ok(), Vec::new());
    let steps = run.steps.iter().map(|step| (step.delay, Some(&step.transition)));
    for (delay, transition) in steps.chain([(run.final_delay, None)]) {
        let Some((before, Ok(after))) = state.as_ref().map(|before| (before, semantics.delay(before, delay)))
        else {
            break;
        };
        let values = (delay != Time::ZERO).then(|| before.clocks().into_iter().zip(after.clocks()));
        let still = values.into_iter().flatten().enumerate().filter(|(_, (old, new))| old == new);
        stopped.push(still.map(|(clock, _)| network.clocks().cell_name(clock)).collect());
        state = transition.and_then(|transition| semantics.take(&after, transition).ok());
    }
    stopped
}
