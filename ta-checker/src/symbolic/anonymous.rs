//! Describes states and steps without the names of their clocks, so that similar processes look alike.
//!
//! The *layout* of a state is the rules of its columns in their order, less the columns of inactive
//! clocks. A step *touches* the columns whose rules it changes and those of the clocks that it tests or
//! sets. Its *shape* says what it does to the first of them, the second and so on, and its *places* say
//! where these lie in the layout. Layout, shape and places decide what becomes of a zone.

use rustc_hash::FxHashMap;
use ta_dbm::Word;

use super::Timetable;
use crate::atom::Atom;
use crate::bytecode::ClockSet;
use crate::discrete::System;
use crate::program::Move;

const MOST_COLUMNS: usize = 1 << 10;
/// The rule of a column that is left out of a layout.
const LEFT_OUT: u16 = 0;
const RULES_PER_WORD: usize = size_of::<u64>() / size_of::<u16>();

/// What a step does to one column. Each part is 0 if it stays, and else one more than what it becomes.
#[derive(Clone, Copy)]
struct Touch {
    column: u32,
    rule: u32,
    value: u32,
}

pub(super) struct Describer<'a> {
    system: &'a System<'a>,
    /// For each cell of the columns, a number for its rule.
    rules: Vec<u16>,
    /// For each edge, the columns whose rules it changes.
    changed: Vec<Box<[Touch]>>,
    /// For each clock, one of its columns.
    homes: Vec<Option<u32>>,
    /// For each column of the last layout, how many before it are not left out, and then how many in all.
    positions: Vec<u16>,
    touches: Vec<Touch>,
    layout: Vec<u64>,
    shape: Vec<u64>,
}

impl<'a> Describer<'a> {
    /// `None` if the system has too many clocks or rules.
    pub(super) fn new<W: Word>(system: &'a System<'a>, timetable: &Timetable<W>) -> Option<Self> {
        let (columns, program) = (&system.columns.list, system.program);
        (columns.len() <= MOST_COLUMNS).then_some(())?;
        let (mut numbers, mut rules) = (FxHashMap::default(), Vec::new());
        let (mut homes, mut owned) =
            (vec![None; program.network.clocks().len() + 2], vec![Vec::new(); program.processes()]);
        for (number, column) in (0..).zip(columns) {
            let is_shared = homes[column.clock as usize].replace(number).is_some() || !column.is_last;
            owned[column.process as usize].push(number);
            let locations = program.sites_of(column.process as usize).len();
            for entry in &timetable.entries[column.first as usize..][..locations] {
                let next = u16::try_from(numbers.len() + 1).ok()?;
                let is_kept = is_shared || entry.is_active;
                rules.push(if is_kept {
                    *numbers.entry((*entry, column.is_last)).or_insert(next)
                } else {
                    LEFT_OUT
                });
            }
        }
        let changed = program.edges.iter().map(|edge| {
            let source =
                program.network.processes()[edge.process as usize].edges[edge.id as usize].source.index();
            let touch = |&column: &u32| {
                let own = &rules[columns[column as usize].first as usize..];
                let rule = own[edge.target as usize];
                (own[source] != rule).then_some(Touch { column, rule: u32::from(rule) + 1, value: 0 })
            };
            owned[edge.process as usize].iter().filter_map(touch).collect()
        });
        Some(Self {
            system,
            changed: changed.collect(),
            rules,
            homes,
            positions: vec![0; columns.len() + 1],
            touches: Vec::new(),
            layout: vec![0; columns.len() / RULES_PER_WORD + 2],
            shape: Vec::new(),
        })
    }

    /// The layout of a state with these locations.
    #[inline]
    pub(super) fn layout(&mut self, locations: &[i32]) -> &[u64] {
        let (layout, mut count) = (bytemuck::cast_slice_mut::<_, u16>(&mut self.layout), 0);
        for (column, position) in self.system.columns.list.iter().zip(&mut self.positions[1..]) {
            let rule = self.rules[column.first as usize + locations[column.process as usize] as usize];
            layout[count] = rule;
            count += usize::from(rule != LEFT_OUT);
            *position = count as u16;
        }
        layout[count..][..RULES_PER_WORD].fill(LEFT_OUT);
        &self.layout[..count.div_ceil(RULES_PER_WORD)]
    }

    /// The shape of a step whose guard names the network's clocks. Fills in the `columns` that it touches.
    pub(super) fn shape(
        &mut self,
        moves: &[Move],
        guard: impl Iterator<Item = Atom> + Clone,
        sets: &[ClockSet],
        columns: &mut Vec<u32>,
    ) -> &[u64] {
        let Self { changed, homes, touches, shape, .. } = self;
        touches.clear();
        moves.iter().for_each(|each| changed[each.edge as usize].iter().for_each(|own| touches.push(*own)));
        let mut touch = |clock: u32, value: u32| {
            let Some(column) = homes[clock as usize] else { return };
            match touches.iter_mut().find(|touch| touch.column == column) {
                Some(known) => known.value = value,
                None => touches.push(Touch { column, rule: 0, value }),
            }
        };
        guard.clone().for_each(|atom| [atom.left, atom.right].into_iter().for_each(|clock| touch(clock, 0)));
        sets.iter().for_each(|set| touch(set.clock, set.value as u32 + 1));
        if touches.len() > 1 {
            touches.sort_unstable_by_key(|touch| touch.column);
        }
        columns.clear();
        shape.clear();
        shape.push(touches.len() as u64);
        for touch in touches.iter() {
            columns.push(touch.column);
            shape.push(u64::from(touch.value) << u32::BITS | u64::from(touch.rule));
        }
        let rank = |clock: u32| {
            let found = homes[clock as usize].and_then(|home| columns.iter().position(|own| *own == home));
            found.map_or(0, |position| position as u32 + 1)
        };
        guard.for_each(|atom| shape.push(atom.with_clocks(rank).as_word()));
        shape
    }

    /// Where these columns lie in the last layout, unless that takes more than a word to say.
    #[inline]
    pub(super) fn places(&self, columns: &[u32]) -> Option<u32> {
        let radix = 2 * u32::from(*self.positions.last()?) + 1;
        columns.iter().try_fold(0_u32, |places, &column| {
            // The sum says both where the column is, and whether it was left out.
            let place = self.positions[column as usize + 1] + self.positions[column as usize];
            places.checked_mul(radix)?.checked_add(place.into())
        })
    }
}
