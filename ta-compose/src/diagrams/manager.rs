//! The few operations on diagrams that the methods need, on top of OxiDD.

use std::cell::Cell;

use oxidd::bdd::{BDDFunction, BDDManagerRef};
use oxidd::{BooleanFunction, Function, HasLevel, Manager as _, ManagerRef, Node};
use rustc_hash::FxHashMap;
use ta_certify::abstraction::Stopped;

use crate::Options;

/// A node, its entry in a hash table, and its share of the tables of [`Manager::fold`].
const BYTES_PER_NODE: usize = 48;
const DEFAULT_MEMORY: usize = 4 << 30;

/// It fails if the diagrams are full, or the check is to stop.
pub(super) type Built<T> = Result<T, Stopped>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Diagram(BDDFunction);

impl Diagram {
    pub(super) fn not(&self) -> Built<Self> {
        self.0.not().map(Self).or(Err(Stopped))
    }

    pub(super) fn and(&self, other: &Self) -> Built<Self> {
        self.0.and(&other.0).map(Self).or(Err(Stopped))
    }

    pub(super) fn or(&self, other: &Self) -> Built<Self> {
        self.0.or(&other.0).map(Self).or(Err(Stopped))
    }

    pub(super) fn select(&self, then: &Self, otherwise: &Self) -> Built<Self> {
        self.0.ite(&then.0, &otherwise.0).map(Self).or(Err(Stopped))
    }

    /// What is left of it where a variable holds.
    pub(super) fn given(&self, variable: &Self) -> Built<Self> {
        self.0.restrict(&variable.0).map(Self).or(Err(Stopped))
    }

    /// Variables are never reordered, so a level is a variable.
    fn top(&self) -> Option<u32> {
        self.0.with_manager_shared(|manager, edge| match manager.get_node(edge) {
            Node::Inner(node) => Some(node.level()),
            Node::Terminal(_) => None,
        })
    }
}

pub(super) struct Manager<'a> {
    inner: BDDManagerRef,
    options: &'a Options,
    /// At how many nodes the dead ones are next removed.
    tidy_at: Cell<usize>,
}

impl<'a> Manager<'a> {
    pub(super) fn new(variables: usize, options: &'a Options) -> Self {
        let nodes = (options.memory_limit.unwrap_or(DEFAULT_MEMORY) / BYTES_PER_NODE).clamp(1 << 10, 1 << 28);
        let cache = (variables << 8).clamp(1 << 10, 1 << 22).min(nodes);
        let inner = oxidd::bdd::new_manager(nodes, cache, 1);
        inner.with_manager_exclusive(|manager| manager.add_vars(variables as u32));
        Self { inner, options, tidy_at: Cell::new(nodes.min(1 << 22) / 2) }
    }

    pub(super) fn variable(&self, variable: u32) -> Built<Diagram> {
        self.inner
            .with_manager_shared(|manager| BDDFunction::var(manager, variable))
            .map(Diagram)
            .or(Err(Stopped))
    }

    pub(super) fn all(&self, parts: Vec<Diagram>) -> Built<Diagram> {
        let truth = || Diagram(self.inner.with_manager_shared(|manager| BDDFunction::t(manager)));
        Ok(self.combined(parts, Diagram::and)?.unwrap_or_else(truth))
    }

    pub(super) fn any(&self, parts: Vec<Diagram>) -> Built<Diagram> {
        self.combined(parts, Diagram::or)?.map_or_else(|| self.all(Vec::new())?.not(), Ok)
    }

    /// Combines neighbours in the order of the variables, pair by pair, so that the operands stay small.
    fn combined(
        &self,
        mut parts: Vec<Diagram>,
        operator: fn(&Diagram, &Diagram) -> Built<Diagram>,
    ) -> Built<Option<Diagram>> {
        if parts.len() > 2 {
            parts.sort_by_cached_key(deep_variable);
        }
        while parts.len() > 1 {
            let pairs = parts.chunks(2).map(|pair| {
                self.options.pulse()?;
                operator(&pair[0], &pair[pair.len() - 1])
            });
            parts = pairs.collect::<Built<_>>()?;
            self.tidy()?;
        }
        Ok(parts.pop())
    }

    /// Computes a value for each node from those of its two branches. A diagram that has no variable up
    /// to `last` is not entered, but given to `end`.
    pub(super) fn fold<T: Clone>(
        &self,
        diagram: &Diagram,
        known: &mut FxHashMap<Diagram, T>,
        last: u32,
        end: &mut dyn FnMut(&Diagram) -> Built<T>,
        node: &mut dyn FnMut(u32, T, T) -> Built<T>,
    ) -> Built<T> {
        if let Some(value) = known.get(diagram) {
            return Ok(value.clone());
        }
        let Some((variable, (high, low))) =
            diagram.top().filter(|top| *top <= last).zip(diagram.0.cofactors())
        else {
            return end(diagram);
        };
        self.options.pulse()?;
        let high = self.fold(&Diagram(high), known, last, end, node)?;
        let low = self.fold(&Diagram(low), known, last, end, node)?;
        let value = node(variable, high, low)?;
        known.insert(diagram.clone(), value.clone());
        Ok(value)
    }

    pub(super) fn is_true(&self, diagram: &Diagram) -> bool {
        diagram.0.valid()
    }

    pub(super) fn size(&self, diagram: &Diagram) -> usize {
        diagram.0.node_count()
    }

    /// Removes dead nodes, if there may be many, and asks whether to go on.
    pub(super) fn tidy(&self) -> Built<()> {
        self.inner.with_manager_shared(|manager| {
            if manager.approx_num_inner_nodes() >= self.tidy_at.get() {
                manager.gc();
                self.tidy_at.set(self.tidy_at.get().max(3 * manager.num_inner_nodes()));
            }
        });
        self.options.pulse()
    }
}

/// The last variable on a long path.
fn deep_variable(diagram: &Diagram) -> Option<u32> {
    let deeper = |own: &Diagram| {
        let (high, low) = own.0.cofactors()?;
        [Diagram(high), Diagram(low)]
            .into_iter()
            .filter(|branch| branch.top().is_some())
            .max_by_key(Diagram::top)
    };
    std::iter::successors(Some(diagram.clone()), deeper).last()?.top()
}
