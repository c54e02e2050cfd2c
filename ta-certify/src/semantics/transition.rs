//! Checking one given transition, without listing the others.

use std::collections::BTreeSet;

use ta_model::{Interaction, Move, ProcessId, Quorum, Transition};

use crate::semantics::candidate::Candidate;
use crate::semantics::moment::{Moment, Outcome};
use crate::semantics::offer::{Offer, Passed};
use crate::{Refusal, RefusalKind, State};

impl<'a> Moment<'a> {
    pub(crate) fn take(&self, transition: &Transition) -> Result<State, Refusal> {
        match self.with_candidate(transition, |candidate| self.fire(candidate))? {
            Outcome::State(state) => Ok(state.reduced()),
            Outcome::Fault(fault) => Err(fault.into()),
            Outcome::Breach(breach, _) => {
                Err(RefusalKind::Invariant
                    .because(format!("{} would be false", breach.describe(self.network))))
            }
        }
    }

    /// Checks that a transition is a candidate which nothing outranks, and hands that to `then`.
    pub(crate) fn with_candidate<T>(
        &self,
        transition: &Transition,
        then: impl FnOnce(&Candidate) -> T,
    ) -> Result<T, Refusal> {
        let offers: Vec<_> =
            transition.moves.iter().map(|step| self.checked_offer(step)).collect::<Result<_, _>>()?;
        let element = offers.iter().find_map(|offer| offer.element).unwrap_or(0);
        let movers = offers.iter().map(|offer| offer.step.process);
        let guard = self.check_synchronisation(transition, &offers, element)?;
        self.check_committed(movers.clone())?;

        let candidate =
            Candidate { interaction: transition.interaction, guard: &guard, offers: offers.iter().collect() };
        if let Some(fault) = candidate.guard_fault() {
            return Err(fault.into());
        }
        let standing = self.standing(transition.interaction, element, movers);
        let standing = standing.ok_or_else(|| RefusalKind::Parties.because("no process moves"))?;
        if self.semantics.has_priorities
            && let Some(superior) = self.superior(&self.offers(|_| true), &self.order()?, standing)
        {
            return Err(RefusalKind::Priority.because(format!("{superior} goes first")));
        }
        Ok(then(&candidate))
    }

    pub(crate) fn move_name(&self, step: &Move) -> String {
        let process = &self.network[step.process];
        let edge = &process[step.edge];
        format!("{}.{} -> {}", process.name, process[edge.source].name, process[edge.target].name)
    }

    fn checked_offer(&self, step: &Move) -> Result<Offer<'a>, Refusal> {
        let process = self.network.processes().get(step.process.index());
        let edge = process.and_then(|process| process.edges.get(step.edge.index()));
        let edge = edge.ok_or_else(|| RefusalKind::Move.because("a process or edge does not exist"))?;
        let refuse = |kind: RefusalKind, why: &str| kind.because(format!("{}: {why}", self.move_name(step)));
        if edge.source != self.state.locations[step.process.index()] {
            return Err(refuse(RefusalKind::Move, "the process is elsewhere"));
        }
        let mut selected = edge.locals.domains().iter().zip(&step.selection);
        if step.selection.len() != edge.selects || !selected.all(|(domain, value)| domain.contains(*value)) {
            return Err(refuse(RefusalKind::Move, "the edge cannot select these values"));
        }
        self.offer(step.clone()).map_err(|part| {
            let part = self.network.printer().with_locals(&edge.locals).conjunct(part);
            refuse(RefusalKind::Guard, &format!("{part} is false"))
        })
    }

    /// Checks that the offers belong together, and gives the guard of what joins them.
    fn check_synchronisation(
        &self,
        transition: &Transition,
        offers: &[Offer],
        element: usize,
    ) -> Result<Passed, Refusal> {
        let Some(id) = transition.interaction else {
            let fires_alone = matches!(offers, [only] if only.port().is_none());
            RefusalKind::Parties.unless(fires_alone, "only one edge without a port can fire alone")?;
            return Ok(Passed::default());
        };
        let interaction = self.network.interactions().get(id.index());
        let interaction = interaction.ok_or_else(|| RefusalKind::Parties.because("no such interaction"))?;
        let agree = offers.iter().filter_map(|offer| offer.element).all(|own| own == element);
        RefusalKind::Parties.unless(agree, "the edges offer different elements of their ports")?;
        self.check_parties(interaction, offers, element)?;
        self.interaction_guard(interaction).map_err(|part| {
            let part = self.network.printer().with_locals(&interaction.locals).conjunct(part);
            RefusalKind::Guard.because(format!("{}: {part} is false", interaction.name))
        })
    }

    fn check_parties(
        &self,
        interaction: &Interaction,
        offers: &[Offer],
        element: usize,
    ) -> Result<(), Refusal> {
        let refuse = |why: String| Err(RefusalKind::Parties.because(format!("{}: {why}", interaction.name)));
        let mut offers = offers.iter();
        let mut joined = BTreeSet::new();
        for party in &interaction.parties {
            let mut next_mover = || {
                offers.next().filter(|offer| offer.port() == Some(party.port)).map(|offer| offer.step.process)
            };
            let port = &self.network[party.port];
            if party.quorum == Quorum::One {
                if !next_mover().is_some_and(|process| joined.insert(process)) {
                    return refuse(format!("no further process offers {}{}", port.name, port.suffix));
                }
                continue;
            }
            let able = self.offers(|edge| edge.port.as_ref().is_some_and(|own| own.port == party.port));
            for process in able.on_element(party.port, element).iter().map(|offer| offer.step.process) {
                if joined.insert(process) && next_mover() != Some(process) {
                    return refuse(format!("{} must take part, in its turn", self.network[process].name));
                }
            }
        }
        offers
            .next()
            .map_or(Ok(()), |extra| refuse(format!("{} is in no party", self.move_name(&extra.step))))
    }

    fn check_committed(&self, mut movers: impl Iterator<Item = ProcessId>) -> Result<(), Refusal> {
        match self.first_committed() {
            Some(process) if !movers.any(|mover| self.is_committed(mover)) => {
                let name = &self.network[process].name;
                Err(RefusalKind::Committed.because(format!("{name} is committed, and no such process moves")))
            }
            _ => Ok(()),
        }
    }
}
