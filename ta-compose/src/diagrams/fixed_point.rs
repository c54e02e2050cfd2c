//! The fixed point: a place that leaks is in no trap of unmarked places, so it counts as marked.
//! The least solution of these equations leaves the largest such trap.
//!
//! They are monotone, so the fixed point in one variable is reached by substituting "marked or leaking"
//! for it once, and the variables can be taken in turn (Bekić). Substituting for all at once, round after
//! round, passes through far larger diagrams.

use super::manager::{Built, Diagram, Manager};
use super::{Leaks, Part};

pub(super) struct Equations {
    /// Those of the variables that are not settled.
    leaks: Leaks,
    is_started: Diagram,
}

impl Part for Equations {
    fn new(_: &Manager, leaks: Leaks, is_started: Diagram) -> Built<Self> {
        Ok(Self { leaks, is_started })
    }

    fn merged(mut self, other: Self) -> Built<Self> {
        for (variable, leak) in other.leaks {
            let both = self.leaks.get(&variable).map_or(Ok(leak.clone()), |own| own.or(&leak))?;
            self.leaks.insert(variable, both);
        }
        Ok(Self { is_started: self.is_started.and(&other.is_started)?, ..self })
    }

    fn closed(mut self, manager: &Manager, private: &[u32]) -> Built<Self> {
        for variable in private.iter().rev() {
            let Some(leak) = self.leaks.remove(variable) else { continue };
            let marked = manager.variable(*variable)?;
            for function in self.leaks.values_mut().chain([&mut self.is_started]) {
                let if_marked = function.given(&marked)?;
                if if_marked != *function {
                    *function = function.or(&leak.and(&if_marked)?)?;
                }
            }
            manager.tidy()?;
        }
        Ok(self)
    }

    fn invariant(self) -> Built<Diagram> {
        Ok(self.is_started)
    }
}
