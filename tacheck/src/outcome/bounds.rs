//! The answers to `sup`, `inf` and `bounds`.

use std::fmt;
use std::ops::Bound;

use ta_model::{Measure, Network, Objective, Property, Query};

/// A range of values that an expression takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub lower: Bound<i64>,
    /// The upper end.
    pub upper: Bound<i64>,
}

/// Writes `[2,5)` or `(0,inf)`.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lower {
            Bound::Included(value) => write!(f, "[{value},"),
            Bound::Excluded(value) => write!(f, "({value},"),
            Bound::Unbounded => f.write_str("(-inf,"),
        }?;
        match self.upper {
            Bound::Included(value) => write!(f, "{value}]"),
            Bound::Excluded(value) => write!(f, "{value})"),
            Bound::Unbounded => f.write_str("inf)"),
        }
    }
}

/// What is known of the values of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// No reachable state satisfies the query's predicate, so there are no values.
    Empty,
    /// The least upper bound, which is included if some state attains it.
    Supremum(Bound<i64>),
    /// The greatest lower bound, which is included if some state attains it.
    Infimum(Bound<i64>),
    /// All the values, in ascending disjoint intervals.
    Intervals(Vec<Interval>),
}

impl Extent {
    fn new(objective: Objective, intervals: &[ta_checker::Interval]) -> Self {
        let Some((first, last)) = intervals.first().zip(intervals.last()) else { return Self::Empty };
        match objective {
            Objective::Supremum => Self::Supremum(last.upper),
            Objective::Infimum => Self::Infimum(first.lower),
            _ => Self::Intervals(
                intervals.iter().map(|each| Interval { lower: each.lower, upper: each.upper }).collect(),
            ),
        }
    }
}

/// Writes `<=5`, `>2`, `unbounded`, `[0,2] (4,inf)` or `none`.
impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("none"),
            Self::Supremum(Bound::Included(value)) => write!(f, "<={value}"),
            Self::Supremum(Bound::Excluded(value)) => write!(f, "<{value}"),
            Self::Infimum(Bound::Included(value)) => write!(f, ">={value}"),
            Self::Infimum(Bound::Excluded(value)) => write!(f, ">{value}"),
            Self::Supremum(Bound::Unbounded) | Self::Infimum(Bound::Unbounded) => f.write_str("unbounded"),
            Self::Intervals(intervals) => {
                f.write_str(&intervals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

/// The answer for one expression of a `sup`, `inf` or `bounds` query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// The expression, in the model's names.
    pub expression: String,
    /// What was asked.
    pub objective: Objective,
    /// Its values.
    pub extent: Extent,
}

/// Names the checker's intervals. An expression that it gives none for has no values.
pub(crate) fn of(network: &Network, query: &Query, values: &[Vec<ta_checker::Interval>]) -> Vec<Bounds> {
    let Property::Values(objective, _, measures) = &query.property else { return Vec::new() };
    let printer = network.printer().with_locals(&query.locals);
    let bounds = measures.iter().enumerate().map(|(index, measure)| Bounds {
        expression: match measure {
            Measure::Integer(value) => printer.expr(value),
            Measure::Clock(clock) => printer.place(clock),
            _ => format!("expression {}", index + 1),
        },
        objective: *objective,
        extent: values.get(index).map_or(Extent::Empty, |intervals| Extent::new(*objective, intervals)),
    });
    bounds.collect()
}
