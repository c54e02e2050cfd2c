//! Queries in a distributed run.

use std::iter;

use tacheck::model::Query;
use tacheck::{Model, Options, Outcome};

use super::inconclusive;
use crate::job::Job;

impl Job {
    /// Passes `report` the outcomes of `queries`, as they are found.
    pub(crate) fn with_outcomes(
        &self,
        model: &Model,
        queries: &[Query],
        options: &Options,
        report: impl FnOnce(&mut dyn Iterator<Item = Outcome>),
    ) {
        let Some(team) = &self.team else { return report(&mut model.check_all(queries, options)) };
        for query in queries.iter().filter(|query| !model.can_share(query, options)) {
            let remedy = "processes share E<>, A[] and deadlock searches, unless they need an abstraction, random walks or the best trace";
            self.warn_of_working_alone(&format!("`{}`", query.text), remedy);
        }
        let mut cluster = match team.start(&model.terms(queries, options)) {
            Ok(cluster) => cluster,
            Err(error) => return report(&mut iter::repeat_n(inconclusive(error), queries.len())),
        };
        report(&mut model.check_all_on(&mut cluster, queries, options));
        self.report_traffic(&mut cluster);
    }
}
