//! Tells which processes have the same automaton, so that each type of component is explored once.
//!
//! The instances of a template differ in the slots, ports and functions that their code names. A key
//! spells out all that exploration looks at, with those replaced by their positions in the process.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use ta_model::{
    Argument, BinaryOp, Comparison, Conjunct, Domain, Expr, ExprKind, FunctionId, Guard, Layout, Place,
    Quantifier, Space, Statement, UnaryOp,
};

use super::range::Range;
use super::scope::Scope;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Token {
    Number(usize),
    Range(Range),
    Space(Space),
    Expr(Discriminant<ExprKind>),
    Statement(Discriminant<Statement>),
    Conjunct(Discriminant<Conjunct>),
    Unary(UnaryOp),
    Binary(Option<BinaryOp>),
    Comparison(Comparison),
    Quantifier(Quantifier),
}

struct Speller<'a> {
    scope: &'a Scope<'a>,
    /// The slots of the process.
    slots: &'a [usize],
    functions: HashMap<FunctionId, usize>,
    /// The functions in the order of their first calls.
    called: Vec<FunctionId>,
    tokens: Vec<Token>,
}

pub(super) fn key(scope: &Scope, number: usize) -> Vec<Token> {
    let (process, slots) = (&scope.network.processes()[number], &scope.named[number][..]);
    let mut speller =
        Speller { scope, slots, functions: HashMap::new(), called: Vec::new(), tokens: Vec::new() };
    speller.numbers([slots.len(), process.initial.len(), process.locations.len(), process.edges.len()]);
    slots.iter().for_each(|slot| speller.slot(*slot, number));
    speller.numbers(process.initial.iter().map(|location| location.index()));
    for location in &process.locations {
        speller.numbers([location.kind as usize]);
        speller.layout(&location.locals);
        speller.guard(&location.invariant);
    }
    let mut ports = HashMap::new();
    for (position, edge) in process.edges.iter().enumerate() {
        let first_alike = *ports.entry(edge.port.as_ref().map(|own| own.port)).or_insert(position);
        let flags = [scope.disturbs(number, edge), edge.port.is_some()].map(usize::from);
        speller.numbers(
            [edge.source.index(), edge.target.index(), edge.selects, first_alike].into_iter().chain(flags),
        );
        speller.layout(&edge.locals);
        speller.guard(&edge.guard);
        speller.block(&edge.update);
        if let Some(offered) = &edge.port {
            let inputs = scope.inputs[offered.port.index()].iter();
            let inputs: Vec<_> = inputs.filter_map(|slot| slots.binary_search(slot).ok()).collect();
            speller.numbers([inputs.len()].into_iter().chain(inputs));
            speller.domains(&scope.network[offered.port].indices);
            offered.indices.iter().for_each(|index| speller.expr(index));
        }
    }
    speller.functions();
    speller.tokens
}

impl Speller<'_> {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = usize>) {
        self.tokens.extend(numbers.into_iter().map(Token::Number));
    }

    fn domains(&mut self, domains: &[Domain]) {
        self.numbers([domains.len()]);
        self.tokens.extend(domains.iter().map(|domain| Token::Range((*domain).into())));
    }

    fn slot(&mut self, number: usize, process: usize) {
        let (slot, survey) = (&self.scope.slots[number], &self.scope.survey);
        let kind = [number >= survey.first_location(), number >= survey.first_clock()];
        let role = [slot.owner() == Some(process), slot.is_observed(), slot.is_sliced];
        self.numbers(kind.into_iter().chain(role).map(usize::from));
        self.tokens.extend([slot.domain, slot.background(), slot.initial.into()].map(Token::Range));
    }

    fn layout(&mut self, layout: &Layout) {
        self.domains(layout.domains());
        self.tokens.extend(layout.initial_values().into_iter().map(|value| Token::Range(value.into())));
    }

    fn functions(&mut self) {
        let mut spelt = 0;
        while let Some(function) = self.called.get(spelt).map(|id| &self.scope.network[*id]) {
            self.layout(&function.locals);
            self.domains(function.result.as_slice());
            self.numbers(function.references.iter().map(|reference| reference.shape.size()));
            self.block(&function.body);
            spelt += 1;
        }
    }

    /// Its subscripts are spelt by whoever walks the expressions.
    fn place(&mut self, place: &Place) {
        let position = |start| self.slots.partition_point(|slot| *slot < start + place.offset);
        let offset = self.scope.survey.start(place.space).map_or(place.offset, position);
        self.tokens.push(Token::Space(place.space));
        self.numbers([offset, place.subscripts.len()]);
        for subscript in &place.subscripts {
            self.tokens.extend([Token::Range(subscript.domain.into()), Token::Number(subscript.stride)]);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        expr.walk(&mut |node| self.node(node));
    }

    fn node(&mut self, node: &Expr) {
        self.tokens.push(Token::Expr(discriminant(&node.kind)));
        match &node.kind {
            ExprKind::Constant(value) => self.tokens.push(Token::Range((*value).into())),
            ExprKind::Unary(operator, _) => self.tokens.push(Token::Unary(*operator)),
            ExprKind::Binary(operator, ..) => self.tokens.push(Token::Binary(Some(*operator))),
            ExprKind::Assign { operator, .. } => self.tokens.push(Token::Binary(*operator)),
            ExprKind::All(parts) | ExprKind::Any(parts) | ExprKind::Sequence(parts) => {
                self.numbers([parts.len()])
            }
            ExprKind::Copy { len, .. } | ExprKind::Same { len, .. } => self.numbers([*len]),
            ExprKind::Quantified { quantifier, local, .. } => {
                self.tokens.extend([Token::Quantifier(*quantifier), Token::Number(*local)]);
            }
            ExprKind::Call(function, arguments) => {
                let position = *self.functions.entry(*function).or_insert_with(|| {
                    self.called.push(*function);
                    self.called.len() - 1
                });
                self.numbers([position]);
                self.numbers(arguments.iter().map(|argument| matches!(argument, Argument::Value(_)).into()));
            }
            _ => {}
        }
        node.places().into_iter().for_each(|place| self.place(place));
    }

    fn guard(&mut self, guard: &Guard) {
        self.numbers([guard.conjuncts.len()]);
        guard.walk(&mut |part| {
            self.tokens.push(Token::Conjunct(discriminant(part)));
            match part {
                Conjunct::Clock(constraint) => {
                    [&constraint.left]
                        .into_iter()
                        .chain(&constraint.right)
                        .for_each(|clock| self.place(clock));
                    self.tokens.push(Token::Comparison(constraint.comparison));
                }
                Conjunct::When(_, inner) => self.numbers([inner.conjuncts.len()]),
                Conjunct::Rate(clock, _) => self.place(clock),
                _ => {}
            }
        });
        guard.walk_exprs(&mut |node| self.node(node));
    }

    fn block(&mut self, statements: &[Statement]) {
        self.numbers([statements.len()]);
        for outer in statements {
            outer.walk(&mut |statement| {
                self.tokens.push(Token::Statement(discriminant(statement)));
                match statement {
                    Statement::Initialise { first, len } => self.numbers([*first, *len]),
                    Statement::If(_, then, otherwise) => self.numbers([then.len(), otherwise.len()]),
                    Statement::While(_, body) | Statement::DoWhile(body, _) => self.numbers([body.len()]),
                    Statement::ForEach(local, body) => self.numbers([*local, body.len()]),
                    _ => {}
                }
                statement.expr().into_iter().for_each(|expr| self.expr(expr));
            });
        }
    }
}
