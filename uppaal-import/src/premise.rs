//! The premises of a query: the conditions without which it would hold for no reason.

use std::ops::Range;

use ta_model::{Quantifier, Query, UnaryOp};

use crate::syntax::ast::{self, Connective, Expr, ExprKind};
use crate::syntax::{Dialect, Grammar};
use crate::{QueryText, Scope, lower};

/// The query is parsed anew for each premise, so only so many are looked for.
const MAX_PREMISES: usize = 64;

impl Scope {
    /// For `p --> q`, and for each `p imply q` that an `A[]` query demands, the query whether `p` is
    /// ever met. Its text is that of `p`. Under `forall`, it is enough that some value meets it.
    pub fn premises(&self, query: &str) -> Vec<Query> {
        let written = QueryText::new(query);
        let premise = |mut skipped: usize| {
            let (condition, place) =
                match Grammar::new(Dialect::Query).parse(&written.formula, |parser| parser.query()).ok()? {
                    ast::Query::Invariant(demand) => find(demand, &mut skipped)?,
                    ast::Query::LeadsTo(premise, _) if skipped == 0 => placed(premise),
                    _ => return None,
                };
            lower::query(&ast::Query::Reachable(condition), query.get(place)?, &self.symbols).ok()
        };
        (0..MAX_PREMISES).map_while(premise).collect()
    }
}

fn placed(premise: Expr) -> (Expr, Range<usize>) {
    let place = premise.span.range();
    (premise, place)
}

/// Passes over so many premises in `demand`. Gives the condition that the next is met, and where it is written.
fn find(demand: Expr, skipped: &mut usize) -> Option<(Expr, Range<usize>)> {
    let (kind, place) = match demand.kind {
        ExprKind::Junction(Connective::And, parts) => {
            return parts.into_iter().find_map(|part| find(part, skipped));
        }
        ExprKind::Quantified(Quantifier::Forall, binder, body) => {
            let (condition, place) = find(*body, skipped)?;
            (ExprKind::Quantified(Quantifier::Exists, binder, Box::new(condition)), place)
        }
        ExprKind::Junction(Connective::Or, parts) => {
            let [negated, conclusion] = <[Expr; 2]>::try_from(parts).ok()?;
            let ExprKind::Unary(UnaryOp::Not, premise) = negated.kind else { return None };
            // Only the negation that stands for `imply` takes up no text.
            if negated.span != premise.span {
                return None;
            }
            let Some(fewer) = skipped.checked_sub(1) else { return Some(placed(*premise)) };
            *skipped = fewer;
            let (inner, place) = find(conclusion, skipped)?;
            (ExprKind::Junction(Connective::And, vec![*premise, inner]), place)
        }
        _ => return None,
    };
    Some((Expr { kind, span: demand.span }, place))
}
