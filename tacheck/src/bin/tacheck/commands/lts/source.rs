//! `.aut` files and models behind one transition system.

use std::path::Path;

use tacheck::bes::file::Kind;
use tacheck::lts::{
    Error, Interface, Label, Labels, Lts, Pattern, Purpose, Relabelled, Relabelling, TestGraph,
    TransitionSystem,
};
use tacheck::model::{Diagnostic, Severity};
use tacheck::{Model, Options, StateSpace, Stats};

use super::arguments::Input;
use super::failure::Failure;
use crate::job::Job;

pub(super) enum Source {
    File(Lts),
    Model(Box<Model>),
}

pub(super) struct Loader<'a> {
    pub(super) job: &'a Job,
    pub(super) labels: Labels,
    pub(super) rules: Relabelling,
    options: Options,
}

impl<'a> Loader<'a> {
    pub(super) fn new(job: &'a Job, input: &Input, options: Options) -> Result<Self, Failure> {
        let mut rules = Relabelling::default();
        for renaming in input.rename.chunks(2) {
            rules = rules.rename(Pattern::new(&renaming[0])?, &renaming[1])?;
        }
        for hidden in &input.hide {
            rules = rules.hide(Pattern::new(hidden)?);
        }
        let labels = input.internal.split_first().map_or_else(Labels::default, |(name, aliases)| {
            Labels::with_internal(name, aliases.iter().map(String::as_str))
        });
        let options = options.memory_limit(input.memory_limit());
        Ok(Self { job, labels, rules, options })
    }

    /// A file is relabelled at once, and a model as it is explored.
    pub(super) fn load(&self, path: &Path) -> Result<Source, Failure> {
        Ok(match self.read(path)? {
            Source::File(lts) => Source::File(lts.relabel(&self.rules)?),
            model => model,
        })
    }

    pub(super) fn open<'s>(&self, source: &'s Source) -> Result<System<'s>, Failure> {
        Ok(match source {
            Source::File(lts) => System::File(lts),
            Source::Model(model) => System::Model(Box::new(self.rules.apply(self.space(model)?))),
        })
    }

    pub(super) fn explicit(&self, source: Source) -> Result<Lts, Failure> {
        match source {
            Source::File(lts) => Ok(lts),
            model => Ok(Lts::explore(self.open(&model)?)?),
        }
    }

    /// A system as it is written, since a test purpose sees the labels before they are changed.
    pub(super) fn specification(&self, path: &Path) -> Result<Source, Failure> {
        match self.read(path)? {
            Source::Model(model) if !model.network().clocks().is_empty() => {
                let cause = "tests cannot be derived from a model with clocks, since ioco's quiescence knows no deadlines";
                Err(Diagnostic::new(Severity::Unsupported, cause).into())
            }
            source => Ok(source),
        }
    }

    pub(super) fn test_graph(
        &self,
        source: &Source,
        purpose: &Purpose,
        interface: &Interface,
    ) -> Result<Option<TestGraph>, Failure> {
        Ok(match source {
            Source::File(lts) => purpose.test_graph(lts, &self.rules, interface)?,
            Source::Model(model) => purpose.test_graph(self.space(model)?, &self.rules, interface)?,
        })
    }

    fn read(&self, path: &Path) -> Result<Source, Failure> {
        match Kind::of(path) {
            None => Ok(Source::Model(Box::new(self.job.load(path)?))),
            Some(Kind::Transitions) => Ok(Source::File(Lts::load(path, self.labels.clone())?)),
            Some(other) => Err(Failure::bad(format!(
                "{} is {}, not an .aut file or a model",
                path.display(),
                other.name()
            ))),
        }
    }

    pub(super) fn space<'m>(&self, model: &'m Model) -> Result<StateSpace<'m>, Failure> {
        let mut labels = self.labels.clone();
        // The first use decides the spelling, and for a model `tau` is the clearer one.
        labels.intern("tau");
        Ok(model.state_space(labels, &self.options)?)
    }
}

pub(super) enum System<'a> {
    File(&'a Lts),
    Model(Box<Relabelled<StateSpace<'a>>>),
}

impl System<'_> {
    pub(super) fn describe(&self, state: u32) -> String {
        match self {
            Self::File(_) => state.to_string(),
            Self::Model(space) => format!("{state} ({})", space.inner().describe(state)),
        }
    }

    /// Adds the states that are held, and those whose steps are known.
    pub(super) fn count(&self, total: &mut Stats) {
        let (stored, explored) = match self {
            Self::File(lts) => (lts.state_count(), lts.state_count()),
            Self::Model(space) => (space.inner().stats().stored, space.inner().stats().explored),
        };
        (total.stored, total.explored) =
            (total.stored.saturating_add(stored), total.explored.saturating_add(explored));
    }
}

impl TransitionSystem for System<'_> {
    type State = u32;

    fn initial(&mut self) -> Result<u32, Error> {
        match self {
            Self::File(lts) => lts.initial(),
            Self::Model(space) => space.initial(),
        }
    }

    fn steps(&mut self, state: &u32) -> Result<Vec<(Label, u32)>, Error> {
        match self {
            Self::File(lts) => lts.steps(state),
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
