//! Counting the work done, so that no input takes long or fills the memory.

use ta_model::Span;

use crate::limits;
use crate::problem::Result;

pub(super) struct Budget {
    size: usize,
    /// Left for the constants that are needed.
    pub(super) steps: usize,
    /// Left for folding that is merely useful.
    pub(super) spare_steps: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        let steps = limits::STEPS.most;
        Self { size: 0, steps, spare_steps: steps / 5 }
    }

    /// Accounts for parts of the result.
    pub(super) fn spend(&mut self, parts: usize, span: Span) -> Result<()> {
        self.size += parts;
        limits::SIZE.check(self.size, span)
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// Takes spare steps, if that many are left.
    pub(super) fn afford(&mut self, steps: usize) -> bool {
        self.spare_steps.checked_sub(steps).map(|left| self.spare_steps = left).is_some()
    }
}
