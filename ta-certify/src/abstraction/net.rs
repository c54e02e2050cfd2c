//! The Petri net of a network, in factored form.
//!
//! A transition of the net is a [`Joint`] with one move for each party. Their product is never built:
//! a channel with n senders and n receivers has size 2n.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use ta_model::{InteractionId, Network, PortId, Quorum};

use super::automaton::{Automaton, Place};
use super::scope::Scope;
use super::{Pulse, Stopped, exploration, likeness};

/// A process, as an instance of an automaton.
#[derive(Debug, Default)]
pub struct Component {
    /// Its position in [`Net::automata`].
    pub automaton: usize,
    /// Its places in the net, in the automaton's order.
    pub places: Range<usize>,
    /// Its actions in the net, one for each label.
    pub actions: Range<usize>,
    /// The variables that it owns, ascending.
    pub(super) cells: Vec<usize>,
    /// 0, its own clocks and then its shared ones, each ascending and counted from 1.
    pub(super) clocks: Vec<usize>,
    pub(super) own_clocks: usize,
    /// The edges that leave each location.
    pub(super) outgoing: Vec<Vec<usize>>,
}

impl Component {
    fn new(scope: &Scope, number: usize) -> Self {
        let (survey, process) = (&scope.survey, &scope.network.processes()[number]);
        let is_own = |slot: &&usize| scope.slots[**slot].owner() == Some(number);
        let (slots, first_clock) = (scope.named[number].iter(), survey.first_clock());
        let cells = slots.clone().filter(|slot| **slot < survey.first_location()).filter(is_own).copied();
        let (own, shared): (Vec<usize>, Vec<usize>) =
            slots.filter(|slot| **slot >= first_clock).partition(is_own);
        let clocks = [0].into_iter().chain(own.iter().chain(&shared).map(|slot| *slot - first_clock + 1));
        let mut outgoing = vec![Vec::new(); process.locations.len()];
        process.edges.iter().enumerate().for_each(|(edge, own)| outgoing[own.source.index()].push(edge));
        Self {
            cells: cells.collect(),
            clocks: clocks.collect(),
            own_clocks: own.len(),
            outgoing,
            ..Self::default()
        }
    }

    /// The clocks that it owns, counted from 1.
    pub fn own_clocks(&self) -> &[usize] {
        &self.clocks[1..=self.own_clocks]
    }

    /// What the automaton calls a clock that the process names.
    pub(super) fn position(&self, clock: usize) -> usize {
        let (own, shared) = self.clocks.split_at(self.own_clocks + 1);
        own.binary_search(&clock)
            .unwrap_or_else(|_| own.len() + shared.partition_point(|other| *other < clock))
    }
}

/// What one process can do on one element of a port, or alone.
#[derive(Debug)]
pub struct Action {
    /// The process.
    pub process: usize,
    /// The port, unless it fires alone.
    pub port: Option<PortId>,
    /// The sources and targets of its moves, as places of the net.
    pub arcs: Vec<(usize, usize)>,
}

/// One side of a [`Joint`].
#[derive(Debug)]
pub struct Party {
    /// One of these takes part.
    pub actions: Vec<usize>,
    /// Whether none may.
    pub is_optional: bool,
}

/// An element of an interaction, or the edges of a process that fire alone.
#[derive(Debug)]
pub struct Joint {
    /// The interaction.
    pub interaction: Option<InteractionId>,
    /// In the interaction's order. Each that is not optional has some arc.
    pub parties: Vec<Party>,
}

impl Joint {
    /// The actions of all parties.
    pub fn actions(&self) -> impl Iterator<Item = usize> {
        self.parties.iter().flat_map(|party| &party.actions).copied()
    }

    /// The parties that are not optional.
    pub fn required(&self) -> impl Iterator<Item = &Party> {
        self.parties.iter().filter(|party| !party.is_optional)
    }
}

/// A net that can follow every run of a network.
#[derive(Debug, Default)]
pub struct Net {
    /// One for each type of component.
    pub automata: Vec<Automaton>,
    /// One for each process.
    pub components: Vec<Component>,
    /// For each place, its process.
    pub owners: Vec<usize>,
    /// Those of all processes.
    pub actions: Vec<Action>,
    /// The ways in which actions fire together.
    pub joints: Vec<Joint>,
}

impl Net {
    pub(super) fn new(scope: &Scope, pulse: Pulse) -> Result<Self, Stopped> {
        let (mut net, mut types) = (Self::default(), HashMap::new());
        // For each port, the actions on each element.
        let mut offered = vec![BTreeMap::<usize, Vec<usize>>::new(); scope.network.ports().len()];
        for (number, process) in scope.network.processes().iter().enumerate() {
            pulse()?;
            let mut component = Component::new(scope, number);
            component.automaton = *types.entry(likeness::key(scope, number)).or_insert(net.automata.len());
            if component.automaton == net.automata.len() {
                net.automata.push(exploration::automaton(scope, number, &component, pulse)?);
            }
            let automaton = &net.automata[component.automaton];
            let (first_place, first_action) = (net.owners.len(), net.actions.len());
            net.owners.extend(automaton.places.iter().map(|_| number));
            for &(edge, element) in &automaton.labels {
                let (action, port) =
                    (net.actions.len(), process.edges[edge].port.as_ref().map(|own| own.port));
                net.actions.push(Action { process: number, port, arcs: Vec::new() });
                match port {
                    Some(port) => offered[port.index()].entry(element).or_default().push(action),
                    None => {
                        net.joints.push(Joint { interaction: None, parties: vec![Party::of(vec![action])] })
                    }
                }
            }
            for step in &automaton.moves {
                let arc = (first_place + step.source, first_place + step.target);
                net.actions[first_action + step.label].arcs.push(arc);
            }
            (component.places, component.actions) =
                (first_place..net.owners.len(), first_action..net.actions.len());
            net.components.push(component);
        }
        net.actions.iter_mut().for_each(|action| action.arcs.dedup());
        net.add_interactions(scope.network, &offered);
        Ok(net)
    }

    fn add_interactions(&mut self, network: &Network, offered: &[BTreeMap<usize, Vec<usize>>]) {
        for (number, interaction) in network.interactions().iter().enumerate() {
            let on = |party: &ta_model::Party| &offered[party.port.index()];
            let elements: BTreeSet<_> =
                interaction.parties.iter().flat_map(|party| on(party).keys()).collect();
            for element in elements {
                let mut parties = Vec::new();
                for party in &interaction.parties {
                    let actions = on(party).get(element).cloned().unwrap_or_default();
                    match party.quorum {
                        Quorum::One => parties.push(Party::of(actions)),
                        _ => parties.extend(
                            actions.into_iter().map(|own| Party { actions: vec![own], is_optional: true }),
                        ),
                    }
                }
                self.joints.push(Joint { interaction: Some(InteractionId::new(number)), parties });
            }
        }
        let can_move =
            |party: &Party| party.actions.iter().any(|action| !self.actions[*action].arcs.is_empty());
        self.joints.retain(|joint| joint.required().all(can_move));
    }

    /// The automaton of a process.
    pub fn automaton(&self, process: usize) -> &Automaton {
        &self.automata[self.components[process].automaton]
    }

    /// What a place of the net stands for.
    pub fn place(&self, place: usize) -> &Place {
        let process = self.owners[place];
        &self.automaton(process).places[place - self.components[process].places.start]
    }

    /// The places in which a process may start.
    pub fn initial(&self, process: usize) -> impl Iterator<Item = usize> {
        let first = self.components[process].places.start;
        self.automaton(process).initial.iter().map(move |place| first + place)
    }

    /// The sources and targets of the moves of a party.
    pub fn arcs(&self, party: &Party) -> impl Iterator<Item = (usize, usize)> {
        party.actions.iter().flat_map(|action| &self.actions[*action].arcs).copied()
    }

    /// The variables of its process that a place says more about than its location does, with their
    /// least and greatest values there.
    pub fn distinctions(&self, place: usize) -> Vec<(usize, i32, i32)> {
        let (process, own) = (self.owners[place], self.place(place));
        let siblings =
            || self.automaton(process).places.iter().filter(|other| other.location == own.location);
        let cells = self.components[process].cells.iter().zip(&own.values).enumerate();
        let differing = cells.filter(|(at, (_, value))| siblings().any(|other| other.values[*at] != **value));
        differing.map(|(_, (cell, value))| (*cell, value.min, value.max)).collect()
    }
}

impl Party {
    fn of(actions: Vec<usize>) -> Self {
        Self { actions, is_optional: false }
    }
}
