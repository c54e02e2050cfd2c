//! Declarations that nothing refers to. They are looked for in the syntax tree, since constants, types
//! and templates leave no trace in a network.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use ta_model::{Diagnostic, Source};

use crate::problem::{Problem, Report};
use crate::syntax::ast::{
    Binder, Declaration, Declarator, Dimension, Document, Expr, ExprKind, Initialiser, Name, Parameter,
    Statement, Template, Type, TypeKind, Variables,
};
use crate::syntax::{Dialect, Grammar, Text};
use crate::{QueryText, xml};

/// A warning for each unused declaration in the source of a network that was read from a UPPAAL file.
/// A name counts as used if one of the queries has it. Parameters and bound variables are left alone.
pub fn unused_declarations(source: &Source, queries: &[QueryText]) -> Vec<Diagnostic> {
    let Some(document) = parse(source) else { return Vec::new() };
    let mut walk = Walk { scopes: vec![FxHashMap::default()], unused: Vec::new() };
    document.declarations.iter().for_each(|declaration| walk.declaration(declaration));
    document.system.iter().flatten().for_each(|process| walk.mention(process));
    walk.close_scope();

    // Weights and rates are not parsed, but what they name is used.
    let drawings = xml::drawings(source.text());
    let labels = drawings.iter().flat_map(|drawing| {
        drawing
            .nodes
            .iter()
            .flat_map(|node| &node.labels)
            .chain(drawing.edges.iter().flat_map(|edge| &edge.labels))
    });
    let weights = labels.filter(|label| ["probability", "exponentialrate"].contains(&label.kind.as_str()));
    let texts = weights.map(|label| label.text.as_str()).chain(queries.iter().map(QueryText::text));
    let words: FxHashSet<_> =
        texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();

    walk.unused.retain(|(name, _)| !words.contains(&*name.text));
    walk.unused.sort_by_key(|(name, _)| name.span.range().start);
    let warning = |(name, noun): &(&Name, &str)| {
        Problem::warning(name.span, format!("the {noun} `{name}` is never used"))
    };
    walk.unused.iter().map(|each| warning(each).locate(source)).collect()
}

fn parse(source: &Source) -> Option<Document> {
    let root = xml::root(source.text()).ok();
    [Dialect::Current, Dialect::Old].into_iter().find_map(|dialect| {
        let (grammar, mut report) = (Grammar::new(dialect), Report::default());
        let document = match &root {
            Some(root) => xml::document(root, &grammar, &mut report),
            None => grammar.parse(&Text::starting_at(0, source.text()), |parser| parser.document()),
        };
        document.ok().filter(|_| report.errors.is_empty())
    })
}

/// A declaration, and what kind of thing it declares.
type Declared<'a> = (&'a Name, &'static str);

struct Walk<'a> {
    /// Innermost last. A name has its declaration for as long as it would be worth a warning.
    scopes: Vec<FxHashMap<Arc<str>, Option<Declared<'a>>>>,
    unused: Vec<Declared<'a>>,
}

impl<'a> Walk<'a> {
    fn declare(&mut self, name: &'a Name, noun: Option<&'static str>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(Arc::clone(&name.text), noun.map(|noun| (name, noun)));
        }
    }

    fn mention(&mut self, name: &Name) {
        self.scopes.iter_mut().rev().find_map(|scope| scope.get_mut(&name.text)).map(Option::take);
    }

    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scopes.push(FxHashMap::default());
        walk(self);
        self.close_scope();
    }

    fn close_scope(&mut self) {
        self.unused.extend(self.scopes.pop().unwrap_or_default().into_values().flatten());
    }

    fn declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables, None),
            Declaration::Types(types) => self.variables(types, Some("type")),
            Declaration::Priorities(..) | Declaration::Unsupported(..) => {}
            Declaration::Function(function) => {
                self.type_of(&function.result);
                self.with_parameters(&function.parameters, |this| this.statements(&function.body));
                self.declare(&function.name, Some("function"));
            }
            Declaration::Template(template) => {
                self.with_parameters(&template.parameters, |this| this.template(template));
                self.declare(&template.name, Some("template"));
            }
            Declaration::Instantiation(process) => {
                self.mention(&process.template);
                self.with_parameters(&process.parameters, |this| this.exprs(&process.arguments));
                self.declare(&process.name, Some("process"));
            }
        }
    }

    fn with_parameters(&mut self, parameters: &'a [Parameter], walk: impl FnOnce(&mut Self)) {
        self.in_scope(|this| {
            for parameter in parameters {
                this.type_of(&parameter.base);
                this.declarator(&parameter.declarator);
                this.declare(&parameter.declarator.name, None);
            }
            walk(this);
        });
    }

    fn with_binders(&mut self, binders: impl IntoIterator<Item = &'a Binder>, walk: impl FnOnce(&mut Self)) {
        self.in_scope(|this| {
            for binder in binders {
                this.type_of(&binder.range);
                this.declare(&binder.name, None);
            }
            walk(this);
        });
    }

    fn template(&mut self, template: &'a Template) {
        template.declarations.iter().for_each(|declaration| self.declaration(declaration));
        template.locations.iter().for_each(|location| self.exprs(&location.invariant));
        for labels in template.edges.iter().map(|edge| &edge.labels) {
            let channel = labels.synchronisation.iter().map(|own| &own.channel);
            self.with_binders(&labels.select, |this| {
                this.exprs(labels.guard.iter().chain(channel).chain(&labels.update))
            });
        }
    }

    fn variables(&mut self, Variables { base, declarators }: &'a Variables, noun: Option<&'static str>) {
        self.type_of(base);
        let noun = noun.unwrap_or(match base.kind {
            TypeKind::Clock => "clock",
            TypeKind::Channel => "channel",
            _ if base.qualifiers.constant => "constant",
            _ => "variable",
        });
        for declarator in declarators {
            self.declarator(declarator);
            self.declare(&declarator.name, Some(noun));
        }
    }

    fn declarator(&mut self, declarator: &'a Declarator) {
        for dimension in &declarator.dimensions {
            match dimension {
                Dimension::Size(size) => self.expr(size),
                Dimension::Range(range) => self.type_of(range),
            }
        }
        let mut pending = Vec::from_iter(&declarator.initialiser);
        while let Some(initialiser) = pending.pop() {
            match initialiser {
                Initialiser::Value(value) => self.expr(value),
                Initialiser::List(parts, _) => pending.extend(parts),
            }
        }
    }

    fn type_of(&mut self, written: &'a Type) {
        match &written.kind {
            TypeKind::Integer(Some(ends)) => self.exprs(&**ends),
            TypeKind::Scalar(size) => self.expr(size),
            TypeKind::Named(name) => self.mention(name),
            TypeKind::Record(groups) => {
                for fields in groups {
                    self.type_of(&fields.base);
                    fields.declarators.iter().for_each(|field| self.declarator(field));
                }
            }
            _ => {}
        }
    }

    fn statements(&mut self, statements: impl IntoIterator<Item = &'a Statement>) {
        for statement in statements {
            match statement {
                Statement::Variables(variables) => self.variables(variables, None),
                Statement::Types(types) => self.variables(types, Some("type")),
                Statement::Exprs(exprs) => self.exprs(exprs),
                Statement::Return(value, _) => self.exprs(value),
                Statement::Block(inner) => self.in_scope(|this| this.statements(inner)),
                Statement::ForEach(binder, body) => {
                    self.with_binders([&**binder], |this| this.statements([&**body]))
                }
                Statement::If(test, then, otherwise) => {
                    self.expr(test);
                    self.statements([&**then].into_iter().chain(otherwise.as_deref()));
                }
                Statement::Loop { start, test, step, body } => {
                    self.exprs(start.iter().chain([test]).chain(step));
                    self.statements([&**body]);
                }
                Statement::DoWhile(body, test) => {
                    self.statements([&**body]);
                    self.expr(test);
                }
            }
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        use ExprKind::*;
        match &expr.kind {
            Integer(_) | Boolean(_) | Real(_) | Deadlock | Unsupported(_) => {}
            Name(name) => self.mention(name),
            Field(inner, _) | Rate(inner) | Unary(_, inner) | Postfix(inner, _) => self.expr(inner),
            Index(a, b) | Binary(_, a, b) | Xor(a, b) | Assign(a, _, b) => self.exprs([&**a, &**b]),
            Call(function, arguments) => self.exprs([&**function].into_iter().chain(arguments)),
            Junction(_, parts) => self.exprs(parts),
            Conditional(parts) => self.exprs(&**parts),
            Quantified(_, binder, body) => self.with_binders([&**binder], |this| this.expr(body)),
        }
    }
}
