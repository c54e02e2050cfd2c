//! History clocks (Aștefănoaei, Ben Rayana, Bensalem, Bozga and Combaz, TACAS 2014).
//!
//! Each action and each joint gets a clock that is reset when it fires. Zones tie a process's own clocks
//! to those of its actions, and the joints tie the actions of different processes together:
//!
//! - when a joint last fired, so did some action of each party that it requires;
//! - when an action last fired, so did one of its joints;
//! - two joints that both require one action lie at least that action's gap apart.
//!
//! All this holds from the start if the joints' clocks start high enough and far enough apart, and each
//! action's clock at the least of its joints'.

use std::collections::BTreeSet;

use super::{Difference, Literal, Obligation, Timing};
use crate::semantics::offer::tuples;

/// A joint with at most this many ways to choose its actions gets a clock for each way.
const MOST_WAYS: usize = 256;
/// The most joints of one action that are held apart pair by pair.
const MOST_RIVALS: usize = 64;

impl Obligation<'_> {
    /// What `timings` say: a fact for each process that they cover, and last what the joints add.
    pub fn timings(&mut self, timings: &[Timing]) -> Vec<Literal> {
        let (net, start) = (self.net, self.real());
        let clocks: Vec<_> = net.actions.iter().map(|_| self.real()).collect();
        let mut by_automaton = vec![None; net.automata.len()];
        timings.iter().for_each(|timing| by_automaton[timing.automaton] = Some(timing));
        let (mut facts, mut gaps) = (Vec::new(), vec![0; net.actions.len()]);
        for component in &net.components {
            let Some(timing) = by_automaton[component.automaton] else {
                facts.push(Literal::TRUE);
                continue;
            };
            let own = &component.clocks[..=component.own_clocks];
            let names = [own, &[start], &clocks[component.actions.clone()]].concat();
            let mut places = Vec::new();
            for (place, zones) in component.places.clone().zip(&timing.zones) {
                let holds = |zone: &Vec<Difference>| {
                    self.formula.bounds(zone.iter().map(|bound| bound.renamed(|clock| names[clock])))
                };
                let zones: Vec<_> = zones.iter().map(holds).collect();
                places.push(self.formula.any(zones.into_iter().chain([!Literal::place(place)])));
            }
            facts.push(self.formula.all(places));
            gaps[component.actions.clone()].iter_mut().zip(&timing.gaps).for_each(|(gap, own)| *gap = *own);
        }
        let has_history = timings.iter().any(|timing| timing.history.is_some());
        facts.push(if has_history { self.ties(start, &clocks, &gaps) } else { Literal::TRUE });
        facts
    }

    fn ties(&mut self, start: usize, clocks: &[usize], gaps: &[i64]) -> Literal {
        let at_most = |left, right| Difference::new(left, right, 0, false);
        let mut facts =
            vec![self.formula.bounds(clocks.iter().chain([&start]).map(|clock| at_most(0, *clock)))];
        // For each action, the clocks of the joints that may fire it, and of those that must.
        let mut uses = vec![(Vec::new(), Vec::new()); clocks.len()];
        for (required, optional) in self.ways_to_fire() {
            let clock = self.real();
            for actions in &required {
                let fired: Vec<_> =
                    actions.iter().map(|own| self.formula.bound(at_most(clocks[*own], clock))).collect();
                facts.push(self.formula.any(fired));
                if let [only] = actions[..] {
                    uses[only].1.push(clock);
                }
            }
            required.iter().flatten().chain(&optional).for_each(|action| uses[*action].0.push(clock));
        }
        for (action, (possible, certain)) in uses.iter().enumerate().filter(|(_, uses)| !uses.0.is_empty()) {
            let fired: Vec<_> =
                possible.iter().map(|own| self.formula.bound(at_most(*own, clocks[action]))).collect();
            facts.push(self.formula.any(fired));
            if gaps[action] > 0 && certain.len() <= MOST_RIVALS {
                for (position, &a) in certain.iter().enumerate() {
                    for &b in certain[..position].iter().filter(|b| **b != a) {
                        let apart =
                            [(a, b), (b, a)].map(|(a, b)| Difference::new(a, b, -gaps[action], false));
                        let apart = apart.map(|bound| self.formula.bound(bound));
                        facts.push(self.formula.any(apart));
                    }
                }
            }
        }
        self.formula.all(facts)
    }

    /// The actions of the required parties and the optional actions, with small choices spelt out.
    fn ways_to_fire(&self) -> Vec<(Vec<Vec<usize>>, Vec<usize>)> {
        let mut ways = Vec::new();
        for joint in &self.net.joints {
            let required: Vec<_> = joint.required().map(|party| party.actions.clone()).collect();
            let optional =
                joint.parties.iter().filter(|party| party.is_optional).map(|party| party.actions[0]);
            let choices: Vec<_> =
                tuples(required.iter().map(Vec::len).collect()).take(MOST_WAYS + 1).collect();
            if choices.len() > MOST_WAYS {
                ways.push((required, optional.collect()));
                continue;
            }
            for picks in choices {
                let team: Vec<_> =
                    required.iter().zip(picks).map(|(actions, pick)| vec![actions[pick]]).collect();
                let mut members = BTreeSet::new();
                if team.iter().all(|own| members.insert(self.net.actions[own[0]].process)) {
                    ways.push((team, optional.clone().collect()));
                }
            }
        }
        ways
    }
}
