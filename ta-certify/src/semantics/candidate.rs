//! Candidates: offers that fire alone, or that together fill the parties of an interaction.
//!
//! A broadcast to 100 receivers with two edges each has 2^100 candidates, so they are never listed.
//! Priority, urgency and the committed rule can be judged for a whole [`Team`], and a team's
//! candidates are produced one by one.

use std::borrow::Cow;

use ta_model::{InteractionId, Layout, Party, Quorum, Span, Statement, Transition, Urgency};

use crate::semantics::fault::Evaluated;
use crate::semantics::machine::Machine;
use crate::semantics::moment::{Moment, Outcome};
use crate::semantics::offer::{Offer, Offers, Passed, tuples};
use crate::semantics::priority::Standing;
use crate::{Fault, State};

/// The offers of one process, of which it must take one.
type Member<'t> = &'t [&'t Offer<'t>];

/// The candidates in which the same processes take part in the same way.
pub(crate) struct Team<'t> {
    pub(crate) standing: Standing,
    /// The interaction's own guard.
    guard: &'t Passed,
    pub(crate) members: &'t [Member<'t>],
}

pub(crate) struct Candidate<'t> {
    pub(crate) interaction: Option<InteractionId>,
    /// The interaction's own guard.
    pub(crate) guard: &'t Passed,
    pub(crate) offers: Vec<&'t Offer<'t>>,
}

impl<'t> Team<'t> {
    pub(crate) fn candidate(&self, picks: impl IntoIterator<Item = usize>) -> Candidate<'t> {
        let offers = self.members.iter().zip(picks).map(|(member, pick)| member[pick]).collect();
        Candidate { interaction: self.standing.interaction, guard: self.guard, offers }
    }

    /// Each candidate, once.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = Candidate<'t>> {
        tuples(self.members.iter().map(|member| member.len()).collect()).map(|picks| self.candidate(picks))
    }

    /// For each offer, a candidate in which all members take their offer of that number if they
    /// have one, and a candidate in which the others take their first.
    fn samples(&self) -> impl Iterator<Item = Candidate<'t>> {
        let sizes = || self.members.iter().map(|member| member.len());
        let together = (0..sizes().max().unwrap_or(0))
            .map(move |pick| self.candidate(sizes().map(move |size| pick.min(size - 1))));
        let alone = sizes().enumerate().flat_map(move |(odd, size)| {
            (1..size).map(move |pick| self.candidate((0..).map(move |at| if at == odd { pick } else { 0 })))
        });
        together.chain(alone)
    }

    /// Each candidate, some of them twice. In a large team, what is looked for mostly hangs on one
    /// offer, which plain counting might not reach in any useful time.
    pub(crate) fn search(&self) -> impl Iterator<Item = Candidate<'t>> {
        let is_large = self.members.len() > 3;
        is_large.then(|| self.samples()).into_iter().flatten().chain(self.candidates())
    }

    fn offers(&self) -> impl Iterator<Item = &'t Offer<'t>> {
        self.members.iter().flat_map(|member| member.iter().copied())
    }

    pub(crate) fn has_faulty_guard(&self) -> bool {
        self.guard.fault.is_some() || self.offers().any(|offer| offer.guard.fault.is_some())
    }

    /// Whether one of the candidates stops time, given the urgency of the interaction.
    pub(crate) fn stops_time(&self, shared: Urgency) -> bool {
        let deadlines: Vec<_> = self.offers().filter(|offer| offer.guard.is_at_deadline).collect();
        self.offers().any(|offer| match offer.edge.urgency.max(shared) {
            Urgency::Lazy => false,
            Urgency::Delayable => {
                let can_join = |other: &&Offer| other.step.process != offer.step.process;
                self.guard.is_at_deadline || offer.guard.is_at_deadline || deadlines.iter().any(can_join)
            }
            _ => true,
        })
    }
}

impl Candidate<'_> {
    pub(crate) fn transition(&self) -> Transition {
        Transition::new(self.interaction, self.offers.iter().map(|offer| offer.step.clone()).collect())
    }

    pub(crate) fn guard_fault(&self) -> Option<Box<Fault>> {
        let mut guards = self.offers.iter().map(|offer| &offer.guard).chain([self.guard]);
        guards.find_map(|guard| guard.fault.clone()).map(|fault| self.blamed_for(fault))
    }

    fn blamed_for(&self, mut fault: Box<Fault>) -> Box<Fault> {
        fault.transition = Some(self.transition());
        fault
    }
}

impl<'a> Moment<'a> {
    /// Visits the teams that these offers form, until `visit` gives something. The elements of
    /// interactions that are not `wanted` are passed over.
    pub(crate) fn find_team<T>(
        &self,
        offers: &Offers,
        wanted: impl Fn(InteractionId, usize) -> bool,
        mut visit: impl FnMut(&Team) -> Option<T>,
    ) -> Option<T> {
        let is_free = self.first_committed().is_none();
        let mut consider = |interaction, element, guard: &Passed, members: &[Member]| {
            let mut processes = members.iter().map(|member| member[0].step.process);
            let standing = self.standing(interaction, element, processes.clone())?;
            let is_allowed = is_free || processes.any(|process| self.is_committed(process));
            is_allowed.then(|| visit(&Team { standing, guard, members }))?
        };

        let alone =
            offers.on(None).iter().find_map(|offer| consider(None, 0, &Passed::default(), &[&[offer]]));
        alone.or_else(|| {
            self.semantics.shortcuts.interactions_on(offers.ports()).into_iter().find_map(|id| {
                let (interaction, parties) = (&self.network[id], &self.network[id].parties);
                let mut elements = self.elements(offers, parties)?.filter(|element| wanted(id, *element));
                let guard = self.interaction_guard(interaction).ok()?;
                elements.find_map(|element| {
                    let sides: Vec<_> = parties
                        .iter()
                        .map(|party| (party.quorum, offers.on_element(party.port, element)))
                        .collect();
                    fill(&sides, &mut Vec::new(), &mut |members| consider(Some(id), element, &guard, members))
                })
            })
        })
    }

    /// The elements that some party offers, unless a party that is needed offers none.
    fn elements(&self, offers: &Offers, parties: &[Party]) -> Option<impl Iterator<Item = usize> + use<>> {
        let of = |party: &Party| offers.on(Some(party.port));
        if parties.iter().any(|party| party.quorum == Quorum::One && of(party).is_empty()) {
            return None;
        }
        let named: Option<Vec<_>> = parties.iter().flat_map(of).map(|offer| offer.element).collect();
        let every = if named.is_none() { 0..self.network[parties[0].port].size() } else { 0..0 };
        let mut named = named.unwrap_or_default();
        named.sort_unstable();
        named.dedup();
        Some(named.into_iter().chain(every))
    }

    /// Whether some candidate is possible.
    pub(crate) fn can_move(&self) -> bool {
        let possible = |team: &Team| self.has_possible(team).then_some(());
        self.find_team(&self.offers(|_| true), |_, _| true, possible).is_some()
    }

    pub(crate) fn has_possible(&self, team: &Team) -> bool {
        team.search().any(|candidate| self.fire(&candidate).is_possible())
    }

    /// What a candidate leads to, priorities aside.
    pub(crate) fn fire(&self, candidate: &Candidate) -> Outcome<'a> {
        if let Some(fault) = candidate.guard_fault() {
            return Outcome::Fault(fault);
        }
        match self
            .run_updates(&candidate.transition())
            .map_or_else(Outcome::Fault, |state| self.arrive(state))
        {
            Outcome::Fault(fault) => Outcome::Fault(candidate.blamed_for(fault)),
            outcome => outcome,
        }
    }

    /// The values that the updates of a transition leave, which need not be a state.
    pub(crate) fn run_updates(&self, transition: &Transition) -> Evaluated<State> {
        let run = |state, code: &[Statement], locals: &Layout, selection: &[i32], span: Span| {
            let mut machine = Machine::new(self, Cow::Owned(state), locals, selection);
            machine.block(code).map(|_| machine.state.into_owned()).map_err(|fault| fault.within(span))
        };
        let mut state = self.state.clone();
        if let Some(interaction) = transition.interaction.map(|id| &self.network[id]) {
            state = run(state, &interaction.transfer, &interaction.locals, &[], interaction.span)?;
        }
        for step in &transition.moves {
            let edge = &self.network[step.process][step.edge];
            state = run(state, &edge.update, &edge.locals, &step.selection, edge.span)?;
        }
        for step in &transition.moves {
            state.locations[step.process.index()] = self.network[step.process][step.edge].target;
        }
        Ok(state)
    }
}

/// Extends `members` in every way that fills the remaining parties, each given with its offers.
fn fill<'t, T>(
    parties: &'t [(Quorum, Vec<&'t Offer<'t>>)],
    members: &mut Vec<Member<'t>>,
    visit: &mut impl FnMut(&[Member]) -> Option<T>,
) -> Option<T> {
    let Some(((quorum, offers), rest)) = parties.split_first() else { return visit(members) };
    let able: Vec<Member> = offers
        .chunk_by(|a, b| a.step.process == b.step.process)
        .filter(|own| members.iter().all(|earlier| earlier[0].step.process != own[0].step.process))
        .collect();
    let earlier = members.len();
    let mut join = |joining: &[Member<'t>]| {
        members.truncate(earlier);
        members.extend(joining);
        fill(rest, members, visit)
    };
    if *quorum == Quorum::One { able.chunks(1).find_map(join) } else { join(&able) }
}
