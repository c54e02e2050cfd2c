//! Puts the processes of a state in order, and follows a run back to the order of the model.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use ta_dbm::{Kernels, Origin, Word, Zone};

use super::{Exchange, Group};
use crate::bytecode::Cell;
use crate::discrete::{Profile, System};
use crate::symbolic::Form;

/// The buffers for sorting one state after another.
pub(crate) struct Sorter<'a, W: Word> {
    system: &'a System<'a>,
    groups: &'a [Group],
    state: Vec<u32>,
    cells: Vec<i32>,
    profile: Profile,
    /// For each clock of the state as sorted so far, its number in the zone that came with it.
    slots: Vec<u32>,
    origins: Vec<Origin>,
    /// The zone that came, unless it came as a matrix, and the sorted one.
    zones: [Zone<W>; 2],
    /// What was done to the last state.
    pub(crate) exchanges: Vec<&'a Exchange>,
}

impl<'a, W: Word> Sorter<'a, W> {
    /// `None` if the system has no symmetry.
    pub(crate) fn of(system: &'a System<'a>, kernels: &'static Kernels<W>) -> Option<Self> {
        let groups = Some(system.program.reduced.groups.as_slice()).filter(|groups| !groups.is_empty())?;
        let cells = system.program.code.initial_cells().to_vec();
        let (state, profile) = (system.program.packing.pack(&cells), Profile::new(system));
        let (slots, origins, exchanges) = Default::default();
        let zones = [(); 2].map(|()| Zone::zero(1).with_kernels(kernels));
        Some(Self { system, groups, state, cells, profile, slots, origins, zones, exchanges })
    }

    /// A symmetric image of a state and its zone, which is the same for most such images, unless that is
    /// the state itself.
    pub(crate) fn sort(&mut self, state: &[u32], zone: Form<W>) -> Option<(&[u32], &Zone<W>)> {
        self.system.program.packing.unpack(state, &mut self.state, &mut self.cells);
        self.profile.read_clocks(&self.system.columns, &self.cells);
        self.slots.clone_from(&self.profile.slots);
        self.exchanges.clear();
        // A successor of a sorted state is nearly sorted, which suits insertion.
        for Group { exchanges, .. } in self.groups {
            for last in 0..exchanges.len() {
                for exchange in exchanges[..=last].iter().rev() {
                    if self.compare_data(exchange).then_with(|| self.compare_clocks(exchange, zone)).is_ge() {
                        break;
                    }
                    self.exchange(exchange);
                }
            }
        }
        if self.exchanges.is_empty() {
            return None;
        }
        self.profile.read_clocks(&self.system.columns, &self.cells);
        self.origins.clear();
        self.origins.extend(
            self.profile.clocks.iter().map(|each| Origin::clock(self.slots[each.clock as usize] as usize)),
        );
        let [unsorted, sorted] = &mut self.zones;
        // The analysis of clocks need not be as symmetric as the model, and then a clock may be missing.
        if self.origins.iter().any(|origin| origin.clock == 0)
            || sorted.assign_from(zone.matrix(unsorted), &self.origins).is_err()
        {
            self.exchanges.clear();
            return None;
        }
        Some((&self.state, sorted))
    }

    /// How the cells after an exchange compare with those now.
    #[inline]
    fn compare_data(&self, exchange: &Exchange) -> Ordering {
        let mut each = exchange
            .changes
            .iter()
            .map(|change| change.apply(self.cells[change.source]).cmp(&self.cells[change.cell]));
        each.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Prefers the clock that is ahead to come first, and then the one whose bounds are tighter.
    fn compare_clocks(&self, exchange: &Exchange, zone: Form<W>) -> Ordering {
        let pairs = exchange
            .clocks
            .iter()
            .map(|pair| pair.map(|clock| self.slots[clock] as usize))
            .filter(|pair| !pair.contains(&0));
        let direct = pairs.clone().map(|[a, b]| zone.bound(a, b).cmp(&zone.bound(b, a)));
        let by_others = pairs.flat_map(|[a, b]| {
            let others = (0..zone.dimension()).filter(move |other| ![a, b].contains(other));
            others.map(move |other| {
                zone.bound(other, b)
                    .cmp(&zone.bound(other, a))
                    .then(zone.bound(a, other).cmp(&zone.bound(b, other)))
            })
        });
        direct.chain(by_others).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn exchange(&mut self, exchange: &'a Exchange) {
        for change in exchange.changes.iter().filter(|change| change.cell <= change.source) {
            let (cell, source) = (change.cell, change.source);
            (self.cells[cell], self.cells[source]) =
                (change.apply(self.cells[source]), change.apply(self.cells[cell]));
            for cell in [cell, source] {
                self.system.program.packing.set(&mut self.state, cell as Cell, self.cells[cell]);
            }
        }
        exchange.clocks.iter().for_each(|[a, b]| self.slots.swap(*a, *b));
        self.exchanges.push(exchange);
    }
}

/// Undoes all the exchanges along a path.
pub(crate) struct Unsorter<'a> {
    system: &'a System<'a>,
    /// For each cell of a sorted state, the cell that it stands for, and what its values stand for.
    meanings: Vec<(usize, FxHashMap<i32, i32>)>,
}

impl<'a> Unsorter<'a> {
    pub(crate) fn new(system: &'a System<'a>) -> Self {
        let cells = system.program.processes() + system.program.network.variables().len();
        Self { system, meanings: (0..cells).map(|cell| (cell, FxHashMap::default())).collect() }
    }

    pub(crate) fn note(&mut self, exchange: &Exchange) {
        for change in &exchange.changes {
            let values = &mut self.meanings[change.cell].1;
            let meant = change.values.map(|value| values.get(&value).copied().unwrap_or(value));
            values.extend(change.values.into_iter().zip(meant.into_iter().rev()));
        }
        let pairs = exchange.changes.iter().filter(|change| change.cell < change.source);
        pairs.for_each(|change| self.meanings.swap(change.cell, change.source));
    }

    /// The state that `sorted` stands for.
    pub(crate) fn original(&self, sorted: &[u32]) -> Vec<u32> {
        let (packing, mut state) = (&self.system.program.packing, sorted.to_vec());
        for (cell, (original, values)) in self.meanings.iter().enumerate() {
            let value = packing.get(sorted, cell as Cell);
            packing.set(&mut state, *original as Cell, values.get(&value).copied().unwrap_or(value));
        }
        state
    }
}
