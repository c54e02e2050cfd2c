//! Best-first search on concrete states.
//!
//! Clocks make endlessly many states alike, so the successors of locations and values that have been
//! met often wait behind all others. Among equals the newest goes first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use ta_certify::State;
use ta_certify::abstraction::Stopped;
use ta_model::{Ending, Run, Step, Time};

use super::Seeker;

/// A network of this many processes counts as small, and a state of a larger one takes more effort.
const SMALL: usize = 16;

/// A state that has been expanded, and how it was reached.
struct Node {
    state: State,
    origin: Option<(usize, Step)>,
}

impl Seeker<'_> {
    /// Extends `run`, which ends in `start`.
    pub(super) fn search(&self, start: State, run: Run, effort: usize) -> Result<Option<Run>, Stopped> {
        let most = 1 + effort * SMALL / self.network.processes().len().max(SMALL);
        let (mut nodes, mut distance) = (vec![Node { state: start, origin: None }], 0);
        let (mut waiting, mut steps) = (BinaryHeap::new(), Vec::new());
        let (mut seen, mut visits) = (FxHashSet::default(), FxHashMap::<u64, usize>::default());
        loop {
            (self.pulse)()?;
            let (number, state) = (nodes.len() - 1, &nodes[nodes.len() - 1].state);
            if let Some((delay, ending)) = self.semantics.finish(state, self.query) {
                return Ok(Some(completed(run, &nodes, number, delay, ending)));
            }
            if nodes.len() == most {
                return Ok(None);
            }
            let visits =
                visits.entry(FxBuildHasher.hash_one((state.locations(), state.variables()))).or_default();
            *visits += 1;
            for step in self.semantics.next_steps(state) {
                let cost: i64 = step.transition.moves.iter().map(|own| self.cost(own)).sum();
                waiting.push((Reverse((*visits, distance + cost)), number, Reverse(steps.len())));
                steps.push(step);
            }
            loop {
                let Some((Reverse((_, reached)), parent, Reverse(step))) = waiting.pop() else {
                    return Ok(None);
                };
                let (step, waited) =
                    (&steps[step], self.semantics.delay(&nodes[parent].state, steps[step].delay));
                match waited.and_then(|waited| self.semantics.take(&waited, &step.transition)) {
                    Ok(state) if seen.insert(FxBuildHasher.hash_one(&state)) => {
                        nodes.push(Node { state, origin: Some((parent, step.clone())) });
                        distance = reached;
                        break;
                    }
                    Err(refusal) if refusal.fault.is_some() => {
                        return Ok(Some(completed(run, &nodes, parent, step.delay, Ending::Fault)));
                    }
                    _ => {}
                }
            }
        }
    }
}

fn completed(mut run: Run, nodes: &[Node], last: usize, final_delay: Time, ending: Ending) -> Run {
    let origins =
        std::iter::successors(nodes[last].origin.as_ref(), |(parent, _)| nodes[*parent].origin.as_ref());
    let steps: Vec<_> = origins.map(|(_, step)| step.clone()).collect();
    run.steps.extend(steps.into_iter().rev());
    (run.final_delay, run.ending) = (final_delay, ending);
    run
}
