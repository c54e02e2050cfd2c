//! A textbook SAT solver: two watched literals, a clause learnt from each conflict, and decisions on
//! the variables that were last in one. It forgets nothing and never restarts.

use std::collections::BTreeSet;

use crate::abstraction::Literal;
use crate::certificate::{GoOn, Rejection};

#[derive(Clone, Copy, Default)]
struct Variable {
    /// How many decisions had been made when it got its value.
    level: usize,
    /// The clause that forced it.
    reason: Option<usize>,
    /// When it was last in a conflict.
    stamp: usize,
    was_true: bool,
}

pub(super) struct Clauses {
    /// Each is watched through its first two literals.
    clauses: Vec<Vec<Literal>>,
    /// These two are indexed by literal.
    watchers: Vec<Vec<usize>>,
    holds: Vec<bool>,
    variables: Vec<Variable>,
    /// Every variable without a value and some others, with their stamps.
    undecided: BTreeSet<(usize, usize)>,
    /// The literals that hold, oldest first, and how many of them have been propagated.
    trail: Vec<Literal>,
    propagated: usize,
    /// Where the trail has its decisions.
    decisions: Vec<usize>,
    has_empty_clause: bool,
}

fn number(literal: Literal) -> usize {
    literal.index() / 2
}

impl Clauses {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            clauses: Vec::new(),
            watchers: vec![Vec::new(); 2 * variables],
            holds: vec![false; 2 * variables],
            variables: vec![Variable::default(); variables],
            undecided: (0..variables).map(|variable| (0, variable)).collect(),
            trail: Vec::new(),
            propagated: 0,
            decisions: Vec::new(),
            has_empty_clause: false,
        }
    }

    pub(super) fn add(&mut self, clause: &[Literal]) {
        let open: BTreeSet<_> = clause.iter().copied().filter(|literal| !self.fails(*literal)).collect();
        match Vec::from_iter(open)[..] {
            [] => self.has_empty_clause = true,
            [only] if self.holds[only.index()] => {}
            [only] => self.assign(only, None),
            ref several => _ = self.watch(several.to_vec()),
        }
    }

    pub(super) fn are_contradictory(mut self, go_on: GoOn) -> Result<bool, Rejection> {
        for round in 1.. {
            match self.propagate() {
                _ if self.has_empty_clause => break,
                Some(_) if self.decisions.is_empty() => break,
                Some(conflict) => {
                    go_on()?;
                    self.learn(conflict, round);
                }
                None if !self.decide() => return Ok(false),
                None => {}
            }
        }
        Ok(true)
    }

    fn fails(&self, literal: Literal) -> bool {
        self.holds[(!literal).index()]
    }

    fn watch(&mut self, clause: Vec<Literal>) -> usize {
        clause[..2].iter().for_each(|literal| self.watchers[literal.index()].push(self.clauses.len()));
        self.clauses.push(clause);
        self.clauses.len() - 1
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        let variable = &mut self.variables[number(literal)];
        (variable.level, variable.reason, variable.was_true) = (self.decisions.len(), reason, literal.0 > 0);
        self.holds[literal.index()] = true;
        self.trail.push(literal);
    }

    /// Tells whether a variable was left.
    fn decide(&mut self) -> bool {
        while let Some((_, variable)) = self.undecided.pop_last() {
            let literal = Literal(variable as i32 + 1);
            if !self.holds[literal.index()] && !self.fails(literal) {
                self.decisions.push(self.trail.len());
                self.assign(if self.variables[variable].was_true { literal } else { !literal }, None);
                return true;
            }
        }
        false
    }

    /// Assigns what the clauses force, until one of them is false.
    fn propagate(&mut self) -> Option<usize> {
        while let Some(failed) = self.trail.get(self.propagated).map(|literal| !*literal) {
            self.propagated += 1;
            let mut position = 0;
            while let Some(&watcher) = self.watchers[failed.index()].get(position) {
                let (clause, holds) = (&mut self.clauses[watcher], &self.holds);
                if clause[0] == failed {
                    clause.swap(0, 1);
                }
                let other = clause[0];
                if !holds[other.index()] {
                    if let Some(spare) = (2..clause.len()).find(|at| !holds[(!clause[*at]).index()]) {
                        clause.swap(1, spare);
                        self.watchers[clause[1].index()].push(watcher);
                        self.watchers[failed.index()].swap_remove(position);
                        continue;
                    } else if self.fails(other) {
                        return Some(watcher);
                    }
                    self.assign(other, Some(watcher));
                }
                position += 1;
            }
        }
        None
    }

    /// Resolves a false clause with the reasons of its literals, until one of the last level is left.
    fn learn(&mut self, conflict: usize, stamp: usize) {
        let (mut learnt, mut open, mut reason) = (Vec::new(), 0, Some(conflict));
        let mut trail = self.trail.iter().rev();
        let pivot = loop {
            for &literal in &self.clauses[reason.expect("a level has only one decision")] {
                let variable = &mut self.variables[number(literal)];
                if variable.level > 0 && variable.stamp != stamp {
                    self.undecided.remove(&(variable.stamp, number(literal)));
                    variable.stamp = stamp;
                    if variable.level == self.decisions.len() { open += 1 } else { learnt.push(literal) }
                }
            }
            let latest =
                *trail.find(|own| self.variables[number(**own)].stamp == stamp).expect("one is open");
            open -= 1;
            if open == 0 {
                break !latest;
            }
            reason = self.variables[number(latest)].reason;
        };
        learnt.sort_by_key(|literal| std::cmp::Reverse(self.variables[number(*literal)].level));
        self.go_back(learnt.first().map_or(0, |literal| self.variables[number(*literal)].level));
        let reason = (!learnt.is_empty()).then(|| self.watch([vec![pivot], learnt].concat()));
        self.assign(pivot, reason);
    }

    fn go_back(&mut self, level: usize) {
        self.propagated = self.decisions[level];
        self.decisions.truncate(level);
        for literal in self.trail.split_off(self.propagated) {
            self.holds[literal.index()] = false;
            self.undecided.insert((self.variables[number(literal)].stamp, number(literal)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solver_agrees_with_truth_tables() {
        let (mut random, mut contradictions) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..1000 {
            let mut literal = |_| Literal(random.i32(1..=8) * if random.bool() { 1 } else { -1 });
            let clauses: Vec<Vec<_>> = (0..36).map(|_| (0..3).map(&mut literal).collect()).collect();
            let holds = |row: u32, literal: &Literal| (row >> number(*literal) & 1 == 1) == (literal.0 > 0);
            let has_model =
                (0..256).any(|row| clauses.iter().all(|clause| clause.iter().any(|own| holds(row, own))));
            let mut solver = Clauses::new(8);
            clauses.iter().for_each(|clause| solver.add(clause));
            assert_eq!(solver.are_contradictory(&|| Ok(())), Ok(!has_model), "{clauses:?}");
            contradictions += u32::from(!has_model);
        }
        assert!((100..900).contains(&contradictions));
    }
}
