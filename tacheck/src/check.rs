//! From the checker's answers to verdicts.
//!
//! The checker is fast and intricate, and the certifier slow and plain. So an answer that rests on a
//! run is believed only once the certifier has replayed that run.

#[cfg(feature = "cluster")]
mod distributed;
pub(crate) mod options;
mod reductions;

use ta_certify::{Fault, FaultKind, RefusalKind, Semantics};
use ta_checker::{Answer, Doubt};
use ta_model::{Diagnostic, Ending, Network, Property, Query, Run, Severity};

use crate::load::input::Format;
use crate::outcome::bounds;
use crate::{Model, Options, Outcome, Stats, Trace, Verdict};

impl Model {
    /// Answers one query. A query that does not fit this model gets [`Verdict::Error`].
    pub fn check(&self, query: &Query, options: &Options) -> Outcome {
        match query.validate(&self.network) {
            Ok(()) => self.decide(std::slice::from_ref(query), options).remove(0),
            Err(invalid) => Outcome::undecided(Verdict::Error, invalid),
        }
    }

    /// Answers several queries, in their order, as the iterator is advanced. The safety queries
    /// among them share an exploration where that is faster, which runs when the first is due.
    pub fn check_all(&self, queries: &[Query], options: &Options) -> impl Iterator<Item = Outcome> {
        let is_shared = |query: &&Query| {
            ta_checker::shares_exploration(query, &options.checker) && query.validate(&self.network).is_ok()
        };
        let explore = move || {
            let together: Vec<_> = queries.iter().filter(is_shared).cloned().collect();
            self.decide(&together, options).into_iter()
        };
        let mut shared = None;
        queries.iter().map(move |query| {
            match is_shared(&query).then(|| shared.get_or_insert_with(explore).next()).flatten() {
                Some(outcome) => outcome,
                None => self.check(query, options),
            }
        })
    }

    /// Puts valid queries to the zone engine.
    pub(crate) fn explore(&self, queries: &[Query], options: &Options) -> Vec<Outcome> {
        let found = ta_checker::check_all(&self.network, queries, &options.checker);
        queries.iter().zip(found).map(|(query, found)| self.judge(query, found, options)).collect()
    }

    pub(crate) fn judge(&self, query: &Query, found: ta_checker::Outcome, options: &Options) -> Outcome {
        let network = &self.network;
        let mut outcome = match &found.answer {
            answer @ (Answer::Satisfied | Answer::Violated) => {
                let holds = *answer == Answer::Satisfied;
                if holds == is_existential(query) {
                    confirm(network, query, found.run, Some(holds), options)
                } else {
                    Outcome::decided(holds)
                }
            }
            Answer::Fault => confirm(network, query, found.run, None, options),
            Answer::Values(values) => {
                Outcome { bounds: bounds::of(network, query, values), ..Outcome::decided(true) }
            }
            Answer::NoInitialState => self.without_initial_state(query),
            Answer::Inconclusive(doubt @ (Doubt::ValuesWithin(values) | Doubt::EndlessValues(values))) => {
                Outcome {
                    bounds: bounds::of(network, query, values),
                    ..Outcome::undecided(Verdict::Inconclusive, doubt)
                }
            }
            Answer::Inconclusive(doubt) => Outcome::undecided(Verdict::Inconclusive, doubt),
            Answer::Unsupported(what) => Outcome::undecided(Verdict::Unsupported, what),
            other => our_bug(&format!("the answer {other:?} is not understood")),
        };
        outcome.trace.iter_mut().for_each(|trace| trace.time_unit.clone_from(&self.time_unit));
        Outcome { stats: Stats::of(&found.stats), reductions: found.reductions, ..outcome }
    }

    /// In TChecker's semantics nothing is then reachable. Elsewhere it is a mistake in the model.
    fn without_initial_state(&self, query: &Query) -> Outcome {
        let semantics = Semantics::new(&self.network);
        let first = self.network.processes().iter().map(|process| process.initial[0]).collect();
        let Err(cause) = semantics.start(first) else {
            return our_bug("the search missed an initial state");
        };
        let message = format!("the model has no initial state: {cause}");
        if self.format != Some(Format::TChecker) {
            return Outcome::undecided(Verdict::Error, message);
        }
        Outcome {
            bounds: bounds::of(&self.network, query, &[]),
            diagnostics: vec![Diagnostic::new(Severity::Warning, message).with_help("nothing is reachable")],
            ..Outcome::decided(!is_existential(query))
        }
    }
}

/// Whether one run can show that the query holds. For the others, one run can show that it fails.
pub(crate) fn is_existential(query: &Query) -> bool {
    matches!(query.property, Property::Reachable(_) | Property::PotentiallyAlways(_) | Property::Recurrent(_))
}

/// Replays the run behind the claim that the query `holds` or not or, without such a claim, faults.
pub(crate) fn confirm(
    network: &Network,
    query: &Query,
    run: Option<Run>,
    holds: Option<bool>,
    options: &Options,
) -> Outcome {
    let Some(run) = run.filter(|run| (run.ending == Ending::Fault) == holds.is_none()) else {
        return our_bug("the search gave no run that fits its answer");
    };
    let replay = match ta_certify::replay(network, query, &run) {
        Ok(replay) => replay,
        Err(refusal) if refusal.kind == RefusalKind::Precision => {
            return Outcome::undecided(
                Verdict::Inconclusive,
                format!("the run found cannot be replayed: {refusal}"),
            );
        }
        Err(refusal) => return our_bug(&format!("the run found does not replay ({refusal})")),
    };
    let outcome = match (holds, &replay.fault) {
        (Some(holds), None) => Outcome::decided(holds),
        (None, Some(fault)) => faulted(network, fault),
        _ => return our_bug("the search and the replay disagree about a fault"),
    };
    Outcome {
        trace: (!options.omit_trace).then(|| Trace::new(network, run, &replay, options.checker.non_zeno)),
        ..outcome
    }
}

fn faulted(network: &Network, fault: &Fault) -> Outcome {
    let (verdict, severity) = match fault.kind {
        // The loop might still have ended, so the model is not known to be wrong.
        FaultKind::LoopLimit => (Verdict::Inconclusive, Severity::Warning),
        FaultKind::Unsupported => (Verdict::Unsupported, Severity::Unsupported),
        _ => (Verdict::Error, Severity::Error),
    };
    let place =
        network.position(fault.span).map(|position| Diagnostic::new(severity, &fault.message).at(position));
    Outcome { diagnostics: Vec::from_iter(place), ..Outcome::undecided(verdict, fault) }
}

fn our_bug(symptom: &str) -> Outcome {
    let reason = format!("{symptom}; this is a bug in tacheck, please report it with the model");
    Outcome::undecided(Verdict::Inconclusive, reason)
}

#[cfg(test)]
mod tests {
    use ta_model::LocationId;

    use super::*;
    use crate::TraceKind;

    /// What becomes of the claim that waiting for `delay` leads to a deadlock, which it does after 2.
    fn claim_deadlock(delay: Option<i64>, ending: Ending) -> Outcome {
        let text =
            "system:s\nevent:e\nclock:1:x\nprocess:P\nlocation:P:l{initial:}\nedge:P:l:l:e{provided:x<=2}";
        let model = Model::parse("m.tck", text).unwrap();
        let run = delay.map(|delay| {
            let mut run = Run::new(vec![LocationId::new(0)], ending);
            run.final_delay = delay.into();
            run
        });
        confirm(
            model.network(),
            &Query::deadlock_free(),
            run,
            Some(false),
            &Options::new().trace(TraceKind::None),
        )
    }

    #[test]
    fn a_verdict_is_believed_only_if_its_run_replays_even_when_no_trace_is_wanted() {
        assert_eq!(claim_deadlock(Some(3), Ending::Reached).verdict, Verdict::Violated);
        for (delay, ending) in [(Some(2), Ending::Reached), (Some(3), Ending::Fault), (None, Ending::Reached)]
        {
            let outcome = claim_deadlock(delay, ending);
            assert_eq!(outcome.verdict, Verdict::Inconclusive);
            assert!(outcome.reason.unwrap().contains("a bug in tacheck"));
        }
    }
}
