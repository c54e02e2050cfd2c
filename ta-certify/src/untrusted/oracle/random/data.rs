//! Variables, functions, and the expressions and updates over them.

use ta_model::BinaryOp::{self, *};
use ta_model::{
    Argument, Domain, Expr, ExprKind, Function, FunctionId, LocationId, Place, ProcessId, Quantifier,
    Reference, Shape, Space, Span, Statement, UnaryOp, Variable,
};

use super::Generator;

pub(super) const SMALL: Domain = Domain::integers(0, 2);
pub(super) const BIT: Domain = Domain::integers(0, 1);

#[derive(Default)]
pub(super) struct Data {
    scalars: Vec<Place>,
    /// Written before it is read, within each update.
    scratch: Option<Place>,
    /// Sliceable. Only conditions read it, and those seldom.
    tally: Option<Place>,
    aggregates: Option<Aggregates>,
    functions: Option<Functions>,
}

#[derive(Clone)]
struct Aggregates {
    /// Two bits.
    flags: Place,
    /// Three constant records of two bits.
    table: Place,
}

#[derive(Clone, Copy)]
struct Functions {
    /// Small to small.
    mix: FunctionId,
    /// Changes a small variable.
    turn: FunctionId,
}

pub(super) fn array(index: Domain, element: impl Into<Shape>) -> Shape {
    Shape::Array(index, Box::new(element.into()))
}

fn plus_modulo_3(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    Expr::binary(Expr::binary(a, Add, b), Remainder, 3)
}

fn compound(target: &Place, operator: BinaryOp, value: impl Into<Expr>) -> Expr {
    ExprKind::Assign { target: target.clone(), operator: Some(operator), value: Box::new(value.into()) }
        .into()
}

fn conditional(test: Expr, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
    ExprKind::Conditional(test.into(), Box::new(then.into()), Box::new(otherwise.into())).into()
}

impl Generator {
    pub(super) fn declare_data(&mut self) {
        let count = if self.allows("aggregates") { 1 } else { self.pick(&[1, 1, 1, 1, 2]) };
        for name in &["n", "k"][..count] {
            let initial = self.pick(&[0, 0, 1, 2]);
            self.data.scalars.push(self.builder.integer(*name, SMALL.values(), initial));
        }
        if self.allows("meta") {
            let mut scratch = Variable::new("m", SMALL);
            scratch.meta = true;
            self.data.scratch = Some(self.builder.add_variable(scratch));
        }
        if self.allows("slicing") {
            let mut tally = Variable::new("t", BIT);
            tally.sliceable = true;
            self.data.tally = Some(self.builder.add_variable(tally));
        }
        if self.allows("aggregates") {
            let row = Shape::Record(vec![("low".into(), BIT.into()), ("high".into(), BIT.into())]);
            let bits: Vec<_> = (0..6).map(|_| self.random.i32(0..=1)).collect();
            let table =
                self.builder.add_constant(Variable::new("table", array(SMALL, row)).with_initial(bits));
            let flags = self.builder.add_variable(Variable::new("flags", array(BIT, BIT)));
            self.data.aggregates = Some(Aggregates { flags, table });
        }
        if self.allows("functions") {
            self.data.functions = Some(Functions { mix: self.add_mix(), turn: self.add_turn() });
        }
    }

    pub(super) fn local(&mut self, domain: Domain) -> Place {
        let variable = Variable::new(format!("i{}", self.locals.len()), domain);
        Place::new(Space::Locals, self.locals.declare(variable))
    }

    /// Adds a function whose local cells are those made so far.
    pub(super) fn add_function(
        &mut self,
        mut function: Function,
        values: usize,
        body: Vec<Statement>,
    ) -> FunctionId {
        (function.locals, function.values, function.body) = (self.take_locals(), values, body);
        self.builder.add_function(function)
    }

    fn add_mix(&mut self) -> FunctionId {
        let [argument, total, index] = [SMALL; 3].map(|domain| self.local(domain));
        let add = |term: &Place| Statement::from(total.assign(plus_modulo_3(&total, term)));
        let count_down = vec![add(&self.scalar()), compound(&argument, Subtract, 1).into()];
        let is_positive = Expr::binary(&argument, Greater, 0);
        let repeat = match self.below(3) {
            0 => Statement::While(is_positive, count_down),
            1 => {
                Statement::If(is_positive.clone(), vec![Statement::DoWhile(count_down, is_positive)], vec![])
            }
            _ => {
                let leave = vec![Statement::Return(Some(total.read()))];
                let leave = Statement::If(Expr::binary(&index, Greater, &argument), leave, vec![]);
                Statement::ForEach(index.offset, vec![leave, add(&index)])
            }
        };
        let result = Statement::Return(Some(plus_modulo_3(&total, self.random.i32(0..=2))));
        let mut function = Function::new("mix");
        function.result = Some(SMALL);
        self.add_function(
            function,
            1,
            vec![Statement::Initialise { first: total.offset, len: 1 }, repeat, result],
        )
    }

    fn add_turn(&mut self) -> FunctionId {
        let (amount, cell) = (self.local(SMALL), Place::new(Space::Reference(0), 0));
        let mut function = Function::new("turn");
        function.references.push(Reference::cells("cell", SMALL));
        self.add_function(function, 1, vec![cell.assign(plus_modulo_3(&cell, &amount)).into()])
    }

    fn scalar(&mut self) -> Place {
        self.pick(&self.data.scalars.clone())
    }

    /// A value from 0 to 2 that is not constant.
    pub(super) fn small(&mut self) -> Expr {
        if self.uses("faults", 12) {
            return self.faulty();
        }
        if let Some(selected) = self.selected.clone().filter(|_| self.chance(70)) {
            return selected.read();
        }
        if let Some(Functions { mix, .. }) = self.data.functions.filter(|_| self.uses("functions", 30)) {
            return ExprKind::Call(mix, vec![Argument::Value(self.small())]).into();
        }
        if let Some(aggregates) = self.data.aggregates.clone().filter(|_| self.uses("aggregates", 30)) {
            let run = if self.chance(50) { aggregates.flags } else { self.row(&aggregates) };
            return self.quantified(Quantifier::Sum, |_, index| run.subscript(index, BIT, 1).read());
        }
        let n = self.scalar();
        match self.below(12) {
            0 => Expr::binary(2, Subtract, &n),
            1 => Expr::binary(&n, self.pick(&[Min, Max, BitAnd, ShiftRight]), 1),
            2 => Expr::unary(UnaryOp::Abs, Expr::binary(&n, Subtract, 1)),
            3 => conditional(self.condition(), self.random.i32(0..=2), &n),
            _ => n.read(),
        }
    }

    pub(super) fn bit(&mut self) -> Expr {
        Expr::binary(self.small(), self.pick(&[Remainder, Divide, Equal]), 2)
    }

    fn row(&mut self, aggregates: &Aggregates) -> Place {
        aggregates.table.subscript(self.small(), SMALL, 2)
    }

    fn quantified(&mut self, quantifier: Quantifier, body: impl FnOnce(&mut Self, &Place) -> Expr) -> Expr {
        self.used.insert("quantifiers");
        let index = self.local(BIT);
        ExprKind::Quantified { quantifier, local: index.offset, body: body(self, &index).into() }.into()
    }

    pub(super) fn location_test(&mut self) -> Expr {
        let process = self.below(self.sizes.len());
        ProcessId::new(process).is_at(LocationId::new(self.below(self.sizes[process])))
    }

    /// Sometimes a change of the sliceable variable.
    pub(super) fn tally(&mut self) -> Option<Statement> {
        let tally = self.data.tally.clone().filter(|_| self.uses("slicing", 40))?;
        let step = if self.chance(50) { 1.into() } else { self.scalar().read() };
        Some(tally.assign(Expr::binary(Expr::binary(&tally, Add, step), Remainder, 2)).into())
    }

    /// Sometimes an error that the model reports itself.
    pub(super) fn failure(&mut self) -> Option<Statement> {
        let fail = Statement::Fail("it failed".to_owned(), Span::default());
        (self.allows("faults") && self.uses("failures", 25))
            .then(|| Statement::If(self.condition(), vec![fail], vec![]))
    }

    pub(super) fn condition(&mut self) -> Expr {
        if let Some(tally) = self.data.tally.clone().filter(|_| self.uses("slicing", 8)) {
            return Expr::binary(&tally, Equal, self.random.i32(0..=1));
        }
        if let Some(aggregates) = self.data.aggregates.clone().filter(|_| self.uses("aggregates", 25)) {
            return ExprKind::Same { right: self.row(&aggregates), left: aggregates.flags, len: 2 }.into();
        }
        if self.uses("quantifiers", 25) {
            let (quantifier, operator) =
                self.pick(&[(Quantifier::Forall, AtLeast), (Quantifier::Exists, Equal)]);
            return self.quantified(quantifier, |this, index| Expr::binary(this.small(), operator, index));
        }
        if self.uses("location tests", 25) {
            return self.location_test();
        }
        match self.below(14) {
            0 => ExprKind::Any(vec![self.condition(), self.condition()]).into(),
            1 => Expr::unary(UnaryOp::Not, ExprKind::All(vec![self.condition(), self.condition()])),
            _ => {
                let tests = [
                    (Equal, 0),
                    (Equal, 1),
                    (NotEqual, 0),
                    (NotEqual, 1),
                    (Less, 2),
                    (AtMost, 1),
                    (Greater, 0),
                ];
                let (operator, constant) = self.pick(&tests);
                Expr::binary(self.small(), operator, constant)
            }
        }
    }

    pub(super) fn data_update(&mut self) -> Expr {
        let n = self.scalar();
        if self.uses("faults", 20) {
            return compound(&n, self.pick(&[Add, Subtract]), 1);
        }
        if let Some(scratch) = self.data.scratch.clone().filter(|_| self.uses("meta", 50)) {
            let parts = vec![scratch.assign(self.small()), n.assign(plus_modulo_3(&scratch, 1))];
            return ExprKind::Sequence(parts).into();
        }
        if let Some(Functions { turn, .. }) = self.data.functions.filter(|_| self.uses("functions", 40)) {
            let amount = if self.chance(50) { 1.into() } else { self.small() };
            return ExprKind::Call(turn, vec![Argument::Reference(n), Argument::Value(amount)]).into();
        }
        if let Some(aggregates) = self.data.aggregates.clone().filter(|_| self.uses("aggregates", 40)) {
            if self.chance(50) {
                return compound(&aggregates.flags.subscript(self.bit(), BIT, 1), BitXor, 1);
            }
            return ExprKind::Copy { source: self.row(&aggregates), target: aggregates.flags, len: 2 }.into();
        }
        match self.below(3) {
            0 => n.assign(self.random.i32(0..=2)),
            1 if self.selected.is_some() => n.assign(self.small()),
            _ => n.assign(plus_modulo_3(self.small(), 1)),
        }
    }

    /// A value from 0 to 2, or a fault for one value of a variable. The loop limit takes too long to meet.
    fn faulty(&mut self) -> Expr {
        let is_hit = Expr::binary(&self.scalar(), Equal, self.random.i32(0..=2));
        let value = match self.below(5) {
            0 => Expr::binary(1, self.pick(&[Divide, Remainder]), Expr::unary(UnaryOp::Not, is_hit)),
            1 => Expr::binary(is_hit, Add, i32::MAX),
            2 => Expr::binary(1, self.pick(&[ShiftLeft, Power]), Expr::unary(UnaryOp::Negate, is_hit)),
            3 => {
                let only = Domain::integers(0, 0);
                let single =
                    self.builder.add_constant(Variable::new("single", array(only, BIT)).with_initial([1]));
                single.subscript(is_hit, only, 1).read()
            }
            _ => ExprKind::Call(self.add_fragile(), vec![Argument::Value(is_hit)]).into(),
        };
        Expr::binary(value, Remainder, 3)
    }

    /// A function that faults if it is given 1: on the way in, on the way out, or by not returning.
    fn add_fragile(&mut self) -> FunctionId {
        let (argument, way) = (Place::new(Space::Locals, 0), self.below(3));
        let mut function = Function::new("fragile");
        function.locals.declare(Variable::new("i", Domain::integers(0, i32::from(way > 0))));
        (function.values, function.result) = (1, Some(BIT));
        let on_hit = if way == 1 { vec![Statement::Return(Some(2.into()))] } else { vec![] };
        function.body = vec![Statement::If(argument.read(), on_hit, vec![Statement::Return(Some(1.into()))])];
        self.builder.add_function(function)
    }
}
