//! What a discrete state says about clocks.

use ta_dbm::{Word, Zone};
use ta_model::LocationKind;

use super::matching::{Goal, Matcher};
use super::{System, unless_faulty};
use crate::analysis::{ClockUse, Columns, Diagonal, Need, UNUSED};
use crate::atom::Atom;
use crate::bytecode::Vm;
use crate::halt::Halt;
use crate::program::Condition;

/// What the invariants of a discrete state make of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Validity {
    Valid,
    Violated,
    /// An invariant faults wherever the clock constraints before it hold.
    Faulty,
}

/// The clocks of a discrete state and the rules for time there.
///
/// Its zones range over the active clocks only, numbered from 1 in the order of `clocks`. All
/// constraints here use those numbers.
#[derive(Clone)]
pub(crate) struct Profile {
    pub(crate) clocks: Vec<ClockUse>,
    /// For each of the network's clocks its number in zones, or 0 if it is inactive.
    pub(crate) slots: Vec<u32>,
    pub(crate) invariant: Vec<Atom>,
    /// Whether no time can pass, whatever the clocks are.
    pub(crate) frozen: bool,
    pub(crate) committed: bool,
    /// The active clocks that stand still.
    pub(crate) stopped: Vec<usize>,
    /// The conjunctions where a transition stops time.
    pub(crate) urgent: Vec<Vec<Atom>>,
    pub(crate) diagonals: Vec<Diagonal>,
}

impl Profile {
    pub(crate) fn new(system: &System) -> Self {
        Self {
            clocks: Vec::new(),
            slots: vec![0; system.program.network.clocks().len() + 2],
            invariant: Vec::new(),
            frozen: false,
            committed: false,
            stopped: Vec::new(),
            urgent: Vec::new(),
            diagonals: Vec::new(),
        }
    }

    pub(crate) fn dimension(&self) -> usize {
        self.clocks.len() + 1
    }

    /// The number that zones give one of the network's clocks, if it is active.
    #[inline]
    pub(crate) fn slot(&self, clock: u32) -> Option<u32> {
        Some(self.slots[clock as usize]).filter(|slot| *slot != 0)
    }

    /// The clock of the network that zones give this number.
    #[inline]
    pub(crate) fn clock(&self, slot: u32) -> u32 {
        self.clocks.get((slot as usize).wrapping_sub(1)).map_or(0, |each| each.clock)
    }

    /// Whether no time can pass from any valuation of `zone`, as far as locations and deadlines tell.
    pub(crate) fn stops_time<W: Word>(&self, zone: &Zone<W>) -> bool {
        self.frozen || self.deadlines().any(|deadline| deadline.is_due(zone))
    }

    /// Finds the active clocks and the invariant of the state that `vm` holds.
    pub(super) fn read_invariants(&mut self, system: &System, vm: &mut Vm) -> Result<Validity, Halt> {
        let program = system.program;
        self.read_clocks(&system.columns, &vm.cells);
        self.invariant.clear();
        vm.stopped.clear();
        let (mut kind, mut validity) = (LocationKind::Normal, Validity::Valid);
        for &(process, first_site) in &system.timed {
            let site = &program.sites[first_site + vm.cells[process] as usize];
            kind = kind.max(site.kind);
            if validity != Validity::Valid {
                continue;
            }
            let atoms = match &site.invariant {
                Condition::Plain { tests, atoms, .. } if tests.is_empty() => atoms,
                invariant => {
                    validity = judge(invariant, vm)?;
                    if validity == Validity::Violated {
                        return Ok(validity);
                    }
                    vm.atoms.as_slice()
                }
            };
            atoms.iter().for_each(|atom| self.invariant.push(atom.renamed(&self.slots)));
        }
        (self.frozen, self.committed) = (kind != LocationKind::Normal, kind == LocationKind::Committed);
        self.stopped.clear();
        for &clock in &vm.stopped {
            self.stopped.extend(self.slot(clock).map(|slot| slot as usize));
        }
        Ok(validity)
    }

    /// Completes the profile of a valid state with its urgent transitions and its diagonals.
    #[inline]
    pub(super) fn read_timing(
        &mut self,
        system: &System,
        vm: &mut Vm,
        matcher: &mut Matcher,
    ) -> Result<(), Halt> {
        self.urgent.clear();
        if system.program.wiring.has_urgency && !self.frozen {
            matcher.run(system.program, vm, &self.slots, false, Goal::Urgency(&mut self.urgent))?;
            if self.urgent.iter().any(Vec::is_empty) {
                self.frozen = true;
                self.urgent.clear();
            }
        }
        self.diagonals.clear();
        for cut in &system.ceilings.diagonals {
            if let (Some(left), Some(right)) = (self.slot(cut.left), self.slot(cut.right)) {
                self.diagonals.push(Diagonal { left, right, ..*cut });
            }
        }
        Ok(())
    }

    /// Finds the active clocks of the state that `cells` hold, and leaves the rest as it is.
    #[inline(never)]
    pub(crate) fn read_clocks(&mut self, columns: &Columns, cells: &[i32]) {
        let blank = ClockUse { clock: 0, lower: UNUSED, upper: UNUSED };
        self.clocks.resize(columns.list.len(), blank);
        let (clocks, slots, mut count, mut need) = (&mut self.clocks[..], &mut self.slots[..], 0, Need::NONE);
        for column in &columns.list {
            need = need.and(columns.cells[column.first as usize + cells[column.process as usize] as usize]);
            if column.is_last {
                // An inactive clock is written too, and then overwritten: a branch would be a guess.
                clocks[count] = ClockUse { clock: column.clock, lower: need.lower, upper: need.upper };
                count += usize::from(need.is_active);
                slots[column.clock as usize] = count as u32 * u32::from(need.is_active);
                need = Need::NONE;
            }
        }
        self.clocks.truncate(count);
    }
}

/// Evaluates an invariant that depends on data, and leaves its clock constraints in `vm.atoms`.
#[inline(never)]
fn judge(invariant: &Condition, vm: &mut Vm) -> Result<Validity, Halt> {
    vm.atoms.clear();
    Ok(match unless_faulty(invariant.evaluate(vm))? {
        Some(Some(_)) => Validity::Valid,
        Some(None) => Validity::Violated,
        None => Validity::Faulty,
    })
}
