//! Which processes can interfere with which edges: the static half of partial-order reduction.
//!
//! An edge is tied to the processes that may ever write what it reads, touch what it writes, or
//! become its partners. It reads its target's invariant, and writes its process's location.

mod hasty;
mod partners;
mod visibility;

use partners::{Meetings, Partners};
use rustc_hash::FxHashMap;
use ta_model::{LocationKind, Process, Query};
pub(super) use visibility::seeks_progress;

use super::process_set::ProcessSet;
use super::survey::{Action, Survey};
use super::trial::{Cells, Effects};

pub(crate) struct EdgeTies {
    /// The processes that share a cell with it, or may broadcast to its target.
    pub(crate) rivals: ProcessSet,
    /// An index into [`Ties::partners`].
    pub(crate) partners: usize,
    /// Whether it joins a broadcast, so that others notice whether it is enabled.
    pub(crate) is_optional: bool,
    /// Whether no other process sets the clocks that it tests.
    pub(crate) owns_clocks: bool,
    /// Whether a query may notice it.
    pub(crate) is_visible: bool,
    pub(crate) enters_committed: bool,
}

pub(crate) struct SiteTies {
    /// The processes that may write what its invariant reads.
    pub(crate) rivals: ProcessSet,
    pub(crate) edges: Vec<usize>,
    /// Whether all its edges are private and timeless, so that nothing is lost by taking them at once.
    pub(crate) is_hasty: bool,
}

/// For each cell, the processes that may use it in some way.
#[derive(Default)]
pub(crate) struct Users(FxHashMap<usize, ProcessSet>);

impl Users {
    fn add(&mut self, process: usize, cells: &Cells) {
        cells.iter().for_each(|cell| self.0.entry(*cell).or_default().insert(process));
    }

    #[inline]
    pub(crate) fn of<'c>(&self, cells: impl IntoIterator<Item = &'c usize>) -> ProcessSet {
        cells
            .into_iter()
            .filter_map(|cell| self.0.get(cell))
            .fold(ProcessSet::default(), |all, some| all | *some)
    }
}

pub(crate) struct Ties {
    pub(crate) edges: Vec<EdgeTies>,
    /// By process and location.
    pub(crate) sites: Vec<Vec<SiteTies>>,
    pub(crate) partners: Vec<Partners>,
    pub(crate) writers: Users,
    /// Where deadlocks are sought, the processes that could cause one by getting stuck while committed.
    pub(crate) committers: ProcessSet,
}

/// What an action reads, and what it writes.
fn footprint(survey: &Survey, action: &Action) -> [Cells; 2] {
    let invariant = &survey.invariants[action.process][action.edge.target.index()];
    let reads = survey.with_interactions(action).chain([invariant]).flat_map(|each| &each.reads);
    let writes = survey.with_interactions(action).flat_map(|each| &each.writes).chain([&action.process]);
    [reads.copied().collect(), writes.copied().collect()]
}

fn can_commit(process: &Process) -> bool {
    process.locations.iter().any(|location| location.kind == LocationKind::Committed)
}

impl Ties {
    /// No state holds the `absent` cells, so they tie nothing.
    pub(super) fn of(survey: &Survey, queries: &[&Query], absent: &[usize], seeks_deadlock: bool) -> Self {
        let (processes, absent) = (survey.network.processes(), Cells::from_iter(absent.iter().copied()));
        let footprint = |action| footprint(survey, action).map(|cells| &cells - &absent);
        let footprints: Vec<_> = survey.actions.iter().map(footprint).collect();
        let (mut readers, mut writers) = (Users::default(), Users::default());
        survey.by_process().for_each(|(process, effects)| readers.add(process, &effects.reads));
        survey
            .actions
            .iter()
            .zip(&footprints)
            .for_each(|(action, [_, writes])| writers.add(action.process, writes));

        let site = |invariant: &Effects| SiteTies {
            rivals: writers.of(&invariant.reads),
            edges: Vec::new(),
            is_hasty: false,
        };
        let mut sites: Vec<Vec<_>> =
            survey.invariants.iter().map(|all| all.iter().map(site).collect()).collect();
        for (number, action) in survey.actions.iter().enumerate() {
            sites[action.process][action.edge.source.index()].edges.push(number);
        }

        let (noticed, mut meetings) = (visibility::noticed_locations(survey, queries), Meetings::new(survey));
        let edges = survey.actions.iter().zip(&footprints).map(|(action, [reads, writes])| {
            let Action { process, edge, .. } = *action;
            let next =
                sites[process][edge.target.index()].edges.iter().map(|number| &survey.actions[*number]);
            let sharers = writers.of(reads.union(writes)) | readers.of(writes);
            let is_noticed = noticed[process][edge.source.index()] || noticed[process][edge.target.index()];
            let writes_watched = writes.intersection(&survey.watched).any(|cell| *cell != process);
            EdgeTies {
                rivals: next.fold(sharers, |rivals, next| rivals | meetings.broadcasters(next)),
                partners: meetings.partners(action),
                is_optional: meetings.is_optional(action),
                owns_clocks: writers
                    .of(action.guard.reads.range(survey.variables().end..))
                    .is_within(process),
                is_visible: edge.source != edge.target && is_noticed || writes_watched,
                enters_committed: processes[process][edge.target].kind == LocationKind::Committed,
            }
        });
        let edges = edges.collect();
        let committers =
            (0..processes.len()).filter(|each| seeks_deadlock && can_commit(&processes[*each])).collect();
        let mut ties = Self { edges, sites, partners: meetings.lists, writers, committers };
        (0..processes.len()).for_each(|process| ties.mark_hasty_sites(survey, process));
        ties
    }
}
