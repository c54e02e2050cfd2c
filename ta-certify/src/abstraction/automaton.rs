//! A process on its own, with its data abstracted. Processes that are alike share one automaton, so it
//! names slots and clocks by their positions in a [`Component`](super::Component).

use ta_model::LocationId;

use super::Difference;
use super::machine::{Condition, Origin};
use super::range::Range;

/// The places of a process, and the moves between them.
#[derive(Debug, Default)]
pub struct Automaton {
    /// The process is in exactly one of them.
    pub places: Vec<Place>,
    /// The places in which it may start.
    pub initial: Vec<usize>,
    /// Everything that it can do, and perhaps more.
    pub moves: Vec<Move>,
    /// The values at which its own clocks start. They are the clocks from 1 on, and the clocks after
    /// them are those that it shares.
    pub own_clocks: Vec<i64>,
    /// For each label, an edge with its port or without any, and the element of that port.
    pub labels: Vec<(usize, usize)>,
}

/// The states of a process that have the same location and agree on all that is tested there.
#[derive(Debug)]
pub struct Place {
    /// Their location.
    pub location: LocationId,
    /// Whether that is neither urgent nor committed.
    pub lets_time_pass: bool,
    /// The values that they give to the variables of the process.
    pub(super) values: Vec<Range>,
    pub(super) invariant: Condition,
    pub(super) offers: Vec<Offer>,
    /// Whether code that runs here or on the way out may fault.
    pub(super) may_fault: bool,
}

impl Place {
    /// Bounds that hold as long as the process is here.
    pub fn bounds(&self) -> &[Difference] {
        &self.invariant.bounds
    }

    /// The labels that it may offer, each with an edge and its `select` values.
    pub fn choices(&self) -> impl Iterator<Item = (usize, usize, Vec<i32>)> {
        self.offers.iter().flat_map(|offer| {
            let selection = || offer.selection.iter().map(|(_, value)| *value).collect();
            offer.labels.iter().map(move |label| (*label, offer.edge, selection()))
        })
    }
}

/// An edge with `select` values, whose guard is not known to be false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    pub(super) edge: usize,
    pub(super) selection: Vec<(usize, i32)>,
    /// It offers one of these.
    pub(super) labels: Vec<usize>,
    pub(super) guard: Condition,
    /// Bounds under which taking it breaks no invariant, if any are known.
    pub(super) arrival: Option<Vec<Difference>>,
}

/// A way from one place to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// What it offers.
    pub label: usize,
    /// The place that it leaves.
    pub source: usize,
    /// The place that it enters.
    pub target: usize,
    /// Bounds that hold when it is taken.
    pub guard: Vec<Difference>,
    /// For each own clock, the own clock or 0 and the offset that it has afterwards, if that is known.
    pub origins: Vec<Origin>,
}
