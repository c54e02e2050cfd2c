//! Takes transitions that bring the processes nearer to the candidate, and never turns back.
//!
//! After a step, only the joints of the processes that moved are looked at again. When no step gains
//! anything, one that loses nothing and updates something is taken, since a counter may have to run out.

use std::collections::{BTreeSet, VecDeque};
use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use ta_certify::State;
use ta_certify::abstraction::{Automaton, Joint, Stopped};
use ta_model::{EdgeId, LocationId, Move, ProcessId, Step, Time, Transition};

use super::Seeker;

/// The most steps that gain nothing.
const MOST_IDLE_STEPS: usize = 10_000;

/// The edges and `select` values of an automaton, by location and label.
type Menu = FxHashMap<(LocationId, usize), BTreeSet<(usize, Vec<i32>)>>;

/// Joints, each at most once.
struct Agenda {
    joints: VecDeque<usize>,
    has: Vec<bool>,
}

impl Agenda {
    fn push(&mut self, joint: usize) {
        if !mem::replace(&mut self.has[joint], true) {
            self.joints.push_back(joint);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.joints.pop_front().inspect(|joint| self.has[*joint] = false)
    }
}

impl Seeker<'_> {
    pub(super) fn march(&self, state: &mut State, steps: &mut Vec<Step>) -> Result<(), Stopped> {
        let (net, count) = (self.net, self.net.joints.len());
        let menus: Vec<_> = net.automata.iter().map(menu).collect();
        let mut joints_of = vec![Vec::new(); net.components.len()];
        for (number, joint) in net.joints.iter().enumerate() {
            joint.actions().for_each(|action| joints_of[net.actions[action].process].push(number));
        }
        let mut fresh = Agenda { joints: (0..count).collect(), has: vec![true; count] };
        let mut idle = Agenda { joints: VecDeque::new(), has: vec![false; count] };
        let mut idle_steps = 0;
        loop {
            (self.pulse)()?;
            let next = fresh.pop().map(|joint| (joint, false));
            let next = next
                .or_else(|| idle.pop().filter(|_| idle_steps < MOST_IDLE_STEPS).map(|joint| (joint, true)));
            let Some((joint, may_idle)) = next else { return Ok(()) };
            let Some(transition) = self.best_transition(&net.joints[joint], &menus, state) else { continue };
            let cost: i64 = transition.moves.iter().map(|step| self.cost(step)).sum();
            let updates = |step: &Move| !self.network[step.process][step.edge].update.is_empty();
            if cost == 0 && !may_idle && transition.moves.iter().any(updates) {
                idle.push(joint);
            } else if cost < i64::from(may_idle) && self.semantics.take_in_place(state, &transition).is_ok() {
                idle_steps += usize::from(cost == 0);
                transition
                    .moves
                    .iter()
                    .flat_map(|step| &joints_of[step.process.index()])
                    .for_each(|own| fresh.push(*own));
                steps.push(Step::new(Time::ZERO, transition));
            }
        }
    }

    /// Fills each party with the cheapest move whose guard holds.
    fn best_transition(&self, joint: &Joint, menus: &[Menu], state: &State) -> Option<Transition> {
        let (mut moves, mut movers) = (Vec::new(), FxHashSet::default());
        for party in &joint.parties {
            let choices = party.actions.iter().flat_map(|action| {
                let process = self.net.actions[*action].process;
                let component = &self.net.components[process];
                let key = (state.locations()[process], action - component.actions.start);
                menus[component.automaton].get(&key).into_iter().flatten().map(move |(edge, selection)| {
                    Move::new(ProcessId::new(process), EdgeId::new(*edge), selection.clone())
                })
            });
            let able =
                choices.filter(|step| !movers.contains(&step.process) && self.semantics.offers(state, step));
            match able.min_by_key(|step| self.cost(step)) {
                Some(best) => _ = movers.insert(moves.push_mut(best).process),
                None if party.is_optional => {}
                None => return None,
            }
        }
        Some(Transition::new(joint.interaction, moves))
    }
}

fn menu(automaton: &Automaton) -> Menu {
    let mut menu = Menu::default();
    for place in &automaton.places {
        for (label, edge, selection) in place.choices() {
            menu.entry((place.location, label)).or_default().insert((edge, selection));
        }
    }
    menu
}
