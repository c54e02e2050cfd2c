//! Who can move together, and in which part of a zone.

use ta_model::{Edge, InteractionId, Move, Party, PortId, Quorum};

use super::site::Reading;
use super::{Site, Union, Zone};
use crate::certificate::Rejection;

/// The most candidates that one element of an interaction may have in one zone.
const MAX_TEAMS: usize = 1 << 20;

/// An edge with its `select` values, whose guard holds or faults for some clock values.
pub(super) struct Offer<'a> {
    pub(super) step: Move,
    pub(super) edge: &'a Edge,
    guard: Reading,
    /// The element of its port, or `None` if a fault leaves it unknown, so that it offers them all.
    element: Option<usize>,
}

/// The offers of a site, sorted by port and then process, and the interactions that they may serve.
pub(super) struct Offers<'a> {
    list: Vec<Offer<'a>>,
    interactions: Vec<(InteractionId, Reading)>,
}

/// A candidate, and a zone throughout which it is one.
#[derive(Clone)]
pub(super) struct Team<'t> {
    pub(super) interaction: Option<InteractionId>,
    pub(super) element: usize,
    /// The interaction's own guard.
    guard: Option<&'t Reading>,
    pub(super) members: Vec<&'t Offer<'t>>,
    pub(super) zone: Zone,
}

impl Offer<'_> {
    fn port(&self) -> Option<PortId> {
        self.edge.port.as_ref().map(|offered| offered.port)
    }
}

impl Offers<'_> {
    fn on(&self, port: Option<PortId>) -> &[Offer<'_>] {
        crate::semantics::offer::equal_range(&self.list, Offer::port, port)
    }
}

impl<'t> Team<'t> {
    pub(super) fn guards(&self) -> impl Iterator<Item = &'t Reading> {
        self.members.iter().map(|offer| &offer.guard).chain(self.guard)
    }

    fn has(&self, offer: &Offer) -> bool {
        self.members.iter().any(|member| member.step.process == offer.step.process)
    }

    fn with(&self, offer: &'t Offer<'t>) -> Option<Self> {
        let zone = self.zone.clone().and(&offer.guard.constraints)?;
        Some(Self { zone, members: [&self.members[..], &[offer]].concat(), ..*self })
    }

    /// The ways in which a process takes one of its offers, or has none whose guard holds.
    fn with_if_able(self, own: &[&'t Offer<'t>]) -> Vec<Self> {
        if self.has(own[0]) {
            return vec![self];
        }
        let whole = Union::from(self.zone.clone());
        let unable = own.iter().fold(whole, |rest, offer| rest.without(&offer.guard.constraints));
        let staying = unable.0.into_iter().map(|zone| Self { zone, ..self.clone() });
        own.iter().filter_map(|offer| self.with(offer)).chain(staying).collect()
    }
}

impl Site<'_> {
    /// The offers of those edges that are `wanted`.
    pub(super) fn offers(&self, wanted: impl Fn(&Edge) -> bool) -> Offers<'_> {
        let (moment, network, mut list) = (self.moment(), self.space.semantics.network, Vec::new());
        for process in moment.processes() {
            for &id in moment.outgoing(process).iter().filter(|id| wanted(&network[process][**id])) {
                let edge = &network[process][id];
                list.extend(moment.moves(process, id).filter_map(|step| {
                    let mut machine = moment.machine(&edge.locals, &step.selection);
                    let mut guard = machine.read(&edge.guard)?;
                    let element = machine.offered_element(edge, &mut guard.fault);
                    Some(Offer { step, edge, guard, element })
                }));
            }
        }
        list.sort_by_key(Offer::port);

        let mut is_offered = vec![false; network.ports().len()];
        let mut served = Vec::new();
        for port in list.iter().filter_map(Offer::port) {
            is_offered[port.index()] = true;
            served.extend(&self.space.heralded[port.index()]);
        }
        let can_be_filled = |party: &Party| party.quorum != Quorum::One || is_offered[party.port.index()];
        served.retain(|id: &InteractionId| network[*id].parties.iter().all(can_be_filled));
        served.sort_unstable();
        served.dedup();
        let guard = |id: InteractionId| moment.machine(&network[id].locals, &[]).read(&network[id].guard);
        Offers { interactions: served.into_iter().filter_map(|id| Some((id, guard(id)?))).collect(), list }
    }

    /// The candidates that these offers form within `scope`, whether or not a process is committed.
    pub(super) fn teams<'t>(&self, offers: &'t Offers, scope: &Zone) -> Result<Vec<Team<'t>>, Rejection> {
        let nobody =
            Team { interaction: None, element: 0, guard: None, members: vec![], zone: scope.clone() };
        let mut teams: Vec<_> = offers.on(None).iter().filter_map(|offer| nobody.with(offer)).collect();
        for (id, guard) in &offers.interactions {
            for element in self.elements(offers, *id) {
                let Some(zone) = scope.clone().and(&guard.constraints) else { break };
                let seed =
                    Team { interaction: Some(*id), element, guard: Some(guard), members: vec![], zone };
                teams.extend(
                    self.fill(offers, *id, seed)?.into_iter().filter(|team| !team.members.is_empty()),
                );
            }
        }
        Ok(teams)
    }

    /// The elements that some party offers.
    fn elements(&self, offers: &Offers, id: InteractionId) -> Vec<usize> {
        let network = self.space.semantics.network;
        let parties = &network[id].parties;
        let named = parties.iter().flat_map(|party| offers.on(Some(party.port))).map(|offer| offer.element);
        let mut elements = named
            .collect::<Option<Vec<_>>>()
            .unwrap_or_else(|| (0..network[parties[0].port].size()).collect());
        elements.sort_unstable();
        elements.dedup();
        elements
    }

    /// The ways to fill the parties of an interaction, one after the other.
    fn fill<'t>(
        &self,
        offers: &'t Offers,
        id: InteractionId,
        seed: Team<'t>,
    ) -> Result<Vec<Team<'t>>, Rejection> {
        let (interaction, element) = (&self.space.semantics.network[id], seed.element);
        let limited = |teams: &mut dyn Iterator<Item = Team<'t>>| {
            let teams: Vec<_> = teams.take(MAX_TEAMS).collect();
            let too_many = || format!("{} has over {MAX_TEAMS} candidates in one state", interaction.name);
            if teams.len() < MAX_TEAMS { Ok(teams) } else { Err(Rejection::Undecided(too_many())) }
        };
        let mut teams = vec![seed];
        for party in &interaction.parties {
            let able =
                offers.on(Some(party.port)).iter().filter(|own| own.element.is_none_or(|at| at == element));
            if party.quorum == Quorum::One {
                let pairs = teams.iter().flat_map(|team| able.clone().map(move |offer| (team, offer)));
                let free = pairs.filter(|(team, offer)| !team.has(offer));
                let joined = limited(&mut free.filter_map(|(team, offer)| team.with(offer)))?;
                teams = joined;
                continue;
            }
            for own in able.collect::<Vec<_>>().chunk_by(|a, b| a.step.process == b.step.process) {
                teams = limited(&mut teams.into_iter().flat_map(|team| team.with_if_able(own)))?;
            }
        }
        Ok(teams)
    }
}
