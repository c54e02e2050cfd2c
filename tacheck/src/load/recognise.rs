//! Says what a file is, once it has failed to be the model that its name promised.

use ta_model::Diagnostic;

use super::input::{Format, decode};
use crate::Model;
use crate::error::complaint;

/// How files that people mistake for models begin, what they are, and the remedy.
const OPENINGS: [(&str, &str, &str); 8] = [
    ("<!doctype html", "a web page", "download the raw file, not the page that shows it"),
    ("<html", "a web page", "download the raw file, not the page that shows it"),
    ("version https://git-lfs", "a Git LFS pointer", "run `git lfs pull`"),
    ("{\\rtf", "a rich text document", "save it as plain text"),
    ("%pdf", "a PDF document", "give the model's own file"),
    ("pk\x03\x04", "a zip archive", "unpack it, and give the model in it"),
    ("des (", "a transition system", "`tacheck lts` works on such .aut files"),
    ("des(", "a transition system", "`tacheck lts` works on such .aut files"),
];

/// `None` if the file may well be a faulty model in the format that was `promised`.
pub(crate) fn recognise(name: &str, bytes: &[u8], promised: Option<Format>) -> Option<Diagnostic> {
    let text = decode(bytes);
    let text = text.trim_start();
    let is = |what: &str, remedy: &str| {
        Some(complaint(format!("{name} is {what}, not a model")).with_help(remedy))
    };
    if text.is_empty() {
        return Some(complaint(format!("{name} is empty")));
    }
    let opening = without_preamble(text).chars().take(32).collect::<String>().to_lowercase();
    if let Some((_, what, remedy)) = OPENINGS.iter().find(|(start, ..)| opening.starts_with(start)) {
        return is(what, remedy);
    }
    if text.contains('\0') {
        return is("a binary file", "if it is compressed, unpack it; if it is text, save it as UTF-8");
    }
    if uppaal_import::is_query(text) {
        return is("a query file", "give the model first, then its queries");
    }
    let mut others = Format::ALL.into_iter().filter(|format| Some(*format) != promised);
    let format = others.find(|format| Model::read_as(*format, name, bytes).is_ok())?;
    Some(
        complaint(format!("{name} holds {}, but is not named like one", format.description()))
            .with_help(format!("give it the extension .{}", format.extension())),
    )
}

/// Browsers put comments, and XHTML a declaration, before the start of a page.
fn without_preamble(mut text: &str) -> &str {
    let past = |text, open, close| Some(str::strip_prefix(text, open)?.split_once(close)?.1.trim_start());
    while let Some(rest) = past(text, "<!--", "-->").or_else(|| past(text, "<?", "?>")) {
        text = rest;
    }
    text
}
