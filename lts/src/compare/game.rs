//! Bisimulation and simulation games as one greatest block of equations.
//!
//! The mover is in `p` and steps to `to`; the other side is in `q` and must reply. Except under the
//! strong rules the system has no internal cycle, so a reply may take its internal steps one equation
//! at a time, and no closure is ever stored.

use serde::{Deserialize, Serialize};
use ta_bes::{Block, Operator, Sign, System};

use super::Side;
use crate::system::targets;
use crate::{Error, Label, TransitionSystem};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    Strong,
    Branching,
    Weak,
    TauStar,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Claim<T> {
    Related {
        left: T,
        right: T,
    },
    /// Every move from `p` has a reply from `q`.
    Moves {
        mover: Side,
        p: T,
        q: T,
    },
    /// There is a reply from `q`. Only the branching rules need to know `p`.
    Reply {
        mover: Side,
        p: Option<T>,
        label: Label,
        to: T,
        q: T,
    },
    /// A branching reply: the states are related both before the step and after it.
    Matched {
        mover: Side,
        before: (T, T),
        after: (T, T),
    },
}

impl<T: Clone> Claim<T> {
    fn related(mover: Side, p: &T, q: &T) -> Self {
        let (left, right) = if mover == Side::Left { (p, q) } else { (q, p) };
        Self::Related { left: left.clone(), right: right.clone() }
    }
}

pub(super) struct Game<S> {
    pub(super) system: S,
    pub(super) rules: Rules,
    pub(super) movers: &'static [Side],
}

type Claims<S> = Vec<Claim<<S as TransitionSystem>::State>>;

impl<S: TransitionSystem> System for Game<S> {
    type Variable = Claim<S::State>;
    type Error = Error;

    fn block(&self, _: &Self::Variable) -> Block {
        Block::new(0, Sign::Greatest)
    }

    fn equation(&mut self, claim: &Self::Variable, operands: &mut Claims<S>) -> Result<Operator, Error> {
        match claim {
            Claim::Related { left, right } if left == right => {}
            Claim::Related { left, right } => {
                for &mover in self.movers {
                    let (p, q) = if mover == Side::Left { (left, right) } else { (right, left) };
                    self.moves(mover, p, q, operands)?;
                }
            }
            Claim::Moves { mover, p, q } => self.moves(*mover, p, q, operands)?,
            Claim::Matched { mover, before, after } => {
                operands.extend([after, before].map(|(p, q)| Claim::related(*mover, p, q)));
            }
            Claim::Reply { mover, p, label, to, q } => {
                self.replies(*mover, p.as_ref(), (*label, to), q, operands)?;
                return Ok(Operator::Or);
            }
        }
        Ok(Operator::And)
    }
}

impl<S: TransitionSystem> Game<S> {
    fn moves(
        &mut self,
        mover: Side,
        p: &S::State,
        q: &S::State,
        claims: &mut Claims<S>,
    ) -> Result<(), Error> {
        claims.extend(self.system.steps(p)?.into_iter().map(|(label, to)| match self.rules {
            Rules::TauStar if label == Label::TAU => Claim::Moves { mover, p: to, q: q.clone() },
            rules => Claim::Reply {
                mover,
                p: (rules == Rules::Branching).then(|| p.clone()),
                label,
                to,
                q: q.clone(),
            },
        }));
        Ok(())
    }

    fn replies(
        &mut self,
        mover: Side,
        p: Option<&S::State>,
        (label, to): (Label, &S::State),
        q: &S::State,
        claims: &mut Claims<S>,
    ) -> Result<(), Error> {
        let steps = self.system.steps(q)?;
        let reply = |label, q| Claim::Reply { mover, p: p.cloned(), label, to: to.clone(), q };
        let matched = |p: &S::State, next| Claim::Matched {
            mover,
            before: (p.clone(), q.clone()),
            after: (to.clone(), next),
        };
        let alike = targets(&steps, label);
        match (self.rules, p) {
            (Rules::Weak, _) if label == Label::TAU => claims.push(Claim::related(mover, to, q)),
            (Rules::Weak, _) => claims.extend(alike.map(|next| reply(Label::TAU, next))),
            (_, Some(p)) => {
                // Stopping after internal steps is a reply only where `p` is still matched.
                claims.extend((label == Label::TAU).then(|| matched(p, q.clone())));
                claims.extend(alike.map(|next| matched(p, next)));
            }
            (_, None) => claims.extend(alike.map(|next| Claim::related(mover, to, &next))),
        }
        if self.rules != Rules::Strong {
            claims.extend(targets(&steps, Label::TAU).map(|next| reply(label, next)));
        }
        Ok(())
    }
}
