//! What the queries can notice.

use ta_model::{BinaryOp, Expr, ExprKind, Place, Predicate, Property, Query, Space};

use crate::analysis::{Frame, walk_query};
use crate::reduce::survey::Survey;

/// If a node asks whether a process is in one location, the process's place and that location.
fn location_test(node: &Expr) -> Option<(&Place, i32)> {
    let ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, read, location) = &node.kind else {
        return None;
    };
    let ExprKind::Read(place @ Place { space: Space::Locations, .. }) = &read.kind else { return None };
    Some((place, location.as_constant()?))
}

/// By process and location, whether a query can tell it from the process's other locations.
pub(super) fn noticed_locations(survey: &Survey, queries: &[&Query]) -> Vec<Vec<bool>> {
    let processes = survey.network.processes().iter();
    let mut noticed: Vec<_> = processes.map(|process| vec![false; process.locations.len()]).collect();
    let reads_location =
        |node: &Expr| usize::from(node.places().iter().any(|place| place.space == Space::Locations));
    let (mut reads, mut tests) = (0, 0);
    for statement in survey.network.functions().iter().flat_map(|function| &function.body) {
        statement.walk_exprs(&mut |node| reads += reads_location(node));
    }
    for query in queries {
        walk_query(query, &mut |node| {
            reads += reads_location(node);
            let Some((place, location)) = location_test(node) else { return };
            tests += 1;
            for process in survey.ranges.offsets(Frame::Outer(&query.locals), place) {
                noticed[process].get_mut(location as usize).into_iter().for_each(|flag| *flag = true);
            }
        });
    }
    if reads > tests {
        survey.watched.range(..noticed.len()).for_each(|process| noticed[*process].fill(true));
    }
    noticed
}

fn denies_deadlock(predicate: &Predicate, is_negated: bool) -> bool {
    match predicate {
        Predicate::Deadlock => is_negated,
        Predicate::Not(inner) => denies_deadlock(inner, !is_negated),
        Predicate::All(parts) | Predicate::Any(parts) => {
            parts.iter().any(|part| denies_deadlock(part, is_negated))
        }
        _ => false,
    }
}

/// Whether a goal of these queries asks for a state that is *not* a deadlock, which an extra step may spoil.
pub(crate) fn seeks_progress(queries: &[&Query]) -> bool {
    queries.iter().any(|query| {
        let is_negated = matches!(query.property, Property::Invariant(_));
        query.property.predicates().into_iter().any(|predicate| denies_deadlock(predicate, is_negated))
    })
}
