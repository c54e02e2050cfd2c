//! Searches the real semantics for a run to a candidate, and accepts any bad state or fault on the way.
//!
//! The guide is the sum of each process's distance, in its own automaton, from where the candidate has
//! it. A greedy [`march`] covers thousands of steps in linear time. Where that gets stuck, a best-first
//! [`search`] takes over, which also lets time pass.

mod march;
mod search;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use ta_certify::abstraction::{Automaton, Net, Pulse, Stopped};
use ta_certify::{Semantics, State};
use ta_model::{Ending, LocationId, Move, Network, Query, Run};

/// The distance from a location that does not lead to the target.
const FAR: i64 = 1 << 20;

pub(crate) struct Seeker<'a> {
    network: &'a Network,
    net: &'a Net,
    query: &'a Query,
    pulse: Pulse<'a>,
    semantics: Semantics<'a>,
    /// For each process and location, the distance from the candidate.
    distances: Vec<Rc<[i64]>>,
}

impl<'a> Seeker<'a> {
    pub(crate) fn new(network: &'a Network, net: &'a Net, query: &'a Query, pulse: Pulse<'a>) -> Self {
        Self { network, net, query, pulse, semantics: Semantics::new(network), distances: Vec::new() }
    }

    /// `marking` has a place for each process. `effort` is a number of states of a small network.
    pub(crate) fn run_to(&mut self, marking: &[usize], effort: usize) -> Result<Option<Run>, Stopped> {
        let mut known = FxHashMap::default();
        let towards = |(process, place): (usize, &usize)| {
            let (target, locations) =
                (self.net.place(*place).location, self.network.processes()[process].locations.len());
            let entry = known.entry((self.net.components[process].automaton, target));
            Rc::clone(entry.or_insert_with(|| distances(self.net.automaton(process), locations, target)))
        };
        self.distances = marking.iter().enumerate().map(towards).collect();
        let Some(start) = self.start() else { return Ok(None) };
        let empty = Run::new(start.locations().to_vec(), Ending::Reached);
        let (mut run, mut state) = (empty.clone(), start.clone());
        self.march(&mut state, &mut run.steps)?;
        if !run.steps.is_empty()
            && let Some(run) = self.search(state, run, effort / 4)?
        {
            return Ok(Some(run));
        }
        self.search(start, empty, effort)
    }

    /// The initial state nearest to the candidate, or failing that any.
    fn start(&self) -> Option<State> {
        let nearest = self.network.processes().iter().zip(&self.distances).map(|(process, distances)| {
            process.initial.iter().copied().min_by_key(|location| distances[location.index()])
        });
        let nearest = self.semantics.start(nearest.collect::<Option<_>>()?).ok();
        nearest.or_else(|| self.semantics.initial_states().flatten().next())
    }

    /// By how much a move changes the distance.
    fn cost(&self, step: &Move) -> i64 {
        let (edge, distances) =
            (&self.network[step.process][step.edge], &self.distances[step.process.index()]);
        distances[edge.target.index()] - distances[edge.source.index()]
    }
}

fn distances(automaton: &Automaton, locations: usize, target: LocationId) -> Rc<[i64]> {
    let location = |place: usize| automaton.places[place].location.index();
    let mut sources = vec![Vec::new(); locations];
    automaton.moves.iter().for_each(|step| sources[location(step.target)].push(location(step.source)));
    let (mut distances, mut waiting) = (vec![FAR; locations], VecDeque::from([(target.index(), 0)]));
    while let Some((location, distance)) = waiting.pop_front() {
        if distances[location] == FAR {
            distances[location] = distance;
            waiting.extend(sources[location].iter().map(|source| (*source, distance + 1)));
        }
    }
    distances.into()
}
