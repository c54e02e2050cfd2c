//! `--coverage`.

use serde_json::{Value as Json, json};
use tacheck::model::{Diagnostic, Edge, Network, Process, Severity};
use tacheck::{Coverage, Gap, Options, Verdict};

use super::{Dossier, one_line};
use crate::job::{Event, Job};
use crate::report::{Finding, grouped};

impl Dossier<'_> {
    /// Gives the warnings about premises too, for the page to repeat.
    pub(super) fn cover(&self, job: &Job, options: &Options) -> (Option<Coverage>, Vec<Diagnostic>) {
        job.undertake("the coverage".into());
        let (mut premises, mut warnings, mut doubt) = (Vec::new(), Vec::new(), None);
        for (query, _) in self.answered().filter(|(_, outcome)| outcome.verdict == Verdict::Satisfied) {
            for premise in self.model.premises(query, options) {
                let (text, whole) = (&premise.text, one_line(&query.text));
                premises.push(
                    json!({ "query": query.text, "premise": text, "reachable": premise.verdict.to_string() }),
                );
                if premise.verdict == Verdict::Violated {
                    let warning = Diagnostic::new(
                        Severity::Warning,
                        format!("the premise `{text}` of `{whole}` never holds"),
                    );
                    warnings.push(warning.with_help("what follows it would be satisfied whatever it said"));
                } else if premise.verdict != Verdict::Satisfied {
                    doubt = Some(format!("the premise `{text}` of `{whole}` could not be checked"));
                }
            }
        }
        job.diagnose(&warnings);

        let coverage =
            self.model.coverage(options).inspect_err(|cause| doubt = Some(cause.message.clone())).ok();
        if let Some(coverage) = &coverage {
            let mut finding = listing(self.model.network(), coverage);
            finding.fields["coverage"]["premises"] = premises.into();
            job.send(Event::Finding(finding));
        }
        doubt.into_iter().for_each(|reason| job.fall_short(reason));
        (coverage, warnings)
    }
}

fn listing(network: &Network, coverage: &Coverage) -> Finding {
    let share = |all: fn(&Process) -> usize, missed: fn(&Gap) -> usize| {
        let all: usize = network.processes().iter().map(all).sum();
        format!(
            "{} of {}",
            grouped((all - coverage.gaps.iter().map(missed).sum::<usize>()) as u64),
            grouped(all as u64)
        )
    };
    let reached = share(|process| process.locations.len(), |gap| gap.locations.len());
    let taken = share(|process| process.edges.len(), |gap| gap.edges.len());
    let mut lines =
        vec![String::new(), format!("Coverage: {reached} locations are reached, and {taken} edges taken")];
    let (mut locations, mut edges) = (Vec::new(), Vec::new());
    for gap in &coverage.gaps {
        let process = &network[gap.process];
        for location in gap.locations.iter().map(|id| &process[*id].name) {
            lines.push(format!("  never reached  {}.{location}", process.name));
            locations.push(json!({ "process": process.name, "location": location }));
        }
        for (id, edge) in gap.edges.iter().map(|id| (id, &process[*id])) {
            let (source, target) = (&process[edge.source].name, &process[edge.target].name);
            lines.push(format!(
                "  never taken    {}.{source} -> {target}{}",
                process.name,
                labels(network, edge)
            ));
            edges.push(json!({ "process": process.name, "source": source, "target": target, "edge_index": id.index() }));
        }
    }
    let fields: Json = json!({ "coverage": { "unreached_locations": locations, "untaken_edges": edges } });
    Finding { lines, fields }
}

/// What tells an edge from others between the same locations.
fn labels(network: &Network, edge: &Edge) -> String {
    let printer = network.printer().with_locals(&edge.locals);
    let port = edge.port.iter().map(|port| format!("  {}", printer.port(port)));
    let guard =
        (!edge.guard.conjuncts.is_empty()).then(|| format!("  when {:.100}", printer.guard(&edge.guard)));
    port.chain(guard).collect()
}
