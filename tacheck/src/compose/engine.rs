//! From the answers of the compositional engine to verdicts.

use std::sync::Arc;
use std::time::Instant;

use ta_compose::Answer;
use ta_model::{Diagnostic, Ending, Query, Severity};

use super::{Composition, Engine, Method};
use crate::check::{confirm, is_existential};
use crate::{Model, Options, Outcome, Stats, Verdict};

impl Model {
    /// Answers valid queries that can share an exploration, or a single one.
    pub(crate) fn decide(&self, queries: &[Query], options: &Options) -> Vec<Outcome> {
        let compose = |query| {
            let found = ta_compose::check(&self.network, query, &options.for_composition());
            self.judge_composition(query, found, options)
        };
        match options.compose.engine {
            Engine::Auto => self.combine(queries, options),
            Engine::Zones => self.explore(queries, options),
            Engine::Compositional => queries.iter().map(compose).collect(),
        }
    }

    pub(super) fn judge_composition(
        &self,
        query: &Query,
        found: ta_compose::Outcome,
        options: &Options,
    ) -> Outcome {
        let (mut composition, start) = (Composition::of(&found, options), Instant::now());
        let mut outcome = match found.answer {
            Answer::Proved => {
                composition.covers_faults = Some(found.covers_faults);
                composition.invariants = options.compose.lists_invariants.then_some(found.invariants);
                let diagnostics = Vec::from_iter((!found.covers_faults).then(faults_are_open));
                Outcome { diagnostics, ..Outcome::decided(!is_existential(query)) }
            }
            Answer::Found(run) => {
                let holds = (run.ending != Ending::Fault).then_some(is_existential(query));
                let outcome = confirm(&self.network, query, Some(run), holds, options);
                composition.phases.push(("replay", start.elapsed()));
                outcome
            }
            Answer::Candidates(candidates) => {
                composition.candidates = candidates;
                let reason = "the invariants do not rule out every bad state, and no run to one was found";
                Outcome::undecided(Verdict::Inconclusive, reason)
            }
            Answer::Halted(halt) => Outcome::undecided(Verdict::Inconclusive, halt),
            Answer::Unsupported(what) => Outcome::undecided(Verdict::Unsupported, what),
            other => Outcome::undecided(Verdict::Inconclusive, format!("{other:?}")),
        };
        outcome.trace.iter_mut().for_each(|trace| trace.time_unit.clone_from(&self.time_unit));
        outcome.stats =
            Stats { elapsed: composition.phases.iter().map(|phase| phase.1).sum(), ..Stats::default() };
        outcome.composition = (outcome.verdict != Verdict::Unsupported).then_some(composition);
        outcome
    }
}

fn faults_are_open() -> Diagnostic {
    Diagnostic::new(
        Severity::Warning,
        "the proof does not cover run-time faults, such as a value out of range",
    )
    .with_help("--engine zones looks for them too")
}

impl Options {
    pub(crate) fn for_composition(&self) -> ta_compose::Options {
        let (mut options, own) = (ta_compose::Options::default(), &self.compose);
        options.method = match own.method {
            Method::Refinement => ta_compose::Method::Refinement,
            Method::Enumeration => ta_compose::Method::Enumeration,
            Method::PositiveMapping => ta_compose::Method::PositiveMapping,
            Method::FixedPoint => ta_compose::Method::FixedPoint,
            Method::IncrementalPositiveMapping => ta_compose::Method::IncrementalPositiveMapping,
            Method::IncrementalFixedPoint => ta_compose::Method::IncrementalFixedPoint,
        };
        (options.increments, options.assumptions) = (own.increments.clone(), own.assumptions.clone());
        (options.lists_invariants, options.reductions) = (own.lists_invariants, self.checker.reductions);
        (options.deadline, options.memory_limit) = (self.checker.deadline, self.checker.memory_limit);
        options.cancel = Arc::clone(&self.checker.cancel);
        options
    }
}

impl Composition {
    fn of(found: &ta_compose::Outcome, options: &Options) -> Self {
        let mut assumptions: Vec<_> =
            options.compose.assumptions.iter().map(|own| own.text.clone()).collect();
        assumptions.dedup();
        let counts = vec![
            ("components", found.size.components),
            ("component types", found.size.types),
            ("places", found.size.places),
            ("interactions", found.size.interactions),
            ("linear invariants", found.size.linear_invariants),
            ("traps", found.size.traps),
            ("diagram nodes", found.size.diagram_nodes),
        ];
        let phases = found.phases.iter().map(|phase| (phase.name, phase.elapsed)).collect();
        Self { method: options.compose.method, assumptions, counts, phases, ..Self::default() }
    }
}
