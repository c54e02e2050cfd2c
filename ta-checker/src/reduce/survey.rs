//! The effects of every piece of code in a network, which all the reductions start from.

use ta_model::{Edge, Interaction, Measure, Network, PortId, Predicate, Property, Query, Quorum};

use super::trial::{Cells, Effects, Trial};
use crate::analysis::Ranges;

/// The steps of the interpreter that a network is worth, about a tenth of a second.
const BUDGET: usize = 3_000_000;
const MOST_EDGES: usize = 20_000;

/// An edge, in the order of [`Program::edges`](crate::program::Program::edges).
pub(crate) struct Action<'a> {
    pub(crate) process: usize,
    pub(crate) edge: &'a Edge,
    /// The guard and the indices of the port.
    pub(crate) guard: Effects,
    pub(crate) update: Effects,
}

/// What the code that runs before a port's updates, in any transition that has them, may and must write.
#[derive(Clone, Default)]
pub(crate) struct Prelude {
    pub(crate) possible: Cells,
    pub(crate) certain: Cells,
}

pub(crate) struct Survey<'a> {
    pub(crate) ranges: &'a Ranges<'a>,
    pub(crate) network: &'a Network,
    pub(crate) actions: Vec<Action<'a>>,
    /// By process and location.
    pub(crate) invariants: Vec<Vec<Effects>>,
    /// For each interaction, its guard and its transfer.
    pub(crate) interactions: Vec<[Effects; 2]>,
    /// For each port, the numbers of the actions that offer it.
    pub(crate) offers: Vec<Vec<usize>>,
    /// For each port, the interactions in which it is a party.
    parties: Vec<Vec<usize>>,
    preludes: Vec<Prelude>,
    /// What the queries and the priority rules read.
    pub(crate) watched: Cells,
}

impl<'a> Survey<'a> {
    /// `None` if the network is too large for it.
    pub(crate) fn of(ranges: &'a Ranges<'a>, queries: &[&Query]) -> Option<Self> {
        let (network, mut trial) = (ranges.network(), Trial::new(ranges, BUDGET));
        let processes = network.processes().iter();
        let edges = processes
            .clone()
            .enumerate()
            .flat_map(|(number, process)| process.edges.iter().map(move |edge| (number, edge)));
        if edges.clone().count() > MOST_EDGES {
            return None;
        }
        let mut survey = Self {
            ranges,
            network,
            actions: edges
                .map(|(process, edge)| Action::of(&mut trial, process, edge, &[], |_| edge.port.is_some()))
                .collect(),
            invariants: Vec::new(),
            interactions: Vec::new(),
            offers: vec![Vec::new(); network.ports().len()],
            parties: vec![Vec::new(); network.ports().len()],
            preludes: Vec::new(),
            watched: watched(&mut trial, network, queries),
        };
        for process in processes {
            let invariants = process.locations.iter().map(|location| {
                trial.begin(&location.locals, []);
                trial.guard(&location.invariant);
                trial.finish()
            });
            survey.invariants.push(invariants.collect());
        }
        for (number, interaction) in network.interactions().iter().enumerate() {
            interaction.parties.iter().for_each(|party| survey.parties[party.port.index()].push(number));
            trial.begin(&interaction.locals, []);
            trial.guard(&interaction.guard);
            let guard = trial.finish();
            trial.block(&interaction.transfer);
            survey.interactions.push([guard, trial.finish()]);
        }
        for (number, action) in survey.actions.iter().enumerate() {
            action.edge.port.iter().for_each(|offer| survey.offers[offer.port.index()].push(number));
        }
        survey.preludes = survey.find_preludes();

        // So far no guard has vouched for an update that another may run before. Most can.
        for number in 0..survey.actions.len() {
            let Action { process, edge, ref guard, .. } = survey.actions[number];
            if let Some(prelude) =
                survey.prelude(edge).filter(|_| !guard.reads.is_empty() && !edge.update.is_empty())
            {
                survey.actions[number] =
                    Action::of(&mut trial, process, edge, &[], |cell| prelude.possible.contains(&cell));
            }
        }
        (!trial.is_exhausted()).then_some(survey)
    }

    pub(crate) fn prelude(&self, edge: &Edge) -> Option<&Prelude> {
        edge.port.as_ref().map(|offer| &self.preludes[offer.port.index()])
    }

    /// The cells of the variables. Locations come before them, and clocks after.
    pub(crate) fn variables(&self) -> std::ops::Range<usize> {
        let first = self.network.processes().len();
        first..first + self.network.variables().len()
    }

    /// The effects of all the network's code.
    pub(crate) fn all_effects(&self) -> impl Iterator<Item = &Effects> {
        let of_edges = self.actions.iter().flat_map(|action| [&action.guard, &action.update]);
        of_edges.chain(self.invariants.iter().flatten()).chain(self.interactions.iter().flatten())
    }

    /// The numbers of the interactions that an action can take part in.
    fn joined(&self, action: &Action) -> &[usize] {
        action.edge.port.as_ref().map_or(&[], |offer| &self.parties[offer.port.index()])
    }

    pub(crate) fn interactions_of(&self, action: &Action) -> impl Iterator<Item = &Interaction> {
        self.joined(action).iter().map(|number| &self.network.interactions()[*number])
    }

    /// The actions that offer a port.
    pub(crate) fn offering(&self, port: PortId) -> impl Iterator<Item = &Action<'a>> + Clone {
        self.offers[port.index()].iter().map(|number| &self.actions[*number])
    }

    pub(crate) fn actions_of(&self, process: usize) -> &[Action<'a>] {
        let first = self.actions.partition_point(|action| action.process < process);
        &self.actions[first..][..self.network.processes()[process].edges.len()]
    }

    /// The guard and update of an action, and the code of the interactions that it can take part in.
    pub(crate) fn with_interactions<'s>(&'s self, action: &'s Action) -> impl Iterator<Item = &'s Effects> {
        let shared = self.joined(action).iter().flat_map(|number| &self.interactions[*number]);
        [&action.guard, &action.update].into_iter().chain(shared)
    }

    /// The effects of the code that each process has a part in, with that process.
    pub(crate) fn by_process(&self) -> impl Iterator<Item = (usize, &Effects)> {
        let of_actions = self
            .actions
            .iter()
            .flat_map(|action| self.with_interactions(action).map(|effects| (action.process, effects)));
        let of_invariants = self
            .invariants
            .iter()
            .enumerate()
            .flat_map(|(process, all)| all.iter().map(move |effects| (process, effects)));
        of_actions.chain(of_invariants)
    }

    fn find_preludes(&self) -> Vec<Prelude> {
        let by_port: Vec<_> = self.offers.iter().map(|offers| self.summary(offers)).collect();
        let mut preludes = vec![None::<Prelude>; by_port.len()];
        for (interaction, [_, transfer]) in self.network.interactions().iter().zip(&self.interactions) {
            let mut before = Prelude { possible: transfer.writes.clone(), certain: transfer.certain.clone() };
            for party in &interaction.parties {
                let own = &by_port[party.port.index()];
                if party.quorum != Quorum::One {
                    before.possible.extend(&own.possible);
                }
                let prelude = preludes[party.port.index()].get_or_insert_with(|| before.clone());
                prelude.possible.extend(&before.possible);
                prelude.certain.retain(|cell| before.certain.contains(cell));
                before.possible.extend(&own.possible);
                before.certain.extend(own.certain.iter().filter(|_| party.quorum == Quorum::One));
            }
        }
        preludes.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// What one of these actions may write, and what each of them must.
    fn summary(&self, actions: &[usize]) -> Prelude {
        let updates = actions.iter().map(|number| &self.actions[*number].update);
        let finishing = updates.clone().filter(|update| update.after.is_some());
        Prelude {
            possible: updates.flat_map(|update| &update.writes).copied().collect(),
            certain: finishing
                .map(|update| update.certain.clone())
                .reduce(|a, b| &a & &b)
                .unwrap_or_default(),
        }
    }
}

impl<'a> Action<'a> {
    /// Tries an edge where the `known` cells have these values. `is_disturbed` names the cells that may
    /// change between its guard and its update.
    pub(crate) fn of(
        trial: &mut Trial,
        process: usize,
        edge: &'a Edge,
        known: &[(usize, i32)],
        is_disturbed: impl Fn(usize) -> bool,
    ) -> Self {
        trial.begin(&edge.locals, known.iter().copied());
        trial.guard(&edge.guard);
        edge.port.iter().for_each(|offer| trial.offer(offer));
        let guard = trial.finish();
        trial.forget(is_disturbed);
        trial.block(&edge.update);
        Self { process, edge, guard, update: trial.finish() }
    }
}

fn watched(trial: &mut Trial, network: &Network, queries: &[&Query]) -> Cells {
    let mut cells = Cells::new();
    let mut read = |locals, code: &dyn Fn(&mut Trial)| {
        trial.begin(locals, []);
        code(trial);
        cells.append(&mut trial.finish().reads);
    };
    network
        .priority_rules()
        .iter()
        .for_each(|rule| read(&rule.locals, &|trial| _ = trial.value(&rule.condition)));
    for Query { property, locals, .. } in queries {
        for predicate in property.predicates() {
            predicate.walk(&mut |part| match part {
                Predicate::Data(condition) => read(locals, &|trial| _ = trial.value(condition)),
                Predicate::Clock(constraint) => read(locals, &|trial| trial.constraint(constraint)),
                _ => {}
            });
        }
        match property {
            Property::Recurrent(condition) => read(locals, &|trial| _ = trial.value(condition)),
            Property::Values(_, _, measures) => measures.iter().for_each(|measure| match measure {
                Measure::Integer(value) => read(locals, &|trial| _ = trial.value(value)),
                Measure::Clock(clock) => read(locals, &|trial| _ = trial.read(clock, 1)),
                _ => {}
            }),
            _ => {}
        }
    }
    cells
}
