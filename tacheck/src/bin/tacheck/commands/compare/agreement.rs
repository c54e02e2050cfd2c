//! Whether two answers to a query say the same.

use std::fmt;

use tacheck::model::{Property, Query};
use tacheck::{Bounds, Outcome, Verdict};

use super::Claim;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Agreement {
    Agree,
    Disagree,
    /// UPPAAL has an answer and we have none.
    Undecided,
    /// UPPAAL has none.
    NoReference,
}

impl Agreement {
    /// There is no `query` if we could not read it.
    pub(super) fn between(theirs: Option<&Claim>, query: Option<&Query>, ours: &Outcome) -> Self {
        let Some(theirs) = theirs else { return Self::NoReference };
        let agree = match (theirs, ours.verdict) {
            (Claim::Holds(holds), Verdict::Satisfied) => *holds,
            (Claim::Holds(holds), Verdict::Violated) => !holds,
            (Claim::Bounds(bounds), Verdict::Satisfied) => bounds.iter().zip(&ours.bounds).all(is_same_bound),
            (_, Verdict::Error) if query.is_some_and(|query| excludes_faults(theirs, query)) => false,
            _ => return Self::Undecided,
        };
        if agree { Self::Agree } else { Self::Disagree }
    }
}

fn is_same_bound((theirs, ours): (&String, &Bounds)) -> bool {
    let ours = ours.extent.to_string();
    *theirs == ours || theirs == ours.trim_start_matches(['<', '>', '='])
}

/// Whether UPPAAL must have seen every reachable state. Otherwise it may have stopped short of a fault.
fn excludes_faults(claim: &Claim, query: &Query) -> bool {
    matches!(
        (claim, &query.property),
        (Claim::Bounds(_), _)
            | (Claim::Holds(true), Property::Invariant(_) | Property::LeadsTo(..))
            | (Claim::Holds(false), Property::Reachable(_))
    )
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Agree => "agree",
            Self::Disagree => "disagree",
            Self::Undecided => "undecided",
            Self::NoReference => "no-reference",
        })
    }
}
