//! The zone graph of each automaton on its own, with or without history clocks.
//!
//! Widening only adds valuations, so any ceiling gives an invariant. A high one tells more, and a low
//! one is tried if that takes too many zones.

use std::collections::VecDeque;

use ta_certify::abstraction::{Automaton, Difference, Gate, Move, Obligation, Pulse, Stopped, Timing};
use ta_dbm::{Bound, Ceiling, ClockBounds, Constraint, Extrapolation, Origin, Overflow};

type Zone = ta_dbm::Zone<i64>;

/// An automaton with more clocks than this gets no zones.
const MOST_CLOCKS: usize = 20;
/// How many zones an automaton may have beyond two for each place.
const MOST_ZONES: usize = 300;

struct Graph<'a> {
    automaton: &'a Automaton,
    has_history: bool,
    ceiling: i64,
    ceilings: ClockBounds<i64>,
    zones: Vec<Vec<Zone>>,
    waiting: VecDeque<(usize, Zone)>,
    gaps: Vec<i64>,
}

pub(crate) fn timings(
    obligation: &Obligation,
    has_history: bool,
    pulse: Pulse,
) -> Result<Vec<Timing>, Stopped> {
    let automata = &obligation.net.automata;
    let asked = obligation.formula.gates().iter().filter_map(|gate| match gate {
        Gate::Bound(bound) if bound.left <= obligation.clocks() => Some(bound.bound.abs()),
        _ => None,
    });
    let highest = automata.iter().map(greatest_constant).chain(asked).max().unwrap_or(0);
    let mut timings = Vec::new();
    for (number, automaton) in
        automata.iter().enumerate().filter(|(_, own)| has_history || !own.own_clocks.is_empty())
    {
        let mut ceilings = vec![highest, greatest_constant(automaton)];
        ceilings.dedup();
        pulse()?;
        let explore = |ceiling| Graph::explore(number, automaton, has_history, ceiling).ok().flatten();
        timings.extend(ceilings.into_iter().find_map(explore));
    }
    Ok(timings)
}

fn greatest_constant(automaton: &Automaton) -> i64 {
    let invariants = automaton.places.iter().flat_map(|place| place.bounds());
    let bounds = automaton.moves.iter().flat_map(|step| &step.guard).chain(invariants);
    bounds.map(|bound| bound.bound.abs()).max().unwrap_or(0)
}

impl<'a> Graph<'a> {
    /// `None` if there are too many clocks or zones.
    fn explore(
        number: usize,
        automaton: &'a Automaton,
        has_history: bool,
        ceiling: i64,
    ) -> Result<Option<Timing>, Overflow> {
        let clocks = automaton.own_clocks.len() + if has_history { 1 + automaton.labels.len() } else { 0 };
        if clocks > MOST_CLOCKS {
            return Ok(None);
        }
        let mut ceilings = ClockBounds::new();
        (0..clocks).try_for_each(|_| ceilings.push(Ceiling::At(ceiling), Ceiling::At(ceiling)))?;
        let gaps = vec![ceiling; if has_history { automaton.labels.len() } else { 0 }];
        let zones = vec![Vec::new(); automaton.places.len()];
        let mut graph =
            Self { automaton, has_history, ceiling, ceilings, zones, waiting: VecDeque::new(), gaps };
        let mut leaving = vec![Vec::new(); automaton.places.len()];
        automaton.moves.iter().for_each(|step| leaving[step.source].push(step));

        automaton.initial.iter().try_for_each(|place| graph.enter(*place, graph.start(clocks)?))?;
        let mut zones_left = MOST_ZONES + 2 * automaton.places.len();
        while let Some((place, zone)) = graph.waiting.pop_front() {
            if graph.zones[place].contains(&zone) {
                zones_left -= 1;
                if zones_left == 0 {
                    return Ok(None);
                }
                leaving[place].iter().try_for_each(|step| graph.follow(step, zone.clone()))?;
            }
        }
        let zones = graph.zones.iter().map(|zones| zones.iter().map(differences).collect()).collect();
        Ok(Some(Timing {
            automaton: number,
            history: has_history.then_some(ceiling),
            zones,
            gaps: graph.gaps,
        }))
    }

    fn history_clock(&self, label: usize) -> usize {
        self.automaton.own_clocks.len() + 2 + label
    }

    fn start(&self, clocks: usize) -> Result<Zone, Overflow> {
        let mut zone = Zone::zero(1 + clocks);
        for (clock, value) in (1..).zip(&self.automaton.own_clocks) {
            zone.assign(clock, Origin::constant(*value))?;
        }
        for clock in self.history_clock(0)..=clocks {
            zone.free(clock);
            zone.constrain(Constraint::new(0, clock, Bound::new(-self.ceiling, true)?))?;
        }
        Ok(zone)
    }

    /// Applies the bounds that speak of own clocks only, and tells whether anything is left.
    fn restrict(&self, zone: &mut Zone, bounds: &[Difference]) -> Result<bool, Overflow> {
        for own in bounds.iter().filter(|own| own.left.max(own.right) <= self.automaton.own_clocks.len()) {
            if own.left != own.right
                && !zone.constrain(Constraint::new(
                    own.left,
                    own.right,
                    Bound::new(own.bound, own.is_strict)?,
                ))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn follow(&mut self, step: &Move, mut zone: Zone) -> Result<(), Overflow> {
        if !self.restrict(&mut zone, self.automaton.places[step.source].bounds())?
            || !self.restrict(&mut zone, &step.guard)?
        {
            return Ok(());
        }
        let mut origins: Vec<_> = (1..zone.dimension()).map(Origin::clock).collect();
        for (origin, own) in origins.iter_mut().zip(&step.origins) {
            *origin = own.map_or(Origin::constant(0), |(clock, offset)| Origin { clock, offset });
        }
        if self.has_history {
            let clock = self.history_clock(step.label);
            self.gaps[step.label] = self.gaps[step.label].min(-zone.bound(0, clock).constant());
            origins[clock - 1] = Origin::constant(0);
        }
        let mut next = Zone::zero(1);
        next.assign_from(&zone, &origins)?;
        (1..).zip(&step.origins).filter(|(_, own)| own.is_none()).for_each(|(clock, _)| next.free(clock));
        self.enter(step.target, next)
    }

    fn enter(&mut self, number: usize, mut zone: Zone) -> Result<(), Overflow> {
        let place = &self.automaton.places[number];
        if !self.restrict(&mut zone, place.bounds())? {
            return Ok(());
        }
        if place.lets_time_pass {
            zone.up();
            self.restrict(&mut zone, place.bounds())?;
        }
        let known = &mut self.zones[number];
        if !known.iter().any(|other| zone.is_subset_of(other)) {
            zone.extrapolate(Extrapolation::Max, &self.ceilings)?;
            known.retain(|other| !other.is_subset_of(&zone));
            known.push(zone.clone());
            self.waiting.push_back((number, zone));
        }
        Ok(())
    }
}

fn differences(zone: &Zone) -> Vec<Difference> {
    let plain = |own: Constraint<i64>| {
        Difference::new(own.left, own.right, own.bound.constant(), own.bound.is_strict())
    };
    zone.minimal_graph().into_iter().map(plain).collect()
}
