//! What has to be refuted: that a state which the components allow is bad.

use std::collections::HashMap;

use ta_model::{Layout, LocationKind, Network, Predicate, Property, Query};

use super::conditions::Key;
use super::scope::Scope;
use super::{Difference, Formula, Literal, Net, Pulse, Stopped};

/// What is to be proved.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// An `A[]` to be proved or an `E<>` to be refuted.
    pub query: &'a Query,
    /// `A[]` queries that are taken to hold.
    pub assumptions: &'a [Query],
    /// Whether variables that only count are left out.
    pub slices: bool,
}

impl<'a> Question<'a> {
    /// The predicate, and the truth value that it has in a bad state, unless the query is of another kind.
    pub fn goal(query: &Query) -> Option<(&Predicate, bool)> {
        match &query.property {
            Property::Invariant(predicate) => Some((predicate, false)),
            Property::Reachable(predicate) => Some((predicate, true)),
            _ => None,
        }
    }

    pub(super) fn predicates(&self) -> impl Iterator<Item = (&'a Predicate, &'a Layout)> {
        let queries = [self.query].into_iter().chain(self.assumptions);
        queries.filter_map(|query| Some((Self::goal(query)?.0, &query.locals)))
    }
}

/// A formula over the places of a net and the values of clocks and variables.
///
/// Every reachable state, with suitable values for the free gates, satisfies all `facts`. A bad one
/// satisfies `bad` too.
///
/// The reals are numbered: 0, the clocks, the variable cells, and then those made along the way.
pub struct Obligation<'a> {
    /// The net whose places the formula speaks of.
    pub net: &'a Net,
    /// The gates.
    pub formula: Formula,
    /// What the components and the assumptions say. It grows with the formula.
    pub facts: Vec<Literal>,
    /// That the state is bad.
    pub bad: Literal,
    pub(super) scope: &'a Scope<'a>,
    pub(super) question: Question<'a>,
    pub(super) truths: HashMap<Key<'a>, Literal>,
    pub(super) fuel: usize,
    pub(super) reals: usize,
    pub(super) deadlock: Option<Literal>,
}

impl<'a> Obligation<'a> {
    /// Builds the obligation of a valid question, and hands it to `work`.
    pub fn with<T>(
        network: &Network,
        question: Question,
        pulse: Pulse,
        work: impl FnOnce(Obligation) -> T,
    ) -> Result<T, Stopped> {
        let scope = Scope::new(network, &question);
        let net = Net::new(&scope, pulse)?;
        let mut obligation = Obligation {
            net: &net,
            formula: Formula::new(net.owners.len()),
            facts: Vec::new(),
            bad: Literal::TRUE,
            scope: &scope,
            question,
            truths: HashMap::new(),
            fuel: super::conditions::FUEL,
            reals: 1 + network.clocks().len() + network.variables().len(),
            deadlock: None,
        };
        obligation.describe_states();
        pulse()?;
        if let Some((predicate, truth)) = Question::goal(question.query) {
            let holds = obligation.predicate(predicate, &question.query.locals);
            obligation.bad = if truth { holds } else { !holds };
        }
        for (predicate, locals) in question.predicates().skip(1) {
            let holds = obligation.predicate(predicate, locals);
            obligation.facts.push(holds);
        }
        Ok(work(obligation))
    }

    /// How many clocks the network has.
    pub fn clocks(&self) -> usize {
        self.scope.network.clocks().len()
    }

    /// How many reals there are so far.
    pub fn reals(&self) -> usize {
        self.reals
    }

    pub(super) fn real(&mut self) -> usize {
        self.reals += 1;
        self.reals - 1
    }

    fn describe_states(&mut self) {
        for component in &self.net.components {
            let fact = self.exactly_one(&component.places.clone().map(Literal::place).collect::<Vec<_>>());
            self.facts.push(fact);
        }
        let clocks = 1..=self.scope.network.clocks().len();
        let fact = self.formula.bounds(clocks.map(|clock| Difference::new(0, clock, 0, false)));
        self.facts.push(fact);
        for place in 0..self.net.owners.len() {
            let (location, invariant) = (self.location(place), &self.net.place(place).invariant);
            let bounds = self.formula.bounds(self.global(place, &invariant.bounds));
            let data = self.open_parts(&location.invariant, &invariant.open, &location.locals, &[]);
            let holds = self.formula.all([bounds, data]);
            let fact = self.formula.any([!Literal::place(place), holds]);
            self.facts.push(fact);
        }
    }

    pub(super) fn exactly_one(&mut self, parts: &[Literal]) -> Literal {
        let mut facts = vec![self.formula.any(parts.iter().copied())];
        // Pairs within a short run, and each run against all before it.
        let mut earlier = Literal::FALSE;
        for run in parts.chunks(5) {
            for (position, part) in run.iter().enumerate() {
                let rivals = run[..position].iter().chain([&earlier]);
                facts.extend(rivals.map(|rival| !self.formula.all([*part, *rival])));
            }
            if parts.len() > run.len() {
                earlier = self.formula.any(run.iter().copied().chain([earlier]));
            }
        }
        self.formula.all(facts)
    }

    pub(super) fn location(&self, place: usize) -> &'a ta_model::Location {
        &self.scope.network.processes()[self.net.owners[place]][self.net.place(place).location]
    }

    /// That some process is in a location whose kind is `wanted`.
    pub(super) fn somebody_is(&mut self, wanted: impl Fn(LocationKind) -> bool) -> Literal {
        let places = (0..self.net.owners.len()).filter(|place| wanted(self.location(*place).kind));
        let places: Vec<_> = places.map(Literal::place).collect();
        self.formula.any(places)
    }

    /// Bounds of the automaton that has `place`, on the clocks of the network.
    pub(super) fn global(&self, place: usize, bounds: &[Difference]) -> Vec<Difference> {
        let clocks = &self.net.components[self.net.owners[place]].clocks;
        bounds.iter().map(|bound| bound.renamed(|clock| clocks[clock])).collect()
    }
}
