//! Guards, invariants and ports: what is left of them once the known data has been put in.

use ta_model::{ClockConstraint, Comparison, Conjunct, Guard, Place, PortUse};

use super::{Flow, Machine, Origin, Stop};
use crate::abstraction::Difference;
use crate::abstraction::range::{Range, Risk};

/// What a guard implies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::abstraction) struct Condition {
    pub(in crate::abstraction) bounds: Vec<Difference>,
    /// The positions of its conjuncts on data that are not decided.
    pub(in crate::abstraction) open: Vec<usize>,
    /// Whether it may demand more than these.
    pub(in crate::abstraction) is_partial: bool,
}

impl Machine<'_> {
    /// `None` if the guard is false or faults.
    pub(in crate::abstraction) fn guard(&mut self, guard: &Guard) -> Option<Condition> {
        let mut condition = Condition::default();
        for (position, part) in guard.conjuncts.iter().enumerate() {
            match (self.conjunct(part, &mut condition), part) {
                (Ok(Some(true)), _) => {}
                (Ok(Some(false)), _) => return None,
                (Ok(None), Conjunct::Data(_)) => condition.open.push(position),
                (Ok(None), _) => condition.is_partial = true,
                (Err(stop), _) => {
                    (self.risk, condition.is_partial) = (Risk::Fault, true);
                    if stop == Stop::Fault {
                        return None;
                    }
                    self.forget_locals();
                }
            }
        }
        Some(condition)
    }

    /// Whether a part holds, given the bounds that it adds to `condition`.
    fn conjunct(&mut self, part: &Conjunct, condition: &mut Condition) -> Flow<Option<bool>> {
        match part {
            Conjunct::Data(test) => Ok(self.value(test)?.truth()),
            Conjunct::Clock(constraint) => Ok(self.bounds(constraint)?.map(|bounds| {
                condition.bounds.extend(bounds);
                true
            })),
            Conjunct::When(test, inner) => match self.value(test)?.truth() {
                Some(false) => Ok(Some(true)),
                Some(true) => {
                    let Some(inner) = self.guard(inner) else { return Ok(Some(false)) };
                    condition.bounds.extend(inner.bounds);
                    Ok((!inner.is_partial && inner.open.is_empty()).then_some(true))
                }
                None => self.in_doubt(|this| Ok(this.guard(inner))).map(|_| None),
            },
            Conjunct::Rate(clock, rate) => {
                self.clock(clock)?;
                let rate = self.value(rate)?;
                self.within(rate, ta_model::Domain::BOOLEAN).map(|_| Some(true))
            }
            _ => Err(Stop::Lost),
        }
    }

    /// The bounds that make up a constraint, if its clocks and its constant are known.
    pub(in crate::abstraction) fn bounds(
        &mut self,
        constraint: &ClockConstraint,
    ) -> Flow<Option<Vec<Difference>>> {
        let left = self.clock(&constraint.left)?;
        let right = constraint.right.as_ref().map_or(Ok(Some(0)), |right| self.clock(right))?;
        let (Some(left), Some(right), Some(bound)) = (left, right, self.value(&constraint.bound)?.exact())
        else {
            return Ok(None);
        };
        let [at_most, less] = [false, true].map(|strict| Difference::new(left, right, bound.into(), strict));
        Ok(Some(match constraint.comparison {
            Comparison::Less => vec![less],
            Comparison::AtMost => vec![at_most],
            Comparison::Equal => vec![at_most, !less],
            Comparison::AtLeast => vec![!less],
            Comparison::Greater => vec![!at_most],
        }))
    }

    /// The number of a clock, if it is known which one is meant.
    pub(super) fn clock(&mut self, place: &Place) -> Flow<Option<usize>> {
        let address = self.address(place)?;
        Ok((address.first == address.last).then(|| self.clock_number(address.first)))
    }

    /// What a clock holds now.
    pub(in crate::abstraction) fn origin(&self, clock: usize) -> Origin {
        self.clocks.get(&clock).copied().unwrap_or(Some((clock, 0)))
    }

    /// The least and the greatest element of its port that an edge may offer. `None` for a fault.
    pub(in crate::abstraction) fn elements(&mut self, offer: &PortUse) -> Option<(usize, usize)> {
        let mut indices = offer.indices.iter().zip(&self.scope.network[offer.port].indices);
        indices.try_fold((0, 0), |(first, last), (index, domain)| {
            let index =
                self.value(index).or_else(|stop| (stop == Stop::Lost).then_some(Range::ANY).ok_or(stop));
            let Ok(index) = index.and_then(|index| self.within(index, *domain)) else {
                self.risk = Risk::Fault;
                return None;
            };
            let at = |outer: usize, index: i32| outer * domain.size() + index.abs_diff(domain.min) as usize;
            Some((at(first, index.min), at(last, index.max)))
        })
    }
}
