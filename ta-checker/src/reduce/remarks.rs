//! The reductions by name, and what each has to say for itself.

use std::fmt;

/// How many names a remark lists before it only counts them.
const MOST_NAMES: usize = 8;

/// A way to search fewer or smaller states for the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// States inside a chain of committed, forced or purely local steps are not stored.
    CompactTransitions,
    /// States that differ only in the order of interchangeable processes are one.
    Symmetry,
    /// Where no time can pass, independent transitions are taken in one order.
    StubbornSets,
    /// Loosely coupled processes each have a time of their own between their interactions.
    LocalTime,
    /// Variables and processes that cannot influence control, a fault or the query are left out.
    Slicing,
    /// A variable is blanked while it cannot be read before it is written.
    DeadVariables,
    /// A variable that follows from a location is not stored.
    DerivedVariables,
    /// The cells of a buffer that will be written before they are read are blanked.
    StaleCells,
    /// A process that answers a call in zero time does so at once.
    Servers,
}

impl Reduction {
    /// All that this version has.
    pub const ALL: &[Self] = &[
        Self::CompactTransitions,
        Self::Symmetry,
        Self::StubbornSets,
        Self::LocalTime,
        Self::Slicing,
        Self::DeadVariables,
        Self::DerivedVariables,
        Self::StaleCells,
        Self::Servers,
    ];

    /// Its name on the command line, such as `stubborn-sets`.
    pub fn name(self) -> &'static str {
        match self {
            Self::CompactTransitions => "compact-transitions",
            Self::Symmetry => "symmetry",
            Self::StubbornSets => "stubborn-sets",
            Self::LocalTime => "local-time",
            Self::Slicing => "slicing",
            Self::DeadVariables => "dead-variables",
            Self::DerivedVariables => "derived-variables",
            Self::StaleCells => "stale-cells",
            Self::Servers => "servers",
        }
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a reduction did in one check, or what prevented it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Which reduction.
    pub reduction: Reduction,
    /// Whether it changed the search.
    pub applied: bool,
    /// The particulars, for a person to read.
    pub text: String,
}

/// A set of reductions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Reductions(u32);

impl Reductions {
    pub(crate) fn contains(self, reduction: Reduction) -> bool {
        self.0 >> reduction as u32 & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Reduction> {
        Reduction::ALL.iter().copied().filter(move |reduction| self.contains(*reduction))
    }
}

impl FromIterator<Reduction> for Reductions {
    fn from_iter<I: IntoIterator<Item = Reduction>>(reductions: I) -> Self {
        Self(reductions.into_iter().fold(0, |set, reduction| set | 1 << reduction as u32))
    }
}

/// The latest remark of each reduction.
#[derive(Clone, Default)]
pub(crate) struct Remarks(std::collections::BTreeMap<Reduction, Remark>);

impl Remarks {
    pub(crate) fn did(&mut self, reduction: Reduction, text: impl Into<String>) {
        self.0.insert(reduction, Remark { reduction, applied: true, text: text.into() });
    }

    pub(crate) fn did_not(&mut self, reduction: Reduction, why: impl Into<String>) {
        self.0.insert(reduction, Remark { reduction, applied: false, text: why.into() });
    }

    /// Says that `deed` was done to these names, or else why there are none.
    pub(crate) fn list<'n>(
        &mut self,
        reduction: Reduction,
        deed: &str,
        names: impl Iterator<Item = &'n str>,
        why_none: &str,
    ) {
        match listed(names) {
            Some(names) => self.did(reduction, format!("{deed}: {names}")),
            None => self.did_not(reduction, why_none),
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Remark> {
        self.0.values().cloned().collect()
    }
}

/// Names with commas between them, if there are any. Neighbours that are equal count once.
pub(super) fn listed<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let mut names: Vec<_> = names.collect();
    names.dedup();
    let more = names.len().saturating_sub(MOST_NAMES);
    let first = names[..names.len() - more].join(", ");
    (!names.is_empty()).then(|| if more > 0 { format!("{first} and {more} more") } else { first })
}
