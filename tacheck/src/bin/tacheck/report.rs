//! Results and diagnostics, for people or as JSON, and the exit code that they add up to.

mod comparison;
mod composition;
pub(crate) mod html;
mod json;
mod page;
pub(crate) mod simulation;
mod snippet;
mod trace;
mod verdict;
mod wording;

use std::io::{self, Write};
use std::process::ExitCode;

use tacheck::model::{Diagnostic, Severity};
use tacheck::{Outcome, Verdict};

pub(crate) use self::comparison::Tally;
use self::page::Page;
pub(crate) use self::wording::{counted, grouped, summary};

/// The exit codes. The largest that applies is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Satisfied = 0,
    Violated = 1,
    BadInput = 2,
    NoAnswer = 3,
    Fault = 4,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// The same facts twice: as lines for people, and as an object whose fields join the JSON report.
pub(crate) struct Finding {
    pub(crate) lines: Vec<String>,
    pub(crate) fields: serde_json::Value,
}

/// People get each part as soon as it is known. JSON is one object, so it is written at the end.
pub(crate) struct Report {
    json: Option<json::Document>,
    status: Status,
    is_blank: bool,
}

impl Report {
    pub(crate) fn new(as_json: bool) -> Self {
        Self { json: as_json.then(json::Document::default), status: Status::Satisfied, is_blank: true }
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.status = self.status.max(Status::BadInput);
        }
        match &mut self.json {
            Some(document) => document.add_diagnostic(diagnostic),
            // Results are still worth having where diagnostics cannot be written.
            None => drop(writeln!(anstream::stderr(), "{}\n", snippet::render(diagnostic))),
        }
    }

    /// There is no query if the model was not loaded.
    pub(crate) fn outcome(&mut self, query: Option<&str>, outcome: &Outcome) -> io::Result<()> {
        self.status = self.status.max(match outcome.verdict {
            Verdict::Satisfied => Status::Satisfied,
            Verdict::Violated => Status::Violated,
            Verdict::Error => Status::Fault,
            _ => Status::NoAnswer,
        });
        if let Some(document) = &mut self.json {
            document.add_result(query, outcome);
            return Ok(());
        }
        let mut page = Page::default();
        if !std::mem::take(&mut self.is_blank) {
            page.gap();
        }
        verdict::write(&mut page, query, outcome);
        page.print()
    }

    pub(crate) fn well_formed(&self, summary: &str) -> io::Result<()> {
        if self.json.is_some() {
            return Ok(());
        }
        let mut page = Page::default();
        page.plain(summary).end_line();
        page.print()
    }

    pub(crate) fn finding(&mut self, finding: Finding) -> io::Result<()> {
        if let Some(document) = &mut self.json {
            document.add_fields(finding.fields);
            return Ok(());
        }
        let mut page = Page::default();
        // Lines that begin with a gap are no part of the result above them.
        let margin = if self.is_blank || finding.lines.first().is_some_and(String::is_empty) { 0 } else { 2 };
        finding.lines.iter().for_each(|line| page.tab(margin).plain(line).end_line());
        page.print()
    }

    pub(crate) fn finish(&mut self) -> io::Result<()> {
        self.json.take().map_or(Ok(()), |document| writeln!(io::stdout(), "{}", document.into_text()))
    }
}
