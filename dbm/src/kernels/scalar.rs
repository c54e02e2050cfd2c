//! Kernels that follow the definitions entry by entry: the twins that vector kernels are tested against.

use super::KernelSet;
use crate::{
    Bound, ClockBounds, Horizon, MinimalGraph, Origin, Overflow, Relation, Word, clock_bounds::beyond, flat,
    matrix::Matrix,
};

pub(super) struct Scalar;

impl<W: Word> KernelSet<W> for Scalar {
    fn close(&self, matrix: &mut Matrix<W>) -> Result<bool, Overflow> {
        for (k, i) in matrix.positions() {
            let to_pivot = matrix.get(i, k);
            if to_pivot.plus(matrix.get(k, i)) < Bound::LE_ZERO {
                return Ok(false);
            }
            if to_pivot.is_finite() {
                relax(matrix, i, to_pivot, k)?;
            }
        }
        Ok(true)
    }

    fn tighten(
        &self,
        matrix: &mut Matrix<W>,
        left: usize,
        right: usize,
        bound: Bound<W>,
    ) -> Result<(), Overflow> {
        for i in 0..matrix.dimension {
            let to_right = matrix.get(i, left).plus(bound);
            if to_right < matrix.get(i, right) {
                relax(matrix, i, to_right, right)?;
            }
        }
        Ok(())
    }

    fn tighten_uppers(&self, matrix: &mut Matrix<W>, uppers: &[W]) -> Result<(), Overflow> {
        for i in 1..matrix.dimension {
            let paths = (1..matrix.dimension).map(|j| matrix.get(i, j).plus(Bound(uppers[j])));
            if let Some(to_zero) = paths.min().filter(|&to_zero| to_zero < matrix.get(i, 0)) {
                relax(matrix, i, to_zero, 0)?;
            }
        }
        Ok(())
    }

    fn up(&self, matrix: &mut Matrix<W>) {
        (1..matrix.dimension).for_each(|i| matrix.set(i, 0, Bound::INFINITY));
    }

    fn gather(&self, target: &mut Matrix<W>, source: &Matrix<W>, origins: &[Origin]) {
        target.fill_with(|i, j| source.get(Origin::of(origins, i).clock, Origin::of(origins, j).clock));
    }

    fn extrapolate_lu(&self, matrix: &mut Matrix<W>, bounds: &ClockBounds<W>) -> Result<(), Overflow> {
        let mut changed = false;
        // Row 0 goes last, because every other row is judged by its old entries.
        for i in (0..matrix.dimension).rev() {
            for j in (0..matrix.dimension).filter(|&j| j != i) {
                let widened = widened_entry(matrix, bounds, i, j);
                changed |= widened != matrix.get(i, j);
                matrix.set(i, j, widened);
            }
        }
        if changed {
            self.close(matrix)?;
        }
        Ok(())
    }

    fn settle(&self, matrix: &mut Matrix<W>, horizon: &Horizon<W>, waits: bool) -> Result<bool, Overflow> {
        if (1..matrix.dimension).any(|j| matrix.get(0, j).plus(Bound(horizon.deadlines[j])) < Bound::LE_ZERO)
        {
            return Ok(false);
        }
        if waits {
            self.up(matrix);
        }
        self.tighten_uppers(matrix, &horizon.deadlines)?;
        self.extrapolate_lu(matrix, &horizon.bounds).and(Ok(true))
    }

    fn write_flat(&self, matrix: &Matrix<W>, flat: &mut Vec<W>) {
        write_with(matrix, flat, |i, j| matrix.get(i, j).0);
    }

    fn write_alu_threshold(&self, matrix: &Matrix<W>, bounds: &ClockBounds<W>, flat: &mut Vec<W>) {
        write_with(matrix, flat, |y, x| {
            let lower = matrix.get(0, x);
            if lower.0 <= bounds.beyond_upper()[x] {
                return W::BOTTOM;
            }
            // The tightest `b` with `b + (<, -L(y)) >= lower`.
            let rounded_up = Bound(W::truncate(lower.0.widen() + 1)).to_strict();
            matrix.get(y, x).min(rounded_up.plus(Bound(bounds.within_lower()[y]))).0
        });
    }

    fn load_flat(&self, matrix: &mut Matrix<W>, flat: &[W]) {
        let dimension = matrix.dimension;
        matrix.fill_with(|i, j| Bound(flat[i * dimension + j]));
    }

    fn load_bounds(&self, matrix: &mut Matrix<W>, bounds: &[Bound<W>]) {
        let dimension = matrix.dimension;
        let cap = |i, j| if i == 0 || i == j { Bound::LE_ZERO } else { Bound::INFINITY };
        matrix.fill_with(|i, j| bounds[i * dimension + j].min(cap(i, j)));
    }

    fn link_leaders(&self, matrix: &Matrix<W>, graph: &mut MinimalGraph<W>) {
        graph.weights.copy_from(matrix);
        for &i in &graph.leaders {
            for &j in graph.leaders.iter().filter(|&&j| j != i && matrix.get(i, j).is_finite()) {
                let mut stops = graph.leaders.iter().filter(|&&k| k != i && k != j);
                if stops.all(|&k| matrix.get(i, k).plus(matrix.get(k, j)) > matrix.get(i, j)) {
                    graph.edges.insert(i, j);
                }
            }
        }
    }

    fn subset(&self, a: &[W], b: &[W]) -> bool {
        a.iter().zip(b).all(|(a, b)| a <= b)
    }

    fn relation(&self, a: &[W], b: &[W]) -> Relation {
        Relation::from_inclusions(self.subset(a, b), self.subset(b, a))
    }
}

/// Shortens the paths from `i` by those that reach `pivot` within `to_pivot`.
fn relax<W: Word>(
    matrix: &mut Matrix<W>,
    i: usize,
    to_pivot: Bound<W>,
    pivot: usize,
) -> Result<(), Overflow> {
    for j in 0..matrix.dimension {
        let path = to_pivot.plus(matrix.get(pivot, j));
        if path < matrix.get(i, j) {
            matrix.set(i, j, path.checked()?);
        }
    }
    Ok(())
}

/// An entry off the diagonal of Extra+_LU, before closure.
fn widened_entry<W: Word>(matrix: &Matrix<W>, bounds: &ClockBounds<W>, i: usize, j: usize) -> Bound<W> {
    let (entry, beyond_upper) = (matrix.get(i, j), Bound(bounds.beyond_upper()[j]));
    if i == 0 {
        return entry.max(beyond_upper).min(Bound::LE_ZERO);
    }
    let within_lower = Bound(bounds.within_lower()[i]);
    let forgotten =
        entry > within_lower || matrix.get(0, i) < beyond(within_lower) || matrix.get(0, j) < beyond_upper;
    if forgotten { Bound::INFINITY } else { entry }
}

fn write_with<W: Word>(matrix: &Matrix<W>, flat: &mut Vec<W>, entry: impl Fn(usize, usize) -> W) {
    flat.clear();
    for i in 0..matrix.dimension {
        flat.extend((0..matrix.dimension).map(|j| entry(i, j)));
    }
    flat.resize(flat::len(matrix.dimension), W::INFINITY);
}
