//! Decides whether a clock takes ever larger values, even if only by going round a loop.
//!
//! A value is followed through the zone graph from clock to clock, as edges keep or copy it. It is
//! unbounded where it is measured exactly if it can first be carried round a cycle that adds to it
//! (after Courcoubetis and Yannakakis). The cycle adds to it if it ticks, or copies with an offset.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use ta_dbm::{Origin, Word};

use super::{Setting, Unfolding};
use crate::Stats;
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::program::{Gauge, Question};
use crate::witness::Leg;

/// An edge of the zone graph, kept with its target.
struct Incoming {
    source: u32,
    ticks: bool,
    /// An index into the distinct lists of origins.
    origins: u32,
}

/// For each `wanted` gauge of `question`, whether it is a clock without a bound. The system must have an observer
/// clock for this `period`, no stopwatches and no reachable fault.
pub(crate) fn grows_without_bound<W: Word>(
    setting: Setting<W>,
    question: &Question,
    period: i64,
    wanted: &[bool],
    monitor: &mut Monitor,
) -> Result<Vec<bool>, Halt> {
    let mut unfolding = Unfolding::new(setting, None, Some(period));
    unfolding.tells_origins = true;
    unfolding.start(&mut |_| {})?;
    let (mut incoming, mut distinct) = (Vec::<Vec<Incoming>>::new(), FxHashMap::default());
    // For each gauge, the nodes where it is read, with the number that its clock has there.
    let mut readings = vec![Vec::new(); question.gauges.len()];
    let (mut source, mut edges) = (0, 0);
    while (source as usize) < unfolding.graph.table.nodes.len() {
        unfolding.open(source)?;
        read_gauges(&mut unfolding, question, source, &mut readings)?;
        unfolding.successors(&mut |found| {
            let Some(node) = found.node.map(|node| node as usize) else { return };
            let origins = distinct.get(found.origins).copied().unwrap_or_else(|| {
                distinct.insert(found.origins.to_vec(), distinct.len() as u32);
                distinct.len() as u32 - 1
            });
            incoming.resize_with(incoming.len().max(node + 1), Vec::new);
            incoming[node].push(Incoming { source, ticks: matches!(found.leg, Leg::Tick(_)), origins });
            edges += 1;
        })?;
        source += 1;
        let table = &unfolding.graph.table;
        // The graph of values that follows takes about this much for each edge and node.
        let bytes = table.bytes() + 64 * (edges + table.nodes.len());
        monitor.note(
            Reporter::Graph,
            Stats { stored: table.nodes.len() as u64, explored: source.into(), bytes, ..Stats::default() },
        );
        monitor.check()?;
        // A cycle in a part of the graph is one of the whole, which can be far larger.
        if source.is_power_of_two() {
            let found = unbounded(&readings, &incoming, &distinct);
            if found.iter().zip(wanted).all(|(found, wanted)| *found || !wanted) {
                return Ok(found);
            }
        }
    }
    Ok(unbounded(&readings, &incoming, &distinct))
}

fn unbounded(
    readings: &[Vec<(u32, usize)>],
    incoming: &[Vec<Incoming>],
    distinct: &FxHashMap<Vec<Origin>, u32>,
) -> Vec<bool> {
    let mut origins = vec![&[][..]; distinct.len()];
    distinct.iter().for_each(|(list, number)| origins[*number as usize] = list);
    readings.iter().map(|readings| is_fed_by_a_cycle(readings, incoming, &origins)).collect()
}

fn read_gauges<W: Word>(
    unfolding: &mut Unfolding<W>,
    question: &Question,
    node: u32,
    readings: &mut [Vec<(u32, usize)>],
) -> Result<(), Halt> {
    let explorer = &mut unfolding.source;
    let Some(goal) = &question.goal else { return Ok(()) };
    if explorer.divide(goal, explorer.zones()[0].clone().into())?.holds.is_empty() {
        return Ok(());
    }
    for (gauge, readings) in question.gauges.iter().zip(readings) {
        if let Gauge::Clock(entry) = gauge
            && let Some(clock) = explorer.machine.evaluate(*entry)?
        {
            readings.push((node, explorer.machine.profile.slots[clock as usize] as usize));
        }
    }
    Ok(())
}

/// Follows the values that are read backwards, and looks for a cycle that adds to them.
fn is_fed_by_a_cycle(readings: &[(u32, usize)], incoming: &[Vec<Incoming>], origins: &[&[Origin]]) -> bool {
    let mut graph = DiGraph::<(u32, usize), bool>::new();
    let mut known = FxHashMap::default();
    let mut vertex =
        |graph: &mut DiGraph<_, _>, value| *known.entry(value).or_insert_with(|| graph.add_node(value));
    readings.iter().for_each(|value| _ = vertex(&mut graph, *value));
    let mut next = 0;
    while let Some(&(node, clock)) = graph.node_weight(NodeIndex::new(next)) {
        for edge in incoming.get(node as usize).into_iter().flatten() {
            let origin = origins[edge.origins as usize][clock - 1];
            if origin.clock != 0 {
                let before = vertex(&mut graph, (edge.source, origin.clock));
                graph.add_edge(NodeIndex::new(next), before, edge.ticks || origin.offset > 0);
            }
        }
        next += 1;
    }
    let mut component = vec![0; graph.node_count()];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| component[member.index()] = number);
    }
    graph
        .edge_references()
        .any(|edge| *edge.weight() && component[edge.source().index()] == component[edge.target().index()])
}
