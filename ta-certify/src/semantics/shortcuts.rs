//! Tables that spare a look at every process, so that a step in a huge network costs only what it touches.

use std::collections::BTreeSet;

use ta_model::{InteractionId, LocationKind, Move, Network, PortId, ProcessId, Space, Transition};

use crate::{Refusal, Semantics, State};

#[derive(Clone, Debug)]
pub(crate) struct Shortcuts {
    /// The processes that have a committed location, in order.
    pub(crate) committers: Vec<ProcessId>,
    /// For each port, the interactions that it serves and the processes that have an edge on it.
    ports: Vec<(Vec<InteractionId>, Vec<ProcessId>)>,
    /// Whether an invariant or a function asks where a process is.
    watches_locations: bool,
}

impl Shortcuts {
    pub(crate) fn new(network: &Network) -> Self {
        let mut ports = vec![(Vec::new(), Vec::new()); network.ports().len()];
        for (id, interaction) in (0..).map(InteractionId::new).zip(network.interactions()) {
            interaction.parties.iter().for_each(|party| ports[party.port.index()].0.push(id));
        }
        let (mut committers, mut watches_locations) = (Vec::new(), false);
        let mut watch = |node: &ta_model::Expr| {
            watches_locations |= node.places().iter().any(|place| place.space == Space::Locations);
        };
        for (id, process) in (0..).map(ProcessId::new).zip(network.processes()) {
            let offered = process.edges.iter().filter_map(|edge| edge.port.as_ref());
            offered.for_each(|own| ports[own.port.index()].1.push(id));
            committers
                .extend(process.locations.iter().any(|at| at.kind == LocationKind::Committed).then_some(id));
            process.locations.iter().for_each(|at| at.invariant.walk_exprs(&mut watch));
        }
        let statements = network.functions().iter().flat_map(|function| &function.body);
        statements.for_each(|statement| statement.walk_exprs(&mut watch));
        Self { committers, ports, watches_locations }
    }

    pub(crate) fn interactions_on(&self, ports: impl IntoIterator<Item = PortId>) -> BTreeSet<InteractionId> {
        ports.into_iter().flat_map(|port| &self.ports[port.index()].0).copied().collect()
    }

    pub(crate) fn processes_on(&self, ports: &[PortId]) -> BTreeSet<ProcessId> {
        ports.iter().flat_map(|port| &self.ports[port.index()].1).copied().collect()
    }
}

impl Semantics<'_> {
    /// Like [`take`](Self::take), without copying the state if only locations change. After a refusal
    /// the state is as it was.
    pub fn take_in_place(&self, state: &mut State, transition: &Transition) -> Result<(), Refusal> {
        if !self.only_moves(transition) {
            return self.take(state, transition).map(|next| *state = next);
        }
        self.at(state).with_candidate(transition, |_| ())?;
        for step in &transition.moves {
            state.locations[step.process.index()] = self.network[step.process][step.edge].target;
        }
        Ok(())
    }

    /// Whether a transition runs no code and has no bearing on any invariant.
    pub(crate) fn only_moves(&self, transition: &Transition) -> bool {
        let is_bare = |step: &Move| {
            let process = self.network.processes().get(step.process.index())?;
            let edge = process.edges.get(step.edge.index())?;
            let is_free =
                [edge.source, edge.target].iter().all(|at| process[*at].invariant.conjuncts.is_empty());
            Some(is_free && edge.update.is_empty())
        };
        let interactions = self.network.interactions();
        !self.shortcuts.watches_locations
            && transition
                .interaction
                .is_none_or(|id| interactions.get(id.index()).is_some_and(|own| own.transfer.is_empty()))
            && transition.moves.iter().all(|step| is_bare(step) == Some(true))
    }
}
