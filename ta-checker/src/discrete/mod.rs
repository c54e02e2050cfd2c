//! The part of a step that does not depend on the zone: who can move together, what happens to the
//! data, and what the clocks must satisfy before and after.
//!
//! It is computed once for all the zones of a discrete state, and knows nothing of their width.

mod candidates;
mod dispatch;
mod machine;
mod matching;
mod offers;
mod priority;
mod profile;

pub(crate) use candidates::Candidates;
pub(crate) use dispatch::{Dispatch, Route};
pub(crate) use machine::{Firing, Machine, Target};
pub(crate) use profile::Profile;

use crate::analysis::{Ceilings, Columns};
use crate::bytecode::Trap;
use crate::halt::Halt;
use crate::program::{Program, Site};

/// A compiled network under one abstraction of its clocks.
pub(crate) struct System<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) ceilings: Ceilings,
    pub(crate) columns: Columns,
    /// The processes that have an invariant or stop time somewhere, each with its first site.
    timed: Vec<(usize, usize)>,
}

impl<'a> System<'a> {
    pub(crate) fn new(program: &'a Program<'a>, ceilings: Ceilings) -> Self {
        let matters = |site: &Site| site.kind != Default::default() || !site.invariant.is_trivial();
        let timed = (0..program.processes())
            .map(|process| (process, program.sites_of(process)))
            .filter(|(_, sites)| program.sites[sites.clone()].iter().any(matters))
            .map(|(process, sites)| (process, sites.start))
            .collect();
        Self { program, columns: Columns::of(program.network, &ceilings), ceilings, timed }
    }
}

/// Turns the outcome of some code into its value, or `None` if it faulted.
#[inline]
pub(crate) fn unless_faulty<T>(outcome: Result<T, Trap>) -> Result<Option<T>, Halt> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Trap::Fault) => Ok(None),
        Err(Trap::Forgotten(cell)) => Err(Halt::MetaRead(cell as usize)),
    }
}
