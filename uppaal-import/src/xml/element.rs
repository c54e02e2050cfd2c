//! A tree of XML elements whose texts know their places in the file. Doctypes are never read.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use ta_model::{Diagnostic, Severity, Span};

use crate::limits;
use crate::problem::{Problem, Result};
use crate::syntax::Text;

pub(crate) struct Element {
    pub(super) name: String,
    pub(super) children: Vec<Element>,
    pub(super) text: Text,
    /// The start tag.
    pub(super) span: Span,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn open(tag: &BytesStart, range: Range<usize>) -> Result<Self> {
        let span = Text::span_in_file(range.clone());
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| malformed(span, error))?;
            if !matches!(attribute.key.0, "x" | "y") {
                let value =
                    attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|e| malformed(span, e))?;
                attributes.push((attribute.key.0.to_owned(), value.trim().to_owned()));
            }
        }
        let text = Text::starting_at(range.end, "");
        Ok(Self { name: tag.name().0.to_owned(), children: Vec::new(), text, span, attributes })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }
}

/// The text of a file, by its byte-order mark or else its declared encoding.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let mut encoding = UTF_8;
    if let Ok(Event::Decl(declaration)) = Reader::from_str(head.trim_start()).read_event()
        && let Some(Ok(label)) = declaration.encoding()
    {
        let unknown =
            || Diagnostic::new(Severity::Error, format!("{name} declares the unknown encoding `{label}`"));
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        encoding = Encoding::for_label(label.as_bytes()).ok_or_else(unknown)?.output_encoding();
    }
    Ok(encoding.decode(bytes).0.into_owned())
}

fn malformed(span: Span, cause: impl std::fmt::Display) -> Box<Problem> {
    Problem::error(span, format!("the XML is malformed: {cause}"))
}

/// The `<nta>` element.
pub(crate) fn root(text: &str) -> Result<Element> {
    // The reader would skip a byte-order mark without counting it.
    if text.starts_with('\u{feff}') {
        return Err(malformed(Text::span_in_file(0..0), "it has two byte-order marks"));
    }
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut elements = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let at = reader.error_position() as usize;
            malformed(Text::span_in_file(at..at + 1), error)
        })?;
        let range = start..reader.buffer_position() as usize;
        match (event, open.last_mut()) {
            (Event::Start(tag), parent) => {
                let span = Text::span_in_file(range.clone());
                check_tag(tag.name().0, parent.as_deref(), span)?;
                elements += 1;
                limits::XML_ELEMENTS.check(elements, span)?;
                limits::XML_NESTING.check(open.len(), span)?;
                open.push(Element::open(&tag, range)?);
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (root, _) => return root.ok_or_else(not_xml),
            },
            (Event::Text(content), Some(element)) => element.text.push(&content, range),
            (Event::CData(data), Some(element)) => {
                element.text.push(&data, range.start + "<![CDATA[".len()..range.end - "]]>".len());
            }
            // What is no entity is an `&` that was not escaped, as in `a &b;`.
            (Event::GeneralRef(name), Some(element)) => {
                let written = format!("&{};", &*name);
                element.text.push(unescape(&written).as_deref().unwrap_or(&written), range);
            }
            (Event::Text(content), None) if !content.trim().is_empty() => return Err(not_xml()),
            (Event::Eof, Some(element)) => {
                let cause = format!("the file ends before this `<{}>` is closed", element.name);
                return Err(malformed(element.span, cause));
            }
            (Event::Eof, None) => return Err(not_xml()),
            _ => {}
        }
    }
}

fn not_xml() -> Box<Problem> {
    Problem::error(Text::span_in_file(0..0), "this is not a model in XML")
}

fn check_tag(name: &str, parent: Option<&Element>, span: Span) -> Result<()> {
    match parent.map(|parent| parent.name.as_str()) {
        None if !matches!(name, "nta" | "project") => Err(Problem::error(
            span,
            format!("this XML file is not a model: its root is `<{name}>`, not `<nta>`"),
        )),
        Some("label" | "declaration" | "parameter" | "system" | "instantiation" | "formula") => {
            Err(malformed(span, "a tag stands inside code").help("write `<` as `&lt;`"))
        }
        _ => Ok(()),
    }
}
