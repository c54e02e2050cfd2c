//! The JSON report, as `docs/cli.md` describes it.

use serde_json::{Map, Value as Json, json};
use tacheck::model::{self, Diagnostic, Severity};
use tacheck::{Binding, End, Move, Outcome, Remark, State, Step, StuckProcess, Trace, Value};

const REPORT_FORMAT: u32 = 1;
const TRACE_FORMAT: u32 = 1;

#[derive(Default)]
pub(super) struct Document {
    fields: Map<String, Json>,
    results: Vec<Json>,
    diagnostics: Vec<Json>,
}

impl Document {
    pub(super) fn add_diagnostic(&mut self, diagnostic: &Diagnostic) {
        let position = diagnostic.position.as_ref();
        self.diagnostics.push(without_nulls(json!({
            "severity": match diagnostic.severity {
                Severity::Warning => "warning",
                Severity::Unsupported => "unsupported",
                _ => "error",
            },
            "message": diagnostic.message,
            "file": position.map(|at| &at.file),
            "line": position.map(|at| at.line),
            "column": position.map(|at| at.column),
            "context": diagnostic.context,
            "help": diagnostic.help,
        })));
    }

    pub(super) fn add_result(&mut self, query: Option<&str>, outcome: &Outcome) -> &mut Json {
        let bounds: Vec<_> = outcome.bounds.iter().map(|bounds| bounds.extent.to_string()).collect();
        let mut result = without_nulls(json!({
            "query": query.unwrap_or_default(),
            "verdict": outcome.verdict.to_string(),
            "reason": outcome.reason,
            "bounds": (!bounds.is_empty()).then_some(bounds),
            "stats": {
                "stored": outcome.stats.stored,
                "explored": outcome.stats.explored,
                "seconds": outcome.stats.elapsed.as_micros() as f64 / 1e6,
            },
        }));
        if !outcome.reductions.is_empty() {
            let remark = |each: &Remark| json!({ "name": each.reduction.name(), "applied": each.applied, "text": each.text });
            result["reductions"] = outcome.reductions.iter().map(remark).collect();
        }
        if let Some(found) = &outcome.trace {
            result["trace"] = trace(found);
        }
        if let Some(composition) = &outcome.composition {
            result["compositional"] = super::composition::json(composition);
        }
        outcome.diagnostics.iter().for_each(|diagnostic| self.add_diagnostic(diagnostic));
        self.results.push_mut(result)
    }

    pub(super) fn add_fields(&mut self, object: Json) {
        if let Json::Object(fields) = object {
            self.fields.extend(fields);
        }
    }

    pub(super) fn into_text(self) -> String {
        let mut document = json!({ "format": REPORT_FORMAT });
        self.fields.into_iter().for_each(|(name, value)| document[name] = value);
        document["results"] = self.results.into();
        document["diagnostics"] = self.diagnostics.into();
        // JSON lets the control characters from 0x7f up stand, but a terminal may obey them.
        let mut text = String::new();
        for character in document.to_string().chars() {
            match character.is_control() {
                true => text.push_str(&format!("\\u{:04x}", u32::from(character))),
                false => text.push(character),
            }
        }
        text
    }
}

pub(super) fn without_nulls(mut object: Json) -> Json {
    if let Json::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn trace(trace: &Trace) -> Json {
    let run = &trace.run;
    let mut object = without_nulls(json!({
        "format": TRACE_FORMAT,
        "time_unit": trace.time_unit,
        "initial": state(&trace.initial),
        "initial_location_indices": run.initial.iter().map(|at| at.index()).collect::<Json>(),
        "steps": [],
        "final_delay": run.final_delay.to_string(),
        "final": state(&trace.last),
        "end": end(&trace.end),
        "premise": run.premise.map(|(steps, delay)| json!({ "steps": steps, "delay": delay.to_string() })),
    }));
    // Moved in, since `json!` would copy them.
    object["steps"] =
        trace.steps.iter().zip(&run.steps).map(|(named, own)| step(named, &own.transition)).collect();
    object
}

fn state(state: &State) -> Json {
    json!({
        "time": state.time.to_string(),
        "locations": state.locations.iter().map(|(process, at)| (process.clone(), json!(at))).collect::<Map<_, _>>(),
        "variables": bindings(&state.variables),
        "clocks": bindings(&state.clocks),
    })
}

fn step(step: &Step, transition: &model::Transition) -> Json {
    let moves = step.moves.iter().zip(&transition.moves).map(|(named, own)| {
        let mut object = named_move(named);
        object["process_index"] = own.process.index().into();
        object["edge_index"] = own.edge.index().into();
        object["selection"] = json!(own.selection);
        object
    });
    without_nulls(json!({
        "delay": step.delay.to_string(),
        "time": step.time.to_string(),
        "connector": step.connector,
        "interaction_index": transition.interaction.map(|id| id.index()),
        "moves": moves.collect::<Json>(),
        "variables": bindings(&step.variables),
        "clocks": bindings(&step.clocks),
    }))
}

fn named_move(own: &Move) -> Json {
    without_nulls(json!({
        "process": own.process,
        "source": own.source,
        "target": own.target,
        "port": own.port,
        "guard": own.guard,
        "selected": (!own.selection.is_empty()).then(|| bindings(&own.selection)),
    }))
}

fn bindings(bindings: &[Binding]) -> Json {
    let value = |binding: &Binding| match binding.value {
        Value::Integer(value) => json!(value),
        Value::Boolean(value) => json!(value),
        exact => json!(exact.to_string()),
    };
    bindings.iter().map(|binding| (binding.name.clone(), value(binding))).collect()
}

fn end(end: &End) -> Json {
    match end {
        End::Deadlock(processes) => json!({ "kind": "deadlock", "processes": stuck(processes) }),
        End::Stuck(processes) => json!({ "kind": "stuck", "processes": stuck(processes) }),
        End::EndlessDelay => json!({ "kind": "endless-delay" }),
        End::Loop { start, takes_time, may_converge, .. } => {
            json!({ "kind": "loop", "start": start, "takes_time": takes_time, "may_converge": may_converge })
        }
        End::Fault { moves, .. } => {
            json!({ "kind": "fault", "moves": moves.iter().map(named_move).collect::<Json>() })
        }
        _ => json!({ "kind": "reached" }),
    }
}

fn stuck(processes: &[StuckProcess]) -> Json {
    let process = |own: &StuckProcess| {
        without_nulls(json!({
            "process": own.process,
            "location": own.location,
            "edges": own.edges,
            "time_limit": own.time_limit,
        }))
    };
    processes.iter().map(process).collect()
}
