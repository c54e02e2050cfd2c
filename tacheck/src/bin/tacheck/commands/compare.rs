//! `tacheck compare`: our answers beside UPPAAL's, for a model or a folder of them.

mod agreement;
mod log;
mod reference;
mod verifyta;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use clap::Args;
use tacheck::model::{Diagnostic, Severity};
use tacheck::{Error, Model, Options, Outcome, Verdict, WrittenQuery};
use walkdir::WalkDir;

pub(crate) use self::agreement::Agreement;
pub(crate) use self::reference::{Claim, Origin, Reference};
use crate::arguments::{Arguments, seconds};
use crate::check::Check;
use crate::report::{Report, Status, Tally};
use crate::shared::files::verifyta_queries;
use crate::shared::memory::{STACK_SIZE, on_large_stack};

#[derive(Args)]
pub(crate) struct Compare {
    /// The model, or a folder to search for .xml, .xta and .ta files
    model: PathBuf,

    /// A file of queries [default: those saved in the model, else the .q file of its name]
    queries: Option<PathBuf>,

    /// Take UPPAAL's answers from this output of verifyta, or from MODEL.log files in this folder
    #[arg(long, value_name = "PATH")]
    log: Option<PathBuf>,

    /// Take UPPAAL's answers from a run of this program
    #[arg(long, value_name = "PROGRAM", conflicts_with = "log")]
    verifyta: Option<PathBuf>,

    /// Give up on a query after this long, and go on to the next
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    query_time_limit: Option<Duration>,
}

/// One query with both answers.
pub(crate) struct Row {
    pub(crate) query: String,
    pub(crate) theirs: Reference,
    pub(crate) ours: Outcome,
    pub(crate) agreement: Agreement,
}

pub(crate) fn run(request: &Compare, arguments: &Arguments) -> Status {
    let mut comparison = Comparison {
        request,
        bip: &arguments.bip,
        report: Report::new(arguments.json),
        deadline: arguments.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        tally: Tally::default(),
    };
    let written = on_large_stack(|| comparison.compare_all());
    comparison.report.finish_comparison(&comparison.tally, written)
}

struct Comparison<'a> {
    request: &'a Compare,
    bip: &'a crate::bip::Bip,
    report: Report,
    deadline: Option<Instant>,
    tally: Tally,
}

impl Comparison<'_> {
    fn compare_all(&mut self) -> io::Result<()> {
        let models =
            self.request.models().inspect_err(|error| self.report.diagnostic(error)).unwrap_or_default();
        for (done, path) in models.iter().enumerate() {
            if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                self.tally.models_left_out += models.len() - done;
                self.report.diagnostic(&Diagnostic::new(Severity::Warning, "the time limit was reached"));
                break;
            }
            match self.rows(path) {
                Ok(rows) => {
                    self.tally.agreements.extend(rows.iter().map(|row| row.agreement));
                    self.report.comparison(path, &rows)?;
                }
                Err(error) => {
                    self.tally.models_left_out += 1;
                    error.diagnostics().iter().for_each(|diagnostic| self.report.diagnostic(diagnostic));
                }
            }
        }
        Ok(())
    }

    fn rows(&mut self, path: &Path) -> Result<Vec<Row>, Error> {
        let model = self.load(path)?;
        model.warnings().iter().for_each(|warning| self.report.diagnostic(warning));
        let (queries, file) = verifyta_queries(&model, path, self.request.queries.as_deref())?;
        let references = self.references(path, &queries, file.as_deref())?;
        let options = Check::default().configure(Options::new());
        let row = |((text, query), theirs): (WrittenQuery, Reference)| {
            let ours = match &query {
                _ if theirs.claim.is_none() => without_verdict(Verdict::Inconclusive, NOT_CHECKED),
                Ok(query) => {
                    model.check(query, &self.limit(1).into_iter().fold(options.clone(), Options::deadline))
                }
                Err(error) if error.is_unsupported() => without_verdict(Verdict::Unsupported, error),
                Err(error) => without_verdict(Verdict::Error, error),
            };
            let agreement = Agreement::between(theirs.claim.as_ref(), query.as_ref().ok(), &ours);
            Row { query: text.text().to_owned(), theirs, ours, agreement }
        };
        Ok(queries.into_iter().zip(references).map(row).collect())
    }

    /// Loading cannot be interrupted, so it has a thread that is left behind when time is up.
    fn load(&self, path: &Path) -> Result<Model, Error> {
        let ((sender, loaded), bip, own_path) = (mpsc::channel(), self.bip.clone(), path.to_owned());
        let loader = thread::Builder::new().stack_size(STACK_SIZE);
        loader
            .spawn(move || drop(sender.send(bip.load(&own_path))))
            .map_err(|cause| error(cause.to_string()))?;
        let left = self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        loaded.recv_timeout(left).map_err(|failure| {
            let cause = match failure {
                RecvTimeoutError::Timeout => "the time limit was reached",
                RecvTimeoutError::Disconnected => "a bug in tacheck made it crash",
            };
            Diagnostic::new(Severity::Warning, format!("{cause} while loading {}", path.display()))
        })?
    }

    /// What UPPAAL says of each query.
    fn references(
        &mut self,
        model: &Path,
        queries: &[WrittenQuery],
        file: Option<&Path>,
    ) -> Result<Vec<Reference>, Diagnostic> {
        let (source, origin, output) = match (&self.request.verifyta, self.request.log_of(model)) {
            _ if queries.is_empty() => return Ok(Vec::new()),
            (Some(program), _) => {
                let output = verifyta::run(program, model, file, self.limit(queries.len()))?;
                output.complaint.iter().for_each(|complaint| self.report.diagnostic(complaint));
                (program.clone(), Origin::Verifyta, output.bytes)
            }
            (None, Some(log)) => {
                let bytes = log::read(&log)?;
                (log, Origin::Log, bytes)
            }
            (None, None) => return Ok(queries.iter().map(Reference::recorded).collect()),
        };
        log::references(&output, origin, queries, file.is_some()).map_err(|cause| {
            error(format!("the answers from {} do not fit {}: {cause}", source.display(), model.display()))
        })
    }

    /// When to give up on this many queries that start now.
    fn limit(&self, queries: usize) -> Option<Instant> {
        let allowed =
            self.request.query_time_limit.and_then(|each| each.checked_mul(queries.try_into().ok()?));
        allowed.and_then(|allowed| Instant::now().checked_add(allowed)).into_iter().chain(self.deadline).min()
    }
}

impl Compare {
    fn models(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        if !self.model.is_dir() {
            return Ok(vec![self.model.clone()]);
        }
        if self.log.as_ref().is_some_and(|log| !log.is_dir()) {
            return Err(error("for a folder of models, --log must name a folder of logs".to_owned()));
        }
        let mut models = Vec::new();
        for entry in WalkDir::new(&self.model).sort_by_file_name() {
            let path = entry.map_err(|cause| error(cause.to_string()))?.into_path();
            let extension = path.extension().unwrap_or_default();
            if ["xml", "xta", "ta"].iter().any(|known| extension.eq_ignore_ascii_case(known))
                && path.is_file()
            {
                models.push(path);
            }
        }
        match models.is_empty() {
            true => Err(error(format!("{} holds no .xml, .xta or .ta file", self.model.display()))),
            false => Ok(models),
        }
    }

    /// In a folder of logs, each lies where its model lies in the folder of models.
    fn log_of(&self, model: &Path) -> Option<PathBuf> {
        let log = self.log.as_ref()?;
        if !log.is_dir() {
            return Some(log.clone());
        }
        let root = if self.model.is_dir() { &self.model } else { model.parent()? };
        Some(log.join(model.strip_prefix(root).ok()?).with_extension("log"))
    }
}

const NOT_CHECKED: &str = "not checked, since UPPAAL's answer is not known";

fn without_verdict(verdict: Verdict, reason: impl ToString) -> Outcome {
    let mut outcome = Outcome::default();
    (outcome.verdict, outcome.reason) = (verdict, Some(reason.to_string()));
    outcome
}

fn error(message: String) -> Diagnostic {
    Diagnostic::new(Severity::Error, message)
}
