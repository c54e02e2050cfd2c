//! Gathers invariants for as long as they refute the solver's solutions.

use ta_certify::abstraction::{Invariant, Literal, Net, Obligation, Pulse, Stopped};
use ta_certify::certificate::Composed;

use crate::outcome::Stopwatch;
use crate::solver::Solver;
use crate::traps::Traps;
use crate::{Method, Options, Size, diagrams, linear, zones};

/// A process is a hub if it is in this many joints at least, and in one of every `HUB_SHARE`.
const HUB_JOINTS: usize = 1_000;
const HUB_SHARE: usize = 4;
const MOST_PROBES: usize = 8;

/// Where a fact comes from.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    /// One of the proof's invariants.
    Invariant(usize),
    /// The zones of a process, from one of the proof's stages.
    Zones { stage: usize, process: usize },
    /// What the interactions say about history clocks.
    Ties,
    /// All traps at once.
    Diagram,
}

pub(crate) struct Prover<'a, 'o> {
    pub(crate) obligation: Obligation<'o>,
    pub(crate) options: &'a Options,
    pub(crate) pulse: Pulse<'a>,
    pub(crate) stopwatch: &'a mut Stopwatch,
    /// Its first stage has no history clocks, and its second has.
    pub(crate) proof: Composed,
    pub(crate) diagram_nodes: usize,
    facts: Vec<(Literal, Fact)>,
    traps: Option<Traps<'o>>,
}

impl<'a, 'o> Prover<'a, 'o> {
    pub(crate) fn new(
        obligation: Obligation<'o>,
        options: &'a Options,
        pulse: Pulse<'a>,
        stopwatch: &'a mut Stopwatch,
    ) -> Self {
        let (proof, facts) = Default::default();
        Self { obligation, options, pulse, stopwatch, proof, diagram_nodes: 0, facts, traps: None }
    }

    pub(crate) fn size(&self) -> Size {
        let net = self.obligation.net;
        let traps = self.proof.invariants.iter().filter(|own| matches!(own, Invariant::Trap(_))).count();
        Size {
            components: net.components.len(),
            types: net.automata.len(),
            places: net.owners.len(),
            interactions: net.joints.len(),
            linear_invariants: self.proof.invariants.len() - traps,
            traps,
            diagram_nodes: self.diagram_nodes,
        }
    }

    /// Adds what the method computes before it has seen any candidate.
    pub(crate) fn add_first_invariants(&mut self) -> Result<(), Stopped> {
        let net = self.obligation.net;
        match self.options.method {
            Method::Refinement => {
                self.add(linear::invariants(net, self.pulse)?);
                self.stopwatch.charge("linear invariants");
            }
            Method::Enumeration => {
                self.add(Traps::new(net).all_minimal(self.pulse)?);
                self.stopwatch.charge("traps");
            }
            _ => {
                let (fact, nodes) = diagrams::invariant(&mut self.obligation, self.options, self.stopwatch)?;
                self.facts.push((fact, Fact::Diagram));
                self.diagram_nodes = nodes;
            }
        }
        if net.automata.iter().any(|automaton| !automaton.own_clocks.is_empty()) {
            self.add_timings(false)?;
        }
        Ok(())
    }

    pub(crate) fn can_add_history(&self) -> bool {
        self.proof.stages.len() == 1
    }

    pub(crate) fn add_history(&mut self) -> Result<(), Stopped> {
        self.add_timings(true)
    }

    fn add_timings(&mut self, has_history: bool) -> Result<(), Stopped> {
        let (timings, stage) =
            (zones::timings(&self.obligation, has_history, self.pulse)?, self.proof.stages.len());
        let mut facts = self.obligation.timings(&timings);
        self.facts.extend(facts.pop().map(|ties| (ties, Fact::Ties)));
        self.facts.extend(
            facts.into_iter().enumerate().map(|(process, own)| (own, Fact::Zones { stage, process })),
        );
        self.proof.stages.push(timings);
        self.stopwatch.charge(if has_history { "history clocks" } else { "zones of components" });
        Ok(())
    }

    fn add(&mut self, invariants: Vec<Invariant>) {
        for invariant in invariants {
            self.facts
                .push((self.obligation.invariant(&invariant), Fact::Invariant(self.proof.invariants.len())));
            self.proof.invariants.push(invariant);
        }
    }

    /// A solver for the states that the components allow and in which `goal` holds.
    pub(crate) fn solver(&self, goal: Literal) -> Solver<'a> {
        let mut solver = Solver::new(self.pulse);
        self.obligation
            .facts
            .iter()
            .chain([&goal])
            .for_each(|fact| solver.require(&self.obligation.formula, *fact));
        solver
    }

    /// For each process, its place in a solution that no invariant refutes, if there is one.
    pub(crate) fn candidate(&mut self, solver: &mut Solver) -> Result<Option<Vec<usize>>, Stopped> {
        let net = self.obligation.net;
        loop {
            for (fact, _) in &self.facts[solver.facts_known..] {
                solver.require(&self.obligation.formula, *fact);
            }
            if std::mem::replace(&mut solver.facts_known, self.facts.len()) == 0 {
                hub_places(net).for_each(|place| solver.probe(Literal::place(place)));
            }
            let is_satisfiable = solver.solve(&self.obligation, &[]);
            self.proof.cycles.append(&mut solver.cycles);
            self.stopwatch.charge("solving");
            if !is_satisfiable? {
                return Ok(None);
            }
            let marking: Vec<_> =
                (0..net.owners.len()).filter(|own| solver.holds(Literal::place(*own))).collect();
            if self.options.method != Method::Refinement {
                return Ok(Some(marking));
            }
            let traps = self.traps.get_or_insert_with(|| Traps::new(net)).refuting(&marking);
            self.stopwatch.charge("traps");
            if traps.is_empty() {
                return Ok(Some(marking));
            }
            self.add(traps);
        }
    }

    /// Whether the invariants rule out every fault.
    pub(crate) fn excludes_faults(&mut self) -> Result<bool, Stopped> {
        let may_fault = self.obligation.may_fault();
        self.stopwatch.charge("faults");
        // The diagram has been narrowed to the bad states, so it says nothing of the others.
        self.facts.retain(|(_, fact)| !matches!(fact, Fact::Diagram));
        match may_fault {
            Literal::FALSE => Ok(true),
            Literal::TRUE => Ok(false),
            _ => {
                let mut solver = self.solver(may_fault);
                if self.candidate(&mut solver)?.is_some() && self.can_add_history() {
                    self.add_history()?;
                }
                Ok(self.candidate(&mut solver)?.is_none())
            }
        }
    }

    /// Facts that are enough to refute the bad states, given that all of them are.
    pub(crate) fn core(&mut self) -> Result<Vec<Fact>, Stopped> {
        let mut solver = self.solver(self.obligation.bad);
        let facts: Vec<_> = self.facts.iter().filter(|(literal, _)| *literal != Literal::TRUE).collect();
        solver.solve(&self.obligation, &facts.iter().map(|(literal, _)| *literal).collect::<Vec<_>>())?;
        let core = facts.into_iter().filter(|(literal, _)| solver.needed(*literal)).map(|(_, fact)| *fact);
        self.stopwatch.charge("finding the invariants used");
        Ok(core.collect())
    }
}

/// Each choice of such a place bears on the whole network. Left to itself the solver undoes and repeats it
/// for each partner of the hub, which takes quadratic time.
fn hub_places(net: &Net) -> impl Iterator<Item = usize> {
    let mut joints = vec![0; net.components.len()];
    net.joints
        .iter()
        .flat_map(|joint| joint.actions())
        .for_each(|action| joints[net.actions[action].process] += 1);
    let hubs = net
        .components
        .iter()
        .zip(joints)
        .filter(|(_, joints)| *joints >= HUB_JOINTS.max(net.joints.len() / HUB_SHARE));
    hubs.flat_map(|(hub, _)| hub.places.clone().rev()).take(MOST_PROBES)
}
