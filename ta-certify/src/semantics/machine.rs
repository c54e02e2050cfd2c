//! A tree-walking interpreter. This file holds its memory: what a place denotes, and what it may hold.

mod arithmetic;
mod condition;
mod expr;
mod statement;

use std::borrow::Cow;

use ta_model::{Layout, MAX_LOOP_ITERATIONS, Network, Place, Space};

use crate::semantics::fault::Evaluated;
use crate::semantics::moment::Moment;
use crate::{Fault, FaultKind, State};

/// A cell or clock, with all subscripts and references resolved.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    area: Area,
    pub(crate) cell: usize,
}

#[derive(Clone, Copy)]
enum Area {
    Variables,
    Constants,
    Clocks,
    Locations,
    /// The locals of the frame that has this many callers.
    Locals(usize),
}

impl Address {
    fn plus(self, cells: usize) -> Self {
        Self { cell: self.cell + cells, ..self }
    }
}

/// The local cells and references of a guard, an update, a query or a call.
struct Frame<'a> {
    layout: &'a Layout,
    cells: Vec<i32>,
    references: Vec<Address>,
}

impl<'a> Frame<'a> {
    fn new(layout: &'a Layout, first_values: &[i32]) -> Self {
        let mut cells = first_values.to_vec();
        cells.resize(layout.len(), 0);
        Self { layout, cells, references: Vec::new() }
    }
}

/// Runs one guard, update or predicate.
pub(crate) struct Machine<'a> {
    moment: &'a Moment<'a>,
    network: &'a Network,
    pub(crate) state: Cow<'a, State>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    iterations: u32,
    /// Whether a guard has bounded a single clock by `<=` or `==` at its current value.
    pub(crate) met_deadline: bool,
    /// The clocks that an invariant has given rate 0.
    pub(crate) stopped: Vec<usize>,
}

impl<'a> Machine<'a> {
    /// A machine on `state`, which is that of `moment` or lies within a transition from it.
    pub(crate) fn new(
        moment: &'a Moment<'a>,
        state: Cow<'a, State>,
        locals: &'a Layout,
        selection: &[i32],
    ) -> Self {
        Self {
            moment,
            network: moment.network,
            state,
            frame: Frame::new(locals, selection),
            callers: Vec::new(),
            iterations: 0,
            met_deadline: false,
            stopped: Vec::new(),
        }
    }

    pub(crate) fn address(&mut self, place: &Place) -> Evaluated<Address> {
        let start_of = |area| Address { area, cell: 0 };
        let start = match place.space {
            Space::Variables => start_of(Area::Variables),
            Space::Constants => start_of(Area::Constants),
            Space::Clocks => start_of(Area::Clocks),
            Space::Locations => start_of(Area::Locations),
            Space::Locals => self.local(0),
            Space::Reference(number) => self.frame.references[number],
            other => return Err(Fault::unsupported(&other)),
        };
        let mut address = start.plus(place.offset);
        for subscript in &place.subscripts {
            let index = self.value(&subscript.index)?;
            if !subscript.domain.contains(index) {
                let subject = format!("index {index} of {}", self.variable_name(address));
                let fault = Fault::outside(FaultKind::Index, subject, subscript.domain);
                return Err(fault.within(subscript.index.span));
            }
            address = address.plus(index.abs_diff(subscript.domain.min) as usize * subscript.stride);
        }
        Ok(address)
    }

    fn local(&self, cell: usize) -> Address {
        Address { area: Area::Locals(self.callers.len()), cell }
    }

    fn frame_at(&self, depth: usize) -> &Frame<'a> {
        self.callers.get(depth).unwrap_or(&self.frame)
    }

    pub(crate) fn load(&self, Address { area, cell }: Address) -> i32 {
        match area {
            Area::Variables => self.state.variables[cell],
            Area::Constants => self.moment.semantics.constants[cell],
            Area::Locations => self.state.locations[cell].index() as i32,
            Area::Locals(depth) => self.frame_at(depth).cells[cell],
            Area::Clocks => unreachable!("a checked network reads no clock"),
        }
    }

    fn store(&mut self, address: Address, value: i32) -> Evaluated<()> {
        let layout = self.layout(address).expect("a checked network writes no location");
        let domain = layout.domains()[address.cell];
        if !domain.contains(value) {
            let subject = format!("{} = {value}", self.cell_name(address));
            return Err(Fault::outside(FaultKind::Range, subject, domain));
        }
        let cells = match address.area {
            Area::Variables => &mut self.state.to_mut().variables,
            Area::Locals(depth) => &mut self.callers.get_mut(depth).unwrap_or(&mut self.frame).cells,
            _ => unreachable!("a checked network stores only in variables and locals"),
        };
        cells[address.cell] = value;
        Ok(())
    }

    fn layout(&self, address: Address) -> Option<&'a Layout> {
        match address.area {
            Area::Variables => Some(self.network.variables()),
            Area::Constants => Some(self.network.constants()),
            Area::Clocks => Some(self.network.clocks()),
            Area::Locals(depth) => Some(self.frame_at(depth).layout),
            Area::Locations => None,
        }
    }

    pub(crate) fn cell_name(&self, address: Address) -> String {
        match self.layout(address) {
            Some(layout) => layout.cell_name(address.cell),
            None => self.network.processes()[address.cell].name.clone(),
        }
    }

    fn variable_name(&self, address: Address) -> &'a str {
        match self.layout(address) {
            Some(layout) => layout.variable_at(address.cell).map_or("an array", |(_, whole)| &whole.name),
            None => &self.network.processes()[address.cell].template,
        }
    }

    fn count_iteration(&mut self) -> Evaluated<()> {
        self.iterations += 1;
        if self.iterations > MAX_LOOP_ITERATIONS {
            let message = format!("loops repeat more than {MAX_LOOP_ITERATIONS} times");
            return Err(Fault::new(FaultKind::LoopLimit, message));
        }
        Ok(())
    }
}
