//! What can be known about a network before it runs.

mod ceilings;
mod clock_writes;
mod columns;
mod diagonals;
mod interval;
mod ranges;

pub(crate) use ceilings::{Ceilings, ClockUse, Demands, EXACT, UNUSED};
pub(crate) use columns::{Column, Columns, Need};
pub(crate) use diagonals::Diagonal;
pub(crate) use interval::Interval;
pub(crate) use ranges::{Frame, Ranges};
use ta_model::{Conjunct, Expr, Guard, Layout, Measure, Network, Predicate, Property, Query};

/// Whether some clock can stand still, so that zones hold more than what is reachable.
pub(crate) fn has_stopwatches(network: &Network) -> bool {
    let mut found = false;
    for location in network.processes().iter().flat_map(|process| &process.locations) {
        location.invariant.walk(&mut |part| {
            found |= matches!(part, Conjunct::Rate(_, rate) if rate.as_constant() != Some(1))
        });
    }
    found
}

pub(crate) fn names_clock(guard: &Guard) -> bool {
    let mut found = false;
    guard.walk(&mut |conjunct| found |= matches!(conjunct, Conjunct::Clock(_) | Conjunct::Rate(..)));
    found
}

/// Calls `visit` on every expression node outside functions, with the locals that it may use.
fn walk_outside_functions<'a>(
    network: &'a Network,
    queries: &[&'a Query],
    visit: &mut dyn FnMut(&'a Layout, &'a Expr),
) {
    for process in network.processes() {
        for location in &process.locations {
            location.invariant.walk_exprs(&mut |node| visit(&location.locals, node));
        }
        for edge in &process.edges {
            let visit = &mut |node| visit(&edge.locals, node);
            edge.guard.walk_exprs(visit);
            edge.port.iter().flat_map(|offer| &offer.indices).for_each(|index| index.walk(visit));
            edge.update.iter().for_each(|statement| statement.walk_exprs(visit));
        }
    }
    for interaction in network.interactions() {
        let visit = &mut |node| visit(&interaction.locals, node);
        interaction.guard.walk_exprs(visit);
        interaction.transfer.iter().for_each(|statement| statement.walk_exprs(visit));
    }
    for rule in network.priority_rules() {
        rule.condition.walk(&mut |node| visit(&rule.locals, node));
    }
    for query in queries {
        walk_query(query, &mut |node| visit(&query.locals, node));
    }
}

pub(crate) fn walk_query<'a>(query: &'a Query, visit: &mut dyn FnMut(&'a Expr)) {
    for predicate in query.property.predicates() {
        predicate.walk(&mut |part| match part {
            Predicate::Data(condition) => condition.walk(visit),
            Predicate::Clock(constraint) => constraint.exprs().for_each(|expr| expr.walk(visit)),
            _ => {}
        });
    }
    match &query.property {
        Property::Recurrent(condition) => condition.walk(visit),
        Property::Values(_, _, measures) => measures.iter().for_each(|measure| match measure {
            Measure::Integer(value) => value.walk(visit),
            Measure::Clock(clock) => {
                clock.subscripts.iter().for_each(|subscript| subscript.index.walk(visit))
            }
            _ => {}
        }),
        _ => {}
    }
}
