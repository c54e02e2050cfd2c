//! Who can come to join an edge while its own process stands still.
//!
//! A client cannot wait for a reply without having called, so while a server prepares one reply, its
//! other clients are no partners of that.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use ta_model::{Expr, Interaction, Party, PortId, Quorum};

use crate::reduce::process_set::ProcessSet;
use crate::reduce::survey::{Action, Survey};

/// Processes, each with the locations from which it can come to join an edge.
pub(crate) type Partners = Vec<(usize, FixedBitSet)>;

/// A process, a port and its fixed indices.
type Offer = (usize, Option<PortId>, Option<Vec<i32>>);

pub(super) struct Meetings<'s> {
    survey: &'s Survey<'s>,
    /// For each port, the processes that offer it.
    owners: Vec<ProcessSet>,
    /// Positions in `lists`.
    known: FxHashMap<Offer, usize>,
    pub(super) lists: Vec<Partners>,
}

fn port(action: &Action) -> Option<PortId> {
    action.edge.port.as_ref().map(|offer| offer.port)
}

/// The indices of the element that an action offers, if they are constant and in range.
fn fixed_indices(action: &Action) -> Option<Vec<i32>> {
    let offer = action.edge.port.as_ref().filter(|_| !action.guard.may_fault)?;
    offer.indices.iter().map(Expr::as_constant).collect()
}

impl<'s> Meetings<'s> {
    pub(super) fn new(survey: &'s Survey<'s>) -> Self {
        let owners =
            |offers: &Vec<usize>| offers.iter().map(|number| survey.actions[*number].process).collect();
        Self {
            survey,
            owners: survey.offers.iter().map(owners).collect(),
            known: FxHashMap::default(),
            lists: Vec::new(),
        }
    }

    pub(super) fn is_optional(&self, action: &Action) -> bool {
        let mut parties = self.survey.interactions_of(action).flat_map(|each| &each.parties);
        parties.any(|party| Some(party.port) == port(action) && party.quorum != Quorum::One)
    }

    /// The processes whose transitions an action joins if it can.
    pub(super) fn broadcasters(&self, action: &Action) -> ProcessSet {
        let parties = self.survey.interactions_of(action).flat_map(|each| &each.parties);
        let owners = parties.map(|party| self.owners[party.port.index()]);
        if self.is_optional(action) {
            owners.fold(ProcessSet::default(), |all, some| all | some)
        } else {
            ProcessSet::default()
        }
    }

    /// The position of an action's partners in `lists`.
    pub(super) fn partners(&mut self, action: &Action) -> usize {
        let position = *self
            .known
            .entry((action.process, port(action), fixed_indices(action)))
            .or_insert(self.lists.len());
        if position == self.lists.len() {
            self.lists.push(self.find_partners(action));
        }
        position
    }

    fn find_partners(&self, action: &Action) -> Partners {
        let (survey, own) = (self.survey, fixed_indices(action));
        let mut listening = std::collections::BTreeMap::<usize, FixedBitSet>::new();
        for Interaction { parties, .. } in survey.interactions_of(action) {
            // Another edge on the same port is an alternative, not a partner, unless both can join.
            let is_own = |party: &&Party| Some(party.port) == port(action);
            let is_sole = parties.iter().filter(is_own).map(|party| party.quorum).eq([Quorum::One]);
            let others = parties
                .iter()
                .filter(|party| !is_sole || !is_own(party))
                .flat_map(|party| survey.offering(party.port));
            let may_match = |other: &&Action| {
                own.is_none() || fixed_indices(other).is_none_or(|theirs| Some(theirs) == own)
            };
            for other in others.filter(|other| other.process != action.process).filter(may_match) {
                listening.entry(other.process).or_default().grow_and_insert(other.edge.source.index());
            }
        }
        listening
            .iter_mut()
            .for_each(|(process, locations)| self.add_approaches(*process, locations, action.process));
        listening.into_iter().collect()
    }

    /// Adds the locations from which `process` can reach `locations` without the help of `idle`.
    fn add_approaches(&self, process: usize, locations: &mut FixedBitSet, idle: usize) {
        let needs_idle =
            |party: &Party| party.quorum == Quorum::One && self.owners[party.port.index()].is_within(idle);
        let is_free = |action: &&Action| {
            port(action).is_none()
                || self.survey.interactions_of(action).any(|each| !each.parties.iter().any(needs_idle))
        };
        let mut free: Vec<_> =
            self.survey.actions_of(process).iter().filter(is_free).map(|action| action.edge).collect();
        while let Some(position) = free.iter().position(|edge| locations.contains(edge.target.index())) {
            locations.grow_and_insert(free.swap_remove(position).source.index());
        }
    }
}
