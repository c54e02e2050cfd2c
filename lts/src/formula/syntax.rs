//! Formulas as they are written.

use ta_bes::{Operator, Sign};

use super::tokens::Token;
use crate::pattern::Matcher;
use crate::{Error, Label, Labels};

/// The connectives, which action formulas and state formulas share.
#[derive(Clone, Debug)]
pub(super) enum Boolean<A> {
    Atom(A),
    Not(Box<Self>),
    /// With no operands it is a constant.
    Join(Operator, Vec<Self>),
    Equivalent(Box<[Self; 2]>),
}

impl<A> Boolean<A> {
    pub(super) fn constant(value: bool) -> Self {
        Self::Join(Operator::constant(value), Vec::new())
    }

    pub(super) fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

pub(super) type Action = Boolean<Name>;
pub(super) type StateFormula = Boolean<Temporal>;

/// A condition on the name of an action.
#[derive(Clone, Debug)]
pub(super) enum Name {
    Exactly(String),
    Matching(Matcher),
    /// mCRL2's notation, as [`multi_action`] gives it.
    MultiAction(Vec<String>),
}

pub(super) enum Regular {
    /// A place in the list of action formulas.
    Step(usize),
    /// With no parts it is `nil`.
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Star(Box<Self>),
    Plus(Box<Self>),
}

pub(super) enum Temporal {
    Variable(Token),
    /// `Or` for a diamond, and `And` for a box.
    Modality(Operator, Regular, Box<StateFormula>),
    /// `< R > @`
    Looping(Regular),
    Fixpoint(Sign, Token, Box<StateFormula>),
}

impl Regular {
    pub(super) fn has_repetition(&self) -> bool {
        match self {
            Self::Step(_) => false,
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().any(Self::has_repetition),
            Self::Star(_) | Self::Plus(_) => true,
        }
    }
}

impl Action {
    pub(super) fn admits(&self, label: Label, labels: &Labels) -> Result<bool, Error> {
        let has_name = |fits: &dyn Fn(&str) -> bool| match label {
            Label::TAU => labels.internal_names().any(fits),
            visible => fits(&labels[visible]),
        };
        Ok(match self {
            Self::Atom(Name::Exactly(text)) => has_name(&|name| name == text),
            Self::Atom(Name::MultiAction(parts)) => has_name(&|name| multi_action(name) == *parts),
            Self::Atom(Name::Matching(pattern)) => pattern.matches(labels.canonical(label))?,
            Self::Not(operand) => !operand.admits(label, labels)?,
            Self::Equivalent(pair) => pair[0].admits(label, labels)? == pair[1].admits(label, labels)?,
            Self::Join(operator, operands) => {
                for operand in operands {
                    if operand.admits(label, labels)? == operator.decisive() {
                        return Ok(operator.decisive());
                    }
                }
                !operator.decisive()
            }
        })
    }
}

/// The actions of `a(1, 2)|b`, without blanks and in ascending order.
pub(super) fn multi_action(text: &str) -> Vec<String> {
    let mut depth = 0_i64;
    let is_separator = |character| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        character == '|' && depth == 0
    };
    let mut parts: Vec<String> =
        text.split(is_separator).map(|part| part.split_whitespace().collect()).collect();
    parts.sort_unstable();
    parts
}
