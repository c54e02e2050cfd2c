//! Holds one discrete state and tries its transitions.

use std::ops::Range;

use ta_dbm::Origin;
use ta_model::LocationId;

use super::matching::{Goal, Matcher};
use super::priority::Ranking;
use super::profile::Validity;
use super::{Candidates, Profile, System, unless_faulty};
use crate::atom::Atom;
use crate::bytecode::{ClockSet, Entry, Vm};
use crate::halt::Halt;

/// What the data makes of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Firing {
    /// It leads to [`Machine::target`].
    Arrives,
    /// An invariant rules it out.
    Refused,
    /// It faults wherever it is [possible](Machine::possible).
    Faults,
}

/// Where the last candidate fired leads.
pub(crate) struct Target {
    pub(crate) state: Vec<u32>,
    pub(crate) profile: Profile,
    /// For each of its active clocks, where the value comes from in the source's zones.
    pub(crate) origins: Vec<Origin>,
}

/// The discrete half of a successor computation. Each thread has its own.
pub(crate) struct Machine<'a> {
    pub(crate) system: &'a System<'a>,
    pub(crate) vm: Vm<'a>,
    pub(crate) state: Vec<u32>,
    pub(crate) profile: Profile,
    pub(crate) candidates: Candidates,
    pub(crate) ranking: Ranking,
    /// Whether the priority rules fault in this state.
    pub(crate) rules_fault: bool,
    pub(crate) target: Target,
    matcher: Matcher,
    /// For each candidate asked about so far, where it is possible, as a range of `conditions`.
    possible: Vec<Option<Option<Range<usize>>>>,
    conditions: Vec<Atom>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(system: &'a System<'a>) -> Self {
        let program = system.program;
        let vm = Vm::new(&program.code);
        let state = program.packing.pack(&vm.cells);
        Self {
            system,
            vm,
            target: Target { state: state.clone(), profile: Profile::new(system), origins: Vec::new() },
            state,
            profile: Profile::new(system),
            candidates: Candidates::default(),
            ranking: Ranking::default(),
            rules_fault: false,
            matcher: Matcher::new(program),
            possible: Vec::new(),
            conditions: Vec::new(),
        }
    }

    /// The combination of initial locations of this number, if there are so many.
    pub(crate) fn initial_locations(&self, number: u32) -> Option<Vec<LocationId>> {
        let mut rest = number as usize;
        let choose = |choices: &[LocationId]| {
            let choice = choices[rest % choices.len()];
            rest /= choices.len();
            choice
        };
        let processes = self.system.program.network.processes().iter();
        let locations = processes.map(|process| process.initial.as_slice()).map(choose).collect();
        (rest == 0).then_some(locations)
    }

    /// Makes an initial state the target, as if it were reached from a zone without clocks.
    pub(crate) fn start(&mut self, locations: &[LocationId]) -> Result<Firing, Halt> {
        let program = self.system.program;
        program.packing.unpack(
            &program.packing.pack(program.code.initial_cells()),
            &mut self.state,
            &mut self.vm.cells,
        );
        self.profile.clocks.clear();
        self.profile.slots.fill(0);
        self.vm.clock_sets.clear();
        let values = program.network.clocks().initial_values().into_iter().chain([0]);
        self.vm.clock_sets.extend((1..).zip(values).map(|(clock, value)| ClockSet { clock, from: 0, value }));
        (0..).zip(locations).for_each(|(process, location)| self.vm.write(process, location.index() as i32));
        program.reduced.thinning.derived.iter().for_each(|derived| self.vm.blank(derived.cell as u32));
        let firing = self.arrive(true);
        self.vm.undo();
        Ok(match firing? {
            Firing::Arrives if !self.target.admits_start() && program.network.asserts_invariants() => {
                Firing::Faults
            }
            Firing::Faults if program.network.asserts_invariants() => Firing::Faults,
            Firing::Arrives | Firing::Faults if !self.target.admits_start() => Firing::Refused,
            firing => firing,
        })
    }

    /// Makes the cells hold `state`, which is enough to evaluate conditions on data.
    #[inline]
    pub(crate) fn unpack(&mut self, state: &[u32]) {
        self.system.program.packing.unpack(state, &mut self.state, &mut self.vm.cells);
    }

    /// Makes `state` the source of what follows. Without `timing` its profile lacks the urgent transitions.
    pub(crate) fn load(&mut self, state: &[u32], timing: bool) -> Result<(), Halt> {
        self.unpack(state);
        self.profile.read_invariants(self.system, &mut self.vm)?;
        if timing {
            self.profile.read_timing(self.system, &mut self.vm, &mut self.matcher)?;
        }
        Ok(())
    }

    /// Makes the target the loaded state, and leaves no target.
    pub(crate) fn enter_target(&mut self) {
        self.system.program.packing.unpack(&self.target.state, &mut self.state, &mut self.vm.cells);
        std::mem::swap(&mut self.profile, &mut self.target.profile);
    }

    /// The loaded state as the target of a step that changes nothing.
    pub(crate) fn standing_still(&self) -> Target {
        let origins = (1..self.profile.dimension()).map(Origin::clock).collect();
        Target { state: self.state.clone(), profile: self.profile.clone(), origins }
    }

    /// Finds the candidates of the loaded state. See [`Scope`](super::matching::Scope).
    pub(crate) fn find_candidates(&mut self, scope: impl Fn(&Profile, &[Atom]) -> bool) -> Result<(), Halt> {
        let program = self.system.program;
        self.candidates.clear();
        let in_scope = |atoms: &[Atom]| scope(&self.profile, atoms);
        let goal = Goal::Candidates(&mut self.candidates, &in_scope);
        self.matcher.run(program, &mut self.vm, &self.profile.slots, self.profile.committed, goal)?;
        self.possible.clear();
        self.conditions.clear();
        self.rules_fault =
            program.has_priorities && !self.ranking.read(program, &mut self.vm, &self.candidates)?;
        Ok(())
    }

    /// Runs a candidate's updates and fills in [`Self::target`].
    #[inline]
    pub(crate) fn fire(&mut self, candidate: usize) -> Result<Firing, Halt> {
        self.try_out(candidate, true)
    }

    /// The conjunction where a candidate's guards hold and so will the invariants after it, unless
    /// the data rules it out. Overwrites [`Self::target`].
    pub(crate) fn possible(&mut self, candidate: usize) -> Result<Option<&[Atom]>, Halt> {
        self.possible.resize(self.candidates.list.len(), None);
        if self.possible[candidate].is_none() {
            let firing = self.try_out(candidate, false)?;
            let start = self.conditions.len();
            self.conditions.extend(self.candidates.guard(&self.candidates.list[candidate]));
            if firing != Firing::Refused && !self.system.program.network.asserts_invariants() {
                self.conditions.extend(self.target.precondition());
            }
            self.possible[candidate] =
                Some((firing != Firing::Refused).then_some(start..self.conditions.len()));
        }
        Ok(self.possible[candidate].clone().flatten().map(|range| &self.conditions[range]))
    }

    /// The value of some code in the loaded state, or `None` if it faults.
    #[inline]
    pub(crate) fn evaluate(&mut self, entry: Entry) -> Result<Option<i32>, Halt> {
        self.vm.atoms.clear();
        unless_faulty(self.vm.run(entry))
    }

    #[inline]
    fn try_out(&mut self, candidate: usize, completely: bool) -> Result<Firing, Halt> {
        let firing = match self.update(candidate) {
            Ok(true) => self.arrive(completely),
            failed => {
                self.target.profile.invariant.clear();
                failed.map(|_| Firing::Faults)
            }
        };
        self.vm.undo();
        firing
    }

    /// Runs a candidate's updates on the cells, which the caller must undo. Returns false if one faults.
    #[inline]
    pub(crate) fn update(&mut self, candidate: usize) -> Result<bool, Halt> {
        let (program, vm) = (self.system.program, &mut self.vm);
        let candidate = &self.candidates.list[candidate];
        let moves = self.candidates.moves(candidate);
        if candidate.faulty || unless_faulty(program.run_updates(candidate.interaction, moves, vm))?.is_none()
        {
            return Ok(false);
        }
        program.finish_moves(moves, vm);
        Ok(true)
    }

    /// Describes the state that the cells now hold as the target.
    #[inline]
    fn arrive(&mut self, completely: bool) -> Result<Firing, Halt> {
        let validity = self.target.profile.read_invariants(self.system, &mut self.vm)?;
        if validity != Validity::Valid && self.system.program.network.asserts_invariants() {
            return Ok(Firing::Faults);
        } else if validity == Validity::Violated {
            return Ok(Firing::Refused);
        }
        self.target.trace_origins(&self.profile, &self.vm.clock_sets);
        if validity == Validity::Faulty {
            return Ok(Firing::Faults);
        }
        if completely {
            self.target.profile.read_timing(self.system, &mut self.vm, &mut self.matcher)?;
            self.pack_target();
        }
        Ok(Firing::Arrives)
    }

    /// Makes the state that the cells now hold the target's, and leaves the rest of the target as it is.
    #[inline]
    pub(crate) fn pack_target(&mut self) {
        self.target.state.iter_mut().zip(&self.state).for_each(|(target, source)| *target = *source);
        for &(cell, _) in &self.vm.journal {
            self.system.program.packing.set(&mut self.target.state, cell, self.vm.cells[cell as usize]);
        }
    }

    /// Whether no transition stops time in the state that the cells hold, or `None` if that depends on clocks.
    #[inline]
    pub(crate) fn lets_time_pass(&mut self) -> Result<Option<bool>, Halt> {
        let (program, Profile { slots, urgent, .. }) = (self.system.program, &mut self.target.profile);
        if !program.wiring.has_urgency {
            return Ok(Some(true));
        }
        urgent.clear();
        self.matcher.run(program, &mut self.vm, slots, false, Goal::Urgency(urgent))?;
        Ok(urgent.last().map_or(Some(true), |last| last.is_empty().then_some(false)))
    }
}

impl Target {
    /// Whether the initial clock values satisfy the invariant of an initial state.
    fn admits_start(&self) -> bool {
        self.precondition().all(|atom| atom.constant() >= i64::from(atom.is_strict()))
    }

    #[inline]
    fn trace_origins(&mut self, source: &Profile, sets: &[ClockSet]) {
        let kept = |clock: u32| Origin::clock(source.slots[clock as usize] as usize);
        self.origins.clear();
        self.origins.extend(self.profile.clocks.iter().map(|each| kept(each.clock)));
        for (position, set) in sets.iter().enumerate() {
            let Some(slot) = self.profile.slot(set.clock) else { continue };
            let (mut from, mut offset) = (set.from, i64::from(set.value));
            for earlier in sets[..if from == 0 { 0 } else { position }].iter().rev() {
                if earlier.clock == from {
                    (from, offset) = (earlier.from, offset + i64::from(earlier.value));
                }
            }
            self.origins[slot as usize - 1] = Origin { offset, ..kept(from) };
        }
    }

    /// What the source's clocks must satisfy for the target's invariant to hold.
    pub(crate) fn precondition(&self) -> impl Iterator<Item = Atom> {
        self.profile.invariant.iter().map(|atom| self.pull_back(*atom))
    }

    /// A constraint on the target's clocks as one on the source's.
    fn pull_back(&self, atom: Atom) -> Atom {
        let origin = |slot: u32| {
            (slot as usize).checked_sub(1).map_or(Origin::constant(0), |index| self.origins[index])
        };
        let (left, right) = (origin(atom.left), origin(atom.right));
        Atom::new(
            left.clock as u32,
            right.clock as u32,
            atom.constant() - left.offset + right.offset,
            atom.is_strict(),
        )
    }
}
