//! The graph of reachable regions, and paths through it.

use rustc_hash::FxHashMap;

use super::Set;
use super::ceilings::Ceilings;
use super::region::Reading;
use crate::semantics::moment::{Moment, Outcome};
use crate::semantics::state::Clock;
use crate::{Semantics, State};

const MAX_REGIONS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Transition,
    /// To the next region in time.
    Delay,
    /// From a node to itself, where a maximal path can end: stuck, or in a delay without end.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) kind: Kind,
}

pub(super) struct Graph<'a> {
    semantics: &'a Semantics<'a>,
    pub(super) ceilings: Ceilings,
    /// One state of each region.
    pub(super) nodes: Vec<State>,
    numbers: FxHashMap<Vec<i64>, usize>,
    /// How many of the first nodes are initial.
    pub(super) initial: usize,
    /// Ordered by where they come from.
    pub(super) arcs: Vec<Arc>,
    /// Ordered by where they go.
    reversed: Vec<Arc>,
    /// For each node, where its arcs begin in `reversed`.
    first_incoming: Vec<usize>,
    pub(super) deadlocks: Set,
    pub(super) has_fault: bool,
}

/// What the candidates of a state come to.
struct Moves {
    targets: Vec<State>,
    is_any_possible: bool,
    is_faulty: bool,
}

impl<'a> Graph<'a> {
    pub(super) fn explore(semantics: &'a Semantics<'a>, ceilings: Ceilings) -> Option<Self> {
        let mut graph = Self {
            semantics,
            ceilings,
            nodes: Vec::new(),
            numbers: FxHashMap::default(),
            initial: 0,
            arcs: Vec::new(),
            reversed: Vec::new(),
            first_incoming: Vec::new(),
            deadlocks: Vec::new(),
            has_fault: false,
        };
        for start in semantics.initial_states() {
            match start {
                Ok(mut state) => {
                    state.clocks.resize(graph.ceilings.clocks.len(), Clock { ticks: 0, runs: true });
                    graph.initial = graph.initial.max(graph.add(state)? + 1);
                }
                Err(_) => graph.has_fault = true,
            }
        }
        let mut can_move = Vec::new();
        while can_move.len() < graph.nodes.len() {
            can_move.push(graph.expand(can_move.len())?);
        }
        graph.reversed = graph.arcs.clone();
        graph.reversed.sort_unstable_by_key(|arc| arc.to);
        let first_into = |node| graph.reversed.partition_point(|arc| arc.to < node);
        graph.first_incoming = (0..=graph.nodes.len()).map(first_into).collect();
        let lively = graph.leading_to(can_move, |arc| arc.kind == Kind::Delay);
        graph.deadlocks = lively.into_iter().map(|is_lively| !is_lively).collect();
        Some(graph)
    }

    /// The number of a state's region, unless the state is beyond the oracle.
    fn add(&mut self, state: State) -> Option<usize> {
        if self.nodes.len() > MAX_REGIONS || state.clocks.iter().any(|clock| !clock.runs) {
            return None;
        }
        Some(*self.numbers.entry(self.ceilings.region(&state)).or_insert_with(|| {
            self.nodes.push(self.ceilings.spread(state));
            self.nodes.len() - 1
        }))
    }

    /// Adds the arcs from a node, and tells whether a candidate is possible there.
    fn expand(&mut self, from: usize) -> Option<bool> {
        let (moment, state) = (self.at(from), &self.nodes[from]);
        let Moves { targets, is_any_possible, is_faulty } = moves(&moment);

        let is_calm = moment.urgency().is_none();
        let is_instant = self.ceilings.is_instant(state);
        let later = is_calm.then(|| self.ceilings.next_in_time(state)).flatten().filter(|later| {
            // What follows an instant has no first moment, so urgency there keeps time out of it.
            let then = self.semantics.at(later);
            matches!(then.read_invariants(later), Ok(Ok(_))) && !(is_instant && then.urgency().is_some())
        });
        let can_delay = if is_instant { later.is_some() } else { is_calm };
        let can_delay_for_ever = is_calm && self.ceilings.readings(state).all(|clock| clock.is_above_ceiling);

        self.has_fault |= is_faulty;
        if can_delay_for_ever || !(is_any_possible || can_delay) {
            self.arcs.push(Arc { from, to: from, kind: Kind::End });
        }
        let transitions = targets.into_iter().map(|target| (Kind::Transition, target));
        for (kind, target) in transitions.chain(later.map(|later| (Kind::Delay, later))) {
            let to = self.add(target)?;
            self.arcs.push(Arc { from, to, kind });
        }
        Some(is_any_possible)
    }

    pub(super) fn at(&self, node: usize) -> Moment<'_> {
        self.semantics.at(&self.nodes[node])
    }

    pub(super) fn reading(&self, node: usize, clock: usize) -> Reading {
        self.ceilings.reading(&self.nodes[node], clock)
    }

    /// Whether a followed clock completes a unit along an arc.
    pub(super) fn completes_unit(&self, arc: &Arc, clock: usize) -> bool {
        arc.kind == Kind::Delay && self.reading(arc.to, clock).fraction == Some(0)
    }

    pub(super) fn starts_in(&self, set: &Set) -> bool {
        set[..self.initial].contains(&true)
    }

    /// The nodes from which `usable` arcs lead into `set`, and those of `set`.
    fn leading_to(&self, mut set: Set, usable: impl Fn(&Arc) -> bool) -> Set {
        let mut waiting: Vec<_> = (0..set.len()).filter(|node| set[*node]).collect();
        while let Some(node) = waiting.pop() {
            for arc in &self.reversed[self.first_incoming[node]..self.first_incoming[node + 1]] {
                if !set[arc.from] && usable(arc) {
                    set[arc.from] = true;
                    waiting.push(arc.from);
                }
            }
        }
        set
    }

    /// The nodes from which an endless path stays `inside` and takes `wanted` arcs again and again.
    /// If there is a wall clock, it must also complete unit after unit.
    ///
    /// Delays alone form a cycle only above all ceilings, where they can indeed go on for ever.
    pub(super) fn endless_paths(&self, mut inside: Set, wanted: impl Fn(&Arc) -> bool) -> Set {
        loop {
            let mut kept = self.reaching_arc(&inside, &wanted);
            if let Some(clock) = self.ceilings.wall_clock {
                kept = self.reaching_arc(&kept, |arc| self.completes_unit(arc, clock));
            }
            if kept == inside {
                return kept;
            }
            inside = kept;
        }
    }

    /// The nodes from which a path that stays `inside` takes a `wanted` arc.
    fn reaching_arc(&self, inside: &Set, wanted: impl Fn(&Arc) -> bool) -> Set {
        let mut sources = vec![false; inside.len()];
        for arc in self.arcs.iter().filter(|arc| inside[arc.from] && inside[arc.to] && wanted(arc)) {
            sources[arc.from] = true;
        }
        self.leading_to(sources, |arc| inside[arc.from])
    }
}

/// Lists every candidate and compares each with each, where the semantics itself looks ahead lazily.
fn moves(moment: &Moment) -> Moves {
    let mut possible = Vec::new();
    let mut is_faulty = false;
    moment.find_team(
        &moment.offers(|_| true),
        |_, _| true,
        |team| {
            is_faulty |= team.has_faulty_guard();
            let outcomes = team.candidates().map(|candidate| moment.fire(&candidate));
            possible.extend(outcomes.filter(Outcome::is_possible).map(|outcome| (team.standing, outcome)));
            None::<()>
        },
    );
    let mut moves = Moves { targets: Vec::new(), is_any_possible: !possible.is_empty(), is_faulty };
    let Ok(order) = moment.order() else { return Moves { is_faulty: true, ..moves } };
    let standings: Vec<_> = possible.iter().map(|(standing, _)| *standing).collect();
    for (standing, outcome) in possible {
        if !standings.iter().copied().any(order.above(standing)) {
            match outcome {
                Outcome::State(target) => moves.targets.push(target),
                _ => moves.is_faulty = true,
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use ta_model::Time;

    use super::*;
    use crate::oracle::random_case;

    /// Walks with odd delays, so that states differ from those that stand for their regions.
    #[test]
    fn every_state_of_a_random_walk_behaves_as_its_region_does() {
        let mut compared = 0;
        for seed in 0..400 {
            let case = random_case(seed);
            let semantics = Semantics::new(&case.network);
            let ceilings = Ceilings::of(&case.network, &case.queries, false).unwrap();
            let Some(graph) = Graph::explore(&semantics, ceilings) else { continue };
            let Some(mut state) = semantics.initial_states().flatten().last() else { continue };
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..60 {
                let delay = Time::fraction(random.i128(0..=9), random.i128(1..=6)).unwrap();
                state = semantics.delay(&state, delay).unwrap_or(state);
                let node_of = |state: &State| graph.numbers[&graph.ceilings.region(state)];
                let node = node_of(&state);
                assert_eq!(semantics.is_deadlock(&state), graph.deadlocks[node], "seed {seed}");
                assert!(graph.has_fault || semantics.fault(&state).is_none(), "seed {seed}");

                let enabled = semantics.enabled(&state, usize::MAX);
                let targets: Vec<_> = enabled.iter().flat_map(|each| semantics.take(&state, each)).collect();
                let arcs = graph.arcs.iter().filter(|arc| arc.from == node && arc.kind == Kind::Transition);
                assert!(targets.iter().map(node_of).eq(arcs.map(|arc| arc.to)), "seed {seed}");
                compared += targets.len();
                state = random.choice(targets).unwrap_or(state);
            }
        }
        assert!(compared > 10_000, "{compared}");
    }
}
