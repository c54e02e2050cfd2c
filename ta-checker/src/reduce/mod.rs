//! Model reduction: what can be left out of a search, and the proof from the code that it can.
//!
//! A `trial` of each piece of code gives the `survey` of their effects. From it come the `thinning` of
//! the data, the `symmetry` of the processes, the `ties` between them for `stubborn` sets, and their
//! `time_groups`. The searches apply them, and every run that they find is one of the unreduced model.

mod buffers;
mod derived;
mod liveness;
mod process_set;
mod remarks;
mod slicing;
mod stubborn;
mod survey;
mod symmetry;
mod thinning;
mod ties;
mod time_groups;
mod trial;

pub(crate) use derived::Derived;
use process_set::ProcessSet;
pub use remarks::{Reduction, Remark};
pub(crate) use remarks::{Reductions, Remarks};
pub(crate) use stubborn::{Choice, Shortcuts};
use survey::Survey;
pub(crate) use symmetry::{Group, Sorter, Unsorter};
use ta_model::{Predicate, Property, Query};
pub(crate) use thinning::Thinning;
use ties::Ties;
pub(crate) use time_groups::TimeGroups;

use crate::analysis::Ranges;

/// The reductions that choose among transitions.
pub(crate) const SHORTCUTS: [Reduction; 3] =
    [Reduction::CompactTransitions, Reduction::StubbornSets, Reduction::Servers];

/// The reductions of one attempt. The default has none.
#[derive(Default)]
pub(crate) struct Reduced {
    pub(crate) thinning: Thinning,
    pub(crate) groups: Vec<Group>,
    pub(crate) shortcuts: Option<Shortcuts>,
    pub(crate) time_groups: Option<TimeGroups>,
}

impl Reduced {
    /// Those of the `allowed` reductions that apply. `forgotten` marks the cells that are left out anyway.
    pub(crate) fn of(
        ranges: &Ranges,
        queries: &[&Query],
        allowed: Reductions,
        forgotten: &[bool],
        remarks: &mut Remarks,
    ) -> Self {
        let Some(survey) = (!allowed.is_empty()).then(|| Survey::of(ranges, queries)).flatten() else {
            allowed
                .iter()
                .for_each(|reduction| remarks.did_not(reduction, "the model is too large to analyse"));
            return Self::default();
        };
        let asks_for_states = queries.iter().all(|query| {
            matches!(query.property, Property::Reachable(_) | Property::Invariant(_) | Property::Values(..))
        });
        let seeks_deadlock =
            queries.iter().flat_map(|query| query.property.predicates()).any(Predicate::mentions_deadlock);
        let mut reduced = Self {
            thinning: Thinning::of(&survey, allowed, seeks_deadlock || !asks_for_states, remarks),
            ..Self::default()
        };
        let absent = &reduced.thinning.absent;

        if allowed.contains(Reduction::Symmetry) {
            reduced.groups = symmetric_groups(&survey, queries, &reduced.thinning, forgotten, remarks);
        }
        if SHORTCUTS.iter().any(|reduction| allowed.contains(*reduction)) {
            let obstacle = reordering_obstacle(&survey, queries, asks_for_states);
            for reduction in SHORTCUTS.into_iter().filter(|reduction| allowed.contains(*reduction)) {
                let why = obstacle.filter(|_| reduction != Reduction::CompactTransitions);
                remarks
                    .did_not(reduction, why.unwrap_or("no state that was met could be passed in this way"));
            }
            let ties = obstacle.is_none().then(|| Ties::of(&survey, queries, absent, seeks_deadlock));
            reduced.shortcuts = Some(Shortcuts::new(allowed, ties));
        }
        if allowed.contains(Reduction::LocalTime) {
            let groups = TimeGroups::of(&survey, queries, absent);
            // Local time does without symmetry, and a large group is worth more.
            let is_symmetric = reduced.groups.iter().map(|group| group.members.len() - 1).sum::<usize>() > 3;
            let groups = groups
                .and_then(|groups| if is_symmetric { Err("symmetry promises more") } else { Ok(groups) });
            remarks.did_not(
                Reduction::LocalTime,
                *groups.as_ref().err().unwrap_or(&"the search met few zones for each discrete state"),
            );
            reduced.time_groups = groups.ok();
        }
        reduced
    }

    /// Whether a path of the search must be worked out again to be one of the model.
    pub(crate) fn alters_paths(&self) -> bool {
        !self.groups.is_empty() || self.shortcuts.is_some()
    }
}

fn symmetric_groups(
    survey: &Survey,
    queries: &[&Query],
    thinning: &Thinning,
    forgotten: &[bool],
    remarks: &mut Remarks,
) -> Vec<Group> {
    let mut is_kept = vec![true; survey.variables().start];
    is_kept.extend(forgotten.iter().map(|forgotten| !forgotten));
    thinning.unstored().for_each(|cell| is_kept[cell] = false);
    let name = |process: &usize| survey.network.processes()[*process].name.as_str();
    let found = symmetry::groups(survey, queries, thinning, &is_kept);
    match &found {
        Ok(groups) => {
            let lists: Vec<_> =
                groups.iter().filter_map(|group| remarks::listed(group.members.iter().map(name))).collect();
            remarks.did(Reduction::Symmetry, format!("interchangeable: {}", lists.join("; ")));
        }
        Err(why) => remarks.did_not(Reduction::Symmetry, why.describe(survey.network)),
    }
    found.unwrap_or_default()
}

/// Why transitions must be taken in every order.
fn reordering_obstacle(survey: &Survey, queries: &[&Query], asks_for_states: bool) -> Option<&'static str> {
    let obstacles = [
        (!asks_for_states, "the query is about paths"),
        (ties::seeks_progress(queries), "the query asks for a state that is not a deadlock"),
        (crate::program::has_priorities(survey.network), "the model has priorities"),
        (crate::analysis::has_stopwatches(survey.network), "the model has stopwatches"),
        (survey.network.processes().len() > ProcessSet::CAPACITY, "there are too many processes"),
    ];
    obstacles.into_iter().find_map(|(applies, what)| applies.then_some(what))
}
