//! Chooses the transitions that a state may be left by without being stored.
//!
//! Where no time can pass, a set of processes is *stubborn* if nothing that the others can do, for as long
//! as these stand still, touches their present edges or lets time pass. Any path can then be reordered
//! to begin with one of their transitions, or else begun with one that the query cannot see and that
//! is possible throughout the zone (after Bønneland, Jensen, Larsen, Muñiz and Srba). Stored states are
//! always explored in full, so no process is put off for ever.

use ta_dbm::{Word, Zone};
use ta_model::{LocationKind, Urgency};

use super::process_set::ProcessSet;
use super::ties::{EdgeTies, Ties};
use super::{Reduction, Reductions};
use crate::atom::Atom;
use crate::discrete::Machine;
use crate::halt::Halt;
use crate::program::{Condition, Packing};
use crate::symbolic::Explorer;

/// A state with more ways on than this is stored, as it would be costly to pass more than once.
const MOST_BRANCHES: usize = 8;
/// How many processes are tried as the seed of a set.
const MOST_SEEDS: usize = 8;

/// What may be done to pass through states.
pub(crate) struct Shortcuts {
    pub(super) allowed: Reductions,
    /// `None` where the order of transitions must be kept.
    pub(super) ties: Option<Ties>,
    /// The processes that have hasty locations.
    hasty: Vec<usize>,
}

/// The buffers of the choice, and its result.
#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) candidates: Vec<usize>,
    enabled: Vec<usize>,
    inside: Vec<usize>,
    seeds: Vec<(usize, Reduction)>,
}

/// Whether `zone` meets each of these constraints, one at a time.
fn admits<W: Word>(zone: &Zone<W>, mut atoms: impl Iterator<Item = Atom>) -> bool {
    atoms.all(|atom| atom.at_width().map_or(true, |constraint| zone.admits(constraint)))
}

impl Shortcuts {
    pub(super) fn new(allowed: Reductions, ties: Option<Ties>) -> Self {
        let sites = ties.iter().flat_map(|ties| ties.sites.iter().enumerate());
        let hasty = sites.filter(|(_, sites)| {
            allowed.contains(Reduction::CompactTransitions) && sites.iter().any(|site| site.is_hasty)
        });
        Self { allowed, hasty: hasty.map(|(process, _)| process).collect(), ties }
    }

    /// The first process that is in a hasty location.
    #[inline]
    pub(crate) fn hasty_process(&self, packing: &Packing, state: &[u32]) -> Option<usize> {
        let ties = self.ties.as_ref()?;
        self.hasty
            .iter()
            .copied()
            .find(|process| ties.sites[*process][packing.get(state, *process as u32) as usize].is_hasty)
    }

    /// Fills `choice.candidates` for the explorer's state and only zone, if it may be passed, and says by what right.
    pub(crate) fn choose<W: Word>(
        &self,
        explorer: &mut Explorer<W>,
        choice: &mut Choice,
    ) -> Result<Option<Reduction>, Halt> {
        let (machine, zone) = (&explorer.machine, &explorer.zones()[0]);
        let candidates = &machine.candidates;
        choice.enabled.clear();
        choice.enabled.extend(
            (0..candidates.list.len())
                .filter(|at| admits(zone, candidates.guard(&candidates.list[*at]).iter().copied())),
        );
        choice.candidates.clone_from(&choice.enabled);
        if choice.enabled.len() <= 1 && self.allowed.contains(Reduction::CompactTransitions) {
            return Ok(Some(Reduction::CompactTransitions));
        }
        let mut right = None;
        if let Some(ties) = &self.ties {
            self.find_seeds(machine, zone, &mut choice.seeds);
            for position in 0..choice.seeds.len() {
                let (seed, reduction) = choice.seeds[position];
                ties.close(seed, &explorer.machine, &explorer.zones()[0], choice);
                // A server is a process that has just one thing to do.
                let reduction = if reduction == Reduction::Servers && choice.inside.len() > 1 {
                    Reduction::StubbornSets
                } else {
                    reduction
                };
                let gains = choice.inside.len() < choice.candidates.len()
                    || right.is_none() && reduction != Reduction::StubbornSets;
                if gains && self.allowed.contains(reduction) && ties.may_lead(&choice.inside, explorer)? {
                    std::mem::swap(&mut choice.candidates, &mut choice.inside);
                    right = Some(reduction);
                }
                if right.is_some() && choice.candidates.len() == 1 {
                    break;
                }
            }
        }
        Ok(right.filter(|_| choice.candidates.len() <= MOST_BRANCHES))
    }

    /// The processes that keep time from passing until they move, or that have no use for it.
    fn find_seeds<W: Word>(&self, machine: &Machine, zone: &Zone<W>, seeds: &mut Vec<(usize, Reduction)>) {
        let (program, profile) = (machine.system.program, &machine.profile);
        seeds.clear();
        if !profile.committed {
            seeds.extend(
                self.hasty_process(&program.packing, &machine.state)
                    .map(|process| (process, Reduction::CompactTransitions)),
            );
        }
        for (process, site) in program.current_sites(&machine.vm.cells).enumerate() {
            let is_due = |atom: &Atom| atom.is_upper_bound() && atom.renamed(&profile.slots).is_due(zone);
            seeds.extend(match (site.kind, &site.invariant) {
                (LocationKind::Committed, _) => Some((process, Reduction::StubbornSets)),
                _ if profile.committed => None,
                (LocationKind::Urgent, _) => Some((process, Reduction::Servers)),
                (_, Condition::Plain { atoms, .. }) if atoms.iter().any(is_due) => {
                    Some((process, Reduction::StubbornSets))
                }
                _ => None,
            });
        }
        let candidates = &machine.candidates;
        for candidate in candidates.list.iter().filter(|_| program.wiring.has_urgency && !profile.committed) {
            let mut edges = candidates.moves(candidate).iter().map(|each| &program.edges[each.edge as usize]);
            let own =
                candidate.interaction.map(|number| program.network.interactions()[number as usize].urgency);
            if candidates.guard(candidate).is_empty()
                && edges.clone().map(|edge| edge.urgency).chain(own).any(|urgency| urgency == Urgency::Eager)
            {
                seeds.extend(edges.next().map(|edge| (edge.process as usize, Reduction::Servers)));
            }
        }
        seeds.truncate(MOST_SEEDS);
    }
}

impl Ties {
    /// Makes `choice.inside` the enabled candidates of the least stubborn set that has `seed`.
    fn close<W: Word>(&self, seed: usize, machine: &Machine, zone: &Zone<W>, choice: &mut Choice) {
        let (program, cells) = (machine.system.program, &machine.vm.cells);
        let mut set = if machine.profile.committed { ProcessSet::default() } else { self.committers };
        let mut closed = ProcessSet::default();
        set.insert(seed);
        while let Some(process) = set.first_outside(closed) {
            closed.insert(process);
            let site = &self.sites[process][cells[process] as usize];
            set |= site.rivals;
            for &number in &site.edges {
                let edge = &self.edges[number];
                if let Condition::Plain { tests, atoms, .. } = &program.edges[number].guard {
                    if edge.owns_clocks
                        && !admits(zone, atoms.iter().map(|atom| atom.renamed(&machine.profile.slots)))
                    {
                        continue;
                    }
                    let failing =
                        tests.iter().find(|(cell, limits)| limits.position(cells[*cell as usize]).is_none());
                    if let Some((cell, _)) = failing.filter(|_| !edge.is_optional) {
                        set |= self.writers.of([&(*cell as usize)]);
                        continue;
                    }
                }
                set |= edge.rivals;
                let near = self.partners[edge.partners]
                    .iter()
                    .filter(|(partner, locations)| locations.contains(cells[*partner] as usize));
                near.for_each(|(partner, _)| set.insert(*partner));
            }
        }
        let candidates = &machine.candidates;
        let first_mover = |at: usize| {
            program.edges[candidates.moves(&candidates.list[at])[0].edge as usize].process as usize
        };
        choice.inside.clear();
        choice.inside.extend(choice.enabled.iter().filter(|at| set.contains(first_mover(**at))));
    }

    /// Whether these candidates may go before all others: none shuts the others out by becoming
    /// committed, and one is invisible and possible throughout the zone.
    fn may_lead<W: Word>(&self, inside: &[usize], explorer: &mut Explorer<W>) -> Result<bool, Halt> {
        let has = |machine: &Machine, at: usize, quality: fn(&EdgeTies) -> bool| {
            machine
                .candidates
                .moves(&machine.candidates.list[at])
                .iter()
                .any(|each| quality(&self.edges[each.edge as usize]))
        };
        if !explorer.machine.profile.committed
            && inside.iter().any(|at| has(&explorer.machine, *at, |edge| edge.enters_committed))
        {
            return Ok(false);
        }
        for &at in inside {
            if !has(&explorer.machine, at, |edge| edge.is_visible)
                && explorer.is_possible_throughout(at, 0)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
