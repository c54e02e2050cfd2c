//! What a symmetry must respect beyond the text of the model.

use rustc_hash::FxHashMap;
use ta_model::{Domain, Quorum};

use super::Encoder;
use super::terms::{Name, Term};
use crate::analysis::Interval;
use crate::reduce::thinning::Thinning;

impl Encoder<'_> {
    /// How each cell is stored, which a symmetry must respect as well.
    pub(super) fn state(&mut self, thinning: &Thinning, is_kept: &[bool]) -> Term {
        let (variables, network) = (self.survey.variables(), self.survey.network);
        let mut parts = self.sorts.declarations(&mut self.terms);
        for (cell, (sort, fixed)) in variables.clone().zip(self.variables.clone()) {
            let Interval { min, max } = self.survey.ranges.variables()[cell - variables.start];
            if fixed.is_none() {
                let domains = [
                    network.variables().domains()[cell - variables.start],
                    Domain::integers(min as i32, max as i32),
                ];
                let own = [
                    self.terms.name(Name::Cell(cell)),
                    self.domain(sort, domains[0]),
                    self.domain(sort, domains[1]),
                ];
                parts.push(self.terms.list("variable", is_kept[cell].into(), own));
            }
        }
        for clock in variables.end..variables.end + network.clocks().len() {
            let own = [self.terms.name(Name::Cell(clock))];
            parts.push(self.terms.list("clock", 0, own));
        }
        let initial = network.variables().initial_values();
        let looked_up = thinning.derived.iter().map(|derived| (derived.cell, derived.values.clone()));
        for (cell, values) in looked_up
            .chain(thinning.blanked_cells().map(|cell| (cell, vec![initial[cell - variables.start]])))
        {
            let mut own = vec![self.terms.name(Name::Cell(cell))];
            own.extend(
                values
                    .into_iter()
                    .map(|value| self.constant(self.variables[cell - variables.start].0, value)),
            );
            parts.push(self.terms.list("given", 0, own));
        }
        self.terms.bag("state", parts)
    }

    /// The processes whose order matters: receivers of a broadcast whose updates interfere, and those
    /// with invariants if one of these may fault where another fails.
    pub(super) fn ordered_processes(&mut self) -> Term {
        let (survey, mut ordered) = (self.survey, Vec::new());
        let parties = survey.network.interactions().iter().flat_map(|interaction| &interaction.parties);
        for party in parties.filter(|party| party.quorum != Quorum::One) {
            let receivers = survey.offering(party.port);
            let mut writers = FxHashMap::default();
            let written = receivers
                .clone()
                .flat_map(|action| action.update.writes.iter().map(|cell| (*cell, action.process)));
            written.for_each(|(cell, process)| _ = writers.insert(cell, process));
            let interferes = receivers.clone().any(|action| {
                action
                    .update
                    .reads
                    .iter()
                    .chain(&action.update.writes)
                    .any(|cell| writers.get(cell).is_some_and(|writer| *writer != action.process))
            });
            ordered.extend(receivers.filter(|_| interferes).map(|action| action.process));
        }
        if survey.invariants.iter().flatten().any(|effects| effects.may_fault) {
            let processes = survey.network.processes().iter().enumerate();
            let bounded = processes
                .filter(|(_, process)| process.locations.iter().any(|at| !at.invariant.conjuncts.is_empty()));
            ordered.extend(bounded.map(|(number, _)| number));
        }
        let parts: Vec<_> = ordered.into_iter().map(|process| self.terms.name(Name::Cell(process))).collect();
        self.terms.list("ordered", 0, parts)
    }
}
