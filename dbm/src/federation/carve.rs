//! The order in which holes and their facets cut a zone.
//!
//! Whatever one cut leaves is cut again by the later holes, so both choices are made anew for each piece:
//! - the hole that leaves the least goes first, since a piece that is gone is never split;
//! - the facet that takes the largest share goes first, which leaves the others little or nothing to cut.
//!
//! Pieces come depth first, so a caller that only asks whether there is one can stop at the first.

use std::{any::Any, cell::Cell, ops::Range};

use crate::{Constraint, MinimalGraph, Overflow, Word, Zone};

thread_local! {
    /// The last carver, of whichever word. Setting up a new one costs more than a small subtraction.
    static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// Larger matrices are not worth holding on to.
const MAX_SPARE_DIMENSION: usize = 64;

/// Subtracts a set of holes from one zone after another. Each call must be given the same holes.
pub(super) struct Carver<W: Word> {
    /// Per hole, its part of `facets`, once it has been needed.
    graphs: Vec<Option<Range<usize>>>,
    facets: Vec<Constraint<W>>,
    graph: MinimalGraph<W>,
    /// The pieces to carve, each with the part of `lists` that names the holes still to be tried on it.
    pending: Vec<(Zone<W>, Range<usize>)>,
    /// A stack of lists of holes.
    lists: Vec<usize>,
    knife: Knife<W>,
}

/// Takes one hole out of one piece.
struct Knife<W: Word> {
    /// The facets that have yet to cut the piece.
    cuts: Vec<Constraint<W>>,
    /// The part of the piece in the hole.
    common: Zone<W>,
}

impl<W: Word> Carver<W> {
    fn new() -> Self {
        Self {
            graphs: Vec::new(),
            facets: Vec::new(),
            graph: MinimalGraph::new(),
            pending: Vec::new(),
            lists: Vec::new(),
            knife: Knife { cuts: Vec::new(), common: Zone::zero(1) },
        }
    }

    /// Lends a carver for these holes.
    pub(super) fn with<R>(holes: &[Zone<W>], work: impl FnOnce(&mut Self) -> R) -> R {
        let spare = SPARE.try_with(Cell::take).ok().flatten().and_then(|spare| spare.downcast().ok());
        let mut carver = spare.unwrap_or_else(|| Box::new(Self::new()));
        carver.facets.clear();
        carver.graphs.clear();
        carver.graphs.resize(holes.len(), None);
        let result = work(&mut carver);
        carver.pending.clear();
        if holes.first().is_none_or(|hole| hole.dimension() <= MAX_SPARE_DIMENSION) {
            let _ = SPARE.try_with(|spare| spare.set(Some(carver)));
        }
        result
    }

    /// Turns to a new zone, and forgets what is left of the last.
    pub(super) fn start(&mut self, zone: Zone<W>, holes: &[Zone<W>]) {
        self.pending.clear();
        if !holes.iter().any(|hole| zone.is_subset_of(hole)) {
            self.lists.clear();
            self.lists.extend(0..holes.len());
            self.pending.push((zone, 0..holes.len()));
        }
    }

    /// The pieces that [`Self::next_piece`] would give for a single hole, with no holes to choose from.
    pub(super) fn all_pieces(&mut self, zone: &Zone<W>, hole: &Zone<W>) -> Result<Vec<Zone<W>>, Overflow> {
        let (graph, knife) = (&mut self.graph, &mut self.knife);
        if zone.is_subset_of(hole) {
            return Ok(Vec::new());
        }
        graph.analyse(hole);
        knife.cuts.clear();
        graph.iter().filter(|&facet| !zone.satisfies(facet)).for_each(|facet| knife.cuts.push(facet));
        if !knife.cuts.iter().all(|&facet| zone.admits(facet)) {
            return Ok(vec![zone.clone()]);
        }
        let mut pieces = Vec::with_capacity(knife.cuts.len());
        knife.cut(zone.clone(), |piece| pieces.push(piece))?;
        pieces.reverse();
        Ok(pieces)
    }

    /// Whether the holes cover the zone.
    pub(super) fn covers(&mut self, zone: &Zone<W>, holes: &[Zone<W>]) -> Result<bool, Overflow> {
        self.start(zone.clone(), holes);
        Ok(self.next_piece(holes)?.is_none())
    }

    /// The next part of the zone that is in no hole. The parts are disjoint.
    pub(super) fn next_piece(&mut self, holes: &[Zone<W>]) -> Result<Option<Zone<W>>, Overflow> {
        while let Some((zone, untried)) = self.pending.pop() {
            self.lists.truncate(untried.end);
            let Some(best) = self.list_nearby_holes(&zone, untried.clone(), holes) else {
                return Ok(Some(zone));
            };
            let hole = self.lists.swap_remove(best);
            let facets = self.facets_of(hole, holes);
            let Self { facets: all, knife, pending, lists, .. } = self;
            knife.cuts.clear();
            knife.cuts.extend(all[facets].iter().filter(|&&facet| !zone.satisfies(facet)));
            knife.cut(zone, |piece| pending.push((piece, untried.end..lists.len())))?;
        }
        Ok(None)
    }

    /// Pushes the list of those holes that may meet the zone, and finds the one that leaves the least.
    fn list_nearby_holes(
        &mut self,
        zone: &Zone<W>,
        untried: Range<usize>,
        holes: &[Zone<W>],
    ) -> Option<usize> {
        let (mut best, mut least) = (None, f32::INFINITY);
        for at in untried {
            let hole = self.lists[at];
            let facets = self.facets_of(hole, holes);
            if let Some(leftover) = leftover(zone, &self.facets[facets]) {
                if leftover < least {
                    (best, least) = (Some(self.lists.len()), leftover);
                }
                self.lists.push(hole);
            }
        }
        best
    }

    fn facets_of(&mut self, hole: usize, holes: &[Zone<W>]) -> Range<usize> {
        let analyse = || {
            let start = self.facets.len();
            self.graph.analyse(&holes[hole]);
            self.graph.iter().for_each(|facet| self.facets.push(facet));
            start..self.facets.len()
        };
        self.graphs[hole].get_or_insert_with(analyse).clone()
    }
}

impl<W: Word> Knife<W> {
    /// Passes on the parts of the zone outside the hole.
    #[inline]
    fn cut(&mut self, mut zone: Zone<W>, mut emit: impl FnMut(Zone<W>)) -> Result<(), Overflow> {
        // The zone admits each facet, so one alone is sure to touch it.
        if self.cuts.len() > 1 {
            self.common.clone_from(&zone);
            if !self.common.constrain_all(&self.cuts)? {
                emit(zone);
                return Ok(());
            }
            self.cuts.retain(|&facet| self.common.touches(facet));
        }
        while let Some(facet) = self.take_deepest_cut(&zone) {
            if self.cuts.is_empty() {
                zone.constrain(facet.complement())?;
                emit(zone);
                break;
            }
            emit(zone.beyond(facet)?);
            zone.constrain(facet)?;
        }
        Ok(())
    }

    fn take_deepest_cut(&mut self, zone: &Zone<W>) -> Option<Constraint<W>> {
        let (mut deepest, mut largest, mut kept) = (None, 0.0, 0);
        for at in 0..self.cuts.len() {
            let facet = self.cuts[at];
            if facet.bound < zone.matrix.get(facet.left, facet.right) {
                let share = share_beyond(zone, facet);
                if share > largest {
                    (deepest, largest) = (Some(kept), share);
                }
                if kept != at {
                    self.cuts[kept] = facet;
                }
                kept += 1;
            }
        }
        self.cuts.truncate(kept);
        deepest.map(|at| self.cuts.swap_remove(at))
    }
}

/// A measure of what a hole with these facets leaves of the zone, unless one of them shows that it misses.
///
/// The root makes many thin pieces count for more than one thick piece.
#[inline]
fn leftover<W: Word>(zone: &Zone<W>, facets: &[Constraint<W>]) -> Option<f32> {
    let mut cutting = facets.iter().filter(|&&facet| !zone.satisfies(facet));
    cutting.try_fold(0.0, |sum, &facet| zone.admits(facet).then(|| sum + share_beyond(zone, facet).sqrt()))
}

/// The share of the zone's width that lies beyond a facet which cuts it. It is positive.
///
/// Infinity counts as the same huge number in every word, so that all words cut alike.
#[inline]
fn share_beyond<W: Word>(zone: &Zone<W>, Constraint { left, right, bound }: Constraint<W>) -> f32 {
    let encoded = |i, j| zone.matrix.get(i, j).encoded().unwrap_or(i64::MAX / 2);
    let (outer, back) = (encoded(left, right), encoded(right, left));
    (outer - bound.0.widen()) as f32 / (outer + back) as f32
}
