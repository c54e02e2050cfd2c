//! What the compositional engine adds to a verdict, for people and as JSON.

use serde_json::{Map, Value as Json, json};
use tacheck::Composition;

use super::json::without_nulls;
use super::page::{BOLD, DIM, Page};
use super::wording::grouped;

/// Where the values of the table begin.
const MARGIN: usize = 17;

pub(super) fn write(page: &mut Page, composition: &Composition) {
    let counts = composition.counts.iter().filter(|(_, count)| *count > 0);
    row(page, "size").list(counts.map(|(name, count)| format!("{name} {}", grouped(*count as u64))));
    let phases = composition.phases.iter();
    row(page, "seconds").list(phases.map(|(name, elapsed)| format!("{name} {:.3}", elapsed.as_secs_f64())));
    if composition.covers_faults == Some(true) {
        row(page, "faults").plain("ruled out as well").end_line();
    }
    composition.assumptions.iter().for_each(|assumption| row(page, "assuming").plain(assumption).end_line());
    for (candidate, number) in composition.candidates.iter().zip(1..) {
        row(page, &format!("candidate {number}")).list(candidate.iter().cloned());
    }
    if let Some(invariants) = &composition.invariants {
        page.gap().tab(2).styled(BOLD, "Invariants used, beyond the places of each component").end_line();
        invariants.iter().for_each(|invariant| page.tab(4).plain(invariant).end_line());
        if invariants.is_empty() {
            page.tab(4).plain("none").end_line();
        }
    }
}

fn row<'p>(page: &'p mut Page, title: &str) -> &'p mut Page {
    page.tab(4).styled(DIM, title).tab(MARGIN)
}

pub(super) fn json(composition: &Composition) -> Json {
    let key = |name: &str| name.replace(' ', "_");
    let counts: Map<_, _> =
        composition.counts.iter().map(|(name, count)| (key(name), json!(count))).collect();
    let seconds =
        composition.phases.iter().map(|(name, elapsed)| (key(name), json!(elapsed.as_micros() as f64 / 1e6)));
    without_nulls(json!({
        "method": composition.method.to_string(),
        "covers_faults": composition.covers_faults,
        "assumptions": composition.assumptions,
        "invariants": composition.invariants,
        "candidates": composition.candidates,
        "counts": counts,
        "seconds": seconds.collect::<Map<_, _>>(),
    }))
}
