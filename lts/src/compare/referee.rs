//! Sets up the games of a relation and has them solved, in this process or in several.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ta_bes::{Diagnostic, Distributor, Solve, Solver};

use super::game::{Claim, Game, Rules};
use super::{Comparison, Goal, Relation, counterexample};
use crate::collapse::Collapsed;
use crate::determinise::{Determinised, Internal, Set};
use crate::{Error, TransitionSystem};

/// Solves games over states of type `T`. Only several processes need those to be serialisable.
pub(super) trait Referee<T> {
    /// Whether this process was the one to `ask`.
    fn host<S: TransitionSystem<State = T>>(
        &mut self,
        game: Game<S>,
        ask: impl FnOnce(&mut dyn Solve<Game<S>>) -> Result<(), Error>,
    ) -> Result<bool, Error>;
}

pub(super) struct Alone;

pub(super) struct Together<'a, D>(pub(super) &'a mut D);

impl<T> Referee<T> for Alone {
    fn host<S: TransitionSystem<State = T>>(
        &mut self,
        game: Game<S>,
        ask: impl FnOnce(&mut dyn Solve<Game<S>>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        ask(&mut Solver::new(game)).map(|()| true)
    }
}

impl<T: Serialize + DeserializeOwned, D: Distributor> Referee<T> for Together<'_, D> {
    fn host<S: TransitionSystem<State = T>>(
        &mut self,
        game: Game<S>,
        ask: impl FnOnce(&mut dyn Solve<Game<S>>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        Ok(self.0.solve(game, ask)?.is_some())
    }
}

/// Compares two states of one system.
pub(super) fn relate<S: TransitionSystem>(
    referee: &mut (impl Referee<S::State> + Referee<Set<S::State>>),
    system: S,
    [left, right]: [S::State; 2],
    goal: Goal,
) -> Result<Option<Comparison<S::State>>, Error> {
    let rules = match goal.relation {
        Relation::Strong | Relation::Simulation => {
            return play(referee, system, [left, right], Rules::Strong, goal);
        }
        Relation::Trace | Relation::WeakTrace => {
            let internal = if goal.relation == Relation::Trace { Internal::Kept } else { Internal::Skipped };
            let mut sets = Determinised::new(system, internal);
            let starts = [sets.set([left])?, sets.set([right])?];
            let comparison = play(referee, sets, starts, Rules::Strong, goal)?;
            return Ok(comparison.map(|found| found.map(|_, sets| sets.concat())));
        }
        Relation::Branching => Rules::Branching,
        Relation::Weak => Rules::Weak,
        Relation::TauStar | Relation::Safety => Rules::TauStar,
    };
    let mut collapsed = Collapsed::new(system);
    let starts = [collapsed.representative(&left)?, collapsed.representative(&right)?];
    play(referee, collapsed, starts, rules, goal)
}

fn play<S: TransitionSystem>(
    referee: &mut impl Referee<S::State>,
    mut system: S,
    [left, right]: [S::State; 2],
    rules: Rules,
    goal: Goal,
) -> Result<Option<Comparison<S::State>>, Error> {
    let root = Claim::Related { left, right };
    let (mut comparison, mut is_asker) = (Comparison { counterexample: Vec::new(), variables: 0 }, false);
    // The other processes do not learn that a game is lost, so the next one is set up all the same.
    for movers in goal.games() {
        is_asker = referee.host(Game { system: &mut system, rules, movers }, |solver| {
            if comparison.holds() && !solver.value(&root)? {
                let diagnostic = Diagnostic::find(solver, &root)?;
                diagnostic.validate(solver.system_mut())?;
                let labels = solver.system_mut().system.labels();
                comparison.counterexample = counterexample::rounds(&diagnostic.reasons, labels);
            }
            comparison.variables += solver.variable_count();
            Ok(())
        })?;
    }
    Ok(is_asker.then_some(comparison))
}
