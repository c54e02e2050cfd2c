//! Quotients under strong and branching bisimilarity.

mod partition;
mod refine;
mod signatures;

use crate::components::components;
use crate::explicit::{Rows, Step};
use crate::{Error, Label, Lts};

/// An equivalence for which there is a smallest equivalent system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bisimulation {
    /// The internal action is a label like any other.
    Strong,
    /// Internal steps within a class are dropped, cycles of them too.
    Branching,
}

/// The classes of all states, and the steps between them.
pub(crate) struct Quotient {
    pub(crate) class_of: Vec<u32>,
    pub(crate) steps: Rows<Step>,
}

impl Lts {
    /// The smallest equivalent system, with 0 as its initial state.
    pub fn minimise(&self, equivalence: Bisimulation) -> Self {
        self.minimise_until(equivalence, || false).expect("only cancellation stops it")
    }

    /// Like [`minimise`](Self::minimise), but fails with [`Error::Cancelled`] once `must_stop` gives true.
    /// That is asked between rounds, each of which is at most one pass over the system.
    pub fn minimise_until(
        &self,
        equivalence: Bisimulation,
        must_stop: impl Fn() -> bool,
    ) -> Result<Self, Error> {
        let Quotient { class_of, steps } = Quotient::new(&self.steps, equivalence, &must_stop)?;
        Ok(Self::new(reachable_part(&steps, class_of[self.initial as usize]), self.labels.clone()))
    }
}

impl Quotient {
    pub(crate) fn new(
        steps: &Rows<Step>,
        equivalence: Bisimulation,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        if equivalence == Bisimulation::Strong {
            return Self::refined::<false>(steps, must_stop);
        }
        let mut class_of = internal_components(steps);
        let acyclic = Self::refined::<true>(&contract(steps, &class_of), must_stop)?;
        class_of.iter_mut().for_each(|class| *class = acyclic.class_of[*class as usize]);
        Ok(Self { class_of, ..acyclic })
    }

    /// The first state of a class has no internal step within it, so it has all the steps of the class.
    fn refined<const BRANCHING: bool>(
        steps: &Rows<Step>,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        let mut class_of = refine::coarsest_partition::<BRANCHING>(steps, must_stop)?;
        let firsts = renumber_by_first_use(&mut class_of);
        let (mut rows, mut row) = (Rows::new(), Vec::new());
        for first in firsts {
            row.extend(steps[first].iter().map(|&(label, target)| (label, class_of[target as usize])));
            row.sort_unstable();
            row.dedup();
            rows.push(row.drain(..));
        }
        Ok(Self { class_of, steps: rows })
    }
}

/// Gives the place at which each class first occurs. Classes then keep the order, and so the locality
/// in memory, of the states.
fn renumber_by_first_use(class_of: &mut [u32]) -> Vec<u32> {
    let (mut numbers, mut firsts) = (vec![u32::MAX; class_of.len()], Vec::new());
    for (state, class) in class_of.iter_mut().enumerate() {
        let number = &mut numbers[*class as usize];
        if *number == u32::MAX {
            *number = firsts.len() as u32;
            firsts.push(state as u32);
        }
        *class = *number;
    }
    firsts
}

/// For each state, its component under internal steps. These never lead to a higher component.
pub(crate) fn internal_components(steps: &Rows<Step>) -> Vec<u32> {
    components(steps.len(), |state, next| next.extend(crate::system::targets(&steps[state], Label::TAU)))
}

/// One state for each component, without the internal steps inside it.
fn contract(steps: &Rows<Step>, component_of: &[u32]) -> Rows<Step> {
    let count = component_of.iter().max().map_or(0, |&last| last as usize + 1);
    let members = Rows::gather(count, component_of.iter().copied().zip(0..));
    let mut rows = Rows::new();
    for component in members.numbers() {
        let all = members[component].iter().flat_map(|&member| &steps[member]);
        let mapped = all.map(|&(label, target)| (label, component_of[target as usize]));
        rows.push(mapped.filter(|&step| step != (Label::TAU, component)));
    }
    rows
}

fn reachable_part(steps: &Rows<Step>, initial: u32) -> Rows<Step> {
    let mut numbers = vec![u32::MAX; steps.len()];
    numbers[initial as usize] = 0;
    let (mut rows, mut order) = (Rows::new(), vec![initial]);
    while let Some(&state) = order.get(rows.len()) {
        rows.push(steps[state].iter().map(|&(label, target)| {
            let number = &mut numbers[target as usize];
            if *number == u32::MAX {
                *number = order.len() as u32;
                order.push(target);
            }
            (label, *number)
        }));
    }
    rows
}
