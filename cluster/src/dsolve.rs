//! Boolean equation systems, solved by all processes together (Joubert and Mateescu's DSOLVE and MB-DSOLVE).
//!
//! A variable belongs to the process that its hash or its neighbourhood names (`keys`), which expands it and propagates its
//! value (`share`). Blocks take turns and terminate one at a time (`rounds`). Rank 0 asks the questions
//! and gathers the diagnostic (`proof`), through the same interface as the sequential solver's.

mod deal;
mod keys;
mod outbox;
mod proof;
mod rounds;
mod share;

use std::fmt::Display;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use ta_bes::{Distributor, Error, Solve, System};

use self::deal::{Dealer, Hand};
use self::keys::{Keyed, Operand, Source, key_of, owner, variable_of};
use self::outbox::Outbox;
use self::proof::Record;
use self::rounds::{Finding, Order, Rounds};
use crate::{Cluster, wire};

impl Distributor for Cluster {
    fn solve<S, T, E>(
        &mut self,
        system: S,
        ask: impl FnOnce(&mut dyn Solve<S>) -> Result<T, E>,
    ) -> Result<Option<T>, E>
    where
        S: System<Variable: Serialize + DeserializeOwned, Error: Display>,
        E: From<Error<S::Error>>,
    {
        let mut source = Keyed::new(system);
        if self.team().rank() == 0 {
            return self.lead(source, ask).map(Some);
        }
        self.serve(&mut source).map_err(lost)?;
        Ok(None)
    }
}

impl Cluster {
    /// In rank 0, solves a system that the others do not have, by dealing them the equations of all its
    /// `variables`. They must call [`serve_dealt`](Self::serve_dealt).
    #[doc(hidden)]
    pub fn deal<S, T, E>(
        &mut self,
        system: S,
        variables: impl IntoIterator<Item = S::Variable>,
        ask: impl FnOnce(&mut dyn Solve<S>) -> Result<T, E>,
    ) -> Result<T, E>
    where
        S: System<Variable: Serialize + DeserializeOwned, Error: Display>,
        E: From<Error<S::Error>>,
    {
        let (mut source, outbox) = (Keyed::new(system), Outbox::of(self));
        let variables = &mut variables.into_iter();
        self.settle(&mut Dealer { source: &mut source, variables, outbox, is_done: false }).map_err(lost)?;
        self.lead(source, ask)
    }

    /// Helps to solve the system that rank 0 [deals](Self::deal).
    #[doc(hidden)]
    pub fn serve_dealt(&mut self) -> Result<(), crate::Error> {
        let mut hand = Hand::default();
        self.settle(&mut hand)?;
        self.serve(&mut hand)
    }

    fn lead<S, T, E>(
        &mut self,
        source: Keyed<S>,
        ask: impl FnOnce(&mut dyn Solve<S>) -> Result<T, E>,
    ) -> Result<T, E>
    where
        S: System<Variable: Serialize + DeserializeOwned, Error: Display>,
        E: From<Error<S::Error>>,
    {
        let mut leader = Leader { rounds: Rounds::new(self), source, causes: FxHashMap::default() };
        let answer = ask(&mut leader);
        let left = leader.order(|_| Order::Leave);
        answer.and_then(|answer| Ok(left.map(|_| answer)?))
    }

    fn serve(&mut self, source: &mut dyn Source) -> Result<(), crate::Error> {
        let mut rounds = Rounds::new(self);
        while !matches!(rounds.obey(Vec::new(), source)?, Finding::Left) {}
        Ok(())
    }
}

fn lost<E>(error: crate::Error) -> Error<E> {
    Error::Peer(error.0)
}

struct Leader<'a, S: System> {
    rounds: Rounds<'a>,
    source: Keyed<S>,
    /// The variables of the proofs gathered so far, each with its one cause if it has one.
    causes: FxHashMap<S::Variable, Option<S::Variable>>,
}

impl<S: System<Variable: Serialize + DeserializeOwned, Error: Display>> Leader<'_, S> {
    fn processes(&self) -> usize {
        self.rounds.cluster.team().count()
    }

    fn order<'o>(&mut self, order_for: impl Fn(usize) -> Order<'o>) -> Result<Finding, Error<S::Error>> {
        let orders = (0..self.processes()).map(|rank| wire::encode(&order_for(rank))).collect();
        match self.rounds.obey(orders, &mut self.source).map_err(lost)? {
            Finding::Trouble(rank, trouble) => {
                // Errors do not travel, but a fault of the system shows again when its equation is asked for.
                trouble.key.map_or(Ok(()), |key| self.source.expand(&key).map(drop))?;
                Err(lost(
                    self.rounds
                        .cluster
                        .team()
                        .watch()
                        .plan
                        .blame(rank, format!("has stopped: {}", trouble.reason)),
                ))
            }
            finding => Ok(finding),
        }
    }
}

impl<S: System<Variable: Serialize + DeserializeOwned, Error: Display>> Solve<S> for Leader<'_, S> {
    fn system_mut(&mut self) -> &mut S {
        &mut self.source.system
    }

    fn variable_count(&self) -> usize {
        self.rounds.variables
    }

    fn values(&mut self, variables: &[S::Variable]) -> Result<Vec<bool>, Error<S::Error>> {
        if variables.is_empty() {
            return Ok(Vec::new());
        }
        let (mut roots, mut owners) = (vec![Vec::new(); self.processes()], Vec::new());
        for variable in variables {
            let (key, block) =
                (key_of(&self.source.system, variable), self.source.system.block(variable).rank);
            let owner = owner(&key, roots.len());
            wire::put(&Operand { key: &key, block, is_question: true }, &mut roots[owner]);
            owners.push(owner);
        }
        let Finding::Values(values) = self.order(|rank| Order::Solve(&roots[rank]))? else {
            unreachable!("solving finds values")
        };
        let mut values: Vec<_> = values.into_iter().map(Vec::into_iter).collect();
        Ok(owners.into_iter().filter_map(|owner| values[owner].next()).collect())
    }

    fn fetch_proof(&mut self, root: &S::Variable, about: usize) -> Result<bool, Error<S::Error>> {
        if self.causes.contains_key(root) {
            return Ok(true);
        }
        self.value(root)?;
        let (key, processes) = (key_of(&self.source.system, root), self.processes());
        let (owner, budget) = (owner(&key, processes), about.div_ceil(processes));
        let finding = self.order(|rank| Order::Explain { root: (rank == owner).then_some(&key), budget })?;
        let Finding::Records(Some(records)) = finding else { return Ok(false) };
        let decode = |Record { key, cause }| (variable_of(key), cause.map(variable_of));
        self.causes.extend(wire::each(&records).map(decode));
        Ok(true)
    }

    fn cause(&mut self, variable: &S::Variable) -> Result<Option<S::Variable>, Error<S::Error>> {
        self.fetch_proof(variable, usize::MAX)?;
        self.causes.get(variable).cloned().ok_or(Error::Invalid("a variable has no reason"))
    }
}
