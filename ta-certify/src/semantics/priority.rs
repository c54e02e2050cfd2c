//! Which candidates give way to which.

use ta_model::{InteractionId, ProcessId};

use crate::semantics::candidate::Team;
use crate::semantics::fault::Evaluated;
use crate::semantics::moment::{Moment, Outcome};
use crate::semantics::offer::Offers;
use crate::{Fault, FaultKind};

const SAMPLED_CANDIDATES: usize = 10_000;

/// All that priorities see of a candidate.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) interaction: Option<InteractionId>,
    level: i32,
    rank: i32,
}

/// The priority rules that apply in a state: for each interaction, those directly above it. It is
/// empty if the network has no rules.
pub(crate) struct Order(pub(crate) Vec<Vec<usize>>);

impl Order {
    /// A test for the standings that outrank `low`.
    pub(crate) fn above(&self, low: Standing) -> impl Fn(Standing) -> bool + use<> {
        let mut is_above = vec![false; self.0.len()];
        let mut waiting = low.interaction.and_then(|id| self.0.get(id.index())).cloned().unwrap_or_default();
        while let Some(next) = waiting.pop() {
            if !std::mem::replace(&mut is_above[next], true) {
                waiting.extend(&self.0[next]);
            }
        }
        move |high| {
            (high.level, high.rank) > (low.level, low.rank)
                || high.interaction.is_some_and(|id| is_above.get(id.index()) == Some(&true))
        }
    }

    /// An interaction on a cycle, if there is one.
    pub(crate) fn on_cycle(&self) -> Option<usize> {
        // Peel off whatever has nothing below it. The rest all have one of the rest below them.
        let mut below = vec![0; self.0.len()];
        self.0.iter().flatten().for_each(|high| below[*high] += 1);
        let mut lowest: Vec<_> = (0..below.len()).filter(|at| below[*at] == 0).collect();
        while let Some(low) = lowest.pop() {
            for &high in &self.0[low] {
                below[high] -= 1;
                lowest.extend((below[high] == 0).then_some(high));
            }
        }
        let rest: Vec<_> = (0..below.len()).filter(|at| below[*at] > 0).collect();
        let step_down = |high| rest.iter().copied().find(|low| self.0[*low].contains(&high));
        rest.iter().try_fold(*rest.first()?, |at, _| step_down(at))
    }
}

impl Moment<'_> {
    /// The standing of a candidate of these processes. There is no candidate of none.
    pub(crate) fn standing(
        &self,
        interaction: Option<InteractionId>,
        element: usize,
        processes: impl Iterator<Item = ProcessId>,
    ) -> Option<Standing> {
        let rank = processes.map(|process| self.network[process].rank).max()?;
        let level = interaction.map_or(0, |id| self.network[id].level_of(element));
        Some(Standing { interaction, level, rank })
    }

    pub(crate) fn order(&self) -> Evaluated<Order> {
        let (rules, interactions) = (self.network.priority_rules(), self.network.interactions());
        let mut order = Order(vec![Vec::new(); if rules.is_empty() { 0 } else { interactions.len() }]);
        for rule in rules {
            if self.machine(&rule.locals, &[]).holds(&rule.condition)? {
                order.0[rule.low.index()].push(rule.high.index());
            }
        }
        let Some(interaction) = order.on_cycle().map(|index| &interactions[index]) else { return Ok(order) };
        let message = format!("the priority rules put {} above itself", interaction.name);
        Err(Fault::new(FaultKind::PriorityCycle, message).within(interaction.span))
    }

    /// A team with a possible candidate that outranks `low`, as users know it.
    pub(crate) fn superior(&self, offers: &Offers, order: &Order, low: Standing) -> Option<String> {
        if !self.semantics.has_priorities {
            return None;
        }
        let outranks = order.above(low);
        let might_outrank = |id: InteractionId, element| {
            let level = self.network[id].level_of(element);
            outranks(Standing { interaction: Some(id), level, rank: self.semantics.highest_rank })
        };
        self.find_team(offers, might_outrank, |team| {
            (outranks(team.standing) && self.has_possible(team)).then(|| self.team_name(team))
        })
    }

    pub(crate) fn team_name(&self, team: &Team) -> String {
        let first = &team.members[0][0];
        match (team.standing.interaction, first.port()) {
            (Some(id), Some(port)) => {
                let subscripts = first.element.map(|element| self.network[port].subscripts(element));
                format!("the synchronisation on {}{}", self.network[id].name, subscripts.unwrap_or_default())
            }
            _ => format!("the edge {}", self.move_name(&first.step)),
        }
    }

    /// What makes this state faulty, if anything.
    pub(crate) fn fault(&self) -> Option<Box<Fault>> {
        let order = match self.order() {
            Ok(order) => order,
            Err(fault) => return Some(fault),
        };
        let offers = self.offers(|_| true);
        // Large teams are first only sampled, so that a sound one does not hide a fault in the next.
        [SAMPLED_CANDIDATES, usize::MAX].into_iter().find_map(|limit| {
            self.find_team(
                &offers,
                |_, _| true,
                |team| {
                    if team.has_faulty_guard() {
                        return team.search().find_map(|candidate| candidate.guard_fault());
                    }
                    let fault = |candidate| match self.fire(&candidate) {
                        Outcome::Fault(fault) => Some(fault),
                        _ => None,
                    };
                    let is_foremost = self.superior(&offers, &order, team.standing).is_none();
                    is_foremost.then(|| team.search().take(limit).find_map(fault))?
                },
            )
        })
    }
}
