//! Locations that may as well be left at once, even where time can pass.
//!
//! Their edges share nothing, ignore the clocks, and lead to where the process can wait as long and stops
//! time no more. So whatever follows a later step can follow an early one.

use ta_model::{Conjunct, LocationKind, Urgency};

use super::{SiteTies, Ties};
use crate::reduce::survey::{Action, Survey};

/// Whether no transition with this action stops time.
fn is_lazy(survey: &Survey, action: &Action) -> bool {
    let parties = survey.interactions_of(action).flat_map(|each| &each.parties);
    let mut edges =
        parties.flat_map(|party| survey.offering(party.port)).chain([action]).map(|each| each.edge);
    survey.interactions_of(action).all(|each| each.urgency == Urgency::Lazy)
        && edges.all(|edge| edge.urgency == Urgency::Lazy)
}

fn is_constant_bound(conjunct: &Conjunct) -> bool {
    matches!(conjunct, Conjunct::Clock(each) if each.exprs().all(|expr| expr.as_constant().is_some()))
}

impl Ties {
    pub(super) fn mark_hasty_sites(&mut self, survey: &Survey, process: usize) {
        let may_hurry = |(location, site): (usize, &SiteTies)| {
            self.committers.is_within(process)
                && !site.edges.is_empty()
                && self.is_quiet(survey, process, location)
                && site.edges.iter().all(|number| self.is_timeless(survey, *number))
        };
        let mut pending: Vec<_> = self.sites[process].iter().enumerate().map(may_hurry).collect();
        // A loop of such locations would be gone round in vain, so only those that lead out of all loops count.
        let target = |number: &usize| survey.actions[*number].edge.target.index();
        let sites = &mut self.sites[process];
        while let Some(location) = (0..sites.len())
            .find(|at| pending[*at] && !sites[*at].edges.iter().any(|edge| pending[target(edge)]))
        {
            (pending[location], sites[location].is_hasty) = (false, true);
        }
    }

    /// Whether a location limits time only by constant bounds on its process's own clocks.
    fn is_quiet(&self, survey: &Survey, process: usize, location: usize) -> bool {
        let (site, location) =
            (&self.sites[process][location], &survey.network.processes()[process].locations[location]);
        location.kind == LocationKind::Normal
            && location.invariant.conjuncts.iter().all(is_constant_bound)
            && site.rivals.is_within(process)
            && site.edges.iter().all(|number| is_lazy(survey, &survey.actions[*number]))
    }

    fn is_timeless(&self, survey: &Survey, number: usize) -> bool {
        let (action @ &Action { process, edge, .. }, ties) = (&survey.actions[number], &self.edges[number]);
        let [before, after] =
            [edge.source, edge.target].map(|end| &survey.network.processes()[process][end].invariant);
        let mut cells =
            survey.with_interactions(action).flat_map(|effects| effects.reads.union(&effects.writes));
        ties.rivals.is_within(process)
            && self.partners[ties.partners].is_empty()
            && !ties.is_visible
            && cells.all(|cell| *cell < survey.variables().end)
            && self.is_quiet(survey, process, edge.target.index())
            && (after.conjuncts.is_empty() || after == before)
    }
}
