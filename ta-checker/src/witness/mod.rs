//! Turns a path of the abstract zone graph into a run with exact delays, or finds that there is none.
//!
//! The path is followed again without widening ([`retrace`]). That gives one convex set of
//! valuations before and after each transition. Every constraint of those sets is linear in the
//! times of the transitions, and solving for the times gives the run ([`schedule`]).

mod earliest;
mod retrace;
mod schedule;
mod simplex;

use ta_model::Run;

use crate::Options;
use crate::discrete::System;
use crate::halt::Halt;
use crate::program::Question;

/// One step of an abstract path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leg {
    /// Begin in the initial locations of this number.
    Start(u32),
    /// Take a transition with this fingerprint.
    Fire(u32),
    /// Take any transition into a discrete state with this hash.
    Enter(u32),
    /// Reset the observer clock, which has reached this period.
    Tick(i64),
    /// The goal holds now, and the rest of the path stays inside the question's predicate.
    Commit,
}

impl Leg {
    pub(crate) fn enter(state: &[u32]) -> Self {
        Self::Enter(crate::store::hash(state) as u32)
    }
}

/// What must be true at the end of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Goal,
    /// The network or the question faults.
    Fault,
    /// The legs from this one on form a cycle.
    Loop(usize),
    Stuck,
    EndlessDelay,
}

/// An abstract path and its end.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) legs: Vec<Leg>,
    pub(crate) finish: Finish,
}

impl Plan {
    /// The same plan with these legs before it.
    pub(crate) fn after(self, mut prefix: Vec<Leg>) -> Self {
        let finish = if let Finish::Loop(start) = self.finish {
            Finish::Loop(start + prefix.len())
        } else {
            self.finish
        };
        prefix.extend(self.legs);
        Self { legs: prefix, finish }
    }
}

/// A run along `plan`, if it has any. Each transition is taken as early as it can be.
pub(crate) fn realise(
    system: &System,
    question: &Question,
    plan: &Plan,
    options: &Options,
) -> Result<Option<Run>, Halt> {
    let retraced = retrace::retrace(system, question, plan, options)?;
    let mut quickest = None::<Run>;
    for end in &retraced.ends {
        if let Some(run) = schedule::run(&retraced, end, plan, options)?
            && quickest.as_ref().is_none_or(|other| run.duration() < other.duration())
        {
            quickest = Some(run);
        }
        if quickest.is_some() && options.trace != crate::TraceKind::Fastest {
            break;
        }
    }
    Ok(quickest)
}
