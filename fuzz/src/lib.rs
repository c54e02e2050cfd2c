//! What the targets do with a model that was accepted.

use std::time::{Duration, Instant};

use tacheck::model::Query;
use tacheck::{Error, Model, Options};

/// Long enough to compile a model and take its first steps, where odd input does its harm.
const PATIENCE: Duration = Duration::from_millis(5);

/// Limits that keep one input quick.
pub fn hurried() -> Options {
    Options::new().deadline(Instant::now() + PATIENCE).memory_limit(16 << 20)
}

/// Reads `bytes` as the model `name`, lints it, and starts to check its queries and deadlock freedom.
pub fn exercise(name: &str, bytes: &[u8]) {
    match Model::parse(name, bytes) {
        Ok(model) => {
            model.lint();
            model.saved_queries().into_iter().take(4).for_each(|query| answer(&model, query));
            answer(&model, Ok(Query::deadlock_free()));
        }
        Err(error) => assert!(!error.to_string().is_empty(), "a refusal names its cause"),
    }
}

/// Fails if the search finds a run that the reference semantics does not confirm.
pub fn answer(model: &Model, query: Result<Query, Error>) {
    let reason = query.ok().and_then(|query| model.check(&query, &hurried()).reason);
    assert!(!reason.as_ref().is_some_and(|reason| reason.contains("a bug in tacheck")), "{reason:?}");
}
