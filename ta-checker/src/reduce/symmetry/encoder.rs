//! A network and its queries as one term, whose symmetries are theirs.
//!
//! The initial state is left out: a search may start from any member of its orbit.

use ta_model::{
    ClockConstraint, Conjunct, Domain, Edge, FunctionId, Guard, Interaction, Layout, Measure, Predicate,
    Process, Property, Query,
};

use super::order::Calm;
use super::sorts::{NUMBER, Sort, Sorts};
use super::terms::{Name, Term, Terms};
use crate::analysis::Frame;
use crate::reduce::survey::Survey;
use crate::reduce::thinning::Thinning;

/// How many rows the tables of all indexed places may have together.
const MOST_ROWS: usize = 200_000;

/// The locals of the code being encoded or, for a function that is done, what its callers need.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub(super) frame: Frame<'a>,
    pub(super) locals: &'a Layout,
    pub(super) sorts: Vec<Sort>,
    pub(super) references: Vec<Vec<Sort>>,
    pub(super) result: Sort,
    pub(super) term: Term,
}

pub(super) struct Encoder<'a> {
    pub(super) survey: &'a Survey<'a>,
    pub(super) calm: Calm<'a>,
    pub(super) terms: Terms,
    pub(super) sorts: Sorts,
    /// For each variable cell its sort, and its value if it is never written.
    pub(super) variables: Vec<(Sort, Option<i32>)>,
    pub(super) constants: Vec<i32>,
    pub(super) functions: Vec<Scope<'a>>,
    pub(super) scope: Scope<'a>,
    /// For each port, the sorts of its indices.
    ports: Vec<Vec<Sort>>,
    rows: usize,
}

impl<'a> Encoder<'a> {
    /// The encoder and the term, unless that is too large. `is_kept` tells which state cells are stored.
    pub(super) fn encode(
        survey: &'a Survey<'a>,
        queries: &[&'a Query],
        thinning: &Thinning,
        is_kept: &[bool],
    ) -> Option<(Self, Term)> {
        let locals = survey.network.constants();
        let (terms, sorts, variables, functions, ports, rows) = Default::default();
        let scope = Scope {
            frame: Frame::Outer(locals),
            locals,
            sorts: Vec::new(),
            references: Vec::new(),
            result: NUMBER,
            term: 0,
        };
        let (calm, constants) = (Calm::new(survey.ranges), locals.initial_values());
        let mut encoder =
            Self { survey, calm, terms, sorts, variables, constants, functions, scope, ports, rows };
        let mut root = 0;
        for _ in 0..2 {
            encoder.restart();
            let queries: Vec<_> = queries.iter().map(|query| encoder.query(query)).collect();
            let parts = [encoder.network(), encoder.state(thinning, is_kept), encoder.ordered_processes()];
            root = encoder.terms.list("root", 0, [&parts[..], &queries].concat());
            encoder.afford(0).then_some(())?;
        }
        Some((encoder, root))
    }

    pub(super) fn afford(&mut self, rows: usize) -> bool {
        self.rows = self.rows.saturating_add(rows);
        self.rows <= MOST_ROWS
    }

    /// Gives up on a form that is not known here.
    pub(super) fn unknown(&mut self) -> Term {
        self.rows = usize::MAX;
        self.terms.list("unknown", 0, [])
    }

    pub(super) fn constant(&mut self, sort: Sort, value: i32) -> Term {
        self.sorts.constant(&mut self.terms, sort, value)
    }

    pub(super) fn domain(&mut self, sort: Sort, domain: Domain) -> Term {
        self.sorts.domain(&mut self.terms, sort, domain)
    }

    fn fresh(&mut self, count: usize) -> Vec<Sort> {
        (0..count).map(|_| self.sorts.fresh()).collect()
    }

    fn restart(&mut self) {
        let network = self.survey.network;
        (self.terms, self.functions, self.rows) = Default::default();
        self.sorts.rewind();
        self.variables = network
            .variables()
            .initial_values()
            .into_iter()
            .map(|value| (self.sorts.fresh(), Some(value)))
            .collect();
        let variables = self.survey.variables();
        for cell in self.survey.all_effects().flat_map(|effects| effects.writes.range(variables.clone())) {
            self.variables[cell - variables.start].1 = None;
        }
        self.ports = network.ports().iter().map(|port| self.fresh(port.indices.len())).collect();
        for (number, function) in network.functions().iter().enumerate() {
            let locals = self.enter(&function.locals);
            self.scope.frame = Frame::Function(FunctionId::new(number));
            self.scope.references =
                function.references.iter().map(|reference| self.fresh(reference.shape.size())).collect();
            self.scope.result = if function.result.is_some() { self.sorts.fresh() } else { NUMBER };
            let mut parts = vec![locals, self.block(&function.body)];
            parts.extend(function.result.map(|domain| self.domain(self.scope.result, domain)));
            self.scope.term = self.terms.list("function", function.values as i64, parts);
            self.functions.push(self.scope.clone());
        }
    }

    /// Turns to code with these locals, and returns their declaration.
    fn enter(&mut self, locals: &'a Layout) -> Term {
        (self.scope.frame, self.scope.locals, self.scope.sorts) =
            (Frame::Outer(locals), locals, self.fresh(locals.len()));
        let domains: Vec<_> = self
            .scope
            .sorts
            .clone()
            .into_iter()
            .zip(locals.domains())
            .map(|(sort, domain)| self.domain(sort, *domain))
            .collect();
        self.terms.list("locals", 0, domains)
    }

    fn network(&mut self) -> Term {
        let network = self.survey.network;
        let mut parts: Vec<_> = network
            .processes()
            .iter()
            .enumerate()
            .map(|(number, process)| self.process(number, process))
            .collect();
        parts.extend(
            network
                .interactions()
                .iter()
                .enumerate()
                .map(|(number, interaction)| self.interaction(number, interaction)),
        );
        for (number, port) in network.ports().iter().enumerate() {
            let mut own = vec![self.terms.name(Name::Port(number))];
            own.extend(
                self.ports[number]
                    .clone()
                    .into_iter()
                    .zip(&port.indices)
                    .map(|(sort, domain)| self.domain(sort, *domain)),
            );
            parts.push(self.terms.list("port", 0, own));
        }
        for rule in network.priority_rules() {
            let [low, high] = [rule.low, rule.high].map(|id| self.terms.name(Name::Interaction(id.index())));
            let own = [low, high, self.enter(&rule.locals), self.condition(&rule.condition)];
            parts.push(self.terms.list("rule", 0, own));
        }
        self.terms.bag("network", parts)
    }

    fn process(&mut self, number: usize, process: &'a Process) -> Term {
        let mut parts = vec![self.terms.name(Name::Cell(number))];
        for location in &process.locations {
            let own = [self.enter(&location.locals), self.guard(&location.invariant)];
            parts.push(self.terms.list("location", location.kind as i64, own));
        }
        let edges = process.edges.iter().map(|edge| self.edge(edge)).collect();
        parts.push(self.terms.bag("edges", edges));
        self.terms.list("process", process.rank.into(), parts)
    }

    fn edge(&mut self, edge: &'a Edge) -> Term {
        let numbers = [edge.source.index(), edge.target.index(), edge.selects];
        let mut parts = numbers.map(|number| self.terms.list("number", number as i64, [])).to_vec();
        parts.extend([self.enter(&edge.locals), self.guard(&edge.guard), self.block(&edge.update)]);
        if let Some(offer) = &edge.port {
            parts.push(self.terms.name(Name::Port(offer.port.index())));
            let sorts = self.ports[offer.port.index()].clone();
            parts.extend(offer.indices.iter().zip(sorts).map(|(index, sort)| self.of_sort(index, sort)));
        }
        self.terms.list("edge", edge.urgency as i64, parts)
    }

    fn interaction(&mut self, number: usize, interaction: &'a Interaction) -> Term {
        let mut parts = vec![
            self.terms.name(Name::Interaction(number)),
            self.terms.list("level", interaction.level.into(), []),
        ];
        parts.extend([
            self.enter(&interaction.locals),
            self.guard(&interaction.guard),
            self.block(&interaction.transfer),
        ]);
        for party in &interaction.parties {
            let first = &self.ports[interaction.parties[0].port.index()];
            for (own, first) in self.ports[party.port.index()].iter().zip(first) {
                self.sorts.join(*own, if interaction.element_levels.is_empty() { *first } else { NUMBER });
            }
            let port = [self.terms.name(Name::Port(party.port.index()))];
            parts.push(self.terms.list("party", party.quorum as i64, port));
        }
        for (element, level) in &interaction.element_levels {
            let level = [self.terms.list("level", (*level).into(), [])];
            parts.push(self.terms.list("element", *element as i64, level));
        }
        self.terms.list("interaction", interaction.urgency as i64, parts)
    }

    fn guard(&mut self, guard: &Guard) -> Term {
        let each = guard.conjuncts.iter().map(|conjunct| {
            let (label, parts) = match conjunct {
                Conjunct::Data(condition) => return self.condition(condition),
                Conjunct::Clock(constraint) => return self.constraint(constraint),
                Conjunct::When(condition, inner) => ("when", [self.condition(condition), self.guard(inner)]),
                Conjunct::Rate(clock, rate) => ("rate", [self.cell(clock).0, self.of_sort(rate, NUMBER)]),
                _ => return self.unknown(),
            };
            self.terms.list(label, 0, parts)
        });
        let parts: Vec<_> = each.collect();
        self.terms.list("guard", 0, parts)
    }

    fn constraint(
        &mut self,
        ClockConstraint { left, right, comparison, bound, .. }: &ClockConstraint,
    ) -> Term {
        let mut parts = vec![self.cell(left).0, self.of_sort(bound, NUMBER)];
        parts.extend(right.as_ref().map(|right| self.cell(right).0));
        self.terms.list("constraint", *comparison as i64, parts)
    }

    fn query(&mut self, query: &'a Query) -> Term {
        let mut parts = vec![self.enter(&query.locals)];
        parts.extend(query.property.predicates().into_iter().map(|predicate| self.predicate(predicate).0));
        match &query.property {
            Property::Recurrent(condition) => parts.push(self.condition(condition)),
            Property::Values(_, _, measures) => parts.extend(measures.iter().map(|measure| match measure {
                Measure::Integer(value) => self.of_sort(value, NUMBER),
                Measure::Clock(clock) => self.cell(clock).0,
                _ => self.unknown(),
            })),
            _ => {}
        }
        self.terms.list("query", 0, parts)
    }

    /// Also tells whether it is calm.
    fn predicate(&mut self, predicate: &Predicate) -> (Term, bool) {
        let frame = self.scope.frame;
        let (label, operands) = match predicate {
            Predicate::Data(condition) => {
                return (self.condition(condition), self.calm.expr(frame, condition));
            }
            Predicate::Clock(constraint) => {
                let mut clocks = [&constraint.left].into_iter().chain(&constraint.right);
                let is_calm = clocks.all(|clock| self.calm.place(frame, clock))
                    && self.calm.expr(frame, &constraint.bound);
                return (self.constraint(constraint), is_calm);
            }
            Predicate::Deadlock => ("deadlock", &[][..]),
            Predicate::Not(inner) => ("negation", std::slice::from_ref(&**inner)),
            Predicate::All(parts) => ("conjunction", &parts[..]),
            Predicate::Any(parts) => ("disjunction", &parts[..]),
            _ => return (self.unknown(), false),
        };
        let (parts, calm): (Vec<_>, Vec<_>) = operands.iter().map(|operand| self.predicate(operand)).unzip();
        if calm.contains(&false) {
            (self.terms.list(label, 0, parts), false)
        } else {
            (self.terms.bag(label, parts), true)
        }
    }
}
