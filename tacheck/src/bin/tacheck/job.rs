//! What the worker thread does for each command.

use std::io;
use std::path::Path;
use std::sync::mpsc::Sender;

use tacheck::model::{Diagnostic, Severity};
use tacheck::{Error, Model, Options, Outcome, Stats, Verdict};

use crate::arguments::{Arguments, Command};
use crate::bip::Bip;
use crate::commands::manual;
use crate::report::Finding;

/// What the worker tells the main thread.
pub(crate) enum Event {
    Diagnostic(Diagnostic),
    /// Loading is over, and these queries will get an outcome each, in this order.
    Queries(Vec<String>),
    Progress(Stats),
    Outcome(Box<Outcome>),
    /// What a simulation has done, for people.
    Run(Box<tacheck::Trace>),
    /// The model passed `lint`.
    WellFormed(String),
    /// What an `lts` or `bes` command has to say beyond a verdict.
    Finding(Finding),
    Done,
}

#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) events: Sender<Event>,
    pub(crate) bip: Bip,
    /// The processes of a distributed run.
    pub(crate) team: Option<tacheck::cluster::Team>,
}

impl Job {
    pub(crate) fn run(&self, arguments: &Arguments, options: Options) {
        let result = match &arguments.command {
            Some(Command::Lint { model }) => self.lint(model),
            Some(Command::Compare(_)) => unreachable!("a comparison keeps its own time"),
            Some(Command::Certify(request)) => request.run(self, &options),
            Some(Command::Simulate(request)) => request.run(self, arguments.json),
            Some(Command::Export(export)) => export.write(self, options),
            Some(Command::Lts(request)) => self.lts(request, options),
            Some(Command::Bes(request)) => self.bes(request),
            Some(Command::Completions { shell }) => self.print(manual::completions(*shell)),
            Some(Command::Man) => self.print(manual::man_page()),
            None => self.check(&arguments.check, options),
        };
        match result {
            Ok(()) => {}
            Err(error) if error.is_unsupported() => self.conclude(unsupported(&error)),
            Err(error) => self.diagnose(error.diagnostics()),
        }
        self.send(Event::Done);
    }

    fn print(&self, text: io::Result<String>) -> Result<(), Error> {
        let text = text.map_err(|cause| Diagnostic::new(Severity::Error, cause.to_string()))?;
        let lines = text.lines().map(str::to_owned).collect();
        self.send(Event::Finding(Finding { lines, fields: serde_json::json!({ "text": text }) }));
        Ok(())
    }

    pub(crate) fn load(&self, path: &Path) -> Result<Model, Error> {
        self.bip.load(path).inspect(|model| self.diagnose(model.warnings()))
    }

    pub(crate) fn diagnose(&self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.send(Event::Diagnostic(diagnostic.clone())));
    }

    pub(crate) fn conclude(&self, outcome: Outcome) {
        self.send(Event::Outcome(Box::new(outcome)));
    }

    pub(crate) fn send(&self, event: Event) {
        // If nobody listens, the process is ending.
        let _ = self.events.send(event);
    }
}

pub(crate) fn unsupported(error: &Error) -> Outcome {
    let cause = error.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Unsupported);
    let mut outcome = Outcome::default();
    outcome.verdict = Verdict::Unsupported;
    outcome.reason = cause.map(|cause| cause.message.clone());
    outcome.diagnostics = error.diagnostics().to_vec();
    outcome
}
