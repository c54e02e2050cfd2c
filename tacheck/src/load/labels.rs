//! Queries about the labels of locations.

use std::collections::BTreeSet;

use ta_model::{Diagnostic, Expr, ExprKind, Network};

use crate::Error;
use crate::error::complaint;

const MAX_SUGGESTIONS: usize = 5;

/// The condition that a state carries all the labels.
///
/// A label that no location carries is refused: a slip of the finger would pass for a proof.
pub(crate) fn all_of(network: &Network, labels: &[&str]) -> Result<Expr, Error> {
    if labels.is_empty() {
        return Err(complaint("no label was given").into());
    }
    let conditions = labels.iter().map(|label| network.label(label).ok_or_else(|| unknown(network, label)));
    Ok(ExprKind::All(conditions.collect::<Result<_, _>>()?).into())
}

fn unknown(network: &Network, label: &str) -> Diagnostic {
    let locations = network.processes().iter().flat_map(|process| &process.locations);
    let known: BTreeSet<_> = locations.flat_map(|location| &location.labels).collect();
    let mut nearest = Vec::from_iter(known);
    nearest.sort_by_cached_key(|known| {
        strsim::damerau_levenshtein(&known.to_lowercase(), &label.to_lowercase())
    });
    let listed: Vec<_> = nearest.iter().take(MAX_SUGGESTIONS).map(|known| format!("`{known}`")).collect();
    let help = match nearest.len() {
        0 => "this model has no labels; ask for a location with a query such as `E<> Process.Location`"
            .to_owned(),
        1..=MAX_SUGGESTIONS => format!("the model has {}", listed.join(", ")),
        _ => format!("the nearest are {}", listed.join(", ")),
    };
    complaint(format!("no location has the label `{label}`")).with_help(help)
}
