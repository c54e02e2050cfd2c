//! Matches the offers of a state into candidates.

use std::ops::Range;

use ta_model::{LocationKind, Party, Quorum, Urgency};

use super::candidates::Candidates;
use super::offers::Offers;
use super::unless_faulty;
use crate::atom::Atom;
use crate::bytecode::Vm;
use crate::halt::Halt;
use crate::program::{Condition, Program};

/// How many moves and constraints the candidates of one state may have together.
const MOST_MOVES: usize = 1 << 25;

/// Tells whether a conjunction can hold in the zones at hand. Answering yes is always safe; answering
/// no keeps a broadcast to receivers with clock guards from trying every subset of them.
pub(super) type Scope<'s> = &'s dyn Fn(&[Atom]) -> bool;

/// What the matching is for.
pub(super) enum Goal<'g> {
    /// All candidates.
    Candidates(&'g mut Candidates, Scope<'g>),
    /// The conjunctions where time stops. Matching ends at the first that is always true.
    Urgency(&'g mut Vec<Vec<Atom>>),
}

/// The buffers of the matching.
pub(super) struct Matcher {
    /// For each interaction, the last round in which a committed process could join it.
    joinable: Vec<u64>,
    offers: Offers,
    /// A stack of the offers available to each party under way.
    available: Vec<usize>,
    chosen: Vec<usize>,
    busy: Vec<bool>,
    guard: Vec<Atom>,
}

impl Matcher {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            joinable: vec![0; program.interactions.len()],
            offers: Offers::new(program),
            available: Vec::new(),
            chosen: Vec::new(),
            busy: vec![false; program.processes()],
            guard: Vec::new(),
        }
    }

    /// Matches in the state that `vm` holds. `slots` renumbers clocks as its zones do.
    pub(super) fn run(
        &mut self,
        program: &Program,
        vm: &mut Vm,
        slots: &[u32],
        committed: bool,
        goal: Goal,
    ) -> Result<(), Halt> {
        self.offers.clear();
        let (interaction, element, parties) = (None, 0, &[][..]);
        Matching { buffers: self, program, vm, slots, committed, goal, interaction, element, parties }.all()
    }
}

struct Matching<'m, 'v, 'g> {
    buffers: &'m mut Matcher,
    program: &'m Program<'m>,
    vm: &'m mut Vm<'v>,
    slots: &'m [u32],
    committed: bool,
    goal: Goal<'g>,
    // The transition being put together.
    interaction: Option<u32>,
    element: u32,
    parties: &'m [Party],
}

impl Matching<'_, '_, '_> {
    fn all(&mut self) -> Result<(), Halt> {
        let program = self.program;
        if self.committed {
            for interaction in program.current_sites(&self.vm.cells).flat_map(|site| &site.joins) {
                self.buffers.joinable[*interaction as usize] = self.buffers.offers.round;
            }
        }
        let for_urgency = matches!(self.goal, Goal::Urgency(_));
        for process in 0..program.processes() {
            let site = &program.sites[program.site(process, &self.vm.cells)];
            if let Goal::Candidates(candidates, _) = &mut self.goal {
                for pairing in &site.pairings {
                    if (pairing.is_committed || !self.committed)
                        && Condition::passes(&pairing.tests, &self.vm.cells)
                    {
                        candidates.try_pairing(pairing, self.vm, self.slots)?;
                    }
                }
            }
            let needs_partner = self.committed && site.kind != LocationKind::Committed;
            for &edge in if for_urgency { &site.urgent } else { &site.leading } {
                self.lead(edge, needs_partner)?;
                if matches!(&self.goal, Goal::Urgency(found) if found.last().is_some_and(Vec::is_empty)) {
                    return Ok(());
                }
            }
        }
        for &interaction in &program.wiring.leaderless {
            if self.is_wanted(interaction) {
                (0..program.interactions[interaction as usize].elements)
                    .try_for_each(|element| self.gather(interaction, element, 0))?;
            }
        }
        Ok(())
    }

    fn is_wanted(&self, interaction: u32) -> bool {
        matches!(self.goal, Goal::Candidates(..)) || self.program.wiring.may_stop_time[interaction as usize]
    }

    /// Finds the transitions that `edge` starts. With `needs_partner` only a committed partner allows one.
    #[inline(never)]
    fn lead(&mut self, edge: u32, needs_partner: bool) -> Result<(), Halt> {
        let program = self.program;
        let Some(port) = program.edges[edge as usize].port else {
            if !needs_partner {
                self.interaction = None;
                self.offers_of(edge)?.try_for_each(|offer| {
                    self.with(offer, |this| this.complete(false, this.buffers.guard.len()))
                })?;
            }
            return Ok(());
        };
        for &interaction in &program.wiring.leads[port as usize] {
            if !self.is_wanted(interaction)
                || needs_partner && self.buffers.joinable[interaction as usize] != self.buffers.offers.round
            {
                continue;
            }
            for offer in self.offers_of(edge)? {
                let every = 0..program.interactions[interaction as usize].elements;
                let mut elements =
                    self.buffers.offers[offer].element.map_or(every, |element| element..element + 1);
                self.with(offer, |this| {
                    elements.try_for_each(|element| this.gather(interaction, element, 1))
                })?;
            }
        }
        Ok(())
    }

    #[inline]
    fn offers_of(&mut self, number: u32) -> Result<Range<usize>, Halt> {
        self.buffers.offers.of(number, self.program, self.vm, self.slots)
    }

    /// Runs `rest` with `offer` taking part.
    #[inline]
    fn with(&mut self, offer: usize, rest: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        let marks = self.marks();
        self.choose(offer);
        let outcome = rest(self);
        self.retract(marks);
        outcome
    }

    #[inline]
    fn marks(&self) -> (usize, usize) {
        (self.buffers.chosen.len(), self.buffers.guard.len())
    }

    #[inline]
    fn choose(&mut self, offer: usize) {
        let Matcher { offers, chosen, busy, guard, .. } = &mut *self.buffers;
        chosen.push(offer);
        busy[offers[offer].process as usize] = true;
        offers.atoms[offers[offer].atoms.clone()].iter().for_each(|atom| guard.push(*atom));
    }

    #[inline]
    fn retract(&mut self, (chosen, guard): (usize, usize)) {
        let buffers = &mut *self.buffers;
        buffers.chosen[chosen..]
            .iter()
            .for_each(|offer| buffers.busy[buffers.offers[*offer].process as usize] = false);
        buffers.chosen.truncate(chosen);
        buffers.guard.truncate(guard);
    }

    fn gather(&mut self, interaction: u32, element: u32, first_party: usize) -> Result<(), Halt> {
        (self.interaction, self.element) = (Some(interaction), element);
        self.parties = &self.program.network.interactions()[interaction as usize].parties;
        self.party(first_party)
    }

    /// Fills the parties from this one on, in every way.
    fn party(&mut self, index: usize) -> Result<(), Halt> {
        let Some(party) = self.parties.get(index) else { return self.check_interaction() };
        if self.only_adds_company(index) {
            return self.check_interaction();
        }
        let (start, wanted) = (self.buffers.available.len(), self.element);
        for listener in &self.program.wiring.listeners[party.port.index()] {
            let process = listener.process as usize;
            if self.vm.cells[process] == listener.location
                && listener.element.is_none_or(|element| element == wanted)
                && !self.buffers.busy[process]
            {
                self.offers_of(listener.edge)?;
                self.buffers.available.extend(self.buffers.offers.suiting(listener.edge, wanted));
            }
        }
        let mut available = start..self.buffers.available.len();
        let outcome = if party.quorum == Quorum::One {
            available.try_for_each(|at| self.with(self.buffers.available[at], |this| this.party(index + 1)))
        } else {
            self.every_able(available, index)
        };
        self.buffers.available.truncate(start);
        outcome
    }

    /// Whether time is known to stop, whoever joins in the remaining parties.
    fn only_adds_company(&self, index: usize) -> bool {
        matches!(self.goal, Goal::Urgency(_))
            && !self.buffers.chosen.is_empty()
            && self.urgency() == Urgency::Eager
            && self.parties[index..].iter().all(|party| party.quorum != Quorum::One)
    }

    /// Lets each process with offers in `available` join, or stay behind where none of them holds.
    fn every_able(&mut self, mut available: Range<usize>, index: usize) -> Result<(), Halt> {
        let marks = self.marks();
        let outcome = loop {
            let offer = |at: usize| &self.buffers.offers[self.buffers.available[at]];
            if available.is_empty() {
                break self.party(index + 1);
            }
            let process = offer(available.start).process;
            let end = available.clone().find(|at| offer(*at).process != process).unwrap_or(available.end);
            let (own, rest) = (available.start..end, end..available.end);
            if own.len() == 1 && offer(own.start).atoms.is_empty() {
                // No choice, so no recursion: a broadcast may have thousands of receivers.
                self.choose(self.buffers.available[own.start]);
                available = rest;
                continue;
            }
            let mut joined = own.clone().map(|at| {
                self.with(self.buffers.available[at], |this| {
                    this.if_feasible(|this| this.every_able(rest.clone(), index))
                })
            });
            let joined = joined.try_for_each(|outcome| outcome);
            break joined.and_then(|()| self.stay_behind(own, rest, index));
        };
        self.retract(marks);
        outcome
    }

    /// Splits the place where all offers of `own` fail into conjunctions, and goes on in each.
    fn stay_behind(&mut self, mut own: Range<usize>, rest: Range<usize>, index: usize) -> Result<(), Halt> {
        let Some(first) = own.next() else { return self.every_able(rest, index) };
        let marks = self.marks();
        let outcome = self.buffers.offers[self.buffers.available[first]].atoms.clone().try_for_each(|at| {
            let atom = self.buffers.offers.atoms[at];
            self.buffers.guard.push(atom.complement());
            self.if_feasible(|this| this.stay_behind(own.clone(), rest.clone(), index))?;
            self.buffers.guard.pop();
            self.buffers.guard.push(atom);
            Ok(())
        });
        self.retract(marks);
        outcome
    }

    fn if_feasible(&mut self, rest: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        match self.goal {
            Goal::Candidates(_, scope) if !self.buffers.guard.is_empty() && !scope(&self.buffers.guard) => {
                Ok(())
            }
            _ => rest(self),
        }
    }

    fn check_interaction(&mut self) -> Result<(), Halt> {
        let program = self.program;
        let is_committed = |offer: &usize| {
            let process = self.buffers.offers[*offer].process as usize;
            program.sites[program.site(process, &self.vm.cells)].kind == LocationKind::Committed
        };
        if self.buffers.chosen.is_empty() || self.committed && !self.buffers.chosen.iter().any(is_committed) {
            return Ok(());
        }
        let guard = &program.interactions[self.interaction.unwrap_or_default() as usize].guard;
        self.vm.atoms.clear();
        let outcome = unless_faulty(guard.evaluate(self.vm))?;
        if outcome == Some(None) {
            return Ok(());
        }
        let marks = self.marks();
        self.vm.atoms.iter().for_each(|atom| self.buffers.guard.push(atom.renamed(self.slots)));
        let completed = self.complete(outcome.is_none(), marks.1);
        self.retract(marks);
        completed
    }

    /// Records the transition. The constraints from `own_guard` on are the interaction's.
    #[inline]
    fn complete(&mut self, faulty: bool, own_guard: usize) -> Result<(), Halt> {
        let urgency = if matches!(self.goal, Goal::Urgency(_)) { self.urgency() } else { Urgency::Lazy };
        let Matcher { offers, chosen, guard, .. } = &*self.buffers;
        let chosen = chosen.iter().map(|offer| &offers[*offer]);
        match &mut self.goal {
            Goal::Candidates(candidates, _) => {
                let faulty = faulty || chosen.clone().any(|offer| offer.faulty);
                candidates.push(
                    (self.interaction, self.element, faulty),
                    chosen.map(|offer| offer.choice),
                    guard.iter().copied(),
                );
                if candidates.size() > MOST_MOVES {
                    return Err(Halt::Unsupported(
                        "a state whose transitions have over 33 million moves in all",
                    ));
                }
            }
            Goal::Urgency(found) if urgency == Urgency::Eager => found.push(guard.clone()),
            Goal::Urgency(found) if urgency == Urgency::Delayable => {
                let written =
                    chosen.flat_map(|offer| &offers.atoms[offer.atoms.clone()]).chain(&guard[own_guard..]);
                for deadline in written.filter(|atom| atom.is_upper_bound() && !atom.is_strict()) {
                    found.push([guard.as_slice(), &[deadline.strictly().complement()]].concat());
                }
            }
            Goal::Urgency(_) => {}
        }
        Ok(())
    }

    fn urgency(&self) -> Urgency {
        let own = self.interaction.map(|number| self.program.network.interactions()[number as usize].urgency);
        let edges = self.buffers.chosen.iter().map(|offer| self.buffers.offers[*offer].choice.edge);
        edges.map(|edge| self.program.edges[edge as usize].urgency).chain(own).max().unwrap_or_default()
    }
}
