//! The fewest constraints that describe a zone (Larsen, Larsson, Pettersson and Yi, RTSS 1997).
//!
//! Clocks whose difference is fixed form a class, which one cycle describes. Between the classes'
//! leaders no cycle has weight zero, so all edges that a detour implies can be dropped at once.

use crate::{Bound, Constraint, Word, Zone, edge_set::EdgeSet, matrix::Matrix};

/// The minimal graph of a zone, in buffers that can be refilled without allocating.
///
/// Equal zones have the same graph, and each of its bounds is tight.
#[derive(Clone)]
pub struct MinimalGraph<W = i32> {
    pub(crate) edges: EdgeSet,
    /// The zone's finite bounds off the diagonal. The other words are the kernel's.
    pub(crate) weights: Matrix<W>,
    /// The first clock of each class.
    pub(crate) leaders: Vec<usize>,
    /// Per class, its last clock.
    tails: Vec<usize>,
}

impl<W: Word> MinimalGraph<W> {
    /// The graph of the zone without clocks.
    pub fn new() -> Self {
        Self { edges: EdgeSet::default(), weights: Matrix::new(), leaders: Vec::new(), tails: Vec::new() }
    }

    /// Becomes the graph of `zone`, in cubic time. It does not take for granted that clocks are
    /// non-negative.
    #[inline]
    pub fn analyse(&mut self, zone: &Zone<W>) {
        self.edges.reset(zone.dimension());
        self.weights.reshape(zone.dimension());
        self.link_classes(&zone.matrix);
        zone.kernels.set.link_leaders(&zone.matrix, self);
    }

    /// Drops the constraints `x >= 0`, which every zone meets.
    pub fn assume_non_negative(&mut self) {
        for j in 1..self.weights.dimension {
            self.edges.remove_if(0, j, self.weights.get(0, j) == Bound::LE_ZERO);
        }
    }

    /// The number of constraints.
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    /// Whether there is no constraint.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The constraints, by left and then by right clock.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Constraint<W>> + Clone {
        self.edges.iter().map(|(i, j)| Constraint::new(i, j, self.weights.get(i, j)))
    }

    /// Finds the classes, and threads a cycle through each in the order of its clocks.
    #[inline]
    fn link_classes(&mut self, matrix: &Matrix<W>) {
        self.leaders.clear();
        if !matrix.ties_clocks() {
            return self.leaders.extend(0..matrix.dimension);
        }
        self.tails.clear();
        for clock in 0..matrix.dimension {
            if let Some(class) = self.leaders.iter().position(|&leader| matrix.move_together(clock, leader)) {
                self.edges.insert(std::mem::replace(&mut self.tails[class], clock), clock);
            } else {
                self.leaders.push(clock);
                self.tails.push(clock);
            }
        }
        for (&leader, &tail) in self.leaders.iter().zip(&self.tails).filter(|(first, last)| first != last) {
            self.edges.insert(tail, leader);
        }
    }
}

impl<W: Word> Default for MinimalGraph<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: Word> std::fmt::Debug for MinimalGraph<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl<W: Word> Zone<W> {
    /// A smallest set of constraints whose conjunction is this zone, in cubic time.
    ///
    /// It does not take for granted that clocks are non-negative. In a loop, reuse a [`MinimalGraph`].
    pub fn minimal_graph(&self) -> Vec<Constraint<W>> {
        let mut graph = MinimalGraph::new();
        graph.analyse(self);
        graph.iter().collect()
    }
}
