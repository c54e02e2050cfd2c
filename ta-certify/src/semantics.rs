//! The states of a network, and the delays and transitions between them.
//!
//! [`machine`] runs code. In a [`moment`] of a [`state`], each process makes its [`offer`]s, those that fit
//! together form a [`candidate`], and [`priority`] says which of these give way. [`delay`] lets time pass.

pub(crate) mod candidate;
pub(crate) mod delay;
pub(crate) mod fault;
pub(crate) mod machine;
pub(crate) mod moment;
pub(crate) mod offer;
pub(crate) mod priority;
pub(crate) mod refusal;
mod shortcuts;
pub(crate) mod state;
mod transition;

use ta_model::{Edge, EdgeId, Interaction, LocationId, Network, Process, Time, Transition, Urgency};

use self::moment::{Moment, Outcome};
use self::offer::tuples;
use self::shortcuts::Shortcuts;
use crate::{Fault, Refusal, RefusalKind, State, TimeLimit};

/// Takes a network through single delays and transitions.
///
/// The methods panic if they are given a state of another network.
///
/// ```
/// # use ta_model::{Comparison, Edge, Location, NetworkBuilder, Process};
/// # let mut builder = NetworkBuilder::new();
/// # let x = builder.clock("x");
/// # let mut process = Process::new("P");
/// # let idle = process.add_location(Location::new("Idle"));
/// # process.add_edge(Edge::new(idle, idle).with_guard(x.compare(Comparison::AtLeast, 2)).with_update(x.assign(0)));
/// # builder.add_process(process);
/// # let network = builder.build()?;
/// let semantics = ta_certify::Semantics::new(&network);
/// let start = semantics.initial_states().next().unwrap()?;
/// let later = semantics.delay(&start, 2.into())?;
/// let enabled = semantics.enabled(&later, 10);
/// assert_eq!(semantics.take(&later, &enabled[0])?, start);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Semantics<'a> {
    pub(crate) network: &'a Network,
    pub(crate) constants: Vec<i32>,
    /// The edges that leave each location of each process.
    pub(crate) outgoing: Vec<Vec<Vec<EdgeId>>>,
    /// For each port, whether it serves an interaction that can be urgent.
    urgent_ports: Vec<bool>,
    pub(crate) has_urgency: bool,
    pub(crate) has_priorities: bool,
    pub(crate) highest_rank: i32,
    pub(crate) shortcuts: Shortcuts,
}

impl<'a> Semantics<'a> {
    /// The semantics of `network`.
    pub fn new(network: &'a Network) -> Self {
        let (processes, interactions) = (network.processes(), network.interactions());
        let urgent_ports = urgent_ports(network);
        let has_levels = |each: &Interaction| each.level != 0 || !each.element_levels.is_empty();
        Self {
            network,
            constants: network.constants().initial_values(),
            outgoing: processes.iter().map(edges_by_source).collect(),
            has_urgency: urgent_ports.contains(&true) || urgent_edges(network).next().is_some(),
            urgent_ports,
            has_priorities: !network.priority_rules().is_empty()
                || interactions.iter().any(has_levels)
                || processes.iter().any(|process| process.rank != 0),
            highest_rank: processes.iter().map(|process| process.rank).max().unwrap_or(0),
            shortcuts: Shortcuts::new(network),
        }
    }

    /// Each combination of initial locations whose invariants hold, or the fault of reading them.
    pub fn initial_states(&self) -> impl Iterator<Item = Result<State, Fault>> {
        let processes = self.network.processes();
        tuples(processes.iter().map(|process| process.initial.len()).collect()).filter_map(|picks| {
            let locations = processes.iter().zip(picks).map(|(process, pick)| process.initial[pick]);
            match self.start(locations.collect()) {
                Ok(state) => Some(Ok(state)),
                Err(refusal) => refusal.fault.map(|fault| Err(*fault)),
            }
        })
    }

    /// The initial state with these locations.
    pub fn start(&self, locations: Vec<LocationId>) -> Result<State, Refusal> {
        let processes = self.network.processes();
        let are_initial = locations.len() == processes.len()
            && processes.iter().zip(&locations).all(|(process, at)| process.initial.contains(at));
        RefusalKind::Start.unless(are_initial, "the processes do not start in initial locations")?;
        let values = State::new(self.network, locations);
        match self.at(&values).arrive(values.clone()) {
            Outcome::State(state) => Ok(state),
            Outcome::Fault(fault) => Err(fault.into()),
            Outcome::Breach(breach, _) => Err(RefusalKind::Start
                .because(format!("{} is false at the start", breach.describe(self.network)))),
        }
    }

    /// The state after a delay, if that is permitted.
    pub fn delay(&self, state: &State, delay: Time) -> Result<State, Refusal> {
        RefusalKind::Delay.unless(delay >= Time::ZERO, "a delay is negative")?;
        if delay == Time::ZERO {
            return Ok(state.clone());
        }
        let later = state.after(delay);
        let later = later.ok_or_else(|| RefusalKind::Precision.because("the clock values get too long"))?;
        // Invariants are convex, so without urgent transitions nothing happens between the two ends.
        let is_plainly_permitted = !self.has_urgency
            && self.at(state).urgency().is_none()
            && self.at(&later).broken_invariant().is_none();
        if !is_plainly_permitted && let Some(limit) = self.at(state).limit_within(delay) {
            return Err(RefusalKind::Delay.because(format!("a delay of {delay} is too long: {limit}")));
        }
        Ok(later)
    }

    /// What bounds the delays from a state, if anything does.
    pub fn time_limit(&self, state: &State) -> Option<TimeLimit> {
        self.at(state).wait(|_, _| None::<()>).err()?
    }

    /// The first `limit` transitions that can be taken without waiting. Those that fault are among them.
    pub fn enabled(&self, state: &State, limit: usize) -> Vec<Transition> {
        self.at(state).enabled(limit)
    }

    /// The state after a transition, if that can be taken and does not fault.
    pub fn take(&self, state: &State, transition: &Transition) -> Result<State, Refusal> {
        self.at(state).take(transition)
    }

    /// What makes a state faulty, if anything does.
    pub fn fault(&self, state: &State) -> Option<Fault> {
        self.at(state).fault().map(|fault| *fault)
    }

    /// Whether no transition is possible, now or after any permitted delay.
    pub fn is_deadlock(&self, state: &State) -> bool {
        self.at(state).is_deadlock()
    }

    pub(crate) fn at<'m>(&'m self, state: &'m State) -> Moment<'m> {
        Moment::new(self, state)
    }

    /// Whether an edge can be part of a candidate that stops time.
    pub(crate) fn may_be_urgent(&self, edge: &Edge) -> bool {
        edge.urgency != Urgency::Lazy
            || edge.port.as_ref().is_some_and(|own| self.urgent_ports[own.port.index()])
    }
}

impl Moment<'_> {
    pub(crate) fn enabled(&self, limit: usize) -> Vec<Transition> {
        let Ok(order) = self.order() else { return Vec::new() };
        let offers = self.offers(|_| true);
        let mut enabled = Vec::new();
        self.find_team(
            &offers,
            |_, _| true,
            |team| {
                if self.superior(&offers, &order, team.standing).is_none() {
                    let possible = team.candidates().filter(|candidate| self.fire(candidate).is_possible());
                    enabled
                        .extend(possible.take(limit - enabled.len()).map(|candidate| candidate.transition()));
                }
                (enabled.len() == limit).then_some(())
            },
        );
        enabled
    }
}

fn edges_by_source(process: &Process) -> Vec<Vec<EdgeId>> {
    let mut outgoing = vec![Vec::new(); process.locations.len()];
    for (index, edge) in process.edges.iter().enumerate() {
        outgoing[edge.source.index()].push(EdgeId::new(index));
    }
    outgoing
}

fn urgent_edges(network: &Network) -> impl Iterator<Item = &Edge> {
    network.processes().iter().flat_map(|process| &process.edges).filter(|edge| edge.urgency != Urgency::Lazy)
}

fn urgent_ports(network: &Network) -> Vec<bool> {
    let mut has_urgent_edge = vec![false; network.ports().len()];
    for offered in urgent_edges(network).filter_map(|edge| edge.port.as_ref()) {
        has_urgent_edge[offered.port.index()] = true;
    }
    let mut urgent = vec![false; network.ports().len()];
    for interaction in network.interactions() {
        let ports = || interaction.parties.iter().map(|party| party.port.index());
        if interaction.urgency != Urgency::Lazy || ports().any(|port| has_urgent_edge[port]) {
            ports().for_each(|port| urgent[port] = true);
        }
    }
    urgent
}
