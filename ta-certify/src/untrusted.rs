//! Other uses of the reference semantics. No check of a run or a certificate calls anything here, and
//! the crate builds without it.

pub(crate) mod explain;
pub(crate) mod opening;
#[cfg(feature = "oracle")]
#[doc(hidden)]
pub mod oracle;
#[cfg(feature = "compositional")]
mod outlook;
mod restore;
