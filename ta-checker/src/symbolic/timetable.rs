//! A short way into the usual kind of state: one whose invariant only sets deadlines, and where
//! time either stands still or is stopped by nothing else.
//!
//! The general way describes the target in a [`Profile`](crate::discrete::Profile) and converts that to
//! the width of the zones. Here the conversion is done once for every location, and the rules of a
//! state are copied straight into the rows that the kernels read. Both ways give the same zones.

use ta_dbm::{Bound, ClockBounds, ClockRule, Constraint, Horizon, Origin, Overflow, Word, Zone};
use ta_model::{LocationKind, Network};

use super::arrival::ceiling;
use crate::analysis::{Column, Need};
use crate::atom::Atom;
use crate::bytecode::ClockSet;
use crate::discrete::{Machine, System, unless_faulty};
use crate::halt::Halt;
use crate::program::{Condition, Site};

/// Marks a location that stops time.
const FREEZES: u8 = 1;
/// Marks a location whose invariant is not in the table.
const IS_COMPUTED: u8 = 2;

/// What kind of state a transition leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landing {
    /// Time can pass there if it `waits`. If an invariant `is_computed`, its rules have been read.
    Plain { waits: bool, is_computed: bool },
    /// The data of an invariant rules it out.
    Refused,
    /// It needs the general way.
    Intricate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry<W> {
    rule: ClockRule<W>,
    pub(super) is_active: bool,
}

pub(crate) struct Timetable<'a, W> {
    system: &'a System<'a>,
    /// The cells of the system's columns.
    pub(super) entries: Vec<Entry<W>>,
    /// For each site, [`FREEZES`] and [`IS_COMPUTED`].
    marks: Vec<u8>,
    /// The processes that have a marked site, each with its first site.
    marked: Vec<(usize, usize)>,
    /// For each of the network's clocks its number in the target's zones, or 0.
    slots: Vec<u32>,
    locations: Vec<i32>,
    /// By the number of a clock in the target.
    origins: Vec<Origin>,
    pub(super) horizon: Horizon<W>,
}

/// The deadlines that make up an invariant, if it is just that and they fit the word.
fn deadlines<W: Word>(site: &Site) -> Option<Vec<(u32, Bound<W>)>> {
    let Condition::Plain { tests, atoms, .. } = &site.invariant else { return None };
    let deadline =
        |atom: &Atom| Some((atom.left, atom.at_width().ok().filter(|_| atom.is_upper_bound())?.bound));
    atoms.iter().map(deadline).collect::<Option<_>>().filter(|_| tests.is_empty())
}

/// Whether some guard that can stop time speaks of clocks.
fn has_timed_urgency(network: &Network) -> bool {
    let stops_time = crate::program::may_stop_time(network);
    let mut is_urgent = vec![false; network.ports().len()];
    let urgent = network.interactions().iter().zip(&stops_time).filter(|(_, stops)| **stops);
    urgent.flat_map(|(each, _)| &each.parties).for_each(|party| is_urgent[party.port.index()] = true);
    network.processes().iter().flat_map(|process| &process.edges).any(|edge| {
        let stops = edge
            .port
            .as_ref()
            .map_or(edge.urgency != Default::default(), |offer| is_urgent[offer.port.index()]);
        stops && crate::analysis::names_clock(&edge.guard)
    })
}

/// Whether enough of a system's states are plain for the short way to be worth trying.
pub(super) fn suits(system: &System) -> bool {
    let (program, network) = (system.program, system.program.network);
    let asserts =
        network.asserts_invariants() && !program.sites.iter().all(|site| site.invariant.is_trivial());
    !(program.has_priorities
        || asserts
        || !system.ceilings.diagonals.is_empty()
        || has_timed_urgency(network))
}

impl<'a, W: Word> Timetable<'a, W> {
    pub(crate) fn new(system: &'a System<'a>) -> Self {
        let (program, columns) = (system.program, &system.columns);
        let deadlines: Vec<_> = program.sites.iter().map(deadlines::<W>).collect();
        let mut entries = Vec::new();
        for column in &columns.list {
            let sites = program.sites_of(column.process as usize);
            for (site, &Need { is_active, lower, upper }) in
                sites.zip(&columns.cells[column.first as usize..])
            {
                let own = deadlines[site].iter().flatten().filter(|(clock, _)| *clock == column.clock);
                let deadline = own.map(|(_, bound)| *bound).min().unwrap_or(Bound::INFINITY);
                let rule = ClockRule::new(deadline, ceiling::<W>(lower), ceiling::<W>(upper));
                entries.push(Entry { rule: rule.expect("a ceiling is made to fit the word"), is_active });
            }
        }
        let mark = |(site, deadlines): (&Site, &Option<_>)| {
            FREEZES * u8::from(site.kind != LocationKind::Normal)
                + IS_COMPUTED * u8::from(deadlines.is_none())
        };
        let marks: Vec<_> = program.sites.iter().zip(&deadlines).map(mark).collect();
        let marked = (0..program.processes())
            .map(|process| (process, program.sites_of(process)))
            .filter(|(_, sites)| marks[sites.clone()].iter().any(|mark| *mark != 0))
            .map(|(process, sites)| (process, sites.start))
            .collect();
        // The last row takes the writes for a clock that turns out to be inactive.
        let room = columns.list.iter().filter(|column| column.is_last).count() + 1;
        Self {
            system,
            entries,
            marks,
            marked,
            slots: vec![0; program.network.clocks().len() + 2],
            locations: vec![0; program.processes()],
            origins: vec![Origin::constant(0); room + 1],
            horizon: Horizon::with_room(room),
        }
    }

    /// The ceilings of a state, unless a diagonal constraint matters there.
    pub(crate) fn ceilings_of(&mut self, state: &[u32]) -> Option<&ClockBounds<W>> {
        let mut cells = std::mem::take(&mut self.locations);
        for column in &self.system.columns.list {
            cells[column.process as usize] = self.system.program.packing.get(state, column.process);
        }
        self.read_rules(&cells, &[]);
        self.locations = cells;
        let is_active = |clock: u32| self.slots[clock as usize] != 0;
        let mut diagonals = self.system.ceilings.diagonals.iter();
        (!diagonals.any(|cut| is_active(cut.left) && is_active(cut.right))).then(|| self.horizon.bounds())
    }

    /// Judges the state that the machine's cells hold after the updates of a transition.
    #[inline]
    pub(super) fn land(&mut self, machine: &mut Machine) -> Result<Landing, Halt> {
        if machine.vm.clock_sets.iter().any(|set| set.from != 0) {
            return Ok(Landing::Intricate);
        }
        let mark =
            |&(process, first): &(usize, usize)| self.marks[first + machine.vm.cells[process] as usize];
        let marks = self.marked.iter().map(mark).fold(0, |all, mark| all | mark);
        let is_computed = marks & IS_COMPUTED != 0;
        if is_computed && let Some(landing) = self.compute_invariants(machine)? {
            return Ok(landing);
        }
        let waits = if marks & FREEZES == 0 { machine.lets_time_pass()? } else { Some(false) };
        Ok(waits.map_or(Landing::Intricate, |waits| Landing::Plain { waits, is_computed }))
    }

    /// Whether the invariant of a site is not in the table.
    pub(super) fn is_computed(&self, site: usize) -> bool {
        self.marks[site] & IS_COMPUTED != 0
    }

    /// Reads the rules of a state. Returns the dimension of its zones.
    pub(super) fn read_state(&mut self, locations: &[i32]) -> usize {
        self.read_rules(locations, &[]);
        self.horizon.bounds().dimension()
    }

    /// Like [`Self::read_state`], and fills in the numbers that its zones give the clocks, and its invariant.
    pub(super) fn read_source(
        &mut self,
        locations: &[i32],
        slots: &mut Vec<u32>,
        deadlines: &mut Vec<Constraint<W>>,
    ) -> usize {
        let dimension = self.read_state(locations);
        slots.clone_from(&self.slots);
        deadlines.clear();
        self.horizon.deadlines().for_each(|deadline| deadlines.push(deadline));
        dimension
    }

    /// Reads the rules of a state, and where its clocks come from after these `sets`.
    #[inline]
    pub(super) fn read_target(&mut self, locations: &[i32], source_slots: &[u32], sets: &[ClockSet]) {
        self.read_rules(locations, source_slots);
        for set in sets {
            self.origins[self.slots[set.clock as usize] as usize] = Origin::constant(set.value.into());
        }
    }

    /// Makes `zone` what `enabled` becomes in the state that was read. Returns false if nothing does.
    #[inline]
    pub(super) fn enter(&self, enabled: &Zone<W>, waits: bool, zone: &mut Zone<W>) -> Result<bool, Overflow> {
        zone.assign_from(enabled, &self.origins[1..self.horizon.bounds().dimension()])?;
        zone.settle(&self.horizon, waits)
    }

    #[inline(never)]
    fn read_rules(&mut self, cells: &[i32], source_slots: &[u32]) {
        let (entries, origins, slots) = (&self.entries[..], &mut self.origins[..], &mut self.slots[..]);
        let entry_of =
            |column: &Column| entries[column.first as usize + cells[column.process as usize] as usize];
        let (mut next, mut columns) = (1, self.system.columns.list.iter());
        while let Some(mut column) = columns.next() {
            let Entry { mut rule, mut is_active } = entry_of(column);
            while !column.is_last
                && let Some(another) = columns.next()
            {
                column = another;
                (rule, is_active) = (rule.and(entry_of(column).rule), is_active | entry_of(column).is_active);
            }
            self.horizon.set(next, rule);
            origins[next] =
                Origin::clock(source_slots.get(column.clock as usize).map_or(0, |slot| *slot as usize));
            slots[column.clock as usize] = next as u32 * u32::from(is_active);
            next += usize::from(is_active);
        }
        self.horizon.set_dimension(next);
    }

    /// Adds the deadlines that depend on data. Returns the landing if that is not plain.
    fn compute_invariants(&mut self, machine: &mut Machine) -> Result<Option<Landing>, Halt> {
        let vm = &mut machine.vm;
        self.read_target(&vm.cells, &machine.profile.slots, &vm.clock_sets);
        vm.stopped.clear();
        for &(process, first) in &self.marked {
            let site = first + vm.cells[process] as usize;
            if self.marks[site] & IS_COMPUTED == 0 {
                continue;
            }
            vm.atoms.clear();
            match unless_faulty(self.system.program.sites[site].invariant.evaluate(vm))? {
                Some(None) => return Ok(Some(Landing::Refused)),
                Some(_) if vm.stopped.is_empty() && vm.atoms.iter().all(|atom| atom.is_upper_bound()) => {}
                _ => return Ok(Some(Landing::Intricate)),
            }
            for atom in &vm.atoms {
                self.horizon.limit(self.slots[atom.left as usize] as usize, atom.at_width()?.bound);
            }
        }
        Ok(None)
    }
}
