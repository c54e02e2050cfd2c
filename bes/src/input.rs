//! Faults in text.

use std::ops::Range;

use crate::file::Kind;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
#[non_exhaustive]
pub struct InputError {
    /// The name of the file.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The text of that line.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub highlight: Range<usize>,
    /// The cause, as a phrase without a full stop.
    pub message: String,
}

impl InputError {
    /// A fault in the bytes `span` of `text`. A span that runs past its first line is cut there.
    #[doc(hidden)]
    pub fn new(file: &str, text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.find(['\r', '\n']).unwrap_or(after.len());
        Self {
            file: file.to_owned(),
            line: 1 + before.matches('\n').count(),
            excerpt: text[start..end].to_owned(),
            highlight: before.len() - start..span.end.clamp(before.len(), end) - start,
            message: message.into(),
        }
    }

    /// A fault in the whole of one line.
    #[doc(hidden)]
    pub fn in_line(file: &str, line: usize, excerpt: &str, message: impl Into<String>) -> Self {
        Self { line, ..Self::new(file, excerpt, 0..excerpt.len(), message) }
    }

    /// This error, unless the file that begins with `start` is plainly not of the expected kind.
    #[doc(hidden)]
    #[must_use]
    pub fn or_mistaken(self, expected: Kind, start: &str) -> Self {
        match expected.mistaken(&self.file, start) {
            Some(message) => Self::new(&self.file, start, 0..0, message),
            None => self,
        }
    }
}
