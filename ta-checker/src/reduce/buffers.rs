//! The cells of a buffer that hold leftovers: those that will be written before they are next read.
//!
//! Which they are depends on its *cursors*, such as a head and a length. So the cursors' values are
//! explored on their own, with everything else unknown, and liveness is computed on that small graph.
//! If one process has the buffer to itself, its location counts as a cursor.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use ta_model::Shape;

use super::survey::{Action, Survey};
use super::trial::{Cells, Effects, Trial};

/// The steps of the interpreter that all buffers together are worth.
const BUDGET: usize = 600_000;
const MOST_CURSORS: usize = 6;
const MOST_POSITIONS: usize = 2_000;

#[derive(Clone)]
pub(crate) struct Buffer {
    pub(crate) cells: Cells,
    pub(crate) cursors: Vec<usize>,
    /// For values of the cursors, the cells that are stale.
    stale: FxHashMap<Vec<i32>, Vec<usize>>,
    /// The actions that may change it or its cursors.
    pub(crate) actions: Vec<usize>,
}

impl Buffer {
    /// Its stale cells in the state that `cells` hold.
    pub(super) fn stale_cells(&self, cells: &[i32]) -> &[usize] {
        let values: ArrayVec<_, { MOST_CURSORS + 1 }> =
            self.cursors.iter().map(|cursor| cells[*cursor]).collect();
        self.stale.get(values.as_slice()).map_or(&[], Vec::as_slice)
    }
}

/// Some values of the cursors, and the ways on from them.
struct Position {
    values: Vec<i32>,
    live: Cells,
    /// The next positions, each with the cells that are written on the way there.
    next: Vec<(usize, Cells)>,
}

/// The arrays that have stale cells somewhere. Those of `absent` cells are of no interest.
pub(super) fn buffers(survey: &Survey, absent: &[bool]) -> Vec<Buffer> {
    let (mut trial, first) = (Trial::new(survey.ranges, BUDGET), survey.variables().start);
    let variables = survey.network.variables().variables();
    let arrays =
        variables.filter(|(cells, variable)| cells.len() > 1 && !matches!(variable.shape, Shape::Cell(_)));
    let of_array = |(cells, _): (std::ops::Range<usize>, _)| {
        let cells =
            cells.map(|cell| first + cell).filter(|cell| !absent[*cell] && !survey.watched.contains(cell));
        find(survey, &mut trial, cells.collect(), absent)
    };
    arrays.filter_map(of_array).collect()
}

fn find(survey: &Survey, trial: &mut Trial, mut cells: Cells, absent: &[bool]) -> Option<Buffer> {
    let touches = |effects: &Effects, cells: &Cells| {
        !effects.reads.is_disjoint(cells) || !effects.writes.is_disjoint(cells)
    };
    let is_user =
        |action: &&Action, cells: &Cells| touches(&action.guard, cells) || touches(&action.update, cells);
    let users = || survey.actions.iter().filter(|action| is_user(action, &cells));
    // An access whose cell is known in advance needs no cursor.
    let is_indexed = |action: &Action| {
        action.update.writes.intersection(&cells).any(|cell| !action.update.certain.contains(cell))
    };
    if trial.is_exhausted() || !users().any(is_indexed) {
        return None;
    }
    let moved = users().flat_map(|action| {
        action
            .update
            .writes
            .intersection(&action.update.exposed)
            .filter(|cell| action.update.certain.contains(cell) || !cells.contains(cell))
    });
    let mut cursors: Cells =
        moved.copied().filter(|cell| survey.variables().contains(cell) && !absent[*cell]).collect();
    cells = &cells - &cursors;

    let others = || survey.interactions.iter().flatten();
    survey.invariants.iter().flatten().chain(others()).for_each(|effects| cells = &cells - &effects.reads);
    let moves = |effects: &Effects| !effects.writes.is_disjoint(&cursors);
    let mut actions: Vec<_> = (0..survey.actions.len())
        .filter(|number| is_user(&&survey.actions[*number], &cells) || moves(&survey.actions[*number].update))
        .collect();
    let is_disturbed = |number: &usize| {
        survey
            .prelude(survey.actions[*number].edge)
            .is_some_and(|prelude| !prelude.possible.is_disjoint(&cursors))
    };
    if !(1..=MOST_CURSORS).contains(&cursors.len()) || others().any(moves) || actions.iter().any(is_disturbed)
    {
        return None;
    }
    let owner = survey.actions[*actions.first()?].process;
    if actions.iter().all(|number| survey.actions[*number].process == owner)
        && survey.network.processes()[owner].initial.len() == 1
    {
        cursors.insert(owner);
        actions =
            (0..survey.actions.len()).filter(|number| survey.actions[*number].process == owner).collect();
    }

    let mut buffer =
        Buffer { cells, cursors: cursors.into_iter().collect(), stale: FxHashMap::default(), actions };
    let mut positions = explore(survey, trial, &buffer)?;
    propagate(&mut positions);
    for Position { values, live, .. } in
        positions.into_iter().filter(|position| position.live.len() < buffer.cells.len())
    {
        buffer.stale.insert(values, buffer.cells.difference(&live).copied().collect());
    }
    (!buffer.stale.is_empty()).then_some(buffer)
}

/// The positions that the cursors can reach, each with the cells that are read there.
fn explore(survey: &Survey, trial: &mut Trial, buffer: &Buffer) -> Option<Vec<Position>> {
    let (variables, initial) = (survey.variables(), survey.network.variables().initial_values());
    let start_of = |cell: &usize| match cell.checked_sub(variables.start) {
        Some(variable) => initial[variable],
        None => survey.network.processes()[*cell].initial[0].index() as i32,
    };
    let position = |values: Vec<i32>| Position { values, live: Cells::new(), next: Vec::new() };
    let mut positions = vec![position(buffer.cursors.iter().map(start_of).collect())];
    let (mut numbers, mut at) = (FxHashMap::from_iter([(positions[0].values.clone(), 0)]), 0);
    while at < positions.len() {
        let known: Vec<_> = buffer.cursors.iter().copied().zip(positions[at].values.clone()).collect();
        for &Action { process, edge, .. } in buffer.actions.iter().map(|number| &survey.actions[*number]) {
            if known[0].0 == process && known[0].1 != edge.source.index() as i32 {
                continue;
            }
            let is_disturbed =
                |cell| survey.prelude(edge).is_some_and(|prelude| prelude.possible.contains(&cell));
            let Action { guard, update, .. } = Action::of(trial, process, edge, &known, is_disturbed);
            positions[at]
                .live
                .extend(guard.reads.iter().chain(&update.exposed).filter(|cell| buffer.cells.contains(cell)));
            let Some(after) = update.after else { continue };
            let mut targets = vec![Vec::new()];
            for &(cell, value) in &known {
                let values = match after.get(&cell) {
                    _ if cell == process => edge.target.index() as i64..=edge.target.index() as i64,
                    _ if !update.writes.contains(&cell) => value.into()..=value.into(),
                    values => values?.min..=values?.max,
                };
                if targets.len() as i64 * (values.end() - values.start()) > MOST_POSITIONS as i64 {
                    return None;
                }
                let longer = targets.iter().flat_map(|start| {
                    values.clone().map(move |value| [start.as_slice(), &[value as i32]].concat())
                });
                targets = longer.collect();
            }
            for values in targets {
                let number = *numbers.entry(values.clone()).or_insert(positions.len());
                positions.extend((number == positions.len()).then(|| position(values)));
                positions[at].next.push((number, update.certain.clone()));
            }
        }
        at += 1;
        if positions.len() > MOST_POSITIONS || trial.is_exhausted() {
            return None;
        }
    }
    Some(positions)
}

/// Carries live cells backwards along the ways that do not write them.
fn propagate(positions: &mut [Position]) {
    let (mut incoming, mut pending) = (vec![Vec::new(); positions.len()], Vec::new());
    for (source, position) in positions.iter_mut().enumerate() {
        std::mem::take(&mut position.next)
            .into_iter()
            .for_each(|(target, written)| incoming[target].push((source, written)));
        pending.extend(position.live.iter().map(|cell| (source, *cell)));
    }
    while let Some((target, cell)) = pending.pop() {
        for (source, written) in &incoming[target] {
            if !written.contains(&cell) && positions[*source].live.insert(cell) {
                pending.push((*source, cell));
            }
        }
    }
}
