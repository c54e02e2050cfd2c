//! From a query to its answer.

use std::thread;

use ta_certify::Semantics;
use ta_certify::abstraction::{Literal, Obligation, Question, Stopped};
use ta_model::{Ending, Network, Property, Query, Run};

use crate::confirm::Seeker;
use crate::outcome::Stopwatch;
use crate::prover::Prover;
use crate::{Answer, Method, Options, Outcome, Size, wording};

/// How many states the search for a candidate may visit while stronger invariants are still at hand.
const FIRST_EFFORT: usize = 100;
/// Operations on a diagram recurse once for each of its variables.
const STACK_PER_LOCATION: usize = 16 << 10;

/// Whether a query is of a kind that [`check`] can answer: `A[]` or `E<>`.
pub fn is_within_reach(query: &Query) -> bool {
    Question::goal(query).is_some()
}

/// Answers one query.
pub fn check(network: &Network, query: &Query, options: &Options) -> Outcome {
    let work = || {
        let (mut outcome, mut stopwatch) = (Outcome::of(Answer::Proved), Stopwatch::start());
        let question = Question { query, assumptions: &options.assumptions, slices: options.reductions };
        let pulse = || options.pulse();
        let decide = |obligation: Obligation| {
            stopwatch.charge("component invariants");
            let mut prover = Prover::new(obligation, options, &pulse, &mut stopwatch);
            let answer = decide(network, query, &mut prover, &mut outcome);
            (outcome.size, outcome.proof) = (prover.size(), prover.proof);
            answer
        };
        let answer = match obstacle(network, query, options) {
            Some(answer) => Ok(answer),
            None => Obligation::with(network, question, &pulse, decide).flatten(),
        };
        let answer = answer.unwrap_or_else(|Stopped| {
            stopwatch.charge("unfinished");
            Answer::Halted(options.halt())
        });
        Outcome { answer, phases: stopwatch.phases, ..outcome }
    };
    if matches!(options.method, Method::Refinement | Method::Enumeration) {
        return work();
    }
    let locations: usize = network.processes().iter().map(|process| process.locations.len()).sum();
    let worker = thread::Builder::new().stack_size((64 << 20) + STACK_PER_LOCATION * locations);
    thread::scope(|scope| match worker.spawn_scoped(scope, work) {
        Ok(handle) => handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => Outcome::of(Answer::Halted(crate::Halt::MemoryLimit)),
    })
}

impl Outcome {
    fn of(answer: Answer) -> Self {
        Self {
            answer,
            covers_faults: false,
            invariants: Vec::new(),
            size: Size::default(),
            phases: Vec::new(),
            proof: Default::default(),
        }
    }
}

/// The answer, if there is nothing to prove.
fn obstacle(network: &Network, query: &Query, options: &Options) -> Option<Answer> {
    let refuse = |why: &str| Some(Answer::Unsupported(why.to_owned()));
    if let Some(invalid) =
        options.assumptions.iter().chain([query]).find_map(|own| own.validate(network).err())
    {
        return refuse(&invalid.to_string());
    }
    if !is_within_reach(query) {
        return refuse("the compositional engine answers only `A[]` and `E<>` queries");
    }
    if !options.assumptions.iter().all(|own| matches!(own.property, Property::Invariant(_))) {
        return refuse("an assumption must be an `A[]` query");
    }
    if options.increments.iter().flatten().any(|process| process.index() >= network.processes().len()) {
        return refuse("an increment names a process that does not exist");
    }
    let semantics = Semantics::new(network);
    let first: Vec<_> = network.processes().iter().map(|process| process.initial[0]).collect();
    match semantics.start(first.clone()) {
        Err(refusal) if refusal.fault.is_some() => Some(Answer::Found(Run::new(first, Ending::Fault))),
        Err(refusal) if semantics.initial_states().next().is_none() => {
            refuse(&format!("the model has no initial state: {refusal}"))
        }
        _ => None,
    }
}

fn decide(
    network: &Network,
    query: &Query,
    prover: &mut Prover,
    outcome: &mut Outcome,
) -> Result<Answer, Stopped> {
    let (net, options, bad) = (prover.obligation.net, prover.options, prover.obligation.bad);
    prover.add_first_invariants()?;
    let (mut solver, mut candidates, mut seeker) = (prover.solver(bad), Vec::new(), None);
    while candidates.len() < options.candidates.max(1)
        && let Some(marking) = prover.candidate(&mut solver)?
    {
        let has_reserve = prover.can_add_history();
        if options.effort > 0 {
            let seeker = seeker.get_or_insert_with(|| Seeker::new(network, net, query, prover.pulse));
            let run = seeker.run_to(
                &marking,
                if has_reserve { options.effort.min(FIRST_EFFORT) } else { options.effort },
            );
            prover.stopwatch.charge("guided search");
            if let Some(run) = run? {
                return Ok(Answer::Found(run));
            }
        }
        if has_reserve {
            prover.add_history()?;
        } else {
            candidates.push(marking.iter().map(|place| wording::place(network, net, *place)).collect());
            solver.add_clause(marking.iter().map(|place| !Literal::place(*place)));
        }
    }
    if !candidates.is_empty() {
        return Ok(Answer::Candidates(candidates));
    }
    drop(solver);
    if options.lists_invariants {
        outcome.invariants =
            prover.core()?.into_iter().map(|fact| wording::fact(network, prover, fact)).collect();
    }
    outcome.covers_faults = prover.excludes_faults().unwrap_or(false);
    Ok(Answer::Proved)
}
