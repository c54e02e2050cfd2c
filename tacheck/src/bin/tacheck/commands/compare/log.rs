//! Reads the answers in verifyta's output.
//!
//! The output does not quote the queries. Each report opens with a line such as
//! `Verifying formula 2 at /nta/queries/query[3]/formula`, and that alone says whose it is.

use std::fs;
use std::path::Path;

use tacheck::WrittenQuery;
use tacheck::model::Diagnostic;

use super::{Claim, Origin, Reference, error};

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(path).map_err(|cause| error(format!("cannot read {}: {cause}", path.display())))
}

/// A reference for each query, or why the output cannot be about these queries.
pub(super) fn references(
    output: &[u8],
    origin: Origin,
    queries: &[WrittenQuery],
    are_from_query_file: bool,
) -> Result<Vec<Reference>, String> {
    // The progress display leaves carriage returns and escape sequences behind.
    let text = anstream::adapter::strip_str(&encoding_rs::UTF_8.decode(output).0).to_string();
    let lines: Vec<_> = text.split(['\n', '\r']).map(|line| line.trim().trim_start_matches("-- ")).collect();
    let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();

    let mut references: Vec<_> = queries.iter().map(|_| None).collect();
    for report in lines.chunk_by(|_, next| Heading::of(next).is_none()) {
        let Some(heading) = Heading::of(report[0]) else { continue };
        let index = heading.index(queries, are_from_query_file)?;
        if references[index].replace(reference(report, origin, &queries[index])).is_some() {
            return Err(format!("formula {} is verified twice", heading.number));
        }
    }
    if origin == Origin::Log && references.iter().all(Option::is_none) {
        return Err("no line begins with `Verifying formula`".to_owned());
    }
    Ok(references
        .into_iter()
        .map(|found| found.unwrap_or(Reference { origin, ..Reference::default() }))
        .collect())
}

struct Heading<'a> {
    number: usize,
    place: &'a str,
}

impl<'a> Heading<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let rest = line.strip_prefix("Verifying formula ").or(line.strip_prefix("Verifying property "))?;
        let (number, place) = rest.split_once(" at ")?;
        Some(Self { number: number.parse().ok()?, place })
    }

    /// Which of the queries it announces. Old releases say only `line 4`, whatever the file.
    fn index(&self, queries: &[WrittenQuery], are_from_query_file: bool) -> Result<usize, String> {
        let element = self.place.strip_prefix("/nta/queries/query[").and_then(|rest| rest.split_once(']'));
        let index = match (element, are_from_query_file) {
            (Some(_), true) => return Err("they are for saved queries, not for a query file".to_owned()),
            (None, false) if self.place.contains(".q:") => {
                return Err(format!("they are for a query file ({}); name it after the model", self.place));
            }
            (Some((element, _)), false) => {
                queries.iter().position(|(text, _)| element.parse() == Ok(text.number()))
            }
            (None, _) => self.number.checked_sub(1).filter(|index| *index < queries.len()),
        };
        index.ok_or_else(|| format!("there is no formula {} at {}", self.number, self.place))
    }
}

fn reference(report: &[&str], origin: Origin, query: &WrittenQuery) -> Reference {
    let holds = report.iter().find_map(|line| {
        match line.strip_prefix("Formula ").or(line.strip_prefix("Property "))? {
            "is satisfied." => Some(true),
            "is NOT satisfied." => Some(false),
            _ => None,
        }
    });
    let heading = report.iter().position(|line| ["sup:", "inf:"].contains(line));
    let figure = |name: &str| -> Option<u64> {
        let line = report.iter().find_map(|line| line.strip_prefix(name))?;
        line.trim_start_matches([' ', ':']).split(' ').next()?.parse().ok()
    };
    Reference {
        origin,
        claim: Claim::new(query, holds, heading.map_or(&[], |heading| &report[heading + 1..])),
        timestamp: None,
        stored: figure("States stored"),
        explored: figure("States explored"),
        seconds: figure("CPU user time used").map(|milliseconds| milliseconds as f64 / 1000.0),
    }
}
