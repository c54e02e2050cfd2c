//! Conformance tests under ioco, from a specification and a test purpose.
//!
//! The product of the two, with quiescence made visible ([`suspension`]), is determinised on the fly.
//! Three blocks of equations then select the states from which the purpose can still be met
//! ([`selection`]). Determinising first keeps every output that the specification allows after a trace,
//! so that none of them can be judged a failure.

mod interface;
mod purpose;
mod selection;
mod suspension;

use std::collections::VecDeque;

pub use self::interface::Interface;
pub use self::purpose::Purpose;
use crate::explicit::{Rows, Step, breadth_first};
use crate::{Error, Label, Labels, Lts};

/// What a label of a test asks of the tester.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// To send an input of the system.
    Send,
    /// To observe an output, or quiescence.
    Observe,
}

impl Role {
    const QUIESCENCE: &str = "LOCK";

    /// Labels are tagged from the tester's side.
    fn tag(self) -> &'static str {
        if self == Self::Send { "; OUTPUT" } else { "; INPUT" }
    }

    fn of(name: &str) -> Self {
        if name.ends_with(Self::Send.tag()) { Self::Send } else { Self::Observe }
    }
}

/// A state of a test. Inputs that lead nowhere useful are left out, so they need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Position<T> {
    Running(T),
    Pass,
    Inconclusive,
    Fail,
}

/// All the ways in which a tester can meet a purpose.
#[derive(Clone, Debug)]
pub struct TestGraph {
    /// Starts in 0, and is deterministic.
    steps: Rows<Step>,
    positions: Vec<Position<u32>>,
    labels: Labels,
}

impl TestGraph {
    /// The complete test graph, whose states may offer several inputs and outputs at once.
    ///
    /// An input `a` of the system is `a; OUTPUT`, an output `b` is `b; INPUT`, and quiescence is `LOCK`.
    /// `OTHERWISE` stands for every other observation. Verdicts are self-loops: `PASS`, `INCONCLUSIVE`
    /// and `FAIL`.
    pub fn complete(&self) -> Result<Lts, Error> {
        self.restricted(|_| None)
    }

    /// A controllable test: each state sends one input or waits for every output. It follows shortest
    /// paths, so `PASS` stays reachable until there is a verdict.
    pub fn test_case(&self) -> Result<Lts, Error> {
        let best = self.first_steps_to_pass();
        self.restricted(|state| best[state as usize])
    }

    /// The graph in which each state keeps only what goes with its `choice`, if it has one.
    fn restricted(&self, choice: impl Fn(u32) -> Option<Label>) -> Result<Lts, Error> {
        let mut labels = self.labels.clone();
        let [pass, inconclusive, fail, otherwise] =
            ["PASS", "INCONCLUSIVE", "FAIL", "OTHERWISE"].map(|name| labels.intern(name));
        let is_sent = |label| Role::of(&labels[label]) == Role::Send;
        let (steps, _) = breadth_first(self.positions[0], |&position| {
            let state = match position {
                Position::Running(state) => state,
                Position::Pass => return Ok(vec![(pass, position)]),
                Position::Inconclusive => return Ok(vec![(inconclusive, position)]),
                Position::Fail => return Ok(vec![(fail, position)]),
            };
            let all =
                self.steps[state].iter().map(|&(label, target)| (label, self.positions[target as usize]));
            let all = all.chain([(otherwise, Position::Fail)]);
            let is_kept = |label| {
                choice(state)
                    .is_none_or(|chosen| if is_sent(chosen) { label == chosen } else { !is_sent(label) })
            };
            Ok(all.filter(|step| is_kept(step.0)).collect())
        })?;
        Ok(Lts::new(steps, labels))
    }

    fn first_steps_to_pass(&self) -> Vec<Option<Label>> {
        let reversed = self.steps.entries().map(|(source, (label, target))| (target, (label, source)));
        let (incoming, mut best) = (Rows::gather(self.steps.len(), reversed), vec![None; self.steps.len()]);
        let mut queue: VecDeque<_> =
            self.steps.numbers().filter(|&at| self.positions[at as usize] == Position::Pass).collect();
        while let Some(state) = queue.pop_front() {
            for &(label, source) in &incoming[state] {
                if best[source as usize].is_none() {
                    best[source as usize] = Some(label);
                    queue.push_back(source);
                }
            }
        }
        best
    }
}
