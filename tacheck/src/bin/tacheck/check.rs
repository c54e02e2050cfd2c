//! `tacheck MODEL`: putting questions to a model.

mod arguments;
mod compose;
mod reductions;
mod trace_file;

use tacheck::model::{Diagnostic, Query, Severity};
use tacheck::{Error, Model, Options};

pub(crate) use self::arguments::{Check, Engine};
use crate::job::{Event, Job, unsupported};

impl Job {
    pub(crate) fn check(&self, check: &Check, options: Options) -> Result<(), Error> {
        let (model, options) = compose::prepare(self, check, options)?;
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
