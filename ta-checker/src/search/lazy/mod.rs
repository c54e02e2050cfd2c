//! A short first attempt at a proof, with lazy bounds (Herbreteau, Srivathsan and Walukiewicz).
//!
//! Zones are exact, and a node starts with no ceilings at all, so that it covers every other zone of its
//! discrete state. It learns a constant only where a guard is disabled, or matters to what a successor
//! has learnt. A token ring then needs one node for each discrete state. But a node costs several times
//! what the ordinary search pays, so the attempt ends as soon as the nodes outgrow the model's edges.

mod ceilings;

use ceilings::Ceilings;
use rustc_hash::FxHashMap;
use ta_dbm::{Origin, Word, Zone};

use super::Setting;
use crate::Stats;
use crate::atom::{Atom, converted};
use crate::discrete::{Firing, Machine, System};
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::program::Test;

/// With fewer clocks the ordinary search is cheap anyway.
const FEWEST_CLOCKS: usize = 12;
const NODES_PER_EDGE: usize = 2;
/// How often ceilings may rise, for each node allowed.
const RISES_PER_NODE: usize = 16;
const MOST_BYTES: usize = 256 << 20;

/// How a node was reached.
struct Entry {
    parent: usize,
    /// With the invariants of both ends, which the zones themselves ignore.
    guard: Vec<Atom>,
    origins: Vec<Origin>,
}

struct Node<W: Word> {
    state: Vec<u32>,
    zone: Zone<W>,
    ceilings: Ceilings,
    entry: Option<Entry>,
    /// The nodes that it covers with its present ceilings.
    covered: Vec<usize>,
}

struct Lazy<'a, W: Word> {
    machine: Machine<'a>,
    nodes: Vec<Node<W>>,
    waiting: Vec<usize>,
    explored: FxHashMap<Vec<u32>, Vec<usize>>,
    stats: Stats,
    rises: usize,
}

/// Whether no guard counts by its failure, and every constraint is on one clock.
fn suits(system: &System) -> bool {
    !system.program.has_priorities
        && !system.program.network.asserts_invariants()
        && system.ceilings.diagonals.is_empty()
}

/// Whether it proves that the network starts, never faults and reaches none of these goals. If it does
/// not, nothing is known.
pub(crate) fn excludes<W: Word>(
    setting: Setting<W>,
    goals: &[&Test],
    monitor: &mut Monitor,
) -> Result<bool, Halt> {
    let (system, tuning) = (setting.system, setting.options.tuning);
    let is_worthwhile = !tuning.sparing_lazy_bounds || system.program.network.clocks().len() >= FEWEST_CLOCKS;
    if !(tuning.lazy_bounds
        && is_worthwhile
        && suits(system)
        && goals.iter().all(|goal| matches!(goal, Test::Data(_))))
    {
        return Ok(false);
    }
    let (nodes, waiting, explored, stats, rises) = Default::default();
    let mut search = Lazy { machine: Machine::new(system), nodes, waiting, explored, stats, rises };
    match search.run(setting, goals, monitor) {
        // Exact zones can outgrow a word that widened ones fit.
        Err(Halt::Astray | Halt::Overflow) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

/// Gives up unless `condition` holds.
fn require(condition: bool) -> Result<(), Halt> {
    if condition { Ok(()) } else { Err(Halt::Astray) }
}

impl<W: Word> Node<W> {
    /// The node that `enabled` leads to in the machine's target.
    fn of(machine: &Machine, enabled: &Zone<W>, entry: Option<Entry>) -> Result<Self, Halt> {
        let (target, mut zone) = (&machine.target, enabled.clone());
        let profile = &target.profile;
        require(
            profile.urgent.is_empty()
                && profile.stopped.is_empty()
                && profile.invariant.iter().all(|atom| atom.is_upper_bound()),
        )?;
        require(target.origins.iter().all(|origin| origin.clock == 0 || origin.offset == 0))?;
        zone.assign_from(enabled, &target.origins)?;
        if !profile.frozen {
            zone.up();
        }
        Ok(Self {
            state: target.state.clone(),
            ceilings: Ceilings::none(zone.dimension()),
            zone,
            entry,
            covered: Vec::new(),
        })
    }

    fn covers(&self, other: &Self) -> Result<bool, Halt> {
        Ok(other.zone.is_alu_subset_of(&self.zone, &self.ceilings.at_width()?))
    }
}

impl<W: Word> Lazy<'_, W> {
    fn run(&mut self, setting: Setting<W>, goals: &[&Test], monitor: &mut Monitor) -> Result<(), Halt> {
        let patience = if setting.options.tuning.sparing_lazy_bounds { 1 } else { 100 };
        let budget = patience * NODES_PER_EDGE * setting.system.program.edges.len();
        let most_bytes = MOST_BYTES.min(setting.options.memory_limit.unwrap_or(usize::MAX) / 2);
        let mut starts = Vec::new();
        require(setting.initial_states(&mut self.machine, |machine, _, faults| {
            require(!faults && starts.len() < budget)?;
            Node::of(machine, &setting.void(), None).map(|node| starts.push(node))
        })?)?;
        starts.into_iter().for_each(|node| self.add(node));
        // Depth first, ceilings are learnt before most nodes are compared by them.
        while let Some(node) = self.waiting.pop() {
            let learnt = match self.cover(node)? {
                Some(ceilings) => ceilings,
                None => self.expand(node, goals, &|search| {
                    search.nodes.len() < budget && search.stats.bytes < most_bytes
                })?,
            };
            self.raise(node, learnt, RISES_PER_NODE * budget)?;
            monitor.note(Reporter::Reachability, self.stats);
            monitor.check()?;
        }
        Ok(())
    }

    fn add(&mut self, node: Node<W>) {
        self.stats.bytes += size_of::<Node<W>>()
            + size_of_val(node.state.as_slice())
            + node.zone.dimension().pow(2) * size_of::<W>();
        self.waiting.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// The ceilings of an explored node that covers this one, if there is any.
    fn cover(&mut self, node: usize) -> Result<Option<Ceilings>, Halt> {
        for &other in self.explored.get(&self.nodes[node].state).into_iter().flatten() {
            if self.nodes[other].covers(&self.nodes[node])? {
                self.nodes[other].covered.push(node);
                return Ok(Some(self.nodes[other].ceilings.clone()));
            }
        }
        Ok(None)
    }

    /// Adds the successors of a node, and returns the ceilings that keep its other transitions disabled.
    fn expand(
        &mut self,
        node: usize,
        goals: &[&Test],
        has_room: &dyn Fn(&Self) -> bool,
    ) -> Result<Ceilings, Halt> {
        let (state, zone) = (self.nodes[node].state.clone(), self.nodes[node].zone.clone());
        self.machine.load(&state, false)?;
        self.explored.entry(state).or_default().push(node);
        (self.stats.stored, self.stats.explored) = (self.stats.stored + 1, self.stats.explored + 1);
        for goal in goals {
            require(matches!(goal, Test::Data(entry) if self.machine.evaluate(*entry)? == Some(0)))?;
        }
        // Only a broadcast whose receivers test clocks asks about the zone, and may have too many cases.
        let has_cases = std::cell::Cell::new(false);
        self.machine.find_candidates(|_, _| {
            has_cases.set(true);
            false
        })?;
        require(!has_cases.get())?;

        let mut learnt = Ceilings::none(zone.dimension());
        for candidate in 0..self.machine.candidates.list.len() {
            let Some(mut guard) = self.machine.possible(candidate)?.map(<[_]>::to_vec) else { continue };
            guard.extend(&self.machine.profile.invariant);
            let mut enabled = zone.clone();
            if enabled.constrain_all(&converted(&guard)?)? {
                require(self.machine.fire(candidate)? == Firing::Arrives && has_room(self))?;
                let entry = Entry { parent: node, guard, origins: self.machine.target.origins.clone() };
                self.add(Node::of(&self.machine, &enabled, Some(entry))?);
            } else {
                learnt.learn(&zone, &guard, |_| false)?;
            }
        }
        Ok(learnt)
    }

    /// Raises a node's ceilings, and then those of the nodes that it covers and of its ancestors.
    fn raise(&mut self, node: usize, ceilings: Ceilings, most_rises: usize) -> Result<(), Halt> {
        let mut pending = vec![(node, ceilings)];
        while let Some((number, ceilings)) = pending.pop() {
            if !self.nodes[number].ceilings.raise(&ceilings) {
                continue;
            }
            self.rises += 1;
            require(self.rises < most_rises)?;
            for other in std::mem::take(&mut self.nodes[number].covered) {
                if self.nodes[number].covers(&self.nodes[other])? {
                    self.nodes[number].covered.push(other);
                    pending.push((other, self.nodes[number].ceilings.clone()));
                } else {
                    self.waiting.push(other);
                }
            }
            let Node { ceilings, entry: Some(Entry { parent, guard, origins }), .. } = &self.nodes[number]
            else {
                continue;
            };
            pending.push((*parent, ceilings.before(&self.nodes[*parent].zone, guard, origins)?));
        }
        Ok(())
    }
}
