//! What a finished search has stored: as a proof that can be checked elsewhere, and as a census of
//! the locations and edges that are reached.
//!
//! Both search the network as it is written, since a reduction stores less than is reachable.

mod census;
mod proof;

pub use census::{Census, census};
pub use proof::{Difference, Piece, Proved, prove};
use ta_dbm::Word;

use crate::halt::Halt;
use crate::search::Reachability;
use crate::symbolic::Explorer;
use crate::{Options, SearchOrder, TraceKind};

/// The same limits, for a search that leaves nothing out.
fn exhaustive(options: &Options) -> Options {
    Options {
        reductions: false,
        abstraction: None,
        order: SearchOrder::Auto,
        trace: TraceKind::Some,
        ..options.clone()
    }
}

/// Opens each stored discrete state in `explorer`, with all its zones.
fn visit_stored<'a, W: Word>(
    search: &Reachability<'a, W>,
    explorer: &mut Explorer<'a, W>,
    mut visit: impl FnMut(&mut Explorer<'a, W>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    for store in search.stores() {
        for state in store.states.ids() {
            explorer.open(store.states.state(state), false)?;
            let dimension = explorer.machine.profile.dimension();
            for &[id, _] in store.states.entries(state) {
                explorer.add(|zone| store.load(dimension, id, zone))?;
            }
            visit(explorer)?;
        }
    }
    Ok(())
}
