//! The part of an equation system that proves a value, and the check that it does.
//!
//! All its variables have that value. A true `or` and a false `and` keep one operand, and the others
//! keep all. Cycles may prove truth in greatest blocks and falsity in least ones, but not the reverse.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Error, Solve, Solver, System};

/// One variable of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason<V> {
    /// The variable.
    pub variable: V,
    /// The operands that give it its value, as places in [`Diagnostic::reasons`]. If all are kept, they
    /// are in the order of the equation.
    pub operands: Vec<usize>,
}

impl<V> Reason<V> {
    /// `variable` has its value because `operands` have it.
    pub fn new(variable: V, operands: Vec<usize>) -> Self {
        Self { variable, operands }
    }
}

/// A proof that some variables have a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic<V> {
    /// The value of every variable in it.
    pub value: bool,
    /// The first is about the variable that was asked for.
    pub reasons: Vec<Reason<V>>,
}

impl<S: System> Solver<S> {
    /// The operands that give a variable its value. Following them from any variable yields a proof.
    pub fn reasons(&mut self, variable: &S::Variable) -> Result<Vec<S::Variable>, Error<S::Error>> {
        Solve::reasons(self, variable)
    }

    /// Solves a variable and proves its value.
    pub fn diagnostic(&mut self, root: &S::Variable) -> Result<Diagnostic<S::Variable>, Error<S::Error>> {
        Diagnostic::find(self, root)
    }
}

impl<V: Clone + Eq + Hash> Diagnostic<V> {
    /// Has any solver solve a variable and prove its value.
    pub fn find<S: System<Variable = V>>(
        solver: &mut dyn Solve<S>,
        root: &V,
    ) -> Result<Self, Error<S::Error>> {
        let value = solver.value(root)?;
        let mut reasons = vec![Reason::new(root.clone(), Vec::new())];
        let mut places = FxHashMap::from_iter([(root.clone(), 0)]);
        let mut next = 0;
        while next < reasons.len() {
            let kept = solver.reasons(&reasons[next].variable)?.into_iter().map(|operand| {
                *places.entry(operand).or_insert_with_key(|operand| {
                    reasons.push(Reason::new(operand.clone(), Vec::new()));
                    reasons.len() - 1
                })
            });
            reasons[next].operands = kept.collect();
            next += 1;
        }
        Ok(Self::new(value, reasons))
    }
}

impl<V: Eq> Diagnostic<V> {
    /// The claim that `reasons` prove `value`.
    pub fn new(value: bool, reasons: Vec<Reason<V>>) -> Self {
        Self { value, reasons }
    }

    /// Checks the proof against the equations, without solving anything.
    pub fn validate<S: System<Variable = V>>(&self, system: &mut S) -> Result<(), Error<S::Error>> {
        let require = |holds: bool, flaw| if holds { Ok(()) } else { Err(Error::Invalid(flaw)) };
        require(!self.reasons.is_empty(), "it is empty")?;
        let mut operands = Vec::new();
        for reason in &self.reasons {
            require(reason.operands.iter().all(|&at| at < self.reasons.len()), "an operand has no reason")?;
            operands.clear();
            let operator = system.equation(&reason.variable, &mut operands).map_err(Error::System)?;
            let mut kept = reason.operands.iter().map(|&at| &self.reasons[at].variable);
            if operator.decisive() == self.value {
                let is_operand = kept.len() == 1 && kept.all(|kept| operands.contains(kept));
                require(is_operand, "a variable does not keep exactly one of its operands")?;
            } else {
                require(kept.eq(&operands), "a variable does not keep all of its operands")?;
            }
        }
        let may_cycle = |variable: &V| system.block(variable).sign.default_value() == self.value;
        require(self.is_well_founded(may_cycle), "a value rests on itself in a block of the wrong sign")
    }

    /// Peels off variables that nothing uses. Those that must not lie on a cycle must all come off.
    fn is_well_founded(&self, may_cycle: impl Fn(&V) -> bool) -> bool {
        let uses = |at: usize| match &self.reasons[at] {
            reason if may_cycle(&reason.variable) => &[][..],
            reason => &reason.operands,
        };
        let mut users = vec![0_usize; self.reasons.len()];
        (0..users.len()).flat_map(uses).for_each(|&operand| users[operand] += 1);
        let mut unused: Vec<_> = (0..users.len()).filter(|&at| users[at] == 0).collect();
        while let Some(at) = unused.pop() {
            for &operand in uses(at) {
                users[operand] -= 1;
                unused.extend((users[operand] == 0).then_some(operand));
            }
        }
        users.iter().all(|&count| count == 0)
    }
}
