//! The words of both syntaxes, and the files that they come from.

use std::ops::Range;

use logos::{Lexer, Logos};

use crate::file::MAX_MEBIBYTES;
use crate::{Error, InputError};

/// Of a formula and its libraries together.
const MAX_TOKENS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Mcl,
    Mcf,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
pub(super) enum Kind {
    /// Whatever lies beyond ASCII counts as a letter.
    #[regex(r"[A-Za-z_[^\x00-\x7f\s]][A-Za-z0-9_'[^\x00-\x7f\s]]*")]
    Word,
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    String,
    #[regex(r"'([^'\\\n]|\\.)*'")]
    Regexp,
    #[regex(r"[0-9]+|[-()\[\]<>.,|?*+@#=!:;/]|&&|\|\||=>|-\|")]
    Symbol,
    #[token("(*", skip_to_comment_end)]
    MclComment,
    #[regex(r"%[^\n]*", allow_greedy = true)]
    McfComment,
    End,
}

fn skip_to_comment_end(lexer: &mut Lexer<'_, Kind>) -> bool {
    lexer.remainder().find("*)").map(|length| lexer.bump(length + "*)".len())).is_some()
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    file: usize,
    span: Range<usize>,
}

/// The name and text of each file that has been read.
pub(super) struct Sources {
    pub(super) dialect: Dialect,
    files: Vec<(String, String)>,
    tokens: usize,
    bytes: usize,
}

impl Sources {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self { dialect, files: Vec::new(), tokens: 0, bytes: 0 }
    }

    /// The tokens of one more file. The last is [`Kind::End`].
    pub(super) fn add(&mut self, name: &str, text: &str) -> Result<Vec<Token>, Error> {
        let (file, mut tokens) = (self.files.len(), Vec::new());
        self.bytes += text.len();
        if file > 0 && self.bytes as u64 > MAX_MEBIBYTES << 20 {
            let cause =
                format!("with its libraries the formula is larger than the limit of {MAX_MEBIBYTES} MiB");
            return Err(InputError::new(name, text, 0..0, cause).into());
        }
        self.files.push((name.to_owned(), text.to_owned()));
        for (kind, span) in Kind::lexer(text).spanned() {
            match (kind, self.dialect) {
                (Ok(Kind::MclComment), Dialect::Mcl) | (Ok(Kind::McfComment), Dialect::Mcf) => {}
                (Ok(_), _) if self.tokens + tokens.len() == MAX_TOKENS => {
                    return Err(InputError::new(
                        name,
                        text,
                        span,
                        "the formula has more than a million tokens",
                    )
                    .into());
                }
                (Ok(kind), _) => tokens.push(Token { kind, file, span }),
                (Err(()), _) => {
                    let is_open = text[span.start..].starts_with(['(', '"', '\'']);
                    let cause =
                        if is_open { "this is never closed" } else { "this character has no meaning here" };
                    return Err(InputError::new(name, text, span, cause).into());
                }
            }
        }
        self.tokens += tokens.len();
        let end = text.trim_end().len();
        tokens.push(Token { kind: Kind::End, file, span: end..end });
        Ok(tokens)
    }

    pub(super) fn text(&self, token: &Token) -> &str {
        &self.files[token.file].1[token.span.clone()]
    }

    /// The text of some tokens, with the spaces between those that are neighbours on a line.
    pub(super) fn spelling(&self, tokens: &[Token]) -> String {
        let gaps = tokens.array_windows().map(|[before, after]| {
            let gap = self.files[after.file].1.get(before.span.end..after.span.start);
            gap.filter(|gap| before.file == after.file && gap.bytes().all(|byte| byte == b' ')).unwrap_or("")
        });
        tokens.iter().zip(gaps.chain([""])).flat_map(|(token, gap)| [self.text(token), gap]).collect()
    }

    pub(super) fn file_name(&self, token: &Token) -> &str {
        &self.files[token.file].0
    }

    pub(super) fn error(&self, token: &Token, message: impl Into<String>) -> InputError {
        let (name, text) = &self.files[token.file];
        InputError::new(name, text, token.span.clone(), message)
    }

    pub(super) fn expected(&self, token: &Token, what: &str) -> Error {
        let found =
            if token.kind == Kind::End { "the end".to_owned() } else { format!("`{}`", self.text(token)) };
        self.error(token, format!("expected {what}, found {found}")).into()
    }
}
