//! Which actions the tester controls.

use std::path::Path;

use crate::file::{self, Kind};
use crate::pattern::{Matcher, Patterns};
use crate::{Error, InputError};

const MAX_LISTED: usize = 1_000_000;

/// Which visible actions are inputs of the system; the rest are its outputs. By default an input has a
/// `?` before any `!`.
#[derive(Clone, Debug)]
pub struct Interface {
    lists_inputs: bool,
    listed: Vec<Matcher>,
}

impl Default for Interface {
    fn default() -> Self {
        Self::parse("", "input\n[^!]*[?].*").expect("it is well formed")
    }
}

impl Interface {
    /// The interface in an `.io` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().display().to_string(), &file::read(path.as_ref(), Kind::Interface)?)
    }

    /// Reads a line `input` or `output`, and then one [`Pattern`](crate::Pattern) a line, in double quotes or not.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let (number, heading) = lines.next().unwrap_or((1, ""));
        if !matches!(heading, "input" | "output") {
            let error = InputError::in_line(file, number, heading, "expected `input` or `output`");
            return Err(error.or_mistaken(Kind::Interface, text).into());
        }
        if let Some((number, line)) = lines.clone().nth(MAX_LISTED) {
            return Err(
                InputError::in_line(file, number, line, "more than a million actions are listed").into()
            );
        }
        let mut patterns = Patterns::default();
        let pattern = |(number, line): (usize, &str)| {
            let bare = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
            patterns.compile(bare).map_err(|cause| InputError::in_line(file, number, line, cause))
        };
        Ok(Self { lists_inputs: heading == "input", listed: lines.map(pattern).collect::<Result<_, _>>()? })
    }

    pub(super) fn is_input(&self, name: &str) -> Result<bool, Error> {
        for pattern in &self.listed {
            if pattern.matches(name)? {
                return Ok(self.lists_inputs);
            }
        }
        Ok(!self.lists_inputs)
    }
}
