//! What a check can leave behind, once its verdicts are given.

mod certificate;
mod coverage;

use std::path::{Path, PathBuf};

use clap::Args;
use tacheck::model::{Diagnostic, Query, Severity};
use tacheck::{Error, Model, Options, Outcome};

pub(crate) use self::certificate::Certify;
use crate::check::Check;
use crate::job::{Event, Job};
use crate::report::{Finding, html};
use crate::shared::files::write_atomically;

#[derive(Args, Default, PartialEq)]
pub(crate) struct Wishes {
    /// Save the evidence for the verdicts, for `tacheck certify`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(crate) certificate: Option<PathBuf>,

    /// Save a page that shows the verdicts, the automata and the traces
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,

    /// List the locations and edges that no run reaches, and the premises that never hold
    #[arg(long, help_heading = "Output")]
    coverage: bool,
}

impl Wishes {
    /// Whether there is something to do even for a model without queries.
    pub(crate) fn needs_no_query(&self) -> bool {
        self.certificate.is_none() && (self.coverage || self.report.is_some())
    }
}

/// The queries of a check, and those of their outcomes that are known and needed.
pub(crate) struct Dossier<'a> {
    wishes: &'a Wishes,
    path: &'a Path,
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
        let (wishes, path) = (&check.evidence, check.model.as_deref().unwrap_or(Path::new("")));
        let mut taken: Vec<_> = [path].into_iter().chain(check.queries.as_deref()).collect();
        for output in [&wishes.certificate, &wishes.report].into_iter().flatten() {
            require_writable(output, &taken)?;
            taken.push(output);
        }
        Ok(Self { wishes, path, model, texts: texts.to_vec(), queries, outcomes: Vec::new() })
    }

    pub(crate) fn note(&mut self, outcome: &Outcome) {
        if *self.wishes != Wishes::default() {
            self.outcomes.push(outcome.clone());
        }
    }

    /// Does what was wished for.
    pub(crate) fn close(self, job: &Job, options: &Options) -> Result<(), Error> {
        let (coverage, warnings) =
            if self.wishes.coverage { self.cover(job, options) } else { (None, Vec::new()) };
        if let Some(path) = &self.wishes.report {
            job.undertake(format!("the report {}", path.display()));
            let results = self.texts.iter().zip(&self.outcomes);
            let page = html::page(self.path, self.model, results, coverage.as_ref(), &warnings);
            write_atomically(path, |out| out.write_all(page.as_bytes()))?;
            job.send(Event::Finding(Finding { lines: wrote(path), fields: serde_json::Value::Null }));
        }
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
        self.conclude(crate::team::inconclusive(reason));
    }
}

/// Refuses a file that would replace one of those that are `taken`, or that has no folder to go in.
fn require_writable(output: &Path, taken: &[&Path]) -> Result<(), Error> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let cause = if taken.iter().any(|other| real(other) == real(output)) {
        "this command uses that file for something else"
    } else if !real(output).is_some_and(|path| path.parent().is_some_and(Path::is_dir)) {
        "there is no such folder"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Severity::Error, format!("cannot write {}: {cause}", output.display())).into())
}

/// The first lines of what is said about a new file.
fn wrote(path: &Path) -> Vec<String> {
    vec![String::new(), format!("Wrote {}", path.display())]
}

fn one_line(query: &str) -> String {
    query.split_whitespace().collect::<Vec<_>>().join(" ")
}
