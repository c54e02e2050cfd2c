//! What a solver needs to know of an equation system.

use std::hash::Hash;

/// How a right-hand side joins its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// All must be true. With no variables it is the constant true.
    And,
    /// One must be true. With no variables it is the constant false.
    Or,
}

impl Operator {
    /// The operator that has this value when it has no operands.
    pub fn constant(value: bool) -> Self {
        if value { Self::And } else { Self::Or }
    }

    /// The value of an operand that settles the result alone.
    pub fn decisive(self) -> bool {
        self == Self::Or
    }
}

/// Which solution of a block is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// `mu`: what nothing makes true is false.
    Least,
    /// `nu`: what nothing makes false is true.
    Greatest,
}

impl Sign {
    /// The value that a cycle proves.
    pub fn default_value(self) -> bool {
        self == Self::Greatest
    }
}

/// A set of equations that are solved together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// An equation uses only variables of its own block and of blocks of lower rank.
    pub rank: u32,
    /// The same for all variables of one rank.
    pub sign: Sign,
}

impl Block {
    /// The block of this rank.
    pub fn new(rank: u32, sign: Sign) -> Self {
        Self { rank, sign }
    }
}

/// An alternation-free equation system, given one equation at a time.
///
/// Both methods must give the same answer whenever they are asked about the same variable.
pub trait System {
    /// A plain value, so that a solver may hash it to an owner and send it there.
    type Variable: Clone + Eq + Hash + Send;
    /// Why an equation could not be given. It is also the way to stop a solver early.
    type Error;

    /// The block that defines a variable.
    fn block(&self, variable: &Self::Variable) -> Block;

    /// Puts the operands of a variable's equation into the empty `operands`, the most promising first.
    fn equation(
        &mut self,
        variable: &Self::Variable,
        operands: &mut Vec<Self::Variable>,
    ) -> Result<Operator, Self::Error>;

    /// A distributed solver keeps the variables of one neighbourhood in one process, and scatters those
    /// that have none.
    #[doc(hidden)]
    fn neighbourhood(&self, _: &Self::Variable) -> Option<u16> {
        None
    }
}

/// Why a system was not solved, or a diagnostic not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E> {
    /// The system could not give an equation.
    #[error(transparent)]
    System(E),
    /// An equation breaks the rules of [`Block`].
    #[error("an equation uses a block that is neither its own nor of lower rank")]
    BlockOrder,
    /// The solver numbers variables and dependencies with 32 bits.
    #[error("the equation system has more than 4 billion variables or dependencies")]
    TooLarge,
    /// The solver was told to stop.
    #[error("the solver was cancelled")]
    Cancelled,
    /// A diagnostic does not prove its value.
    #[error("the diagnostic is invalid: {0}")]
    Invalid(&'static str),
    /// Another process of a distributed solver was lost or gave up. The text names it.
    #[error("{0}")]
    Peer(String),
}
