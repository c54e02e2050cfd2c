//! `sup`, `inf` and `bounds`.
//!
//! A measured clock is exact up to its ceiling. If its values pass that, they really do, and the
//! ceiling is raised until they no longer do, once it is known that the clock has a bound at all.

use std::ops::Bound;

use ta_dbm::Word;
use ta_model::{BinaryOp, Comparison, Expr, Measure, Objective, Predicate, Property, Query, Run};

use super::{Attempt, Inquiry, Needs, check, unrealisable};
use crate::analysis::{Demands, EXACT, UNUSED};
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::search::{Coverage, Reachability, Setting, Watch, grows_without_bound};
use crate::witness::{Finish, Plan, realise};
use crate::{Answer, Doubt, Interval, Outcome, Reduction, TraceKind};

/// How much a ceiling rises from one search to the next.
const GROWTH: i64 = 4;
/// With stopwatches nothing tells whether a clock is bounded, so the ceiling rises only this often.
const MOST_RAISES: u32 = 3;

enum Survey {
    Values { values: Vec<Coverage>, met_stopwatch: bool },
    Other(Answer, Option<Run>),
}

/// Explores everything and reads the gauges.
struct Surveying;

/// Finds which of the `wanted` gauges are clocks without a bound.
struct Growing {
    period: i64,
    wanted: Vec<bool>,
}

pub(super) fn decide(inquiry: &mut Inquiry) -> Result<Outcome, Halt> {
    let query = inquiry.queries[0];
    let Property::Values(objective, predicate, measures) = &query.property else {
        return Err(Halt::UNKNOWN_FORM);
    };
    let joint = inquiry.mentions_deadlock();
    let is_clock = |gauge: usize| matches!(measures[gauge], Measure::Clock(_));
    let period = inquiry.time_scale()?;
    let (mut ceiling, mut unbounded) = (period, None::<Vec<bool>>);

    let (mut values, stopwatches) = loop {
        let measured = match objective {
            Objective::Supremum => (ceiling, UNUSED),
            Objective::Infimum => (UNUSED, EXACT),
            _ => (ceiling, ceiling),
        };
        let needs = Needs {
            demands: Demands { measured: Some(measured), ..inquiry.demands(joint) },
            seeks_inability: joint,
        };
        inquiry.allow_reductions();
        let (values, stopwatches) = match inquiry.attempt(&needs, &mut Surveying)? {
            Survey::Values { values, met_stopwatch } => (values, met_stopwatch),
            Survey::Other(answer, run) => return Ok(inquiry.outcome(answer, run)),
        };
        let is_open = |gauge: usize| {
            *objective != Objective::Infimum
                && is_clock(gauge)
                && values[gauge].exceeds(ceiling)
                && !values[gauge].endless
        };
        if unbounded.is_none() && !stopwatches && (0..values.len()).any(is_open) {
            let demands = Demands {
                measured: Some((UNUSED, UNUSED)),
                observer: Some((period, UNUSED)),
                ..inquiry.demands(joint)
            };
            inquiry.rule_out(&[Reduction::Symmetry], "a clock's value had to be followed round loops");
            unbounded = Some(inquiry.attempt(
                &Needs { demands, seeks_inability: joint },
                &mut Growing { period, wanted: (0..values.len()).map(is_open).collect() },
            )?);
        }
        let may_settle =
            |gauge: usize| is_open(gauge) && unbounded.as_ref().is_none_or(|unbounded| !unbounded[gauge]);
        if !(0..values.len()).any(may_settle) || stopwatches && ceiling >= period * GROWTH.pow(MOST_RAISES) {
            break (values, stopwatches);
        }
        ceiling =
            ceiling.checked_mul(GROWTH).filter(|ceiling| *ceiling < i64::MAX / 16).ok_or(Halt::Overflow)?;
    };

    let mut gaps_unknown = false;
    for (_, coverage) in values
        .iter_mut()
        .enumerate()
        .filter(|(gauge, _)| is_clock(*gauge) && *objective != Objective::Infimum)
    {
        if coverage.exceeds(ceiling) {
            gaps_unknown |= *objective == Objective::Intervals && !coverage.gapless;
            coverage.open_above(ceiling);
        }
    }
    let intervals: Vec<_> = values
        .iter()
        .enumerate()
        .map(|(gauge, values)| asked(*objective, values.intervals(!is_clock(gauge))))
        .collect();
    let confirmed = |(measure, found): (&Measure, &Vec<Interval>)| {
        found.iter().all(|found| is_attained(inquiry, *objective, predicate, measure, found))
    };
    let answer = if stopwatches && !measures.iter().zip(&intervals).all(confirmed) {
        Answer::Inconclusive(Doubt::ValuesWithin(intervals))
    } else if gaps_unknown {
        Answer::Inconclusive(Doubt::EndlessValues(intervals))
    } else {
        Answer::Values(intervals)
    };
    Ok(inquiry.outcome(answer, None))
}

/// All intervals, or for a supremum or infimum their hull.
fn asked(objective: Objective, intervals: Vec<Interval>) -> Vec<Interval> {
    match (objective, intervals.first(), intervals.last()) {
        (Objective::Supremum | Objective::Infimum, Some(first), Some(last)) => {
            vec![Interval { lower: first.lower, upper: last.upper }]
        }
        _ => intervals,
    }
}

/// Whether some run really reaches the extreme value that the over-approximation found.
fn is_attained(
    inquiry: &Inquiry,
    objective: Objective,
    predicate: &Predicate,
    measure: &Measure,
    found: &Interval,
) -> bool {
    let ((Objective::Supremum, Bound::Included(value), _) | (Objective::Infimum, _, Bound::Included(value))) =
        (objective, found.upper, found.lower)
    else {
        return false;
    };
    let reaches: Predicate = match (measure, i32::try_from(value)) {
        (Measure::Integer(expr), Ok(value)) => Expr::binary(expr.clone(), BinaryOp::Equal, value).into(),
        (Measure::Clock(clock), Ok(value)) => clock.compare(Comparison::Equal, value).into(),
        _ => return false,
    };
    let mut query = Query::new("", Property::Reachable(Predicate::All(vec![predicate.clone(), reaches])));
    query.locals = inquiry.queries[0].locals.clone();
    check(inquiry.network, &query, inquiry.options).answer == Answer::Satisfied
}

impl Attempt for Surveying {
    type Output = Survey;

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<Survey, Halt> {
        let program = setting.system.program;
        let mut search = Reachability::new(setting, TraceKind::Some, vec![Watch::Values])?;
        Ok(match search.next_event(monitor)? {
            Some(fault) => {
                let plan = Plan { legs: search.legs(fault.link)?, finish: Finish::Fault };
                let run = realise(setting.system, &program.questions[0], &plan, setting.options)?;
                Survey::Other(Answer::Fault, Some(run.ok_or_else(|| unrealisable(program.network))?))
            }
            None if search.has_initial_state => {
                Survey::Values { values: search.values(0), met_stopwatch: search.met_stopwatch() }
            }
            None => Survey::Other(Answer::NoInitialState, None),
        })
    }
}

impl Attempt for Growing {
    type Output = Vec<bool>;

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<Vec<bool>, Halt> {
        grows_without_bound(setting, &setting.system.program.questions[0], self.period, &self.wanted, monitor)
    }
}
