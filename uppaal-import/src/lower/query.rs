//! Queries.

use std::borrow::Cow;

use ta_model::{Measure, Predicate, Property, Query};

use super::value::Value;
use super::{Lowerer, Symbols};
use crate::problem::{Problem, Result};
use crate::syntax::ast;

pub(crate) fn query(written: &ast::Query, text: &str, symbols: &Symbols) -> Result<Query> {
    let (property, frame) = Lowerer::new(Cow::Borrowed(symbols)).in_frame(|this| this.property(written))?;
    let mut query = Query::new(text, property);
    query.locals = frame.locals;
    Ok(query)
}

impl Lowerer<'_> {
    fn property(&mut self, written: &ast::Query) -> Result<Property> {
        Ok(match written {
            ast::Query::Reachable(p) => Property::Reachable(self.predicate(p)?),
            ast::Query::Invariant(p) => Property::Invariant(self.predicate(p)?),
            ast::Query::PotentiallyAlways(p) => Property::PotentiallyAlways(self.predicate(p)?),
            ast::Query::Inevitable(p) => Property::Inevitable(self.predicate(p)?),
            ast::Query::LeadsTo(p, q) => Property::LeadsTo(self.predicate(p)?, self.predicate(q)?),
            ast::Query::Values(objective, condition, measures) => Property::Values(
                *objective,
                condition.as_ref().map_or(Ok(Predicate::Data(1.into())), |p| self.predicate(p))?,
                measures.iter().map(|measure| self.measure(measure)).collect::<Result<_>>()?,
            ),
        })
    }

    fn predicate(&mut self, written: &ast::Expr) -> Result<Predicate> {
        self.condition(written, "a query")?.into_predicate()
    }

    fn measure(&mut self, written: &ast::Expr) -> Result<Measure> {
        let (measure, inside) = match self.operand(written)? {
            Value::Clocks(sum) => match (&sum.added[..], &sum.subtracted[..], sum.offset.as_constant()) {
                ([clock], [], Some(0)) => (Measure::Clock(clock.clone()), sum.into_exprs()),
                _ => {
                    return Err(Problem::error(
                        written.span,
                        "only an integer or a single clock can be measured",
                    ));
                }
            },
            other => {
                let (value, _) = self.number(other, written.span)?;
                (Measure::Integer(value.clone()), vec![value])
            }
        };
        inside.iter().try_for_each(|expr| self.require_pure(expr, "a query", written.span))?;
        Ok(measure)
    }
}
