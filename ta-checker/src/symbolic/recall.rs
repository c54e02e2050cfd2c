//! Remembers what steps do to zones.
//!
//! Many discrete states share a zone and the rules of its clocks, although the clocks have other names
//! there, and many transitions change these in the same way. So steps are remembered by their
//! [anonymous](super::anonymous) descriptions.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use ta_dbm::{Word, Zone, flat};

use super::anonymous::Describer;
use super::phrases::Phrases;
use super::{Flat, Timetable};
use crate::atom::Atom;
use crate::bytecode::ClockSet;
use crate::discrete::System;
use crate::program::Move;
use crate::store::hash_words;

/// Everything is forgotten at about this size. It grows with the states so far, and so stays small beside them.
const BYTES: RangeInclusive<usize> = 1 << 19..=3 << 20;
const BYTES_PER_STATE: usize = 4;
/// After a round in which most steps were new, it rests for this many times as many states.
const REST: usize = 16;

/// What a step makes of a zone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// The guard holds nowhere in it.
    Disabled,
    /// The target's invariant rules it out.
    Refused,
    /// The zone whose flat form has this start in the memory. With `is_instant` no time can pass there.
    Known { start: u32, dimension: u16, is_instant: bool },
    /// The zone that was worked out last, which is not remembered.
    Fresh { is_instant: bool },
}

/// The shape of a transition, and the columns that it touches. It holds until the memory is next emptied.
#[derive(Default)]
pub(super) struct Change {
    round: u64,
    shape: u32,
    columns: Vec<u32>,
}

impl Change {
    pub(super) fn forget(&mut self) {
        self.round = 0;
    }
}

/// A step from the open state: its shape, whether time passes after it, and its places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cue(u64);

/// A layout and the start of a zone, and a step from there.
#[derive(PartialEq, Eq)]
struct Key([u32; 4]);

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, d] = self.0.map(u64::from);
        state.write_u64(crate::store::blend(
            (a << 32 | b) ^ 0x243f_6a88_85a3_08d3,
            (c << 32 | d) ^ 0x9e37_79b9_7f4a_7c15,
        ));
    }
}

/// All that is remembered in one round.
struct Memory<W> {
    /// Each notes the dimension of its zones.
    layouts: Phrases,
    shapes: Phrases,
    fates: FxHashMap<Key, Fate>,
    flats: Vec<W>,
    /// The start and the hash of each flat form.
    zones: HashTable<(u32, u32)>,
    states: usize,
    hits: usize,
}

impl<W: Word> Memory<W> {
    fn new() -> Self {
        let (layouts, shapes, fates, flats, zones, states, hits) = Default::default();
        Self { layouts, shapes, fates, flats, zones, states, hits }
    }

    #[inline]
    fn bytes(&self) -> usize {
        let zones = size_of_val(self.flats.as_slice()) + 16 * self.zones.len();
        self.layouts.bytes() + self.shapes.bytes() + 32 * self.fates.len() + zones
    }

    /// Where these words start.
    #[inline]
    fn intern(&mut self, flat: &[W]) -> u32 {
        let (own, spread) = (hash_words(flat) as u32, |hash: u32| u64::from(hash) << 32 | u64::from(hash));
        let is_same = |&(start, hash): &(u32, u32)| {
            let known = self.flats.get(start as usize..start as usize + flat.len());
            hash == own && known.map(bytemuck::cast_slice::<W, u8>) == Some(bytemuck::cast_slice(flat))
        };
        if let Some((start, _)) = self.zones.find(spread(own), is_same) {
            return *start;
        }
        let start = self.flats.len() as u32;
        self.flats.extend_from_slice(flat);
        self.zones.insert_unique(spread(own), (start, own), |(_, hash)| spread(*hash));
        start
    }
}

pub(super) struct Recall<'a, W> {
    describer: Describer<'a>,
    memory: Memory<W>,
    /// Counts the times that the memory was emptied, from 1.
    round: u64,
    /// The size that the states so far would justify.
    earned: usize,
    /// How many more states it rests for.
    rest: usize,
    /// The layout of the open state, and the starts of its zones.
    layout: u32,
    sources: Vec<u32>,
    flat: Vec<W>,
}

impl<'a, W: Word> Recall<'a, W> {
    /// `None` if the system has too many clocks.
    pub(super) fn new(system: &'a System<'a>, timetable: &Timetable<W>) -> Option<Self> {
        let (earned, rest, layout, sources, flat) = Default::default();
        let describer = Describer::new(system, timetable)?;
        Some(Self { describer, memory: Memory::new(), round: 1, earned, rest, layout, sources, flat })
    }

    pub(super) fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// Turns to a state with these locations and no zones yet. Returns its `dimension`, or `None` while it rests.
    #[inline]
    pub(super) fn open(&mut self, locations: &[i32], dimension: impl FnOnce() -> usize) -> Option<usize> {
        self.earned = self.earned.saturating_add(BYTES_PER_STATE);
        if self.memory.bytes() > self.earned.clamp(*BYTES.start(), *BYTES.end()) {
            self.forget();
        }
        if let Some(left) = self.rest.checked_sub(1) {
            self.rest = left;
            return None;
        }
        self.memory.states += 1;
        self.sources.clear();
        self.layout = self.memory.layouts.number(self.describer.layout(locations), || dimension() as u32);
        Some(self.memory.layouts.note(self.layout) as usize)
    }

    #[cold]
    fn forget(&mut self) {
        let Memory { layouts, shapes, fates, flats, zones, states, hits } = &mut self.memory;
        if *hits < fates.len() {
            self.rest = REST * *states;
            self.memory = Memory::new();
        } else {
            // The next round is likely to need the same room.
            (*layouts, *shapes, *states, *hits) = Default::default();
            fates.clear();
            flats.clear();
            zones.clear();
        }
        self.round += 1;
    }

    /// Adds a zone of the open state. It may reach beyond the deadlines of the layout.
    #[inline]
    pub(super) fn add_flat(&mut self, flat: &[W]) {
        self.sources.push(self.memory.intern(flat));
    }

    pub(super) fn add(&mut self, zone: &Zone<W>) {
        let start = self.intern(zone);
        self.sources.push(start);
    }

    fn intern(&mut self, zone: &Zone<W>) -> u32 {
        zone.write_flat(&mut self.flat);
        self.memory.intern(&self.flat)
    }

    /// Makes `change` that of a transition whose guard names the network's clocks.
    pub(super) fn describe(
        &mut self,
        change: &mut Change,
        moves: &[Move],
        guard: impl Iterator<Item = Atom> + Clone,
        sets: &[ClockSet],
    ) {
        let shape = self.describer.shape(moves, guard, sets, &mut change.columns);
        (change.shape, change.round) = (self.memory.shapes.number(shape, || 0), self.round);
    }

    #[inline]
    pub(super) fn is_current(&self, change: &Change) -> bool {
        change.round == self.round
    }

    /// A change that is current as a step from the open state, unless it touches too many clocks.
    #[inline]
    pub(super) fn cue(&self, change: &Change, waits: bool) -> Option<Cue> {
        let places = self.describer.places(&change.columns)?;
        Some(Cue(u64::from(change.shape) << 33 | u64::from(waits) << 32 | u64::from(places)))
    }

    #[inline]
    fn key(&self, Cue(cue): Cue, source: usize) -> Key {
        Key([self.layout, self.sources[source], (cue >> 32) as u32, cue as u32])
    }

    /// What a step does to zone number `source`, if that is remembered.
    #[inline]
    pub(super) fn find(&mut self, cue: Cue, source: usize) -> Option<Fate> {
        let fate = *self.memory.fates.get(&self.key(cue, source))?;
        self.memory.hits += 1;
        Some(fate)
    }

    /// Remembers a fate, with its `zone` if it is fresh. Returns it as it will be found.
    pub(super) fn learn(&mut self, cue: Cue, source: usize, mut fate: Fate, zone: &Zone<W>) -> Fate {
        if let Fate::Fresh { is_instant } = fate {
            fate = Fate::Known { start: self.intern(zone), dimension: zone.dimension() as u16, is_instant };
        }
        self.memory.fates.insert(self.key(cue, source), fate);
        fate
    }

    #[inline]
    pub(super) fn zone(&self, start: u32, dimension: usize) -> Flat<'_, W> {
        Flat { words: &self.memory.flats[start as usize..][..flat::len(dimension)], dimension }
    }

    /// Zone number `source` of the open state.
    pub(super) fn source(&self, source: usize) -> Flat<'_, W> {
        self.zone(self.sources[source], self.memory.layouts.note(self.layout) as usize)
    }
}
