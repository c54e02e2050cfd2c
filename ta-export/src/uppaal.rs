//! A network as a UPPAAL model with the same states and the same steps.
//!
//! Nothing is added that a query could see: there are no intermediate locations, and each transition
//! of the network is one transition of the model. What cannot be said that way is refused.
//!
//! `code` writes expressions and declarations, `steps` turns interactions into edges and channels,
//! `layout` places them, and `document` writes the XML.

mod code;
mod condition;
mod deadlines;
mod document;
mod footprint;
mod invariants;
mod layout;
mod names;
mod refusal;
mod steps;
mod text;

use ta_model::{Diagnostic, Network, Process, Query, Severity};

use self::code::{Coder, Scope};
use self::condition::Condition;
use self::deadlines::Prover;
use self::document::{Document, Formula, Node, Template, Transition};
use self::footprint::Footprints;
use self::refusal::{Refusable, Within, refuse};
use crate::Export;

/// Writes `network` in UPPAAL's XML format, with `queries` saved in it.
///
/// The error, of [`Severity::Unsupported`], names a construct that UPPAAL cannot express exactly.
pub fn to_uppaal(network: &Network, queries: &[Query]) -> Result<Export, Diagnostic> {
    to_uppaal_proving(network, queries, &|_| false)
}

/// Like [`to_uppaal`], but refuses fewer deadlines. UPPAAL has only invariants for them, which say the
/// same if no clock is ever past its deadline. Where that is not plain to see, `proves` is asked an `A[]`
/// query about `network`, and must give true only if it holds.
pub fn to_uppaal_proving(
    network: &Network,
    queries: &[Query],
    proves: &dyn Fn(&Query) -> bool,
) -> Result<Export, Diagnostic> {
    for query in queries {
        query.validate(network).map_err(|invalid| Diagnostic::new(Severity::Error, invalid.to_string()))?;
    }
    export(network, queries, proves).map_err(|refusal| refusal.diagnose(network))
}

fn export(network: &Network, queries: &[Query], proves: Prover) -> Refusable<Export> {
    if network.processes().is_empty() {
        return refuse("a network without processes");
    }
    let footprints = Footprints::new(network);
    let mut coder = Coder::new(network, &footprints)?;
    let steps = steps::encode(&mut coder, proves)?;
    let queries =
        queries.iter().map(|query| Ok((query, coder.query(query)?))).collect::<Refusable<Vec<_>>>()?;
    let nodes = (0..network.processes().len()).map(|process| nodes(&mut coder, process, &steps.deadlines));
    let nodes = nodes.collect::<Refusable<Vec<_>>>()?;

    // Only now is it known whose locations are mirrored.
    let processes = nodes.into_iter().zip(steps.transitions).enumerate();
    let mut templates: Vec<_> = processes
        .map(|(process, (nodes, transitions))| template(&coder, process, nodes, transitions))
        .collect();
    let system = system_line(&coder, steps.connectors.as_ref());
    templates.extend(steps.connectors);

    let has_priorities = steps.channels.has_levels() || system.contains('<');
    let mut warnings = steps.warnings;
    warnings.extend(queries.iter().filter_map(|(query, _)| unanswerable(query, has_priorities)));
    let formulas = queries.into_iter().map(|(query, text)| Formula { text, original: query.text.clone() });
    let declarations = coder.declarations(steps.channels.declarations())?;
    let document = Document { declarations, templates, system, formulas: formulas.collect() };
    Ok(Export { text: document.xml(), warnings })
}

fn nodes(coder: &mut Coder, index: usize, deadlines: &steps::Deadlines) -> Refusable<Vec<Node>> {
    let process = &coder.network.processes()[index];
    if process.initial.iter().any(|start| *start != process.initial[0]) {
        let span = process[process.initial[0]].span;
        return refuse("several initial locations").within(span, || format!("process `{}`", process.name));
    }
    let mut nodes = Vec::new();
    for (number, location) in process.locations.iter().enumerate() {
        let invariant = coder
            .guard(&Scope::new(&process.name, &location.locals), &location.invariant)
            .within(location.span, || format!("location `{}.{}`", process.name, location.name))?;
        let invariant = deadlines.get(&(index, number)).into_iter().fold(invariant, Condition::and);
        let name = coder.names.locations[index][number].clone();
        let mut remarks: Vec<_> = location.labels.iter().map(|label| format!("label {label:?}")).collect();
        remarks.extend((name != location.name).then(|| format!("{:?}", location.name)));
        let (kind, invariant) = (location.kind, invariant.as_invariant());
        nodes.push(Node { name, kind, invariant, comment: remarks.join(", ") });
    }
    Ok(nodes)
}

fn template(coder: &Coder, process: usize, nodes: Vec<Node>, mut transitions: Vec<Transition>) -> Template {
    for transition in transitions.iter_mut().filter(|each| each.source != each.target) {
        transition.update.extend(coder.mirror_update(process, transition.target));
    }
    let Process { initial, .. } = &coder.network.processes()[process];
    Template { name: coder.names.processes[process].clone(), nodes, initial: initial[0].index(), transitions }
}

/// Where a process stands on the system line, which lists ranks in ascending order.
fn system_position(network: &Network, process: usize) -> (i32, usize) {
    (network.processes()[process].rank, process)
}

fn system_line(coder: &Coder, connectors: Option<&Template>) -> String {
    let processes = 0..coder.network.processes().len();
    let mut order: Vec<_> = processes.map(|process| system_position(coder.network, process)).collect();
    order.sort_unstable();
    // The connectors have the lowest rank, so they never raise that of a transition.
    let mut line = connectors.map_or("system ".to_owned(), |first| format!("system {},\n    ", first.name));
    let ranks = order.chunk_by(|a, b| a.0 == b.0).map(|rank| {
        let names: Vec<_> =
            rank.iter().map(|(_, process)| coder.names.processes[*process].as_str()).collect();
        names.join(",\n    ")
    });
    line += &ranks.collect::<Vec<_>>().join("\n  < ");
    line + ";\n"
}

fn unanswerable(query: &Query, has_priorities: bool) -> Option<Diagnostic> {
    use ta_model::Property::{Invariant, Reachable};
    let place = match query.property {
        Reachable(_) | Invariant(_) if has_priorities => "in a model with priorities",
        Reachable(_) | Invariant(_) => return None,
        _ => "outside `E<>` and `A[]`",
    };
    let message = format!("UPPAAL will not check `{}`: it refuses `deadlock` {place}", query.text);
    let is_refused = query.property.predicates().iter().any(|predicate| predicate.mentions_deadlock());
    is_refused.then(|| Diagnostic::new(Severity::Warning, message))
}
