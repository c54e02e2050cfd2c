//! Reading a trace back from the JSON that tacheck prints, or from a certificate.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::Path;

use serde_json::Value as Json;
use tacheck::Error;
use tacheck::model::{
    Diagnostic, EdgeId, Ending, InteractionId, LocationId, Move, ProcessId, Run, Severity, Step, Time,
    Transition,
};

const TRACE_FORMAT: u64 = 1;

/// The trace of this number, counting from 1.
pub(super) fn read(path: &Path, number: NonZeroUsize) -> Result<Run, Error> {
    let unreadable = |cause: String| {
        Error::from(Diagnostic::new(
            Severity::Error,
            format!("cannot read a trace from {}: {cause}", path.display()),
        ))
    };
    let runs = if is_json(path) {
        let bytes = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let json: Json = serde_json::from_str(&text).map_err(|error| unreadable(error.to_string()))?;
        let results = json["results"].as_array().into_iter().flatten();
        let traces =
            results.filter_map(|result| result.get("trace")).chain(json.get("steps").and(Some(&json)));
        let ill_formed = || unreadable(format!("it is no trace of format {TRACE_FORMAT}"));
        traces.map(run).collect::<Option<_>>().ok_or_else(ill_formed)?
    } else {
        tacheck::runs_in_certificate(File::open(path).map_err(|error| unreadable(error.to_string()))?)?
    };
    let count = runs.len();
    runs.into_iter().nth(number.get() - 1).ok_or_else(|| unreadable(format!("it holds {count}")))
}

pub(super) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn run(trace: &Json) -> Option<Run> {
    let initial = list(&trace["initial_location_indices"], |at| index(at).map(LocationId::new))?;
    let mut run = Run::new(initial, Ending::Reached);
    (run.steps, run.final_delay) = (list(&trace["steps"], step)?, time(&trace["final_delay"])?);
    (trace["format"] == TRACE_FORMAT).then_some(run)
}

fn step(step: &Json) -> Option<Step> {
    let interaction = match step.get("interaction_index") {
        Some(number) => Some(InteractionId::new(index(number)?)),
        None => None,
    };
    let own = |own: &Json| {
        let selection = list(&own["selection"], |value| value.as_i64()?.try_into().ok())?;
        Some(Move::new(
            ProcessId::new(index(&own["process_index"])?),
            EdgeId::new(index(&own["edge_index"])?),
            selection,
        ))
    };
    Some(Step::new(time(&step["delay"])?, Transition::new(interaction, list(&step["moves"], own)?)))
}

fn list<T>(list: &Json, item: impl Fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(item).collect()
}

fn index(number: &Json) -> Option<usize> {
    number.as_u64()?.try_into().ok()
}

fn time(text: &Json) -> Option<Time> {
    text.as_str()?.parse().ok()
}
