//! The `lts` commands on several processes. Each reads the files; rank 0 gets the result, and the others none.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use tacheck::ByRegion;
use tacheck::cluster::{Cluster, Team, Terms};
use tacheck::lts::{
    Answer, Comparison, Error, Formula, Goal, Interface, Label, Labels, Lts, Purpose, Relabelled, Side,
    TestGraph, TransitionSystem, compare_on, reduce_on,
};

use super::failure::Failure;
use super::source::{Loader, Source, System};

/// A proof of more variables stays where it is, unless `--output` asks for it.
pub(super) const LARGEST_PROOF: usize = 1 << 20;

/// The result in rank 0.
pub(super) type Share<T> = Result<Option<T>, Failure>;

/// Does `work` once all processes agree on `terms`.
pub(super) fn together<T>(
    job: &crate::job::Job,
    team: &Team,
    terms: &Terms,
    work: impl FnOnce(&mut Cluster) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut cluster = team.start(terms).map_err(Failure::inconclusive)?;
    work(&mut cluster).inspect(|_| job.report_traffic(&mut cluster))
}

pub(super) struct Shared<'a> {
    pub(super) loader: &'a Loader<'a>,
    pub(super) team: &'a Team,
}

impl Shared<'_> {
    pub(super) fn reduce(&self, source: &Source) -> Share<Lts> {
        self.run(&[source], "reduce", |cluster| match source {
            Source::File(lts) => Ok(reduce_on(cluster, lts)?),
            model => Ok(reduce_on(cluster, self.open(model)?)?),
        })
    }

    /// The states of a model get their numbers in `systems`.
    pub(super) fn compare(
        &self,
        sources: &[Source; 2],
        goal: Goal,
        systems: [&mut System; 2],
    ) -> Share<Comparison<u32>> {
        self.run(&sources.each_ref(), ("compare", goal), |cluster| {
            let [left, right] = match sources {
                [Source::File(left), Source::File(right)] => {
                    return Ok(left.compare_on(cluster, right, goal)?);
                }
                [left, right] => [self.open(left)?, self.open(right)?],
            };
            let Some(comparison) = compare_on(cluster, left, right, goal)? else { return Ok(None) };
            let mut numbers = systems.map(System::numbering).into_iter().collect::<Result<Vec<_>, _>>()?;
            Ok(Some(
                comparison
                    .map(|side: Side, names| names.into_iter().map(&mut numbers[side as usize]).collect()),
            ))
        })
    }

    pub(super) fn check(
        &self,
        source: &Source,
        formula: &Formula,
        output: Option<&Path>,
        system: &mut System,
    ) -> Share<Answer<u32>> {
        let largest = if output.is_some() { usize::MAX } else { LARGEST_PROOF };
        self.run(&[source], ("check", format!("{formula:?}")), |cluster| match source {
            Source::File(lts) => Ok(formula.check_on(cluster, lts, largest)?),
            model => {
                let (answer, numbering) =
                    (formula.check_on(cluster, self.open(model)?, largest)?, system.numbering()?);
                Ok(answer.map(|answer| answer.map(numbering)))
            }
        })
    }

    pub(super) fn test_graph(
        &self,
        source: &Source,
        purpose: &Purpose,
        interface: &Interface,
    ) -> Share<Option<TestGraph>> {
        let rules = &self.loader.rules;
        self.run(&[source], ("testgen", format!("{purpose:?} {interface:?}")), |cluster| match source {
            Source::File(lts) => Ok(purpose.test_graph_on(cluster, lts, rules, interface)?),
            Source::Model(model) => Ok(purpose.test_graph_on(
                cluster,
                self.loader.space(model)?.by_region()?,
                rules,
                interface,
            )?),
        })
    }

    fn run<T>(
        &self,
        sources: &[&Source],
        question: impl Hash,
        work: impl FnOnce(&mut Cluster) -> Share<T>,
    ) -> Share<T> {
        let Loader { job, labels, rules, .. } = self.loader;
        let terms =
            Terms::new().with("the question", question).with("the options", format!("{labels:?} {rules:?}"));
        let terms = sources.iter().fold(terms, |terms, source| match source {
            Source::File(lts) => terms.with("the model", lts),
            Source::Model(model) => terms.with("the model", model.fingerprint()),
        });
        together(job, self.team, &terms, work)
    }

    fn open<'s>(&self, source: &'s Source) -> Result<Named<'s>, Failure> {
        Ok(match source {
            Source::File(lts) => Named::File(lts),
            Source::Model(model) => {
                Named::Model(Box::new(self.loader.rules.apply(self.loader.space(model)?.by_region()?)))
            }
        })
    }
}

type Name = Arc<[i32]>;

/// A system whose states have the same name in every process. That of a file's state is its number.
enum Named<'a> {
    File(&'a Lts),
    Model(Box<Relabelled<ByRegion<'a>>>),
}

fn name(state: u32) -> Name {
    [state.cast_signed()].into()
}

impl TransitionSystem for Named<'_> {
    type State = Name;

    fn initial(&mut self) -> Result<Name, Error> {
        match self {
            Self::File(lts) => lts.initial().map(name),
            Self::Model(space) => space.initial(),
        }
    }

    fn steps(&mut self, state: &Name) -> Result<Vec<(Label, Name)>, Error> {
        match self {
            Self::File(lts) => {
                let steps = lts.steps(&state[0].cast_unsigned())?;
                Ok(steps.into_iter().map(|(label, target)| (label, name(target))).collect())
            }
            Self::Model(space) => space.steps(state),
        }
    }

    fn labels(&self) -> &Labels {
        match self {
            Self::File(lts) => lts.labels(),
            Self::Model(space) => space.labels(),
        }
    }

    fn go_on(&mut self) -> Result<(), Error> {
        match self {
            Self::File(_) => Ok(()),
            Self::Model(space) => space.go_on(),
        }
    }
}

impl System<'_> {
    /// Turns names back into numbers, which this system can then describe.
    fn numbering(&mut self) -> Result<impl FnMut(Name) -> u32, Error> {
        self.initial()?;
        Ok(move |name: Name| match self {
            Self::File(_) => name[0].cast_unsigned(),
            Self::Model(space) => space.inner_mut().number_of(&name).expect("only the start can fail"),
        })
    }
}
