//! Why a search ends without an answer.

use ta_dbm::Overflow;

use crate::Doubt;

/// Ends the current attempt. The first five only ask for another one.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// A bound outgrew the word that holds it.
    Overflow,
    /// This state cell was left out of the state as `meta`, but its value is needed.
    MetaRead(usize),
    /// A search that takes short cuts has met what only a plainer one can look into.
    Astray,
    /// There are many zones for each discrete state, so that local time may pay.
    Crowded,
    /// The search has got large, and some of its queries no longer need to hold reductions back.
    Outgrown,
    Doubt(Doubt),
    Unsupported(&'static str),
}

impl Halt {
    /// For forms that a later `ta-model` has and this checker does not.
    pub(crate) const UNKNOWN_FORM: Self = Self::Unsupported("a construct that is newer than this checker");
}

impl From<Overflow> for Halt {
    fn from(_: Overflow) -> Self {
        Self::Overflow
    }
}
