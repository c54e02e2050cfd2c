//! Test support: random systems of any size, and a naive solver. It is not part of the stable interface.

use std::convert::Infallible;

use crate::equations::{block_text, right_hand_side};
use crate::{Block, Name, Operator, Sign, System};

/// A random system that takes no memory: each equation follows from the seed and its variable.
#[derive(Clone, Copy, Debug)]
pub struct Random {
    /// Picks the system.
    pub seed: u64,
    /// Variable `v` lies in the block of rank `v / block_size`.
    pub block_size: u32,
    /// An equation that is no constant has from 1 to this many operands.
    pub max_operands: u32,
    /// Of a thousand equations, how many are constants.
    pub constants: u32,
    /// Of a thousand equations, how many have the operator that one operand can settle by a cycle.
    pub alternatives: u32,
}

/// Draws numbers below a bound with SplitMix64.
fn dice(mut state: u64) -> impl FnMut(u32) -> u32 {
    move |bound| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * u64::from(bound)) >> 32) as u32
    }
}

impl System for Random {
    type Variable = u32;
    type Error = Infallible;

    fn block(&self, variable: &u32) -> Block {
        let rank = variable / self.block_size;
        Block::new(rank, if (self.seed >> (rank % 64)) & 1 == 0 { Sign::Least } else { Sign::Greatest })
    }

    fn equation(&mut self, variable: &u32, operands: &mut Vec<u32>) -> Result<Operator, Infallible> {
        let mut roll = dice(self.seed.rotate_left(32) ^ u64::from(*variable));
        if roll(1000) < self.constants {
            return Ok(Operator::constant(roll(2) == 0));
        }
        let Block { rank, sign } = self.block(variable);
        for _ in 0..=roll(self.max_operands) {
            let used = if roll(4) == 0 { roll(rank + 1) } else { rank };
            operands.push(used * self.block_size + roll(self.block_size));
        }
        Ok(Operator::constant(sign.default_value() != (roll(1000) < self.alternatives)))
    }
}

impl Random {
    /// One block in which variable 0 reaches about this many others, and nothing is decided before the end.
    pub fn unsettled(variables: f64) -> Self {
        /// With two operands on average, this share of a random block is reachable.
        const REACHABLE: f64 = 0.796;
        Self {
            seed: 1,
            block_size: (variables / REACHABLE) as u32,
            max_operands: 3,
            constants: 0,
            alternatives: 0,
        }
    }

    fn equation_of(mut self, variable: u32) -> (Operator, Vec<u32>) {
        let mut operands = Vec::new();
        let Ok(operator) = self.equation(&variable, &mut operands);
        (operator, operands)
    }

    /// The values in the lowest `blocks` blocks, by iterating each to its fixed point.
    pub fn solve_naively(self, blocks: u32) -> Vec<bool> {
        let mut values = Vec::new();
        for first in (0..blocks).map(|rank| rank * self.block_size) {
            let variables = first..first + self.block_size;
            values.resize(variables.end as usize, self.block(&first).sign.default_value());
            let mut before = Vec::new();
            while before != values {
                before.clone_from(&values);
                for variable in variables.clone() {
                    values[variable as usize] = match self.equation_of(variable) {
                        (Operator::And, operands) => operands.iter().all(|&used| before[used as usize]),
                        (Operator::Or, operands) => operands.iter().any(|&used| before[used as usize]),
                    };
                }
            }
        }
        values
    }

    /// What [`Self::text`] calls a variable.
    pub fn name(self, variable: u32) -> Name {
        Name::new(variable / self.block_size, variable % self.block_size)
    }

    /// The lowest `blocks` blocks as a `.bes` file.
    pub fn text(self, blocks: u32) -> String {
        let line = |variable| {
            let (operator, operands) = self.equation_of(variable);
            let operands = operands.into_iter().map(|operand| self.name(operand));
            format!("    X{} = {}\n", self.name(variable).index, right_hand_side(operator, operands))
        };
        let block = |rank| {
            let first = rank * self.block_size;
            let lines: String = (first..first + self.block_size).map(line).collect();
            block_text(rank, self.block(&first).sign, &lines)
        };
        (0..blocks).rev().map(block).collect()
    }
}
