//! Tells identities from numbers.
//!
//! Whatever is assigned, passed or compared for equality has one *sort*. A sort that meets arithmetic,
//! an order or a clock is that of numbers. The values of any other can be renamed without the code noticing.
//!
//! The network is walked twice, in the same way: once to join the sorts, and once to use them.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use ta_model::Domain;

use super::terms::{Name, Term, Terms};

pub(super) type Sort = usize;

pub(super) const NUMBER: Sort = 0;

#[derive(Default)]
pub(super) struct Sorts {
    joined: UnionFind<usize>,
    /// How many the current walk has asked for.
    used: usize,
    /// The values that the first walk met, with their sorts.
    met: FxHashSet<(Sort, i32)>,
    /// In the second walk, those values by the leader of their sort.
    values: FxHashMap<Sort, BTreeSet<i32>>,
    domains: FxHashMap<(Sort, i32, i32), Term>,
}

impl Sorts {
    /// Starts a walk.
    pub(super) fn rewind(&mut self) {
        (self.used, self.domains) = Default::default();
        self.fresh();
        for (sort, value) in std::mem::take(&mut self.met) {
            self.leader(sort).map(|leader| self.values.entry(leader).or_default().insert(value));
        }
    }

    pub(super) fn fresh(&mut self) -> Sort {
        if self.used == self.joined.len() {
            self.joined.new_set();
        }
        self.used += 1;
        self.used - 1
    }

    pub(super) fn join(&mut self, a: Sort, b: Sort) {
        self.joined.union(a, b);
    }

    /// What stands for all that `sort` is joined with, unless that is the numbers.
    pub(super) fn leader(&self, sort: Sort) -> Option<Sort> {
        Some(self.joined.find(sort)).filter(|leader| *leader != self.joined.find(NUMBER))
    }

    pub(super) fn constant(&mut self, terms: &mut Terms, sort: Sort, value: i32) -> Term {
        self.met.insert((sort, value));
        match self.leader(sort) {
            Some(leader) => terms.name(Name::Value(leader, value)),
            None => terms.list("number", value.into(), []),
        }
    }

    /// A range of a sort. A renaming keeps it only if it keeps the values inside it inside.
    pub(super) fn domain(&mut self, terms: &mut Terms, sort: Sort, Domain { min, max, .. }: Domain) -> Term {
        let ends = i64::from(min) << 32 | i64::from(max as u32);
        let Some(leader) = self.leader(sort) else { return terms.list("numbers", ends, []) };
        *self.domains.entry((leader, min, max)).or_insert_with(|| {
            let inside =
                self.values.get(&leader).into_iter().flatten().filter(|value| (min..=max).contains(value));
            let inside = inside.map(|value| terms.name(Name::Value(leader, *value))).collect();
            let parts = [terms.name(Name::Sort(leader)), terms.bag("inside", inside)];
            terms.list("identities", ends, parts)
        })
    }

    /// Terms that tie each value to its sort.
    pub(super) fn declarations(&self, terms: &mut Terms) -> Vec<Term> {
        let each =
            self.values.iter().flat_map(|(sort, values)| values.iter().map(move |value| (*sort, *value)));
        each.map(|(sort, value)| {
            let parts = [terms.name(Name::Value(sort, value)), terms.name(Name::Sort(sort))];
            terms.list("value", 0, parts)
        })
        .collect()
    }
}
