//! Where the network might fault. If no reachable state is among those, a proof covers faults too.

use std::collections::BTreeMap;

use ta_model::{Layout, Predicate};

use super::machine::Machine;
use super::range::Risk;
use super::{Literal, Obligation};
use crate::Semantics;

/// Beyond this many initial states, they are not looked at one by one.
const MOST_STARTS: usize = 1_000;

impl<'a> Obligation<'a> {
    /// Holds in every state that is faulty, or in which the query faults.
    pub fn may_fault(&mut self) -> Literal {
        if self.start_may_fault() || self.shared_code_may_fault() || self.rules_may_cycle() {
            return Literal::TRUE;
        }
        let mut risks = Vec::new();
        for number in 0..self.net.owners.len() {
            let place = self.net.place(number);
            risks.extend(place.may_fault.then(|| Literal::place(number)));
            for offer in place.offers.iter().filter(|_| self.scope.network.asserts_invariants()) {
                let arrives = match &offer.arrival {
                    Some(bounds) if bounds.is_empty() => continue,
                    Some(bounds) => self.formula.bounds(self.global(number, bounds)),
                    None => Literal::FALSE,
                };
                let is_timely = self.formula.bounds(self.global(number, &offer.guard.bounds));
                risks.push(self.formula.all([Literal::place(number), is_timely, !arrives]));
            }
        }
        self.formula.any(risks)
    }

    fn start_may_fault(&self) -> bool {
        let network = self.scope.network;
        let starts =
            network.processes().iter().fold(1, |count: usize, own| count.saturating_mul(own.initial.len()));
        starts > MOST_STARTS || Semantics::new(network).initial_states().any(|start| start.is_err())
    }

    /// Whether code that belongs to no process faults for some values.
    fn shared_code_may_fault(&self) -> bool {
        let network = self.scope.network;
        let is_risky = |locals: &Layout, run: &dyn Fn(&mut Machine) -> bool| {
            let mut machine = Machine::new(self.scope, BTreeMap::new(), locals, &[]);
            !run(&mut machine) || machine.risk != Risk::None
        };
        let mut rules = network.priority_rules().iter();
        network.interactions().iter().any(|own| {
            is_risky(&own.locals, &|machine| {
                machine.guard(&own.guard).is_none() || machine.update(&own.transfer)
            }) || network.asserts_invariants() && self.scope.transfer_disturbs(own)
        }) || rules.any(|rule| is_risky(&rule.locals, &|machine| machine.value(&rule.condition).is_ok()))
            || self
                .question
                .predicates()
                .take(1)
                .any(|(predicate, locals)| is_risky(locals, &|machine| has_value(machine, predicate)))
    }

    fn rules_may_cycle(&self) -> bool {
        let network = self.scope.network;
        let mut above = vec![Vec::new(); network.interactions().len()];
        network.priority_rules().iter().for_each(|rule| above[rule.low.index()].push(rule.high.index()));
        crate::semantics::priority::Order(above).on_cycle().is_some()
    }
}

/// Evaluates every part of a predicate, and tells whether each has a value.
fn has_value(machine: &mut Machine, predicate: &Predicate) -> bool {
    let mut has_value = true;
    predicate.walk(&mut |part| match part {
        Predicate::Data(condition) => has_value &= machine.value(condition).is_ok(),
        Predicate::Clock(constraint) => has_value &= machine.bounds(constraint).is_ok(),
        _ => {}
    });
    has_value
}
