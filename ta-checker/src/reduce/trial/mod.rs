//! Runs a piece of code on intervals instead of values, to learn what it reads, writes and risks.
//!
//! Unlike [`Ranges`] it follows control flow: conditions narrow the cells that they test, short loops
//! are unrolled, and calls are followed. What it finds holds for any values within the ranges.

mod expressions;
mod statements;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use ta_model::{ClockConstraint, Conjunct, Domain, Guard, Layout, Place, PortUse, Space};

use crate::analysis::{Interval, Ranges};

/// Cells of the state, numbered as in the bytecode, with the clocks after them.
pub(crate) type Cells = BTreeSet<usize>;

/// What some code does.
#[derive(Clone, Default)]
pub(crate) struct Effects {
    pub(crate) reads: Cells,
    /// The cells that it may read before it has written them.
    pub(crate) exposed: Cells,
    pub(crate) writes: Cells,
    /// The cells that it writes whenever it finishes.
    pub(crate) certain: Cells,
    /// The cells, locals too, whose values may decide more than what is stored in other cells.
    pub(crate) control: Vec<usize>,
    /// Cells that are read only to compute those of the second list.
    pub(crate) flows: Vec<(Vec<usize>, Vec<usize>)>,
    pub(crate) may_fault: bool,
    /// What is known of the cells at its end, unless it never gets there.
    pub(crate) after: Option<FxHashMap<usize, Interval>>,
}

/// What is known at one point of the code, beyond the ranges.
#[derive(Clone, Default)]
struct World {
    values: FxHashMap<usize, Interval>,
    written: Cells,
}

/// What is known where either of two ways may have been taken. `None` is a way that is never taken.
fn join(a: Option<World>, b: Option<World>) -> Option<World> {
    let (mut a, b) = match (a, b) {
        (Some(a), Some(b)) => (a, b),
        (a, b) => return a.or(b),
    };
    a.values.retain(|cell, values| b.values.get(cell).map(|other| *values = values.hull(*other)).is_some());
    a.written.retain(|cell| b.written.contains(cell));
    Some(a)
}

/// One run of a function, or of the code outside all functions.
#[derive(Default)]
struct Activation {
    first_local: usize,
    /// For each reference, the cells at which it may begin.
    references: Vec<Vec<usize>>,
    initial: Vec<i32>,
    /// The ways out of it so far, and what they return.
    returned: (Option<World>, Option<Interval>),
}

/// The interpreter. It numbers locations, variables, clocks and constants, then each local that it meets.
pub(crate) struct Trial<'a> {
    ranges: &'a Ranges<'a>,
    /// What each cell can hold, and what it may be given.
    cells: Vec<(Interval, Interval)>,
    first_clock: usize,
    first_constant: usize,
    world: Option<World>,
    activation: Activation,
    effects: Effects,
    /// Every write so far. The reads that no flow has claimed wait in `effects.control`.
    written: Vec<usize>,
    /// Counts the places that may fault or set a clock, and the `return`s of the current function.
    escapes: (u32, u32),
    /// The work done, and how much of it was done before the current piece.
    steps: (usize, usize),
    budget: usize,
}

impl<'a> Trial<'a> {
    /// After about `budget` steps it is [exhausted](Self::is_exhausted).
    pub(crate) fn new(ranges: &'a Ranges<'a>, budget: usize) -> Self {
        let network = ranges.network();
        let same = |values: Interval| (values, values);
        let locations =
            network.processes().iter().map(|each| Interval { min: 0, max: each.locations.len() as i64 - 1 });
        let declared = network.variables().domains().iter().map(|domain| Interval::from(*domain));
        let mut cells: Vec<_> =
            locations.map(same).chain(ranges.variables().iter().copied().zip(declared)).collect();
        let first_clock = cells.len();
        cells.extend((0..network.clocks().len()).map(|_| same(Interval::ANY)));
        let first_constant = cells.len();
        cells.extend(network.constants().initial_values().into_iter().map(Interval::point).map(same));
        let (world, activation, effects, written, escapes, steps) = Default::default();
        Self {
            ranges,
            cells,
            first_clock,
            first_constant,
            world,
            activation,
            effects,
            written,
            escapes,
            steps,
            budget,
        }
    }

    /// Whether it has given up, so that nothing that it says of the latest pieces can be trusted.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.steps.0 > self.budget
    }

    /// Starts a piece of code with these locals, where the `known` cells have these values.
    pub(crate) fn begin(&mut self, locals: &Layout, known: impl IntoIterator<Item = (usize, i32)>) {
        let values = known.into_iter().map(|(cell, value)| (cell, Interval::point(value))).collect();
        self.world = Some(World { values, written: Cells::new() });
        self.activation = self.activate(locals, Vec::new());
        self.steps.1 = self.steps.0;
    }

    /// The effects since the last call. What is known of the cells stays.
    pub(crate) fn finish(&mut self) -> Effects {
        self.written.clear();
        let certain = self.world.as_mut().map(|world| std::mem::take(&mut world.written)).unwrap_or_default();
        let after = self.world.as_ref().map(|world| world.values.clone());
        Effects { certain, after, ..std::mem::take(&mut self.effects) }
    }

    /// Drops what is known of the cells that `is_stale` names.
    pub(crate) fn forget(&mut self, is_stale: impl Fn(usize) -> bool) {
        self.world.iter_mut().for_each(|world| world.values.retain(|cell, _| !is_stale(*cell)));
    }

    /// Reads a guard, and goes on where it holds.
    pub(crate) fn guard(&mut self, guard: &Guard) {
        for conjunct in &guard.conjuncts {
            match conjunct {
                Conjunct::Data(condition) => self.world = self.split(condition).0,
                Conjunct::Clock(constraint) => self.constraint(constraint),
                Conjunct::When(condition, inner) => {
                    let otherwise;
                    (self.world, otherwise) = self.split(condition);
                    self.guard(inner);
                    self.world = join(self.world.take(), otherwise);
                }
                Conjunct::Rate(clock, rate) => {
                    self.read(clock, 1);
                    self.value_within(rate, Domain::BOOLEAN);
                }
                _ => self.give_up(),
            }
        }
    }

    pub(crate) fn constraint(&mut self, constraint: &ClockConstraint) {
        [&constraint.left].into_iter().chain(&constraint.right).for_each(|clock| _ = self.read(clock, 1));
        self.value(&constraint.bound);
    }

    pub(crate) fn offer(&mut self, offer: &PortUse) {
        for (index, domain) in offer.indices.iter().zip(&self.ranges.network()[offer.port].indices) {
            self.value_within(index, *domain);
        }
    }

    /// Reads `len` cells from `place`, and returns what the first may hold.
    pub(crate) fn read(&mut self, place: &Place, len: usize) -> Interval {
        let firsts = self.resolve(place);
        (1..len).for_each(|shift| _ = self.load(&firsts, shift));
        self.load(&firsts, 0)
    }

    fn activate(&mut self, locals: &Layout, references: Vec<Vec<usize>>) -> Activation {
        let first_local = self.cells.len();
        self.cells
            .extend(locals.domains().iter().map(|domain| (Interval::from(*domain), Interval::from(*domain))));
        self.spend(locals.len());
        Activation { first_local, references, initial: locals.initial_values(), returned: (None, None) }
    }

    fn spend(&mut self, steps: usize) {
        self.steps.0 += steps;
        if self.is_exhausted() {
            self.world = None;
        }
    }

    fn give_up(&mut self) {
        self.spend(self.budget + 1);
    }

    fn risk_fault(&mut self) {
        self.effects.may_fault |= self.world.is_some();
        self.escapes.0 += u32::from(self.world.is_some());
    }

    /// Goes on with the part of `values` that lies within `limits`. The rest faults.
    fn require(&mut self, values: Interval, limits: Interval) -> Interval {
        if !limits.includes(values) {
            self.risk_fault();
        }
        if values.meet(limits).is_none() {
            self.world = None;
        }
        values.clamped(limits)
    }

    /// The cells that `place` may denote.
    fn resolve(&mut self, place: &Place) -> Vec<usize> {
        let processes = self.ranges.network().processes().len();
        let mut cells = match place.space {
            Space::Locations => vec![0],
            Space::Variables => vec![processes],
            Space::Clocks => vec![self.first_clock],
            Space::Constants => vec![self.first_constant],
            Space::Locals => vec![self.activation.first_local],
            Space::Reference(number) => self.activation.references[number].clone(),
            _ => {
                self.give_up();
                Vec::new()
            }
        };
        cells.iter_mut().for_each(|cell| *cell += place.offset);
        for subscript in &place.subscripts {
            let (index, least) =
                (self.value_within(&subscript.index, subscript.domain), i64::from(subscript.domain.min));
            self.spend(cells.len() * (index.max - index.min) as usize);
            let steps = (index.min..=index.max).map(|value| (value - least) as usize * subscript.stride);
            let elements = cells.iter().flat_map(|cell| steps.clone().map(move |step| cell + step));
            cells = if self.world.is_some() { elements.collect() } else { Vec::new() };
        }
        cells
    }

    fn current(&self, cell: usize) -> Interval {
        self.world.as_ref().and_then(|world| world.values.get(&cell).copied()).unwrap_or(self.cells[cell].0)
    }

    /// Reads the cell `shift` after one of `firsts`.
    fn load(&mut self, firsts: &[usize], shift: usize) -> Interval {
        self.spend(firsts.len());
        let (cells, Some(world)) = (firsts.iter().map(|first| first + shift), &self.world) else {
            return Interval::ANY;
        };
        for cell in cells.clone() {
            self.effects.control.push(cell);
            if cell < self.first_constant {
                self.effects.reads.insert(cell);
                self.effects.exposed.extend((!world.written.contains(&cell)).then_some(cell));
            }
        }
        cells.map(|cell| self.current(cell)).reduce(Interval::hull).unwrap_or(Interval::ANY)
    }

    /// Writes the cell `shift` after one of `firsts`.
    fn store(&mut self, firsts: &[usize], shift: usize, values: Interval) {
        self.spend(firsts.len());
        for cell in firsts.iter().map(|first| first + shift) {
            let (limits, is_state) = (self.cells[cell].1, cell < self.first_constant);
            if !limits.includes(values) {
                self.risk_fault();
            }
            let stored = match firsts.len() {
                1 => self.require(values, limits),
                _ => values.clamped(limits).hull(self.current(cell)),
            };
            let Some(world) = &mut self.world else { return };
            world.values.insert(cell, stored);
            world.written.extend((is_state && firsts.len() == 1).then_some(cell));
            self.effects.writes.extend(is_state.then_some(cell));
            self.written.push(cell);
        }
    }
}
