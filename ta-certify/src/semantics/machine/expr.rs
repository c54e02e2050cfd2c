//! Expressions and calls.

use std::mem;

use ta_model::{Argument, BinaryOp, Expr, ExprKind, Function, Place, Quantifier};

use super::statement::Flow;
use super::{Frame, Machine, arithmetic};
use crate::semantics::fault::Evaluated;
use crate::semantics::state::Clock;
use crate::{Fault, FaultKind};

impl<'a> Machine<'a> {
    pub(crate) fn value(&mut self, expr: &Expr) -> Evaluated<i32> {
        self.compute(&expr.kind).map_err(|fault| fault.within(expr.span))
    }

    pub(crate) fn holds(&mut self, condition: &Expr) -> Evaluated<bool> {
        Ok(self.value(condition)? != 0)
    }

    fn compute(&mut self, kind: &ExprKind) -> Evaluated<i32> {
        match kind {
            ExprKind::Constant(value) => Ok(*value),
            ExprKind::Read(place) => self.address(place).map(|address| self.load(address)),
            ExprKind::Unary(operator, a) => arithmetic::unary(*operator, self.value(a)?),
            ExprKind::Binary(operator, a, b) => arithmetic::binary(self.value(a)?, *operator, self.value(b)?),
            ExprKind::All(parts) => Ok((!self.finds(false, parts)?).into()),
            ExprKind::Any(parts) => Ok(self.finds(true, parts)?.into()),
            ExprKind::Conditional(test, then, otherwise) => {
                let branch = if self.holds(test)? { then } else { otherwise };
                self.value(branch)
            }
            ExprKind::Sequence(parts) => parts.iter().try_fold(0, |_, part| self.value(part)),
            ExprKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            ExprKind::Copy { target, source, len } => {
                let (target, source) = (self.address(target)?, self.address(source)?);
                (0..*len).try_for_each(|cell| self.store(target.plus(cell), self.load(source.plus(cell))))?;
                Ok(0)
            }
            ExprKind::Same { left, right, len } => {
                let (left, right) = (self.address(left)?, self.address(right)?);
                Ok((0..*len).all(|cell| self.load(left.plus(cell)) == self.load(right.plus(cell))).into())
            }
            ExprKind::SetClock { clock, from, value } => self.set_clock(clock, from.as_deref(), value),
            ExprKind::Call(function, arguments) => self.call(&self.network[*function], arguments),
            ExprKind::Quantified { quantifier, local, body } => self.quantify(*quantifier, *local, body),
            other => Err(Fault::unsupported(other)),
        }
    }

    /// Whether some part has this truth value. Later parts are not evaluated.
    fn finds(&mut self, truth: bool, parts: &[Expr]) -> Evaluated<bool> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn assign(&mut self, target: &Place, operator: Option<BinaryOp>, value: &Expr) -> Evaluated<i32> {
        let target = self.address(target)?;
        let mut value = self.value(value)?;
        if let Some(operator) = operator {
            value = arithmetic::binary(self.load(target), operator, value)?;
        }
        self.store(target, value)?;
        Ok(value)
    }

    fn set_clock(&mut self, clock: &Place, from: Option<&Place>, value: &Expr) -> Evaluated<i32> {
        let clock = self.address(clock)?;
        let from = from.map(|from| self.address(from)).transpose()?;
        let value = self.value(value)?;
        if value < 0 {
            let from = from.map(|from| format!("{} + ", self.cell_name(from))).unwrap_or_default();
            let message = format!("{} = {from}{value} gives a clock a negative value", self.cell_name(clock));
            return Err(Fault::new(FaultKind::NegativeClock, message));
        }
        let base = from.map_or(Clock::FIXED_AT_ZERO, |from| self.state.clocks[from.cell]);
        let ticks = base.ticks + self.state.ticks(value);
        self.state.to_mut().clocks[clock.cell] = Clock { ticks, ..base };
        Ok(value)
    }

    fn quantify(&mut self, quantifier: Quantifier, local: usize, body: &Expr) -> Evaluated<i32> {
        let mut sum = 0;
        for value in self.frame.layout.domains()[local].values() {
            self.count_iteration()?;
            self.frame.cells[local] = value;
            match (quantifier, self.value(body)?) {
                (Quantifier::Forall, 0) => return Ok(0),
                (Quantifier::Forall, _) | (Quantifier::Exists, 0) => {}
                (Quantifier::Exists, _) => return Ok(1),
                (Quantifier::Sum, term) => sum = arithmetic::binary(sum, BinaryOp::Add, term)?,
                (other, _) => return Err(Fault::unsupported(&other)),
            }
        }
        Ok(if quantifier == Quantifier::Forall { 1 } else { sum })
    }

    fn call(&mut self, function: &'a Function, arguments: &[Argument]) -> Evaluated<i32> {
        let callee = self.pass(function, arguments)?;
        self.callers.push(mem::replace(&mut self.frame, callee));
        let flow = self.block(&function.body);
        self.frame = self.callers.pop().expect("the caller was pushed above");

        let returned = match flow? {
            Flow::Return(value) => value,
            Flow::Next => None,
        };
        match (function.result, returned) {
            (Some(_), None) => {
                Err(Fault::new(FaultKind::MissingResult, format!("{} returns no value", function.name)))
            }
            (Some(domain), Some(value)) if !domain.contains(value) => {
                let subject = format!("the result {value} of {}", function.name);
                Err(Fault::outside(FaultKind::Range, subject, domain))
            }
            _ => Ok(returned.unwrap_or(0)),
        }
    }

    fn pass(&mut self, function: &'a Function, arguments: &[Argument]) -> Evaluated<Frame<'a>> {
        let mut callee = Frame::new(&function.locals, &[]);
        let mut cell = 0;
        for argument in arguments {
            match argument {
                Argument::Reference(place) => callee.references.push(self.address(place)?),
                Argument::Value(expr) => {
                    let (value, domain) = (self.value(expr)?, function.locals.domains()[cell]);
                    if !domain.contains(value) {
                        let name = function.locals.cell_name(cell);
                        let subject = format!("the argument {name} = {value} of {}", function.name);
                        return Err(Fault::outside(FaultKind::Range, subject, domain).within(expr.span));
                    }
                    callee.cells[cell] = value;
                    cell += 1;
                }
                other => return Err(Fault::unsupported(other)),
            }
        }
        Ok(callee)
    }
}
