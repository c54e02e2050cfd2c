//! Checks that traps and linear equations are invariants of a net.

use std::collections::BTreeSet;

use super::{Invariant, Joint, Net};

/// No weight may exceed this, so that no sum overflows.
const HEAVIEST: u64 = 1 << 20;

/// Checks invariants, each in time proportional to the part of the net that it touches.
pub struct Auditor<'a> {
    net: &'a Net,
    /// For each place, the actions that enter or leave it.
    actions: Vec<Vec<usize>>,
    /// For each action, its joints.
    joints: Vec<Vec<usize>>,
}

impl Net {
    /// An auditor of this net's invariants.
    pub fn auditor(&self) -> Auditor<'_> {
        let (mut actions, mut joints) =
            (vec![Vec::new(); self.owners.len()], vec![Vec::new(); self.actions.len()]);
        for (number, action) in self.actions.iter().enumerate() {
            for &(source, target) in action.arcs.iter().filter(|(source, target)| source != target) {
                [source, target].into_iter().for_each(|place| actions[place].push(number));
            }
        }
        for (number, joint) in self.joints.iter().enumerate() {
            joint.actions().for_each(|action| joints[action].push(number));
        }
        Auditor { net: self, actions, joints }
    }
}

impl Auditor<'_> {
    /// Whether it holds at the start and after every transition from a marking where it holds.
    pub fn accepts(&self, invariant: &Invariant) -> bool {
        let net = self.net;
        let places: Vec<_> = match invariant {
            Invariant::Trap(places) => places.clone(),
            Invariant::Linear(weights) => weights.iter().map(|(place, _)| *place).collect(),
        };
        if !places.is_sorted_by(|a, b| a < b) || places.last().is_some_and(|last| *last >= net.owners.len()) {
            return false;
        }
        let position = |place: usize| places.binary_search(&place).ok();
        let mut starts = places.iter().map(|place| net.initial(net.owners[*place]).map(position));
        let actions: BTreeSet<_> = places.iter().flat_map(|place| &self.actions[*place]).collect();
        let joints: BTreeSet<_> = actions.into_iter().flat_map(|action| &self.joints[*action]).collect();
        let mut joints = joints.into_iter().map(|joint| &net.joints[*joint]);
        match invariant {
            Invariant::Trap(_) => {
                starts.any(|mut start| start.all(|inside| inside.is_some()))
                    && joints.all(|joint| self.keeps_token(joint, |place| position(place).is_some()))
            }
            Invariant::Linear(weights) => {
                weights.iter().all(|(_, weight)| (1..=HEAVIEST).contains(&weight.unsigned_abs()))
                    && starts.flatten().all(|inside| inside.is_none())
                    && joints.all(|joint| {
                        self.keeps_sum(joint, |place| position(place).map_or(0, |at| weights[at].1))
                    })
            }
        }
    }

    /// Some party always puts a token into the set, or no move takes one out.
    fn keeps_token(&self, joint: &Joint, inside: impl Fn(usize) -> bool) -> bool {
        let mut arcs = joint.parties.iter().flat_map(|party| self.net.arcs(party));
        joint.required().any(|party| self.net.arcs(party).all(|(_, target)| inside(target)))
            || arcs.all(|(source, target)| !inside(source) || inside(target))
    }

    /// Each party has one effect whatever it does, and the effects cancel.
    fn keeps_sum(&self, joint: &Joint, weight: impl Fn(usize) -> i64) -> bool {
        let effects = joint.parties.iter().map(|party| {
            let mut effects = self.net.arcs(party).map(|(source, target)| weight(target) - weight(source));
            let first = if party.is_optional { 0 } else { effects.next()? };
            effects.all(|effect| effect == first).then_some(first)
        });
        effects.sum::<Option<i64>>() == Some(0)
    }
}
