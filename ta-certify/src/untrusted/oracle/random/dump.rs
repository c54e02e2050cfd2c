//! A case as text, for whoever has to debug it.

use std::fmt::{Display, Formatter, Result};

use ta_model::{
    Conjunct, Interaction, Layout, Measure, Network, Objective, Predicate, Printer, Process, Property,
};

use super::Case;

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let network = &self.network;
        writeln!(f, "features: {}", self.features.join(", "))?;
        for (title, layout) in [
            ("clocks", network.clocks()),
            ("variables", network.variables()),
            ("constants", network.constants()),
        ] {
            writeln!(f, "{title}: {}", initial_values(layout))?;
        }
        for function in network.functions() {
            let body = network.printer().with_locals(&function.locals).update(&function.body);
            writeln!(
                f,
                "function {} with {} {{ {body} }}",
                function.name,
                ranges(&function.locals, usize::MAX)
            )?;
        }
        network.interactions().iter().try_for_each(|each| interaction(f, network, each))?;
        for rule in network.priority_rules() {
            let condition = network.printer().with_locals(&rule.locals).expr(&rule.condition);
            writeln!(f, "priority {} < {} if {condition}", network[rule.low].name, network[rule.high].name)?;
        }
        network.processes().iter().try_for_each(|each| process(f, network, each))?;
        self.queries
            .iter()
            .enumerate()
            .try_for_each(|(index, query)| writeln!(f, "query {index}: {}", query.text))
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn initial_values(layout: &Layout) -> String {
    let values = layout.initial_values().into_iter().enumerate();
    joined(values.map(|(cell, value)| format!("{} = {value}", layout.cell_name(cell))), ", ")
}

fn ranges(layout: &Layout, count: usize) -> String {
    let domains = layout.domains().iter().take(count).enumerate();
    joined(
        domains.map(|(cell, domain)| format!("{} : [{},{}]", layout.cell_name(cell), domain.min, domain.max)),
        ", ",
    )
}

fn interaction(f: &mut Formatter<'_>, network: &Network, interaction: &Interaction) -> Result {
    let Interaction { name, urgency, level, element_levels, .. } = interaction;
    let printer = network.printer().with_locals(&interaction.locals);
    let parties = interaction.parties.iter().map(|party| {
        format!("{:?} {}{}", party.quorum, network[party.port].name, network[party.port].suffix)
    });
    write!(f, "interaction {name}({}) {urgency:?}, level {level} {element_levels:?}", joined(parties, ", "))?;
    writeln!(
        f,
        " when {} do {{ {} }}",
        printer.guard(&interaction.guard),
        printer.update(&interaction.transfer)
    )
}

fn process(f: &mut Formatter<'_>, network: &Network, process: &Process) -> Result {
    let initial = joined(process.initial.iter().map(|at| process[*at].name.clone()), " or ");
    writeln!(f, "process {}, rank {}, starts in {initial}", process.name, process.rank)?;
    for location in &process.locations {
        let invariant = network.printer().with_locals(&location.locals).guard(&location.invariant);
        writeln!(f, "  {} {:?} {{ {invariant} }}", location.name, location.kind)?;
    }
    process.edges.iter().enumerate().try_for_each(|(index, edge)| {
        let printer = network.printer().with_locals(&edge.locals);
        write!(
            f,
            "  {index}: {} -> {} {:?}",
            process[edge.source].name, process[edge.target].name, edge.urgency
        )?;
        if edge.selects > 0 {
            write!(f, " select {}", ranges(&edge.locals, edge.selects))?;
        }
        if let Some(port) = &edge.port {
            write!(f, " on {}", printer.port(port))?;
        }
        writeln!(f, " when {} do {{ {} }}", printer.guard(&edge.guard), printer.update(&edge.update))
    })
}

pub(super) fn property(printer: Printer, property: &Property) -> String {
    let text = |each| predicate(printer, each);
    match property {
        Property::Reachable(p) => format!("E<> {}", text(p)),
        Property::Invariant(p) => format!("A[] {}", text(p)),
        Property::PotentiallyAlways(p) => format!("E[] {}", text(p)),
        Property::Inevitable(p) => format!("A<> {}", text(p)),
        Property::LeadsTo(p, q) => format!("{} --> {}", text(p), text(q)),
        Property::Recurrent(condition) => format!("cycle through {}", printer.expr(condition)),
        Property::Values(objective, filter, measures) => {
            let word = match objective {
                Objective::Supremum => "sup",
                Objective::Infimum => "inf",
                _ => "bounds",
            };
            let measures = measures.iter().map(|measure| match measure {
                Measure::Clock(clock) => printer.place(clock),
                Measure::Integer(value) => printer.expr(value),
                other => format!("{other:?}"),
            });
            format!("{word}{{{}}}: {}", text(filter), joined(measures, ", "))
        }
        other => format!("{other:?}"),
    }
}

fn predicate(printer: Printer, whole: &Predicate) -> String {
    let list = |parts: &[Predicate], separator| {
        format!("({})", joined(parts.iter().map(|part| predicate(printer, part)), separator))
    };
    match whole {
        Predicate::Data(condition) => printer.conjunct(&condition.clone().into()),
        Predicate::Clock(constraint) => printer.conjunct(&Conjunct::Clock(*constraint.clone())),
        Predicate::Deadlock => "deadlock".to_owned(),
        Predicate::Not(inner) => format!("not ({})", predicate(printer, inner)),
        Predicate::All(parts) => list(parts, " && "),
        Predicate::Any(parts) => list(parts, " || "),
        other => format!("{other:?}"),
    }
}
