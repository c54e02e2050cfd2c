//! Transitions whose edges are known before the search.
//!
//! Most edges fire alone or with one of a few partners. Listing those combinations with the location
//! where they start leaves a look at the partners' locations and the guards for the search, and spares
//! it the matching. What would explode stays symbolic: `select`, computed indices and broadcasts.

use ta_model::{EdgeId, LocationKind, Network, ProcessId, Quorum};

use super::wiring::Listener;
use super::{CompiledEdge, Condition, Wiring};
use crate::atom::Atom;
use crate::bytecode::{Cell, Entry, Limits};

/// An edge with more combinations than this is matched in each state.
const MOST_PAIRINGS: usize = 32;
/// A port with more edges than this is not even searched for partners.
const MOST_LISTENERS: usize = 512;

/// An edge, numbered across all processes, and one choice of its `select` values.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) edge: u32,
    pub(crate) selection: u32,
}

/// A hash of who moves how, which is all that a stored state remembers of its way there.
/// A collision only gives the reconstruction of a run more to try.
#[inline]
pub(crate) fn fingerprint(interaction: Option<u32>, moves: &[Move]) -> u32 {
    let mix = |hash: u32, value: u32| (hash.rotate_left(13) ^ value).wrapping_mul(0x9e37_79b1);
    moves
        .iter()
        .fold(mix(1, interaction.unwrap_or(u32::MAX)), |hash, each| mix(mix(hash, each.edge), each.selection))
}

/// A leading edge and its partners.
pub(crate) struct Pairing {
    pub(crate) interaction: Option<u32>,
    pub(crate) element: u32,
    pub(crate) moves: Box<[Move]>,
    pub(crate) fingerprint: u32,
    /// The partners' locations, and the tests of the plain guards.
    pub(crate) tests: Box<[(Cell, Limits)]>,
    /// The clock constraints of the plain guards.
    pub(crate) atoms: Box<[Atom]>,
    /// The other guards.
    pub(crate) code: Box<[Entry]>,
    /// Whether one of the edges leaves a committed location.
    pub(crate) is_committed: bool,
}

/// All the transitions that edge `number` starts, if they can be listed.
pub(super) fn list(
    network: &Network,
    edges: &[CompiledEdge],
    wiring: &Wiring,
    number: u32,
) -> Option<Vec<Pairing>> {
    let is_simple = |number: u32| {
        let edge = &edges[number as usize];
        edge.selects.is_empty() && edge.first_tree.is_none() && edge.guard.fixed_element().is_some()
    };
    let is_committed = |number: u32| {
        let edge = &edges[number as usize];
        let process = &network[ProcessId::new(edge.process as usize)];
        process[process[EdgeId::new(edge.id as usize)].source].kind == LocationKind::Committed
    };
    let leader = &edges[number as usize];
    let element = leader.guard.fixed_element().filter(|_| is_simple(number))?;
    let pairing = |interaction, partners: Vec<Listener>| {
        let team = [number].into_iter().chain(partners.iter().map(|partner| partner.edge));
        let moves: Box<_> = team.clone().map(|edge| Move { edge, selection: 0 }).collect();
        let mut tests: Vec<_> =
            partners.iter().map(|each| (each.process, Limits::new(each.location, each.location))).collect();
        let (mut atoms, mut code) = (Vec::new(), Vec::new());
        for edge in team.clone() {
            match &edges[edge as usize].guard {
                Condition::Plain { tests: own, atoms: bounds, .. } => {
                    tests.extend(own);
                    atoms.extend(bounds);
                }
                Condition::Code { entry, .. } => code.push(*entry),
            }
        }
        let (fingerprint, is_committed) =
            (fingerprint(interaction, &moves), team.into_iter().any(is_committed));
        Pairing {
            interaction,
            element,
            moves,
            fingerprint,
            tests: tests.into(),
            atoms: atoms.into(),
            code: code.into(),
            is_committed,
        }
    };
    let Some(port) = leader.port else { return Some(vec![pairing(None, Vec::new())]) };

    let mut pairings = Vec::new();
    for &led in &wiring.leads[port as usize] {
        let interaction = &network.interactions()[led as usize];
        if !interaction.guard.conjuncts.is_empty() {
            return None;
        }
        let mut teams = vec![Vec::<Listener>::new()];
        for party in &interaction.parties[1..] {
            let listeners = &wiring.listeners[party.port.index()];
            if party.quorum != Quorum::One || listeners.len() > MOST_LISTENERS {
                return None;
            }
            let may_join = |listener: &&Listener| {
                listener.process != leader.process && listener.element.is_none_or(|own| own == element)
            };
            let able: Vec<_> = listeners.iter().filter(may_join).collect();
            if !able.iter().all(|listener| is_simple(listener.edge))
                || teams.len() * able.len() > MOST_PAIRINGS
            {
                return None;
            }
            let larger = teams.iter().flat_map(|team| {
                let free = able
                    .iter()
                    .filter(|listener| team.iter().all(|member| member.process != listener.process));
                free.map(|listener| [team.as_slice(), &[**listener]].concat())
            });
            teams = larger.collect();
        }
        pairings.extend(teams.into_iter().map(|team| pairing(Some(led), team)));
        if pairings.len() > MOST_PAIRINGS {
            return None;
        }
    }
    Some(pairings)
}
