//! Clock constraints that do not yet depend on the width of a zone.

use ta_dbm::{Bound, Constraint, Overflow, Word, Zone};

/// `x_left - x_right ≺ constant`, where clock 0 is always 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atom {
    pub(crate) left: u32,
    pub(crate) right: u32,
    /// Twice the constant, plus one unless the comparison is strict.
    encoded: i64,
}

impl Atom {
    pub(crate) fn new(left: u32, right: u32, constant: i64, strict: bool) -> Self {
        Self { left, right, encoded: constant * 2 + i64::from(!strict) }
    }

    pub(crate) fn constant(self) -> i64 {
        self.encoded >> 1
    }

    pub(crate) fn is_strict(self) -> bool {
        self.encoded & 1 == 0
    }

    /// Whether it bounds a single clock from above.
    pub(crate) fn is_upper_bound(self) -> bool {
        self.left != 0 && self.right == 0
    }

    /// Holds exactly where this one fails.
    pub(crate) fn complement(self) -> Self {
        Self { left: self.right, right: self.left, encoded: 1 - self.encoded }
    }

    pub(crate) fn strictly(self) -> Self {
        Self { encoded: self.encoded & !1, ..self }
    }

    /// Whether every valuation of `zone` is at this limit or beyond it.
    pub(crate) fn is_due<W: Word>(self, zone: &Zone<W>) -> bool {
        self.strictly().at_width().is_ok_and(|before| !zone.admits(before))
    }

    /// One word that tells it from others, if its clocks are below 2^15 and its constant fits 32 bits.
    #[inline]
    pub(crate) fn as_word(self) -> u64 {
        (self.encoded as u64) << 30 | u64::from(self.left) << 15 | u64::from(self.right)
    }

    /// The same constraint with its clocks renumbered.
    #[inline]
    pub(crate) fn renamed(self, numbers: &[u32]) -> Self {
        self.with_clocks(|clock| numbers[clock as usize])
    }

    #[inline]
    pub(crate) fn with_clocks(self, rename: impl Fn(u32) -> u32) -> Self {
        Self { left: rename(self.left), right: rename(self.right), ..self }
    }

    #[inline]
    pub(crate) fn at_width<W: Word>(self) -> Result<Constraint<W>, Overflow> {
        Ok(Constraint::new(
            self.left as usize,
            self.right as usize,
            Bound::new(self.constant(), self.is_strict())?,
        ))
    }
}

impl<W: Word> From<Constraint<W>> for Atom {
    fn from(constraint: Constraint<W>) -> Self {
        let Constraint { left, right, bound } = constraint;
        Self::new(left as u32, right as u32, bound.constant(), bound.is_strict())
    }
}

/// Replaces the contents of `constraints` by `atoms`.
#[inline]
pub(crate) fn convert<W: Word>(atoms: &[Atom], constraints: &mut Vec<Constraint<W>>) -> Result<(), Overflow> {
    constraints.clear();
    for atom in atoms {
        constraints.push(atom.at_width()?);
    }
    Ok(())
}

pub(crate) fn converted<W: Word>(atoms: &[Atom]) -> Result<Vec<Constraint<W>>, Overflow> {
    atoms.iter().map(|atom| atom.at_width()).collect()
}
