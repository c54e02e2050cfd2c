//! Expressions on intervals, as values and as conditions.

use ta_model::{Argument, BinaryOp, Domain, Expr, ExprKind, FunctionId, Place, Quantifier, UnaryOp};

use super::{Trial, World, join};
use crate::analysis::Interval;

/// What is known where a condition holds, and where it fails.
type Sides = (Option<World>, Option<World>);

impl Trial<'_> {
    /// The values that `expr` may yield.
    pub(crate) fn value(&mut self, expr: &Expr) -> Interval {
        self.spend(1);
        if self.world.is_none() {
            return Interval::ANY;
        }
        match &expr.kind {
            ExprKind::Constant(value) => Interval::point(*value),
            ExprKind::Read(place) => self.read(place, 1),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::All(_) | ExprKind::Any(_) => self.truth(expr),
            ExprKind::Binary(operator, ..) if negation(*operator).is_some() => self.truth(expr),
            ExprKind::Unary(operator, a) => {
                let a = self.value_within(a, Domain::integers(-i32::MAX, i32::MAX));
                a.unary(*operator)
            }
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                self.arithmetic(a, *operator, b)
            }
            ExprKind::Conditional(test, a, b) => self.choose(test, a, b),
            ExprKind::Sequence(parts) => parts.iter().fold(Interval::point(0), |_, part| self.value(part)),
            ExprKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            ExprKind::Copy { target, source, len } => {
                let (targets, sources) = (self.resolve(target), self.resolve(source));
                for shift in 0..*len {
                    let values = self.load(&sources, shift);
                    self.store(&targets, shift, values);
                }
                Interval::point(0)
            }
            ExprKind::Same { left, right, len } => {
                [left, right].into_iter().for_each(|run| _ = self.read(run, *len));
                Interval::TRUTH
            }
            ExprKind::SetClock { clock, from, value } => {
                let clocks = self.resolve(clock);
                from.iter().for_each(|from| _ = self.read(from, 1));
                let value = self.value_within(value, Domain::CLOCK);
                self.store(&clocks, 0, value);
                self.escapes.0 += 1;
                value
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Quantified { quantifier, local, body } => self.quantified(*quantifier, *local, body),
            _ => {
                self.give_up();
                Interval::ANY
            }
        }
    }

    pub(super) fn value_within(&mut self, expr: &Expr, domain: Domain) -> Interval {
        let values = self.value(expr);
        self.require(values, domain.into())
    }

    /// Evaluates a condition, and leaves it to the caller to choose a side.
    pub(super) fn split(&mut self, condition: &Expr) -> Sides {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => swapped(self.split(inner)),
            ExprKind::All(parts) => self.in_turn(parts, |sides| sides),
            ExprKind::Any(parts) => swapped(self.in_turn(parts, swapped)),
            ExprKind::Binary(operator, a, b) if negation(*operator).is_some() => {
                self.compare(a, *operator, b)
            }
            _ => self.compare(condition, BinaryOp::NotEqual, &0.into()),
        }
    }

    /// A conjunction of `parts`, each of whose sides `orient` may exchange.
    fn in_turn(&mut self, parts: &[Expr], orient: fn(Sides) -> Sides) -> Sides {
        let mut failed = None;
        for part in parts {
            let (holds, fails) = orient(self.split(part));
            (self.world, failed) = (holds, join(failed, fails));
        }
        (self.world.take(), failed)
    }

    fn compare(&mut self, left: &Expr, operator: BinaryOp, right: &Expr) -> Sides {
        let (a, writes) = (self.operand(left), self.written.len());
        let b = self.operand(right);
        let cells = [a.1.filter(|_| writes == self.written.len()), b.1];
        self.spend(self.world.as_ref().map_or(0, |world| (world.values.len() + world.written.len()) / 4));
        let side = |mut world: World, operator| {
            let narrowed = a.0.narrowed(operator, b.0)?;
            world
                .values
                .extend(cells.into_iter().zip(narrowed).filter_map(|(cell, values)| Some((cell?, values))));
            Some(world)
        };
        let Some(world) = self.world.take() else { return (None, None) };
        (side(world.clone(), operator), negation(operator).and_then(|opposite| side(world, opposite)))
    }

    /// The values of `expr`, and the cell that holds them if it reads just one.
    fn operand(&mut self, expr: &Expr) -> (Interval, Option<usize>) {
        let ExprKind::Read(place) = &expr.kind else { return (self.value(expr), None) };
        let cells = self.resolve(place);
        (self.load(&cells, 0), cells.first().copied().filter(|_| cells.len() == 1))
    }

    fn truth(&mut self, condition: &Expr) -> Interval {
        let (holds, fails) = self.split(condition);
        let (min, max) = (i64::from(fails.is_none()), i64::from(holds.is_some()));
        self.world = join(holds, fails);
        Interval { min: min.min(max), max }
    }

    fn choose(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> Interval {
        let (holds, fails) = self.split(test);
        let [(a, first), (b, second)] = [(holds, then), (fails, otherwise)].map(|(world, arm)| {
            self.world = world;
            let values = self.value(arm);
            (self.world.is_some().then_some(values), self.world.take())
        });
        self.world = join(first, second);
        a.into_iter().chain(b).reduce(Interval::hull).unwrap_or(Interval::ANY)
    }

    fn arithmetic(&mut self, a: Interval, operator: BinaryOp, b: Interval) -> Interval {
        if a.may_fault(operator, b) {
            self.risk_fault();
        }
        let exact = a.value().zip(b.value()).and_then(|(a, b)| operator.apply(a, b));
        exact.map_or_else(|| a.binary(operator, b), Interval::point)
    }

    fn assign(&mut self, target: &Place, operator: Option<BinaryOp>, value: &Expr) -> Interval {
        let cells = self.resolve(target);
        let mut values = self.value(value);
        if let Some(operator) = operator {
            let old = self.load(&cells, 0);
            values = self.arithmetic(old, operator, values);
        }
        self.store(&cells, 0, values);
        values
    }

    fn quantified(&mut self, quantifier: Quantifier, local: usize, body: &Expr) -> Interval {
        let mut term = Interval::ANY;
        let count = self.for_any(local, &mut |this| term = this.value(body));
        match quantifier {
            Quantifier::Sum => self.arithmetic(term, BinaryOp::Multiply, count),
            _ => Interval::TRUTH,
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Argument]) -> Interval {
        let function = &self.ranges.network()[function];
        let (mut values, mut references) = (Vec::new(), Vec::new());
        for argument in arguments {
            match argument {
                Argument::Value(value) => values.push(self.value(value)),
                Argument::Reference(place) => references.push(self.resolve(place)),
                _ => self.give_up(),
            }
        }
        let callee = self.activate(&function.locals, references);
        let (first, returns) = (callee.first_local, self.escapes.1);
        let caller = std::mem::replace(&mut self.activation, callee);
        (first..).zip(values).for_each(|(parameter, values)| self.store(&[parameter], 0, values));
        self.block(&function.body);
        if function.result.is_some() {
            self.risk_fault();
            self.world = None;
        }
        let (left, result) = std::mem::replace(&mut self.activation, caller).returned;
        (self.world, self.escapes.1) = (join(self.world.take(), left), returns);
        self.forget(|cell| cell >= first);
        function
            .result
            .map_or(Interval::point(0), |domain| self.require(result.unwrap_or(Interval::ANY), domain.into()))
    }
}

fn swapped((holds, fails): Sides) -> Sides {
    (fails, holds)
}

/// The comparison that holds where this one fails, if it is one.
fn negation(operator: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    let pairs = [(Less, AtLeast), (AtMost, Greater), (Equal, NotEqual)];
    pairs
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|(own, _)| *own == operator)
        .map(|(_, other)| other)
}
