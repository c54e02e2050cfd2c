//! An abstraction that the user vouches for.

use std::ops::Range;

use ta_model::{Expr, Layout, Measure, Objective, Predicate, Property, Query};

/// Tells a search for `E<>` or `A[]` to compare states by less than all their variables.
///
/// The values left out still ride along with the first state that is met of each kind, so every run that
/// the search finds is real. If it has taken two different states for one and finds nothing, the answer is
/// [`Doubt::Abstraction`](crate::Doubt::Abstraction).
#[derive(Clone, Debug)]
#[must_use]
pub struct Abstraction {
    pub(crate) cells: Vec<usize>,
    /// Measures what states are compared by. Its predicate never holds.
    pub(crate) keys: Query,
}

impl Abstraction {
    /// Leaves these runs of the network's variable cells out of the comparison.
    pub fn of_cells(cells: impl IntoIterator<Item = Range<usize>>) -> Self {
        let nowhere = Predicate::Data(0.into());
        let keys = Query::new("", Property::Values(Objective::Supremum, nowhere, Vec::new()));
        Self { cells: cells.into_iter().flatten().collect(), keys }
    }

    /// Compares states by these integers too, such as the fill level of a buffer. They share their `locals`.
    pub fn compared_by(mut self, values: impl IntoIterator<Item = Expr>, locals: Layout) -> Self {
        if let Property::Values(_, _, measures) = &mut self.keys.property {
            *measures = values.into_iter().map(Measure::Integer).collect();
        }
        self.keys.locals = locals;
        self
    }
}
