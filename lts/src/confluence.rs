//! Reduction by strong tau-confluence, on the fly (Pace, Lang and Mateescu).
//!
//! An internal step `p -> q` is *confluent* if every step `p -b-> r` closes a diamond: `q` reaches some
//! `s` by `b` (or stays, if `b` is internal), and `r` is `s` or has a confluent step to it. Then `p` and
//! `q` are branching bisimilar, so `p` can be skipped. Internal cycles are collapsed first; otherwise
//! skipping would go round them and lose every action.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ta_bes::{Block, Distributor, Operator, Sign, Solve, Solver, System};

use crate::collapse::Collapsed;
use crate::explicit::{BATCH, in_batches};
use crate::system::{as_set, targets};
use crate::{Error, Label, Labels, Lts, TransitionSystem};

/// A system without the states that have a confluent internal step. It is branching bisimilar to its
/// input, but not always minimal, and it has no livelock.
pub struct Confluent<S: TransitionSystem> {
    solver: Solver<Diamonds<S>>,
    ends: Ends<S::State>,
}

impl<S: TransitionSystem> Confluent<S> {
    /// Explores nothing yet.
    pub fn new(system: S) -> Self {
        Self { solver: Solver::new(Diamonds(Collapsed::new(system))), ends: Ends(FxHashMap::default()) }
    }

    fn skip(&mut self, state: S::State) -> Result<S::State, Error> {
        self.ends.skip(state, |p| {
            for q in targets(&self.solver.system_mut().0.steps(p)?, Label::TAU) {
                if self.solver.solve(&Claim::Confluent { p: p.clone(), q: q.clone() })? {
                    return Ok(Some(q));
                }
            }
            Ok(None)
        })
    }
}

/// Where the confluent steps from a state end.
struct Ends<T>(FxHashMap<T, T>);

impl<T: Clone + Eq + Hash> Ends<T> {
    /// `onward` gives the target of a state's first confluent step.
    fn skip(
        &mut self,
        mut state: T,
        mut onward: impl FnMut(&T) -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        let mut path = Vec::new();
        let end = loop {
            if let Some(end) = self.0.get(&state) {
                break end.clone();
            }
            path.push(state.clone());
            match onward(&state)? {
                Some(next) => state = next,
                None => break state,
            }
        };
        self.0.extend(path.into_iter().map(|skipped| (skipped, end.clone())));
        Ok(end)
    }
}

/// The same as exploring [`Confluent`], on several processes. One of them gets the result.
///
/// A question costs all of them a pause, so those of many states are asked together.
pub fn reduce_on<S: TransitionSystem<State: Serialize + DeserializeOwned>>(
    processes: &mut impl Distributor,
    system: S,
) -> Result<Option<Lts>, Error> {
    processes.solve(Diamonds(Collapsed::new(system)), |solver| {
        let (mut ends, mut start) = (Ends(FxHashMap::default()), solver.system_mut().0.initial()?);
        skip_all(solver, &mut ends, vec![&mut start])?;
        let (steps, _) = in_batches(start, BATCH, |states| {
            let rows = states.iter().map(|state| solver.system_mut().0.steps(state));
            let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
            skip_all(solver, &mut ends, rows.iter_mut().flatten().map(|(_, target)| target).collect())?;
            Ok(rows.into_iter().map(as_set).collect())
        })?;
        Ok(Lts::new(steps, solver.system_mut().0.labels().clone()))
    })
}

/// Moves all `states` to their ends, one step of each at a time.
fn skip_all<S: TransitionSystem>(
    solver: &mut dyn Solve<Diamonds<S>>,
    ends: &mut Ends<S::State>,
    states: Vec<&mut S::State>,
) -> Result<(), Error> {
    let mut onward = FxHashMap::<S::State, S::State>::default();
    let mut wave: Vec<_> = states.iter().map(|state| S::State::clone(state)).collect();
    while !wave.is_empty() {
        let mut claims = Vec::new();
        for p in as_set(wave).into_iter().filter(|p| !ends.0.contains_key(p) && !onward.contains_key(p)) {
            let steps = solver.system_mut().0.steps(&p)?;
            claims.extend(targets(&steps, Label::TAU).map(|q| Claim::Confluent { p: p.clone(), q }));
        }
        wave = Vec::new();
        for (holds, claim) in solver.values(&claims)?.into_iter().zip(claims) {
            if let (true, Claim::Confluent { p, q }) = (holds, claim) {
                onward.entry(p).or_insert_with(|| wave.push_mut(q).clone());
            }
        }
    }
    for state in states {
        *state = ends.skip(state.clone(), |p| Ok(onward.get(p).cloned()))?;
    }
    Ok(())
}

impl<S: TransitionSystem> TransitionSystem for Confluent<S> {
    type State = S::State;

    fn initial(&mut self) -> Result<S::State, Error> {
        let initial = self.solver.system_mut().0.initial()?;
        self.skip(initial)
    }

    fn steps(&mut self, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        let steps = self.solver.system_mut().0.steps(state)?.into_iter();
        steps.map(|(label, target)| Ok((label, self.skip(target)?))).collect::<Result<_, _>>().map(as_set)
    }

    fn labels(&self) -> &Labels {
        self.solver.system().0.labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.solver.system_mut().0.go_on()
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Claim<T> {
    Confluent { p: T, q: T },
    Closes { q: T, b: Label, r: T },
}

struct Diamonds<S: TransitionSystem>(Collapsed<S>);

impl<S: TransitionSystem> System for Diamonds<S> {
    type Variable = Claim<S::State>;
    type Error = Error;

    fn block(&self, _: &Self::Variable) -> Block {
        Block::new(0, Sign::Greatest)
    }

    fn equation(
        &mut self,
        claim: &Self::Variable,
        operands: &mut Vec<Self::Variable>,
    ) -> Result<Operator, Error> {
        match claim {
            Claim::Confluent { p, q } => {
                let others = self.0.steps(p)?.into_iter().filter(|(b, r)| *b != Label::TAU || r != q);
                operands.extend(others.map(|(b, r)| Claim::Closes { q: q.clone(), b, r }));
                Ok(Operator::And)
            }
            Claim::Closes { q, b, r } => {
                let from_q = self.0.steps(q)?;
                let is_corner = |s: &S::State| {
                    (*b == Label::TAU && s == q) || from_q.binary_search(&(*b, s.clone())).is_ok()
                };
                if is_corner(r) {
                    return Ok(Operator::constant(true));
                }
                let from_r = self.0.steps(r)?;
                let corners = targets(&from_r, Label::TAU).filter(is_corner);
                operands.extend(corners.map(|s| Claim::Confluent { p: r.clone(), q: s }));
                Ok(Operator::Or)
            }
        }
    }
}
