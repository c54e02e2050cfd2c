//! From a file to a network.

use std::sync::Arc;

use ta_model::{Diagnostic, Network, Severity, Source, Span};

use crate::problem::{Problem, Report, Result};
use crate::syntax::ast::Document;
use crate::syntax::{Dialect, Grammar, Text};
use crate::{QueryText, Scope, limits, lower, xml};

/// How to read a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether the model is in the syntax of UPPAAL 3.x. With `None` the current syntax is tried
    /// first, and the old one is used if only that loads.
    pub old_syntax: Option<bool>,
}

/// A model that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The processes of the system line, with everything that they use.
    pub network: Network,
    /// The names that queries may use.
    pub scope: Scope,
    /// The queries saved in the model, other than empty ones. They have not been checked.
    pub queries: Vec<QueryText>,
    /// What may not mean what its author thinks.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a model in UPPAAL's XML format. Diagnostics call the file `name`.
pub fn read_xml(name: &str, bytes: &[u8], options: &Options) -> Result<Import, Vec<Diagnostic>> {
    let text = check_size(name, bytes.len()).and_then(|()| xml::decode(name, bytes)).map_err(|e| vec![e])?;
    let source = Arc::new(Source::new(name, text));
    let root = xml::root(source.text()).map_err(|problem| vec![problem.locate(&source)])?;
    let import = load(&source, options, |grammar, report| xml::document(&root, grammar, report))?;
    Ok(Import { queries: xml::queries(&root, &source), ..import })
}

/// Reads a model in the textual format of `.xta` and `.ta` files. Diagnostics call the file `name`.
pub fn read_xta(name: &str, text: &str, options: &Options) -> Result<Import, Vec<Diagnostic>> {
    check_size(name, text.len()).map_err(|error| vec![error])?;
    let source = Source::new(name, without_byte_order_mark(text));
    let text = Text::starting_at(0, source.text());
    load(&source, options, |grammar, _| grammar.parse(&text, |parser| parser.document()))
}

pub(crate) fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub(crate) fn check_size(name: &str, bytes: usize) -> Result<(), Diagnostic> {
    let checked = limits::FILE_BYTES.check(bytes, Span::default());
    checked.map_err(|problem| problem.within(|| name.to_owned()).locate(&Source::new(name, "")))
}

/// Why a model did not load in one dialect.
struct Failure {
    errors: Vec<Problem>,
    parsed: bool,
    looks_old: bool,
}

impl Failure {
    /// Orders failures by how much of the file made sense.
    fn progress(&self) -> (bool, usize) {
        (self.parsed, self.errors.first().map_or(0, |error| error.span.range().start))
    }
}

fn load(
    source: &Source,
    options: &Options,
    parse: impl Fn(&Grammar, &mut Report) -> Result<Document>,
) -> Result<Import, Vec<Diagnostic>> {
    let locate =
        |problems: Vec<Problem>| -> Vec<_> { problems.into_iter().map(|each| each.locate(source)).collect() };
    let attempt = |dialect| {
        let mut report = Report::default();
        let grammar = Grammar::new(dialect);
        let document = parse(&grammar, &mut report);
        let document = report.conclude(document);
        let lowered = document.as_ref().and_then(|document| lower::model(document, source, &mut report));
        let Some((network, symbols)) = lowered else {
            return Err(Failure {
                errors: report.errors,
                parsed: document.is_some(),
                looks_old: grammar.looks_old(),
            });
        };
        Ok(Import {
            network,
            scope: Scope::new(symbols),
            queries: Vec::new(),
            warnings: locate(report.warnings),
        })
    };
    let loaded = match options.old_syntax {
        Some(true) => attempt(Dialect::Old),
        Some(false) => attempt(Dialect::Current),
        None => attempt(Dialect::Current).or_else(|current| {
            // Parameters are references in the old syntax, which would excuse some plain mistakes.
            if current.parsed && (!current.looks_old || current.errors.iter().any(Problem::is_fatal)) {
                return Err(current);
            }
            match attempt(Dialect::Old) {
                Ok(import) => Ok(import.noting_old_syntax()),
                Err(old) if !current.parsed && old.progress() > current.progress() => Err(old),
                Err(_) => Err(current),
            }
        }),
    };
    loaded.map_err(|failure| locate(failure.errors))
}

impl Import {
    fn noting_old_syntax(mut self) -> Self {
        let message = "the model is read in the syntax of UPPAAL 3.x, as it is not valid in the current one";
        self.warnings.insert(0, Diagnostic::new(Severity::Warning, message));
        self
    }
}
