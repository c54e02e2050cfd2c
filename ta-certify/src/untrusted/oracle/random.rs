//! Small random networks and queries.
//!
//! Each case is allowed a random subset of the features, so that it stays small and each feature is
//! met both alone and with others. Unless faults are among them, data stays within 0 to 2.

mod clocks;
mod data;
mod dump;
mod queries;
mod structure;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use ta_model::{Layout, Network, NetworkBuilder, Place, Query, Time};

use self::clocks::Clocks;
use self::data::Data;
use crate::Semantics;

/// A network and queries of every kind about it. It displays as a listing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The network.
    pub network: Network,
    /// The queries, of which the first is `A[] not deadlock`.
    pub queries: Vec<Query>,
    /// The names of the features that they use, sorted.
    pub features: Vec<&'static str>,
}

/// The case with this number.
pub fn random_case(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    // Networks that die at once, or never start, are worth having too, but only a few.
    let may_be_dull = random.u32(0..100) < 12;
    loop {
        let case = Generator::new(random.fork()).case();
        if may_be_dull || is_lively(&case.network, &mut random) {
            return case;
        }
    }
}

/// Whether a short random walk lets time pass and meets a few different locations or values.
fn is_lively(network: &Network, random: &mut Rng) -> bool {
    let semantics = Semantics::new(network);
    let Some(mut state) = semantics.initial_states().flatten().next() else { return false };
    let (mut met, mut has_waited) = (BTreeSet::new(), false);
    for _ in 0..16 {
        let delay = Time::fraction(random.u32(1..=2).into(), 2).expect("2 is positive");
        if let Ok(later) = semantics.delay(&state, delay) {
            (state, has_waited) = (later, true);
        }
        let enabled = semantics.enabled(&state, 8);
        let choice = enabled.get(random.u32(0..enabled.len().max(1) as u32) as usize);
        state = choice.and_then(|transition| semantics.take(&state, transition).ok()).unwrap_or(state);
        met.insert((state.locations.clone(), state.variables.clone()));
        if has_waited && met.len() >= 3 {
            return true;
        }
    }
    false
}

/// The percentage of cases that may use a feature.
fn share(feature: &str) -> u32 {
    match feature {
        "faults" => 20,
        "asserted invariants" | "copy" | "initial clocks" | "initial locations" => 15,
        "priorities" | "urgency" | "broadcast" | "diagonal" => 40,
        "binary" | "deadlock" => 50,
        _ => 25,
    }
}

#[derive(Default)]
struct Generator {
    random: Rng,
    builder: NetworkBuilder,
    allowed: BTreeMap<&'static str, bool>,
    used: BTreeSet<&'static str>,
    /// How many locations each process has.
    sizes: Vec<usize>,
    data: Data,
    clocks: Clocks,
    /// The process whose code is being made, if any.
    process: Option<usize>,
    /// The local cells of the code being made.
    locals: Layout,
    selected: Option<Place>,
}

impl Generator {
    fn new(random: Rng) -> Self {
        let mut generator = Self { random, ..Self::default() };
        let sizes =
            generator.pick(&[&[3][..], &[4], &[2, 2], &[2, 2], &[3, 2], &[2, 3], &[2, 2, 2], &[2, 1, 2]]);
        generator.sizes = sizes.to_vec();
        generator
    }

    fn case(mut self) -> Case {
        self.declare_data();
        self.declare_clocks();
        self.add_processes();
        if self.uses("asserted invariants", 100) {
            self.builder.assert_invariants();
        }
        let queries = self.queries();
        let network = self.builder.build().expect("generated networks are well formed");
        Case { network, queries, features: self.used.into_iter().collect() }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(0..100) < percent
    }

    /// The same on every platform, unlike a random `usize`.
    fn below(&mut self, count: usize) -> usize {
        self.random.u32(0..count as u32) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn allows(&mut self, feature: &'static str) -> bool {
        *self.allowed.entry(feature).or_insert_with(|| self.random.u32(0..100) < share(feature))
    }

    /// Whether to use a feature here, which an allowed one is in `percent` of the places.
    fn uses(&mut self, feature: &'static str, percent: u32) -> bool {
        let uses = self.allows(feature) && self.chance(percent);
        self.used.extend(uses.then_some(feature));
        uses
    }

    /// Ends a piece of code, and gives its local cells.
    fn take_locals(&mut self) -> Layout {
        self.selected = None;
        std::mem::take(&mut self.locals)
    }
}
