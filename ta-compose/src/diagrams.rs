//! All traps at once, as a binary decision diagram: the methods of D-Finder 2.
//!
//! A variable says that a place is marked, and a trap is looked for among the places that are not. So
//! the result is the invariant itself, and needs no dualising.
//!
//! The joints are shared out among *increments*. Each increment is solved on its own as far as its
//! private places go. Then neighbours are merged, two at a time, which makes more places private, until
//! one part is left. With a single increment that is the plain method.

mod fixed_point;
mod increments;
mod manager;
mod positive_mapping;

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ta_certify::abstraction::{Gate, Literal, Net, Obligation, Stopped};

use self::increments::Plan;
use self::manager::{Built, Diagram, Manager};
use crate::outcome::Stopwatch;
use crate::{Method, Options};

/// For each variable, when its place can lose its token for good: some joint can take it, and put
/// tokens into marked places only.
type Leaks = BTreeMap<u32, Diagram>;

/// What is known of some increments.
trait Part: Sized {
    /// `is_started` says that each of its processes has some initial place marked.
    fn new(manager: &Manager, leaks: Leaks, is_started: Diagram) -> Built<Self>;
    fn merged(self, other: Self) -> Built<Self>;
    /// Settles variables that no other increment mentions. They are ascending.
    fn closed(self, manager: &Manager, private: &[u32]) -> Built<Self>;
    /// The invariant, once all variables are settled.
    fn invariant(self) -> Built<Diagram>;
}

/// A fact that holds in every bad state which marks all traps, and the size of the diagram of those traps.
pub(crate) fn invariant(
    obligation: &mut Obligation,
    options: &Options,
    stopwatch: &mut Stopwatch,
) -> Result<(Literal, usize), Stopped> {
    let plan = Plan::new(obligation.net, options);
    let manager = Manager::new(plan.places.len(), options);
    let traps = plan.traps(obligation.net, &manager, options.method)?;
    stopwatch.charge("interaction invariant");
    let suspects = manager.all(vec![traps.clone(), outline(obligation, &plan, &manager)?])?;
    let formula = &mut obligation.formula;
    let fact = manager.fold(
        &suspects,
        &mut FxHashMap::default(),
        u32::MAX,
        &mut |end| Ok(Literal::constant(manager.is_true(end))),
        &mut |variable, high, low| {
            let marked = Literal::place(plan.places[variable as usize]);
            let cases = [formula.all([marked, high]), formula.all([!marked, low])];
            Ok(formula.any(cases))
        },
    )?;
    stopwatch.charge("intersection with the bad states");
    Ok((fact, manager.size(&traps)))
}

impl Plan {
    fn traps(&self, net: &Net, manager: &Manager, method: Method) -> Built<Diagram> {
        let all = 0..self.increments.len();
        match method {
            Method::FixedPoint | Method::IncrementalFixedPoint => {
                self.solve::<fixed_point::Equations>(net, manager, all)?.invariant()
            }
            _ => self.solve::<positive_mapping::Solutions>(net, manager, all)?.invariant(),
        }
    }

    fn solve<P: Part>(&self, net: &Net, manager: &Manager, range: Range<usize>) -> Built<P> {
        let middle = range.start + range.len() / 2;
        let part = if range.len() == 1 {
            self.increment(net, manager, range.start)?
        } else {
            let first: P = self.solve(net, manager, range.start..middle)?;
            first.merged(self.solve(net, manager, middle..range.end)?)?
        };
        manager.tidy()?;
        part.closed(manager, &self.newly_private(net, range, middle))
    }

    fn increment<P: Part>(&self, net: &Net, manager: &Manager, number: usize) -> Built<P> {
        let marked = |place: usize| manager.variable(self.variables[place]);
        let any_marked =
            |places: Vec<usize>| manager.any(places.into_iter().map(marked).collect::<Built<_>>()?);
        let mut ways = BTreeMap::<u32, Vec<Diagram>>::new();
        for joint in self.increments[number].joints.iter().map(|joint| &net.joints[*joint]) {
            let escapes =
                joint.required().map(|party| any_marked(net.arcs(party).map(|arc| arc.1).collect()));
            let is_free = manager.all(escapes.collect::<Built<_>>()?)?;
            for (source, target) in joint.parties.iter().flat_map(|party| net.arcs(party)) {
                ways.entry(self.variables[source])
                    .or_default()
                    .push(manager.all(vec![is_free.clone(), marked(target)?])?);
            }
        }
        let leaks = ways
            .into_iter()
            .map(|(variable, ways)| Ok((variable, manager.any(ways)?)))
            .collect::<Built<_>>()?;
        let starts = self.increments[number]
            .processes
            .iter()
            .map(|process| any_marked(net.initial(*process).collect()));
        P::new(manager, leaks, manager.all(starts.collect::<Built<_>>()?)?)
    }
}

/// The markings that the components allow and that can be bad, as far as places alone tell.
fn outline(obligation: &Obligation, plan: &Plan, manager: &Manager) -> Built<Diagram> {
    let mut sketcher = Sketcher { obligation, plan, manager, known: FxHashMap::default() };
    let (mut waiting, mut parts) = ([&obligation.facts[..], &[obligation.bad]].concat(), Vec::new());
    while let Some(fact) = waiting.pop() {
        match obligation.formula.gate(fact) {
            Gate::All(inner) if fact.0 > 0 => waiting.extend(inner),
            _ => parts.push(sketcher.sketch(fact)?),
        }
    }
    manager.all(parts)
}

struct Sketcher<'a> {
    obligation: &'a Obligation<'a>,
    plan: &'a Plan,
    manager: &'a Manager<'a>,
    known: FxHashMap<Literal, Diagram>,
}

impl Sketcher<'_> {
    /// A diagram that `literal` implies.
    fn sketch(&mut self, literal: Literal) -> Built<Diagram> {
        if let Some(known) = self.known.get(&literal) {
            return Ok(known.clone());
        }
        let (manager, is_positive) = (self.manager, literal.0 > 0);
        let variable = (literal.index() / 2).checked_sub(1).and_then(|place| self.plan.variables.get(place));
        let diagram = match (self.obligation.formula.gate(literal), variable) {
            (Gate::All(parts), _) if is_positive => {
                manager.all(parts.iter().map(|part| self.sketch(*part)).collect::<Built<_>>()?)
            }
            (Gate::All(parts), _) => {
                manager.any(parts.iter().map(|part| self.sketch(!*part)).collect::<Built<_>>()?)
            }
            (_, Some(variable)) if is_positive => manager.variable(*variable),
            (_, Some(variable)) => manager.variable(*variable)?.not(),
            (_, None) => manager.all(Vec::new()),
        }?;
        self.known.insert(literal, diagram.clone());
        Ok(diagram)
    }
}

#[cfg(test)]
#[path = "../tests/oracle/systems.rs"]
mod systems;

#[cfg(test)]
mod tests {
    use ta_certify::abstraction::{Invariant, Question};
    use ta_model::ProcessId;

    use super::*;
    use crate::traps::Traps;

    #[test]
    fn all_five_methods_give_the_same_invariant() {
        let mut joint_traps = 0;
        for seed in 0..60 {
            let (network, queries) = systems::random_system(seed);
            let question = Question { query: &queries[0], assumptions: &[], slices: true };
            let compare = |obligation: Obligation| {
                let net = obligation.net;
                // One increment for each process, in an order that varies.
                let mut increments: Vec<_> =
                    (0..net.components.len()).map(|own| vec![ProcessId::new(own)]).collect();
                fastrand::Rng::with_seed(seed).shuffle(&mut increments);
                let options = Options { increments, memory_limit: Some(4 << 20), ..Options::default() };
                let plan = |method| Plan::new(net, &Options { method, ..options.clone() });
                let (manager, variables) =
                    (Manager::new(net.owners.len(), &options), plan(Method::FixedPoint).variables);

                let listed = Traps::new(net).all_minimal(&|| Ok(())).unwrap().into_iter().map(|trap| {
                    assert!(net.auditor().accepts(&trap), "seed {seed}");
                    let Invariant::Trap(places) = trap else { unreachable!() };
                    joint_traps +=
                        usize::from(places.iter().any(|own| net.owners[*own] != net.owners[places[0]]));
                    manager
                        .any(places.iter().map(|own| manager.variable(variables[*own]).unwrap()).collect())
                        .unwrap()
                });
                let listed = manager.all(listed.collect()).unwrap();
                use Method::*;
                for method in [PositiveMapping, FixedPoint, IncrementalPositiveMapping, IncrementalFixedPoint]
                {
                    assert!(
                        plan(method).traps(net, &manager, method).unwrap() == listed,
                        "seed {seed}: {method:?}"
                    );
                }
            };
            Obligation::with(&network, question, &|| Ok(()), compare).unwrap();
        }
        assert!(joint_traps > 20, "{joint_traps}");
    }
}
