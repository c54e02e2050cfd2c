//! Checking a run: that each step is legal, and that the whole shows what its query needs.

mod claim;
mod history;

use ta_model::{Ending, Network, Query, Run, Time};

use self::claim::Claim;
pub use self::history::History;
use crate::{Fault, Refusal, RefusalKind, Semantics, State};

/// A run that has been checked, with its states.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The initial state, and the one after each step.
    pub states: History,
    /// The state after the final delay.
    pub last: State,
    /// What faults there, if the run ends in [`Ending::Fault`].
    pub fault: Option<Fault>,
    /// Whether `last` is a deadlock. It is looked into only if the query mentions deadlock or the run
    /// ends in [`Ending::Stuck`], and is false otherwise.
    pub is_deadlock: bool,
    /// Whether the run ends in a loop whose delays are all 0.
    pub loop_takes_no_time: bool,
}

/// Checks that `run` is a run of `network`, and that it witnesses or refutes `query` as its ending says.
///
/// Of a loop, one lap is checked, and that the locations and variables return. That the clocks allow
/// endlessly many more laps is not.
pub fn replay(network: &Network, query: &Query, run: &Run) -> Result<Replay, Refusal> {
    replay_while(network, query, run, &|| Ok(()))
}

/// [`replay`], which asks before each step whether to go on.
pub(crate) fn replay_while<E: From<Refusal>>(
    network: &Network,
    query: &Query,
    run: &Run,
    go_on: &dyn Fn() -> Result<(), E>,
) -> Result<Replay, E> {
    query.validate(network).map_err(|invalid| RefusalKind::Query.because(invalid.to_string()))?;
    let semantics = Semantics::new(network);
    let mut claim = Claim::new(&semantics, query, run)?;
    let mut state = match semantics.start(run.initial.clone()) {
        Err(Refusal { fault: Some(fault), .. }) if claims_fault_at_once(run) => {
            return Ok(faulty_start(State::new(network, run.initial.clone()), *fault));
        }
        start => start?,
    };

    let mut states = History::new(state.clone());
    for (index, step) in run.steps.iter().enumerate() {
        go_on()?;
        let mut take_step = || {
            if step.delay == Time::ZERO && semantics.only_moves(&step.transition) {
                claim.follow(index, &state, step.delay)?;
                semantics.take_in_place(&mut state, &step.transition)?;
                states.push_moves(&step.transition, &state);
                return Ok(());
            }
            let waited = semantics.delay(&state, step.delay)?;
            claim.follow(index, &state, step.delay)?;
            let next = semantics.take(&waited, &step.transition)?;
            states.push(step.delay, &waited, &next);
            state = next;
            Ok(())
        };
        take_step().map_err(|refusal| Refusal { step: Some(index), ..refusal })?;
    }
    let last = semantics.delay(&state, run.final_delay)?;
    claim.follow(run.steps.len(), &state, run.final_delay)?;
    let fault = claim.conclude(&last)?;

    let asks_for_deadlock = query.property.predicates().iter().any(|each| each.mentions_deadlock());
    let is_deadlock = (asks_for_deadlock || run.ending == Ending::Stuck) && semantics.is_deadlock(&last);
    let loop_takes_no_time = matches!(run.ending, Ending::Loop(first)
        if run.steps[first..].iter().all(|step| step.delay == Time::ZERO));
    Ok(Replay { states, last, fault, is_deadlock, loop_takes_no_time })
}

fn claims_fault_at_once(run: &Run) -> bool {
    run.ending == Ending::Fault && run.steps.is_empty() && run.final_delay == Time::ZERO
}

fn faulty_start(last: State, fault: Fault) -> Replay {
    let states = History::new(last.clone());
    Replay { states, last, fault: Some(fault), is_deadlock: false, loop_takes_no_time: false }
}
