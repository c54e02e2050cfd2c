//! Checks that the zones of an automaton hold its start, and whatever its moves and delays lead to.

use super::constraints;
use crate::abstraction::{Automaton, Difference, Move, Net, Timing};
use crate::certificate::{Constraint, GoOn, Rejection};
use crate::symbolic::{Origin, Zone};

/// No prover needs more, and a matrix grows with their square.
const MOST_CLOCKS: usize = 64;

struct Audit<'a> {
    automaton: &'a Automaton,
    timing: &'a Timing,
    /// The number of clocks, counting clock 0.
    size: usize,
}

pub(super) fn check(net: &Net, timing: &Timing, go_on: GoOn) -> Result<(), Rejection> {
    let blame = |why: &str| format!("the zones of automaton {} {why}", timing.automaton);
    let audit = Audit::new(net, timing).ok_or_else(|| Rejection::Refused(blame("do not fit this model")))?;
    let holds_start = audit.automaton.initial.iter().all(|place| audit.covers(*place, audit.start()));
    Rejection::unless(holds_start, || blame("miss its start"))?;
    for step in &audit.automaton.moves {
        go_on()?;
        let is_closed = timing.zones[step.source].iter().all(|zone| audit.follows(step, zone));
        Rejection::unless(is_closed, || {
            blame(&format!("are not closed under a move from place {}", step.source))
        })?;
    }
    Ok(())
}

impl<'a> Audit<'a> {
    fn new(net: &'a Net, timing: &'a Timing) -> Option<Self> {
        let automaton = net.automata.get(timing.automaton)?;
        let labels = timing.history.map(|_| automaton.labels.len());
        let size = 1 + automaton.own_clocks.len() + labels.map_or(0, |labels| 1 + labels);
        let fits = size <= MOST_CLOCKS
            && timing.zones.len() == automaton.places.len()
            && timing.gaps.len() == labels.unwrap_or(0)
            && timing.zones.iter().flatten().flatten().all(|own| own.left.max(own.right) < size);
        fits.then_some(Self { automaton, timing, size })
    }

    fn history_clock(&self, label: usize) -> usize {
        self.automaton.own_clocks.len() + 2 + label
    }

    fn start(&self) -> Option<Zone> {
        let values = self.automaton.own_clocks.iter().copied().chain(self.timing.history.map(|_| 0));
        let exactly = |(clock, value): (usize, i64)| {
            [Constraint::new(clock, 0, value, false), Constraint::new(0, clock, -value, false)]
        };
        let mut bounds: Vec<_> = (1..).zip(values).flat_map(exactly).collect();
        if let Some(lead) = self.timing.history {
            bounds.extend(
                (self.history_clock(0)..self.size).map(|clock| Constraint::new(0, clock, -lead, true)),
            );
        }
        Zone::universe(self.size).and(&bounds)
    }

    /// Of the automaton's bounds, those on its own clocks.
    fn own(&self, bounds: &[Difference]) -> Vec<Constraint> {
        constraints(bounds.iter().filter(|own| own.left.max(own.right) <= self.automaton.own_clocks.len()))
    }

    /// Whether one zone of a place holds all that arriving there in `entry` and waiting leads to.
    fn covers(&self, number: usize, entry: Option<Zone>) -> bool {
        let place = &self.automaton.places[number];
        let invariant = self.own(place.bounds());
        let wait =
            |zone: Zone| if place.lets_time_pass { zone.future(&[]).and(&invariant) } else { Some(zone) };
        let reach = entry.and_then(|zone| zone.and(&invariant)).and_then(wait);
        reach.is_none_or(|reach| {
            self.timing.zones[number].iter().any(|zone| reach.satisfies(&constraints(zone)))
        })
    }

    fn follows(&self, step: &Move, zone: &[Difference]) -> bool {
        let bounds =
            [constraints(zone), self.own(self.automaton.places[step.source].bounds()), self.own(&step.guard)];
        let Some(enabled) = Zone::universe(self.size).and(&bounds.concat()) else { return true };
        let mut origins: Vec<_> = (0..self.size).map(|clock| Origin { clock, offset: 0 }).collect();
        for (origin, own) in origins[1..].iter_mut().zip(&step.origins) {
            (origin.clock, origin.offset) = own.unwrap_or_default();
        }
        if let Some(gap) = self.timing.gaps.get(step.label) {
            let clock = self.history_clock(step.label);
            if !enabled.satisfies(&[Constraint::new(0, clock, -gap, false)]) {
                return false;
            }
            origins[clock].clock = 0;
        }
        let is_known = |clock: usize| clock == 0 || step.origins.get(clock - 1) != Some(&None);
        let mut after = enabled.image(&origins).constraints();
        after.retain(|own| is_known(own.left) && is_known(own.right));
        self.covers(step.target, Zone::universe(self.size).and(&after))
    }
}
