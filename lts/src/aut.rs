//! The Aldebaran format, `.aut`, as CADP and mCRL2 write it.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use ta_bes::file::{self, Kind, NOT_TEXT};

use crate::error::narrow;
use crate::explicit::{Rows, Step};
use crate::{Error, IndexSet, InputError, Labels, Lts};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// State numbers are kept as they are unless more than this many are certain to be unused.
const MAX_UNUSED_NUMBERS: usize = 1 << 20;

const HEADER: &str = "expected the header `des (initial state, transitions, states)`";
const TRANSITION: &str = "expected a transition `(source, label, target)`";

struct Lines<'a, R> {
    file: &'a str,
    reader: R,
    number: usize,
    line: String,
}

impl<R: BufRead> Lines<'_, R> {
    /// Moves to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        loop {
            self.line.clear();
            self.number += 1;
            match (&mut self.reader).take(MAX_LINE_BYTES).read_line(&mut self.line) {
                Ok(0) => return Ok(false),
                Ok(length) if length as u64 == MAX_LINE_BYTES => {
                    return Err(self.error("a line is longer than 1 MiB"));
                }
                Ok(_) if self.line.trim_ascii_start().is_empty() => {}
                Ok(_) => return Ok(true),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    return Err(self.error(NOT_TEXT));
                }
                Err(error) => return Err(Error::Unreadable(self.file.to_owned(), error)),
            }
        }
    }

    fn error(&self, message: impl Into<String>) -> Error {
        InputError::in_line(self.file, self.number, &self.line, message).into()
    }
}

impl Lts {
    /// Reads an `.aut` file. `labels` says which names are internal.
    pub fn load(path: impl AsRef<Path>, labels: Labels) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = file::open(path).map_err(|error| Error::unreadable(path, error))?;
        Self::read(&path.display().to_string(), file, labels)
    }

    /// Reads the bytes of an `.aut` file, which errors will call `file`. They are UTF-8, unless a
    /// byte-order mark says UTF-16.
    pub fn read(file: &str, reader: impl Read, mut labels: Labels) -> Result<Self, Error> {
        let reader = BufReader::new(file::decoded(reader));
        let mut lines = Lines { file, reader, number: 0, line: String::new() };
        let first = lines.advance();
        let counts = first.and_then(|_| header(&lines.line).map_err(|cause| lines.error(cause)));
        let (initial, promised, states) = counts.map_err(|error| match error {
            Error::Input(error) if error.message != NOT_TEXT => {
                error.or_mistaken(Kind::Transitions, &lines.line).into()
            }
            other => other,
        })?;
        let mut mismatch = InputError::in_line(file, lines.number, &lines.line, "");

        let mut transitions = Vec::new();
        while lines.advance()? {
            let (source, label, target) =
                transition(&lines.line, states).map_err(|cause| lines.error(cause))?;
            if transitions.len() as u64 == promised {
                return Err(lines.error(format!("the header promises only {promised} transitions")));
            }
            transitions.push((source, (labels.intern(label), target)));
        }
        if u64::from(narrow(transitions.len())?) < promised {
            mismatch.message =
                format!("the header promises {promised} transitions, but {} follow", transitions.len());
            return Err(mismatch.into());
        }
        let (initial, steps) = arrange(initial, transitions);
        Ok(Self { initial, unmentioned: states - steps.len() as u64, steps, labels })
    }

    /// Writes an `.aut` file in many small pieces, so `writer` should be buffered.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        writeln!(writer, "des ({}, {}, {})", self.initial, self.transition_count(), self.state_count())?;
        let (mut from, mut to) = (itoa::Buffer::new(), itoa::Buffer::new());
        for (source, label, target) in self.transitions() {
            if label.contains('\n') {
                return Err(io::Error::new(ErrorKind::InvalidData, "a label holds a line break"));
            }
            for piece in ["(", from.format(source), ", \"", label, "\", ", to.format(target), ")\n"] {
                writer.write_all(piece.as_bytes())?;
            }
        }
        writer.flush()
    }
}

fn header(line: &str) -> Result<(u32, u64, u64), String> {
    let (initial, transitions, states) =
        line.trim_ascii_start().strip_prefix("des").and_then(fields).ok_or(HEADER)?;
    let count = |text: &str| text.parse().map_err(|_| format!("`{text}` is not a count that fits 64 bits"));
    Ok((state(initial, count(states)?)?, count(transitions)?, count(states)?))
}

fn transition(line: &str, states: u64) -> Result<(u32, &str, u32), String> {
    let (source, label, target) = fields(line).ok_or(TRANSITION)?;
    let label = match label.strip_prefix('"') {
        Some(rest) => rest.strip_suffix('"').ok_or("the label's quote is never closed")?,
        None if label.is_empty() => return Err(TRANSITION.into()),
        None => label,
    };
    Ok((state(source, states)?, label, state(target, states)?))
}

/// The parts of `(first, middle, last)`. Only the middle one may hold commas.
fn fields(text: &str) -> Option<(&str, &str, &str)> {
    let inner = text.trim_ascii().strip_prefix('(')?.strip_suffix(')')?;
    // The commas are a few bytes from the ends, too near for a vector search to pay.
    let is_comma = |byte| byte == b',';
    let (first, last) = (inner.bytes().position(is_comma)?, inner.bytes().rposition(is_comma)?);
    Some((
        inner[..first].trim_ascii(),
        inner.get(first + 1..last)?.trim_ascii(),
        inner[last + 1..].trim_ascii(),
    ))
}

fn state(text: &str, states: u64) -> Result<u32, String> {
    match text.parse::<u32>() {
        Ok(state) if u64::from(state) < states => Ok(state),
        Ok(state) => Err(format!("state {state} is out of range: the header has {states} states")),
        Err(_) if text.contains('/') => Err("probabilistic transition systems are not supported".into()),
        Err(_) => Err(format!("`{text}` is not a state number that fits 32 bits")),
    }
}

/// Memory must follow the size of the file, so very sparse state numbers are replaced by dense ones.
fn arrange(mut initial: u32, mut transitions: Vec<(u32, Step)>) -> (u32, Rows<Step>) {
    let highest =
        transitions.iter().fold(initial, |highest, (source, (_, target))| highest.max(*source).max(*target));
    let mut count = highest as usize + 1;
    if count > 2 * transitions.len() + MAX_UNUSED_NUMBERS {
        let mut numbers = IndexSet::default();
        let ends = transitions.iter_mut().flat_map(|(source, (_, target))| [source, target]);
        [&mut initial]
            .into_iter()
            .chain(ends)
            .for_each(|state| *state = numbers.insert_full(*state).0 as u32);
        count = numbers.len();
    }
    (initial, Rows::gather(count, transitions.iter().copied()))
}
