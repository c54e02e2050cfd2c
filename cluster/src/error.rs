//! Why a shared run has no answer.

/// A bad plan, or a process that is absent, lost or in disagreement. The text names it by rank and address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);
