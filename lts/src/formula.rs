//! The regular alternation-free mu-calculus.
//!
//! Text becomes [`tokens`], with macros and libraries expanded, then a [`syntax`] tree, then a [`graph`]
//! of subformulas without negations and regular operators. Its product with a transition system is the
//! equation system that is solved ([`product`]).

mod expand;
mod graph;
mod looping;
mod parser;
mod product;
mod syntax;
mod tokens;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use ta_bes::{Diagnostic, Distributor, Solve, Solver};

use self::graph::FormulaGraph;
use self::product::{Product, Variable};
use self::tokens::{Dialect, Sources};
use crate::explicit::Rows;
use crate::file::{self, Kind};
use crate::{Error, Labels, Lts, TransitionSystem};

/// A formula in MCL version 3, or in mCRL2's syntax without data.
#[derive(Clone, Debug)]
pub struct Formula(FormulaGraph);

/// Whether a formula holds in the initial state, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The verdict.
    pub holds: bool,
    /// The witness or counterexample: a part of the system in which the
    /// formula has the same value.
    pub evidence: Lts,
    /// For each state of `evidence`, the state of the system.
    pub states: Vec<T>,
    /// How many Boolean variables were met.
    pub variables: usize,
    /// False if the proof was too large to gather from other processes. It has then not been validated,
    /// and `evidence` is only the initial state.
    pub has_evidence: bool,
}

impl<T> Answer<T> {
    /// The same answer with other names for its states.
    #[doc(hidden)]
    pub fn map<U>(self, rename: impl FnMut(T) -> U) -> Answer<U> {
        let Self { holds, evidence, states, variables, has_evidence } = self;
        Answer { holds, evidence, states: states.into_iter().map(rename).collect(), variables, has_evidence }
    }
}

impl Formula {
    /// Reads a file. If its name ends in `.mcf` it has mCRL2's syntax, and otherwise it is MCL.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().display().to_string(), &file::read(path.as_ref(), Kind::Formula)?)
    }

    /// Reads `text` as if it were the file `name`. Libraries are looked for beside that file.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::compile(name, text).map_err(|error| match error {
            Error::Input(error) if error.file == name => error.or_mistaken(Kind::Formula, text).into(),
            other => other,
        })
    }

    fn compile(name: &str, text: &str) -> Result<Self, Error> {
        let is_mcf =
            Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mcf"));
        let mut sources = Sources::new(if is_mcf { Dialect::Mcf } else { Dialect::Mcl });
        let mut tokens = sources.add(name, text)?;
        if !is_mcf {
            tokens = expand::expand(&mut sources, tokens)?;
        }
        let (formula, actions) = parser::parse(&sources, &tokens)?;
        FormulaGraph::new(&sources, &formula, actions).map(Self)
    }

    /// Evaluates the formula in the initial state, exploring only what that needs.
    /// [`TransitionSystem::until`] cancels it.
    pub fn check<S: TransitionSystem>(&self, mut system: S) -> Result<Answer<S::State>, Error> {
        let root = (self.0.root, system.initial()?);
        answer(&mut Solver::new(Product::new(&self.0, system)), root, usize::MAX)
    }

    /// [`Self::check`] on several processes. One of them gets the answer, with the evidence unless its
    /// proof has more than about `largest_proof` variables.
    pub fn check_on<S: TransitionSystem<State: Serialize + DeserializeOwned>>(
        &self,
        processes: &mut impl Distributor,
        mut system: S,
        largest_proof: usize,
    ) -> Result<Option<Answer<S::State>>, Error> {
        let root = (self.0.root, system.initial()?);
        processes.solve(Product::new(&self.0, system), |solver| answer(solver, root, largest_proof))
    }
}

fn answer<S: TransitionSystem>(
    solver: &mut dyn Solve<Product<S>>,
    root: Variable<S>,
    largest_proof: usize,
) -> Result<Answer<S::State>, Error> {
    let (holds, has_evidence) = (solver.value(&root)?, solver.fetch_proof(&root, largest_proof)?);
    let (evidence, states) = if has_evidence {
        Diagnostic::find(solver, &root)?.validate(solver.system_mut())?;
        product::evidence(solver, root)?
    } else {
        (Lts::new(Rows::gather(1, std::iter::empty()), Labels::default()), vec![root.1])
    };
    Ok(Answer { holds, evidence, states, variables: solver.variable_count(), has_evidence })
}
