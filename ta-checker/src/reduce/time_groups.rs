//! Which processes can keep a time of their own: those that share no variable and no clock.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use ta_model::{Comparison, Conjunct, LocationKind, Party, Predicate, Property, Query, Quorum, Urgency};

use super::survey::Survey;
use super::trial::Cells;

/// Fewer groups gain too little for the larger zones, and more make them too large.
const GROUPS: std::ops::RangeInclusive<usize> = 2..=64;

/// The processes and clocks by group, numbered from 0.
pub(crate) struct TimeGroups {
    pub(crate) count: usize,
    pub(crate) of_process: Vec<usize>,
    /// By the clock's number. Those that no process uses are in group 0.
    pub(crate) of_clock: Vec<usize>,
}

impl TimeGroups {
    /// The groups, or what stands in their way. No state holds the `absent` cells.
    pub(super) fn of(survey: &Survey, queries: &[&Query], absent: &[usize]) -> Result<Self, &'static str> {
        obstacle(survey, queries).map_or(Ok(()), Err)?;
        let processes = survey.network.processes().len();
        let written: Cells = survey.all_effects().flat_map(|effects| &effects.writes).copied().collect();
        let absent = Cells::from_iter(absent.iter().copied());
        let is_shared = |cell: &&usize| {
            (written.contains(cell) || !survey.variables().contains(cell)) && !absent.contains(cell)
        };

        let (mut sets, mut users) = (
            UnionFind::new(processes),
            (0..processes).map(|process| (process, process)).collect::<FxHashMap<_, _>>(),
        );
        for (process, effects) in survey.by_process() {
            for cell in effects.reads.iter().chain(&effects.writes).filter(is_shared) {
                sets.union(process, *users.entry(*cell).or_insert(process));
            }
        }
        let mut numbers = FxHashMap::default();
        let mut number = |leader| {
            let next = numbers.len();
            *numbers.entry(leader).or_insert(next)
        };
        let of_process: Vec<_> = sets.into_labeling().into_iter().map(&mut number).collect();
        let clocks = (0..survey.network.clocks().len())
            .map(|clock| users.get(&(survey.variables().end + clock)).map_or(0, |user| of_process[*user]));
        let groups =
            Self { count: numbers.len(), of_clock: [0].into_iter().chain(clocks).collect(), of_process };
        match groups.count {
            count if GROUPS.contains(&count) => Ok(groups),
            0 | 1 => Err("all processes are linked by shared variables or clocks"),
            _ => Err("there are too many processes"),
        }
    }
}

/// What needs one time for all processes.
fn obstacle(survey: &Survey, queries: &[&Query]) -> Option<&'static str> {
    let network = survey.network;
    let mut asks_for_data =
        queries.iter().all(|query| matches!(query.property, Property::Reachable(_) | Property::Invariant(_)));
    for predicate in queries.iter().flat_map(|query| query.property.predicates()) {
        predicate
            .walk(&mut |part| asks_for_data &= !matches!(part, Predicate::Clock(_) | Predicate::Deadlock));
    }
    let (mut only_deadlines, locations) =
        (true, network.processes().iter().flat_map(|process| &process.locations));
    for location in locations.clone() {
        location.invariant.walk(&mut |conjunct| match conjunct {
            Conjunct::Clock(each) => {
                only_deadlines &= matches!(each.comparison, Comparison::Less | Comparison::AtMost)
            }
            other => only_deadlines &= !matches!(other, Conjunct::Rate(..)),
        });
    }
    // A channel that is declared and never used is no obstacle.
    let is_used = |party: &Party| !survey.offers[party.port.index()].is_empty();
    let interactions = network.interactions().iter().filter(|each| each.parties.iter().any(is_used));
    let stops_time = locations.clone().any(|location| location.kind != LocationKind::Normal)
        || survey
            .actions
            .iter()
            .map(|action| action.edge.urgency)
            .chain(interactions.clone().map(|each| each.urgency))
            .any(|urgency| urgency != Urgency::Lazy);
    let copies_clocks = survey
        .actions
        .iter()
        .map(|action| &action.update)
        .chain(survey.interactions.iter().map(|[_, transfer]| transfer))
        .any(|effects| effects.reads.last() >= Some(&survey.variables().end));
    let obstacles = [
        (network.clocks().is_empty(), "the model has no clocks"),
        (!asks_for_data, "it answers only `E<>` and `A[]` about locations and variables"),
        (stops_time, "the model has urgency or committed locations"),
        (
            interactions.flat_map(|each| &each.parties).any(|party| party.quorum != Quorum::One),
            "the model has broadcasts",
        ),
        (crate::program::has_priorities(network), "the model has priorities"),
        (!only_deadlines || network.asserts_invariants(), "an invariant is more than a deadline"),
        (copies_clocks, "the model copies clocks"),
    ];
    obstacles.into_iter().find_map(|(applies, what)| applies.then_some(what))
}
