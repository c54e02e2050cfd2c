//! POSIX basic regular expressions over labels, as CADP uses them.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::Arc;

use fancy_regex::{Captures, Expander, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use crate::Error;

/// How long a pattern may be, and how large its automaton.
const MAX_KIBIBYTES: usize = 64;
const MAX_COMPILED_KIBIBYTES: usize = 256;

/// How many different patterns one file may have, not counting plain names.
const MAX_PER_FILE: usize = 1_000;

/// A basic regular expression that must match a whole label.
///
/// `(`, `)`, `{`, `}`, `+`, `?` and `|` stand for themselves, and are operators after a backslash.
/// `\1` to `\9` repeat what a group matched.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: Arc<str>,
    regex: Arc<Regex>,
}

impl Pattern {
    /// Compiles `text`.
    pub fn new(text: &str) -> Result<Self, Error> {
        let refuse = |cause: String| Error::Pattern(text.to_owned(), cause);
        if text.len() > MAX_KIBIBYTES << 10 {
            let cause = format!("it is longer than the limit of {MAX_KIBIBYTES} KiB");
            return Err(Error::Pattern(format!("{text:.40}..."), cause));
        }
        let translated = translate(text).map_err(|cause| refuse(cause.to_owned()))?;
        let regex = RegexBuilder::new(&format!("^(?s:{translated})$"))
            .delegate_size_limit(MAX_COMPILED_KIBIBYTES << 10)
            .build()
            .map_err(|error| refuse(error.to_string()))?;
        Ok(Self { text: text.into(), regex: regex.into() })
    }

    /// Whether all of `label` matches. It fails if back-references need too much backtracking.
    pub fn matches(&self, label: &str) -> Result<bool, Error> {
        Ok(self.captures(label)?.is_some())
    }

    /// If `label` matches, `template` with the groups in place of `\1` to `\9`.
    pub(crate) fn replace(&self, label: &str, template: &str) -> Result<Option<String>, Error> {
        Ok(self.captures(label)?.map(|groups| Expander::python().expansion(template, &groups)))
    }

    pub(crate) fn check_template(&self, template: &str) -> Result<(), Error> {
        Expander::python().check(template, &self.regex).map_err(|error| self.failure(&error))
    }

    fn captures<'a>(&self, label: &'a str) -> Result<Option<Captures<'a>>, Error> {
        self.regex.captures(label).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &fancy_regex::Error) -> Error {
        Error::Pattern(self.text.to_string(), error.to_string())
    }
}

/// A pattern in a file. Files may list many plain names, which need no automaton.
#[derive(Clone, Debug)]
pub(crate) enum Matcher {
    Name(String),
    Pattern(Pattern),
}

impl Matcher {
    pub(crate) fn matches(&self, label: &str) -> Result<bool, Error> {
        match self {
            Self::Name(name) => Ok(name == label),
            Self::Pattern(pattern) => pattern.matches(label),
        }
    }
}

/// The patterns of one file. Each is compiled once.
#[derive(Default)]
pub(crate) struct Patterns(FxHashMap<String, Pattern>);

impl Patterns {
    pub(crate) fn compile(&mut self, text: &str) -> Result<Matcher, String> {
        if !text.contains(['\\', '[', '.', '*', '^', '$']) {
            return Ok(Matcher::Name(text.to_owned()));
        }
        if !self.0.contains_key(text) {
            if self.0.len() == MAX_PER_FILE {
                return Err(format!("the file has more than {MAX_PER_FILE} different patterns"));
            }
            self.0.insert(text.to_owned(), Pattern::new(text).map_err(|error| error.to_string())?);
        }
        Ok(Matcher::Pattern(self.0[text].clone()))
    }
}

/// The same expression in the syntax of the `regex` crates.
fn translate(text: &str) -> Result<String, &'static str> {
    let mut characters = text.strip_prefix('^').unwrap_or(text).chars().peekable();
    let (mut output, mut depth, mut can_repeat) = (String::new(), 0_usize, false);
    while let Some(character) = characters.next() {
        let piece = match character {
            '\\' => match characters.next().ok_or("it ends in a backslash")? {
                operator @ ('(' | ')' | '{' | '}' | '+' | '?' | '|') => operator.to_string(),
                group @ '1'..='9' => format!("(?:\\{group})"),
                other if other.is_alphanumeric() => return Err("a backslash stands before a letter or 0"),
                other => literal(other),
            },
            '[' => bracket(&mut characters).ok_or("a `[` is never closed")?,
            '.' => character.to_string(),
            '*' if can_repeat => character.to_string(),
            '$' if characters.peek().is_none() => String::new(),
            other => literal(other),
        };
        match piece.as_str() {
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1).ok_or("a `\\)` closes no group")?,
            "?" | "+" if !can_repeat => return Err("an operator has nothing to repeat"),
            _ => {}
        }
        can_repeat = !matches!(piece.as_str(), "(" | "|");
        output.push_str(&piece);
    }
    if depth == 0 { Ok(output) } else { Err("a `\\(` is never closed") }
}

/// What follows a `[`. A backslash is an ordinary member here, and so is `]` if it comes first.
fn bracket(characters: &mut Peekable<Chars>) -> Option<String> {
    let mut class = String::from("[");
    class.extend(characters.next_if_eq(&'^'));
    class.extend(characters.next_if_eq(&']').map(literal));
    loop {
        match characters.next()? {
            ']' => return Some(class + "]"),
            '[' if characters.peek() == Some(&':') => {
                class.push('[');
                class.extend(characters.by_ref().take_while(|&next| next != ']'));
                class.push(']');
            }
            '-' => class.push('-'),
            member => class.push_str(&literal(member)),
        }
    }
}

/// A comma stays as it is, since it may separate the bounds of a repetition.
fn literal(character: char) -> String {
    if character.is_ascii_punctuation() && character != ',' {
        format!("\\x{:02x}", u32::from(character))
    } else {
        character.into()
    }
}
