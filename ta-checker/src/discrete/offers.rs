//! What the edges of a state offer. A guard is evaluated at most once per state, and only when asked for.

use std::ops::{Index, Range};

use super::unless_faulty;
use crate::atom::Atom;
use crate::bytecode::Vm;
use crate::halt::Halt;
use crate::program::{Move, Program};

/// An edge and selection whose guard holds, or faults, where its clock constraints do.
pub(super) struct Offer {
    pub(super) choice: Move,
    pub(super) process: u32,
    /// `None` if the guard or an index faults and the element is not fixed.
    pub(super) element: Option<u32>,
    pub(super) faulty: bool,
    /// Its part of [`Offers::atoms`].
    pub(super) atoms: Range<usize>,
}

/// The offers of one edge.
#[derive(Clone, Default)]
struct Evaluated {
    round: u64,
    offers: Range<usize>,
    /// Whether their elements are known and ascend, as when a `select` indexes a channel.
    is_sorted: bool,
}

pub(super) struct Offers {
    /// Counts the states, so that marks need no clearing.
    pub(super) round: u64,
    by_edge: Vec<Evaluated>,
    list: Vec<Offer>,
    pub(super) atoms: Vec<Atom>,
}

impl Offers {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            round: 0,
            by_edge: vec![Evaluated::default(); program.edges.len()],
            list: Vec::new(),
            atoms: Vec::new(),
        }
    }

    /// Turns to another state.
    pub(super) fn clear(&mut self) {
        self.round += 1;
        self.list.clear();
        self.atoms.clear();
    }

    /// The offers of an edge in the state that `vm` holds. `slots` renumbers clocks as its zones do.
    #[inline]
    pub(super) fn of(
        &mut self,
        number: u32,
        program: &Program,
        vm: &mut Vm,
        slots: &[u32],
    ) -> Result<Range<usize>, Halt> {
        let known = &mut self.by_edge[number as usize];
        if known.round == self.round {
            return Ok(known.offers.clone());
        }
        let (edge, first) = (&program.edges[number as usize], self.list.len());
        for selection in 0..edge.selections {
            edge.select(selection, vm);
            vm.atoms.clear();
            let outcome = match edge.first_tree {
                Some(first) => edge.guard.recall(vm, first + selection as usize),
                None => edge.guard.evaluate(vm),
            };
            let (element, faulty) = match unless_faulty(outcome)? {
                Some(None) => continue,
                Some(element) => (element, false),
                None => (edge.guard.fixed_element(), true),
            };
            let start = self.atoms.len();
            vm.atoms.iter().for_each(|atom| self.atoms.push(atom.renamed(slots)));
            let (choice, atoms) = (Move { edge: number, selection }, start..self.atoms.len());
            self.list.push(Offer { choice, process: edge.process, element, faulty, atoms });
        }
        let own = &self.list[first..];
        let is_sorted =
            own.len() > 2 && own[0].element.is_some() && own.is_sorted_by_key(|offer| offer.element);
        *known = Evaluated { round: self.round, offers: first..self.list.len(), is_sorted };
        Ok(known.offers.clone())
    }

    /// Those offers of an edge, which has been evaluated, that suit an element.
    #[inline]
    pub(super) fn suiting(&self, number: u32, element: u32) -> impl Iterator<Item = usize> {
        let Evaluated { offers: Range { mut start, mut end }, is_sorted, .. } = self.by_edge[number as usize];
        if is_sorted {
            start += self.list[start..end].partition_point(|offer| offer.element < Some(element));
            end = start + self.list[start..end].partition_point(|offer| offer.element == Some(element));
        }
        (start..end).filter(move |offer| self.list[*offer].element.is_none_or(|own| own == element))
    }
}

impl Index<usize> for Offers {
    type Output = Offer;

    #[inline]
    fn index(&self, offer: usize) -> &Offer {
        &self.list[offer]
    }
}
