//! Clocks, and the constraints and updates over them.

use ta_model::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};
use ta_model::{
    Argument, BinaryOp, ClockConstraint, Conjunct, Domain, Expr, ExprKind, Function, FunctionId, Guard,
    Place, ProcessId, Reference, Space, Statement, Variable,
};

use super::Generator;
use super::data::{BIT, SMALL, array};

pub(super) const ANY_WAY: &[Comparison] =
    &[Less, AtMost, AtMost, Equal, AtLeast, AtLeast, AtLeast, Greater, Greater];

#[derive(Default)]
pub(super) struct Clocks {
    /// Each clock, and the process that alone uses it.
    all: Vec<(Place, Option<usize>)>,
    /// The first of two.
    array: Option<Place>,
    /// Sets the clock that it is given.
    setter: Option<FunctionId>,
    /// The greatest constant. It is less where there are more clocks.
    greatest: i32,
}

impl Generator {
    pub(super) fn declare_clocks(&mut self) {
        let needs_two = self.allows("diagonal") || self.allows("clock array") || self.allows("copy");
        let count = self.pick(if needs_two { &[2, 2, 2, 2, 2, 3] } else { &[1, 1, 1, 2, 2, 3] });
        self.clocks.greatest = if count == 3 { self.pick(&[1, 1, 2]) } else { self.pick(&[2, 2, 3]) };
        if self.allows("clock array") {
            let variable = Variable::new("c", array(BIT, Domain::CLOCK)).with_initial([self.initial_clock()]);
            let first = self.builder.add_clocks(variable);
            self.clocks.all.extend([0, 1].map(|index| (first.subscript(index, BIT, 1), None)));
            self.clocks.array = Some(first);
        }
        for index in self.clocks.all.len()..count {
            let owner = (index < self.sizes.len() && self.chance(50)).then_some(index);
            let prefix = owner.map(|owner| format!("P{owner}.")).unwrap_or_default();
            let mut variable = Variable::new(prefix + ["x", "y", "z"][index], Domain::CLOCK);
            (variable.owner, variable.initial) = (owner.map(ProcessId::new), vec![self.initial_clock()]);
            self.used.insert(if owner.is_some() { "local clock" } else { "shared clock" });
            self.clocks.all.push((self.builder.add_clocks(variable), owner));
        }
        if self.allows("clock reference") {
            self.clocks.setter = Some(self.add_setter());
        }
    }

    fn initial_clock(&mut self) -> i32 {
        if self.uses("initial clocks", 70) { self.random.i32(1..=2) } else { 0 }
    }

    fn add_setter(&mut self) -> FunctionId {
        let when = self.local(SMALL);
        let value = Box::new(i32::from(self.uses("assignment", 30)).into());
        let set =
            Expr::from(ExprKind::SetClock { clock: Place::new(Space::Reference(0), 0), from: None, value });
        let mut function = Function::new("restart");
        function.references.push(Reference::clocks("clock", Domain::CLOCK));
        self.add_function(function, 1, vec![Statement::If(when.read(), vec![set.into()], vec![])])
    }

    fn visible_clocks(&self) -> Vec<Place> {
        let is_visible =
            |owner: Option<usize>| owner.is_none() || self.process.is_none() || owner == self.process;
        self.clocks
            .all
            .iter()
            .filter(|(_, owner)| is_visible(*owner))
            .map(|(clock, _)| clock.clone())
            .collect()
    }

    /// One that the current process can see, if there is one.
    pub(super) fn clock(&mut self) -> Option<Place> {
        if let Some(first) = self.clocks.array.clone().filter(|_| self.uses("clock array", 35)) {
            let index = if self.uses("faults", 15) { self.small() } else { self.bit() };
            return Some(first.subscript(index, BIT, 1));
        }
        let visible = self.visible_clocks();
        (!visible.is_empty()).then(|| self.pick(&visible))
    }

    fn other_clock(&mut self, clock: &Place) -> Option<Place> {
        (0..4).find_map(|_| self.clock().filter(|other| other != clock))
    }

    fn bound(&mut self, least: i32) -> Expr {
        if self.uses("variable bound", 35) {
            let may_be_3 = self.clocks.greatest == 3 && least > 0;
            return Expr::binary(self.small(), if may_be_3 { BinaryOp::Add } else { BinaryOp::Max }, least);
        }
        self.random.i32(least..=self.clocks.greatest).into()
    }

    /// On one clock, with a bound that is seldom 0.
    pub(super) fn simple_constraint(&mut self, comparisons: &[Comparison]) -> Option<ClockConstraint> {
        let (comparison, least) = (self.pick(comparisons), i32::from(self.chance(88)));
        Some(self.clock()?.compare(comparison, self.bound(least)))
    }

    pub(super) fn diagonal(&mut self, percent: u32) -> Option<ClockConstraint> {
        let left = self.clock().filter(|_| self.allows("diagonal"))?;
        let right = self.other_clock(&left).filter(|_| self.uses("diagonal", percent))?;
        let comparison = self.pick(ANY_WAY);
        let bound = if self.uses("variable bound", 25) {
            Expr::binary(self.small(), BinaryOp::Subtract, 1)
        } else {
            let toward_true = if matches!(comparison, Less | AtMost) { 1 } else { -1 };
            (toward_true * self.pick(&[-1, 0, 0, 1, 1, 2]).min(self.clocks.greatest)).into()
        };
        Some(left.compare(comparison, bound).minus(&right))
    }

    /// Sometimes makes a constraint depend on data.
    pub(super) fn conjunct(&mut self, constraint: ClockConstraint) -> Conjunct {
        if self.uses("when", 35) {
            return Conjunct::When(self.condition(), Guard::default().and(constraint));
        }
        constraint.into()
    }

    pub(super) fn clock_update(&mut self, clock: Place) -> Statement {
        let update = if let Some(setter) = self.clocks.setter.filter(|_| self.uses("clock reference", 45)) {
            let when = if self.chance(50) { 1.into() } else { self.small() };
            ExprKind::Call(setter, vec![Argument::Reference(clock), Argument::Value(when)]).into()
        } else if self.uses("copy", 40) {
            // With differences of clocks, an offset would make the network undecidable.
            let offset = if self.allows("diagonal") { 0 } else { self.pick(&[0, 0, 1, 2]) };
            let from = if offset > 0 { self.clock() } else { self.other_clock(&clock) };
            ExprKind::SetClock { clock, from: from.map(Box::new), value: Box::new(offset.into()) }.into()
        } else if self.uses("faults", 8) {
            clock.assign(Expr::binary(self.small(), BinaryOp::Subtract, 1))
        } else if self.uses("variable assignment", 30) {
            clock.assign(self.small())
        } else if self.uses("assignment", 40) {
            clock.assign(self.random.i32(1..=self.clocks.greatest))
        } else {
            clock.assign(0)
        };
        if self.uses("conditional reset", 35) {
            return Statement::If(self.condition(), vec![update.into()], vec![]);
        }
        update.into()
    }
}
