//! Expressions, calls and statements.

use std::{mem, slice};

use ta_model::{Argument, BinaryOp, Expr, ExprKind, Function, Place, Quantifier, Statement, UnaryOp};

use super::{Area, Flow, Frame, Machine, Stop};
use crate::abstraction::range::{Range, Risk};

/// How a statement ends.
#[derive(PartialEq)]
enum Exit {
    Next,
    Return(Option<Range>),
}

impl<'a> Machine<'a> {
    /// Runs an update, and tells whether it can end without a fault. A statement that cannot be
    /// followed may write anything that it names.
    pub(in crate::abstraction) fn update(&mut self, statements: &[Statement]) -> bool {
        for statement in statements {
            let Err(stop) = self.statement(statement) else { continue };
            self.risk = Risk::Fault;
            if stop == Stop::Fault {
                return false;
            }
            let written = self.scope.survey.block(slice::from_ref(statement)).written;
            written.iter().for_each(|slot| self.forget(slot));
            self.forget_locals();
        }
        true
    }

    pub(in crate::abstraction) fn value(&mut self, expr: &Expr) -> Flow<Range> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok((*value).into()),
            ExprKind::Read(place) => self.address(place).map(|address| self.load(address)),
            ExprKind::Unary(operator, operand) => self.value(operand).and_then(|a| self.unary(*operator, a)),
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.binary(a, *operator, b)
            }
            ExprKind::All(parts) => self.fold(false, parts, |this, part| this.value(part)),
            ExprKind::Any(parts) => self.fold(true, parts, |this, part| this.value(part)),
            ExprKind::Conditional(test, then, otherwise) => match self.value(test)?.truth() {
                Some(holds) => self.value(if holds { then } else { otherwise }),
                None => {
                    let then = self.in_doubt(|this| this.value(then))?;
                    let otherwise = self.in_doubt(|this| this.value(otherwise))?;
                    then.into_iter().chain(otherwise).reduce(Range::hull).ok_or(Stop::Fault)
                }
            },
            ExprKind::Sequence(parts) => parts.iter().try_fold(0.into(), |_, part| self.value(part)),
            ExprKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            ExprKind::Copy { target, source, len } => {
                let (target, source) = (self.address(target)?, self.address(source)?);
                for cell in 0..*len {
                    let value = self.load(source.plus(cell));
                    self.store(target.plus(cell), value)?;
                }
                Ok(0.into())
            }
            ExprKind::Same { left, right, len } => {
                let (left, right) = (self.address(left)?, self.address(right)?);
                self.fold(false, 0..*len, |this, cell| {
                    let (a, b) = (this.load(left.plus(cell)), this.load(right.plus(cell)));
                    this.binary(a, BinaryOp::Equal, b)
                })
            }
            ExprKind::SetClock { clock, from, value } => self.set_clock(clock, from.as_deref(), value),
            ExprKind::Call(function, arguments) => self.call(&self.scope.network[*function], arguments),
            ExprKind::Quantified { quantifier, local, body } => self.quantify(*quantifier, *local, body),
            _ => Err(Stop::Lost),
        }
    }

    fn unary(&mut self, operator: UnaryOp, a: Range) -> Flow<Range> {
        if operator == UnaryOp::Not {
            return Ok(Range::of_truth(a.truth().map(|holds| !holds)));
        }
        let negated = self.binary(0.into(), BinaryOp::Subtract, a)?;
        match operator {
            UnaryOp::Negate => Ok(negated),
            UnaryOp::Abs => self.binary(a, BinaryOp::Max, negated),
            _ => Err(Stop::Lost),
        }
    }

    fn binary(&mut self, a: Range, operator: BinaryOp, b: Range) -> Flow<Range> {
        let (result, risk) = a.apply(operator, b).ok_or(Stop::Fault)?;
        if !(self.feeds_slice && risk == Risk::Overflow) {
            self.risk = self.risk.max(risk);
        }
        Ok(result)
    }

    /// A disjunction, or a conjunction: the first part with the `decisive` truth value ends it.
    fn fold<T>(
        &mut self,
        decisive: bool,
        parts: impl IntoIterator<Item = T>,
        mut evaluate: impl FnMut(&mut Self, T) -> Flow<Range>,
    ) -> Flow<Range> {
        let mut may_have_ended = false;
        for part in parts {
            let value = match may_have_ended {
                true => self.in_doubt(|this| evaluate(this, part))?,
                false => Some(evaluate(self, part)?),
            };
            // A run that would fault here has ended earlier, if it is to have a result at all.
            match value.map_or(Some(decisive), Range::truth) {
                Some(truth) if truth == decisive => return Ok(Range::of_truth(Some(decisive))),
                truth => may_have_ended |= truth.is_none(),
            }
        }
        Ok(Range::of_truth((!may_have_ended).then_some(!decisive)))
    }

    fn assign(&mut self, target: &Place, operator: Option<BinaryOp>, value: &Expr) -> Flow<Range> {
        let target = self.address(target)?;
        let is_sliced = target.area == Area::State
            && self.scope.slots[target.first..=target.last].iter().all(|slot| slot.is_sliced);
        let outer = mem::replace(&mut self.feeds_slice, is_sliced);
        let value = self.value(value).and_then(|value| match operator {
            Some(operator) => {
                let old = self.load(target);
                self.binary(old, operator, value)
            }
            None => Ok(value),
        });
        self.feeds_slice = outer;
        self.store(target, value?)?;
        value
    }

    fn set_clock(&mut self, clock: &Place, from: Option<&Place>, value: &Expr) -> Flow<Range> {
        let target = self.address(clock)?;
        let base = from.map_or(Ok(Some(0)), |from| self.clock(from))?;
        let value = self.value(value)?;
        let value = self.within(value, ta_model::Domain::CLOCK)?;
        let is_sure = target.first == target.last && !self.is_in_doubt(target.area);
        let base = base.filter(|_| is_sure).and_then(|base| self.origin(base));
        let origin = base.zip(value.exact()).map(|((clock, offset), more)| (clock, offset + i64::from(more)));
        for slot in target.first..=target.last {
            self.clocks.insert(self.clock_number(slot), origin);
        }
        Ok(value)
    }

    fn quantify(&mut self, quantifier: Quantifier, local: usize, body: &Expr) -> Flow<Range> {
        let mut values = self.frame().layout.domains()[local].values();
        let term = |this: &mut Self, value: i32| {
            this.burn()?;
            this.frame().cells[local] = value.into();
            this.value(body)
        };
        match quantifier {
            Quantifier::Forall => self.fold(false, values, term),
            Quantifier::Exists => self.fold(true, values, term),
            Quantifier::Sum => values.try_fold(0.into(), |sum, value| {
                term(self, value).and_then(|term| self.binary(sum, BinaryOp::Add, term))
            }),
            _ => Err(Stop::Lost),
        }
    }

    fn call(&mut self, function: &'a Function, arguments: &[Argument]) -> Flow<Range> {
        let (mut callee, mut cell) = (Frame::new(&function.locals), 0);
        for argument in arguments {
            match argument {
                Argument::Reference(place) => callee.references.push(self.address(place)?),
                Argument::Value(expr) => {
                    let value = self.value(expr)?;
                    callee.cells[cell] = self.within(value, callee.cells[cell])?;
                    cell += 1;
                }
                _ => return Err(Stop::Lost),
            }
        }
        self.frames.push(callee);
        let exit = self.block(&function.body);
        self.frames.pop();
        let returned = if let Exit::Return(value) = exit? { value } else { None };
        match function.result {
            Some(domain) => self.within(returned.ok_or(Stop::Fault)?, domain),
            None => Ok(returned.unwrap_or(0.into())),
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Flow<Exit> {
        let mut exits = statements.iter().map(|statement| self.statement(statement));
        exits.find(|exit| *exit != Ok(Exit::Next)).unwrap_or(Ok(Exit::Next))
    }

    fn statement(&mut self, statement: &Statement) -> Flow<Exit> {
        match statement {
            Statement::Expr(expr) => self.value(expr).map(|_| Exit::Next),
            Statement::Initialise { first, len } => {
                let start = self.address(&Place::new(ta_model::Space::Locals, 0))?;
                let values = self.frame().layout.initial_values();
                (*first..first + len)
                    .try_for_each(|cell| self.store(start.plus(cell), values[cell].into()))?;
                Ok(Exit::Next)
            }
            Statement::If(test, then, otherwise) => match self.value(test)?.truth() {
                Some(holds) => self.block(if holds { then } else { otherwise }),
                None => [then, otherwise].into_iter().try_fold(Exit::Next, |next, branch| {
                    let exit = self.in_doubt(|this| this.block(branch))?;
                    if let Some(Exit::Return(_)) = exit { Err(Stop::Lost) } else { Ok(next) }
                }),
            },
            Statement::While(test, body) => self.repeat(body, |this, _| this.decide(test)),
            Statement::DoWhile(body, test) => {
                self.repeat(body, |this, lap| Ok(lap == 0 || this.decide(test)?))
            }
            Statement::ForEach(local, body) => {
                let mut values = self.frame().layout.domains()[*local].values();
                self.repeat(body, |this, _| {
                    Ok(values.next().map(|value| this.frame().cells[*local] = value.into()).is_some())
                })
            }
            Statement::Return(value) => {
                Ok(Exit::Return(value.as_ref().map(|value| self.value(value)).transpose()?))
            }
            Statement::Fail(..) => Err(Stop::Fault),
            _ => Err(Stop::Lost),
        }
    }

    fn decide(&mut self, test: &Expr) -> Flow<bool> {
        self.value(test)?.truth().ok_or(Stop::Lost)
    }

    fn repeat(
        &mut self,
        body: &[Statement],
        mut goes_on: impl FnMut(&mut Self, u32) -> Flow<bool>,
    ) -> Flow<Exit> {
        let mut lap = 0;
        while goes_on(self, lap)? {
            self.burn()?;
            if let exit @ Exit::Return(_) = self.block(body)? {
                return Ok(exit);
            }
            lap += 1;
        }
        Ok(Exit::Next)
    }
}
