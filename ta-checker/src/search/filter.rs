//! Drops a successor if a state that the user's [`Abstraction`] calls the same has had its zone.

use ta_dbm::Word;

use super::Setting;
use crate::Abstraction;
use crate::discrete::Machine;
use crate::halt::Halt;
use crate::program::Gauge;
use crate::store::{Passed, Successor, hash};

pub(super) struct Filter<'a, W: Word> {
    abstraction: &'a Abstraction,
    gauges: &'a [Gauge],
    /// The zones so far, by the keys of their states.
    pub(super) store: Passed<W>,
    key: Vec<u32>,
    /// Whether it has dropped something that the store of real states did not include.
    pub(super) has_merged: bool,
}

impl<'a, W: Word> Filter<'a, W> {
    /// `gauges` are the compiled keys of the abstraction.
    pub(super) fn new(setting: Setting<'a, W>, abstraction: &'a Abstraction, gauges: &'a [Gauge]) -> Self {
        let words = setting.system.program.packing.len() + gauges.len();
        let store = Passed::new(words, setting.kernels, false, false);
        Self { abstraction, gauges, store, key: Vec::new(), has_merged: false }
    }

    pub(super) fn admits(
        &mut self,
        successor: &Successor<W>,
        probe: &mut Machine,
        real: &Passed<W>,
    ) -> Result<bool, Halt> {
        let program = probe.system.program;
        successor.state.clone_into(&mut self.key);
        for cell in &self.abstraction.cells {
            program.packing.set(&mut self.key, (program.processes() + cell) as u32, 0);
        }
        probe.unpack(successor.state);
        for gauge in self.gauges {
            self.key.push(probe.evaluate(gauge.entry())?.unwrap_or(i32::MIN) as u32);
        }
        let is_new = self
            .store
            .insert(&Successor { state: &self.key, hash: hash(&self.key), ..*successor }, || None)?
            .is_some();
        self.store.collect_garbage();
        self.has_merged |= !is_new && !real.includes(successor);
        Ok(is_new)
    }
}
