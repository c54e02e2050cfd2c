//! What the sequential solver and a distributed one have in common.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Solver, System};

/// A solver of `S`, wherever its variables are kept.
///
/// Call it, but do not implement it: later releases may add required methods.
pub trait Solve<S: System> {
    /// The system being solved. Its equations must stay as they are.
    fn system_mut(&mut self) -> &mut S;

    /// How many variables have been met.
    fn variable_count(&self) -> usize;

    /// The values of some variables. A distributed solver takes far less time for many at once.
    fn values(&mut self, variables: &[S::Variable]) -> Result<Vec<bool>, Error<S::Error>>;

    /// Solves a variable, and gives the operand that settled it alone, if one did. Another operand of the
    /// same value would not do, since it may close a cycle that proves nothing.
    #[doc(hidden)]
    fn cause(&mut self, variable: &S::Variable) -> Result<Option<S::Variable>, Error<S::Error>>;

    /// Brings the proof of a variable into this process, unless that means fetching more than `about` so
    /// many variables. Returns whether it is here.
    #[doc(hidden)]
    fn fetch_proof(&mut self, root: &S::Variable, about: usize) -> Result<bool, Error<S::Error>>;

    /// The value of a variable.
    fn value(&mut self, variable: &S::Variable) -> Result<bool, Error<S::Error>> {
        Ok(self.values(std::slice::from_ref(variable))?[0])
    }

    /// The operands that give a variable its value. Following them from any variable yields a proof.
    fn reasons(&mut self, variable: &S::Variable) -> Result<Vec<S::Variable>, Error<S::Error>> {
        let mut operands = Vec::from_iter(self.cause(variable)?);
        if operands.is_empty() {
            self.system_mut().equation(variable, &mut operands).map_err(Error::System)?;
        }
        Ok(operands)
    }
}

impl<S: System> Solve<S> for Solver<S> {
    fn system_mut(&mut self) -> &mut S {
        self.system_mut()
    }

    fn variable_count(&self) -> usize {
        self.variable_count()
    }

    fn values(&mut self, variables: &[S::Variable]) -> Result<Vec<bool>, Error<S::Error>> {
        variables.iter().map(|variable| self.solve(variable)).collect()
    }

    fn cause(&mut self, variable: &S::Variable) -> Result<Option<S::Variable>, Error<S::Error>> {
        self.solve(variable).map(|_| self.cause_of_solved(variable))
    }

    fn fetch_proof(&mut self, root: &S::Variable, _: usize) -> Result<bool, Error<S::Error>> {
        self.solve(root).map(|_| true)
    }
}

/// Processes that solve systems together, such as those of `ta-cluster`.
///
/// As with [`Solve`], implementations outside tacheck are not supported.
pub trait Distributor {
    /// Every process calls this with the same system, in which a variable has the same meaning and the
    /// same encoding everywhere. One of them gets to `ask` its questions, and returns what that finds. The
    /// others serve it meanwhile, and return `None`.
    fn solve<S, T, E>(
        &mut self,
        system: S,
        ask: impl FnOnce(&mut dyn Solve<S>) -> Result<T, E>,
    ) -> Result<Option<T>, E>
    where
        S: System<Variable: Serialize + DeserializeOwned, Error: Display>,
        E: From<Error<S::Error>>;
}
