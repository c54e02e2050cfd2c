//! Traps: sets of places that no transition can leave without a token (after Esparza and Melzer).
//!
//! A move *escapes* a set if its target lies outside. A set is a trap unless some joint can fire with
//! escaping moves only, one of which starts inside.

use std::mem;

use ta_certify::abstraction::{Invariant, Net, Party, Pulse, Stopped};

use crate::solver::interruptible;

/// One round of refinement looks at about this many times the places of the net.
const WORK_PER_PLACE: usize = 50;

pub(crate) struct Traps<'a> {
    net: &'a Net,
    /// For each place, the actions that enter it and their sources.
    entering: Vec<Vec<(usize, usize)>>,
    /// For each place, the actions that leave it and their targets.
    leaving: Vec<Vec<(usize, usize)>>,
    /// For each action, its joints and its party in each.
    parts: Vec<Vec<(usize, usize)>>,
}

impl<'a> Traps<'a> {
    pub(crate) fn new(net: &'a Net) -> Self {
        let mut entering = vec![Vec::new(); net.owners.len()];
        let (mut leaving, mut parts) = (entering.clone(), vec![Vec::new(); net.actions.len()]);
        for (number, action) in net.actions.iter().enumerate() {
            for &(source, target) in &action.arcs {
                entering[target].push((number, source));
                leaving[source].push((number, target));
            }
        }
        for (number, joint) in net.joints.iter().enumerate() {
            for (position, party) in joint.parties.iter().enumerate() {
                party.actions.iter().for_each(|action| parts[*action].push((number, position)));
            }
        }
        Self { net, entering, leaving, parts }
    }

    /// Small traps that are marked at the start but not by `marking`. There is one if any such trap exists.
    pub(crate) fn refuting(&self, marking: &[usize]) -> Vec<Invariant> {
        let mut unmarked = vec![true; self.net.owners.len()];
        marking.iter().for_each(|place| unmarked[*place] = false);
        let largest = self.largest_within(unmarked);
        let (mut traps, mut work_left) = (Vec::new(), WORK_PER_PLACE * largest.len());
        let (mut is_covered, mut scratch) = (vec![false; largest.len()], vec![false; largest.len()]);
        for process in self.starters(&largest) {
            if work_left > 0 && !self.net.initial(process).all(|place| is_covered[place]) {
                let trap = self.grown(process, &largest, &mut scratch, &mut work_left);
                trap.iter().for_each(|place| (is_covered[*place], scratch[*place]) = (true, false));
                traps.push(Invariant::Trap(trap));
            }
        }
        traps
    }

    /// Every trap that is marked at the start and includes no other such trap.
    pub(crate) fn all_minimal(&self, pulse: Pulse) -> Result<Vec<Invariant>, Stopped> {
        let (mut sat, places, mut traps) = (interruptible(pulse), self.net.owners.len(), Vec::new());
        self.constraints().into_iter().for_each(|clause| sat.add_clause(clause));
        sat.reserve(places as i32);
        while sat.solve().ok_or(Stopped)? {
            let solution: Vec<_> = (1..=places as i32).map(|place| sat.value(place) == Some(true)).collect();
            let mut inside = vec![false; places];
            if let Some(process) = self.starters(&solution).next() {
                self.grown(process, &solution, &mut inside, &mut 0);
            }
            for place in 0..places {
                if inside[place] {
                    pulse()?;
                    let smaller =
                        self.largest_within((0..places).map(|own| inside[own] && own != place).collect());
                    if self.starters(&smaller).next().is_some() {
                        inside = smaller;
                    }
                }
            }
            let trap: Vec<_> = (0..places).filter(|place| inside[*place]).collect();
            sat.add_clause(trap.iter().map(|place| -1 - *place as i32));
            traps.push(Invariant::Trap(trap));
        }
        Ok(traps)
    }

    /// The Boolean behavioural constraints: clauses whose solutions are the traps that start marked.
    fn constraints(&self) -> Vec<Vec<i32>> {
        let (net, inside) = (self.net, |place: usize| place as i32 + 1);
        let (mut clauses, mut fresh) = (Vec::new(), inside(net.owners.len())..);
        for joint in &net.joints {
            let mut is_blocked = Vec::new();
            for (party, stays) in joint.required().zip(&mut fresh) {
                clauses.extend(net.arcs(party).map(|(_, target)| vec![-stays, inside(target)]));
                is_blocked.push(stays);
            }
            let arcs = joint.parties.iter().flat_map(|party| net.arcs(party));
            clauses.extend(
                arcs.map(|(source, target)| [&[-inside(source), inside(target)][..], &is_blocked].concat()),
            );
        }
        let starters: Vec<_> = fresh.take(net.components.len()).collect();
        for (process, starts) in starters.iter().enumerate() {
            clauses.extend(net.initial(process).map(|place| vec![-starts, inside(place)]));
        }
        clauses.push(starters);
        clauses
    }

    /// The processes that start inside a set, wherever they start.
    pub(crate) fn starters(&self, inside: &[bool]) -> impl Iterator<Item = usize> {
        (0..self.net.components.len()).filter(|process| self.net.initial(*process).all(|place| inside[place]))
    }

    /// Removes the places that can be left without a token, in time linear in the net.
    pub(crate) fn largest_within(&self, mut inside: Vec<bool>) -> Vec<bool> {
        let net = self.net;
        // A joint is free once each party that it requires can escape, and so are then its actions.
        let mut held_by: Vec<_> = net.joints.iter().map(|joint| joint.required().count()).collect();
        let mut holds: Vec<Vec<_>> = net
            .joints
            .iter()
            .map(|joint| joint.parties.iter().map(|party| !party.is_optional).collect())
            .collect();
        let (mut escapes, mut is_free) = (vec![false; net.actions.len()], vec![false; net.actions.len()]);
        let mut freed: Vec<_> = (0..net.joints.len()).filter(|joint| held_by[*joint] == 0).collect();
        let mut removed: Vec<_> = (0..inside.len()).filter(|place| !inside[*place]).collect();
        loop {
            let mut doomed = Vec::new();
            if let Some(place) = removed.pop() {
                for &(action, source) in &self.entering[place] {
                    doomed.extend(is_free[action].then_some(source));
                    if mem::replace(&mut escapes[action], true) {
                        continue;
                    }
                    for &(joint, _) in self.parts[action]
                        .iter()
                        .filter(|(joint, party)| mem::take(&mut holds[*joint][*party]))
                    {
                        held_by[joint] -= 1;
                        freed.extend((held_by[joint] == 0).then_some(joint));
                    }
                }
            } else if let Some(joint) = freed.pop() {
                for action in
                    net.joints[joint].actions().filter(|action| !mem::replace(&mut is_free[*action], true))
                {
                    let escaping = net.actions[action].arcs.iter().filter(|(_, target)| !inside[*target]);
                    doomed.extend(escaping.map(|(source, _)| source));
                }
            } else {
                return inside;
            }
            removed.extend(doomed.into_iter().filter(|place| mem::take(&mut inside[*place])));
        }
    }

    /// A trap within the trap `bound`, grown from where a process starts. It is also entered in `inside`.
    fn grown(
        &self,
        process: usize,
        bound: &[bool],
        inside: &mut [bool],
        work_left: &mut usize,
    ) -> Vec<usize> {
        let net = self.net;
        let stays_in = |party: &Party, set: &[bool]| net.arcs(party).all(|(_, target)| set[target]);
        let (mut trap, mut waiting): (Vec<usize>, Vec<_>) = (Vec::new(), net.initial(process).collect());
        waiting.iter().for_each(|place| inside[*place] = true);
        while let Some(place) = waiting.pop() {
            trap.push(place);
            for &(action, target) in &self.leaving[place] {
                *work_left = work_left.saturating_sub(1 + self.parts[action].len());
                for joint in self.parts[action].iter().map(|(joint, _)| &net.joints[*joint]) {
                    if inside[target] || joint.required().any(|party| stays_in(party, inside)) {
                        continue;
                    }
                    let keeper = joint.required().find(|party| !bound[target] && stays_in(party, bound));
                    let more =
                        keeper.map_or(vec![target], |party| net.arcs(party).map(|arc| arc.1).collect());
                    waiting.extend(more.into_iter().filter(|place| !mem::replace(&mut inside[*place], true)));
                }
            }
        }
        trap.sort_unstable();
        trap
    }
}
