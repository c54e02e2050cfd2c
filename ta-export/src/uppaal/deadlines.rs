//! Urgent edges with clock guards, as invariants.
//!
//! Such an edge stops time when its clock reaches some value. The invariant that the clock stays at
//! or below that value says the same, provided that the edge needs no partner that could be missing,
//! and that the clock is never beyond the value already when the edge's location and data fall into place.
//! It also says the same, whatever the partners do, if the network never gets beyond that value anyway.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use ta_model::{
    ClockConstraint, Comparison, Conjunct, Edge, ExprKind, Guard, Interaction, Network, Party, Predicate,
    Process, ProcessId, Property, Query, Quorum, Urgency,
};

use super::footprint::{Footprints, Item};
use super::invariants::{Invariants, implies, on_data};

/// Gives true only for queries that hold.
pub(super) type Prover<'a> = &'a dyn Fn(&Query) -> bool;

pub(super) struct Deadlines<'a> {
    network: &'a Network,
    footprints: &'a Footprints<'a>,
    invariants: &'a Invariants<'a>,
    /// The processes that write each item. `None` stands for the transfers.
    writers: FxHashMap<Item, BTreeSet<Option<usize>>>,
    /// For each port, whether its edges can fire whenever their own guards hold.
    is_free: Vec<bool>,
}

impl<'a> Deadlines<'a> {
    pub(super) fn new(network: &'a Network, footprints: &'a Footprints, invariants: &'a Invariants) -> Self {
        let mut writers = FxHashMap::<_, BTreeSet<_>>::default();
        let processes = network.processes().iter().enumerate();
        let updates = processes
            .flat_map(|(index, each)| each.edges.iter().map(move |edge| (Some(index), &edge.update)));
        for (writer, code) in updates.chain(network.interactions().iter().map(|each| (None, &each.transfer)))
        {
            for item in footprints.statements(code).writes {
                writers.entry(item).or_default().insert(writer);
            }
        }
        let mut is_free = vec![false; network.ports().len()];
        for party in network.interactions().iter().flat_map(|each| free_parties(network, invariants, each)) {
            is_free[party.port.index()] = true;
        }
        Self { network, footprints, invariants, writers, is_free }
    }

    /// What to add to the invariant of an edge's source, so that the edge need not stop time itself.
    pub(super) fn invariant(&self, process: usize, edge: &Edge) -> Option<Conjunct> {
        let (data, constraints) = split(&edge.guard)?;
        let limit = self.limit(edge, &constraints)?;
        let footprint = self.footprints.guard(&edge.guard);
        let is_own = |item: &Item| {
            !matches!(item, Item::Location(_))
                && self.writers.get(item).is_none_or(|all| all.iter().all(|each| *each == Some(process)))
        };
        let is_alone =
            edge.selects == 0 && edge.port.as_ref().is_none_or(|own| self.is_free[own.port.index()]);
        let owner = &self.network.processes()[process];
        let is_in_time = |entry: &Edge| {
            let value = self.invariants.value_set(entry, &limit.left).zip(limit.bound.as_constant());
            let writes = self.footprints.statements(&entry.update).writes;
            let is_bounded = || {
                entry
                    .guard
                    .conjuncts
                    .iter()
                    .chain(&owner[entry.source].invariant.conjuncts)
                    .any(|fact| implies(fact, &limit.clone().into()))
            };
            value.is_some_and(|(value, bound)| value <= bound)
                || writes.is_disjoint(&footprint.reads) && (entry.source == entry.target || is_bounded())
        };
        let starts_in_time = self
            .invariants
            .start_of(&limit.left)
            .is_some_and(|start| Some(start) <= limit.bound.as_constant());
        let is_exact = is_alone
            && (starts_in_time || !owner.initial.contains(&edge.source))
            && edge.locals.is_empty()
            && !footprint.may_fault
            && footprint.reads.iter().all(is_own)
            && owner.edges.iter().filter(|entry| entry.target == edge.source).all(is_in_time);
        is_exact.then(|| Conjunct::When(data, Guard::default().and(limit)))
    }

    /// Like [`invariant`](Self::invariant), but with limits that every reachable state is proved to obey.
    pub(super) fn proven_invariant(&self, process: usize, edge: &Edge, proves: Prover) -> Option<Conjunct> {
        use Comparison::{AtLeast, AtMost, Equal, Greater};
        let (data, constraints) = split(&edge.guard)?;
        if !edge.locals.is_empty()
            || self.invariants.has_stopwatches
            || self.footprints.guard(&edge.guard).may_fault
        {
            return None;
        }
        let limits = |sides: &[Comparison]| -> Vec<_> {
            let chosen =
                constraints.iter().filter(|each| each.right.is_none() && sides.contains(&each.comparison));
            chosen.map(|each| each.left.compare(AtMost, each.bound.clone())).collect()
        };
        let is_obeyed = |limit: &ClockConstraint| {
            let applies =
                Predicate::All(vec![ProcessId::new(process).is_at(edge.source).into(), data.clone().into()]);
            proves(&Query::new(
                "a deadline",
                Property::Invariant(Predicate::Any(vec![!applies, limit.clone().into()])),
            ))
        };
        let limits = match edge.urgency {
            // One clock that stops where the guard begins is enough to stop them all.
            Urgency::Eager => vec![limits(&[AtLeast, Equal, Greater]).into_iter().find(is_obeyed)?],
            _ => Some(limits(&[AtMost, Equal])).filter(|limits| limits.iter().all(is_obeyed))?,
        };
        Some(Conjunct::When(data, limits.into_iter().fold(Guard::default(), Guard::and)))
    }

    /// `x <= c`, where the edge lets time pass until its only clock `x` is `c`, and is enabled then.
    fn limit(&self, edge: &Edge, constraints: &[&ClockConstraint]) -> Option<ClockConstraint> {
        use Comparison::{AtLeast, AtMost, Equal};
        let clock = &constraints.first()?.left;
        let bounds = |side| {
            let closed =
                constraints.iter().filter(move |each| each.comparison == side || each.comparison == Equal);
            closed.filter_map(|each| each.bound.as_constant())
        };
        let bound = match edge.urgency {
            Urgency::Eager => bounds(AtLeast).fold(0, i32::max),
            Urgency::Delayable => bounds(AtMost).min().filter(|bound| *bound >= 0)?,
            _ => return None,
        };
        let holds = |each: &&ClockConstraint| {
            let test = on_data(&(*each).clone().into(), &|other| (other == clock).then_some(bound));
            test.and_then(|test| test.as_constant()) == Some(1)
        };
        let is_enabled = constraints.iter().all(holds) && !self.invariants.has_stopwatches;
        is_enabled.then(|| clock.compare(AtMost, bound))
    }
}

/// A guard as its condition on data and its constraints on clocks, if it is that simple.
fn split(guard: &Guard) -> Option<(ta_model::Expr, Vec<&ClockConstraint>)> {
    let (mut data, mut constraints) = (Vec::new(), Vec::new());
    for part in &guard.conjuncts {
        match part {
            Conjunct::Data(condition) => data.push(condition.clone()),
            Conjunct::Clock(constraint) => constraints.push(constraint),
            _ => return None,
        }
    }
    Some((ExprKind::All(data).into(), constraints))
}

/// The required parties that never wait for the others.
fn free_parties<'n>(
    network: &Network,
    invariants: &Invariants,
    interaction: &'n Interaction,
) -> Vec<&'n Party> {
    let offerers = |party: &Party| &invariants.offerers[party.port.index()];
    let mut seen = BTreeSet::new();
    let is_plain = interaction.guard.conjuncts.is_empty()
        && network[interaction.parties[0].port].indices.is_empty()
        && interaction.parties.iter().flat_map(offerers).all(|process| seen.insert(*process));
    let required = interaction.parties.iter().filter(|party| is_plain && party.quorum == Quorum::One);
    let (ready, waiting): (Vec<_>, Vec<_>) = required.partition(|party| {
        offerers(party).iter().any(|process| always_offers(&network.processes()[*process], party))
    });
    match waiting.len() {
        0 => ready,
        1 => waiting,
        _ => Vec::new(),
    }
}

fn always_offers(process: &Process, party: &Party) -> bool {
    let is_open = |edge: &&Edge| {
        edge.guard.conjuncts.is_empty() && edge.port.as_ref().is_some_and(|own| own.port == party.port)
    };
    let sources: BTreeSet<_> = process.edges.iter().filter(is_open).map(|edge| edge.source).collect();
    sources.len() == process.locations.len()
}
