//! The templates as their author drew them. None of this bears on a verdict.

use quick_xml::events::attributes::Attributes;
use rustc_hash::FxHashMap;

use super::element::{Element, root};

/// A template in UPPAAL's editor, where y grows downwards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawing {
    /// The name of the template.
    pub template: String,
    /// The locations in the order of their ids, then the branchpoints.
    pub nodes: Vec<DrawnNode>,
    /// In the order that [`Edge::number`](ta_model::Edge::number) counts.
    pub edges: Vec<DrawnEdge>,
}

/// A location or a branchpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawnNode {
    /// Its centre, if the file gives one.
    pub centre: Option<[i32; 2]>,
    /// Its name, invariant and comments.
    pub labels: Vec<DrawnLabel>,
}

/// An arrow between two nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawnEdge {
    /// Where it starts and ends, as indices into [`Drawing::nodes`].
    pub ends: [usize; 2],
    /// Where it bends.
    pub nails: Vec<[i32; 2]>,
    /// Its code and comments.
    pub labels: Vec<DrawnLabel>,
}

/// Some text as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawnLabel {
    /// `name`, or the kind that the file gives it, such as `guard` or `comments`.
    pub kind: String,
    /// It is not blank.
    pub text: String,
    /// Its top left corner, if the file gives one.
    pub corner: Option<[i32; 2]>,
}

/// The drawings in the source text of a network. There are none unless it was read from XML.
pub fn drawings(source: &str) -> Vec<Drawing> {
    let (Ok(root), sheet) = (root(source), Sheet { source }) else { return Vec::new() };
    root.all("template").filter_map(|template| sheet.drawing(template)).collect()
}

struct Sheet<'a> {
    source: &'a str,
}

impl Sheet<'_> {
    fn drawing(&self, template: &Element) -> Option<Drawing> {
        let nodes = || template.all("location").chain(template.all("branchpoint"));
        let numbers: FxHashMap<_, _> = nodes().map(|node| node.attribute("id")).zip(0..).collect();
        let edge = |element: &Element| {
            let end = |name| numbers.get(&element.child(name)?.attribute("ref")).copied();
            let nails = element.all("nail").filter_map(|nail| self.point(nail)).collect();
            Some(DrawnEdge { ends: [end("source")?, end("target")?], nails, labels: self.labels(element) })
        };
        Some(Drawing {
            template: template.child("name")?.text.as_str().trim().to_owned(),
            nodes: nodes()
                .map(|node| DrawnNode { centre: self.point(node), labels: self.labels(node) })
                .collect(),
            edges: template.all("transition").map(edge).collect::<Option<_>>()?,
        })
    }

    fn labels(&self, owner: &Element) -> Vec<DrawnLabel> {
        let label = |element: &Element| DrawnLabel {
            kind: element.attribute("kind").unwrap_or(&element.name).to_owned(),
            text: element.text.as_str().trim().to_owned(),
            corner: self.point(element),
        };
        owner
            .all("name")
            .chain(owner.all("label"))
            .map(label)
            .filter(|label| !label.text.is_empty())
            .collect()
    }

    /// Elements do not keep their coordinates, so the start tag is read again.
    fn point(&self, element: &Element) -> Option<[i32; 2]> {
        let tag = self.source.get(element.span.range())?.trim_matches(['<', '/', '>']);
        let coordinate = |axis| {
            let mut attributes = Attributes::new(tag, element.name.len()).flatten();
            attributes.find(|attribute| attribute.key.0 == axis)?.value.trim().parse().ok()
        };
        Some([coordinate("x")?, coordinate("y")?])
    }
}
