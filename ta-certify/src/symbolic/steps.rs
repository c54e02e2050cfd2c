//! The transitions from a zone, and the valuations that have none.

use ta_model::Transition;

use super::{Arrival, Site, Union, Zone};
use crate::certificate::Rejection;
use crate::semantics::fault::Evaluated;
use crate::semantics::priority::Standing;

/// A candidate, and a zone throughout which it is possible.
pub(crate) struct Step<'a> {
    pub(crate) transition: Transition,
    zone: Zone,
    standing: Option<Standing>,
    /// Whether a guard faults, which no priority holds back.
    has_faulty_guard: bool,
    pub(crate) outcome: Evaluated<Arrival<'a>>,
}

impl<'a> Site<'a> {
    /// The candidates that are possible within `scope`.
    fn possible(&self, scope: &Zone) -> Result<Vec<Step<'a>>, Rejection> {
        let (moment, offers, mut steps) = (self.moment(), self.offers(|_| true), Vec::new());
        let is_free = moment.first_committed().is_none();
        for team in self.teams(&offers, scope)? {
            let movers = team.members.iter().map(|offer| offer.step.process);
            if !is_free && !movers.clone().any(|process| moment.is_committed(process)) {
                continue;
            }
            let moves = team.members.iter().map(|offer| offer.step.clone());
            let transition = Transition::new(team.interaction, moves.collect());
            let guard_fault = team.guards().find_map(|guard| guard.fault.clone());
            let (standing, has_faulty_guard) =
                (moment.standing(team.interaction, team.element, movers), guard_fault.is_some());
            let landing = match guard_fault.map_or_else(|| moment.run_updates(&transition), Err) {
                Ok(values) => self.space.land(values, team.zone),
                Err(fault) => Some((team.zone, Err(fault))),
            };
            steps.extend(landing.map(|(zone, outcome)| Step {
                transition,
                zone,
                standing,
                has_faulty_guard,
                outcome,
            }));
        }
        Ok(steps)
    }

    /// Visits each candidate with each part of `scope` where it can be taken, or faults.
    pub(crate) fn transitions(
        &self,
        scope: &Zone,
        mut visit: impl FnMut(&Step<'a>, &Zone) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        let (steps, order) = (self.possible(scope)?, self.moment().order()?);
        for step in &steps {
            let may_give_way = self.space.semantics.has_priorities && !step.has_faulty_guard;
            let Some(standing) = step.standing.filter(|_| may_give_way) else {
                visit(step, &step.zone)?;
                continue;
            };
            let outranks = order.above(standing);
            let superiors = steps.iter().filter(|other| other.standing.is_some_and(&outranks));
            let foremost = Union::from(step.zone.clone()).minus(superiors.map(|other| &other.zone));
            foremost.0.iter().try_for_each(|zone| visit(step, zone))?;
        }
        Ok(())
    }

    /// The valuations of `zone` where no candidate is possible, now or after any permitted delay.
    pub(super) fn deadlocks(&self, zone: &Zone) -> Result<Union, Rejection> {
        self.require_running_clocks()?;
        let horizon = self.horizon(zone);
        let (urgent, mut dead) = (self.urgent(&horizon)?, Union::from(zone.clone()));
        for step in self.possible(&horizon)? {
            if !dead.is_empty() {
                dead = dead.minus(&Union::before_delay(&step.zone, &urgent).0);
            }
        }
        Ok(dead)
    }

    /// The valuations of `zone` that permit neither a transition nor a delay.
    pub(crate) fn stuck(&self, zone: &Zone) -> Result<Union, Rejection> {
        self.require_running_clocks()?;
        let imminent = |constraints: &[super::Constraint]| -> Vec<_> {
            constraints.iter().map(|constraint| constraint.imminent()).collect()
        };
        let whole = Union::from(zone.clone());
        let mut patient = whole.clone().and(&imminent(&self.invariant));
        for barrier in self.urgent(&self.horizon(zone))? {
            patient = patient.minus([&barrier]).without(&imminent(&barrier.constraints()));
        }
        Ok(whole.minus(&patient.0).minus(self.possible(zone)?.iter().map(|step| &step.zone)))
    }

    /// The valuations of `zone` that permit every delay, none of which `barriers` bar.
    pub(crate) fn endless(&self, zone: &Zone, barriers: &[Zone]) -> Result<Union, Rejection> {
        self.require_running_clocks()?;
        if self.invariant.iter().any(|constraint| constraint.is_deadline()) {
            return Ok(Union::default());
        }
        let pasts: Vec<_> =
            self.urgent(&self.horizon(zone))?.iter().chain(barriers).map(Zone::past).collect();
        Ok(Union::from(zone.clone()).minus(&pasts))
    }
}
