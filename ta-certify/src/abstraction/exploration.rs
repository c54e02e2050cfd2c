//! Component invariants: explores a process alone, and splits its locations by its guards.
//!
//! A state gives each variable that the process owns a range. At first the ranges are single values.
//! If there are too many states, the variables with the most values are coarsened: to the pieces
//! between the constants that guards compare them with, and then to their whole domain.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ta_model::{Edge, ExprKind, Layout, LocationId, LocationKind, PortId, Process, Space};

use super::automaton::{Automaton, Move, Offer, Place};
use super::machine::{Condition, Machine};
use super::net::Component;
use super::range::{Range, Risk};
use super::scope::Scope;
use super::{Difference, Pulse, Stopped};
use crate::semantics::offer::tuples;

/// How many states a process may have beyond one for each location.
const MOST_STATES: usize = 2048;
/// A range of at most this many values is taken value by value.
const FEW_VALUES: u64 = 8;
/// The most ways in which one edge is tried, or one result is split.
const MOST_CASES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Values,
    Pieces,
    Nothing,
}

type State = (LocationId, Vec<Range>);

/// All that guards can tell of a state.
#[derive(PartialEq, Eq, Hash)]
struct Looks {
    location: LocationId,
    observed: Vec<Range>,
    invariant: Condition,
    offers: Vec<Offer>,
}

struct Exploration<'a> {
    scope: &'a Scope<'a>,
    component: &'a Component,
    number: usize,
    process: &'a Process,
    precisions: Vec<Precision>,
    /// For each variable, the values at which a piece begins.
    cuts: Vec<BTreeSet<i32>>,
    disturbs: Vec<bool>,
    states: Vec<State>,
    numbers: HashMap<State, usize>,
    labels: HashMap<(Option<PortId>, usize), usize>,
    /// Its moves join states, until they are merged into places.
    automaton: Automaton,
}

pub(super) fn automaton(
    scope: &Scope,
    number: usize,
    component: &Component,
    pulse: Pulse,
) -> Result<Automaton, Stopped> {
    let process = &scope.network.processes()[number];
    let mut precisions = vec![Precision::Values; component.cells.len()];
    loop {
        let (states, numbers, labels, automaton) = Default::default();
        let cuts = cuts(process, &component.cells);
        let disturbs = process.edges.iter().map(|edge| scope.disturbs(number, edge)).collect();
        let mut exploration = Exploration {
            scope,
            component,
            number,
            process,
            precisions,
            cuts,
            disturbs,
            states,
            numbers,
            labels,
            automaton,
        };
        if exploration.run(pulse)? {
            return Ok(exploration.automaton);
        }
        precisions = exploration.coarser();
    }
}

impl<'a> Exploration<'a> {
    /// Tells whether the states stayed few enough.
    fn run(&mut self, pulse: Pulse) -> Result<bool, Stopped> {
        let initial: Vec<_> =
            self.component.cells.iter().map(|cell| self.scope.slots[*cell].initial.into()).collect();
        for &location in &self.process.initial {
            let states = self.admit((location, initial.clone()), &mut Risk::None);
            self.automaton.initial.extend(states);
        }
        let (mut places, mut place_of) = (HashMap::new(), Vec::new());
        while let Some(state) = self.states.get(place_of.len()).cloned() {
            pulse()?;
            if self.states.len() > MOST_STATES + self.process.locations.len() {
                return Ok(false);
            }
            let (looks, risk) = self.expand(place_of.len(), &state);
            let known = &mut self.automaton.places;
            let place = *places.entry(looks).or_insert_with_key(|looks: &Looks| {
                let (invariant, offers) = (looks.invariant.clone(), looks.offers.clone());
                let lets_time_pass = self.process[state.0].kind == LocationKind::Normal;
                known.push(Place {
                    location: state.0,
                    lets_time_pass,
                    values: state.1.clone(),
                    invariant,
                    offers,
                    may_fault: false,
                });
                known.len() - 1
            });
            known[place].values.iter_mut().zip(state.1).for_each(|(all, one)| *all = all.hull(one));
            known[place].may_fault |= risk != Risk::None;
            place_of.push(place);
        }
        self.merge(&place_of);
        Ok(true)
    }

    fn merge(&mut self, place_of: &[usize]) {
        let Automaton { initial, moves, own_clocks, .. } = &mut self.automaton;
        initial.iter_mut().for_each(|state| *state = place_of[*state]);
        initial.sort_unstable();
        initial.dedup();
        for step in moves.iter_mut() {
            (step.source, step.target) = (place_of[step.source], place_of[step.target]);
        }
        moves.sort_unstable();
        moves.dedup();
        let first = self.scope.survey.first_clock();
        let own = self.component.own_clocks();
        own_clocks.extend(own.iter().map(|clock| i64::from(self.scope.slots[first + clock - 1].initial)));
    }

    fn coarser(self) -> Vec<Precision> {
        let variety =
            |cell: usize| self.states.iter().map(|state| state.1[cell]).collect::<HashSet<_>>().len();
        let varieties: Vec<_> = (0..self.precisions.len()).map(variety).collect();
        let most = varieties.iter().copied().max().unwrap_or(0);
        let coarsen = |(precision, variety): (&Precision, usize)| match precision {
            _ if 2 * variety <= most => *precision,
            Precision::Values => Precision::Pieces,
            _ => Precision::Nothing,
        };
        self.precisions.iter().zip(varieties).map(coarsen).collect()
    }

    fn machine(&self, (location, values): &State, locals: &'a Layout, bound: &[(usize, i32)]) -> Machine<'a> {
        let mut known: BTreeMap<_, _> =
            self.component.cells.iter().copied().zip(values.iter().copied()).collect();
        known.insert(self.scope.survey.first_location() + self.number, (location.index() as i32).into());
        Machine::new(self.scope, known, locals, bound)
    }

    fn invariant(&self, state: &State, risk: &mut Risk) -> Option<Condition> {
        let location = &self.process[state.0];
        let mut machine = self.machine(state, &location.locals, &[]);
        let invariant = machine.guard(&location.invariant);
        *risk = machine.risk.max(*risk);
        invariant.map(|invariant| self.localised(invariant))
    }

    fn localised(&self, condition: Condition) -> Condition {
        let bounds =
            condition.bounds.iter().map(|bound| bound.renamed(|clock| self.component.position(clock)));
        Condition { bounds: bounds.collect(), ..condition }
    }

    /// The numbers of the states that cover a result, short of those whose invariant is false.
    fn admit(&mut self, (location, values): State, risk: &mut Risk) -> Vec<usize> {
        let mut cases = 1;
        let mut pieces: Vec<_> =
            values.iter().enumerate().map(|(cell, value)| self.pieces(cell, *value)).collect();
        for own in &mut pieces {
            if cases * own.len() > MOST_CASES {
                *own = vec![own[0].hull(own[own.len() - 1])];
            }
            cases *= own.len();
        }
        let mut admitted = Vec::new();
        for picks in tuples(pieces.iter().map(Vec::len).collect()) {
            let state = (location, pieces.iter().zip(picks).map(|(own, pick)| own[pick]).collect());
            if self.invariant(&state, risk).is_some() {
                admitted.push(*self.numbers.entry(state).or_insert_with_key(|state| {
                    self.states.push(state.clone());
                    self.states.len() - 1
                }));
            }
        }
        admitted
    }

    /// Ascending ranges that cover `value`.
    fn pieces(&self, cell: usize, value: Range) -> Vec<Range> {
        let domain = self.scope.slots[self.component.cells[cell]].domain;
        match self.precisions[cell] {
            Precision::Values if value.size() <= FEW_VALUES => {
                (value.min..=value.max).map(Range::from).collect()
            }
            Precision::Nothing => vec![domain],
            _ => {
                let cuts = || self.cuts[cell].iter().filter(|cut| domain.min < **cut && **cut <= domain.max);
                let starts = [domain.min].into_iter().chain(cuts().copied());
                let pieces = starts.zip(cuts().map(|cut| cut - 1).chain([domain.max]));
                pieces
                    .map(|(min, max)| Range { min, max })
                    .filter(|piece| piece.meet(value).is_some())
                    .collect()
            }
        }
    }

    fn expand(&mut self, source: usize, state: &State) -> (Looks, Risk) {
        let mut risk = Risk::None;
        let invariant = self.invariant(state, &mut risk).unwrap_or_default();
        let mut offers = Vec::new();
        for &edge in &self.component.outgoing[state.0.index()] {
            for selection in selections(&self.process.edges[edge]) {
                if let Some(mut offer) = self.offer(state, edge, selection, &mut risk) {
                    let arrival = self.follow(source, state, &offer, &mut risk);
                    let given = || offer.guard.bounds.iter().chain(&invariant.bounds);
                    offer.arrival = arrival.map(|bounds| {
                        bounds.into_iter().filter(|bound| !given().any(|own| implies(*own, *bound))).collect()
                    });
                    offers.push(offer);
                }
            }
        }
        let cells = self.component.cells.iter().zip(&state.1);
        let observed =
            cells.filter(|(cell, _)| self.scope.slots[**cell].is_observed()).map(|(_, value)| *value);
        (Looks { location: state.0, observed: observed.collect(), invariant, offers }, risk)
    }

    fn offer(
        &mut self,
        state: &State,
        number: usize,
        selection: Vec<(usize, i32)>,
        risk: &mut Risk,
    ) -> Option<Offer> {
        let edge = &self.process.edges[number];
        let mut machine = self.machine(state, &edge.locals, &selection);
        let offered = machine.guard(&edge.guard).and_then(|guard| {
            Some((guard, edge.port.as_ref().map_or(Some((0, 0)), |port| machine.elements(port))?))
        });
        *risk = machine.risk.max(*risk);
        let (mut guard, (first, last)) = offered?;
        guard.is_partial |= first != last || selection.len() < edge.selects;
        let label = |element| {
            *self.labels.entry((edge.port.as_ref().map(|own| own.port), element)).or_insert_with(|| {
                self.automaton.labels.push((number, element));
                self.automaton.labels.len() - 1
            })
        };
        let labels = (first..=last).map(label).collect();
        Some(Offer { edge: number, selection, labels, guard: self.localised(guard), arrival: None })
    }

    /// Adds the moves of an offer, and gives its [`arrival`](Offer::arrival).
    fn follow(
        &mut self,
        source: usize,
        state: &State,
        offer: &Offer,
        risk: &mut Risk,
    ) -> Option<Vec<Difference>> {
        let (edge, component) = (&self.process.edges[offer.edge], self.component);
        let mut machine = self.machine(state, &edge.locals, &offer.selection);
        let inputs = edge.port.iter().flat_map(|own| &self.scope.inputs[own.port.index()]);
        inputs.for_each(|slot| machine.forget(*slot));
        let ends = machine.update(&edge.update);
        *risk = machine.risk.max(*risk);
        if !ends {
            return None;
        }
        // A partner may have set a shared clock before it is copied.
        for origin in machine.clocks.values_mut() {
            origin.take_if(|(clock, _)| component.position(*clock) > component.own_clocks);
        }
        let origin = |clock| machine.origin(clock).map(|(old, offset)| (component.position(old), offset));
        let origins: Vec<_> = component.own_clocks().iter().copied().map(origin).collect();
        let values = component.cells.iter().map(|cell| machine.slot(*cell)).collect();
        for target in self.admit((edge.target, values), risk) {
            for &label in &offer.labels {
                let (guard, origins) = (offer.guard.bounds.clone(), origins.clone());
                self.automaton.moves.push(Move { label, source, target, guard, origins });
            }
        }
        if self.disturbs[offer.edge] { None } else { self.arrival(machine, edge.target) }
    }

    /// The invariant of `target`, pulled back through the update that `machine` has run.
    fn arrival(&self, mut machine: Machine<'a>, target: LocationId) -> Option<Vec<Difference>> {
        machine
            .known
            .insert(self.scope.survey.first_location() + self.number, (target.index() as i32).into());
        machine.enter(&self.process[target].locals);
        let invariant = machine.guard(&self.process[target].invariant)?;
        let mut bounds = Vec::new();
        for bound in invariant.bounds {
            let ((left, plus), (right, minus)) = (machine.origin(bound.left)?, machine.origin(bound.right)?);
            let earlier = Difference::new(left, right, bound.bound - plus + minus, bound.is_strict);
            if earlier.truth() != Some(true) {
                bounds.push(earlier.renamed(|clock| self.component.position(clock)));
            }
        }
        (!invariant.is_partial && invariant.open.is_empty()).then_some(bounds)
    }
}

fn implies(a: Difference, b: Difference) -> bool {
    (a.left, a.right) == (b.left, b.right) && a.slack() <= b.slack()
}

/// Each choice of `select` values or, if there are too many, one that leaves them all open.
fn selections(edge: &Edge) -> Vec<Vec<(usize, i32)>> {
    let domains = &edge.locals.domains()[..edge.selects];
    let choices: Vec<_> =
        tuples(domains.iter().map(|domain| domain.size()).collect()).take(MOST_CASES + 1).collect();
    if choices.len() > MOST_CASES {
        return vec![Vec::new()];
    }
    let values = |picks: Vec<usize>| domains.iter().zip(picks).map(|(domain, pick)| domain.min + pick as i32);
    choices.into_iter().map(|picks| values(picks).enumerate().collect()).collect()
}

/// For each of `cells`, cuts on both sides of every constant that a guard combines it with.
fn cuts(process: &Process, cells: &[usize]) -> Vec<BTreeSet<i32>> {
    let mut cuts = vec![BTreeSet::new(); cells.len()];
    let invariants = process.locations.iter().map(|location| &location.invariant);
    for guard in process.edges.iter().map(|edge| &edge.guard).chain(invariants) {
        guard.walk_exprs(&mut |node| {
            if let ExprKind::Binary(_, a, b) = &node.kind
                && let (ExprKind::Read(place), ExprKind::Constant(constant))
                | (ExprKind::Constant(constant), ExprKind::Read(place)) = (&a.kind, &b.kind)
                && place.space == Space::Variables
                && let Ok(cell) = cells.binary_search(&place.offset)
            {
                cuts[cell].extend([*constant, constant.saturating_add(1)]);
            }
        });
    }
    cuts
}
