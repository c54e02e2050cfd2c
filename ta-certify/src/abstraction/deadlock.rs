//! What a deadlock implies: that no transition is *surely* possible, now or after a delay that is
//! *surely* permitted.
//!
//! Priorities play no part, since they only choose among possible transitions. Urgency plays none as
//! long as a transition that stops time is itself possible at that moment. Wherever that is in doubt,
//! no delay is counted on.
//!
//! The delay is bounded by the invariants of all processes. One real, the *horizon*, stands for that
//! bound, so that guards and invariants are each compared with it and not with each other.

use std::collections::{BTreeMap, BTreeSet};

use ta_model::{Comparison, Conjunct, Guard, Interaction, LocationKind, Quorum, Urgency};

use super::automaton::Offer;
use super::machine::Machine;
use super::net::Joint;
use super::{Difference, Literal, Obligation};
use crate::Semantics;
use crate::semantics::offer::tuples;

/// The most combinations of processes and clock guards that count for one joint.
const MOST_TEAMS: usize = 20_000;

struct Horizon {
    /// Minus the least upper bound of the delays.
    real: usize,
    is_endless: Literal,
    /// Whether that bound is not attained.
    is_open: Literal,
}

/// Ways to fill a party that demand the same of the clocks.
#[derive(Clone)]
struct Way {
    /// Who fills it, where that has to be told apart.
    process: Option<usize>,
    bounds: Vec<Difference>,
    is_offered: Literal,
    is_committed: Literal,
}

/// What the offers of one action come to.
#[derive(Default)]
struct Summary {
    /// For each set of bounds, the offers that are sure under it, and those of them that are committed.
    sure: BTreeMap<Vec<Difference>, [Vec<Literal>; 2]>,
    /// The places from which it might break an invariant.
    hazards: Vec<Literal>,
}

impl<'a> Obligation<'a> {
    pub(super) fn deadlock(&mut self) -> Literal {
        if let Some(known) = self.deadlock {
            return known;
        }
        let horizon =
            Horizon { real: self.real(), is_endless: self.formula.free(), is_open: self.formula.free() };
        let mut consequences = vec![self.is_true_horizon(&horizon)];
        let is_free = !self.somebody_is(|kind| kind == LocationKind::Committed);
        let summaries = self.summaries();
        for joint in &self.net.joints {
            consequences.push(!self.is_possible(joint, &summaries, &horizon, is_free));
        }
        // The converse is not known, so a free gate keeps `not deadlock` open.
        consequences.push(self.formula.free());
        *self.deadlock.insert(self.formula.all(consequences))
    }

    fn is_harmless(&self, offer: &Offer) -> bool {
        self.scope.network.asserts_invariants() || offer.arrival.as_ref().is_some_and(Vec::is_empty)
    }

    fn transfer_may_block(&self, interaction: &Interaction) -> bool {
        !self.scope.network.asserts_invariants() && self.scope.transfer_disturbs(interaction)
    }

    /// That an offer of `place` is there as far as the data goes.
    pub(super) fn is_offered(&mut self, place: usize, offer: &Offer) -> Literal {
        let edge = &self.scope.network.processes()[self.net.owners[place]].edges[offer.edge];
        let data = self.open_parts(&edge.guard, &offer.guard.open, &edge.locals, &offer.selection);
        self.formula.all([Literal::place(place), data])
    }

    fn summaries(&mut self) -> Vec<Summary> {
        let mut summaries: Vec<_> = self.net.actions.iter().map(|_| Summary::default()).collect();
        for (place, &process) in self.net.owners.iter().enumerate() {
            let first = self.net.components[process].actions.start;
            for offer in &self.net.place(place).offers {
                if !self.is_harmless(offer) {
                    offer
                        .labels
                        .iter()
                        .for_each(|label| summaries[first + label].hazards.push(Literal::place(place)));
                }
                let arrival = if self.is_harmless(offer) { Some(&[][..]) } else { offer.arrival.as_deref() };
                let Some(arrival) = arrival.filter(|_| !offer.guard.is_partial) else { continue };
                let bounds = self.global(place, &[&offer.guard.bounds, arrival].concat());
                let [all, committed] = summaries[first + offer.labels[0]].sure.entry(bounds).or_default();
                all.push(self.is_offered(place, offer));
                committed.extend(all.last().filter(|_| self.location(place).kind == LocationKind::Committed));
            }
        }
        summaries
    }

    fn is_possible(
        &mut self,
        joint: &Joint,
        summaries: &[Summary],
        horizon: &Horizon,
        is_free: Literal,
    ) -> Literal {
        let Some((bounds, mut needs)) = self.own_guard(joint) else { return Literal::FALSE };
        // Whoever is able must join, so must not spoil the transition, and may answer for the committed rule.
        let mut excuses = vec![is_free];
        for party in joint.parties.iter().filter(|party| party.is_optional) {
            let summary = &summaries[party.actions[0]];
            needs.extend(summary.hazards.iter().map(|place| !*place));
            excuses.extend(summary.sure.get(&[][..]).iter().flat_map(|[_, committed]| committed));
        }
        let is_excused = self.formula.any(excuses);
        let parties = self.ways(joint, summaries);
        let mut teams = Vec::new();
        for picks in tuples(parties.iter().map(Vec::len).collect()).take(MOST_TEAMS) {
            let team = || parties.iter().zip(&picks).map(|(ways, pick)| &ways[*pick]);
            let mut members = BTreeSet::new();
            if team().filter_map(|way| way.process).all(|process| members.insert(process)) {
                let bounds: Vec<_> = team().flat_map(|way| &way.bounds).chain(&bounds).copied().collect();
                let is_timely = self.can_wait_for(&bounds, horizon);
                let is_allowed = self.formula.any(team().map(|way| way.is_committed).chain([is_excused]));
                teams.push(self.formula.all(team().map(|way| way.is_offered).chain([is_timely, is_allowed])));
            }
        }
        needs.push(self.formula.any(teams));
        self.formula.all(needs)
    }

    /// What the interaction itself demands of clocks and data, if that is known.
    fn own_guard(&mut self, joint: &Joint) -> Option<(Vec<Difference>, Vec<Literal>)> {
        let Some(interaction) = joint.interaction.map(|id| &self.scope.network[id]) else {
            return Some(Default::default());
        };
        let guard =
            Machine::new(self.scope, BTreeMap::new(), &interaction.locals, &[]).guard(&interaction.guard);
        let guard = guard.filter(|guard| !guard.is_partial && !self.transfer_may_block(interaction))?;
        Some((guard.bounds, vec![self.open_parts(&interaction.guard, &guard.open, &interaction.locals, &[])]))
    }

    /// For each party that must be filled, the ways to fill it.
    fn ways(&mut self, joint: &Joint, summaries: &[Summary]) -> Vec<Vec<Way>> {
        let net = self.net;
        let process = |action: &usize| net.actions[*action].process;
        let mut parties: Vec<_> = joint.required().map(|party| party.actions.clone()).collect();
        if let Some(interaction) = joint.interaction.map(|id| &self.scope.network[id]) {
            for (actions, taken) in parties.iter_mut().zip(self.taken_earlier(interaction, Quorum::One)) {
                actions.retain(|action| !taken.contains(&process(action)));
            }
        }
        if parties.is_empty() {
            parties.push(joint.actions().collect());
        }
        let mut seen = BTreeSet::new();
        let repeated: BTreeSet<_> =
            parties.iter().flatten().map(process).filter(|own| !seen.insert(*own)).collect();
        let ways = |actions: &Vec<usize>| {
            let mut alike = BTreeMap::<_, [Vec<Literal>; 2]>::new();
            for action in actions {
                for (bounds, offers) in &summaries[*action].sure {
                    let group = alike.entry((repeated.get(&process(action)).copied(), bounds)).or_default();
                    group.iter_mut().zip(offers).for_each(|(all, more)| all.extend(more));
                }
            }
            let way = |((process, bounds), offers): ((_, &Vec<_>), [Vec<_>; 2])| {
                let [is_offered, is_committed] = offers.map(|offers| self.formula.any(offers));
                Way { process, bounds: bounds.clone(), is_offered, is_committed }
            };
            alike.into_iter().map(way).collect()
        };
        parties.iter().map(ways).collect()
    }

    /// For each party of this quorum, its processes that an earlier party of every able one may take.
    fn taken_earlier(&self, interaction: &Interaction, quorum: Quorum) -> Vec<BTreeSet<usize>> {
        let (mut taken, mut found) = (BTreeSet::new(), Vec::new());
        for party in &interaction.parties {
            let offerers = &self.scope.offerers[party.port.index()];
            found.extend((party.quorum == quorum).then(|| offerers & &taken));
            if party.quorum != Quorum::One {
                taken.extend(offerers);
            }
        }
        found
    }

    /// That some delay within the horizon satisfies these bounds.
    fn can_wait_for(&mut self, bounds: &[Difference], horizon: &Horizon) -> Literal {
        let (lower, rest): (Vec<Difference>, Vec<_>) =
            bounds.iter().partition(|own| own.left == 0 && own.right != 0);
        let mut needs = vec![self.formula.bounds(rest.iter().copied())];
        for below in lower {
            for above in rest.iter().filter(|own| own.right == 0 && own.left != 0) {
                let is_strict = above.is_strict || below.is_strict;
                needs.push(self.formula.bound(Difference::new(
                    above.left,
                    below.right,
                    above.bound + below.bound,
                    is_strict,
                )));
            }
            let at_horizon = Difference { left: horizon.real, ..below };
            let [by, before] =
                [at_horizon, Difference { is_strict: true, ..at_horizon }].map(|own| self.formula.bound(own));
            let just = self.formula.all([by, !horizon.is_open]);
            needs.push(self.formula.any([horizon.is_endless, before, just]));
        }
        self.formula.all(needs)
    }

    /// That the horizon is endless or has a reason to lie where it does.
    fn is_true_horizon(&mut self, horizon: &Horizon) -> Literal {
        if self.scope.network.clocks().is_empty() {
            return Literal::TRUE;
        }
        let may_stand_still = self.may_stand_still();
        let is_now = self.formula.bound(Difference::new(0, horizon.real, 0, false));
        let mut reasons =
            vec![horizon.is_endless, self.formula.all([may_stand_still, is_now, !horizon.is_open])];
        for place in 0..self.net.owners.len() {
            for bound in self.global(place, self.net.place(place).bounds()) {
                if bound.right == 0 && bound.left != 0 {
                    let is_met =
                        self.formula.bound(Difference::new(horizon.real, bound.left, -bound.bound, false));
                    let fits = if bound.is_strict { Literal::TRUE } else { !horizon.is_open };
                    reasons.push(self.formula.all([Literal::place(place), is_met, fits]));
                }
            }
        }
        let (has_reason, lies_ahead) =
            (self.formula.any(reasons), Difference::new(horizon.real, 0, 0, false));
        let lies_ahead = self.formula.bound(lies_ahead);
        self.formula.all([has_reason, lies_ahead])
    }

    /// That time may be stopped by something other than a known invariant or a possible transition.
    fn may_stand_still(&mut self) -> Literal {
        let network = self.scope.network;
        let semantics = Semantics::new(network);
        let edges = network.processes().iter().flat_map(|process| &process.edges).map(|edge| edge.urgency);
        let is_eager = edges
            .chain(network.interactions().iter().map(|own| own.urgency))
            .any(|own| own > Urgency::Delayable);
        let mut is_dubious = vec![false; network.ports().len()];
        for interaction in network.interactions() {
            // A team that changes as time passes can begin to stop it without a first instant, too.
            let taken =
                [Quorum::One, Quorum::EveryAble].map(|quorum| self.taken_earlier(interaction, quorum));
            if is_eager && has_no_first_instant(&interaction.guard)
                || self.transfer_may_block(interaction)
                || taken.iter().flatten().any(|processes| !processes.is_empty())
            {
                interaction.parties.iter().for_each(|party| is_dubious[party.port.index()] = true);
            }
        }
        let mut causes = vec![Literal::constant(self.scope.has_stopwatches)];
        for (number, &process) in self.net.owners.iter().enumerate() {
            let (place, edges) = (self.net.place(number), &network.processes()[process].edges);
            let leaving = self.net.components[process].outgoing[place.location.index()].iter();
            let may_lock =
                leaving.map(|edge| &edges[*edge]).filter(|edge| semantics.may_be_urgent(edge)).any(|edge| {
                    is_eager && has_no_first_instant(&edge.guard)
                        || edge.port.as_ref().is_some_and(|own| is_dubious[own.port.index()])
                });
            let may_block =
                |offer: &Offer| semantics.may_be_urgent(&edges[offer.edge]) && !self.is_harmless(offer);
            if may_lock || place.invariant.is_partial || place.offers.iter().any(may_block) {
                causes.push(Literal::place(number));
            }
        }
        causes.push(self.somebody_is(|kind| kind != LocationKind::Normal));
        self.formula.any(causes)
    }
}

fn has_no_first_instant(guard: &Guard) -> bool {
    let mut found = false;
    guard.walk(&mut |part| {
        found |= matches!(part, Conjunct::Clock(own) if own.comparison == Comparison::Greater && own.right.is_none());
    });
    found
}
