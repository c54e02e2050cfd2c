//! The zone graph with all its edges, unfolded node by node.
//!
//! Here two zones are one node only if they are equal, since inclusion neither proves nor excludes a
//! cycle. Every path of this graph, endless ones too, is the path of some run (Tripakis; Li).
//!
//! With an observer clock the graph also has *ticks*: edges that only reset the observer, once it
//! has reached a period. Time diverges on exactly those endless paths that tick for ever.

use ta_dbm::{ClockBounds, Federation, Kernels, Origin, Word, Zone};

use super::Setting;
use crate::Doubt;
use crate::atom::Atom;
use crate::discrete::{Profile, Target};
use crate::halt::Halt;
use crate::program::Test;
use crate::store::{StateTable, ZonePool, hash, id_from};
use crate::symbolic::{Arrival, Explorer, fill_bounds, stays};
use crate::witness::Leg;

/// A zone of a discrete state.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) state: u32,
    zone: u32,
    dimension: u16,
    /// Whether no path from it is of interest. Zones that such a node covers are left out.
    pub(crate) done: bool,
}

/// An edge that has just been found.
pub(crate) struct Found<'f> {
    pub(crate) leg: Leg,
    /// `None` if the network or the predicate faults, before or after the leg as `after` tells.
    pub(crate) node: Option<u32>,
    pub(crate) after: bool,
    /// Where each clock of the target comes from.
    pub(crate) origins: &'f [Origin],
}

/// The source side of the unfolding, and the graph that it adds to.
pub(crate) struct Unfolding<'a, W: Word> {
    /// After [`Self::open`], it holds that node.
    pub(crate) source: Explorer<'a, W>,
    pub(crate) graph: Graph<'a, W>,
    /// The period of ticks, if there are any.
    period: Option<i64>,
}

/// The nodes so far, and the means to add the next ones.
pub(crate) struct Graph<'a, W: Word> {
    setting: Setting<'a, W>,
    /// What every path must stay inside.
    pub(crate) inside: Option<&'a Test>,
    pub(crate) target: Explorer<'a, W>,
    arrival: Arrival<W>,
    pub(crate) table: NodeTable<W>,
    reached: Vec<u32>,
}

pub(crate) struct NodeTable<W: Word> {
    pub(crate) nodes: Vec<Node>,
    pub(crate) states: StateTable,
    zones: ZonePool<W>,
    kernels: &'static Kernels<W>,
    flat: Vec<W>,
    bounds: ClockBounds<W>,
    threshold: Vec<W>,
}

impl<'a, W: Word> Unfolding<'a, W> {
    pub(crate) fn new(setting: Setting<'a, W>, inside: Option<&'a Test>, period: Option<i64>) -> Self {
        let table = NodeTable {
            nodes: Vec::new(),
            states: StateTable::new(setting.system.program.packing.len()),
            zones: ZonePool::new(),
            kernels: setting.kernels,
            flat: Vec::new(),
            bounds: ClockBounds::new(),
            threshold: Vec::new(),
        };
        let explorer = || Explorer::new(setting.system, setting.kernels);
        let graph = Graph {
            setting,
            inside,
            target: explorer(),
            arrival: Arrival::new(setting.kernels),
            table,
            reached: Vec::new(),
        };
        Self { source: explorer(), graph, period }
    }

    /// Adds the initial nodes. Returns whether the network has an initial state.
    pub(crate) fn start(&mut self, visit: &mut dyn FnMut(Found)) -> Result<bool, Halt> {
        let setting = self.graph.setting;
        setting.initial_states(&mut self.source.machine, |machine, number, faults| {
            let leg = Leg::Start(number);
            if faults {
                visit(Found { leg, node: None, after: true, origins: &[] });
                return Ok(());
            }
            self.graph.follow(leg, &setting.void(), &machine.target, visit)
        })
    }

    /// Adds the nodes of the paths that begin in these valuations of `state`.
    pub(crate) fn branch_off(
        &mut self,
        state: &[u32],
        zones: &Federation<W>,
        visit: &mut dyn FnMut(Found),
    ) -> Result<(), Halt> {
        self.source.open(state, true)?;
        let here = self.source.machine.standing_still();
        zones.iter().try_for_each(|zone| self.graph.follow(Leg::Commit, zone, &here, visit))
    }

    /// Puts a node in [`Self::source`]. If a node that is done covers it, it is done instead, and this returns false.
    pub(crate) fn open(&mut self, node: u32) -> Result<bool, Halt> {
        let table = &mut self.graph.table;
        let Node { state, zone, .. } = table.nodes[node as usize];
        self.source.open(table.states.state(state), true)?;
        let dimension = self.source.machine.profile.dimension();
        self.graph.arrival.zone.load_flat(dimension, table.zones.shelf(dimension).get(zone));
        if table.is_settled(
            state,
            &self.graph.arrival.zone,
            &self.source.machine.profile,
            self.graph.setting,
        )? {
            table.nodes[node as usize].done = true;
            table.states.retain(state, |[_, other]| other != node)?;
            return Ok(false);
        }
        self.source.add_copy(&self.graph.arrival.zone)?;
        self.source.find_candidates()?;
        Ok(true)
    }

    /// Adds the successors of the open node.
    pub(crate) fn successors(&mut self, visit: &mut dyn FnMut(Found)) -> Result<(), Halt> {
        if let Some(period) = self.period {
            let (mut ripe, mut here) = (self.source.zones()[0].clone(), self.source.machine.standing_still());
            here.origins[0] = Origin::constant(0);
            if ripe.constrain(Atom::new(0, 1, -period, false).at_width()?)? {
                self.graph.follow(Leg::Tick(period), &ripe, &here, visit)?;
            }
        }
        self.source.transitions(|enabled| {
            let leg = Leg::Fire(enabled.fingerprint());
            if enabled.faults {
                visit(Found { leg, node: None, after: false, origins: &[] });
                return Ok(());
            }
            self.graph.follow(leg, enabled.zone, &enabled.machine.target, visit)
        })
    }
}

impl<W: Word> Graph<'_, W> {
    /// Takes `enabled` into `target` and lets time pass inside the predicate.
    fn follow(
        &mut self,
        leg: Leg,
        enabled: &Zone<W>,
        target: &Target,
        visit: &mut dyn FnMut(Found),
    ) -> Result<(), Halt> {
        let (profile, mut faults) = (&target.profile, false);
        self.arrival.expect(profile)?;
        self.reached.clear();
        let mut add = |zone: &Zone<W>| {
            self.reached.extend(self.table.intern(&target.state, zone, profile, self.setting)?);
            Ok(())
        };
        match self.inside {
            None => self.arrival.arrive(enabled, target, &mut add)?,
            Some(Test::Data(entry)) => {
                self.target.machine.unpack(&target.state);
                match self.target.machine.evaluate(*entry)? {
                    Some(0) => {}
                    Some(_) => self.arrival.arrive(enabled, target, &mut add)?,
                    None => faults = self.arrival.enter(enabled, target)?,
                }
            }
            Some(test) if self.arrival.enter(enabled, target)? => {
                let division = self.target.divide_state(&target.state, test)?;
                for stay in if division.faults.is_empty() {
                    Vec::new()
                } else {
                    stays(&self.arrival.zone, profile, &[])?
                } {
                    let mut met = division.faults.clone();
                    met.intersect_zone(&stay.reach)?;
                    faults |= !met.is_empty();
                }
                for stay in division.stays_inside(&self.arrival.zone, profile)? {
                    self.arrival.zone = stay.reach;
                    self.arrival.widen(profile, &mut add)?;
                }
            }
            Some(_) => {}
        }
        let nodes = faults.then_some(None).into_iter().chain(self.reached.iter().copied().map(Some));
        nodes.for_each(|node| visit(Found { leg, node, after: true, origins: &target.origins }));
        Ok(())
    }
}

impl<W: Word> NodeTable<W> {
    pub(crate) fn bytes(&self) -> usize {
        self.states.bytes() + self.zones.bytes() + size_of_val(self.nodes.as_slice())
    }

    /// Opens a node in `explorer`.
    pub(crate) fn load(&self, node: u32, explorer: &mut Explorer<W>) -> Result<(), Halt> {
        let Node { state, zone, dimension, .. } = self.nodes[node as usize];
        explorer.open(self.states.state(state), false)?;
        explorer.add(|own| {
            own.load_flat(dimension.into(), self.zones.shelf(dimension.into()).get(zone));
            Ok(())
        })
    }

    /// Notes that no path from an explored node is of interest. The finished nodes that it includes no
    /// longer need to be compared with.
    pub(crate) fn finish(&mut self, node: u32) -> Result<(), Halt> {
        self.nodes[node as usize].done = true;
        let Node { state, zone, dimension, .. } = self.nodes[node as usize];
        let shelf = self.zones.shelf(dimension.into());
        let is_included = |other| self.kernels.flat_subset(shelf.get(other), shelf.get(zone));
        self.states.retain(state, |[other, its_node]| {
            its_node == node || !self.nodes[its_node as usize].done || !is_included(other)
        })
    }

    /// The node of a zone, unless one that is done covers it.
    fn intern(
        &mut self,
        words: &[u32],
        zone: &Zone<W>,
        profile: &Profile,
        setting: Setting<W>,
    ) -> Result<Option<u32>, Halt> {
        let (state, _) = self.states.intern(hash(words), words)?;
        if self.is_settled(state, zone, profile, setting)? {
            return Ok(None);
        }
        zone.write_flat(&mut self.flat);
        let dimension = u16::try_from(zone.dimension()).map_err(|_| Halt::Doubt(Doubt::Overflow))?;
        let zone = self.zones.intern(zone.dimension(), &self.flat)?;
        let entries = self.states.entries(state);
        if let Some([_, node]) = entries.iter().find(|[other, _]| *other == zone) {
            return Ok(Some(*node));
        }
        let node = id_from(self.nodes.len())?;
        self.states.truncate_and_push(state, entries.len(), [zone, node])?;
        self.nodes.push(Node { state, zone, dimension, done: false });
        Ok(Some(node))
    }

    /// Whether a node that is done covers `zone`.
    fn is_settled(
        &mut self,
        state: u32,
        zone: &Zone<W>,
        profile: &Profile,
        setting: Setting<W>,
    ) -> Result<bool, Halt> {
        let entries = self.states.entries(state).iter().rev();
        let mut done = entries.filter(|[_, node]| self.nodes[*node as usize].done).peekable();
        if done.peek().is_none() {
            return Ok(false);
        }
        if setting.may_simulate && profile.diagonals.is_empty() {
            fill_bounds(&profile.clocks, &mut self.bounds)?;
            zone.write_alu_threshold(&self.bounds, &mut self.threshold);
        } else {
            zone.write_flat(&mut self.threshold);
        }
        let shelf = self.zones.shelf(zone.dimension());
        Ok(done.any(|[other, _]| setting.kernels.flat_subset(&self.threshold, shelf.get(*other))))
    }
}
