//! Test support: decides queries on the region graph of Alur and Dill, and makes up small networks
//! to decide them on. It is not part of the stable interface.
//!
//! The graph holds one concrete state for each region and asks the reference semantics what that
//! state can do. Every query is then a search or a fixed point on a finite graph.

mod ceilings;
mod graph;
mod random;
mod range;
mod region;
mod values;

use std::ops::Bound;
use std::slice;

use ta_model::{Expr, Network, Predicate, Property, Query};

use self::ceilings::Ceilings;
use self::graph::{Arc, Graph, Kind};
pub use self::random::{Case, random_case};
use crate::Semantics;

/// The values between two bounds.
pub type Interval = (Bound<i64>, Bound<i64>);

/// The answer to one query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// Whether an initial invariant faults, a reachable state is faulty, or the query faults in one.
    pub fault_reachable: bool,
    /// Whether the invariants hold in some combination of initial locations.
    pub has_initial_state: bool,
    /// The verdict, as if faulty transitions led nowhere and a predicate that faults were neither true
    /// nor false. A question about values has none.
    pub holds: Option<bool>,
    /// For a question about values, the maximal intervals that each measure covers, ascending.
    /// Consecutive values of an integer form one interval.
    ///
    /// A clock can cover endlessly many intervals. For `sup` and `inf` the last one given then spans
    /// all the rest; for `bounds` the entry is `None`. It is `None` too for a clock that is the target
    /// of a copy and exceeds the constants.
    pub values: Vec<Option<Vec<Interval>>>,
    /// The size of the graph.
    pub regions: usize,
}

/// Decides one query. See [`decide_all`].
pub fn decide(network: &Network, query: &Query, non_zeno: bool) -> Option<Decision> {
    decide_all(network, slice::from_ref(query), non_zeno)?.pop()
}

/// Decides valid queries on one graph. With `non_zeno`, only paths on which time diverges count.
///
/// Gives `None` past 200,000 regions, if a clock is ever stopped, and if differences of clocks meet
/// copies with an offset, which together are undecidable.
pub fn decide_all(network: &Network, queries: &[Query], non_zeno: bool) -> Option<Vec<Decision>> {
    let semantics = Semantics::new(network);
    let graph = Graph::explore(&semantics, Ceilings::of(network, queries, non_zeno)?)?;
    queries.iter().map(|query| Inquiry { graph: &graph, query, query_faults: false }.decide()).collect()
}

/// One flag for each node of the graph.
type Set = Vec<bool>;

struct Inquiry<'a> {
    graph: &'a Graph<'a>,
    query: &'a Query,
    query_faults: bool,
}

impl Inquiry<'_> {
    fn decide(mut self) -> Option<Decision> {
        let graph = self.graph;
        let mut values = Vec::new();
        let holds = match &self.query.property {
            Property::Reachable(p) => Some(self.nodes(p, true).contains(&true)),
            Property::Invariant(p) => Some(!self.nodes(p, false).contains(&true)),
            Property::PotentiallyAlways(p) => Some(graph.starts_in(&self.staying(p, true))),
            Property::Inevitable(p) => Some(!graph.starts_in(&self.staying(p, false))),
            Property::LeadsTo(p, q) => {
                let (premises, escapes) = (self.nodes(p, true), self.staying(q, false));
                Some(!premises.into_iter().zip(escapes).any(|both| both == (true, true)))
            }
            Property::Recurrent(condition) => Some(graph.starts_in(&self.recurring(condition))),
            Property::Values(objective, filter, measures) => {
                let sought = self.nodes(filter, true);
                values.extend(measures.iter().map(|measure| self.covered(measure, *objective, &sought)));
                None
            }
            _ => return None,
        };
        Some(Decision {
            fault_reachable: graph.has_fault || self.query_faults,
            has_initial_state: graph.initial > 0,
            holds,
            values,
            regions: graph.nodes.len(),
        })
    }

    /// The nodes where a predicate has this truth value.
    fn nodes(&mut self, predicate: &Predicate, truth: bool) -> Set {
        let values: Vec<_> = (0..self.graph.nodes.len()).map(|node| self.truth(predicate, node)).collect();
        self.query_faults |= values.contains(&None);
        values.into_iter().map(|value| value == Some(truth)).collect()
    }

    /// `None` for a fault. Deadlock is read off the graph, not asked of the semantics.
    fn truth(&self, predicate: &Predicate, node: usize) -> Option<bool> {
        match predicate {
            Predicate::Deadlock => Some(self.graph.deadlocks[node]),
            Predicate::Not(inner) => Some(!self.truth(inner, node)?),
            Predicate::All(parts) => {
                parts.iter().try_fold(true, |all, part| Some(all && self.truth(part, node)?))
            }
            Predicate::Any(parts) => {
                parts.iter().try_fold(false, |any, part| Some(any || self.truth(part, node)?))
            }
            atom => self.graph.at(node).machine(&self.query.locals, &[]).satisfies(atom).ok(),
        }
    }

    /// The nodes from which a maximal path keeps a predicate at this truth value.
    fn staying(&mut self, predicate: &Predicate, truth: bool) -> Set {
        self.graph.endless_paths(self.nodes(predicate, truth), |_| true)
    }

    /// The nodes from which a path enters states with this condition endlessly often.
    fn recurring(&mut self, condition: &Expr) -> Set {
        let sought = self.nodes(&condition.clone().into(), true);
        let enters = |arc: &Arc| arc.kind == Kind::Transition && sought[arc.to];
        self.graph.endless_paths(vec![true; sought.len()], enters)
    }
}
