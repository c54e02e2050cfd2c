//! Why a model or query was not accepted.

use ta_model::{Diagnostic, Severity};

use crate::load::input::Format;
use crate::load::recognise::recognise;

/// Input that cannot be read, is ill formed, or asks for something that tacheck lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    query: Option<String>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, query: None }
    }

    /// The `faults` that were found in a file, unless it is no model of its format at all.
    pub(crate) fn about_file(name: &str, bytes: &[u8], faults: Vec<Diagnostic>) -> Self {
        Self::new(recognise(name, bytes, Format::of(name)).map_or(faults, |mistake| vec![mistake]))
    }

    pub(crate) fn in_query(self, text: &str) -> Self {
        Self { query: Some(text.to_owned()), ..self }
    }

    /// The causes, with their places. There may be warnings among them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The text of the query, if the error is about one.
    pub fn query(&self) -> Option<&str> {
        self.query.as_deref()
    }

    /// Whether nothing was found wrong with the input, except that tacheck cannot check it.
    pub fn is_unsupported(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

/// An error with no place in a file.
pub(crate) fn complaint(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Error, message)
}
