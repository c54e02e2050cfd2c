//! Boolean formulas over free variables and bounds on differences of reals, and their clauses.

use std::collections::HashMap;
use std::ops::Not;

/// `left - right <= bound`, or `<` if it is strict. The variable 0 is the constant 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub struct Difference {
    pub left: usize,
    pub right: usize,
    pub bound: i64,
    pub is_strict: bool,
}

impl Difference {
    /// The bound with these parts.
    pub fn new(left: usize, right: usize, bound: i64, is_strict: bool) -> Self {
        Self { left, right, bound, is_strict }
    }

    /// Orders the bounds on one difference, tightest first.
    pub fn slack(self) -> (i64, bool) {
        (self.bound, !self.is_strict)
    }

    /// Whether it holds, if it compares a variable with itself.
    pub(super) fn truth(self) -> Option<bool> {
        (self.left == self.right).then_some(self.slack() > (0, false))
    }

    pub(super) fn renamed(self, name: impl Fn(usize) -> usize) -> Self {
        Self { left: name(self.left), right: name(self.right), ..self }
    }
}

impl Not for Difference {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(self.right, self.left, -self.bound, !self.is_strict)
    }
}

/// A gate or its negation, numbered as SAT solvers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(pub i32);

impl Literal {
    /// Always holds.
    pub const TRUE: Self = Self(1);
    /// Never holds.
    pub const FALSE: Self = Self(-1);

    /// That a place is marked.
    pub fn place(place: usize) -> Self {
        Self(place as i32 + 2)
    }

    /// The literal that has this value.
    pub fn constant(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    /// Numbers all literals densely from 0, a negation following its gate.
    pub fn index(self) -> usize {
        2 * (self.0.unsigned_abs() as usize - 1) + usize::from(self.0 < 0)
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

/// What a positive literal means.
#[derive(Clone, Debug)]
pub enum Gate {
    /// A place, or something of which nothing is known.
    Free,
    /// A bound holds.
    Bound(Difference),
    /// All of these hold. They are older than this gate.
    All(Vec<Literal>),
}

/// A circuit that grows.
#[derive(Clone, Debug)]
pub struct Formula {
    gates: Vec<Gate>,
    bounds: HashMap<Difference, Literal>,
}

impl Formula {
    pub(super) fn new(places: usize) -> Self {
        let gates = [vec![Gate::All(Vec::new())], vec![Gate::Free; places]].concat();
        Self { gates, bounds: HashMap::new() }
    }

    /// The gates. That of the literal `n` is at `n - 1`.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The gate of a literal or of its negation.
    pub fn gate(&self, literal: Literal) -> &Gate {
        &self.gates[literal.index() / 2]
    }

    /// A new variable.
    pub fn free(&mut self) -> Literal {
        self.add(Gate::Free)
    }

    /// That a bound holds.
    pub fn bound(&mut self, bound: Difference) -> Literal {
        if let Some(truth) = bound.truth() {
            Literal::constant(truth)
        } else if bound.left < bound.right {
            !self.bound(!bound)
        } else if let Some(known) = self.bounds.get(&bound) {
            *known
        } else {
            let literal = self.add(Gate::Bound(bound));
            self.bounds.insert(bound, literal);
            literal
        }
    }

    pub(super) fn bounds(&mut self, bounds: impl IntoIterator<Item = Difference>) -> Literal {
        let parts: Vec<_> = bounds.into_iter().map(|bound| self.bound(bound)).collect();
        self.all(parts)
    }

    /// The conjunction.
    pub fn all(&mut self, parts: impl IntoIterator<Item = Literal>) -> Literal {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| *part != Literal::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => Literal::TRUE,
            [only] => only,
            _ if parts.contains(&Literal::FALSE) => Literal::FALSE,
            _ => self.add(Gate::All(parts)),
        }
    }

    /// The disjunction.
    pub fn any(&mut self, parts: impl IntoIterator<Item = Literal>) -> Literal {
        !self.all(parts.into_iter().map(Not::not))
    }

    /// Clauses that say of each bound that it implies the next looser one on the same difference.
    pub fn ladders(&self) -> Vec<[Literal; 2]> {
        let mut bounds: Vec<_> = self.bounds.iter().collect();
        bounds.sort_unstable_by_key(|(bound, _)| (bound.left, bound.right, bound.slack()));
        let rungs = bounds.array_windows().filter(|[(a, _), (b, _)]| (a.left, a.right) == (b.left, b.right));
        rungs.map(|[(_, tight), (_, loose)]| [!**tight, **loose]).collect()
    }

    fn add(&mut self, gate: Gate) -> Literal {
        self.gates.push(gate);
        Literal(self.gates.len() as i32)
    }
}

/// Turns a formula into clauses, each gate in the directions in which it is used.
#[derive(Debug, Default)]
pub struct Encoder {
    is_defined: Vec<bool>,
}

impl Encoder {
    /// Emits clauses that can hold only if `fact` does.
    pub fn require(&mut self, formula: &Formula, fact: Literal, emit: &mut dyn FnMut(&[Literal])) {
        let mut facts = vec![fact];
        while let Some(fact) = facts.pop() {
            let clause = match formula.gate(fact) {
                Gate::All(parts) if fact.0 > 0 => {
                    facts.extend(parts);
                    continue;
                }
                Gate::All(parts) => parts.iter().map(|part| !*part).collect(),
                _ => vec![fact],
            };
            emit(&clause);
            clause.into_iter().for_each(|literal| self.define(formula, literal, emit));
        }
    }

    /// Emits the clauses by which `literal` implies what it stands for.
    pub fn define(&mut self, formula: &Formula, literal: Literal, emit: &mut dyn FnMut(&[Literal])) {
        self.is_defined.resize(2 * formula.gates.len(), false);
        let mut waiting = vec![literal];
        while let Some(literal) = waiting.pop() {
            let Gate::All(parts) = formula.gate(literal) else { continue };
            if std::mem::replace(&mut self.is_defined[literal.index()], true) {
                continue;
            }
            if literal.0 > 0 {
                parts.iter().for_each(|part| emit(&[!literal, *part]));
                waiting.extend(parts);
            } else {
                let first = waiting.len();
                waiting.extend(parts.iter().map(|part| !*part));
                emit(&[&waiting[first..], &[!literal]].concat());
            }
        }
    }
}
