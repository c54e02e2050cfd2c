//! Which process can keep track of which part of the state.
//!
//! A process *owns* a slot that changes only when it moves: its location, what only its edges write,
//! and variables that are written by interactions which cannot fire without it. To everybody else the
//! slot may hold any value of its domain.

use std::collections::BTreeSet;

use ta_model::{Edge, Interaction, Network, PortId, Process, Quorum};

use super::footprint::{Footprint, Survey};
use super::obligation::Question;
use super::range::Range;

/// How many processes do something.
#[derive(Clone, Copy, Default, PartialEq)]
enum Who {
    #[default]
    Nobody,
    Only(usize),
    Several,
}

impl Who {
    fn add(&mut self, process: usize) {
        *self = if self.is_at_most(process) { Self::Only(process) } else { Self::Several };
    }

    fn is_at_most(self, process: usize) -> bool {
        self == Self::Nobody || self == Self::Only(process)
    }

    fn only(self) -> Option<usize> {
        if let Self::Only(process) = self { Some(process) } else { None }
    }
}

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) domain: Range,
    pub(super) initial: i32,
    writers: Who,
    /// Whose guards and invariants name it. Those of interactions and questions count as several.
    testers: Who,
    invariants: Who,
    /// Whether it is left out of the state, as by the zone engine.
    pub(super) is_sliced: bool,
}

impl Slot {
    pub(super) fn owner(&self) -> Option<usize> {
        self.writers.only().filter(|_| !self.is_sliced)
    }

    /// Its values, as far as anybody but its owner knows.
    pub(super) fn background(&self) -> Range {
        if self.writers == Who::Nobody { self.initial.into() } else { self.domain }
    }

    /// Whether it is tested where its owner alone cannot decide the test.
    pub(super) fn is_observed(&self) -> bool {
        self.testers == Who::Several
    }
}

pub(super) struct Scope<'a> {
    pub(super) network: &'a Network,
    pub(super) survey: Survey<'a>,
    pub(super) constants: Vec<i32>,
    pub(super) slots: Vec<Slot>,
    /// For each process, the slots that its code names and its location, ascending.
    pub(super) named: Vec<Vec<usize>>,
    /// For each port, the processes that have an edge on it.
    pub(super) offerers: Vec<BTreeSet<usize>>,
    /// For each port, the slots that its interactions may write before its edges run.
    pub(super) inputs: Vec<BTreeSet<usize>>,
    pub(super) has_stopwatches: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(network: &'a Network, question: &Question) -> Self {
        let mut scope = Self {
            network,
            survey: Survey::new(network),
            constants: network.constants().initial_values(),
            slots: slots(network),
            named: Vec::new(),
            offerers: vec![BTreeSet::new(); network.ports().len()],
            inputs: vec![BTreeSet::new(); network.ports().len()],
            has_stopwatches: false,
        };
        network
            .processes()
            .iter()
            .enumerate()
            .for_each(|(number, process)| scope.add_process(number, process));
        network.interactions().iter().for_each(|interaction| scope.add_interaction(interaction));
        let mut asked = Footprint::default();
        question.predicates().for_each(|(predicate, _)| scope.survey.add_predicate(predicate, &mut asked));
        scope.observe(&asked);
        (0..network.processes().len()).for_each(|process| scope.settle(process));
        for (cells, variable) in network.variables().variables() {
            for slot in &mut scope.slots[cells] {
                slot.is_sliced = question.slices && variable.sliceable && slot.testers == Who::Nobody;
            }
        }
        scope
    }

    /// Whether taking an edge can break the invariant of another process.
    pub(super) fn disturbs(&self, process: usize, edge: &Edge) -> bool {
        let written = self.survey.block(&edge.update).written;
        let mut changed = written.iter().chain([self.survey.first_location() + process]);
        changed.any(|slot| !self.slots[slot].invariants.is_at_most(process))
    }

    /// Whether the transfer of an interaction can break an invariant.
    pub(super) fn transfer_disturbs(&self, interaction: &Interaction) -> bool {
        let written = self.survey.block(&interaction.transfer).written;
        written.iter().any(|slot| self.slots[slot].invariants != Who::Nobody)
    }

    fn add_process(&mut self, number: usize, process: &Process) {
        let (mut all, location) = (Footprint::default(), self.survey.first_location() + number);
        process.locations.iter().for_each(|at| self.survey.add_guard(&at.invariant, &mut all));
        all.named.iter().for_each(|slot| self.slots[slot].invariants.add(number));
        for edge in &process.edges {
            self.survey.add_guard(&edge.guard, &mut all);
            if let Some(offered) = &edge.port {
                self.offerers[offered.port.index()].insert(number);
                offered.indices.iter().for_each(|index| self.survey.add_expr(index, &mut all));
            }
        }
        all.named.iter().for_each(|slot| self.slots[slot].testers.add(number));
        process.edges.iter().for_each(|edge| all.include(&self.survey.block(&edge.update)));
        all.written.iter().chain([location]).for_each(|slot| self.slots[slot].writers.add(number));
        for clock in all.stopped.iter() {
            (self.slots[clock].writers, self.has_stopwatches) = (Who::Several, true);
        }
        let named: BTreeSet<_> = all.named.iter().chain([location]).collect();
        self.named.push(named.into_iter().collect());
    }

    fn add_interaction(&mut self, interaction: &Interaction) {
        let mut tested = Footprint::default();
        self.survey.add_guard(&interaction.guard, &mut tested);
        self.observe(&tested);
        for slot in self.survey.block(&interaction.transfer).written.iter() {
            let variable = self.network.variables().variable_at(slot);
            let declarer =
                variable.as_ref().and_then(|(_, variable)| variable.owner).map(|owner| owner.index());
            let keeper = self.slots[slot].writers.only().or(declarer).filter(|_| variable.is_some());
            match keeper.and_then(|keeper| Some((keeper, self.sure_port(interaction, keeper)?))) {
                Some((keeper, port)) => {
                    self.slots[slot].writers.add(keeper);
                    self.inputs[port.index()].insert(slot);
                }
                None => self.slots[slot].writers = Who::Several,
            }
        }
    }

    /// A port on which `process` takes part whenever `interaction` fires.
    fn sure_port(&self, interaction: &Interaction, process: usize) -> Option<PortId> {
        let required = interaction.parties.iter().filter(|party| party.quorum == Quorum::One);
        required.map(|party| party.port).find(|port| self.offerers[port.index()].iter().eq([&process]))
    }

    fn observe(&mut self, footprint: &Footprint) {
        footprint.named.iter().for_each(|slot| self.slots[slot].testers = Who::Several);
    }

    /// Gives a process the clocks that nobody sets, and notes the guards that it cannot decide alone.
    fn settle(&mut self, process: usize) {
        let first_clock = self.survey.first_clock();
        for &slot in self.named[process].iter().filter(|slot| **slot >= first_clock) {
            if self.slots[slot].writers == Who::Nobody {
                self.slots[slot].writers = Who::Only(process);
            }
        }
        for edge in &self.network.processes()[process].edges {
            let mut tested = Footprint::default();
            self.survey.add_guard(&edge.guard, &mut tested);
            let is_foreign =
                |slot: usize| slot < first_clock && !self.slots[slot].writers.is_at_most(process);
            if tested.named.iter().any(is_foreign) {
                self.observe(&tested);
            }
        }
    }
}

fn slots(network: &Network) -> Vec<Slot> {
    let cells = |layout: &ta_model::Layout| -> Vec<_> {
        layout.domains().iter().map(|domain| Range::from(*domain)).zip(layout.initial_values()).collect()
    };
    let locations =
        network.processes().iter().map(|own| (Range { min: 0, max: own.locations.len() as i32 - 1 }, 0));
    let all = cells(network.variables()).into_iter().chain(locations).chain(cells(network.clocks()));
    let [writers, testers, invariants] = [Who::Nobody; 3];
    all.map(|(domain, initial)| Slot { domain, initial, writers, testers, invariants, is_sliced: false })
        .collect()
}
