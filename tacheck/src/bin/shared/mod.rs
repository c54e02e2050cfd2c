//! What `tacheck` and `tacheck-verifyta` have in common. Each of them includes this module.

pub(crate) mod allocator;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod stays;
pub(crate) mod text;
pub(crate) mod xtr;
