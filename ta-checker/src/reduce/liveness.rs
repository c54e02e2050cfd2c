//! Where a variable is dead: no process can read it before it is written again.
//!
//! Each process is analysed alone. A cell counts as written on an edge if its own update must write
//! it, or if what runs before it in the same transition must, as when a sender passes a value.

use std::collections::BTreeMap;

use super::survey::{Action, Survey};
use super::trial::Cells;

/// A cell whose value matters only while some process is in certain locations.
#[derive(Clone)]
pub(crate) struct Lifetime {
    pub(crate) cell: usize,
    /// Those processes, each with a flag for each location. With none, no state needs the cell.
    pub(crate) holders: Vec<(usize, Vec<bool>)>,
    /// The actions after which it may be dead and yet hold something.
    pub(crate) ends: Vec<usize>,
}

impl Lifetime {
    #[inline]
    pub(crate) fn is_over(&self, cells: &[i32]) -> bool {
        !self.holders.iter().any(|(process, is_live)| is_live[cells[*process] as usize])
    }
}

/// The variable cells that are written, and dead somewhere.
pub(super) fn lifetimes(survey: &Survey) -> Vec<Lifetime> {
    let mut by_cell = BTreeMap::new();
    for (number, action) in survey.actions.iter().enumerate() {
        for &cell in survey.with_interactions(action).flat_map(|effects| &effects.writes) {
            by_cell
                .entry(cell)
                .or_insert_with(|| Lifetime { cell, holders: Vec::new(), ends: Vec::new() })
                .ends
                .push(number);
        }
    }
    let always: Cells =
        survey.interactions.iter().flatten().flat_map(|effects| &effects.exposed).copied().collect();
    by_cell.retain(|cell, _| {
        survey.variables().contains(cell) && !survey.watched.contains(cell) && !always.contains(cell)
    });

    let mut first = 0;
    let mut live_by_process = Vec::new();
    for (process, automaton) in survey.network.processes().iter().enumerate() {
        let actions = &survey.actions[first..][..automaton.edges.len()];
        let live = live_cells(survey, process, actions);
        for cell in live.iter().flatten().collect::<std::collections::BTreeSet<_>>() {
            let Some(lifetime) = by_cell.get_mut(cell) else { continue };
            lifetime.holders.push((process, live.iter().map(|cells| cells.contains(cell)).collect()));
            let leaving =
                (first..).zip(actions).filter(|(_, action)| live[action.edge.source.index()].contains(cell));
            lifetime.ends.extend(leaving.map(|(number, _)| number));
        }
        first += actions.len();
        live_by_process.push(live);
    }
    let mut lifetimes: Vec<_> = by_cell.into_values().collect();
    lifetimes.retain(|lifetime| lifetime.holders.iter().all(|(_, is_live)| is_live.contains(&false)));
    for Lifetime { cell, ends, .. } in &mut lifetimes {
        ends.sort_unstable();
        ends.dedup();
        ends.retain(|number| {
            let Action { process, edge, .. } = survey.actions[*number];
            !live_by_process[process][edge.target.index()].contains(cell)
        });
    }
    lifetimes
}

/// For each location of a process, the cells whose present values it may come to read.
fn live_cells(survey: &Survey, process: usize, actions: &[Action]) -> Vec<Cells> {
    let mut live: Vec<_> = survey.invariants[process].iter().map(|effects| effects.reads.clone()).collect();
    let is_supplied = |action: &Action, cell: &usize| {
        survey.prelude(action.edge).is_some_and(|prelude| prelude.certain.contains(cell))
    };
    let mut incoming = vec![Vec::new(); live.len()];
    for action in actions {
        let exposed = action.update.exposed.iter().filter(|cell| !is_supplied(action, cell));
        live[action.edge.source.index()].extend(action.guard.reads.iter().chain(exposed));
        if action.update.after.is_some() {
            incoming[action.edge.target.index()].push(action);
        }
    }
    let mut pending: Vec<(usize, usize)> = live
        .iter()
        .enumerate()
        .flat_map(|(location, cells)| cells.iter().map(move |cell| (location, *cell)))
        .collect();
    while let Some((target, cell)) = pending.pop() {
        for action in &incoming[target] {
            let source = action.edge.source.index();
            if !action.update.certain.contains(&cell)
                && !is_supplied(action, &cell)
                && live[source].insert(cell)
            {
                pending.push((source, cell));
            }
        }
    }
    live
}
