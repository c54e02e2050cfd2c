//! The values that a measure takes.
//!
//! A region does not know the whole part of a clock above its ceiling. But the regions that occur with
//! whole part `k + 1` follow from those that occur with `k`, so they are found layer by layer. There are
//! finitely many layers, so sooner or later they repeat, and so do the values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included, Unbounded};

use ta_model::{Measure, Objective};

use super::graph::Graph;
use super::{Inquiry, Interval, Set};
use crate::semantics::fault::Evaluated;
use crate::semantics::machine::Machine;

const MAX_LAYERS: i64 = 10_000;

impl Inquiry<'_> {
    pub(super) fn covered(
        &mut self,
        measure: &Measure,
        objective: Objective,
        sought: &Set,
    ) -> Option<Vec<Interval>> {
        match measure {
            Measure::Integer(expr) => {
                let values = self.evaluate(sought, |machine| machine.value(expr)).into_iter().flatten();
                let runs = runs(values.map(i64::from).collect());
                Some(runs.map(|(first, last)| (Included(first), Included(last))).collect())
            }
            Measure::Clock(place) => {
                let addresses = self.evaluate(sought, |machine| Ok(machine.address(place)?.cell));
                clock_intervals(self.graph, &addresses, objective)
            }
            _ => None,
        }
    }

    /// A value for each node that is sought, unless it faults there.
    fn evaluate<T>(&mut self, sought: &Set, value: impl Fn(&mut Machine) -> Evaluated<T>) -> Vec<Option<T>> {
        let at_node = |node: usize| {
            let value =
                sought[node].then(|| value(&mut self.graph.at(node).machine(&self.query.locals, &[])))?;
            self.query_faults |= value.is_err();
            value.ok()
        };
        (0..sought.len()).map(at_node).collect()
    }
}

/// The values of the clock that is `measured` at each node. They are counted in halves: `2k` stands for
/// `k`, and `2k + 1` for all between `k` and `k + 1`.
fn clock_intervals(graph: &Graph, measured: &[Option<usize>], objective: Objective) -> Option<Vec<Interval>> {
    let clocks: BTreeSet<usize> = measured.iter().flatten().copied().collect();
    let ceiling = |clock: usize| graph.ceilings.clocks[clock];
    let is_lost = |(node, clock): (usize, &Option<usize>)| {
        clock.is_some_and(|clock| {
            ceiling(clock).is_copied_to && graph.reading(node, clock).whole > ceiling(clock).height
        })
    };
    if measured.iter().enumerate().any(is_lost) {
        return None;
    }
    let highest = clocks.iter().map(|clock| ceiling(*clock).height).max().unwrap_or(0);
    let mut layers: BTreeMap<usize, Set> = clocks.iter().map(|clock| (*clock, Set::new())).collect();
    let mut first_seen = BTreeMap::new();
    let mut halves = BTreeSet::new();
    for whole in 0..MAX_LAYERS {
        layers.iter_mut().for_each(|(clock, layer)| *layer = next_layer(graph, *clock, whole, layer));
        if whole > highest
            && let Some(earlier) = first_seen.insert(layers.clone(), whole)
        {
            return repeating(halves, 2 * earlier, 2 * whole, objective);
        }
        for (node, clock) in measured.iter().enumerate() {
            if let Some(clock) = clock.filter(|clock| layers[clock][node]) {
                halves.insert(2 * whole + i64::from(graph.reading(node, clock).fraction != Some(0)));
            }
        }
    }
    None
}

/// The nodes that occur with this whole part of a clock, given those that occur with one less.
fn next_layer(graph: &Graph, clock: usize, whole: i64, below: &Set) -> Set {
    let (nodes, height) = (0..graph.nodes.len(), graph.ceilings.clocks[clock].height);
    if whole <= height {
        return nodes.map(|node| graph.reading(node, clock).whole == whole).collect();
    }
    let mut layer = vec![false; nodes.len()];
    let entering = graph.arcs.iter().filter(|arc| below[arc.from] && graph.completes_unit(arc, clock));
    let mut waiting: Vec<_> = entering.map(|arc| arc.to).collect();
    while let Some(node) = waiting.pop() {
        // The ceiling is at least every assigned value, so an arc that ends above it keeps the clock.
        if graph.reading(node, clock).whole > height && !std::mem::replace(&mut layer[node], true) {
            let outgoing = graph.arcs[graph.arcs.partition_point(|arc| arc.from < node)..].iter();
            let within =
                outgoing.take_while(|arc| arc.from == node).filter(|arc| !graph.completes_unit(arc, clock));
            waiting.extend(within.map(|arc| arc.to));
        }
    }
    layer
}

/// The intervals of these halves, if those from `start` to `end` repeat for ever.
fn repeating(halves: BTreeSet<i64>, start: i64, end: i64, objective: Objective) -> Option<Vec<Interval>> {
    let repeated = halves.range(start..end).count() as i64;
    if objective == Objective::Intervals && (1..end - start).contains(&repeated) {
        return None;
    }
    let bound = |half: i64, outer| if half % 2 == 0 { Included(half / 2) } else { Excluded(outer) };
    let intervals = runs(halves).map(|(first, last)| (bound(first, first / 2), bound(last, last / 2 + 1)));
    let mut intervals: Vec<Interval> = intervals.collect();
    if let Some((_, upper)) = intervals.last_mut().filter(|_| repeated > 0) {
        *upper = Unbounded;
    }
    Some(intervals)
}

/// The first and last of each run of consecutive numbers.
fn runs(numbers: BTreeSet<i64>) -> impl Iterator<Item = (i64, i64)> {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1]));
    Vec::from_iter(runs).into_iter()
}
