//! The nodes of an unfolding: each zone of each discrete state once, unless a finished node covers it.

use ta_dbm::{Word, Zone};

use super::Setting;
use crate::Doubt;
use crate::halt::Halt;
use crate::reduce::Sorter;
use crate::store::{StateTable, ZonePool, hash, id_from};
use crate::symbolic::{Arrival, Explorer, Express, Flat, Form, Timetable};

/// A zone of a discrete state.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) state: u32,
    zone: u32,
    dimension: u16,
    /// Whether no path from it is of interest. Zones that such a node covers are left out.
    pub(crate) done: bool,
}

pub(crate) struct NodeTable<'a, W: Word> {
    pub(crate) nodes: Vec<Node>,
    pub(crate) states: StateTable,
    zones: ZonePool<W>,
    sorter: Option<Box<Sorter<'a, W>>>,
    /// Gives the ceilings of a state, if simulation may cover.
    timetable: Option<Timetable<'a, W>>,
    scratch: Zone<W>,
    flat: Vec<W>,
    threshold: Vec<W>,
}

impl<'a, W: Word> NodeTable<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>) -> Self {
        Self {
            nodes: Vec::new(),
            states: StateTable::new(setting.system.program.packing.len()),
            zones: ZonePool::new(),
            sorter: Sorter::of(setting.system, setting.kernels).map(Box::new),
            timetable: setting.may_simulate.then(|| Timetable::new(setting.system)),
            scratch: setting.void(),
            flat: Vec::new(),
            threshold: Vec::new(),
        }
    }

    /// The node of a zone, unless one that is done covers it.
    pub(super) fn admit(&mut self, state: &[u32], zone: Form<W>) -> Result<Option<u32>, Halt> {
        let (mut sorter, mut buffer) = (self.sorter.take(), std::mem::take(&mut self.flat));
        let sorted = sorter.as_mut().and_then(|sorter| sorter.sort(state, zone));
        let (state, zone) = sorted.map_or((state, zone), |(state, zone)| (state, Form::Matrix(zone)));
        let Flat { words, dimension } = zone.flat(&mut buffer);
        let node = self.intern(state, dimension, words);
        (self.sorter, self.flat) = (sorter, buffer);
        node
    }

    /// Makes a node done if one that is done covers it, and tells whether it did.
    pub(super) fn settle(&mut self, node: u32) -> Result<bool, Halt> {
        let (Node { state, zone, dimension, .. }, mut flat) =
            (self.nodes[node as usize], std::mem::take(&mut self.flat));
        self.zones.shelf(dimension.into()).get(zone).clone_into(&mut flat);
        let is_settled = self.is_settled(state, dimension.into(), &flat);
        self.flat = flat;
        if is_settled {
            self.nodes[node as usize].done = true;
            self.states.retain(state, |[_, other]| other != node)?;
        }
        Ok(is_settled)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.states.bytes() + self.zones.bytes() + size_of_val(self.nodes.as_slice())
    }

    /// Opens a node in `explorer`.
    pub(crate) fn load(&self, node: u32, explorer: &mut Explorer<W>) -> Result<(), Halt> {
        let Node { state, zone, dimension, .. } = self.nodes[node as usize];
        explorer.open(self.states.state(state), true)?;
        explorer.add(|own| {
            own.load_flat(dimension.into(), self.zones.shelf(dimension.into()).get(zone));
            Ok(())
        })
    }

    /// Opens a node in `express`, unless it needs an explorer.
    pub(super) fn load_express(
        &self,
        node: u32,
        express: &mut Express<'a, W>,
        arrival: &mut Arrival<'a, W>,
    ) -> Result<bool, Halt> {
        let Node { state, zone, .. } = self.nodes[node as usize];
        let Some(dimension) = express.open(self.states.state(state), arrival) else { return Ok(false) };
        express.add(Flat { words: self.zones.shelf(dimension).get(zone), dimension }, arrival)?;
        Ok(true)
    }

    /// Notes that no path from an explored node is of interest. The finished nodes that it includes no
    /// longer need to be compared with.
    pub(crate) fn finish(&mut self, node: u32) -> Result<(), Halt> {
        self.nodes[node as usize].done = true;
        let Node { state, zone, dimension, .. } = self.nodes[node as usize];
        let shelf = self.zones.shelf(dimension.into());
        let is_included = |other| self.scratch.kernels().flat_subset(shelf.get(other), shelf.get(zone));
        self.states.retain(state, |[other, its_node]| {
            its_node == node || !self.nodes[its_node as usize].done || !is_included(other)
        })
    }

    fn intern(&mut self, words: &[u32], dimension: usize, flat: &[W]) -> Result<Option<u32>, Halt> {
        let (state, _) = self.states.intern(hash(words), words)?;
        if self.is_settled(state, dimension, flat) {
            return Ok(None);
        }
        let zone = self.zones.intern(dimension, flat)?;
        let dimension = u16::try_from(dimension).map_err(|_| Halt::Doubt(Doubt::Overflow))?;
        let entries = self.states.entries(state);
        if let Some([_, node]) = entries.iter().find(|[other, _]| *other == zone) {
            return Ok(Some(*node));
        }
        let node = id_from(self.nodes.len())?;
        self.states.truncate_and_push(state, entries.len(), [zone, node])?;
        self.nodes.push(Node { state, zone, dimension, done: false });
        Ok(Some(node))
    }

    /// Whether a node that is done covers the zone with this flat form.
    fn is_settled(&mut self, state: u32, dimension: usize, flat: &[W]) -> bool {
        let entries = self.states.entries(state).iter().rev();
        let done = entries.filter(|[_, node]| self.nodes[*node as usize].done);
        if done.clone().next().is_none() {
            return false;
        }
        let (shelf, kernels) = (self.zones.shelf(dimension), self.scratch.kernels());
        let covers =
            |threshold| done.clone().any(|[other, _]| kernels.flat_subset(threshold, shelf.get(*other)));
        if covers(flat) {
            return true;
        }
        let timetable = self.timetable.as_mut();
        let Some(bounds) = timetable.and_then(|timetable| timetable.ceilings_of(self.states.state(state)))
        else {
            return false;
        };
        self.scratch.load_flat(dimension, flat);
        self.scratch.write_alu_threshold(bounds, &mut self.threshold);
        covers(&self.threshold)
    }
}
