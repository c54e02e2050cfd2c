//! The whole model: global declarations, instantiations and the system line.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use ta_model::{Network, Source, Span};

use super::call::check_count;
use super::symbols::{Symbol, declared_twice};
use super::{Lowerer, Symbols};
use crate::problem::{Problem, Report, Result};
use crate::syntax::ast::{Declaration, Document, Instantiation, Name, Parameter, Template};

/// Something that can stand on the system line.
#[derive(Clone, Copy)]
pub(super) struct Blueprint<'a> {
    pub(super) kind: Kind<'a>,
    /// How many globals it can see.
    pub(super) horizon: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Template(&'a Template),
    Instantiation(&'a Instantiation),
}

pub(super) type Blueprints<'a> = FxHashMap<&'a str, Blueprint<'a>>;

impl<'a> Blueprint<'a> {
    pub(super) fn parameters(self) -> &'a [Parameter] {
        match self.kind {
            Kind::Template(template) => &template.parameters,
            Kind::Instantiation(instantiation) => &instantiation.parameters,
        }
    }
}

/// Gives nothing if an error was reported.
pub(crate) fn model(document: &Document, source: &Source, report: &mut Report) -> Option<(Network, Symbols)> {
    let mut lowerer = Lowerer::new(Cow::Owned(Symbols::default()));
    lowerer.report = std::mem::take(report);
    lowerer.builder.add_source(source.clone());
    let lowered = lowerer.document(document);
    *report = lowerer.report;
    report.conclude(lowered)?;
    let network = lowerer.builder.build().map_err(|invalid| {
        Problem::error(
            Span::default(),
            format!("the importer made an invalid network, which is a bug: {invalid}"),
        )
    });
    Some((report.conclude(network)?, lowerer.symbols.into_owned()))
}

impl Lowerer<'_> {
    fn document(&mut self, document: &Document) -> Result<()> {
        let context = || "global declarations".to_owned();
        let mut blueprints = Blueprints::default();
        let mut has_priorities = false;
        for declaration in &document.declarations {
            self.attempt(context, |this| match declaration {
                Declaration::Template(template) => {
                    this.add_blueprint(&template.name, Kind::Template(template), &mut blueprints)
                }
                Declaration::Instantiation(instantiation) => this
                    .instantiation(instantiation, &mut blueprints)
                    .map_err(|problem| problem.within(|| format!("instantiation of {}", instantiation.name))),
                Declaration::Priorities(_, span) if std::mem::replace(&mut has_priorities, true) => {
                    Err(Problem::error(*span, "a model can have only one `chan priority` declaration"))
                }
                Declaration::Priorities(levels, _) => this.in_frame(|this| this.priorities(levels)).map(drop),
                _ => this.declaration(declaration, &context),
            })?;
        }
        for (names, rank) in document.system.iter().zip(0..) {
            for name in names {
                self.attempt(|| "the system line".to_owned(), |this| this.family(name, rank, &blueprints))?;
            }
        }
        Ok(())
    }

    fn add_blueprint<'d>(
        &mut self,
        name: &'d Name,
        kind: Kind<'d>,
        blueprints: &mut Blueprints<'d>,
    ) -> Result<()> {
        if blueprints.contains_key(&*name.text) {
            return Err(declared_twice(name));
        }
        blueprints.insert(&name.text, Blueprint { kind, horizon: self.symbols.globals.len() });
        Ok(())
    }

    pub(super) fn blueprint<'d>(&self, name: &Name, blueprints: &Blueprints<'d>) -> Result<Blueprint<'d>> {
        blueprints.get(&*name.text).copied().ok_or_else(|| {
            let message = format!("there is no template or process `{name}`");
            let refusal = self.find(&name.text).and_then(|symbol| symbol.usable(&name.text, name.span).err());
            refusal.unwrap_or_else(|| {
                Problem::unknown(name.span, message, &name.text, blueprints.keys().copied())
            })
        })
    }

    fn instantiation<'d>(
        &mut self,
        written: &'d Instantiation,
        blueprints: &mut Blueprints<'d>,
    ) -> Result<()> {
        let Instantiation { name, template, arguments, .. } = written;
        if let Some(&Symbol::Unsupported(what)) = self.find(&template.text)
            && !blueprints.contains_key(&*template.text)
        {
            return self.define(name, Symbol::Unsupported(what));
        }
        let checked = self.blueprint(template, blueprints).and_then(|base| {
            check_count(&template.text, base.parameters().len(), arguments.len(), template.span)
        });
        match checked {
            Ok(()) => self.add_blueprint(name, Kind::Instantiation(written), blueprints),
            Err(problem) => self.define(name, Symbol::Broken(problem.clone())).and(Err(problem)),
        }
    }
}
