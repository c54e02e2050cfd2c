//! The predicates and measures of queries, compiled.

use ta_model::{BinaryOp, Expr, ExprKind, Measure, Place, Predicate, Property, Query, Space, UnaryOp};

use super::{Compiler, Packing};
use crate::bytecode::{Cell, Entry, Frame, Limits};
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
    /// Locations without which a goal about data neither holds nor faults.
    outline: Vec<(Cell, Limits)>,
}

impl Question {
    /// A quick test on a packed state. Where it fails, the goal is false.
    #[inline]
    pub(crate) fn may_hold(&self, packing: &Packing, state: &[u32]) -> bool {
        self.outline.iter().all(|(process, limits)| limits.position(packing.get(state, *process)).is_some())
    }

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
        let mut outline = Vec::new();
        if let Some(condition) = goal.as_ref().and_then(as_data) {
            needed_locations(&condition, true, &mut outline);
        }
        let [goal, inside] =
            [goal, inside].map(|predicate| predicate.map(|predicate| self.test(frame, &predicate)));
        Ok(Question { goal: goal.transpose()?, inside: inside.transpose()?, gauges, outline })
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

/// Appends the tests of locations that `condition` begins with, and must pass to have this `truth`. Returns
/// whether that is all of it.
fn needed_locations(condition: &Expr, truth: bool, tests: &mut Vec<(Cell, Limits)>) -> bool {
    match (&condition.kind, truth) {
        (ExprKind::Unary(UnaryOp::Not, inner), _) => needed_locations(inner, !truth, tests),
        (ExprKind::All(parts) | ExprKind::Any(parts), _) if parts.len() == 1 => {
            needed_locations(&parts[0], truth, tests)
        }
        (ExprKind::All(parts), true) | (ExprKind::Any(parts), false) => {
            parts.iter().all(|part| needed_locations(part, truth, tests))
        }
        (ExprKind::Binary(BinaryOp::Equal, process, location), true) => {
            match (&process.kind, location.as_constant()) {
                (
                    ExprKind::Read(Place { space: Space::Locations, offset, subscripts, .. }),
                    Some(location),
                ) if subscripts.is_empty() => {
                    tests.push((*offset as Cell, Limits::new(location, location)));
                    true
                }
                _ => false,
            }
        }
        _ => false,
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
