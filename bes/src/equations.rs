//! Equation systems that are written out in full.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Block, Diagnostic, Operator, Sign, System};

/// What a `.bes` file calls a variable: `X3_1` is variable 3 of block 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    pub(crate) block: u32,
    pub(crate) index: u32,
}

impl Name {
    /// Variable `index` of block `block`.
    pub fn new(block: u32, index: u32) -> Self {
        Self { block, index }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "X{}_{}", self.index, self.block)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Equation {
    pub(crate) name: Name,
    pub(crate) operator: Operator,
    /// A stretch of `Equations::operands`.
    pub(crate) operands: Range<usize>,
}

/// The equations of a `.bes` file. A reference to them is a [`System`] whose variables are numbered in
/// the order of the file. It panics if it is asked about a number outside [`variables`](Self::variables).
#[derive(Clone, Debug, Default)]
pub struct Equations {
    pub(crate) equations: Vec<Equation>,
    pub(crate) operands: Vec<usize>,
    pub(crate) variables: FxHashMap<Name, usize>,
    pub(crate) blocks: FxHashMap<u32, Block>,
}

impl Equations {
    /// The variable with this name, if it is defined.
    pub fn variable(&self, name: Name) -> Option<usize> {
        self.variables.get(&name).copied()
    }

    /// All the variables.
    pub fn variables(&self) -> Range<usize> {
        0..self.equations.len()
    }

    /// A diagnostic of these equations as a `.bes` file, in which its variables have the same value.
    ///
    /// # Panics
    ///
    /// If the diagnostic has a variable that these equations lack, or an operand without a reason.
    pub fn excerpt(&self, diagnostic: &Diagnostic<usize>) -> String {
        let mut blocks = BTreeMap::<u32, String>::new();
        for reason in &diagnostic.reasons {
            let Equation { name, operator, .. } = self.equations[reason.variable];
            let kept = reason.operands.iter().map(|&at| self.equations[diagnostic.reasons[at].variable].name);
            let line = format!("    X{} = {}\n", name.index, right_hand_side(operator, kept));
            blocks.entry(name.block).or_default().push_str(&line);
        }
        blocks.iter().map(|(number, lines)| block_text(*number, self.blocks[number].sign, lines)).collect()
    }
}

pub(crate) fn right_hand_side(operator: Operator, operands: impl Iterator<Item = Name>) -> String {
    let operands: Vec<_> = operands.map(|name| name.to_string()).collect();
    match operator {
        _ if operands.is_empty() => (!operator.decisive()).to_string(),
        Operator::And => operands.join(" and "),
        Operator::Or => operands.join(" or "),
    }
}

pub(crate) fn block_text(number: u32, sign: Sign, lines: &str) -> String {
    format!("block {} B{number} is\n{lines}end block\n", if sign == Sign::Least { "mu" } else { "nu" })
}

impl System for &Equations {
    type Variable = usize;
    type Error = Infallible;

    fn block(&self, variable: &usize) -> Block {
        self.blocks[&self.equations[*variable].name.block]
    }

    fn equation(&mut self, variable: &usize, operands: &mut Vec<usize>) -> Result<Operator, Infallible> {
        let equation = &self.equations[*variable];
        operands.extend_from_slice(&self.operands[equation.operands.clone()]);
        Ok(equation.operator)
    }
}
