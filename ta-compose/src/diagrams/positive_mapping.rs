//! Positive mapping: describes the traps exactly, and then forgets which places lie outside them.

use rustc_hash::FxHashMap;

use super::manager::{Built, Diagram, Manager};
use super::{Leaks, Part};

/// When the unmarked places are a trap of some increments. A settled variable only has to leave room
/// for one.
pub(super) struct Solutions {
    traps: Diagram,
    /// Those in which one of their processes starts.
    started: Diagram,
}

impl Part for Solutions {
    fn new(manager: &Manager, leaks: Leaks, is_started: Diagram) -> Built<Self> {
        let is_tight = |(variable, leak): (u32, Diagram)| manager.variable(variable)?.or(&leak.not()?);
        let traps = manager.all(leaks.into_iter().map(is_tight).collect::<Built<_>>()?)?;
        Ok(Self { started: traps.and(&is_started.not()?)?, traps })
    }

    fn merged(self, other: Self) -> Built<Self> {
        let started = self.started.and(&other.traps)?.or(&self.traps.and(&other.started)?)?;
        Ok(Self { traps: self.traps.and(&other.traps)?, started })
    }

    fn closed(self, manager: &Manager, private: &[u32]) -> Built<Self> {
        let Some(&last) = private.last() else { return Ok(self) };
        let mut known = FxHashMap::default();
        let mut close = |diagram| {
            manager.fold(diagram, &mut known, last, &mut |end| Ok(end.clone()), &mut |variable, high, low| {
                // An unmarked place may as well be left out of the trap.
                let low = if private.binary_search(&variable).is_ok() { low.or(&high)? } else { low };
                manager.variable(variable)?.select(&high, &low)
            })
        };
        Ok(Self { traps: close(&self.traps)?, started: close(&self.started)? })
    }

    fn invariant(self) -> Built<Diagram> {
        self.started.not()
    }
}
