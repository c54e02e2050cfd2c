//! From elements to a syntax tree. Each label is parsed by itself, so one mistake hides no other.

use rustc_hash::FxHashMap;
use ta_model::LocationKind;

use super::element::Element;
use crate::problem::{Problem, Report, Result};
use crate::syntax::ast::{
    Declaration, Document, Edge, Labels, Location, Name, Node, Template, invariant_context,
};
use crate::syntax::{Grammar, Parser};

/// Labels that matter only to people, statistics and test generation.
const DECORATION: [&str; 4] = ["comment", "exponentialrate", "probability", "testcode"];

/// The locations and branchpoints of a template, by id.
type Nodes<'a> = FxHashMap<&'a str, Node>;

pub(crate) fn document(root: &Element, grammar: &Grammar, report: &mut Report) -> Result<Document> {
    let mut reader = Reader { grammar, report };
    let mut declarations =
        reader.lists(root, "declaration", "global declarations", |p| p.global_declarations())?;
    for element in root.all("template") {
        let template = reader.template(element);
        declarations.extend(reader.report.recover(template)?.map(Declaration::Template));
    }
    declarations
        .push(Declaration::Unsupported(root.all("lsc").filter_map(name_of).collect(), "scenario charts"));
    declarations.extend(reader.lists(root, "instantiation", "instantiations", |p| p.global_declarations())?);

    let system = grammar.parse(&required(root, "system")?.text, |parser| parser.document());
    let system = system.map_err(|problem| problem.within(|| "system declarations".to_owned()))?;
    declarations.extend(system.declarations);
    Ok(Document { declarations, ..system })
}

fn required<'a>(parent: &'a Element, name: &'static str) -> Result<&'a Element> {
    let mut children = parent.all(name);
    match (children.next(), children.next()) {
        (Some(child), None) => Ok(child),
        (_, Some(second)) => Err(Problem::error(second.span, format!("this is a second `<{name}>`"))),
        (None, None) => {
            Err(Problem::error(parent.span, format!("this `<{}>` has no `<{name}>`", parent.name)))
        }
    }
}

/// Skipping an unknown element, such as a misspelt `<committed/>`, could change a verdict.
fn check_children(parent: &Element, known: &[&'static str]) -> Result<()> {
    let is_known = |child: &&Element| known.contains(&child.name.as_str()) || child.name == "comment";
    parent.children.iter().find(|child| !is_known(child)).map_or(Ok(()), |child| {
        let message = format!("`<{}>` has no meaning inside `<{}>`", child.name, parent.name);
        Err(Problem::unknown(child.span, message, &child.name, known.iter().copied()))
    })
}

fn name_of(element: &Element) -> Option<Name> {
    let text = &element.child("name")?.text;
    let name = text.as_str().trim();
    let start = text.as_str().len() - text.as_str().trim_start().len();
    (!name.is_empty()).then(|| Name { text: name.into(), span: text.span(start..start + name.len()) })
}

/// The node that the child `name` refers to.
fn referred(parent: &Element, name: &'static str, nodes: &Nodes) -> Result<Node> {
    let element = required(parent, name)?;
    let id = element.attribute("ref").unwrap_or_default();
    let missing = || Problem::error(element.span, format!("no location of this template has the id `{id}`"));
    nodes.get(id).copied().ok_or_else(missing)
}

struct Reader<'a> {
    grammar: &'a Grammar,
    report: &'a mut Report,
}

impl Reader<'_> {
    /// Gives the default for a text that is blank or has an error.
    fn parse<T: Default>(
        &mut self,
        element: &Element,
        context: impl FnOnce() -> String,
        rule: impl FnOnce(&mut Parser) -> Result<T>,
    ) -> Result<T> {
        let parsed = self
            .grammar
            .parse(&element.text, |parser| if parser.at_end() { Ok(T::default()) } else { rule(parser) });
        Ok(self.report.recover(parsed.map_err(|problem| problem.within(context)))?.unwrap_or_default())
    }

    /// The items in all the children called `name`.
    fn lists<T>(
        &mut self,
        parent: &Element,
        name: &'static str,
        context: &str,
        rule: fn(&mut Parser) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for element in parent.all(name) {
            items.extend(self.parse(element, || context.to_owned(), rule)?);
        }
        Ok(items)
    }

    fn template(&mut self, element: &Element) -> Result<Template> {
        let parts = ["name", "parameter", "declaration", "location", "branchpoint", "init", "transition"];
        check_children(element, &parts)?;
        let name =
            name_of(element).ok_or_else(|| Problem::error(element.span, "this template has no name"))?;
        let context = format!("template {name}");
        let mut template = Template {
            parameters: self.lists(element, "parameter", &context, |p| p.parameters())?,
            declarations: self.lists(element, "declaration", &context, |p| p.local_declarations())?,
            locations: element
                .all("location")
                .map(|each| self.location(each, &name))
                .collect::<Result<_>>()?,
            name,
            initial: 0,
            edges: Vec::new(),
        };
        self.connect(element, &mut template).map_err(|problem| problem.within(|| context))?;
        Ok(template)
    }

    fn connect(&mut self, element: &Element, template: &mut Template) -> Result<()> {
        let nodes = self.nodes(element);
        if element.child("init").is_none() {
            return Err(Problem::error(template.name.span, "this template has no initial location"));
        }
        let Node::Location(initial) = referred(element, "init", &nodes)? else {
            return Err(Problem::error(template.name.span, "this template starts in a branchpoint"));
        };
        template.initial = initial;
        for transition in element.all("transition") {
            let (source, target) =
                (referred(transition, "source", &nodes)?, referred(transition, "target", &nodes)?);
            let mut edge = Edge { source, target, labels: Labels::default(), span: transition.span };
            edge.labels = self.labels(transition, |label| template.edge_context(&edge, label))?;
            template.edges.push(edge);
        }
        Ok(())
    }

    fn nodes<'a>(&mut self, template: &'a Element) -> Nodes<'a> {
        let locations = template.all("location").zip((0..).map(Node::Location));
        let branchpoints = template.all("branchpoint").zip((0..).map(Node::Branchpoint));
        let mut nodes = Nodes::default();
        for (element, node) in locations.chain(branchpoints) {
            if let Some(id) = element.attribute("id")
                && nodes.insert(id, node).is_some()
            {
                let message = format!("the id `{id}` is used twice; edges refer to this location");
                self.report.add(*Problem::warning(element.span, message));
            }
        }
        nodes
    }

    fn location(&mut self, element: &Element, template: &Name) -> Result<Location> {
        check_children(element, &["name", "label", "urgent", "committed"])?;
        let name = name_of(element).unwrap_or_else(|| Name {
            text: format!("_{}", element.attribute("id").unwrap_or_default()).into(),
            span: element.span,
        });
        let kind = match (element.child("committed"), element.child("urgent")) {
            (Some(_), _) => LocationKind::Committed,
            (None, Some(_)) => LocationKind::Urgent,
            (None, None) => LocationKind::Normal,
        };
        let mut invariant = Vec::new();
        for label in element.all("label") {
            if label.attribute("kind") == Some("invariant") {
                invariant.extend(self.parse(
                    label,
                    || invariant_context(template, &name),
                    |p| p.condition(),
                )?);
            } else {
                self.decoration(label)?;
            }
        }
        Ok(Location { name, kind, invariant })
    }

    fn labels(&mut self, transition: &Element, context: impl Fn(&str) -> String) -> Result<Labels> {
        check_children(transition, &["source", "target", "label", "nail"])?;
        let mut labels = Labels::default();
        for label in transition.all("label") {
            match label.attribute("kind").unwrap_or_default() {
                "select" => labels.select.extend(self.parse(label, || context("select"), |p| p.select())?),
                "guard" => labels.guard.extend(self.parse(label, || context("guard"), |p| p.condition())?),
                "assignment" => {
                    labels.update.extend(self.parse(label, || context("update"), |p| p.expressions())?)
                }
                "synchronisation" => {
                    let parsed =
                        self.parse(label, || context("synchronisation"), |p| p.synchronisation().map(Some))?;
                    if parsed.and_then(|parsed| labels.synchronisation.replace(parsed)).is_some() {
                        return Err(Problem::error(label.span, "this edge synchronises twice"));
                    }
                }
                _ => self.decoration(label)?,
            }
        }
        Ok(labels)
    }

    /// Skipping a label of an unknown kind could change a verdict, so it is an error.
    fn decoration(&mut self, label: &Element) -> Result<()> {
        let kind = label.attribute("kind").unwrap_or_default();
        if label.text.as_str().trim().is_empty() || DECORATION.iter().any(|known| kind.starts_with(known)) {
            return Ok(());
        }
        let known = ["invariant", "select", "guard", "synchronisation", "assignment"];
        let message = format!("a label of kind `{kind}` has no meaning here");
        let problem =
            Problem::unknown(label.span, message, kind, known.into_iter().filter(|known| *known != kind));
        self.report.recover::<()>(Err(problem)).map(drop)
    }
}
