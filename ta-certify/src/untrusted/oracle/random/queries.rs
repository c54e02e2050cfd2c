//! Queries of every kind.

use ta_model::{ExprKind, Measure, Objective, Predicate, Property, Query};

use super::clocks::ANY_WAY;
use super::{Generator, dump};

impl Generator {
    pub(super) fn queries(&mut self) -> Vec<Query> {
        let mut queries = vec![
            Query::deadlock_free(),
            self.query(|this| Property::Reachable(this.narrow())),
            self.query(|this| Property::Invariant(!this.narrow())),
            self.query(Self::values),
        ];
        // Which states a search for paths evaluates its predicates in is its own affair.
        self.allowed.insert("faults", false);
        queries.extend([
            self.query(|this| {
                Property::PotentiallyAlways(Predicate::Any(vec![this.predicate(), this.atom()]))
            }),
            self.query(|this| Property::Inevitable(this.predicate())),
            self.query(|this| Property::LeadsTo(this.predicate(), this.predicate())),
            self.query(|this| {
                Property::Recurrent(ExprKind::All(vec![this.location_test(), this.condition()]).into())
            }),
        ]);
        queries
    }

    fn query(&mut self, property: impl FnOnce(&mut Self) -> Property) -> Query {
        let mut query = Query::new("", property(self));
        query.locals = self.take_locals();
        query.text =
            dump::property(self.builder.draft().printer().with_locals(&query.locals), &query.property);
        query
    }

    fn values(&mut self) -> Property {
        let objective = self.pick(&[Objective::Supremum, Objective::Infimum, Objective::Intervals]);
        let filter = if self.chance(15) { Predicate::Data(1.into()) } else { self.predicate() };
        // A measured clock makes the region graph larger, so a second one is rare.
        let clocks = [50, 8].map(|percent| self.chance(percent).then(|| self.clock()).flatten());
        let mut measures: Vec<_> = clocks.into_iter().flatten().map(Measure::Clock).collect();
        if measures.is_empty() || self.chance(30) {
            measures.push(Measure::Integer(self.small()));
        }
        Property::Values(objective, filter, measures)
    }

    /// A predicate that few states satisfy.
    fn narrow(&mut self) -> Predicate {
        Predicate::All(vec![self.location_test().into(), self.predicate(), self.atom()])
    }

    fn predicate(&mut self) -> Predicate {
        match self.below(10) {
            0 | 1 => Predicate::All(vec![self.atom(), self.predicate()]),
            2 | 3 => Predicate::Any(vec![self.predicate(), self.atom()]),
            4 => !self.predicate(),
            _ => self.atom(),
        }
    }

    fn atom(&mut self) -> Predicate {
        if self.uses("deadlock", 20) {
            return Predicate::Deadlock;
        }
        let constraint =
            self.diagonal(20).or_else(|| self.chance(40).then(|| self.simple_constraint(ANY_WAY))?);
        match constraint {
            Some(constraint) => constraint.into(),
            None if self.chance(60) => self.location_test().into(),
            None => self.condition().into(),
        }
    }
}
