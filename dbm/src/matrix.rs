//! The memory layout of a square matrix of bounds.
//!
//! Entry `(i, j)` bounds `x_i - x_j`. A row is padded to one 128-bit vector or to whole 256-bit
//! vectors. The padding is infinite, so kernels can treat it as clocks that nothing leads to.

use crate::{Bound, Word};

/// The words in a 256-bit vector.
pub(crate) const fn wide_lanes<W>() -> usize {
    32 / size_of::<W>()
}

/// Whether two bounds are `<= c` and `<= -c`.
#[inline(always)]
fn are_opposite<W: Word>(there: W, back: W) -> bool {
    there.widen().wrapping_add(back.widen()) == 2 && there.widen() & 1 == 1
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Matrix<W> {
    pub(crate) dimension: usize,
    /// The length of a padded row.
    pub(crate) stride: usize,
    pub(crate) words: Vec<W>,
}

impl<W: Word> Matrix<W> {
    /// A matrix that must be shaped before use.
    pub(crate) fn new() -> Self {
        Self { dimension: 0, stride: 0, words: Vec::new() }
    }

    pub(crate) fn from_fn(dimension: usize, entry: impl Fn(usize, usize) -> Bound<W>) -> Self {
        let mut matrix = Self::new();
        matrix.reshape(dimension);
        matrix.fill_with(entry);
        matrix
    }

    /// Changes the dimension. The caller must then write every word, padding included.
    #[inline]
    pub(crate) fn reshape(&mut self, dimension: usize) {
        assert!(dimension > 0, "the dimension counts the zero clock");
        let wide = wide_lanes::<W>();
        self.dimension = dimension;
        self.stride = if dimension <= wide / 2 { wide / 2 } else { dimension.next_multiple_of(wide) };
        self.words.resize(dimension * self.stride, W::INFINITY);
    }

    /// Writes every word.
    pub(crate) fn fill_with(&mut self, entry: impl Fn(usize, usize) -> Bound<W>) {
        for (i, row) in self.words.chunks_exact_mut(self.stride).enumerate() {
            let (entries, padding) = row.split_at_mut(self.dimension);
            entries.iter_mut().enumerate().for_each(|(j, word)| *word = entry(i, j).0);
            padding.fill(W::INFINITY);
        }
    }

    /// Writes the matrix of all valuations.
    pub(crate) fn fill_universe(&mut self) {
        self.words.fill(W::INFINITY);
        self.words[..self.dimension].fill(W::LE_ZERO);
        (1..self.dimension).for_each(|i| self.set(i, i, Bound::LE_ZERO));
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        (self.dimension, self.stride) = (source.dimension, source.stride);
        self.words.clear();
        self.words.extend_from_slice(&source.words);
    }

    #[inline]
    pub(crate) fn get(&self, i: usize, j: usize) -> Bound<W> {
        Bound(self.words[i * self.stride + j])
    }

    #[inline]
    pub(crate) fn set(&mut self, i: usize, j: usize, bound: Bound<W>) {
        self.words[i * self.stride + j] = bound.0;
    }

    /// Whether the difference of two clocks is fixed.
    #[inline]
    pub(crate) fn move_together(&self, i: usize, j: usize) -> bool {
        are_opposite(self.get(i, j).0, self.get(j, i).0)
    }

    /// Whether some two clocks move together.
    #[inline]
    pub(crate) fn ties_clocks(&self) -> bool {
        let rows = self.words.chunks_exact(self.stride);
        rows.enumerate().any(|(i, row)| {
            let column = self.words[i..].iter().step_by(self.stride);
            row[..i].iter().zip(column).any(|(&there, &back)| are_opposite(there, back))
        })
    }

    /// Every position off the diagonal, row by row.
    pub(crate) fn off_diagonal(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<W> {
        self.positions().filter(|(i, j)| i != j)
    }

    /// Every position, row by row.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<W> {
        let dimension = self.dimension;
        (0..dimension).flat_map(move |i| (0..dimension).map(move |j| (i, j)))
    }
}
