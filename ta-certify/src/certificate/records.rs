//! The file: lines of words, compressed with gzip. The first word of a line says what it is.

use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::str::{FromStr, SplitAsciiWhitespace};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::{Claim, Constraint, Rejection, Verdict};
use crate::symbolic::MAX_CONSTANT;

const MAGIC: &str = "tacheck-certificate";
const VERSION: u32 = 1;
const MAX_LINE_MEBIBYTES: u64 = 64;

/// Writes a certificate, record by record.
pub struct Writer<W: Write> {
    out: BufWriter<GzEncoder<W>>,
}

impl<W: Write> Writer<W> {
    /// Begins a file.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = Self { out: BufWriter::new(GzEncoder::new(out, Compression::new(3))) };
        writer.record(MAGIC, [VERSION])?;
        Ok(writer)
    }

    /// Begins a claim. The records up to the next one are its evidence.
    pub fn claim(&mut self, claim: &Claim) -> io::Result<()> {
        let verdict = claim.verdict.to_string();
        let words = [verdict.as_str(), &claim.kind].into_iter().chain(claim.non_zeno.then_some("non-zeno"));
        self.record("claim", words)?;
        claim.query.lines().try_for_each(|line| self.record("query", [line]))
    }

    /// Writes one line of evidence. Its keyword is neither `claim` nor `query`, and no word holds white space.
    pub(super) fn record(
        &mut self,
        keyword: &str,
        words: impl IntoIterator<Item = impl Display>,
    ) -> io::Result<()> {
        self.out.write_all(keyword.as_bytes())?;
        words.into_iter().try_for_each(|word| write!(self.out, " {word}"))?;
        self.out.write_all(b"\n")
    }

    /// Completes the file.
    pub fn finish(self) -> io::Result<W> {
        self.out.into_inner()?.finish()
    }
}

/// Reads a certificate, record by record.
pub struct Reader<'a> {
    input: BufReader<MultiGzDecoder<Box<dyn Read + 'a>>>,
    /// Empty at the end of the file.
    line: String,
    number: u64,
    /// Whether `line` has been handed out.
    is_spent: bool,
}

/// The words of one line.
pub(super) struct Record<'r> {
    /// The first word.
    pub(super) keyword: &'r str,
    words: SplitAsciiWhitespace<'r>,
    line: u64,
}

impl<'a> Reader<'a> {
    /// Opens a file whose version this release knows.
    pub fn new(input: impl Read + 'a) -> Result<Self, Rejection> {
        let input = BufReader::new(MultiGzDecoder::new(Box::new(input) as Box<dyn Read>));
        let mut reader = Self { input, line: String::new(), number: 0, is_spent: true };
        if reader.peek() != Ok(Some(MAGIC)) {
            return Err(Rejection::Corrupt("it is no certificate of tacheck".into()));
        }
        match reader.take().word()? {
            VERSION => Ok(reader),
            other => Err(Rejection::Undecided(format!(
                "its format is version {other}, and only {VERSION} is known"
            ))),
        }
    }

    /// The next claim, if there is one. Evidence that has not been read is passed over.
    pub fn next_claim(&mut self) -> Result<Option<Claim>, Rejection> {
        let is_first = self.number == 1;
        while let Some(record) = self.next_record()? {
            if is_first {
                return Err(record.unexpected());
            }
        }
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let mut claim = self.take().claim()?;
        let mut lines = Vec::new();
        while self.peek()? == Some("query") {
            self.is_spent = true;
            lines.push(self.line.trim().trim_start_matches("query").trim_start().to_owned());
        }
        claim.query = lines.join("\n");
        Ok(Some(claim))
    }

    /// The next line of the current claim's evidence, if there is one.
    pub(super) fn next_record(&mut self) -> Result<Option<Record<'_>>, Rejection> {
        Ok(self.peek()?.is_some_and(|keyword| keyword != "claim").then(|| self.take()))
    }

    /// The keyword of the line that comes next.
    fn peek(&mut self) -> Result<Option<&str>, Rejection> {
        if std::mem::take(&mut self.is_spent) {
            self.line.clear();
            self.number += 1;
            let corrupt = |cause: String| Rejection::Corrupt(format!("line {}: {cause}", self.number));
            let read = (&mut self.input).take(MAX_LINE_MEBIBYTES << 20).read_line(&mut self.line);
            if read.map_err(|error| corrupt(error.to_string()))? > 0 && !self.line.ends_with('\n') {
                return Err(corrupt(format!("it is cut short, or longer than {MAX_LINE_MEBIBYTES} MiB")));
            }
        }
        Ok((!self.line.is_empty()).then(|| self.line.split_ascii_whitespace().next().unwrap_or_default()))
    }

    fn take(&mut self) -> Record<'_> {
        self.is_spent = true;
        let mut words = self.line.split_ascii_whitespace();
        Record { keyword: words.next().unwrap_or_default(), words, line: self.number }
    }
}

impl Record<'_> {
    /// The next word, which must be there.
    pub(super) fn word<T: FromStr>(&mut self) -> Result<T, Rejection> {
        self.optional()?.ok_or_else(|| self.corrupt("a word is missing"))
    }

    /// The next word, if there is one.
    pub(super) fn optional<T: FromStr>(&mut self) -> Result<Option<T>, Rejection> {
        let word = self.words.next();
        word.map(|word| word.parse().map_err(|_| self.corrupt(&format!("`{word:.40}` is out of place"))))
            .transpose()
    }

    /// All the remaining words.
    pub(super) fn rest<T: FromStr>(&mut self) -> Result<Vec<T>, Rejection> {
        std::iter::from_fn(|| self.optional().transpose()).collect()
    }

    /// All the remaining words, as constraints.
    pub(super) fn constraints(&mut self) -> Result<Vec<Constraint>, Rejection> {
        let all: Option<_> = self.words.by_ref().map(constraint).collect();
        all.ok_or_else(|| self.corrupt("a constraint is ill formed, or its constant too large"))
    }

    /// Checks that no word remains.
    pub(super) fn end(&mut self) -> Result<(), Rejection> {
        self.words.next().map_or(Ok(()), |_| Err(self.corrupt("there are too many words")))
    }

    /// Blames this line.
    pub(super) fn corrupt(&self, cause: &str) -> Rejection {
        Rejection::Corrupt(format!("line {}: {cause}", self.line))
    }

    /// Blames this line for its keyword.
    pub(super) fn unexpected(&self) -> Rejection {
        self.corrupt(&format!("`{:.40}` is out of place", self.keyword))
    }

    fn claim(mut self) -> Result<Claim, Rejection> {
        let word: String = self.word()?;
        let known = [Verdict::Satisfied, Verdict::Violated, Verdict::Error];
        let verdict = known.into_iter().find(|verdict| verdict.to_string() == word);
        let claim =
            Claim::new("", verdict.ok_or_else(|| self.corrupt("no such verdict"))?, &self.word::<String>()?);
        match (self.words.next(), self.words.next()) {
            (None, _) => Ok(claim),
            (Some("non-zeno"), None) => Ok(claim.with_non_zeno(true)),
            _ => Err(self.corrupt("only `non-zeno` may follow the kind")),
        }
    }
}

/// `2-0<=5` or `0-1<-3`.
fn constraint(word: &str) -> Option<Constraint> {
    let (clocks, bound) = word.split_once('<')?;
    let ((left, right), weak) = (clocks.split_once('-')?, bound.strip_prefix('='));
    let constant =
        weak.unwrap_or(bound).parse().ok().filter(|own| (-MAX_CONSTANT..=MAX_CONSTANT).contains(own))?;
    Some(Constraint::new(left.parse().ok()?, right.parse().ok()?, constant, weak.is_none()))
}

/// Writes it as a file has it.
impl Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}-{}{}{}",
            self.left,
            self.right,
            if self.is_strict() { "<" } else { "<=" },
            self.constant()
        )
    }
}
