//! The passed and waiting states of a reachability search, in one store.
//!
//! A zone is added unless a stored zone of its discrete state covers it, and it evicts those that it
//! includes. Of an evicted state only its link stays, as runs may still lead through it.

use ta_dbm::{ClockBounds, Kernels, Overflow, Packer, Relation, Word, Zone};

use super::packed::PackedPool;
use super::states::Entry;
use super::{StateTable, ZonePool, id_from, make_room};
use crate::halt::Halt;

/// Marks the node of an entry that has not been explored yet.
const WAITING: u32 = 1 << 31;

/// How a symbolic state was reached.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// [`Self::ROOT`] for an initial state.
    pub(crate) parent: u32,
    /// The fingerprint of the transition, the seal of the state where reductions alter paths, or the number
    /// of the initial locations.
    pub(crate) via: u32,
}

impl Link {
    pub(crate) const ROOT: u32 = u32::MAX;

    /// The number of the initial locations that it comes from, and each `via` after that.
    pub(crate) fn path(self, link_of: impl Fn(u32) -> Self) -> (u32, Vec<u32>) {
        let links = std::iter::successors(Some(self), |link| {
            (link.parent != Self::ROOT).then(|| link_of(link.parent))
        });
        let mut path: Vec<_> = links.map(|link| link.via).collect();
        let start = path.pop().unwrap_or_default();
        path.reverse();
        (start, path)
    }
}

/// A symbolic state on its way into a store.
#[derive(Clone, Copy)]
pub(crate) struct Successor<'s, W> {
    pub(crate) state: &'s [u32],
    pub(crate) hash: u64,
    pub(crate) zone: &'s [W],
    pub(crate) dimension: usize,
    pub(crate) link: Link,
}

/// What became of a successor that was not covered.
pub(crate) struct Added {
    pub(crate) state: u32,
    pub(crate) node: u32,
    pub(crate) is_new_state: bool,
    /// Whether it holds every valuation.
    pub(crate) is_universal: bool,
    /// Whether it evicted a zone that had already been explored.
    pub(crate) outdoes_explored: bool,
}

/// The two forms in which zones are kept.
enum Zones<W: Word> {
    Flat(ZonePool<W>),
    Packed(PackedPool, Box<Packer<W>>),
}

/// Some of the discrete states of a search, with their zones.
pub(crate) struct Passed<W: Word> {
    pub(crate) states: StateTable,
    zones: Zones<W>,
    /// By node.
    pub(crate) links: Vec<Link>,
    pub(crate) stored: u64,
    pub(crate) waiting: u64,
    /// Whether waiting zones are safe from eviction, as they must be for shortest traces.
    spares_waiting: bool,
    /// Zones of evicted states, which may still be in use until [`Self::collect_garbage`].
    garbage: Vec<(usize, u32)>,
    evicted: Vec<usize>,
    scratch: Zone<W>,
    threshold: Vec<W>,
    /// By dimension, the flat zone of all valuations, once it has been needed.
    universes: Vec<Vec<W>>,
}

impl<W: Word> Passed<W> {
    pub(crate) fn new(
        words: usize,
        kernels: &'static Kernels<W>,
        spares_waiting: bool,
        compact: bool,
    ) -> Self {
        Self {
            states: StateTable::new(words),
            zones: if compact {
                Zones::Packed(PackedPool::default(), Box::default())
            } else {
                Zones::Flat(ZonePool::new())
            },
            links: Vec::new(),
            stored: 0,
            waiting: 0,
            spares_waiting,
            garbage: Vec::new(),
            evicted: Vec::new(),
            scratch: Zone::zero(1).with_kernels(kernels),
            threshold: Vec::new(),
            universes: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let zones = match &self.zones {
            Zones::Flat(pool) => pool.bytes(),
            Zones::Packed(pool, _) => pool.bytes(),
        };
        self.states.bytes() + zones + size_of_val(self.links.as_slice())
    }

    #[inline]
    pub(crate) fn load(&self, dimension: usize, id: u32, zone: &mut Zone<W>) -> Result<(), Overflow> {
        match &self.zones {
            Zones::Flat(pool) => zone.load_flat(dimension, pool.shelf(dimension).get(id)),
            Zones::Packed(pool, _) => zone.load_packed(dimension, pool.get(id))?,
        }
        Ok(())
    }

    /// The flat form of a zone, unless zones are packed.
    #[inline]
    pub(crate) fn flat(&self, dimension: usize, id: u32) -> Option<&[W]> {
        match &self.zones {
            Zones::Flat(pool) => Some(pool.shelf(dimension).get(id)),
            Zones::Packed(..) => None,
        }
    }

    /// The flat forms of the zones of a successor's state, newest first. There are none if zones are packed.
    #[inline]
    pub(crate) fn rivals(&self, successor: &Successor<W>) -> impl Iterator<Item = &[W]> {
        let found = match (&self.zones, self.states.find(successor.hash, successor.state)) {
            (Zones::Flat(pool), Ok(state)) => {
                Some((pool.shelf(successor.dimension), self.states.entries(state)))
            }
            _ => None,
        };
        found.into_iter().flat_map(|(shelf, entries)| entries.iter().rev().map(|&[zone, _]| shelf.get(zone)))
    }

    /// Whether a stored zone plainly includes the successor. If not, it may still be covered.
    #[inline]
    pub(crate) fn includes(&self, successor: &Successor<W>) -> bool {
        self.rivals(successor).any(|zone| self.scratch.kernels().flat_subset(successor.zone, zone))
    }

    /// Adds a successor unless it is covered. If `ceilings` gives those of its state, simulation covers too.
    #[inline]
    pub(crate) fn insert<'b>(
        &mut self,
        successor: &Successor<W>,
        ceilings: impl FnOnce() -> Option<&'b ClockBounds<W>>,
    ) -> Result<Option<Added>, Halt> {
        let (state, is_new_state) = self.states.intern(successor.hash, successor.state)?;
        self.evicted.clear();
        if !is_new_state && self.is_covered(state, successor, ceilings) {
            return Ok(None);
        }
        let dimension = successor.dimension;
        let (kept, outdoes_explored) = self.evict(state, dimension);
        let zone = match &mut self.zones {
            Zones::Flat(pool) => pool.intern(dimension, successor.zone)?,
            Zones::Packed(pool, packer) => {
                self.scratch.load_flat(dimension, successor.zone);
                pool.intern(packer.pack(&self.scratch))?
            }
        };
        let node = id_from(self.links.len())?;
        self.states.truncate_and_push(state, kept, [zone, node | WAITING])?;
        make_room(&mut self.links, 1)?;
        self.links.push(successor.link);
        self.stored += 1;
        self.waiting += 1;
        let is_universal = self.is_universal(dimension, successor.zone);
        Ok(Some(Added { state, node, is_new_state, is_universal, outdoes_explored }))
    }

    fn is_universal(&mut self, dimension: usize, zone: &[W]) -> bool {
        self.universes.resize(self.universes.len().max(dimension + 1), Vec::new());
        if self.universes[dimension].is_empty() {
            Zone::universe(dimension).write_flat(&mut self.universes[dimension]);
        }
        self.scratch.kernels().flat_subset(&self.universes[dimension], zone)
    }

    /// Also notes, in descending order, the entries that the successor includes.
    #[inline]
    fn is_covered<'b>(
        &mut self,
        state: u32,
        successor: &Successor<W>,
        ceilings: impl FnOnce() -> Option<&'b ClockBounds<W>>,
    ) -> bool {
        let dimension = successor.dimension;
        let (entries, kernels) = (self.states.entries(state), self.scratch.kernels());
        let shelf = match &mut self.zones {
            Zones::Flat(pool) => pool.shelf(dimension),
            Zones::Packed(pool, packer) => {
                self.scratch.load_flat(dimension, successor.zone);
                let relation = |zone| packer.relation(&self.scratch, pool.get(zone));
                return is_included(entries, self.spares_waiting, &mut self.evicted, relation);
            }
        };
        let relation = |zone| kernels.flat_relation(successor.zone, shelf.get(zone));
        if is_included(entries, self.spares_waiting, &mut self.evicted, relation) {
            return true;
        }
        let Some(bounds) = (self.evicted.len() < entries.len()).then(ceilings).flatten() else {
            return false;
        };
        self.scratch.load_flat(dimension, successor.zone);
        self.scratch.write_alu_threshold(bounds, &mut self.threshold);
        entries.iter().any(|&[zone, _]| kernels.flat_subset(&self.threshold, shelf.get(zone)))
    }

    /// Moves the surviving entries to the front. Returns their number, and whether an explored one went.
    #[inline]
    fn evict(&mut self, state: u32, dimension: usize) -> (usize, bool) {
        let entries = self.states.entries_mut(state);
        let (mut kept, mut outdoes_explored) = (entries.len(), false);
        for &position in &self.evicted {
            let [zone, node] = entries[position];
            entries.copy_within(position + 1..kept, position);
            kept -= 1;
            self.garbage.push((dimension, zone));
            self.stored -= 1;
            self.waiting -= u64::from(node & WAITING != 0);
            outdoes_explored |= node & WAITING == 0;
        }
        (kept, outdoes_explored)
    }

    /// If `node` still waits, hands its zone, node and link to `take` and marks it explored. With
    /// `and_others` the same goes for the later ones that wait in its discrete state.
    #[inline]
    pub(crate) fn take_waiting(
        &mut self,
        state: u32,
        node: u32,
        and_others: bool,
        mut take: impl FnMut(u32, u32, Link),
    ) {
        let entries = self.states.entries_mut(state);
        // Entries are in the order of their nodes.
        let Ok(own) = entries.binary_search_by_key(&node, |entry| entry[1] & !WAITING) else { return };
        if entries[own][1] & WAITING == 0 {
            return;
        }
        let taken = if and_others { &mut entries[own..] } else { &mut entries[own..=own] };
        for [zone, node] in taken.iter_mut().filter(|entry| entry[1] & WAITING != 0) {
            *node &= !WAITING;
            self.waiting -= 1;
            take(*zone, *node, self.links[*node as usize]);
        }
    }

    pub(crate) fn collect_garbage(&mut self) {
        for (dimension, zone) in self.garbage.drain(..) {
            match &mut self.zones {
                Zones::Flat(pool) => pool.release(dimension, zone),
                Zones::Packed(pool, _) => pool.release(zone),
            }
        }
    }
}

/// Whether some entry includes the zone that `relation` compares. Notes those that it includes in turn.
#[inline]
fn is_included(
    entries: &[Entry],
    spares_waiting: bool,
    evicted: &mut Vec<usize>,
    mut relation: impl FnMut(u32) -> Relation,
) -> bool {
    for (position, &[zone, node]) in entries.iter().enumerate().rev() {
        match relation(zone) {
            Relation::Equal | Relation::Subset => return true,
            Relation::Superset if !(spares_waiting && node & WAITING != 0) => evicted.push(position),
            _ => {}
        }
    }
    false
}
