//! What cannot influence control, a fault or the query.
//!
//! A variable is left out only where the code that touches it is proved unable to fault. That code
//! still runs, on the variable's initial value, and what it computes reaches nothing that matters.

use rustc_hash::{FxHashMap, FxHashSet};
use ta_model::{LocationKind, Urgency};

use super::survey::Survey;

/// The variable cells that are written, but only ever serve to compute one another.
pub(super) fn computation_cells(survey: &Survey) -> Vec<usize> {
    let flows: Vec<_> = survey.all_effects().flat_map(|effects| &effects.flows).collect();
    let mut feeding = FxHashMap::<usize, Vec<usize>>::default();
    for (number, (_, targets)) in flows.iter().enumerate() {
        targets.iter().for_each(|target| feeding.entry(*target).or_default().push(number));
    }
    let control = survey.all_effects().flat_map(|effects| &effects.control);
    let mut pending: Vec<usize> = control.chain(&survey.watched).copied().collect();
    let (mut relevant, mut followed) = (FxHashSet::default(), vec![false; flows.len()]);
    while let Some(cell) = pending.pop() {
        relevant.insert(cell);
        for number in feeding.remove(&cell).unwrap_or_default() {
            if !std::mem::replace(&mut followed[number], true) {
                pending.extend(&flows[number].0);
            }
        }
    }
    let written: FxHashSet<_> = survey.all_effects().flat_map(|effects| &effects.writes).collect();
    survey.variables().filter(|cell| written.contains(cell) && !relevant.contains(cell)).collect()
}

/// The processes that move alone, never stop time or fault, and write nothing that another or the query
/// reads. Whatever they do, the others reach the same states, so they need not move at all.
pub(super) fn bystanders(survey: &Survey) -> Vec<usize> {
    let network = survey.network;
    let is_harmless = |location: &ta_model::Location| {
        location.kind == LocationKind::Normal && location.invariant.conjuncts.is_empty()
    };
    let mut idle: Vec<_> =
        network.processes().iter().map(|process| process.locations.iter().all(is_harmless)).collect();
    // For each cell, the process that reads it, or `None` if several do.
    let mut readers: FxHashMap<usize, Option<usize>> =
        survey.watched.iter().map(|cell| (*cell, None)).collect();
    for (process, effects) in survey.by_process() {
        for cell in &effects.reads {
            let reader = readers.entry(*cell).or_insert(Some(process));
            *reader = reader.filter(|first| *first == process);
        }
    }
    for (process, effects) in survey.by_process() {
        let is_private = |cell| readers.get(cell).is_none_or(|reader| *reader == Some(process));
        idle[process] &= !effects.may_fault && effects.writes.iter().chain([&process]).all(is_private);
    }
    for action in &survey.actions {
        let mut interactions = survey.interactions_of(action);
        idle[action.process] &= action.edge.urgency == Urgency::Lazy
            && interactions.all(|each| {
                each.urgency == Urgency::Lazy
                    && matches!(each.parties[..], [only] if only.quorum == ta_model::Quorum::One)
            });
    }
    (0..idle.len())
        .filter(|process| idle[*process] && !network.processes()[*process].edges.is_empty())
        .collect()
}
