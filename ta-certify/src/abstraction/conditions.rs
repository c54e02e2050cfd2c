//! Conditions as formulas.
//!
//! A condition is split on the places of the processes whose data it reads, and on the values of small
//! shared variables. What is still open then becomes a bound on variables or, failing that, a free
//! gate. So the formula is exact: in a real state it has the condition's value, unless that faults.

use std::collections::BTreeMap;

use ta_model::{BinaryOp, Conjunct, Expr, ExprKind, Guard, Layout, Predicate, Quantifier, Space, UnaryOp};

use super::machine::{Flow, Machine, Stop};
use super::range::Range;
use super::{Difference, Formula, Literal, Obligation};

/// How many evaluations all conditions together may take, and how many one may.
pub(super) const FUEL: usize = 2_000_000;
const MOST_CASES: usize = 5_000;
/// A variable with at most this many values is split on.
const FEW_VALUES: u64 = 32;

/// A condition, with its locals and the values of some of them.
pub(super) type Key<'a> = (&'a Expr, &'a Layout, Vec<(usize, i32)>);

/// Evaluates something, if the machine knows enough.
type Probe<'p> = &'p dyn Fn(&mut Machine, &mut Formula) -> Flow<Option<Literal>>;

/// A case analysis under way.
struct Analysis<'a, 'p> {
    probe: Probe<'p>,
    locals: &'a Layout,
    bound: &'p [(usize, i32)],
    /// What stands in where the cases do not decide.
    fallback: Literal,
    splits_values: bool,
    /// The processes whose places are fixed.
    fixed: Vec<usize>,
    /// It is given up when the fuel is down to this.
    reserve: usize,
}

impl<'a> Obligation<'a> {
    pub(super) fn predicate(&mut self, predicate: &'a Predicate, locals: &'a Layout) -> Literal {
        match predicate {
            Predicate::Data(condition) => self.truth(condition, locals, &[]),
            Predicate::Clock(constraint) => {
                let probe = |machine: &mut Machine, formula: &mut Formula| {
                    Ok(machine.bounds(constraint)?.map(|bounds| formula.bounds(bounds)))
                };
                self.analyse(&probe, locals, &[], None)
            }
            Predicate::Deadlock => self.deadlock(),
            Predicate::Not(inner) => !self.predicate(inner, locals),
            Predicate::All(parts) | Predicate::Any(parts) => {
                let parts = parts.iter().map(|part| self.predicate(part, locals)).collect();
                self.junction(matches!(predicate, Predicate::All(_)), parts)
            }
            _ => self.formula.free(),
        }
    }

    /// That the conjuncts of a guard at these positions hold.
    pub(super) fn open_parts(
        &mut self,
        guard: &'a Guard,
        positions: &[usize],
        locals: &'a Layout,
        bound: &[(usize, i32)],
    ) -> Literal {
        let part = |position: &usize| match &guard.conjuncts[*position] {
            Conjunct::Data(condition) => self.truth(condition, locals, bound),
            _ => self.formula.free(),
        };
        let parts: Vec<_> = positions.iter().map(part).collect();
        self.formula.all(parts)
    }

    fn junction(&mut self, needs_all: bool, parts: Vec<Literal>) -> Literal {
        if needs_all { self.formula.all(parts) } else { self.formula.any(parts) }
    }

    fn truth(&mut self, expr: &'a Expr, locals: &'a Layout, bound: &[(usize, i32)]) -> Literal {
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => !self.truth(inner, locals, bound),
            ExprKind::All(parts) | ExprKind::Any(parts) => {
                let parts = parts.iter().map(|part| self.truth(part, locals, bound)).collect();
                self.junction(matches!(expr.kind, ExprKind::All(_)), parts)
            }
            ExprKind::Quantified {
                quantifier: kind @ (Quantifier::Forall | Quantifier::Exists),
                local,
                body,
            } if locals.domains()[*local].size() <= self.fuel => {
                let values = locals.domains()[*local].values();
                self.fuel -= locals.domains()[*local].size();
                let parts =
                    values.map(|value| self.truth(body, locals, &[bound, &[(*local, value)]].concat()));
                let parts = parts.collect();
                self.junction(*kind == Quantifier::Forall, parts)
            }
            _ => self.atom(expr, locals, bound),
        }
    }

    fn atom(&mut self, expr: &'a Expr, locals: &'a Layout, bound: &[(usize, i32)]) -> Literal {
        let key = (expr, locals, bound.to_vec());
        if let Some(known) = self.truths.get(&key) {
            return *known;
        }
        let probe =
            |machine: &mut Machine, _: &mut Formula| Ok(machine.value(expr)?.truth().map(Literal::constant));
        let comparison = self.comparison(expr);
        let literal = self.analyse(&probe, locals, bound, comparison);
        if is_closed(expr, bound) {
            self.truths.insert(key, literal);
        }
        literal
    }

    /// A comparison of variables and constants, as bounds.
    fn comparison(&mut self, expr: &Expr) -> Option<Literal> {
        let ExprKind::Binary(operator, a, b) = &expr.kind else { return None };
        let ((a, plus), (b, minus)) = (self.term(a)?, self.term(b)?);
        let [at_most, less] =
            [0, 1].map(|gap| self.formula.bound(Difference::new(a, b, minus - plus - gap, false)));
        match operator {
            BinaryOp::AtMost => Some(at_most),
            BinaryOp::Less => Some(less),
            BinaryOp::Greater => Some(!at_most),
            BinaryOp::AtLeast => Some(!less),
            BinaryOp::Equal => Some(self.formula.all([at_most, !less])),
            BinaryOp::NotEqual => Some(self.formula.any([!at_most, less])),
            _ => None,
        }
    }

    /// A real and a constant whose sum is `expr`.
    fn term(&mut self, expr: &Expr) -> Option<(usize, i64)> {
        match &expr.kind {
            ExprKind::Constant(value) => Some((0, (*value).into())),
            ExprKind::Read(place) if place.space == Space::Variables && place.subscripts.is_empty() => {
                let fact = self.lies_in(place.offset, self.scope.slots[place.offset].background());
                self.facts.push(fact);
                Some((self.real_of(place.offset), 0))
            }
            _ => None,
        }
    }

    fn real_of(&self, cell: usize) -> usize {
        1 + self.scope.network.clocks().len() + cell
    }

    fn lies_in(&mut self, cell: usize, range: Range) -> Literal {
        let real = self.real_of(cell);
        let at_most = |bound: i64| Difference::new(real, 0, bound, false);
        self.formula.bounds([at_most(range.max.into()), !at_most(i64::from(range.min) - 1)])
    }

    fn analyse(
        &mut self,
        probe: Probe,
        locals: &'a Layout,
        bound: &[(usize, i32)],
        exact: Option<Literal>,
    ) -> Literal {
        let (fallback, reserve) =
            (exact.unwrap_or_else(|| self.formula.free()), self.fuel.saturating_sub(MOST_CASES));
        let mut analysis = Analysis {
            probe,
            locals,
            bound,
            fallback,
            splits_values: exact.is_none(),
            fixed: Vec::new(),
            reserve,
        };
        self.cases(&mut analysis, &BTreeMap::new())
    }

    fn cases(&mut self, analysis: &mut Analysis<'a, '_>, known: &BTreeMap<usize, Range>) -> Literal {
        const DEEPEST: usize = 200;
        if self.fuel <= analysis.reserve || analysis.fixed.len() > DEEPEST {
            return analysis.fallback;
        }
        self.fuel -= 1;
        let mut machine = Machine::new(self.scope, known.clone(), analysis.locals, analysis.bound);
        match (analysis.probe)(&mut machine, &mut self.formula) {
            Ok(Some(literal)) => return literal,
            Err(Stop::Fault) => return Literal::FALSE,
            Ok(None) | Err(Stop::Lost) => {}
        }
        let (slots, variables) = (&self.scope.slots, self.scope.survey.first_location());
        let mut owners = machine.unsettled.iter().filter_map(|slot| slots[*slot].owner());
        let is_small = |slot: &&usize| **slot < variables && machine.slot(**slot).size() <= FEW_VALUES;
        let (process, cases) = match owners.find(|owner| !analysis.fixed.contains(owner)) {
            Some(process) => (process, self.by_place(process)),
            None => match machine.unsettled.iter().find(is_small).filter(|_| analysis.splits_values) {
                Some(cell) => (usize::MAX, self.by_value(*cell, machine.slot(*cell))),
                None => return analysis.fallback,
            },
        };
        analysis.fixed.push(process);
        let mut parts = Vec::new();
        for (case, values) in cases {
            let holds = self.cases(analysis, &known.clone().into_iter().chain(values).collect());
            parts.push(self.formula.all([case, holds]));
        }
        analysis.fixed.pop();
        self.formula.any(parts)
    }

    fn by_place(&self, process: usize) -> Vec<(Literal, Vec<(usize, Range)>)> {
        let component = &self.net.components[process];
        let case = |number| {
            let place = self.net.place(number);
            let location =
                (self.scope.survey.first_location() + process, (place.location.index() as i32).into());
            let values = component.cells.iter().copied().zip(place.values.iter().copied());
            (Literal::place(number), values.chain([location]).collect())
        };
        component.places.clone().map(case).collect()
    }

    fn by_value(&mut self, cell: usize, range: Range) -> Vec<(Literal, Vec<(usize, Range)>)> {
        let fact = self.lies_in(cell, self.scope.slots[cell].background());
        self.facts.push(fact);
        (range.min..=range.max)
            .map(|value| (self.lies_in(cell, value.into()), vec![(cell, value.into())]))
            .collect()
    }
}

/// Whether the state and `bound` settle the value of `expr`, so that no earlier code has a say in it.
fn is_closed(expr: &Expr, bound: &[(usize, i32)]) -> bool {
    let mut settled: Vec<_> = bound.iter().map(|(cell, _)| *cell).collect();
    let mut is_closed = true;
    expr.walk(&mut |node| {
        if let ExprKind::Quantified { local, .. } = node.kind {
            settled.push(local);
        }
        let mut locals = node.places().into_iter().filter(|place| place.space == Space::Locals);
        is_closed &= locals.all(|place| place.subscripts.is_empty() && settled.contains(&place.offset));
    });
    is_closed
}
