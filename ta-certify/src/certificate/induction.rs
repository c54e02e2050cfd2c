//! What makes a set of zones a proof that the run which a query asks about does not exist.
//!
//! A *step* is a transition and then a delay. The *reached* set holds what the first delay leads to,
//! and is closed under steps. So it holds every reachable state, and a query about those is read off it.
//!
//! The *ranked* set does the same for the paths that stay inside a predicate. No such path may end
//! in it, no step raises the rank, and the steps that a path would need endlessly often lower it.
//!
//! Where only the paths on which time diverges count, an observer clock is reset by a *tick* when it
//! has reached a period, and such a path can tick for ever. In an odd rank it is then the ticks that
//! must lower the rank.
//!
//! No transition from either set may fault, nor may the query.

use ta_model::{Expr, Layout, Network, Predicate, Property, Query, Transition};

use super::proof::{Proof, split};
use super::{Constraint, GoOn, Rejection};
use crate::semantics::fault::Evaluated;
use crate::symbolic::{Arrival, Origin, Site, Space, Union, Zone};

/// The run that a query asks about.
#[derive(Default)]
pub(super) struct Sought<'a> {
    /// What it reaches. Without a goal, what follows is asked of the initial states.
    pub(super) goal: Option<Predicate>,
    /// What it then stays inside, to its end.
    pub(super) inside: Option<Predicate>,
    /// What it then enters endlessly often.
    pub(super) recurring: Option<&'a Expr>,
}

impl<'a> Sought<'a> {
    /// The search reads queries alike, but what they mean must not be taken from it.
    pub(super) fn of(query: &'a Query) -> Result<Self, Rejection> {
        let (goal, inside) = match query.property.clone() {
            Property::Reachable(p) => (Some(p), None),
            Property::Invariant(p) => (Some(!p), None),
            Property::PotentiallyAlways(p) => (None, Some(p)),
            Property::Inevitable(p) => (None, Some(!p)),
            Property::LeadsTo(p, q) => (Some(Predicate::All(vec![p, !q.clone()])), Some(!q)),
            _ => match &query.property {
                Property::Recurrent(condition) => {
                    return Ok(Self { recurring: Some(condition), ..Self::default() });
                }
                _ => return Err(Rejection::Undecided("queries of this kind have no proofs".into())),
            },
        };
        Ok(Self { goal, inside, recurring: None })
    }
}

struct Induction<'a> {
    proof: &'a Proof,
    sought: Sought<'a>,
    locals: &'a Layout,
}

pub(super) fn check(network: &Network, query: &Query, proof: &Proof, go_on: GoOn) -> Result<(), Rejection> {
    let space = Space::new(network, proof.period.is_some());
    let induction = Induction { proof, sought: Sought::of(query)?, locals: &query.locals };
    for (zero, outcome) in space.starts() {
        go_on()?;
        induction.start(&outcome, &zero).map_err(|rejection| rejection.within(|| "at the start".into()))?;
    }
    let universe = Zone::universe(space.size);
    for (cells, entries) in &proof.states {
        // Values that are no state need no check, since nothing that passes the checks leads to them.
        let (locations, variables) = split(network, cells);
        let Some(site) = space.site(locations, variables) else { continue };
        for entry in entries {
            go_on()?;
            let zone =
                universe.clone().and(proof.constraints(entry)).and_then(|zone| zone.and(&site.invariant));
            let checked = zone.map_or(Ok(()), |zone| match entry.rank {
                None => induction.reached(&site, &zone),
                Some(rank) => induction.ranked(&site, &zone, rank),
            });
            checked.map_err(|rejection| rejection.within(|| format!("in {}", describe(&site))))?;
        }
    }
    Ok(())
}

impl Induction<'_> {
    fn start(&self, outcome: &Evaluated<Arrival>, zero: &Zone) -> Result<(), Rejection> {
        let (site, entry) = enter(outcome, zero)?;
        match self.sought.goal {
            Some(_) => self.stays_reached(site, &entry),
            None => self.stays_ranked(site, &entry, |_| true),
        }
    }

    fn reached(&self, site: &Site, zone: &Zone) -> Result<(), Rejection> {
        let unneeded = || Rejection::Refused("a proof of this query has no reached set".into());
        let goal = self.sought.goal.as_ref().ok_or_else(unneeded)?;
        for part in site.divide(zone, goal, self.locals)?.sound()?.holds.0 {
            Rejection::unless(self.sought.inside.is_some(), || {
                "the proof holds a state that it must avoid".into()
            })?;
            self.stays_ranked(site, &part, |_| true)?;
        }
        site.transitions(zone, |step, part| {
            let checked =
                enter(&step.outcome, part).and_then(|(target, entry)| self.stays_reached(target, &entry));
            checked.map_err(|rejection| rejection.within(|| after(site, &step.transition)))
        })
    }

    fn ranked(&self, site: &Site, zone: &Zone, rank: u64) -> Result<(), Rejection> {
        let counts_ticks = self.proof.period.is_some() && rank % 2 == 1;
        let allowed = |must_fall: bool| move |next: u64| next < rank || next == rank && !must_fall;
        if self.sought.recurring.is_none() {
            self.never_ends(site, zone)?;
        }
        if let Some(entry) = self.proof.period.and_then(|period| tick(site.space, zone, period)) {
            let checked = self.stays_ranked(site, &entry, allowed(counts_ticks));
            checked.map_err(|rejection| rejection.within(|| "after a tick".into()))?;
        }
        site.transitions(zone, |step, part| {
            let checked = enter(&step.outcome, part).and_then(|(target, entry)| {
                let recurs = |condition| target.moment().machine(self.locals, &[]).holds(condition);
                let counts = self.sought.recurring.map_or(Ok(true), recurs)?;
                self.stays_ranked(target, &entry, allowed(counts && !counts_ticks))
            });
            checked.map_err(|rejection| rejection.within(|| after(site, &step.transition)))
        })
    }

    fn never_ends(&self, site: &Site, zone: &Zone) -> Result<(), Rejection> {
        let endless = site.endless(zone, &self.outside(site, &site.horizon(zone))?.0)?;
        Rejection::unless(endless.is_empty(), || "a path can end in a delay without end".into())?;
        let may_be_stuck = self.proof.period.is_none() && !site.stuck(zone)?.is_empty();
        Rejection::unless(!may_be_stuck, || "a path can end with neither a transition nor a delay".into())
    }

    /// Checks that the reached set holds all that delays from `entry` lead to.
    fn stays_reached(&self, site: &Site, entry: &Zone) -> Result<(), Rejection> {
        let is_covered = |zone: &Zone| self.proof.covers(&site.state, zone, |rank| rank.is_none());
        let is_closed = site.after_delay(entry, &[])?.0.iter().all(is_covered);
        Rejection::unless(is_closed, || format!("the proof lacks clock values of {}", describe(site)))
    }

    /// Checks that zones of allowed ranks hold all that delays from `entry` lead to inside the predicate.
    fn stays_ranked(
        &self,
        site: &Site,
        entry: &Zone,
        allowed: impl Fn(u64) -> bool,
    ) -> Result<(), Rejection> {
        let mut outside = Union::default();
        for zone in site.after_delay(entry, &[])?.0 {
            outside.0.extend(self.outside(site, &zone)?.0);
        }
        let is_covered =
            |zone: &Zone| self.proof.covers(&site.state, zone, |rank| rank.is_some_and(&allowed));
        for start in Union::from(entry.clone()).minus(&outside.0).0 {
            let is_closed = site.after_delay(&start, &outside.0)?.minus(&outside.0).0.iter().all(is_covered);
            Rejection::unless(is_closed, || format!("the proof has no fitting rank for {}", describe(site)))?;
        }
        Ok(())
    }

    /// The part of `zone` that the sought path must keep out of.
    fn outside(&self, site: &Site, zone: &Zone) -> Result<Union, Rejection> {
        let Some(inside) = &self.sought.inside else { return Ok(Union::default()) };
        Ok(site.divide(zone, inside, self.locals)?.sound()?.fails)
    }
}

fn enter<'s, 'a>(
    outcome: &'s Evaluated<Arrival<'a>>,
    from: &Zone,
) -> Result<(&'s Site<'a>, Zone), Rejection> {
    let arrival = outcome.as_ref().map_err(Clone::clone)?;
    Ok((&arrival.site, arrival.from(from)?))
}

/// The valuations after a tick from `zone`, if there can be one.
fn tick(space: &Space, zone: &Zone, period: i64) -> Option<Zone> {
    let (is_due, origins) = tick_of(space, period);
    Some(zone.clone().and(&[is_due])?.image(&origins))
}

/// The guard of a tick, and how it sets the clocks.
pub(super) fn tick_of(space: &Space, period: i64) -> (Constraint, Vec<Origin>) {
    let observer = space.size - 1;
    let origins = (0..observer).chain([0]).map(|clock| Origin { clock, offset: 0 });
    (Constraint::new(0, observer, -period, false), origins.collect())
}

fn after(site: &Site, transition: &Transition) -> String {
    let moves: Vec<_> = transition.moves.iter().map(|own| site.moment().move_name(own)).collect();
    format!("after {}", moves.join(" with "))
}

/// The first few locations and variables of a state.
fn describe(site: &Site) -> String {
    const SHOWN: usize = 16;
    let (moment, variables) = (site.moment(), site.space.semantics.network.variables());
    let locations =
        moment.processes().map(|id| format!("{}.{}", moment.network[id].name, moment.location(id).name));
    let values = site.state.variables.iter().enumerate();
    let mut parts =
        locations.chain(values.map(|(cell, value)| format!("{} = {value}", variables.cell_name(cell))));
    let shown: Vec<_> = parts.by_ref().take(SHOWN).collect();
    format!("({}{})", shown.join(", "), if parts.next().is_some() { ", ..." } else { "" })
}

impl Rejection {
    /// Says where a refusal was met.
    fn within(self, place: impl FnOnce() -> String) -> Self {
        match self {
            Self::Refused(reason) => Self::Refused(format!("{}, {reason}", place())),
            other => other,
        }
    }
}
