//! `E[]`, `A<>`, `-->` and recurrence.
//!
//! Separate lower and upper bounds keep cycles and endless delays exactly, and only invent stuck
//! states. So, as for deadlocks, joint bounds are used only after a stuck state that does not replay.

use ta_dbm::Word;
use ta_model::{Property, Run};

use super::{Attempt, Inquiry, Needs, unrealisable};
use crate::analysis::{Demands, UNUSED};
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::search::{Cycles, Reachability, Setting, Sighting, Watch};
use crate::witness::{Finish, Plan, realise};
use crate::{Answer, Outcome, Reduction, TraceKind};

enum Finding {
    NoInitialState,
    NoPath,
    /// A path that ends in this way, and its run if it has one.
    Path(Finish, Option<Run>),
    /// A path that ends in this way, between states that stand for several of the model's.
    ReducedPath(Finish),
}

struct Search {
    /// The period of ticks, if only paths on which time diverges count.
    period: Option<i64>,
}

pub(super) fn decide(inquiry: &mut Inquiry) -> Result<Outcome, Halt> {
    let property = &inquiry.queries[0].property;
    let recurrent = matches!(property, Property::Recurrent(_));
    let seeks_witness = recurrent || matches!(property, Property::PotentiallyAlways(_));
    // Any period tells whether time diverges, and a long one splits the fewest zones.
    let period = inquiry.options.non_zeno.then(|| inquiry.time_scale()).transpose()?;
    let mut joint = inquiry.mentions_deadlock();
    inquiry.allow_reductions();
    loop {
        let demands = Demands { observer: period.map(|period| (period, UNUSED)), ..inquiry.demands(joint) };
        let needs = Needs { demands, seeks_inability: !recurrent && period.is_none() };
        let (answer, run) = match inquiry.attempt(&needs, &mut Search { period })? {
            Finding::NoInitialState => (Answer::NoInitialState, None),
            Finding::NoPath => (Answer::that(!seeks_witness), None),
            Finding::Path(Finish::Fault, Some(run)) => (Answer::Fault, Some(run)),
            Finding::Path(_, Some(run)) => (Answer::that(seeks_witness), Some(run)),
            Finding::Path(Finish::Stuck, None) | Finding::ReducedPath(Finish::Stuck)
                if !needs.demands.joint =>
            {
                joint = true;
                continue;
            }
            Finding::ReducedPath(_) => {
                inquiry
                    .rule_out(Reduction::ALL, "the trace needs a loop that restores every value and process");
                continue;
            }
            Finding::Path(_, None) => return Err(unrealisable(inquiry.network)),
        };
        return Ok(inquiry.outcome(answer, run));
    }
}

impl Attempt for Search {
    type Output = Finding;

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<Finding, Halt> {
        let question = &setting.system.program.questions[0];
        let mut cycles = Cycles::new(setting, question, self.period);
        let (plan, has_initial_state) = if question.goal.is_some() && question.inside.is_some() {
            unanswered_request(setting, &mut cycles, monitor)?
        } else {
            (cycles.search(None, monitor)?, cycles.has_initial_state)
        };
        let reduced = setting.system.program.reduced;
        Ok(match plan {
            Some(plan) if reduced.thinning.merges_states() || !reduced.groups.is_empty() => {
                Finding::ReducedPath(plan.finish)
            }
            Some(plan) => {
                Finding::Path(plan.finish, realise(setting.system, question, &plan, setting.options)?)
            }
            None if has_initial_state => Finding::NoPath,
            None => Finding::NoInitialState,
        })
    }
}

/// Searches for a maximal path from each reachable goal state. Also tells whether there is an initial state.
fn unanswered_request<W: Word>(
    setting: Setting<W>,
    cycles: &mut Cycles<W>,
    monitor: &mut Monitor,
) -> Result<(Option<Plan>, bool), Halt> {
    let mut search = Reachability::new(setting, TraceKind::Some, vec![Watch::Zones])?;
    while let Some(event) = search.next_event(monitor)? {
        let plan = match event.sighting {
            Sighting::Goal(_, Some((state, zones))) => cycles.search(Some((&state, &zones)), monitor)?,
            Sighting::Goal(_, None) => None,
            Sighting::Fault(_) => Some(Plan { legs: Vec::new(), finish: Finish::Fault }),
        };
        if let Some(plan) = plan {
            return Ok((Some(plan.after(search.legs(event.link)?)), true));
        }
    }
    Ok((None, search.has_initial_state))
}
