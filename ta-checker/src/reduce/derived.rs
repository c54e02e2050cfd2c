//! Variables that follow from the location of the one process that writes them, such as a flag that is
//! raised on the way into a critical section. They are looked up instead of stored.

use std::collections::BTreeMap;

use super::survey::{Action, Survey};

#[derive(Clone)]
pub(crate) struct Derived {
    pub(crate) cell: usize,
    pub(crate) process: usize,
    /// By location.
    pub(crate) values: Vec<i32>,
}

pub(super) fn derived_cells(survey: &Survey) -> Vec<Derived> {
    // For each cell, the process that writes it, or `None` if that is not just one.
    let transfers = survey.interactions.iter().flat_map(|[_, transfer]| &transfer.writes);
    let mut writers: BTreeMap<usize, Option<usize>> = transfers.map(|cell| (*cell, None)).collect();
    for action in &survey.actions {
        for cell in &action.update.writes {
            let writer = writers.entry(*cell).or_insert(Some(action.process));
            *writer = writer.filter(|first| *first == action.process && action.update.certain.contains(cell));
        }
    }
    let (variables, initial) = (survey.variables(), survey.network.variables().initial_values());
    let derive = |(&cell, writer): (&usize, &Option<usize>)| {
        let process = (*writer)?;
        let actions = survey.actions_of(process);
        Some(Derived {
            cell,
            process,
            values: by_location(survey, actions, cell, initial[cell - variables.start])?,
        })
    };
    writers.range(variables.clone()).filter_map(derive).collect()
}

/// The value of `cell` in each location of the process that has these actions, if it is always the same.
fn by_location(survey: &Survey, actions: &[Action], cell: usize, initial: i32) -> Option<Vec<i32>> {
    let process = &survey.network.processes()[actions[0].process];
    let mut values = vec![None; process.locations.len()];
    let mut pending: Vec<_> = process.initial.iter().map(|location| (*location, initial)).collect();
    while let Some((location, value)) = pending.pop() {
        match values[location.index()].replace(value) {
            Some(known) if known == value => continue,
            Some(_) => return None,
            None => {}
        }
        for Action { edge, update, .. } in actions.iter().filter(|action| action.edge.source == location) {
            let Some(after) = &update.after else { continue };
            let next = if update.writes.contains(&cell) { after.get(&cell)?.value()? } else { value };
            pending.push((edge.target, next));
        }
    }
    Some(values.into_iter().map(|value| value.unwrap_or(initial)).collect())
}
