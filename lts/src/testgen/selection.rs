//! Selects the test graph with Joubert's three blocks of equations:
//!
//! ```text
//! X(s) =nu Y(s) and AND[s -> t] (Z(t) or X(t))     s belongs to the test graph
//! Y(s) =mu accepting(s) or OR[s -> t] Y(t)         the purpose can still be met
//! Z(s) =nu not accepting(s) and AND[s -> t] Z(t)   it cannot
//! ```

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ta_bes::{Block, Distributor, Operator, Sign, Solve, Solver, System};

use super::purpose::Judgement;
use super::suspension::Suspension;
use super::{Interface, Position, Purpose, Role, TestGraph};
use crate::determinise::{Determinised, Internal, Set};
use crate::explicit::{BATCH, in_batches};
use crate::{Error, Relabelled, Relabelling, TransitionSystem};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Claim {
    /// `X`
    Selected,
    /// `Z or X`
    Settled,
    /// `Y`
    Hopeful,
    /// `Z`
    Hopeless,
}

type State<S> = Set<(<S as TransitionSystem>::State, u32)>;

struct Selection<'a, S: TransitionSystem>(Determinised<Suspension<'a, S>>);

impl<'a, S: TransitionSystem> Selection<'a, S> {
    fn new(specification: Relabelled<S>, purpose: &'a Purpose, interface: &'a Interface) -> Self {
        Self(Determinised::new(Suspension::new(specification, purpose, interface), Internal::Skipped))
    }

    fn judgement(&self, state: &State<S>) -> Judgement {
        let judgements = &self.0.inner().purpose.judgements;
        state.iter().fold(Judgement::Open, |worst, (_, progress)| worst.max(judgements[*progress as usize]))
    }
}

impl<S: TransitionSystem> System for Selection<'_, S> {
    type Variable = (Claim, State<S>);
    type Error = Error;

    fn block(&self, (claim, _): &Self::Variable) -> Block {
        match claim {
            Claim::Selected | Claim::Settled => Block::new(2, Sign::Greatest),
            Claim::Hopeful => Block::new(1, Sign::Least),
            Claim::Hopeless => Block::new(0, Sign::Greatest),
        }
    }

    fn equation(
        &mut self,
        (claim, state): &Self::Variable,
        operands: &mut Vec<Self::Variable>,
    ) -> Result<Operator, Error> {
        let here = |claim| (claim, state.clone());
        let (operator, onward) = match (*claim, self.judgement(state)) {
            (Claim::Settled, _) => {
                operands.extend([Claim::Hopeless, Claim::Selected].map(here));
                return Ok(Operator::Or);
            }
            (_, Judgement::Accept) => return Ok(Operator::constant(*claim != Claim::Hopeless)),
            (_, Judgement::Refuse) => return Ok(Operator::constant(*claim == Claim::Hopeless)),
            (Claim::Selected, _) => {
                operands.push(here(Claim::Hopeful));
                (Operator::And, Claim::Settled)
            }
            (Claim::Hopeful, _) => (Operator::Or, Claim::Hopeful),
            (Claim::Hopeless, _) => (Operator::And, Claim::Hopeless),
        };
        operands.extend(self.0.steps(state)?.into_iter().map(|(_, target)| (onward, target)));
        Ok(operator)
    }
}

impl Purpose {
    /// The test graph of a specification under `relabelling`, unless no run of it meets this purpose.
    pub fn test_graph<S: TransitionSystem>(
        &self,
        specification: S,
        relabelling: &Relabelling,
        interface: &Interface,
    ) -> Result<Option<TestGraph>, Error> {
        select(&mut Solver::new(Selection::new(relabelling.apply(specification), self, interface)))
    }

    /// [`Self::test_graph`] on several processes. One of them gets the result, and the others `None`.
    pub fn test_graph_on<S: TransitionSystem<State: Serialize + DeserializeOwned>>(
        &self,
        processes: &mut impl Distributor,
        specification: S,
        relabelling: &Relabelling,
        interface: &Interface,
    ) -> Result<Option<Option<TestGraph>>, Error> {
        processes.solve(Selection::new(relabelling.apply(specification), self, interface), select)
    }
}

fn select<S: TransitionSystem>(solver: &mut dyn Solve<Selection<S>>) -> Result<Option<TestGraph>, Error> {
    let initial = solver.system_mut().0.initial()?;
    let start = positions(solver, vec![initial])?.remove(0);
    if start == Position::Inconclusive {
        return Ok(None);
    }
    let (steps, positions) = in_batches(start, BATCH, |batch| {
        let rows = batch.iter().map(|position| match position {
            Position::Running(state) => solver.system_mut().0.steps(state),
            _ => Ok(Vec::new()),
        });
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let mut targets =
            positions(solver, rows.iter().flatten().map(|step| step.1.clone()).collect())?.into_iter();
        let labels = solver.system_mut().0.labels();
        let is_kept = |(label, target): &_| {
            *target != Position::Inconclusive || Role::of(&labels[*label]) == Role::Observe
        };
        Ok(rows
            .iter()
            .map(|row| row.iter().map(|step| step.0).zip(&mut targets).filter(is_kept).collect())
            .collect())
    })?;
    let numbered = positions.into_iter().zip(0..).map(|(position, number)| match position {
        Position::Running(_) => Position::Running(number),
        Position::Pass => Position::Pass,
        Position::Inconclusive => Position::Inconclusive,
        Position::Fail => Position::Fail,
    });
    Ok(Some(TestGraph {
        steps,
        positions: numbered.collect(),
        labels: solver.system_mut().0.labels().clone(),
    }))
}

fn positions<S: TransitionSystem>(
    solver: &mut dyn Solve<Selection<S>>,
    states: Vec<State<S>>,
) -> Result<Vec<Position<State<S>>>, Error> {
    let claims: Vec<_> = states.into_iter().map(|state| (Claim::Selected, state)).collect();
    let values = solver.values(&claims)?;
    let position = |(is_selected, (_, state))| match solver.system_mut().judgement(&state) {
        Judgement::Accept => Position::Pass,
        _ if is_selected => Position::Running(state),
        _ => Position::Inconclusive,
    };
    Ok(values.into_iter().zip(claims).map(position).collect())
}
