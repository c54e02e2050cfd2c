//! The tables of `tacheck compare`, and what they add up to.

use std::io::{self, ErrorKind};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use tacheck::model::{Diagnostic, Severity};
use tacheck::{Outcome, Verdict};

use super::json::without_nulls;
use super::page::{BOLD, DIM, Page};
use super::wording::{counted, grouped};
use super::{Report, Status, verdict};
use crate::commands::compare::{Agreement, Origin, Row};

const HEADINGS: [&str; 8] = ["#", "result", "UPPAAL", "tacheck", "stored", "explored", "seconds", "query"];

const STALE: &str = "Saved results can be stale: a model may have been edited since UPPAAL checked it.";

const NOTHING_COMPARED: &str = "nothing was compared, since no answer of UPPAAL's was found";

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) agreements: Vec<Agreement>,
    pub(crate) models_left_out: usize,
}

impl Tally {
    fn count(&self, kind: Agreement) -> u64 {
        self.agreements.iter().filter(|agreement| **agreement == kind).count() as u64
    }

    fn is_empty(&self) -> bool {
        self.agreements.iter().all(|agreement| *agreement == Agreement::NoReference)
    }

    fn sentence(&self) -> String {
        let left_out = counted(self.models_left_out as u64, "model", "models");
        format!(
            "{} agree, {} disagree, {} undecided, {} without a reference{}",
            self.count(Agreement::Agree),
            self.count(Agreement::Disagree),
            self.count(Agreement::Undecided),
            self.count(Agreement::NoReference),
            if self.models_left_out == 0 { String::new() } else { format!("; {left_out} not compared") },
        )
    }
}

impl Report {
    pub(crate) fn comparison(&mut self, model: &Path, rows: &[Row]) -> io::Result<()> {
        let may_be_stale =
            rows.iter().any(|row| row.theirs.origin == Origin::Saved && row.theirs.claim.is_some());
        if let Some(document) = &mut self.json {
            for row in rows {
                let result = document.add_result(Some(&row.query), &row.ours);
                result["model"] = model.to_string_lossy().into();
                result["agreement"] = row.agreement.to_string().into();
                result["uppaal"] = reference(row);
            }
            return Ok(());
        }
        let mut page = Page::default();
        page.styled(BOLD, &model.to_string_lossy()).end_line();
        table(&mut page, rows);
        if may_be_stale {
            page.tab(2).styled(DIM, STALE).end_line();
        }
        for (row, number) in rows.iter().zip(1..) {
            explain(&mut page, row, number);
        }
        page.gap().print()
    }

    /// A disagreement outweighs everything else, so that one bad file in a folder cannot hide it.
    pub(crate) fn finish_comparison(mut self, tally: &Tally, written: io::Result<()>) -> Status {
        if tally.is_empty() && tally.models_left_out == 0 && self.status == Status::Satisfied {
            let help = "give --log or --verifyta, or save the model in UPPAAL 5 after checking it";
            self.diagnostic(&Diagnostic::new(Severity::Warning, NOTHING_COMPARED).with_help(help));
        }
        let written = written.and_then(|()| self.well_formed(&tally.sentence())).and_then(|()| self.finish());
        if let Some(error) = written.as_ref().err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            self.json = None;
            self.diagnostic(&Diagnostic::new(Severity::Error, format!("cannot write the results: {error}")));
        }
        let is_whole =
            written.is_ok() && tally.models_left_out == 0 && tally.count(Agreement::Undecided) == 0;
        match self.status {
            _ if tally.count(Agreement::Disagree) > 0 => Status::Violated,
            Status::Satisfied if tally.is_empty() || !is_whole => Status::NoAnswer,
            status => status,
        }
    }
}

fn reference(Row { theirs, .. }: &Row) -> serde_json::Value {
    without_nulls(json!({
        "source": theirs.origin.to_string(),
        "answer": theirs.claim.as_ref().map(ToString::to_string),
        "may_be_stale": theirs.origin == Origin::Saved,
        "timestamp": theirs.timestamp,
        "stored": theirs.stored,
        "explored": theirs.explored,
        "seconds": theirs.seconds,
    }))
}

fn table(page: &mut Page, rows: &[Row]) {
    if rows.is_empty() {
        return page.tab(2).plain("no queries").end_line();
    }
    let mut lines = vec![(DIM, HEADINGS.map(str::to_owned))];
    lines.extend(rows.iter().zip(1..).map(|(row, number)| {
        let is_alarming = row.agreement == Agreement::Disagree;
        (if is_alarming { AnsiColor::Red.on_default().bold() } else { Style::new() }, cells(row, number))
    }));
    let width =
        |column: usize| lines.iter().map(|(_, cells)| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..HEADINGS.len()).map(width).collect();
    for (style, cells) in &lines {
        let mut margin = 2;
        for (cell, width) in cells.iter().zip(&widths) {
            page.tab(margin).styled(*style, cell);
            margin += width + 2;
        }
        page.end_line();
    }
}

/// Where there are two figures, UPPAAL's comes first.
fn cells(Row { query, theirs, ours, agreement }: &Row, number: usize) -> [String; 8] {
    let ours_if_checked = |text: String| if theirs.claim.is_some() { text } else { "-".to_owned() };
    let pair = |theirs: Option<String>, ours: String| match theirs {
        Some(theirs) => format!("{theirs} / {}", ours_if_checked(ours)),
        None => ours_if_checked(ours),
    };
    let seconds = |seconds: f64| format!("{seconds:.3}");
    [
        number.to_string(),
        agreement.to_string(),
        theirs.claim.as_ref().map_or("-".to_owned(), ToString::to_string),
        ours_if_checked(answer(ours)),
        pair(theirs.stored.map(grouped), grouped(ours.stats.stored)),
        pair(theirs.explored.map(grouped), grouped(ours.stats.explored)),
        pair(theirs.seconds.map(seconds), seconds(ours.stats.elapsed.as_secs_f64())),
        query.clone(),
    ]
}

fn answer(outcome: &Outcome) -> String {
    if outcome.verdict != Verdict::Satisfied || outcome.bounds.is_empty() {
        return outcome.verdict.to_string();
    }
    outcome.bounds.iter().map(|bounds| bounds.extent.to_string()).collect::<Vec<_>>().join(", ")
}

fn explain(page: &mut Page, row: &Row, number: usize) {
    match (row.agreement, &row.theirs.claim, &row.ours.reason) {
        (Agreement::Disagree, Some(claim), _) => {
            let when = row.theirs.timestamp.as_ref().map(|when| format!(" {when}")).unwrap_or_default();
            let source = format!("{}{when}", row.theirs.origin);
            page.gap().plain(&format!("Query {number} is {claim} for UPPAAL ({source}), but for tacheck:"));
            page.end_line();
            verdict::write(page, Some(&row.query), &row.ours);
        }
        (Agreement::Undecided, _, Some(reason)) => {
            page.tab(2).plain(&format!("Query {number}: {reason}")).end_line()
        }
        _ => {}
    }
}
