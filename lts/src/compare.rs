//! Equivalences and preorders between two systems.
//!
//! Both are put side by side in one system, which is adapted to the relation: internal cycles are
//! collapsed for the weak ones, and sets of states are formed for traces. What remains is one of four
//! games, written as a greatest fixed point.

mod counterexample;
mod game;
mod referee;
mod union;

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ta_bes::Distributor;

use self::referee::{Alone, Referee, Together, relate};
use self::union::Union;
use crate::determinise::Set;
use crate::error::narrow;
use crate::explicit::Rows;
use crate::minimise::Quotient;
use crate::{Bisimulation, Error, Lts, TransitionSystem};

/// A way to compare behaviour. None of them tells a livelock from a deadlock, except that `Strong`,
/// `Simulation` and `Trace` treat the internal action as a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// Each step is matched by the same step. Its preorder is simulation.
    Strong,
    /// Internal steps may come first, through states that are still related.
    Branching,
    /// Internal steps may come before and after. It is also called observational.
    Weak,
    /// A move is some internal steps and then a visible one.
    TauStar,
    /// The preorder of `TauStar`, in each direction.
    Safety,
    /// The preorder of `Strong`, in each direction.
    Simulation,
    /// The same sequences of labels.
    Trace,
    /// The same sequences of visible labels.
    WeakTrace,
}

impl Relation {
    /// The question whether two systems are equivalent.
    pub fn equivalence(self) -> Goal {
        Goal { relation: self, is_preorder: false }
    }

    /// The question whether the right system can match all that the left one does.
    pub fn preorder(self) -> Goal {
        Goal { relation: self, is_preorder: true }
    }

    /// An equivalence that implies this one.
    fn finer(self) -> Bisimulation {
        match self {
            Self::Strong | Self::Simulation | Self::Trace => Bisimulation::Strong,
            _ => Bisimulation::Branching,
        }
    }
}

/// The equivalence or the preorder of a [`Relation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Goal {
    relation: Relation,
    is_preorder: bool,
}

impl Goal {
    /// For each game that must be won, the sides that may move in it.
    fn games(self) -> &'static [&'static [Side]] {
        match self.relation {
            _ if self.is_preorder => &[&[Side::Left]],
            Relation::Safety | Relation::Simulation => &[&[Side::Left], &[Side::Right]],
            _ => &[&[Side::Left, Side::Right]],
        }
    }
}

/// One of the two systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    /// The first.
    Left,
    /// The second.
    Right,
}

impl Side {
    /// The opposite side.
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Left { "left" } else { "right" })
    }
}

/// A move that one side makes, and that the other cannot match for good.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round<T> {
    /// The state of the left system. For traces, all the states in which it may be.
    pub left: Vec<T>,
    /// The same for the right system.
    pub right: Vec<T>,
    /// Who moves.
    pub mover: Side,
    /// The name of the action.
    pub action: String,
    /// For each way to reply, the round that refutes it. With none, the other side lacks the action.
    pub replies: Vec<usize>,
}

/// The answer to a comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison<T> {
    /// Empty if the relation holds. Otherwise it starts with the initial states, and has no cycle.
    pub counterexample: Vec<Round<T>>,
    /// How many Boolean variables were met.
    pub variables: usize,
}

impl<T> Comparison<T> {
    /// Whether the systems are related.
    pub fn holds(&self) -> bool {
        self.counterexample.is_empty()
    }

    /// The same answer with other names for the states of each side.
    #[doc(hidden)]
    pub fn map<U>(self, mut states: impl FnMut(Side, Vec<T>) -> Vec<U>) -> Comparison<U> {
        let round = |Round { left, right, mover, action, replies }| Round {
            left: states(Side::Left, left),
            right: states(Side::Right, right),
            mover,
            action,
            replies,
        };
        Comparison {
            counterexample: self.counterexample.into_iter().map(round).collect(),
            variables: self.variables,
        }
    }
}

/// Compares two systems on the fly. Labels with the same name are the same action.
pub fn compare<L, R>(left: L, right: R, goal: Goal) -> Result<Comparison<L::State>, Error>
where
    L: TransitionSystem,
    R: TransitionSystem<State = L::State>,
{
    on_the_fly(&mut Alone, left, right, goal).map(answered)
}

/// [`compare`] on several processes. One of them gets the answer.
pub fn compare_on<L, R>(
    processes: &mut impl Distributor,
    left: L,
    right: R,
    goal: Goal,
) -> Result<Option<Comparison<L::State>>, Error>
where
    L: TransitionSystem<State: Serialize + DeserializeOwned>,
    R: TransitionSystem<State = L::State>,
{
    on_the_fly(&mut Together(processes), left, right, goal)
}

fn on_the_fly<L, R>(
    referee: &mut (impl Referee<(Side, L::State)> + Referee<Set<(Side, L::State)>>),
    mut left: L,
    mut right: R,
    goal: Goal,
) -> Result<Option<Comparison<L::State>>, Error>
where
    L: TransitionSystem,
    R: TransitionSystem<State = L::State>,
{
    let starts = [(Side::Left, left.initial()?), (Side::Right, right.initial()?)];
    let comparison = relate(referee, Union::new(left, right), starts, goal)?;
    Ok(comparison.map(|found| found.map(|_, states| states.into_iter().map(|(_, state)| state).collect())))
}

fn answered<T>(comparison: Option<T>) -> T {
    comparison.expect("a process that is alone gets the answer")
}

impl Lts {
    /// Like [`compare`], but minimises both systems together first, as pairs of states can be too many.
    /// In a counterexample, a state stands for all that are bisimilar to it.
    pub fn compare(&self, other: &Self, goal: Goal) -> Result<Comparison<u32>, Error> {
        self.compare_until(other, goal, || false)
    }

    /// Like [`Self::compare`], but fails with [`Error::Cancelled`] soon after `must_stop` gives true.
    pub fn compare_until(
        &self,
        other: &Self,
        goal: Goal,
        must_stop: impl Fn() -> bool,
    ) -> Result<Comparison<u32>, Error> {
        self.minimised_first(&mut Alone, other, goal, &must_stop).map(answered)
    }

    /// [`Self::compare`] on several processes. Each minimises both systems, and one gets the answer.
    pub fn compare_on(
        &self,
        processes: &mut impl Distributor,
        other: &Self,
        goal: Goal,
    ) -> Result<Option<Comparison<u32>>, Error> {
        self.minimised_first(&mut Together(processes), other, goal, &|| false)
    }

    fn minimised_first(
        &self,
        referee: &mut (impl Referee<u32> + Referee<Set<u32>>),
        other: &Self,
        goal: Goal,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Comparison<u32>>, Error> {
        narrow(self.steps.len() + other.steps.len())?;
        narrow(self.steps.items().len() + other.steps.items().len())?;
        let (mut both, mut labels, offset) =
            (self.steps.clone(), self.labels.clone(), self.steps.len() as u32);
        for state in other.steps.numbers() {
            both.push(
                other.steps[state]
                    .iter()
                    .map(|&(label, to)| (labels.import(&other.labels, label), to + offset)),
            );
        }
        let Quotient { class_of, steps } = Quotient::new(&both, goal.relation.finer(), must_stop)?;
        drop(both);

        let (left, right) = class_of.split_at(offset as usize);
        let members =
            [left, right].map(|classes| Rows::gather(steps.len(), classes.iter().copied().zip(0_u32..)));
        let starts = [left[self.initial as usize], right[other.initial as usize]];
        let member = |side: Side, class| members[side as usize][class][0];
        let comparison = relate(referee, Self::new(steps, labels).until(must_stop), starts, goal)?;
        Ok(comparison.map(|found| {
            found.map(|side, classes| classes.into_iter().map(|class| member(side, class)).collect())
        }))
    }
}
