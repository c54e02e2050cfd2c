//! That the loop of a run can really be repeated for ever.
//!
//! A replay checks one lap, and later laps may need other delays, or have none that work. So the
//! valuations that allow endlessly many laps are computed, as a greatest fixed point of going
//! backwards through the loop. Going on backwards through the stem must lead to the initial valuation.

use ta_model::{Network, Query, Run, Transition};

use super::induction::{Sought, tick_of};
use super::{GoOn, Rejection};
use crate::symbolic::{Origin, Site, Space, Union, Zone};

/// How often the fixed point is approached before the check is given up.
const MAX_ROUNDS: usize = 10_000;

/// A stay in a site, and the transition that ends it.
struct Leg {
    /// All that the invariants allow.
    scope: Zone,
    urgent: Vec<Zone>,
    /// Where the path must not be, once it is to stay inside the query's predicate.
    outside: Union,
    /// Where the premise of a leads-to holds.
    premise: Union,
    enabled: Union,
    origins: Vec<Origin>,
    /// Whether its site is one that the path must enter endlessly often, or there is no such demand.
    recurs: bool,
}

pub(super) fn check(
    network: &Network,
    query: &Query,
    run: &Run,
    first: usize,
    non_zeno: bool,
    go_on: GoOn,
) -> Result<(), Rejection> {
    let (space, sought) = (Space::new(network, non_zeno), Sought::of(query)?);
    let start = space.start(run.initial.clone()).ok_or_else(cannot_repeat)?.1?;
    let (mut site, mut legs, mut lap_ends) = (start.site, Vec::new(), Vec::new());
    // The first lap may still change `meta` variables, so it counts as stem. The second is the loop.
    for steps in [&run.steps[..], &run.steps[first..]] {
        for step in steps {
            go_on()?;
            let leg;
            (leg, site) = Leg::new(&site, &step.transition, &sought, query)?;
            legs.push(leg);
        }
        lap_ends.push(site.state.clone());
    }
    Rejection::unless(lap_ends[0] == lap_ends[1], || "the loop does not restore its variables".into())?;

    let lap = &legs[run.steps.len()..];
    Rejection::unless(lap.iter().any(|leg| leg.recurs), || "the loop enters no state that is sought".into())?;
    let premise = run.premise.filter(|_| sought.goal.is_some()).map(|(steps, _)| steps);
    let mut good = repeatable(&space, lap, non_zeno, go_on)?;
    for (index, leg) in legs.iter().enumerate().rev() {
        go_on()?;
        good = leg.before(&good, premise.is_none_or(|at| index >= at));
        if premise == Some(index) {
            good = leg.before_delay(&good.intersect(&leg.premise), &[]);
        }
    }
    let initial = Zone::zero(space.size).image(&start.origins);
    if good.and(&initial.constraints()).is_empty() { Err(cannot_repeat()) } else { Ok(()) }
}

/// The valuations from which a lap can follow a lap for ever, and time diverge if it must.
fn repeatable(space: &Space, lap: &[Leg], non_zeno: bool, go_on: GoOn) -> Result<Union, Rejection> {
    let before_lap = |after: Union| {
        lap.iter().rev().try_fold(after, |good, leg| go_on().map(|()| leg.before(&good, true)))
    };
    let mut good = Union::from(lap[0].scope.clone());
    for _ in 0..MAX_ROUNDS {
        let fewer = if non_zeno {
            // If every lap has a tick somewhere, then every two laps last a whole period.
            let (is_due, reset) = tick_of(space, 1);
            before_setting(&before_lap(before_lap(good.clone().and(&[is_due]))?)?, &reset, &lap[0].scope)
        } else {
            before_lap(good.clone())?
        };
        if good.clone().minus(&fewer.0).is_empty() {
            return Ok(good);
        }
        good = fewer;
    }
    Err(Rejection::Undecided(format!("{MAX_ROUNDS} laps do not settle whether the loop can go on for ever")))
}

impl Leg {
    /// Also gives the site that the transition leads to.
    fn new<'a>(
        site: &Site<'a>,
        transition: &Transition,
        sought: &Sought,
        query: &Query,
    ) -> Result<(Self, Site<'a>), Rejection> {
        site.require_running_clocks()?;
        let scope = Zone::universe(site.space.size).and(&site.invariant).ok_or_else(cannot_repeat)?;
        let (mut enabled, mut arrival) = (Union::default(), None);
        site.transitions(&scope, |step, part| {
            if let Some(own) = step.outcome.as_ref().ok().filter(|_| step.transition == *transition) {
                enabled.0.push(part.clone());
                arrival.get_or_insert_with(|| own.clone());
            }
            Ok(())
        })?;
        let arrival = arrival.ok_or_else(cannot_repeat)?;
        let holding = |predicate: &Option<_>| match predicate {
            Some(predicate) => site.divide(&scope, predicate, &query.locals).map(|division| division.holds),
            None => Ok(scope.clone().into()),
        };
        let outside = Union::from(scope.clone()).minus(&holding(&sought.inside)?.0);
        let holds_here = |condition| site.moment().machine(&query.locals, &[]).holds(condition);
        let recurs = sought.recurring.map_or(Ok(true), holds_here)?;
        let (premise, urgent) = (holding(&sought.goal)?, site.urgent(&scope)?);
        Ok((
            Self { scope, urgent, outside, premise, enabled, origins: arrival.origins, recurs },
            arrival.site,
        ))
    }

    /// The valuations from which this leg can lead into `after`, and keep inside the predicate if it must.
    fn before(&self, after: &Union, keeps_inside: bool) -> Union {
        let outside = if keeps_inside { &self.outside.0[..] } else { &[] };
        let departures = before_setting(after, &self.origins, &self.scope).intersect(&self.enabled);
        self.before_delay(&departures.minus(outside), outside)
    }

    fn before_delay(&self, goals: &Union, barriers: &[Zone]) -> Union {
        let barriers = [&self.urgent, barriers].concat();
        let starts = goals.0.iter().map(|goal| Union::before_delay(goal, &barriers));
        starts.fold(Union::default(), Union::or).and(&self.scope.constraints())
    }
}

/// The valuations of `scope` that lie in `after` once the clocks have been set.
fn before_setting(after: &Union, origins: &[Origin], scope: &Zone) -> Union {
    let pulled_back =
        |zone: &Zone| -> Vec<_> { zone.constraints().iter().map(|each| each.before(origins)).collect() };
    after.0.iter().filter_map(|zone| scope.clone().and(&pulled_back(zone))).collect()
}

fn cannot_repeat() -> Rejection {
    Rejection::Refused("the loop cannot be repeated for ever as the claim needs".into())
}
