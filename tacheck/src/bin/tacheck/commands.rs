//! The subcommands. `certify` is in [`evidence`](crate::evidence), beside what writes certificates.

pub(crate) mod compare;
pub(crate) mod export;
mod lint;
pub(crate) mod lts;
pub(crate) mod manual;
pub(crate) mod simulate;
