//! Remembers what steps do to zones.
//!
//! Many discrete states share a zone and the rules of its clocks, although the clocks have other names
//! there, and many transitions change these in the same way. So both are described without names. A
//! *situation* is a zone and the rules in their order. A *change* is the positions whose rules change or
//! whose clocks are set, and the guard. The same change in the same situation gives the same zone.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use ta_dbm::{Word, Zone, flat};

use super::Timetable;
use super::phrases::Phrases;
use crate::discrete::{Machine, System};

/// Everything is forgotten at about this size, which the second-level cache of a processor can nearly hold.
const MOST_BYTES: usize = 3 << 19;
const MOST_COLUMNS: usize = 1 << 10;
/// After a round in which many steps were new, it rests for this many times as many states.
const REST: usize = 16;

/// A remembered zone, by its number and the start of its flat form.
#[derive(Clone, Copy)]
pub(super) struct Known {
    number: u32,
    start: u32,
    pub(super) dimension: u16,
    /// Whether no time can pass there.
    pub(super) is_instant: bool,
}

/// All that is remembered in one round.
struct Memory<W: Word> {
    situations: Phrases,
    changes: Phrases,
    /// By situation and change, the zone that results if there is one.
    results: FxHashMap<(u32, u32), Option<Known>>,
    zones: Vec<(Zone<W>, u32)>,
    zone_index: HashTable<u32>,
    flats: Vec<W>,
    states: usize,
    hits: usize,
}

impl<W: Word> Memory<W> {
    fn new() -> Self {
        let (situations, changes, results, zones, zone_index, flats, states, hits) = Default::default();
        Self { situations, changes, results, zones, zone_index, flats, states, hits }
    }

    fn bytes(&self) -> usize {
        let zones = size_of_val(self.zones.as_slice()) + 3 * size_of_val(self.flats.as_slice());
        self.situations.bytes() + self.changes.bytes() + 32 * self.results.len() + zones
    }

    fn intern(&mut self, zone: &Zone<W>) -> u32 {
        let (zones, hash) = (&mut self.zones, FxBuildHasher.hash_one(zone));
        if let Some(number) = self.zone_index.find(hash, |number| zones[*number as usize].0 == *zone) {
            return *number;
        }
        let mut flat = Vec::new();
        zone.write_flat(&mut flat);
        zones.push((zone.clone(), self.flats.len() as u32));
        self.flats.append(&mut flat);
        let rehash = |number: &u32| FxBuildHasher.hash_one(&zones[*number as usize].0);
        *self.zone_index.insert_unique(hash, zones.len() as u32 - 1, rehash).get()
    }
}

pub(super) struct Recall<'a, W: Word> {
    system: &'a System<'a>,
    /// For each cell of the columns, a number for its rule. It is 0 where a column can be left out.
    rules: Vec<u32>,
    /// For each edge, the columns whose rules it changes.
    changed: Vec<Box<[u32]>>,
    /// For each clock, one of its columns.
    homes: Vec<Option<u32>>,
    /// For each column of the open state, how many before it are not left out, and then how many in all.
    positions: Vec<u32>,
    /// The columns that the current step touches, each with the value that its clock is set to, plus one.
    touched: Vec<(u32, u32)>,
    phrase: Vec<u64>,
    /// For each zone of the open state.
    situations: Vec<u32>,
    change: u32,
    memory: Memory<W>,
    /// How many more states it rests for.
    rest: usize,
}

impl<'a, W: Word> Recall<'a, W> {
    /// `None` if the system has too many clocks.
    pub(super) fn new(system: &'a System<'a>, timetable: &Timetable<W>) -> Option<Self> {
        let (columns, program) = (&system.columns.list, system.program);
        (columns.len() <= MOST_COLUMNS).then_some(())?;
        let (mut numbers, mut rules) = (FxHashMap::default(), Vec::new());
        let (mut homes, mut owned) =
            (vec![None; program.network.clocks().len() + 2], vec![Vec::new(); program.processes()]);
        for (number, column) in (0..).zip(columns) {
            let is_shared = homes[column.clock as usize].replace(number).is_some() || !column.is_last;
            owned[column.process as usize].push(number);
            for entry in
                &timetable.entries[column.first as usize..][..program.sites_of(column.process as usize).len()]
            {
                let next = numbers.len() as u32 + 1;
                rules.push(if is_shared || entry.is_active {
                    *numbers.entry((*entry, column.is_last)).or_insert(next)
                } else {
                    0
                });
            }
        }
        // A rule's number must fit its share of a word.
        (numbers.len() < 1 << 20).then_some(())?;
        let changed = program.edges.iter().map(|edge| {
            let source =
                program.network.processes()[edge.process as usize].edges[edge.id as usize].source.index();
            let rule =
                |column: u32, location: usize| rules[columns[column as usize].first as usize + location];
            owned[edge.process as usize]
                .iter()
                .copied()
                .filter(|column| rule(*column, source) != rule(*column, edge.target as usize))
                .collect()
        });
        let (touched, phrase, situations, change, rest) = Default::default();
        let (changed, positions) = (changed.collect(), vec![0; columns.len() + 1]);
        Some(Self {
            system,
            rules,
            changed,
            homes,
            positions,
            touched,
            phrase,
            situations,
            change,
            memory: Memory::new(),
            rest,
        })
    }

    /// Turns to the state that `cells` hold, and these zones of it. Returns false while it rests.
    pub(super) fn open(&mut self, cells: &[i32], zones: &[Zone<W>]) -> bool {
        if self.memory.bytes() > MOST_BYTES {
            let Memory { states, hits, results, .. } = std::mem::replace(&mut self.memory, Memory::new());
            self.rest = if hits < 2 * results.len() { REST * states } else { 0 };
        }
        if let Some(left) = self.rest.checked_sub(1) {
            self.rest = left;
            return false;
        }
        self.memory.states += 1;
        self.phrase.resize(self.positions.len(), 0);
        let mut count = 0;
        for (column, position) in self.system.columns.list.iter().zip(&mut self.positions[1..]) {
            let rule = self.rules[column.first as usize + cells[column.process as usize] as usize];
            self.phrase[count] = rule.into();
            count += usize::from(rule != 0);
            *position = count as u32;
        }
        self.situations.clear();
        for zone in zones {
            self.phrase[count] = self.memory.intern(zone).into();
            self.situations.push(self.memory.situations.number(&self.phrase[..=count]));
        }
        true
    }

    /// Describes a candidate whose updates have run.
    #[inline]
    pub(super) fn describe(&mut self, machine: &Machine, candidate: usize, waits: bool) {
        let (candidates, cells) = (&machine.candidates, &machine.vm.cells);
        let (candidate, touched, phrase) = (&candidates.list[candidate], &mut self.touched, &mut self.phrase);
        touched.clear();
        for each in candidates.moves(candidate) {
            self.changed[each.edge as usize].iter().for_each(|column| touched.push((*column, 0)));
        }
        for set in &machine.vm.clock_sets {
            let (Some(home), value) = (self.homes[set.clock as usize], set.value as u32 + 1) else {
                continue;
            };
            match touched.iter_mut().find(|(column, _)| *column == home) {
                Some(known) => known.1 = value,
                None => touched.push((home, value)),
            }
        }
        if touched.len() > 1 {
            touched.sort_unstable();
        }
        phrase.clear();
        phrase.push((touched.len() as u64) << 1 | u64::from(waits));
        for &(number, value) in touched.iter() {
            let (column, number) = (&self.system.columns.list[number as usize], number as usize);
            let rule = self.rules[column.first as usize + cells[column.process as usize] as usize];
            // The sum says both where the column is, and whether it was left out.
            let place = self.positions[number] + self.positions[number + 1];
            phrase.push(u64::from(value) << 32 | u64::from(rule << 12 | place));
        }
        candidates.guard(candidate).iter().for_each(|atom| phrase.push(atom.as_word()));
        self.change = self.memory.changes.number(phrase);
    }

    /// What the step described does to zone number `source`, if that is remembered.
    #[inline]
    pub(super) fn find(&mut self, source: usize) -> Option<Option<Known>> {
        let result = *self.memory.results.get(&(self.situations[source], self.change))?;
        self.memory.hits += 1;
        Some(result)
    }

    pub(super) fn learn(&mut self, source: usize, zone: Option<&Zone<W>>, is_instant: bool) -> Option<Known> {
        let result = zone.map(|zone| {
            let number = self.memory.intern(zone);
            Known {
                number,
                start: self.memory.zones[number as usize].1,
                dimension: zone.dimension() as u16,
                is_instant,
            }
        });
        self.memory.results.insert((self.situations[source], self.change), result);
        result
    }

    /// A remembered zone in both its forms.
    #[inline]
    pub(super) fn zone(&self, known: Known) -> (&Zone<W>, &[W]) {
        let flat = &self.memory.flats[known.start as usize..][..flat::len(known.dimension.into())];
        (&self.memory.zones[known.number as usize].0, flat)
    }
}
