//! Why no process can move.
//!
//! An edge is followed as far as it gets. If its guard holds after no permitted delay, that is the
//! obstacle. Otherwise the obstacle is whatever stops it at the first moment when the guard holds.

mod report;

use ta_model::{
    Conjunct, DomainKind, EdgeId, ExprKind, Guard, Interaction, InteractionId, Layout, Move, Network, Place,
    PortId, ProcessId, Quorum, Space, Time,
};

pub use self::report::{BlockedEdge, FalsePart, Obstacle, Stuck, Waiting};
use crate::semantics::delay::{Stretch, sweep};
use crate::semantics::moment::{Moment, Outcome};
use crate::semantics::offer::{Offer, Offers};
use crate::{Semantics, State, TimeLimit};

/// Says for each process of a deadlock why it cannot move, and which of them bounds time.
pub fn explain_deadlock(network: &Network, state: &State) -> Vec<Stuck> {
    let semantics = Semantics::new(network);
    let (now, limit) = (semantics.at(state), semantics.time_limit(state));
    let stuck = |process| Stuck {
        process,
        location: state.locations[process.index()],
        edges: now.outgoing(process).iter().map(|edge| now.blocked(process, *edge, limit.as_ref())).collect(),
        time_limit: limit.clone().filter(|limit| limit.cause.process() == process),
        name: format!("{}.{}", network[process].name, now.location(process).name),
    };
    now.processes().map(stuck).collect()
}

impl Moment<'_> {
    fn blocked(&self, process: ProcessId, id: EdgeId, limit: Option<&TimeLimit>) -> BlockedEdge {
        let visit = |moment: &Moment, stretch: Stretch| {
            let offer = moment.moves(process, id).find_map(|step| moment.offer(step).ok())?;
            let obstacle = match limit.filter(|limit| !limit.reaches(stretch)) {
                Some(limit) => Err(Waiting::Prevented(limit.clone())),
                None => Ok((moment.obstacle(&offer), stretch.start != Time::ZERO || stretch.is_open)),
            };
            Some((offer.step, obstacle))
        };
        // A sweep copies the state, which is too much to do for each of very many edges.
        let first_offer =
            visit(self, Stretch::at(Time::ZERO)).or_else(|| sweep(self.semantics, self.state, visit));
        let never = || self.moves(process, id).next().map(|step| (step, Err(Waiting::NeverHelps)));
        let (selection, (obstacle, after_waiting)) = match first_offer.or_else(never) {
            Some((step, Ok(obstacle))) => (step.selection, obstacle),
            Some((step, Err(waiting))) => {
                let obstacle = self.false_guard(&step, waiting);
                (step.selection, (obstacle, false))
            }
            None => (Vec::new(), (Obstacle::NothingToSelect, false)),
        };

        let (owner, edge) = (&self.network[process], &self.network[process][id]);
        let selected = selection.iter().enumerate();
        BlockedEdge {
            edge: id,
            obstacle,
            after_waiting,
            choices: edge.locals.domains()[..edge.selects]
                .iter()
                .fold(1, |n, each| n.saturating_mul(each.size())),
            example: selected.map(|(cell, value)| (edge.locals.cell_name(cell), *value)).collect(),
            name: format!("{} -> {}", owner[edge.source].name, owner[edge.target].name),
        }
    }

    fn false_guard(&self, step: &Move, waiting: Waiting) -> Obstacle {
        let edge = &self.network[step.process][step.edge];
        let part = self.worst_part(&edge.guard, &edge.locals, &step.selection);
        part.map_or(Obstacle::None, |part| Obstacle::Guard { part, waiting })
    }

    /// A part of a guard that is false: one that stays so, if there is one.
    fn worst_part(&self, guard: &Guard, locals: &Layout, selection: &[i32]) -> Option<FalsePart> {
        let is_false =
            |moment: &Moment, part| moment.machine(locals, selection).part_holds(part) == Ok(false);
        let stays_false = |part| {
            sweep(self.semantics, self.state, |later, _| (!is_false(later, part)).then_some(())).is_none()
        };
        let mut parts = guard.conjuncts.iter().filter(|part| is_false(self, part));
        let part = parts.clone().find(|part| stays_false(part)).or_else(|| parts.next())?;
        Some(self.false_part(part, locals, selection))
    }

    fn false_part(&self, part: &Conjunct, locals: &Layout, selection: &[i32]) -> FalsePart {
        let mut values = Vec::new();
        for place in places(self.network, &Guard::default().and(part.clone()), selection.len()) {
            let mut machine = self.machine(locals, selection);
            let Ok(address) = machine.address(place) else { continue };
            let value = match place.space {
                Space::Clocks => self.state.time(self.state.clocks[address.cell].ticks).to_string(),
                _ if self.network.variables().domains()[address.cell].kind == DomainKind::Boolean => {
                    (machine.load(address) != 0).to_string()
                }
                _ => machine.load(address).to_string(),
            };
            let entry = (machine.cell_name(address), value);
            if !values.contains(&entry) {
                values.push(entry);
            }
        }
        FalsePart { text: self.network.printer().with_locals(locals).conjunct(part), values }
    }

    /// What keeps an offer from being part of a possible candidate.
    fn obstacle(&self, offer: &Offer) -> Obstacle {
        let shortcuts = &self.semantics.shortcuts;
        let interactions: Vec<_> =
            shortcuts.interactions_on(offer.port()).iter().map(|id| &self.network[*id]).collect();
        let ports: Vec<PortId> =
            interactions.iter().flat_map(|each| &each.parties).map(|party| party.port).collect();
        let mut processes = shortcuts.processes_on(&ports);
        processes.insert(offer.step.process);
        let offers = self.offers_of(processes, |edge| match &edge.port {
            Some(own) => ports.contains(&own.port),
            None => std::ptr::eq(edge, offer.edge),
        });
        if let Some(obstacle) = self.obstacle_to_candidate(offer, &offers) {
            return obstacle;
        }
        let mut absent = Vec::new();
        for interaction in &interactions {
            // A channel is named by its ports, but a connector has a name of its own.
            let own_name = offer.port().filter(|port| !interaction.name.contains(&self.network[*port].name));
            let purpose = own_name.map(|_| format!(" for {}", interaction.name)).unwrap_or_default();
            match self.absent_partner(interaction, offer, &offers).map(|port| port + &purpose) {
                Some(port) if !absent.contains(&port) => absent.push(port),
                Some(_) => {}
                None => match self.worst_part(&interaction.guard, &interaction.locals, &[]) {
                    Some(part) => return Obstacle::InteractionGuard { name: interaction.name.clone(), part },
                    None if self.first_committed().is_some() => return self.committed(),
                    None => {}
                },
            }
        }
        match offer.port() {
            Some(port) => Obstacle::NoPartner { offered: self.port_name(port, offer.element), absent },
            None => self.committed(),
        }
    }

    /// What stops a candidate that has this offer, if there is such a candidate.
    fn obstacle_to_candidate(&self, offer: &Offer, offers: &Offers) -> Option<Obstacle> {
        let same_element = |_: InteractionId, element| offer.element.is_none_or(|own| own == element);
        self.find_team(offers, same_element, |team| {
            let picks =
                team.members.iter().map(|member| member.iter().position(|own| own.step == offer.step));
            picks.clone().flatten().next()?;
            let Outcome::Breach(breach, values) =
                self.fire(&team.candidate(picks.map(Option::unwrap_or_default)))
            else {
                return Some(Obstacle::None);
            };
            Some(Obstacle::Invariant {
                process: breach.process,
                location: format!("{}.{}", self.network[breach.process].name, breach.location.name),
                part: self.semantics.at(&values).false_part(breach.part, &breach.location.locals, &[]),
            })
        })
    }

    /// The port of a party that no other process can fill.
    fn absent_partner(&self, interaction: &Interaction, offer: &Offer, offers: &Offers) -> Option<String> {
        let own = interaction.parties.iter().position(|party| Some(party.port) == offer.port());
        let mut others = interaction.parties.iter().enumerate().filter(|(at, _)| Some(*at) != own);
        let (_, party) = others.find(|(_, party)| {
            let able = offers.on_element(party.port, offer.element.unwrap_or(0));
            party.quorum == Quorum::One && able.iter().all(|other| other.step.process == offer.step.process)
        })?;
        Some(self.port_name(party.port, offer.element))
    }

    fn committed(&self) -> Obstacle {
        self.first_committed().map_or(Obstacle::None, |process| Obstacle::Committed {
            process,
            location: format!("{}.{}", self.network[process].name, self.location(process).name),
        })
    }

    fn port_name(&self, id: PortId, element: Option<usize>) -> String {
        let port = &self.network[id];
        let subscripts = element.map(|element| port.subscripts(element)).unwrap_or_default();
        format!("{}{subscripts}{}", port.name, port.suffix)
    }
}

/// The clocks and variables that a guard names, and the fixed cells that the functions it calls name.
/// Places that depend on a local other than the first `selects` have no one value, and are left out.
fn places<'a>(network: &'a Network, guard: &'a Guard, selects: usize) -> Vec<&'a Place> {
    let mut places = Vec::new();
    guard.walk(&mut |part| {
        if let Conjunct::Clock(constraint) = part {
            places.extend([&constraint.left].into_iter().chain(&constraint.right));
        }
    });
    guard.walk_exprs(&mut |expr| {
        places.extend(expr.places());
        if let ExprKind::Call(function, _) = expr.kind {
            for statement in &network[function].body {
                statement.walk_exprs(&mut |inner| {
                    places.extend(inner.places().into_iter().filter(|place| place.subscripts.is_empty()));
                });
            }
        }
    });
    places.retain(|place| {
        let mut is_bound = false;
        for subscript in &place.subscripts {
            subscript.index.walk(&mut |expr| {
                is_bound |=
                    expr.places().iter().any(|own| own.space == Space::Locals && own.offset >= selects);
            });
        }
        matches!(place.space, Space::Clocks | Space::Variables) && !is_bound
    });
    places
}
