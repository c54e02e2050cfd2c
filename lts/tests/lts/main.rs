//! Each tool against a plain twin that is written from its definition, on random systems.

mod cancellation;
mod files;
mod formulas;
mod relations;
mod testgen;

use std::collections::BTreeSet;

use fastrand::Rng;
use ta_lts::{Labels, Lts};

type States = BTreeSet<u32>;

/// A transition system as a list. It starts in 0, and `i` is its internal action.
#[derive(Clone, Debug)]
struct Plain {
    states: u32,
    transitions: Vec<(u32, String, u32)>,
}

impl Plain {
    fn random(rng: &mut Rng, max_states: u32, labels: &[&str]) -> Self {
        let states = rng.u32(1..=max_states);
        let mut system = Self { states, transitions: Vec::new() };
        (0..rng.u32(0..=5 * states / 2)).for_each(|_| system.add_transition(rng, labels));
        system
    }

    fn add_transition(&mut self, rng: &mut Rng, labels: &[&str]) {
        let (source, label) = (rng.u32(..self.states), labels[rng.usize(..labels.len())]);
        let target = if rng.bool() { (source + 1) % self.states } else { rng.u32(..self.states) };
        self.transitions.push((source, label.to_owned(), target));
    }

    fn of(lts: &Lts) -> Self {
        let transitions = lts.transitions().map(|(source, label, target)| (source, label.to_owned(), target));
        Self { states: lts.state_count() as u32, transitions: transitions.collect() }
    }

    fn text(&self) -> String {
        let lines = self
            .transitions
            .iter()
            .map(|(source, label, target)| format!("({source}, \"{label}\", {target})\n"));
        format!("des (0, {}, {})\n{}", self.transitions.len(), self.states, lines.collect::<String>())
    }

    fn lts(&self) -> Lts {
        read(&self.text())
    }

    fn steps(&self, state: u32) -> impl Iterator<Item = (&str, u32)> {
        self.transitions.iter().filter(move |step| step.0 == state).map(|step| (&*step.1, step.2))
    }

    fn after(&self, states: &States, label: &str) -> States {
        self.transitions
            .iter()
            .filter(|step| states.contains(&step.0) && step.1 == label)
            .map(|step| step.2)
            .collect()
    }

    /// All that `states` reach by internal steps.
    fn closure(&self, states: States) -> States {
        fixpoint(states, |states| states | &self.after(states, "i"))
    }
}

fn fixpoint<T: PartialEq>(mut value: T, mut next: impl FnMut(&T) -> T) -> T {
    loop {
        match next(&value) {
            same if same == value => return value,
            other => value = other,
        }
    }
}

fn read(text: &str) -> Lts {
    Lts::read("test.aut", text.as_bytes(), Labels::default()).unwrap()
}
