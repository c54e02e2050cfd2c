//! Errors of the libraries, as the command reports them.

use tacheck::lts::{Error, InputError};
use tacheck::model::{Diagnostic, Severity, Source};
use tacheck::{Halt, Outcome};

pub(super) enum Failure {
    Refused(tacheck::Error),
    NoAnswer(Box<Outcome>),
}

impl Failure {
    pub(super) fn bad(message: impl ToString) -> Self {
        Diagnostic::new(Severity::Error, message.to_string()).into()
    }

    pub(super) fn inconclusive(reason: impl ToString) -> Self {
        Self::NoAnswer(Box::new(crate::team::inconclusive(reason)))
    }

    fn at(severity: Severity, error: InputError) -> Self {
        let mut position = Source::new(error.file, error.excerpt).position(error.highlight);
        position.line = error.line;
        Diagnostic::new(severity, error.message).at(position).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        tacheck::Error::from(diagnostic).into()
    }
}

impl From<tacheck::Error> for Failure {
    fn from(error: tacheck::Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(error) => Self::at(Severity::Error, error),
            Error::Unsupported(error) => Self::at(Severity::Unsupported, error),
            Error::Unreadable(..) | Error::Pattern(..) => Self::bad(error),
            Error::System(cause) => cause
                .downcast::<Halt>()
                .map_or_else(Self::inconclusive, |halt| Self::NoAnswer(Box::new(halt.outcome))),
            other => Self::inconclusive(other),
        }
    }
}
