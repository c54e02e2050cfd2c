//! Sites: the locations and data of a state, and what they demand of the clocks and of time.
//!
//! The interpreter needs no change to tell how a transition sets clocks. In a site, clock `i` holds
//! the value `i << TAG`. Updates only copy clocks and add to them, so afterwards the high bits of
//! each clock name its origin, and the low bits are the offset.

use ta_model::{
    ClockConstraint, Comparison, Conjunct, Guard, InteractionId, LocationId, LocationKind, Network, Place,
    Quorum, Urgency,
};

use super::{Constraint, MAX_CONSTANT, Origin, Union, Zone};
use crate::certificate::Rejection;
use crate::semantics::fault::Evaluated;
use crate::semantics::machine::Machine;
use crate::semantics::moment::Moment;
use crate::semantics::offer::tuples;
use crate::semantics::state::Clock;
use crate::{Fault, FaultKind, Semantics, State};

const TAG: u32 = 64;

/// A network, and the clocks that its zones have.
pub(crate) struct Space<'a> {
    pub(crate) semantics: Semantics<'a>,
    /// The clocks of the network, after clock 0 and before the observer if there is one.
    pub(crate) size: usize,
    /// For each port, the interactions to look at when it is offered. An interaction is listed under
    /// one port that it cannot do without or, if there is none, under all its ports.
    pub(super) heralded: Vec<Vec<InteractionId>>,
}

/// Where a guard or an invariant holds or faults. Its parts are read left to right, so a fault is
/// met wherever the clock constraints before it hold.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) fault: Option<Box<Fault>>,
}

/// A state without its clock values.
#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub(crate) space: &'a Space<'a>,
    pub(crate) state: State,
    pub(crate) invariant: Vec<Constraint>,
    /// Whether a process is in an urgent or committed location.
    is_frozen: bool,
    stopped: Vec<usize>,
}

/// A site, and how the clocks were set on the way there.
#[derive(Clone)]
pub(crate) struct Arrival<'a> {
    pub(crate) site: Site<'a>,
    pub(crate) origins: Vec<Origin>,
}

/// The part of a zone from which some updates are possible, and what comes of them there.
pub(crate) type Landing<'a> = (Zone, Evaluated<Arrival<'a>>);

impl<'a> Space<'a> {
    /// With an observer there is one more clock, which the network neither reads nor sets.
    pub(crate) fn new(network: &'a Network, has_observer: bool) -> Self {
        let mut heralded = vec![Vec::new(); network.ports().len()];
        for (index, interaction) in network.interactions().iter().enumerate() {
            let needed = interaction.parties.iter().find(|party| party.quorum == Quorum::One);
            let heralds = needed.map_or(&interaction.parties[..], std::slice::from_ref);
            heralds.iter().for_each(|party| heralded[party.port.index()].push(InteractionId::new(index)));
        }
        let size = 1 + network.clocks().len() + usize::from(has_observer);
        Self { semantics: Semantics::new(network), size, heralded }
    }

    /// Each way to start, as a transition from the zone in which all clocks are zero.
    pub(crate) fn starts(&'a self) -> impl Iterator<Item = Landing<'a>> {
        let processes = self.semantics.network.processes();
        tuples(processes.iter().map(|process| process.initial.len()).collect()).filter_map(|picks| {
            self.start(processes.iter().zip(picks).map(|(process, pick)| process.initial[pick]).collect())
        })
    }

    pub(crate) fn start(&'a self, locations: Vec<LocationId>) -> Option<Landing<'a>> {
        self.land(State::new(self.semantics.network, locations), Zone::zero(self.size))
    }

    /// The site of these values, unless its invariants fault or fail whatever the clocks are.
    pub(crate) fn site(&'a self, locations: Vec<LocationId>, variables: Vec<i32>) -> Option<Site<'a>> {
        let clocks = vec![Clock::FIXED_AT_ZERO; self.semantics.network.clocks().len()];
        let (site, holds) = self.read(State { locations, variables, clocks, ticks_per_unit: 1 });
        (holds == Ok(true)).then_some(site)
    }

    /// Judges the values that the updates of a transition from `zone` have left.
    pub(super) fn land(&'a self, state: State, zone: Zone) -> Option<Landing<'a>> {
        let origins = match self.origins(&state) {
            Ok(origins) => origins,
            Err(fault) => return Some((zone, Err(fault))),
        };
        let (site, holds) = self.read(state);
        let arrival = Arrival { site, origins };
        match (holds, self.semantics.network.asserts_invariants()) {
            (Ok(true), true) => Some((zone, Ok(arrival))),
            (Ok(false), true) => Some((zone, Err(broken_assertion()))),
            (Err(fault), true) => Some((zone, Err(fault))),
            (Ok(false), false) => None,
            (holds, false) => Some((zone.and(&arrival.precondition())?, holds.map(|_| arrival))),
        }
    }

    fn origins(&self, state: &State) -> Evaluated<Vec<Origin>> {
        let mut origins: Vec<_> = (0..self.size).map(|clock| Origin { clock, offset: 0 }).collect();
        for (origin, clock) in origins[1..].iter_mut().zip(&state.clocks) {
            let offset = clock.ticks & ((1 << TAG) - 1);
            if offset > MAX_CONSTANT.into() {
                return Err(Fault::unsupported(&format_args!("the clock value {offset}")));
            }
            *origin = Origin { clock: (clock.ticks >> TAG) as usize, offset: offset as i64 };
        }
        Ok(origins)
    }

    /// Reads the invariants in process order. Unless they can hold, the site has those read so far.
    fn read(&'a self, mut state: State) -> (Site<'a>, Evaluated<bool>) {
        (1..).zip(&mut state.clocks).for_each(|(number, clock)| clock.ticks = number << TAG);
        let (mut invariant, mut stopped, mut holds) = (Vec::new(), Vec::new(), Ok(true));
        let moment = self.semantics.at(&state);
        let locations = moment.processes().map(|process| moment.location(process));
        let is_frozen = locations.clone().any(|location| location.kind != LocationKind::Normal);
        for location in locations.filter(|location| !location.invariant.conjuncts.is_empty()) {
            let mut machine = moment.machine(&location.locals, &[]);
            holds = machine.collect(&location.invariant, &mut invariant);
            stopped.extend(machine.stopped.iter().map(|cell| cell + 1));
            if holds != Ok(true) {
                break;
            }
        }
        (Site { space: self, state, invariant, is_frozen, stopped }, holds)
    }
}

fn broken_assertion() -> Box<Fault> {
    Fault::new(FaultKind::Assertion, "an invariant that the model asserts is false".into())
}

impl Arrival<'_> {
    /// What the clocks must satisfy beforehand for the invariants to hold afterwards.
    fn precondition(&self) -> Vec<Constraint> {
        self.site.invariant.iter().map(|constraint| constraint.before(&self.origins)).collect()
    }

    /// The valuations on arriving from a zone where that is possible.
    pub(crate) fn from(&self, zone: &Zone) -> Evaluated<Zone> {
        let entry = zone.image(&self.origins);
        if entry.satisfies(&self.site.invariant) { Ok(entry) } else { Err(broken_assertion()) }
    }
}

impl<'a> Site<'a> {
    pub(crate) fn moment(&self) -> Moment<'_> {
        self.space.semantics.at(&self.state)
    }

    /// The valuations of `zone` and those after the delays that the locations and invariants permit.
    pub(crate) fn horizon(&self, zone: &Zone) -> Zone {
        let future = (!self.is_frozen).then(|| zone.clone().future(&self.stopped).and(&self.invariant));
        future.flatten().unwrap_or_else(|| zone.clone())
    }

    /// The parts of `scope` from which no time can pass, invariants aside.
    pub(crate) fn urgent(&self, scope: &Zone) -> Result<Vec<Zone>, Rejection> {
        let semantics = &self.space.semantics;
        if self.is_frozen || !semantics.has_urgency {
            return Ok(Vec::from_iter(self.is_frozen.then(|| scope.clone())));
        }
        let (offers, mut parts) = (self.offers(|edge| semantics.may_be_urgent(edge)), Vec::new());
        for team in self.teams(&offers, scope)? {
            let shared = team.interaction.map(|id| semantics.network[id].urgency);
            match team.members.iter().map(|offer| offer.edge.urgency).chain(shared).max() {
                None | Some(Urgency::Lazy) => {}
                Some(Urgency::Delayable) => {
                    let bounds = team.guards().flat_map(|guard| &guard.constraints);
                    for deadline in bounds.filter(|bound| bound.is_deadline() && !bound.is_strict()) {
                        parts.extend(team.zone.clone().and(&[deadline.imminent().negated()]));
                    }
                }
                Some(_) => parts.push(team.zone),
            }
        }
        Ok(parts)
    }

    /// The valuations of `zone` and those after the permitted delays that none of `barriers` bars.
    pub(crate) fn after_delay(&self, zone: &Zone, barriers: &[Zone]) -> Result<Union, Rejection> {
        let horizon = self.horizon(zone);
        if self.is_frozen {
            return Ok(horizon.into());
        }
        let barriers = [&self.urgent(&horizon)?, barriers].concat();
        if barriers.is_empty() {
            return Ok(horizon.into());
        } else if barriers.iter().any(|barrier| zone.satisfies(&barrier.constraints())) {
            return Ok(zone.clone().into());
        }
        self.require_running_clocks()?;
        Ok(Union::after_delay(zone, &barriers).and(&self.invariant))
    }

    /// Whatever follows single delays, and not only their hull, needs all clocks to run alike.
    pub(crate) fn require_running_clocks(&self) -> Result<(), Rejection> {
        match self.stopped.is_empty() || self.is_frozen {
            true => Ok(()),
            false => {
                Err(Rejection::Undecided("stopwatches can be checked in plain safety proofs only".into()))
            }
        }
    }
}

impl Machine<'_> {
    /// Where a guard holds or faults, unless it fails whatever the clocks are.
    pub(super) fn read(&mut self, guard: &Guard) -> Option<Reading> {
        let mut constraints = Vec::new();
        let holds = self.collect(guard, &mut constraints);
        (holds != Ok(false)).then(|| Reading { constraints, fault: holds.err() })
    }

    /// Appends the clock constraints of a guard, up to a part that the data makes fail or fault.
    fn collect(&mut self, guard: &Guard, constraints: &mut Vec<Constraint>) -> Evaluated<bool> {
        for part in &guard.conjuncts {
            let may_hold = match part {
                Conjunct::Clock(constraint) => self.translate(constraint, constraints).map(|()| true)?,
                Conjunct::When(condition, inner) => {
                    !self.holds(condition)? || self.collect(inner, constraints)?
                }
                data => self.part_holds(data)?,
            };
            if !may_hold {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn translate(
        &mut self,
        written: &ClockConstraint,
        into: &mut Vec<Constraint>,
    ) -> Evaluated<()> {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        let mut number = |clock: &Place| self.address(clock).map(|address| address.cell + 1);
        let (left, right) = (number(&written.left)?, written.right.as_ref().map_or(Ok(0), number)?);
        let (bound, comparison) = (i64::from(self.value(&written.bound)?), written.comparison);
        if !matches!(comparison, AtLeast | Greater) {
            into.push(Constraint::new(left, right, bound, comparison == Less));
        }
        if !matches!(comparison, AtMost | Less) {
            into.push(Constraint::new(right, left, -bound, comparison == Greater));
        }
        Ok(())
    }
}
