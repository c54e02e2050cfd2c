//! The predicates and measures of queries, compiled.

use ta_model::{Expr, ExprKind, Measure, Predicate, Property, Query, UnaryOp};

use super::Compiler;
use crate::bytecode::{Entry, Frame};
use crate::halt::Halt;

/// A compiled [`Predicate`].
pub(crate) enum Test {
    Data(Entry),
    Clock(Entry),
    Deadlock,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub(crate) fn mentions_deadlock(&self) -> bool {
        match self {
            Self::Deadlock => true,
            Self::Data(_) | Self::Clock(_) => false,
            Self::Not(inner) => inner.mentions_deadlock(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::mentions_deadlock),
        }
    }
}

/// A compiled [`Measure`].
#[derive(Clone, Copy)]
pub(crate) enum Gauge {
    Integer(Entry),
    /// Code that yields the clock's number.
    Clock(Entry),
}

impl Gauge {
    pub(crate) fn entry(self) -> Entry {
        let (Self::Integer(entry) | Self::Clock(entry)) = self;
        entry
    }
}

/// A query, as what the search looks for.
pub(crate) struct Question {
    /// The states of interest: witnesses, counterexamples, those to measure, those where a
    /// response is owed, or those to visit endlessly often.
    pub(crate) goal: Option<Test>,
    /// What a path must stay inside.
    pub(crate) inside: Option<Test>,
    pub(crate) gauges: Vec<Gauge>,
}

impl Question {
    /// Whether it needs to know how time can pass in a state.
    pub(crate) fn needs_timing(&self) -> bool {
        !self.gauges.is_empty() || self.goal.as_ref().is_some_and(Test::mentions_deadlock)
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn question(&mut self, query: &'a Query) -> Result<Question, Halt> {
        let frame = self.assembler.frame(&query.locals);
        let mut gauges = Vec::new();
        let (goal, inside) = match query.property.clone() {
            Property::Reachable(p) => (Some(p), None),
            Property::Invariant(p) => (Some(!p), None),
            Property::PotentiallyAlways(p) => (None, Some(p)),
            Property::Inevitable(p) => (None, Some(!p)),
            Property::LeadsTo(p, q) => (Some(Predicate::All(vec![p, !q.clone()])), Some(!q)),
            Property::Recurrent(condition) => (Some(condition.into()), None),
            Property::Values(_, p, measures) => {
                gauges =
                    measures.iter().map(|measure| self.gauge(frame, measure)).collect::<Result<_, _>>()?;
                (Some(p), None)
            }
            _ => return Err(Halt::UNKNOWN_FORM),
        };
        let [goal, inside] =
            [goal, inside].map(|predicate| predicate.map(|predicate| self.test(frame, &predicate)));
        Ok(Question { goal: goal.transpose()?, inside: inside.transpose()?, gauges })
    }

    fn gauge(&mut self, frame: Frame<'a>, measure: &Measure) -> Result<Gauge, Halt> {
        match measure {
            Measure::Integer(value) => Ok(Gauge::Integer(self.assembler.integer(frame, value))),
            Measure::Clock(clock) => Ok(Gauge::Clock(self.assembler.clock(frame, clock))),
            _ => Err(Halt::UNKNOWN_FORM),
        }
    }

    fn test(&mut self, frame: Frame<'a>, predicate: &Predicate) -> Result<Test, Halt> {
        if let Some(condition) = as_data(predicate) {
            return Ok(Test::Data(self.assembler.integer(frame, &condition)));
        }
        let mut each =
            |parts: &[Predicate]| parts.iter().map(|part| self.test(frame, part)).collect::<Result<_, _>>();
        Ok(match predicate {
            Predicate::All(parts) => Test::All(each(parts)?),
            Predicate::Any(parts) => Test::Any(each(parts)?),
            Predicate::Not(inner) => Test::Not(Box::new(self.test(frame, inner)?)),
            Predicate::Clock(constraint) => Test::Clock(self.assembler.constraint(frame, constraint)),
            Predicate::Deadlock => Test::Deadlock,
            _ => return Err(Halt::UNKNOWN_FORM),
        })
    }
}

/// The predicate as one expression, if it speaks of neither clocks nor deadlock.
fn as_data(predicate: &Predicate) -> Option<Expr> {
    let each = |parts: &[Predicate]| parts.iter().map(as_data).collect::<Option<_>>();
    match predicate {
        Predicate::Data(condition) => Some(condition.clone()),
        Predicate::Not(inner) => Some(Expr::unary(UnaryOp::Not, as_data(inner)?)),
        Predicate::All(parts) => Some(ExprKind::All(each(parts)?).into()),
        Predicate::Any(parts) => Some(ExprKind::Any(each(parts)?).into()),
        _ => None,
    }
}
