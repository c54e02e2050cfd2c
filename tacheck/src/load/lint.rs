//! Mistakes that leave a model well formed, and its verdicts meaningless.

use std::collections::HashSet;

use ta_model::{
    Argument, Conjunct, Diagnostic, Edge, Expr, ExprKind, Guard, Interaction, Network, Place, PortUse,
    Quorum, Severity, Space, Span, Statement,
};

use crate::Model;
use crate::load::input::Format;

impl Model {
    /// Warns of unused declarations, edges that can never find a partner, and clocks that are compared
    /// but never reset. It looks at the text of the model, and explores nothing.
    pub fn lint(&self) -> Vec<Diagnostic> {
        let (network, usage) = (&self.network, Usage::of(&self.network));
        let mut warnings = match (self.format, network.sources()) {
            (Some(Format::UppaalXml | Format::UppaalText), [source]) => {
                uppaal_import::unused_declarations(source, &self.saved_queries)
            }
            _ => usage.unused(network),
        };
        // The instances of a template share its text, and one warning about it is enough.
        let mut seen = HashSet::new();
        for (span, message, help) in lonely_edges(network).into_iter().chain(usage.never_reset(network)) {
            if seen.insert((span, help, (span == Span::default()).then(|| message.clone()))) {
                warnings.push(warning(network, span, message).with_help(help));
            }
        }
        warnings
    }
}

pub(crate) fn warning(network: &Network, span: Span, message: String) -> Diagnostic {
    let mut warning = Diagnostic::new(Severity::Warning, message);
    warning.position = network.position(span).map(Box::new);
    warning
}

/// A place, a message and a remedy.
type Finding = (Span, String, &'static str);

/// What the code of a network does with each variable cell and clock.
struct Usage {
    is_mentioned: Vec<bool>,
    may_be_set: Vec<bool>,
    /// Where it is first compared.
    compared: Vec<Option<Span>>,
}

impl Usage {
    fn of(network: &Network) -> Self {
        let (cells, clocks) = (network.variables().len(), network.clocks().len());
        let mut usage = Self {
            is_mentioned: vec![false; cells],
            may_be_set: vec![false; clocks],
            compared: vec![None; clocks],
        };
        for process in network.processes() {
            process.locations.iter().for_each(|location| usage.code(&location.invariant, &[], location.span));
            for edge in &process.edges {
                usage.code(&edge.guard, &edge.update, edge.span);
                let indices = edge.port.iter().flat_map(|port| &port.indices);
                indices.for_each(|index| index.walk(&mut |node| usage.node(node)));
            }
        }
        network.interactions().iter().for_each(|own| usage.code(&own.guard, &own.transfer, own.span));
        network.functions().iter().for_each(|own| usage.code(&Guard::default(), &own.body, own.span));
        network.priority_rules().iter().for_each(|rule| rule.condition.walk(&mut |node| usage.node(node)));
        usage
    }

    fn code(&mut self, guard: &Guard, statements: &[Statement], span: Span) {
        guard.walk(&mut |part| {
            let Conjunct::Clock(constraint) = part else { return };
            for clock in [&constraint.left].into_iter().chain(&constraint.right) {
                reach(&mut self.compared, clock, Space::Clocks)
                    .iter_mut()
                    .for_each(|own| _ = own.get_or_insert(span));
            }
        });
        guard.walk_exprs(&mut |node| self.node(node));
        statements.iter().for_each(|statement| statement.walk_exprs(&mut |node| self.node(node)));
    }

    fn node(&mut self, node: &Expr) {
        for place in node.places() {
            reach(&mut self.is_mentioned, place, Space::Variables).fill(true);
        }
        match &node.kind {
            ExprKind::SetClock { clock, .. } => reach(&mut self.may_be_set, clock, Space::Clocks).fill(true),
            ExprKind::Call(_, arguments) => arguments.iter().for_each(|argument| {
                let Argument::Reference(place) = argument else { return };
                reach(&mut self.may_be_set, place, Space::Clocks).fill(true);
            }),
            _ => {}
        }
    }

    /// A name may still be given a first value, or be printed, which leaves no trace in the network.
    fn unused(&self, network: &Network) -> Vec<Diagnostic> {
        let variables = network
            .variables()
            .variables()
            .filter(|(cells, _)| !self.is_mentioned[cells.clone()].contains(&true));
        let is_idle = |clock: usize| !self.may_be_set[clock] && self.compared[clock].is_none();
        let clocks = network.clocks().variables().filter(|(cells, _)| cells.clone().all(is_idle));
        let unused = variables.map(|(_, own)| ("variable", own)).chain(clocks.map(|(_, own)| ("clock", own)));
        let warn =
            |noun, name| Diagnostic::new(Severity::Warning, format!("the {noun} `{name}` has no effect"));
        unused.map(|(noun, own)| warn(noun, &own.name)).collect()
    }

    /// An array is judged as a whole, since a reference to its first clock can stand for all of them.
    fn never_reset(&self, network: &Network) -> Vec<Finding> {
        let constant =
            network.clocks().variables().filter(|(cells, _)| !self.may_be_set[cells.clone()].contains(&true));
        let help =
            "it measures the time since the start; if it should measure from some event, reset it there";
        constant
            .filter_map(|(cells, clock)| {
                let span = self.compared[cells].iter().find_map(|span| *span)?;
                Some((span, format!("the clock `{}` is compared, but never reset", clock.name), help))
            })
            .collect()
    }
}

/// The entries for the cells that a place can denote, if it lies in this space.
fn reach<'a, T>(entries: &'a mut [T], place: &Place, space: Space) -> &'a mut [T] {
    entries.get_mut(place.offset..=place.last_offset()).filter(|_| place.space == space).unwrap_or_default()
}

/// The edges whose ports serve no interaction in which another process can join them.
fn lonely_edges(network: &Network) -> Vec<Finding> {
    let edges = || {
        network
            .processes()
            .iter()
            .enumerate()
            .flat_map(|(index, own)| own.edges.iter().map(move |edge| (index, edge)))
    };
    let (mut offers, mut served) =
        (vec![Vec::new(); network.ports().len()], vec![Vec::new(); network.ports().len()]);
    for (process, port) in edges().filter_map(|(process, edge)| Some((process, edge.port.as_ref()?))) {
        offers[port.port.index()].push((process, port));
    }
    for interaction in network.interactions() {
        interaction.parties.iter().for_each(|party| served[party.port.index()].push(interaction));
    }

    let finding = |(process, edge): (usize, &Edge)| {
        let own = edge.port.as_ref()?;
        let has_company = |interaction: &&Interaction| {
            let position = interaction.parties.iter().position(|party| party.port == own.port);
            let others = interaction.parties.iter().enumerate().filter(|(at, _)| Some(*at) != position);
            let mut presence = others.map(|(_, party)| {
                let mut offers = offers[party.port.index()].iter();
                (party.quorum, offers.any(|(other, offer)| *other != process && may_meet(own, offer)))
            });
            // A broadcast that nobody hears can be sent, but is hardly meant to be.
            let is_heard = network[own.port].suffix != "!" || presence.clone().any(|(_, is_there)| is_there);
            is_heard && presence.all(|(quorum, is_there)| is_there || quorum != Quorum::One)
        };
        (!served[own.port.index()].iter().any(has_company)).then(|| {
            let port = network.printer().with_locals(&edge.locals).port(own);
            let message = format!("`{port}` of {} has no partner", network.processes()[process].name);
            (edge.span, message, "no other process has an edge that could join it")
        })
    };
    edges().filter_map(finding).collect()
}

fn may_meet(one: &PortUse, other: &PortUse) -> bool {
    let literals =
        one.indices.iter().zip(&other.indices).filter_map(|(a, b)| a.as_constant().zip(b.as_constant()));
    literals.into_iter().all(|(a, b)| a == b)
}
