//! A system that only rank 0 holds, dealt out so that each other process has just its own equations.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use ta_bes::{Block, Operator, Sign, System};

use super::keys::{Equation, Keyed, Keys, Source, key_of, owner};
use super::outbox::Outbox;
use crate::cluster::Task;
use crate::wire;

/// An [`Equation`] as it travels: the operator's decisive value, the block's rank and default value, and the operands.
type Card<'a> = (bool, u32, bool, &'a [u8]);

pub(super) struct Dealer<'a, S: System> {
    pub(super) source: &'a mut Keyed<S>,
    /// The variables that are still to be sent.
    pub(super) variables: &'a mut dyn Iterator<Item = S::Variable>,
    pub(super) outbox: Outbox,
    pub(super) is_done: bool,
}

impl<S: System<Variable: Serialize + DeserializeOwned, Error: Display>> Task for Dealer<'_, S> {
    fn receive(&mut self, _: usize, _: &[u8]) {}

    fn is_busy(&self) -> bool {
        !self.is_done
    }

    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        while !self.outbox.is_full() && !self.is_done {
            let key = self.variables.next().map(|variable| key_of(&self.source.system, &variable));
            self.is_done = key.is_none();
            // An equation that fails is left out. It is asked for again here if its owner misses it.
            if let Some(key) = key.filter(|key| owner(key, batches.len()) != 0)
                && let Ok(Equation { operator, block, operands }) = self.source.equation(&key)
            {
                let card: Card = (operator.decisive(), block.rank, block.sign.default_value(), operands);
                self.outbox.send_to_owner(&key, &(&key, card));
            }
        }
        self.outbox.flush(batches)
    }
}

/// The equations that a process has been dealt.
#[derive(Default)]
pub(super) struct Hand {
    keys: Keys,
    /// By number, a place in `cards`.
    places: Vec<usize>,
    cards: Vec<u8>,
}

impl Task for Hand {
    fn receive(&mut self, _: usize, batch: &[u8]) {
        for (key, card) in wire::each::<(&[u8], Card)>(batch) {
            if self.keys.number(key) as usize == self.places.len() {
                self.places.push(self.cards.len());
                wire::put(&card, &mut self.cards);
            }
        }
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn work(&mut self, _: &mut [Vec<u8>]) -> u64 {
        0
    }
}

impl Source for Hand {
    fn equation(&mut self, key: &[u8]) -> Result<Equation<'_>, String> {
        let place = self.places.get(self.keys.number(key) as usize).ok_or("it was not dealt an equation")?;
        let (decisive, rank, default_value, operands): Card = wire::decode(&self.cards[*place..]);
        let sign = if default_value { Sign::Greatest } else { Sign::Least };
        Ok(Equation { operator: Operator::constant(!decisive), block: Block::new(rank, sign), operands })
    }
}
