//! Conditions that can speak of clocks: guards, invariants and predicates.

use ta_model::{ClockConstraint, Comparison, Conjunct, Expr, Guard, Place, PortUse, Predicate};

use super::Machine;
use crate::semantics::fault::Evaluated;
use crate::semantics::state::Clock;
use crate::{Fault, FaultKind};

impl Machine<'_> {
    /// The first part of a guard that does not hold, if any.
    pub(crate) fn false_part<'g>(&mut self, guard: &'g Guard) -> Evaluated<Option<&'g Conjunct>> {
        for part in &guard.conjuncts {
            if !self.part_holds(part)? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    pub(crate) fn part_holds(&mut self, part: &Conjunct) -> Evaluated<bool> {
        match part {
            Conjunct::Data(condition) => self.holds(condition),
            Conjunct::Clock(constraint) => self.compare(constraint),
            Conjunct::When(condition, inner) => {
                Ok(!self.holds(condition)? || self.false_part(inner)?.is_none())
            }
            Conjunct::Rate(clock, rate) => self.set_rate(clock, rate).map(|()| true),
            other => Err(Fault::unsupported(other)),
        }
    }

    pub(crate) fn satisfies(&mut self, predicate: &Predicate) -> Evaluated<bool> {
        match predicate {
            Predicate::Data(condition) => self.holds(condition),
            Predicate::Clock(constraint) => self.compare(constraint),
            Predicate::Deadlock => Ok(self.moment.is_deadlock()),
            Predicate::Not(inner) => Ok(!self.satisfies(inner)?),
            Predicate::All(parts) => {
                parts.iter().try_fold(true, |all, part| Ok(all && self.satisfies(part)?))
            }
            Predicate::Any(parts) => {
                parts.iter().try_fold(false, |any, part| Ok(any || self.satisfies(part)?))
            }
            other => Err(Fault::unsupported(other)),
        }
    }

    /// The number of the element of a port that an edge offers.
    pub(crate) fn element(&mut self, offer: &PortUse) -> Evaluated<usize> {
        let port = &self.network[offer.port];
        offer.indices.iter().zip(&port.indices).try_fold(0, |element, (expr, domain)| {
            let index = self.value(expr)?;
            if !domain.contains(index) {
                let subject = format!("index {index} of {}", port.name);
                return Err(Fault::outside(FaultKind::Index, subject, *domain).within(expr.span));
            }
            Ok(element * domain.size() + index.abs_diff(domain.min) as usize)
        })
    }

    pub(crate) fn clock(&mut self, place: &Place) -> Evaluated<Clock> {
        self.address(place).map(|address| self.state.clocks[address.cell])
    }

    fn compare(&mut self, constraint: &ClockConstraint) -> Evaluated<bool> {
        let left = self.clock(&constraint.left)?;
        let right = constraint.right.as_ref().map_or(Ok(Clock::FIXED_AT_ZERO), |right| self.clock(right))?;
        let bound = self.value(&constraint.bound)?;
        let excess = left.ticks - right.ticks - self.state.ticks(bound);

        match (left.runs, right.runs) {
            (true, false) => self.moment.note_change_in(-excess),
            (false, true) => self.moment.note_change_in(excess),
            _ => {}
        }
        let is_deadline = matches!(constraint.comparison, Comparison::AtMost | Comparison::Equal);
        self.met_deadline |= is_deadline && constraint.right.is_none() && excess == 0;

        Ok(match constraint.comparison {
            Comparison::Less => excess < 0,
            Comparison::AtMost => excess <= 0,
            Comparison::Equal => excess == 0,
            Comparison::AtLeast => excess >= 0,
            Comparison::Greater => excess > 0,
        })
    }

    fn set_rate(&mut self, clock: &Place, rate: &Expr) -> Evaluated<()> {
        let clock = self.address(clock)?;
        match self.value(rate)? {
            0 => self.stopped.push(clock.cell),
            1 => {}
            other => {
                let message = format!("the rate {other} of {} is neither 0 nor 1", self.cell_name(clock));
                return Err(Fault::new(FaultKind::Rate, message).within(rate.span));
            }
        }
        Ok(())
    }
}
