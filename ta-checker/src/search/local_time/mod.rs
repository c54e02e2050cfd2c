//! Reachability with local-time zones (Govind, Herbreteau, Srivathsan and Walukiewicz).
//!
//! Each group of processes has a time of its own, and groups agree on the time only when they
//! interact. All orders of independent transitions then give one zone. What is stored and compared is the
//! part of it where all the times are equal: those valuations are really reachable, and they include
//! what the ordinary search would find by the same transitions.

mod order;
mod zones;

use std::collections::VecDeque;

use ta_dbm::{ClockBounds, Word};
use zones::LocalZones;

use super::Setting;
use crate::Stats;
use crate::discrete::{Firing, Machine};
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::reduce::TimeGroups;
use crate::store::{Link, Passed, Successor, hash};
use crate::symbolic::fill_bounds;
use crate::witness::Leg;

/// What came of exploring one more state.
pub(crate) enum Visit {
    /// The explorer holds a state that has not been seen before, which this node reaches.
    New(u32),
    Known,
    /// Something faults, which only the ordinary search can look into.
    Fault,
    Done,
}

struct Waiting<W> {
    state: u32,
    node: u32,
    is_new: bool,
    zone: Box<[W]>,
}

/// The target side of the search.
struct Frontier<'a, W: Word> {
    zones: LocalZones<'a, W>,
    store: Passed<W>,
    waiting: VecDeque<Waiting<W>>,
    bounds: ClockBounds<W>,
    flat: Vec<W>,
    may_simulate: bool,
}

pub(crate) struct LocalTime<'a, W: Word> {
    groups: &'a TimeGroups,
    pub(crate) machine: Machine<'a>,
    frontier: Frontier<'a, W>,
    moving: Vec<usize>,
    explored: u64,
    has_faulted: bool,
}

/// Fills `moving` with the groups of a candidate's processes.
fn moving_groups(machine: &Machine, candidate: usize, groups: &TimeGroups, moving: &mut Vec<usize>) {
    let moves = machine.candidates.moves(&machine.candidates.list[candidate]).iter();
    moving.clear();
    moving
        .extend(moves.map(|each| {
            groups.of_process[machine.system.program.edges[each.edge as usize].process as usize]
        }));
}

impl<'a, W: Word> LocalTime<'a, W> {
    /// The system must have no diagonal constraints.
    pub(crate) fn new(setting: Setting<'a, W>, groups: &'a TimeGroups) -> Result<Self, Halt> {
        let (mut machine, mut has_faulted, all) =
            (Machine::new(setting.system), false, Vec::from_iter(0..groups.count));
        let mut frontier = Frontier {
            zones: LocalZones::new(groups, setting.kernels),
            store: Passed::new(machine.state.len(), setting.kernels, false, setting.options.compact_zones),
            waiting: VecDeque::new(),
            bounds: ClockBounds::new(),
            flat: Vec::new(),
            may_simulate: setting.may_simulate,
        };
        setting.initial_states(&mut machine, |machine, number, faults| {
            has_faulted |= faults;
            frontier.zones = LocalZones::new(groups, setting.kernels);
            if faults {
                Ok(())
            } else {
                frontier.add(machine, &all, Link { parent: Link::ROOT, via: number })
            }
        })?;
        Ok(Self { groups, machine, frontier, moving: Vec::new(), explored: 0, has_faulted })
    }

    /// Explores the oldest waiting state, and leaves it in the machine.
    pub(crate) fn advance(&mut self, monitor: &mut Monitor) -> Result<Visit, Halt> {
        let Frontier { store, waiting, zones, .. } = &mut self.frontier;
        let bytes =
            store.bytes() + waiting.len() * (size_of::<Waiting<W>>() + size_of_val(zones.flat.as_slice()));
        monitor.note(
            Reporter::Reachability,
            Stats {
                stored: store.stored,
                explored: self.explored,
                waiting: store.waiting,
                bytes,
                ..Stats::default()
            },
        );
        if self.explored.is_multiple_of(16) {
            monitor.check()?;
        }
        let Some(Waiting { state, node, is_new, zone }) = waiting.pop_front().filter(|_| !self.has_faulted)
        else {
            return Ok(if self.has_faulted { Visit::Fault } else { Visit::Done });
        };
        let mut still_waits = false;
        store.take_waiting(state, node, false, |_, _, _| still_waits = true);
        self.machine.load(store.states.state(state), false)?;
        if still_waits {
            self.expand(node, &zone)?;
        }
        Ok(if is_new { Visit::New(node) } else { Visit::Known })
    }

    fn expand(&mut self, node: u32, zone: &[W]) -> Result<(), Halt> {
        let Self { machine, frontier, moving, .. } = self;
        machine.find_candidates(|_, _| true)?;
        for number in 0..machine.candidates.list.len() {
            let (zones, candidate) = (&mut frontier.zones, &machine.candidates.list[number]);
            let link = Link { parent: node, via: candidate.fingerprint };
            moving_groups(machine, number, self.groups, moving);
            zones.zone.load_flat(zones.zone.dimension(), zone);
            if zones.constrain(machine.candidates.guard(candidate), &machine.profile)?
                && zones.meet(moving)?
            {
                match machine.fire(number)? {
                    Firing::Arrives => frontier.add(machine, moving, link)?,
                    Firing::Refused => {}
                    Firing::Faults => self.has_faulted = true,
                }
            }
        }
        frontier.store.collect_garbage();
        self.explored += 1;
        Ok(())
    }

    /// The way to a node, in an order in which it can be taken.
    pub(crate) fn legs(&self, node: u32) -> Result<Vec<Leg>, Halt> {
        let links = &self.frontier.store.links;
        let (start, fingerprints) = links[node as usize].path(|parent| links[parent as usize]);
        order::in_time_order(self.machine.system, self.groups, start, &fingerprints)
    }
}

impl<W: Word> Frontier<'_, W> {
    /// Takes the local zone into the machine's target, which these groups have moved to.
    fn add(&mut self, machine: &Machine, moving: &[usize], link: Link) -> Result<(), Halt> {
        let (zones, target) = (&mut self.zones, &machine.target);
        if !zones.arrive(target, moving)? || !zones.synchronise(&target.profile)? {
            return Ok(());
        }
        fill_bounds(&target.profile.clocks, &mut self.bounds)?;
        zones.common.extrapolate_lu(&self.bounds)?;
        zones.common.write_flat(&mut self.flat);
        let (state, dimension) = (target.state.as_slice(), target.profile.dimension());
        let successor = Successor { state, hash: hash(state), zone: &self.flat, dimension, link };
        if let Some(added) = self.store.insert(&successor, || self.may_simulate.then_some(&self.bounds))? {
            self.waiting.push_back(Waiting {
                state: added.state,
                node: added.node,
                is_new: added.is_new_state,
                zone: zones.flat.as_slice().into(),
            });
        }
        Ok(())
    }
}
