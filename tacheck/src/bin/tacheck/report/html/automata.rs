//! The automata of a network, in the form that the page's script draws. `data.js` has the types.

use std::collections::HashMap;

use serde_json::{Value as Json, json};
use tacheck::Coverage;
use tacheck::model::{Edge, Guard, Layout, Location, LocationId, Network, Process, Urgency};
use uppaal_import::{Drawing, DrawnLabel};

/// The fields `automata` and `processes`. Processes that look alike share an automaton.
pub(super) fn of(network: &Network, coverage: Option<&Coverage>) -> Json {
    let drawings: Vec<_> =
        network.sources().iter().flat_map(|file| uppaal_import::drawings(file.text())).collect();
    let (mut automata, mut processes, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
    for (index, process) in network.processes().iter().enumerate() {
        let drawing = drawings.iter().find(|drawing| drawing.template == process.template);
        let automaton =
            drawing.map_or_else(|| Printed { network, process }.automaton(), |own| as_drawn(process, own));
        let number = *numbers.entry(automaton.to_string()).or_insert_with(|| {
            automata.push(automaton);
            automata.len() - 1
        });
        let arrow = |(id, edge): (usize, &Edge)| drawing.and(edge.number).unwrap_or(id);
        let unreached = coverage.and_then(|all| all.gaps.iter().find(|gap| gap.process.index() == index));
        processes.push(json!({
            "name": process.name,
            "automaton": number,
            "arrows": process.edges.iter().enumerate().map(arrow).collect::<Json>(),
            "unreached": unreached.iter().flat_map(|gap| &gap.locations).map(|id| id.index()).collect::<Json>(),
            "untaken": unreached.iter().flat_map(|gap| &gap.edges).map(|id| id.index()).collect::<Json>(),
        }));
    }
    json!({ "automata": automata, "processes": processes })
}

/// A node past the last location is a branchpoint.
fn node(process: &Process, index: usize, at: Option<[i32; 2]>, labels: Json) -> Json {
    let location = process.locations.get(index);
    json!({
        "name": location.map_or("", |location| &location.name),
        "kind": location.map_or("branchpoint".into(), |location| format!("{:?}", location.kind).to_lowercase()),
        "initial": process.initial.contains(&LocationId::new(index)),
        "at": at,
        "labels": labels,
    })
}

fn as_drawn(process: &Process, drawing: &Drawing) -> Json {
    let labels = |all: &[DrawnLabel]| -> Json {
        all.iter()
            .map(|label| json!({ "kind": label.kind, "text": label.text, "at": label.corner }))
            .collect()
    };
    let nodes = drawing
        .nodes
        .iter()
        .enumerate()
        .map(|(index, own)| node(process, index, own.centre, labels(&own.labels)));
    let edges = drawing
        .edges
        .iter()
        .map(|own| json!({ "ends": own.ends, "nails": own.nails, "labels": labels(&own.labels) }));
    json!({ "nodes": nodes.collect::<Json>(), "edges": edges.collect::<Json>() })
}

/// A process whose labels are printed from the network, and which the script lays out.
struct Printed<'a> {
    network: &'a Network,
    process: &'a Process,
}

impl Printed<'_> {
    fn automaton(&self) -> Json {
        let nodes = self.process.locations.iter().enumerate();
        let edge = |edge: &Edge| json!({ "ends": [edge.source.index(), edge.target.index()], "nails": [], "labels": self.edge_labels(edge) });
        json!({
            "nodes": nodes.map(|(index, own)| node(self.process, index, None, self.location_labels(own))).collect::<Json>(),
            "edges": self.process.edges.iter().map(edge).collect::<Json>(),
        })
    }

    fn location_labels(&self, location: &Location) -> Json {
        let invariant = self.condition(&location.locals, &location.invariant);
        self.labels([
            ("name", location.name.clone()),
            ("invariant", invariant),
            ("labels", location.labels.join(", ")),
        ])
    }

    fn edge_labels(&self, edge: &Edge) -> Json {
        let printer = self.network.printer().with_locals(&edge.locals);
        let selects: Vec<_> =
            (0..edge.selects).map(|cell| format!("any {}", edge.locals.cell_name(cell))).collect();
        let urgency = (edge.urgency != Urgency::Lazy).then(|| format!("{:?}", edge.urgency).to_lowercase());
        self.labels([
            ("select", selects.join(", ")),
            ("guard", self.condition(&edge.locals, &edge.guard)),
            ("synchronisation", edge.port.iter().map(|port| printer.port(port)).collect()),
            ("urgency", urgency.unwrap_or_default()),
            ("assignment", printer.update(&edge.update)),
        ])
    }

    fn condition(&self, locals: &Layout, guard: &Guard) -> String {
        let parts =
            guard.conjuncts.iter().map(|part| self.network.printer().with_locals(locals).conjunct(part));
        parts.map(|part| if part == "0" { "false".into() } else { part }).collect::<Vec<_>>().join(" && ")
    }

    fn labels<const N: usize>(&self, labels: [(&str, String); N]) -> Json {
        let written = labels.into_iter().filter(|(_, text)| !text.is_empty());
        written.map(|(kind, text)| json!({ "kind": kind, "text": self.in_own_names(&text) })).collect()
    }

    /// Leaves out the process's name before its own variables, clocks and ports.
    fn in_own_names(&self, text: &str) -> String {
        let (prefix, mut short) = (format!("{}.", self.process.name), String::new());
        for (index, piece) in text.split(&prefix).enumerate() {
            if index > 0 && short.ends_with(|last: char| last.is_alphanumeric() || "_.".contains(last)) {
                short.push_str(&prefix);
            }
            short.push_str(piece);
        }
        short
    }
}
