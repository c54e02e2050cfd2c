//! Queries that several processes answer together.

use std::collections::HashMap;

use ta_checker::partition::{can_share, check_with_peers};
use ta_cluster::{Cluster, Terms};
use ta_model::Query;

use crate::{Model, Options, Outcome, Verdict};

impl Model {
    /// What processes must agree on before [`check_all_on`](Self::check_all_on). File names and limits may differ.
    pub fn terms(&self, queries: &[Query], options: &Options) -> Terms {
        let properties: Vec<_> = queries.iter().map(|query| &query.property).collect();
        let ta_checker::Options { trace, order, reductions, without, abstraction, non_zeno, tuning, .. } =
            &options.checker;
        Terms::new()
            .with("the model", self.fingerprint())
            .with("the queries", format!("{properties:?}"))
            .with(
                "the options",
                format!("{:?}", (trace, order, reductions, without, abstraction.is_some(), non_zeno, tuning)),
            )
    }

    /// A value that two models share only if their networks are the same, for [`Terms`].
    #[doc(hidden)]
    pub fn fingerprint(&self) -> impl std::hash::Hash + use<> {
        let network = &self.network;
        let data = (network.variables(), network.constants(), network.clocks(), network.functions());
        let rules =
            (network.ports(), network.interactions(), network.priority_rules(), network.asserts_invariants());
        format!("{:?}", (data, rules, network.processes()))
    }

    /// Whether processes can share the search for this query: it is `E<>` or `A[]`, there is no abstraction, and any trace will do.
    pub fn can_share(&self, query: &Query, options: &Options) -> bool {
        can_share(query, &options.checker) && query.validate(&self.network).is_ok()
    }

    /// Like [`check_all`](Self::check_all), but each process of `cluster` stores only a part of the zones.
    /// All must go through the iterator. A query that they [cannot share](Self::can_share) is answered by
    /// rank 0 alone, and is inconclusive for the others.
    pub fn check_all_on(
        &self,
        cluster: &mut Cluster,
        queries: &[Query],
        options: &Options,
    ) -> impl Iterator<Item = Outcome> {
        let is_in_group = move |&at: &usize| {
            self.can_share(&queries[at], options)
                && ta_checker::shares_exploration(&queries[at], &options.checker)
        };
        let mut found = HashMap::new();
        queries.iter().enumerate().map(move |(at, query)| {
            if self.can_share(query, options) && !found.contains_key(&at) {
                let group = if is_in_group(&at) {
                    (at..queries.len()).filter(is_in_group).collect()
                } else {
                    vec![at]
                };
                let together: Vec<_> = group.iter().map(|&at| queries[at].clone()).collect();
                // If this fails, so does the search, and with the same cause.
                let _ = cluster.meet();
                found.extend(group.into_iter().zip(check_with_peers(
                    &self.network,
                    &together,
                    &options.checker,
                    cluster,
                )));
            }
            match found.remove(&at) {
                Some(found) => self.judge(query, found, options),
                None if cluster.team().rank() == 0 => self.check(query, options),
                None => Outcome::undecided(Verdict::Inconclusive, "rank 0 answers this query alone"),
            }
        })
    }
}
