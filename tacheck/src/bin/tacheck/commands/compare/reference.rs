//! What UPPAAL says about one query.

use std::fmt;

use tacheck::WrittenQuery;
use tacheck::model::Property;

/// Where an answer was found.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Origin {
    /// The result that UPPAAL saved in the model, which may have been edited since.
    #[default]
    Saved,
    /// What the author of the query wrote that it should give.
    Expected,
    Log,
    Verifyta,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Claim {
    Holds(bool),
    /// For each expression `<=5`, `>2` or `unbounded`, or a bare number if strictness is not recorded.
    Bounds(Vec<String>),
}

#[derive(Default)]
pub(crate) struct Reference {
    pub(crate) origin: Origin,
    /// `None` if there is no answer, or only one that UPPAAL itself is not sure of.
    pub(crate) claim: Option<Claim>,
    pub(crate) timestamp: Option<String>,
    pub(crate) stored: Option<u64>,
    pub(crate) explored: Option<u64>,
    pub(crate) seconds: Option<f64>,
}

impl Reference {
    /// What the query's own file records.
    pub(super) fn recorded(query: &WrittenQuery) -> Self {
        let records = [(Origin::Saved, query.0.saved()), (Origin::Expected, query.0.expected())];
        let usable = records.into_iter().find_map(|(origin, answer)| {
            let answer = answer?;
            let values: Vec<_> = answer.value.iter().flat_map(|values| values.split(',')).collect();
            let claim = Claim::new(query, answer.outcome, &values)?;
            Some(Self { origin, claim: Some(claim), timestamp: answer.timestamp.clone(), ..Self::default() })
        });
        usable.unwrap_or_default()
    }
}

impl Claim {
    /// UPPAAL calls every `sup` satisfied, so there only the values say anything.
    pub(super) fn new((_, query): &WrittenQuery, holds: Option<bool>, values: &[&str]) -> Option<Self> {
        let Ok(Property::Values(_, _, measures)) = query.as_ref().map(|query| &query.property) else {
            return holds.map(Self::Holds);
        };
        let bounds = values.get(..measures.len()).filter(|_| holds == Some(true))?;
        bounds.iter().map(|text| bound(text)).collect::<Option<_>>().map(Self::Bounds)
    }
}

/// Reads the end of a line such as `x <= 5`, or a bare number.
fn bound(text: &str) -> Option<String> {
    let mut words = text.split_whitespace().rev();
    match (words.next()?, words.next()) {
        ("unbounded", _) => Some("unbounded".to_owned()),
        (number, relation @ (None | Some("<" | "<=" | ">" | ">="))) => {
            Some(format!("{}{}", relation.unwrap_or_default(), number.parse::<i64>().ok()?))
        }
        _ => None,
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds(true) => f.write_str("satisfied"),
            Self::Holds(false) => f.write_str("violated"),
            Self::Bounds(bounds) => f.write_str(&bounds.join(", ")),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Saved => "saved",
            Self::Expected => "expected",
            Self::Log => "log",
            Self::Verifyta => "verifyta",
        })
    }
}
