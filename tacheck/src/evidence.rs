//! Reasons to believe a verdict: certificates, what the runs cover, and runs that the user steps through.

pub(crate) mod certificate;
pub(crate) mod coverage;
pub(crate) mod simulation;
