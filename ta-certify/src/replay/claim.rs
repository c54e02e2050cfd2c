//! What a run must show, given its query and its ending.

use ta_model::{Ending, Expr, Predicate, Property, Query, Run, Time};

use crate::semantics::delay::{Stretch, sweep};
use crate::semantics::moment::Moment;
use crate::{Fault, Refusal, RefusalKind, Semantics, State};

/// A number of steps, and a delay after them.
type Instant = (usize, Time);

/// A predicate and the truth value that it must have.
type Demand<'a> = (&'a Predicate, bool);

enum Goal<'a> {
    Fault,
    Reach(Demand<'a>),
    /// A maximal path that meets the demand at every moment from this one on.
    Stay(Demand<'a>, Instant),
    /// A loop that enters a state with this condition.
    Recur(&'a Expr),
}

pub(super) struct Claim<'a> {
    semantics: &'a Semantics<'a>,
    query: &'a Query,
    run: &'a Run,
    goal: Goal<'a>,
    loop_start: Option<State>,
    has_recurred: bool,
}

fn require(holds: bool, otherwise: &str) -> Result<(), Refusal> {
    RefusalKind::Ending.unless(holds, otherwise)
}

impl<'a> Claim<'a> {
    pub(super) fn new(semantics: &'a Semantics<'a>, query: &'a Query, run: &'a Run) -> Result<Self, Refusal> {
        if let Ending::Loop(first) = run.ending {
            require(first < run.steps.len(), "the loop has no transition")?;
        }
        let is_maximal = matches!(run.ending, Ending::Loop(_) | Ending::Stuck | Ending::EndlessDelay);
        let start = (0, Time::ZERO);
        let goal = match (&query.property, run.ending) {
            (_, Ending::Fault) => Goal::Fault,
            (Property::Reachable(p) | Property::Values(_, p, _), Ending::Reached) => Goal::Reach((p, true)),
            (Property::Invariant(p), Ending::Reached) => Goal::Reach((p, false)),
            (Property::PotentiallyAlways(p), _) if is_maximal => Goal::Stay((p, true), start),
            (Property::Inevitable(p), _) if is_maximal => Goal::Stay((p, false), start),
            (Property::LeadsTo(_, q), _) if is_maximal => Goal::Stay((q, false), start_of_avoidance(run)?),
            (Property::Recurrent(condition), Ending::Loop(_)) => Goal::Recur(condition),
            _ => return Err(RefusalKind::Ending.because("such an ending says nothing about such a query")),
        };
        Ok(Self { semantics, query, run, goal, loop_start: None, has_recurred: false })
    }

    /// Checks the state after `steps` steps, and the permitted delay that the run spends there.
    pub(super) fn follow(&mut self, steps: usize, state: &State, delay: Time) -> Result<(), Refusal> {
        if let Ending::Loop(first) = self.run.ending {
            self.follow_loop(first, steps, state)?;
        }
        let Goal::Stay(demand, (first_steps, first_delay)) = self.goal else { return Ok(()) };
        if let (Property::LeadsTo(p, _), Some((premise_steps, after))) =
            (&self.query.property, self.run.premise)
            && premise_steps == steps
        {
            let then = self.semantics.delay(state, after)?;
            require(self.meets(&self.semantics.at(&then), (p, true))?, "the premise does not hold")?;
        }
        let is_endless = steps == self.run.steps.len() && self.run.ending == Ending::EndlessDelay;
        let from = if steps == first_steps { first_delay } else { Time::ZERO };
        if steps >= first_steps {
            let state = self.semantics.delay(state, from)?;
            self.stays(&state, (!is_endless).then(|| delay - from), demand)?;
        }
        Ok(())
    }

    /// Checks the last state, and gives its fault if one is claimed.
    pub(super) fn conclude(&self, last: &State) -> Result<Option<Fault>, Refusal> {
        let moment = self.semantics.at(last);
        match self.goal {
            Goal::Fault => {
                let fault = moment.try_query(self.query).err().or_else(|| moment.fault());
                require(fault.is_some(), "nothing faults in the last state")?;
                return Ok(fault.map(|fault| *fault));
            }
            Goal::Reach(demand) => {
                require(self.meets(&moment, demand)?, "the last state is not one that is sought")?
            }
            Goal::Recur(_) => require(self.has_recurred, "the loop enters no state that is sought")?,
            Goal::Stay(..) => {}
        }
        if self.run.ending == Ending::Stuck {
            require(!moment.can_move(), "a transition is possible in the last state")?;
            let limit = self.semantics.time_limit(last);
            require(limit.is_some_and(|limit| limit.delay == Time::ZERO), "time can pass in the last state")?;
        } else if self.run.ending == Ending::EndlessDelay
            && let Some(limit) = self.semantics.time_limit(last)
        {
            return Err(RefusalKind::Ending.because(format!("the last delay is not endless: {limit}")));
        }
        Ok(None)
    }

    fn follow_loop(&mut self, first: usize, steps: usize, state: &State) -> Result<(), Refusal> {
        if steps == first {
            self.loop_start = Some(state.clone());
        }
        if let Goal::Recur(condition) = self.goal
            && steps > first
        {
            self.has_recurred |=
                self.semantics.at(state).machine(&self.query.locals, &[]).holds(condition)?;
        }
        let Some(start) = self.loop_start.as_ref().filter(|_| steps == self.run.steps.len()) else {
            return Ok(());
        };
        require(start.locations == state.locations, "the loop does not return to its locations")?;
        let mut variables = self.semantics.network.variables().variables();
        let agree = variables.all(|(cells, variable)| {
            variable.meta || variable.sliceable || start.variables[cells.clone()] == state.variables[cells]
        });
        require(agree, "the loop does not restore its variables")
    }

    fn meets(&self, moment: &Moment, (predicate, truth): Demand) -> Result<bool, Refusal> {
        Ok(moment.machine(&self.query.locals, &[]).satisfies(predicate)? == truth)
    }

    /// Checks every moment of a delay, which may be endless.
    fn stays(&self, state: &State, delay: Option<Time>, demand: Demand) -> Result<(), Refusal> {
        let end = sweep(self.semantics, state, |moment, stretch| {
            if delay.is_some_and(|delay| stretch > Stretch::at(delay)) {
                return Some(Ok(()));
            }
            let met = self.meets(moment, demand);
            met.and_then(|met| require(met, "the path does not stay where the query needs it")).err().map(Err)
        });
        end.unwrap_or(Ok(()))
    }
}

/// From when the consequence of `p --> q` must be false: the premise, or the loop's first transition
/// if that comes sooner, since later laps pass through it again.
fn start_of_avoidance(run: &Run) -> Result<Instant, Refusal> {
    let premise = run.premise.ok_or_else(|| RefusalKind::Ending.because("the run names no premise"))?;
    let (steps, delay) = premise;
    let is_on_run = match run.steps.get(steps) {
        Some(step) => delay <= step.delay,
        None => steps == run.steps.len() && (delay <= run.final_delay || run.ending == Ending::EndlessDelay),
    };
    require(is_on_run && delay >= Time::ZERO, "the premise lies outside the run")?;
    Ok(match run.ending {
        Ending::Loop(first) => premise.min((first, run.steps[first].delay)),
        _ => premise,
    })
}
