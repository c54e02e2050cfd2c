//! Updates, with a short cut past the bytecode for those that only store constants.

use ta_model::{ExprKind, Place, Space, Statement};

use super::Compiler;
use crate::bytecode::{Cell, ClockSet, Entry, Frame, Trap, Vm};

/// A compiled update.
pub(crate) enum Effect {
    /// Constants for fixed variables and clocks. It cannot fault.
    Plain {
        stores: Box<[(Cell, i32)]>,
        sets: Box<[ClockSet]>,
    },
    Code(Entry),
}

impl Effect {
    #[inline]
    pub(crate) fn apply(&self, vm: &mut Vm) -> Result<(), Trap> {
        match self {
            Self::Plain { stores, sets } => {
                stores.iter().for_each(|(cell, value)| vm.write(*cell, *value));
                sets.iter().for_each(|set| vm.clock_sets.push(*set));
                Ok(())
            }
            Self::Code(entry) => vm.run(*entry).map(drop),
        }
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn effect(&mut self, frame: Frame<'a>, statements: &[Statement]) -> Effect {
        let (mut stores, mut sets) = (Vec::new(), Vec::new());
        let fixed = |place: &Place, space| {
            (place.space == space && place.subscripts.is_empty()).then_some(place.offset)
        };
        let plain = statements.iter().try_for_each(|statement| {
            let Statement::Expr(expr) = statement else { return None };
            match &expr.kind {
                ExprKind::Assign { target, operator: None, value } => {
                    let offset = fixed(target, Space::Variables)?;
                    let value = value
                        .as_constant()
                        .filter(|value| self.network.variables().domains()[offset].contains(*value))?;
                    stores.push(((self.network.processes().len() + offset) as Cell, value));
                }
                ExprKind::SetClock { clock, from: None, value } => {
                    let (clock, value) =
                        (fixed(clock, Space::Clocks)?, value.as_constant().filter(|value| *value >= 0)?);
                    sets.push(ClockSet { clock: clock as u32 + 1, from: 0, value });
                }
                _ => return None,
            }
            Some(())
        });
        match plain.is_none().then(|| self.assembler.update(frame, statements)).flatten() {
            Some(entry) => Effect::Code(entry),
            None => Effect::Plain { stores: stores.into(), sets: sets.into() },
        }
    }
}
