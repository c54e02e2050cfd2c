//! What the worker thread does for each command.

use std::io;
use std::path::Path;
use std::sync::mpsc::Sender;

use tacheck::model::{Diagnostic, Query, Severity};
use tacheck::{BipOptions, Error, Model, Options, Outcome, Stats, Verdict};

use crate::arguments::{Arguments, Check, Command};
use crate::bip::Bip;
use crate::manual;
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
            Some(Command::Lint { model }) => match self.bip.options(model) {
                Some(options) => self.lint_bip(model, &options),
                None => self.lint(model),
            },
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

    fn lint_bip(&self, path: &Path, options: &BipOptions) -> Result<(), Error> {
        let lint = tacheck::lint_bip(path, options)?;
        self.diagnose(&lint.warnings);
        let model = lint.network.map(Model::from).inspect(|model| self.diagnose(&model.lint()));
        let summary = model.map(|model| crate::report::summary(path, model.network(), 0));
        let summary = summary.unwrap_or_else(|| format!("{} is well formed", path.display()));
        let unit = lint.time_unit.map(|unit| format!("; time is counted in units of {unit}"));
        self.send(Event::WellFormed(summary + &unit.unwrap_or_default()));
        Ok(())
    }

    fn lint(&self, path: &Path) -> Result<(), Error> {
        let model = self.load(path)?;
        self.diagnose(&model.lint());
        let queries = model.saved_queries();
        for mut fault in
            queries.iter().filter_map(|query| query.as_ref().err()).flat_map(Error::diagnostics).cloned()
        {
            fault.severity = Severity::Warning;
            self.send(Event::Diagnostic(fault));
        }
        self.send(Event::WellFormed(crate::report::summary(path, model.network(), queries.len())));
        Ok(())
    }

    fn check(&self, check: &Check, options: Options) -> Result<(), Error> {
        let (model, options) = crate::compose::prepare(self, check, options)?;
        let mut texts = Vec::new();
        let mut queries = Vec::new();
        // For each text, its outcome if that is known without a search.
        let mut refusals = Vec::new();
        for question in questions(&model, check)? {
            match question {
                Ok(query) => {
                    texts.push(query.text.clone());
                    refusals.push(None);
                    queries.push(query);
                }
                Err(error) if error.is_unsupported() => {
                    texts.push(error.query().unwrap_or_default().to_owned());
                    refusals.push(Some(unsupported(&error)));
                }
                Err(error) => self.diagnose(error.diagnostics()),
            }
        }
        let options = check.reductions.configure(options, &model)?;
        if self.is_servant() {
            self.with_outcomes(&model, &queries, &check.configure(options), |outcomes| {
                outcomes.for_each(|outcome| self.conclude(outcome))
            });
            return Ok(());
        }
        let mut dossier = crate::evidence::Dossier::open(check, &model, &texts, &queries)?;
        self.send(Event::Queries(texts));

        let events = self.clone();
        let options = check.configure(options).on_progress(move |stats| events.send(Event::Progress(*stats)));
        let are_several = refusals.len() > 1;
        self.with_outcomes(&model, &queries, &options, |outcomes| {
            let outcomes = refusals.into_iter().filter_map(|refusal| refusal.or_else(|| outcomes.next()));
            for (mut outcome, number) in outcomes.zip(1..) {
                outcome.reductions.retain(|_| check.verbose);
                let saved = check.trace_file.save(model.network(), &outcome, are_several.then_some(number));
                self.diagnose(saved.err().as_slice());
                dossier.note(&outcome);
                self.conclude(outcome);
            }
        });
        dossier.close(self, &options)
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

fn questions(model: &Model, check: &Check) -> Result<Vec<Result<Query, Error>>, Error> {
    let mut questions = match &check.queries {
        Some(path) => model.load_queries(path)?,
        None if check.uses_saved_queries() => model.saved_queries(),
        None => Vec::new(),
    };
    questions.extend(check.deadlock.then(|| Ok(Query::deadlock_free())));
    questions.extend(check.query.iter().map(|text| model.query(text)));
    questions.extend(check.reach.iter().map(|list| model.reach(&labels(list))));
    questions.extend(check.cycle.iter().map(|list| model.cycle(&labels(list))));
    if questions.is_empty() && !check.evidence.needs_no_query() {
        let holder = if check.queries.is_some() { "the query file" } else { "the model" };
        let error = Diagnostic::new(Severity::Error, format!("nothing to check: {holder} holds no query"));
        return Err(error
            .with_help("ask with --deadlock, --query 'E<> ...' or, for labels, --reach a,b")
            .into());
    }
    Ok(questions)
}

pub(crate) fn labels(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).filter(|label| !label.is_empty()).collect()
}

fn unsupported(error: &Error) -> Outcome {
    let cause = error.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Unsupported);
    let mut outcome = Outcome::default();
    outcome.verdict = Verdict::Unsupported;
    outcome.reason = cause.map(|cause| cause.message.clone());
    outcome.diagnostics = error.diagnostics().to_vec();
    outcome
}
