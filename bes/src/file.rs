//! Text files, for this crate's format and for those of `ta-lts` and the commands.
//!
//! Bytes that are no text are refused and not replaced, since two labels would then become one.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// What is said of bytes that do not decode.
pub const NOT_TEXT: &str = "the text is not UTF-8, nor UTF-16 with a byte-order mark";

/// The kinds of file that are given in place of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `.aut`
    Transitions,
    /// `.bes`
    Equations,
    /// `.mcl` and `.mcf`
    Formula,
    /// `.io`
    Interface,
    /// `.toml`
    Project,
    /// The increments of a compositional proof.
    Increments,
}

impl Kind {
    /// The kind that the name of a file stands for.
    pub fn of(file: &Path) -> Option<Self> {
        Some(match extension(file)?.as_str() {
            "aut" => Self::Transitions,
            "bes" => Self::Equations,
            "mcl" | "mcf" => Self::Formula,
            "io" => Self::Interface,
            "toml" => Self::Project,
            _ => return None,
        })
    }

    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Transitions => "a transition system (.aut)",
            Self::Equations => "an equation system (.bes)",
            Self::Formula => "a formula (.mcl or .mcf)",
            Self::Interface => "a list of inputs or outputs (.io)",
            Self::Project => "a project file (.toml)",
            Self::Increments => "a list of increments",
        }
    }

    /// Says what a file is that could not be read as this kind, if its first words or its name tell.
    pub fn mistaken(self, file: &str, start: &str) -> Option<String> {
        let found =
            by_contents(start).or_else(|| by_name(Path::new(file))).filter(|found| *found != self.name())?;
        Some(format!("this is {found}, not {}", self.name()))
    }
}

fn by_contents(start: &str) -> Option<&'static str> {
    let start = start.trim_start().chars().take(80).collect::<String>().to_lowercase();
    Some(
        match start
            .split([' ', '\r', '\n', '(', ':', '>'])
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()[..]
        {
            _ if start.is_empty() => "an empty file",
            ["<!doctype", "html", ..] | ["<html", ..] => "a web page",
            ["<?xml" | "<!doctype" | "<nta", ..] => "an XML document",
            ["des", ..] => Kind::Transitions.name(),
            ["block", "mu" | "nu", ..] => Kind::Equations.name(),
            _ => return None,
        },
    )
}

fn extension(file: &Path) -> Option<String> {
    Some(file.extension()?.to_str()?.to_ascii_lowercase())
}

fn by_name(file: &Path) -> Option<&'static str> {
    Some(match extension(file)?.as_str() {
        "xml" | "xta" | "ta" | "tck" | "bip" => "a model",
        "q" => "a query file",
        "cert" => "a certificate",
        _ => Kind::of(file)?.name(),
    })
}

/// UTF-8 as it is, or what a byte-order mark says.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Opens a file, and refuses a folder in the same words on every system.
pub fn open(path: &Path) -> io::Result<File> {
    if path.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder, not a file"));
    }
    File::open(path)
}

/// All the text of a file that should be of this kind, and at most so large.
pub fn read(path: &Path, kind: Kind, mebibytes: u64) -> io::Result<String> {
    let (file, limit) = (open(path)?, mebibytes << 20);
    let too_large =
        || io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {mebibytes} MiB"));
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length.
    let (mut bytes, mut text) = (file.take(limit + 1), Vec::new());
    decoded(&mut bytes).read_to_end(&mut text)?;
    if bytes.limit() == 0 {
        return Err(too_large());
    }
    String::from_utf8(text).map_err(|error| {
        let mistaken = kind.mistaken(&path.to_string_lossy(), &String::from_utf8_lossy(error.as_bytes()));
        io::Error::new(ErrorKind::InvalidData, mistaken.unwrap_or_else(|| NOT_TEXT.to_owned()))
    })
}
