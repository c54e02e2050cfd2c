//! An interpreter for states that are only partly known. This file holds its memory.
//!
//! Every value is a range that covers all the runs which do not fault, and [`Machine::risk`] says
//! whether some might. Code that may or may not run is run *in doubt*: its stores add to what a cell
//! can hold, and do not replace it.

mod code;
mod guard;

use std::collections::BTreeMap;

use ta_model::{Layout, Place, Space};

pub(super) use self::guard::Condition;
use super::range::{Range, Risk};
use super::scope::Scope;

/// How many loop iterations one evaluation may take before it is given up.
const FUEL: u32 = 20_000;

/// Why an evaluation has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// It faults for sure.
    Fault,
    /// Too little is known to follow it.
    Lost,
}

pub(super) type Flow<T> = Result<T, Stop>;

/// What a clock has been set to: a clock before the update, or 0, plus an offset. `None` is unknown.
pub(super) type Origin = Option<(usize, i64)>;

#[derive(Clone, Copy, PartialEq)]
enum Area {
    State,
    Constants,
    Frame(usize),
}

/// One of the cells from `first` to `last`.
#[derive(Clone, Copy)]
struct Address {
    area: Area,
    first: usize,
    last: usize,
}

impl Address {
    fn plus(self, cells: usize) -> Self {
        Self { first: self.first + cells, last: self.last + cells, ..self }
    }
}

struct Frame<'a> {
    layout: &'a Layout,
    cells: Vec<Range>,
    references: Vec<Address>,
    doubts: u32,
}

impl<'a> Frame<'a> {
    fn new(layout: &'a Layout) -> Self {
        let cells = layout.domains().iter().map(|domain| (*domain).into()).collect();
        Self { layout, cells, references: Vec::new(), doubts: 0 }
    }
}

pub(super) struct Machine<'a> {
    scope: &'a Scope<'a>,
    /// The slots of which more is known than their background.
    pub(super) known: BTreeMap<usize, Range>,
    /// The clocks that have been set, numbered from 1.
    pub(super) clocks: BTreeMap<usize, Origin>,
    /// The slots that were read while they could hold several values.
    pub(super) unsettled: Vec<usize>,
    pub(super) risk: Risk,
    frames: Vec<Frame<'a>>,
    fuel: u32,
    /// Whether the value being computed only goes into a sliced variable.
    feeds_slice: bool,
}

impl<'a> Machine<'a> {
    /// `bound` gives the values of some of the locals.
    pub(super) fn new(
        scope: &'a Scope<'a>,
        known: BTreeMap<usize, Range>,
        locals: &'a Layout,
        bound: &[(usize, i32)],
    ) -> Self {
        let mut frame = Frame::new(locals);
        bound.iter().for_each(|(cell, value)| frame.cells[*cell] = (*value).into());
        let (clocks, unsettled, risk) = Default::default();
        Self { scope, known, clocks, unsettled, risk, frames: vec![frame], fuel: FUEL, feeds_slice: false }
    }

    pub(super) fn slot(&self, slot: usize) -> Range {
        self.known.get(&slot).copied().unwrap_or_else(|| self.scope.slots[slot].background())
    }

    /// Leaves the locals behind and goes on with others.
    pub(super) fn enter(&mut self, locals: &'a Layout) {
        self.frames = vec![Frame::new(locals)];
    }

    /// Lets the locals hold anything. Code that is in doubt stays so.
    fn forget_locals(&mut self) {
        let frame = self.frame();
        frame.cells = Frame::new(frame.layout).cells;
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the first frame stays")
    }

    /// The part of `value` that lies in `domain`. The rest faults.
    fn within(&mut self, value: Range, domain: impl Into<Range>) -> Flow<Range> {
        let fitting = value.meet(domain.into()).ok_or(Stop::Fault)?;
        if fitting != value {
            self.risk = Risk::Fault;
        }
        Ok(fitting)
    }

    fn address(&mut self, place: &Place) -> Flow<Address> {
        let start_of = |area| Address { area, first: 0, last: 0 };
        let mut address = match place.space {
            Space::Constants => start_of(Area::Constants),
            Space::Locals => start_of(Area::Frame(self.frames.len() - 1)),
            Space::Reference(number) => self.frame().references[number],
            space => start_of(Area::State).plus(self.scope.survey.start(space).ok_or(Stop::Lost)?),
        }
        .plus(place.offset);
        for subscript in &place.subscripts {
            let index = self.value(&subscript.index)?;
            let index = self.within(index, subscript.domain)?;
            address.first += index.min.abs_diff(subscript.domain.min) as usize * subscript.stride;
            address.last += index.max.abs_diff(subscript.domain.min) as usize * subscript.stride;
        }
        Ok(address)
    }

    fn load(&mut self, Address { area, first, last }: Address) -> Range {
        let values = (first..=last).map(|cell| match area {
            Area::Constants => self.scope.constants[cell].into(),
            Area::Frame(depth) => self.frames[depth].cells[cell],
            Area::State => {
                let value = self.slot(cell);
                self.unsettled.extend(value.exact().is_none().then_some(cell));
                if self.scope.slots[cell].is_sliced && !self.feeds_slice {
                    // Something depends on it after all, so its overflow would count.
                    self.risk = Risk::Fault;
                }
                value
            }
        });
        values.reduce(Range::hull).unwrap_or(Range::ANY)
    }

    /// Whether a store to this area may not happen.
    fn is_in_doubt(&self, area: Area) -> bool {
        let depth = if let Area::Frame(depth) = area { depth } else { 0 };
        self.frames[depth..].iter().any(|frame| frame.doubts > 0)
    }

    fn store(&mut self, Address { area, first, last }: Address, value: Range) -> Flow<()> {
        let replaces = first == last && !self.is_in_doubt(area);
        for cell in first..=last {
            let (old, domain) = match area {
                Area::Frame(depth) => {
                    (self.frames[depth].cells[cell], self.frames[depth].layout.domains()[cell].into())
                }
                _ => (self.slot(cell), self.scope.slots[cell].domain),
            };
            let new = self.within(if replaces { value } else { old.hull(value) }, domain)?;
            match area {
                Area::Frame(depth) => self.frames[depth].cells[cell] = new,
                _ => _ = self.known.insert(cell, new),
            }
        }
        Ok(())
    }

    /// The number of a clock, counted from 1.
    fn clock_number(&self, slot: usize) -> usize {
        slot - self.scope.survey.first_clock() + 1
    }

    /// Lets a slot hold anything.
    pub(super) fn forget(&mut self, slot: usize) {
        if slot < self.scope.survey.first_clock() {
            self.known.remove(&slot);
        } else {
            self.clocks.insert(self.clock_number(slot), None);
        }
    }

    /// Runs code that may be skipped. Gives `None` if running it faults for sure.
    fn in_doubt<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        self.frame().doubts += 1;
        let result = run(self);
        self.frame().doubts -= 1;
        match result {
            Err(Stop::Fault) => {
                self.risk = Risk::Fault;
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn burn(&mut self) -> Flow<()> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::Lost)?;
        Ok(())
    }
}
