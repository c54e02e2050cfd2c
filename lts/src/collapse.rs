//! Collapses each cycle of internal steps into one state, on the fly.
//!
//! The result is branching bisimilar to the input. It has no endless internal run, so "some internal
//! steps, then ..." can be unrolled into greatest fixed points without a cycle proving it falsely.

use rustc_hash::FxHashMap;

use crate::components::{Graph, Search};
use crate::system::{as_set, targets};
use crate::{Error, Label, Labels, TransitionSystem};

/// The least state of each component stands for it, whatever the order of exploration.
pub(crate) struct Collapsed<S: TransitionSystem> {
    graph: InternalSteps<S>,
    search: Search<S::State>,
}

struct InternalSteps<S: TransitionSystem> {
    system: S,
    visits: FxHashMap<S::State, Visit<S::State>>,
}

struct Visit<T> {
    mark: u32,
    representative: T,
    is_on_cycle: bool,
    /// In the end a representative has those of all its component, and the others have none.
    steps: Vec<(Label, T)>,
}

impl<S: TransitionSystem> Collapsed<S> {
    pub(crate) fn new(system: S) -> Self {
        Self { graph: InternalSteps { system, visits: FxHashMap::default() }, search: Search::new() }
    }

    pub(crate) fn inner(&mut self) -> &mut S {
        &mut self.graph.system
    }

    pub(crate) fn representative(&mut self, state: &S::State) -> Result<S::State, Error> {
        Ok(self.visit(state)?.representative.clone())
    }

    /// Whether a state of the input lies on a cycle of internal steps.
    pub(crate) fn is_on_cycle(&mut self, state: &S::State) -> Result<bool, Error> {
        Ok(self.visit(state)?.is_on_cycle)
    }

    fn visit(&mut self, state: &S::State) -> Result<&Visit<S::State>, Error> {
        self.search.run(&mut self.graph, state.clone())?;
        Ok(self.graph.visit(state))
    }
}

impl<S: TransitionSystem> TransitionSystem for Collapsed<S> {
    type State = S::State;

    fn initial(&mut self) -> Result<S::State, Error> {
        let initial = self.inner().initial()?;
        self.representative(&initial)
    }

    fn steps(&mut self, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        self.go_on()?;
        let mut steps = self.visit(state)?.steps.clone();
        for (_, target) in &mut steps {
            *target = self.representative(target)?;
        }
        steps.retain(|(label, target)| *label != Label::TAU || target != state);
        Ok(as_set(steps))
    }

    fn labels(&self) -> &Labels {
        self.graph.system.labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.inner().go_on()
    }
}

impl<S: TransitionSystem> InternalSteps<S> {
    fn visit(&mut self, state: &S::State) -> &mut Visit<S::State> {
        self.visits.entry(state.clone()).or_insert_with(|| Visit {
            mark: crate::components::UNSEEN,
            representative: state.clone(),
            is_on_cycle: false,
            steps: Vec::new(),
        })
    }
}

impl<S: TransitionSystem> Graph for InternalSteps<S> {
    type Node = S::State;

    fn mark(&mut self, state: &S::State) -> &mut u32 {
        &mut self.visit(state).mark
    }

    fn successors(&mut self, state: &S::State, successors: &mut Vec<S::State>) -> Result<(), Error> {
        let steps = self.system.steps(state)?;
        successors.extend(targets(&steps, Label::TAU));
        self.visit(state).steps = steps;
        Ok(())
    }

    fn component(&mut self, members: &[S::State]) -> Result<(), Error> {
        let least = members.iter().min().expect("a component has a member");
        let is_on_cycle = members.len() > 1 || self.visit(least).steps.contains(&(Label::TAU, least.clone()));
        let mut steps = Vec::new();
        for member in members {
            let visit = self.visit(member);
            (visit.representative, visit.is_on_cycle) = (least.clone(), is_on_cycle);
            steps.extend(std::mem::take(&mut visit.steps));
        }
        self.visit(least).steps = steps;
        Ok(())
    }
}
