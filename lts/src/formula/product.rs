//! The equation system of a formula on a transition system: one variable for a subformula in a state.

use ta_bes::{Block, Operator, Solve, System};

use super::graph::{FormulaGraph, Node};
use super::looping::Loops;
use crate::error::narrow;
use crate::explicit::Rows;
use crate::labels::PerLabel;
use crate::system::as_set;
use crate::{Error, IndexSet, Label, Lts, TransitionSystem};

/// A node of the formula's graph, and a state.
pub(super) type Variable<S> = (u32, <S as TransitionSystem>::State);

/// The edges of the product, in which the end of a loop leads back to its start.
pub(super) struct Edges<'a, S> {
    pub(super) graph: &'a FormulaGraph,
    system: S,
    admitted: Vec<PerLabel<bool>>,
}

impl<S: TransitionSystem> Edges<'_, S> {
    pub(super) fn append(
        &mut self,
        (node, state): &Variable<S>,
        operands: &mut Vec<Variable<S>>,
    ) -> Result<Operator, Error> {
        match self.graph.nodes[*node as usize] {
            Node::Join(operator, ref nodes) => {
                operands.extend(nodes.iter().map(|&node| (node, state.clone())));
                Ok(operator)
            }
            Node::Modal { operator, action, next } => {
                operands.extend(self.steps(action, state)?.into_iter().map(|(_, target)| (next, target)));
                Ok(operator)
            }
            Node::Again { operator, start } => {
                operands.push((start, state.clone()));
                Ok(operator)
            }
        }
    }

    fn steps(&mut self, action: usize, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        let mut kept = Vec::new();
        for (label, target) in self.system.steps(state)? {
            if *self.admitted[action]
                .get(label, || self.graph.actions[action].admits(label, self.system.labels()))?
            {
                kept.push((label, target));
            }
        }
        Ok(kept)
    }
}

pub(super) struct Product<'a, S: TransitionSystem> {
    edges: Edges<'a, S>,
    loops: Loops<S>,
}

impl<'a, S: TransitionSystem> Product<'a, S> {
    pub(super) fn new(graph: &'a FormulaGraph, system: S) -> Self {
        let admitted = graph.actions.iter().map(|_| PerLabel::default()).collect();
        Self { edges: Edges { graph, system, admitted }, loops: Loops::new() }
    }
}

impl<S: TransitionSystem> System for Product<'_, S> {
    type Variable = Variable<S>;
    type Error = Error;

    fn block(&self, (node, _): &Variable<S>) -> Block {
        self.edges.graph.blocks[*node as usize]
    }

    fn neighbourhood(&self, (_, state): &Variable<S>) -> Option<u16> {
        self.edges.system.neighbourhood(state)
    }

    fn equation(
        &mut self,
        variable: &Variable<S>,
        operands: &mut Vec<Variable<S>>,
    ) -> Result<Operator, Error> {
        let Node::Again { operator, .. } = self.edges.graph.nodes[variable.0 as usize] else {
            return self.edges.append(variable, operands);
        };
        Ok(Operator::constant(self.loops.is_endless(&mut self.edges, variable)? == operator.decisive()))
    }
}

/// The transitions that the proof of `root` follows, and the states behind their numbers.
pub(super) fn evidence<S: TransitionSystem>(
    solver: &mut dyn Solve<Product<S>>,
    root: Variable<S>,
) -> Result<(Lts, Vec<S::State>), Error> {
    let graph = solver.system_mut().edges.graph;
    let (mut states, mut transitions) = (IndexSet::from_iter([root.1.clone()]), Vec::new());
    let (value, mut proof, mut next) = (solver.value(&root)?, IndexSet::from_iter([root]), 0);
    while let Some(variable) = proof.get_index(next).cloned() {
        let mut reasons = solver.reasons(&variable)?;
        match graph.nodes[variable.0 as usize] {
            Node::Join(..) => {}
            Node::Again { start, .. } => reasons.push((start, variable.1)),
            Node::Modal { operator, action, .. } => {
                let mut steps = solver.system_mut().edges.steps(action, &variable.1)?;
                if operator.decisive() == value {
                    steps = Vec::from_iter(steps.into_iter().find(|(_, target)| *target == reasons[0].1));
                }
                let mut number = |state| states.insert_full(state).0 as u32;
                let source = number(variable.1);
                transitions
                    .extend(steps.into_iter().map(|(label, target)| (source, (label, number(target)))));
            }
        }
        proof.extend(reasons);
        next += 1;
    }
    let transitions = as_set(transitions);
    narrow(transitions.len())?;
    let steps = Rows::gather(states.len(), transitions.iter().copied());
    Ok((Lts::new(steps, solver.system_mut().edges.system.labels().clone()), states.into_iter().collect()))
}
