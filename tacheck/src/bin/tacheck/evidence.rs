//! What a check can leave behind, once its verdicts are given.

mod certificate;

use std::path::{Path, PathBuf};

use clap::Args;
use tacheck::model::{Diagnostic, Query, Severity};
use tacheck::{Error, Model, Options, Outcome};

pub(crate) use self::certificate::Certify;
use crate::arguments::Check;
use crate::job::{Event, Job};

#[derive(Args, Default, PartialEq)]
pub(crate) struct Wishes {
    /// Save the evidence for the verdicts, for `tacheck certify`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(crate) certificate: Option<PathBuf>,
}

/// The queries of a check, and those of their outcomes that are known and needed.
pub(crate) struct Dossier<'a> {
    wishes: &'a Wishes,
    model: &'a Model,
    texts: Vec<String>,
    queries: &'a [Query],
    outcomes: Vec<Outcome>,
}

impl<'a> Dossier<'a> {
    /// `texts` has an entry for each outcome to come, and `queries` those that could be parsed. What
    /// is sure to go wrong afterwards is refused now, before a long search.
    pub(crate) fn open(
        check: &'a Check,
        model: &'a Model,
        texts: &[String],
        queries: &'a [Query],
    ) -> Result<Self, Error> {
        let inputs = [&check.model, &check.queries].into_iter().flatten();
        for output in [&check.evidence.certificate].into_iter().flatten() {
            require_writable(output, inputs.clone().map(PathBuf::as_path))?;
        }
        Ok(Self { wishes: &check.evidence, model, texts: texts.to_vec(), queries, outcomes: Vec::new() })
    }

    pub(crate) fn note(&mut self, outcome: &Outcome) {
        if *self.wishes != Wishes::default() {
            self.outcomes.push(outcome.clone());
        }
    }

    /// Does what was wished for.
    pub(crate) fn close(self, job: &Job, options: &Options) -> Result<(), Error> {
        self.wishes.certificate.as_ref().map_or(Ok(()), |path| self.write_certificate(path, job, options))
    }

    /// The queries that could be parsed, with their outcomes.
    fn answered(&self) -> impl Iterator<Item = (&Query, &Outcome)> {
        let query = |text: &String| self.queries.iter().find(|query| query.text == *text);
        self.texts.iter().zip(&self.outcomes).filter_map(move |(text, outcome)| Some((query(text)?, outcome)))
    }
}

impl Job {
    /// Announces work that counts as one more query, and so as inconclusive if it is cut short.
    pub(crate) fn undertake(&self, task: String) {
        self.send(Event::Queries(vec![task]));
    }

    /// Ends the work that was undertaken as inconclusive.
    fn fall_short(&self, reason: String) {
        let mut outcome = Outcome::default();
        outcome.reason = Some(reason);
        self.conclude(outcome);
    }
}

/// Refuses a file that would replace one of `inputs`, or that has no folder to go in.
pub(crate) fn require_writable<'p>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<(), Error> {
    let (own, folder) = (output.canonicalize().ok(), output.parent().filter(|path| *path != Path::new("")));
    let cause = if own.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == own) {
        "it is an input of this command"
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "there is no such folder"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Severity::Error, format!("cannot write {}: {cause}", output.display())).into())
}
