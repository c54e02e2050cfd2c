//! The name of a transition: its interaction, and for an array of channels the element.

use ta_certify::State;
use ta_model::{Diagnostic, Expr, ExprKind, Move, Network, Space, Transition};

/// Arrays of channels can have any size, but their names must fit in memory.
const MOST_NAMES: usize = 1_000_000;

/// Every name that a transition may have.
pub(super) fn all_names(network: &Network) -> Result<Vec<String>, Diagnostic> {
    let mut all = Vec::new();
    for interaction in network.interactions() {
        let mut names = vec![interaction.name.clone()];
        for domain in interaction.parties.iter().take(1).flat_map(|party| &network[party.port].indices) {
            let longer = |name| (domain.min..=domain.max).map(move |index| format!("{name}[{index}]"));
            names = names.iter().flat_map(longer).take(MOST_NAMES).collect();
        }
        all.append(&mut names);
        if all.len() >= MOST_NAMES {
            return Err(super::unsupported(
                network,
                interaction.span,
                "a million actions, in several processes,",
            ));
        }
    }
    Ok(all)
}

/// `None` for an edge that fires alone.
pub(super) fn name(
    network: &Network,
    state: &State,
    transition: &Transition,
) -> Result<Option<String>, Diagnostic> {
    let Some(interaction) = transition.interaction.map(|id| &network[id]) else { return Ok(None) };
    // All parties offer the same element, so any one whose indices are plain will do.
    let subscripts = |own: &Move| {
        let (scope, port) = (
            Scope { network, state, selection: &own.selection },
            network[own.process][own.edge].port.as_ref()?,
        );
        port.indices
            .iter()
            .map(|index| Some(format!("[{}]", scope.value(index)?)))
            .collect::<Option<String>>()
    };
    match transition.moves.iter().find_map(subscripts) {
        Some(subscripts) => Ok(Some(format!("{}{subscripts}", interaction.name))),
        None => {
            let span =
                transition.moves.first().map_or(interaction.span, |own| network[own.process][own.edge].span);
            Err(super::unsupported(network, span, "a call or a quantifier in every party's channel index"))
        }
    }
}

struct Scope<'a> {
    network: &'a Network,
    state: &'a State,
    selection: &'a [i32],
}

impl Scope<'_> {
    /// The transition has been taken, so nothing here faults.
    fn value(&self, expr: &Expr) -> Option<i32> {
        match &expr.kind {
            ExprKind::Constant(value) => Some(*value),
            ExprKind::Unary(operator, operand) => operator.apply(self.value(operand)?),
            ExprKind::Binary(operator, left, right) => operator.apply(self.value(left)?, self.value(right)?),
            ExprKind::Conditional(test, then, otherwise) => {
                self.value(if self.value(test)? != 0 { then } else { otherwise })
            }
            ExprKind::All(parts) => {
                parts.iter().try_fold(1, |all, part| Some((all != 0 && self.value(part)? != 0).into()))
            }
            ExprKind::Any(parts) => {
                parts.iter().try_fold(0, |any, part| Some((any != 0 || self.value(part)? != 0).into()))
            }
            ExprKind::Read(place) => {
                let cell = place.subscripts.iter().try_fold(place.offset, |cell, subscript| {
                    Some(
                        cell + self.value(&subscript.index)?.abs_diff(subscript.domain.min) as usize
                            * subscript.stride,
                    )
                })?;
                match place.space {
                    Space::Variables => self.state.variables().get(cell).copied(),
                    Space::Constants => constant(self.network, cell),
                    Space::Locals => self.selection.get(cell).copied(),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn constant(network: &Network, cell: usize) -> Option<i32> {
    let (cells, constant) = network.constants().variable_at(cell)?;
    constant.initial.get(cell - cells.start).copied()
}
