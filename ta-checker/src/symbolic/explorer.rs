//! One discrete state with some of its zones, and the parts of them where each transition can be taken.

use std::cell::RefCell;

use ta_dbm::{Constraint, Federation, Kernels, Overflow, Word, Zone};

use super::scope::Scope;
use crate::atom::{Atom, convert, converted};
use crate::discrete::{Firing, Machine, System, Target};
use crate::halt::Halt;

/// A convex part of a zone where a candidate can be taken.
pub(crate) struct Enabled<'e, 'a, W: Word> {
    /// Its target describes where the candidate leads, unless that faults.
    pub(crate) machine: &'e Machine<'a>,
    /// `None` where the state faults without any transition.
    pub(crate) candidate: Option<usize>,
    /// Whether the previous part, if any, was another candidate's.
    pub(crate) is_first: bool,
    pub(crate) faults: bool,
    /// Which of the zones it is part of.
    pub(crate) source: usize,
    pub(crate) zone: &'e Zone<W>,
}

impl<W: Word> Enabled<'_, '_, W> {
    #[inline]
    pub(crate) fn fingerprint(&self) -> u32 {
        let candidates = &self.machine.candidates;
        self.candidate.map_or(0, |candidate| candidates.list[candidate].fingerprint)
    }
}

/// The clock constraints of a guard, with a buffer for what they leave of a zone.
pub(super) struct Sieve<W: Word> {
    pub(super) constraints: Vec<Constraint<W>>,
    pub(super) part: Zone<W>,
}

impl<W: Word> Sieve<W> {
    pub(super) fn new(kernels: &'static Kernels<W>) -> Self {
        Self { constraints: Vec::new(), part: Zone::zero(1).with_kernels(kernels) }
    }

    /// A quick test that fails for most zones of which nothing is left.
    #[inline]
    fn may_pass(&self, zone: &Zone<W>) -> bool {
        self.constraints.iter().all(|constraint| zone.admits(*constraint))
    }

    /// The part of `whole` where the constraints hold.
    #[inline]
    pub(super) fn cut<'z>(&'z mut self, whole: &'z Zone<W>) -> Result<Option<&'z Zone<W>>, Overflow> {
        if self.constraints.iter().all(|constraint| whole.satisfies(*constraint)) {
            return Ok(Some(whole));
        } else if !self.may_pass(whole) {
            return Ok(None);
        }
        self.part.clone_from(whole);
        Ok(self.part.constrain_all(&self.constraints)?.then_some(&self.part))
    }
}

/// The source side of a successor computation. Each thread has its own.
pub(crate) struct Explorer<'a, W: Word> {
    pub(crate) machine: Machine<'a>,
    /// The first `count` are in use; the others keep their buffers.
    pub(super) zones: Vec<Zone<W>>,
    count: usize,
    invariant: Vec<Constraint<W>>,
    pub(super) guard: Sieve<W>,
    pub(super) atoms: Vec<Atom>,
    pub(super) past: Vec<Atom>,
}

impl<'a, W: Word> Explorer<'a, W> {
    pub(crate) fn new(system: &'a System<'a>, kernels: &'static Kernels<W>) -> Self {
        Self {
            machine: Machine::new(system),
            zones: Vec::new(),
            count: 0,
            invariant: Vec::new(),
            guard: Sieve::new(kernels),
            atoms: Vec::new(),
            past: Vec::new(),
        }
    }

    /// Turns to `state`, with no zones yet. `timing` is needed for anything that looks at delays.
    #[inline]
    pub(crate) fn open(&mut self, state: &[u32], timing: bool) -> Result<(), Halt> {
        self.count = 0;
        self.machine.load(state, timing)?;
        Ok(convert(&self.machine.profile.invariant, &mut self.invariant)?)
    }

    /// Adds the zone that `fill` writes, less what widening took beyond the invariant.
    #[inline]
    pub(crate) fn add(
        &mut self,
        fill: impl FnOnce(&mut Zone<W>) -> Result<(), Overflow>,
    ) -> Result<(), Halt> {
        if self.count == self.zones.len() {
            self.zones.push(self.guard.part.clone());
        }
        let zone = &mut self.zones[self.count];
        fill(zone)?;
        let inhabited = zone.constrain_all(&self.invariant)?;
        debug_assert!(inhabited, "a zone that was reached meets its invariant");
        self.count += 1;
        Ok(())
    }

    pub(crate) fn add_copy(&mut self, zone: &Zone<W>) -> Result<(), Halt> {
        self.add(|own| {
            own.clone_from(zone);
            Ok(())
        })
    }

    /// Turns to `state` with this one zone, and finds its candidates.
    pub(crate) fn visit(&mut self, state: &[u32], zone: &Zone<W>) -> Result<(), Halt> {
        self.open(state, true)?;
        self.add_copy(zone)?;
        self.find_candidates()
    }

    pub(super) fn kernels(&self) -> &'static Kernels<W> {
        self.guard.part.kernels()
    }

    pub(crate) fn zones(&self) -> &[Zone<W>] {
        &self.zones[..self.count]
    }

    /// Finds the candidates that the zones, or their futures, may allow.
    pub(crate) fn find_candidates(&mut self) -> Result<(), Halt> {
        let scope = RefCell::new(Scope::new(&self.zones[..self.count]));
        self.machine.find_candidates(|profile, atoms| scope.borrow_mut().admits(profile, atoms))
    }

    /// Visits, candidate by candidate, the parts of the zones where it can be taken or faults.
    #[inline]
    pub(crate) fn transitions(
        &mut self,
        mut visit: impl FnMut(Enabled<'_, 'a, W>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if self.machine.rules_fault {
            let machine = &self.machine;
            let whole = |(source, zone)| Enabled {
                machine,
                candidate: None,
                is_first: true,
                faults: true,
                source,
                zone,
            };
            return self.zones().iter().enumerate().map(whole).try_for_each(visit);
        }
        (0..self.machine.candidates.list.len())
            .try_for_each(|candidate| self.transition(candidate, &mut visit))
    }

    /// Like [`Self::transitions`], for one candidate.
    pub(crate) fn transition(
        &mut self,
        candidate: usize,
        visit: &mut dyn FnMut(Enabled<'_, 'a, W>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Some(first) = self.first_admitting(candidate)? else { return Ok(()) };

        let blockers =
            if self.machine.system.program.has_priorities { self.blockers(candidate)? } else { Vec::new() };
        if blockers.iter().any(Vec::is_empty) {
            return Ok(());
        }
        let faults = match self.machine.fire(candidate)? {
            Firing::Arrives => false,
            Firing::Refused => return Ok(()),
            Firing::Faults => {
                convert(self.machine.possible(candidate)?.unwrap_or_default(), &mut self.guard.constraints)?;
                true
            }
        };

        let (machine, mut is_first) = (&self.machine, true);
        let mut emit = |source: usize, zone: &Zone<W>| {
            if !faults && machine.system.program.network.asserts_invariants() {
                for zone in &violations(zone, &machine.target)? {
                    visit(Enabled {
                        machine,
                        candidate: Some(candidate),
                        is_first: false,
                        faults: true,
                        source,
                        zone,
                    })?;
                }
            }
            let is_first = std::mem::take(&mut is_first);
            visit(Enabled { machine, candidate: Some(candidate), is_first, faults, source, zone })
        };
        for (source, whole) in self.zones[..self.count].iter().enumerate().skip(first) {
            let Some(zone) = self.guard.cut(whole)? else { continue };
            if blockers.is_empty() {
                emit(source, zone)?;
            } else {
                let mut parts = Federation::from(zone.clone());
                blockers.iter().try_for_each(|blocker| parts.subtract_constraints(blocker))?;
                parts.iter().try_for_each(|part| emit(source, part))?;
            }
        }
        Ok(())
    }

    /// Whether a candidate is possible at every valuation of zone number `source`.
    pub(crate) fn is_possible_throughout(&mut self, candidate: usize, source: usize) -> Result<bool, Halt> {
        let Some(atoms) = self.machine.possible(candidate)? else { return Ok(false) };
        Ok(atoms
            .iter()
            .all(|atom| atom.at_width().is_ok_and(|constraint| self.zones[source].satisfies(constraint))))
    }

    /// Makes a candidate's guard the sieve, and finds the first zone that may pass it.
    #[inline]
    pub(super) fn first_admitting(&mut self, candidate: usize) -> Result<Option<usize>, Overflow> {
        let candidates = &self.machine.candidates;
        convert(candidates.guard(&candidates.list[candidate]), &mut self.guard.constraints)?;
        Ok(self.zones().iter().position(|zone| self.guard.may_pass(zone)))
    }

    /// The conjunctions where a candidate that outranks `low` is possible.
    fn blockers(&mut self, low: usize) -> Result<Vec<Vec<Constraint<W>>>, Halt> {
        let mut blockers = Vec::new();
        // A guard is read whatever the priorities say, so its fault is never held back.
        if self.machine.candidates.list[low].faulty {
            return Ok(blockers);
        }
        for high in 0..self.machine.candidates.list.len() {
            if self.machine.ranking.outranks(&self.machine.candidates, high, low)
                && let Some(atoms) = self.machine.possible(high)?
            {
                blockers.push(converted(atoms)?);
                if atoms.is_empty() {
                    break;
                }
            }
        }
        Ok(blockers)
    }
}

/// The parts of `zone` from which a transition would break the invariant of its target.
fn violations<W: Word>(zone: &Zone<W>, target: &Target) -> Result<Federation<W>, Halt> {
    let needed = target.precondition().map(Atom::at_width).collect::<Result<Vec<_>, _>>()?;
    if needed.iter().all(|constraint| zone.satisfies(*constraint)) {
        return Ok(Federation::empty(zone.dimension()));
    }
    let mut rest = Federation::from(zone.clone());
    rest.subtract_constraints(&needed)?;
    Ok(rest)
}
