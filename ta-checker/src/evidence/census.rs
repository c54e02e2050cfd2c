//! The locations that some run reaches, and the edges that some run takes.
//!
//! Widening adds only valuations that can do no more than real ones. So whatever a stored zone can
//! do, some run does, unless there are stopwatches.

use ta_dbm::Word;
use ta_model::Network;

use super::{exhaustive, visit_stored};
use crate::atom::converted;
use crate::check::{Attempt, Inquiry, Needs};
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::search::{Reachability, Setting};
use crate::symbolic::{Enabled, Explorer};
use crate::{Answer, Options, TraceKind};

/// What the runs of a network come across. With stopwatches it may be more than they really do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// By process and location, whether it is reached.
    pub locations: Vec<Vec<bool>>,
    /// By process and edge, whether it is taken or faults.
    pub edges: Vec<Vec<bool>>,
}

/// Explores the whole network. If that fails, the answer says why.
pub fn census(network: &Network, options: &Options) -> Result<Census, Answer> {
    let (options, processes) = (exhaustive(options), network.processes().iter());
    let mut census = Census {
        locations: processes.clone().map(|process| vec![false; process.locations.len()]).collect(),
        edges: processes.map(|process| vec![false; process.edges.len()]).collect(),
    };
    let mut inquiry = Inquiry::new(network, Vec::new(), &options);
    inquiry.attempt(&Needs { demands: inquiry.demands(false), seeks_inability: false }, &mut census)?;
    Ok(census)
}

impl Attempt for Census {
    type Output = ();

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<(), Halt> {
        let mut search = Reachability::new(setting, TraceKind::Some, Vec::new())?;
        while search.next_event(monitor)?.is_some() {}
        visit_stored(&search, &mut Explorer::new(setting.system, setting.kernels), |explorer| {
            setting.options.may_go_on()?;
            for (reached, at) in self.locations.iter_mut().zip(&explorer.machine.vm.cells) {
                reached[*at as usize] = true;
            }
            explorer.find_candidates()?;
            explorer.transitions(|enabled| self.count(&enabled))
        })
    }
}

impl Census {
    fn count<W: Word>(&mut self, enabled: &Enabled<W>) -> Result<(), Halt> {
        let (machine, Some(candidate)) = (enabled.machine, enabled.candidate) else { return Ok(()) };
        for own in machine.candidates.moves(&machine.candidates.list[candidate]) {
            let edge = &machine.system.program.edges[own.edge as usize];
            let is_taken = &mut self.edges[edge.process as usize][edge.id as usize];
            *is_taken = *is_taken || enabled.faults || {
                let needed: Vec<_> = machine.target.precondition().collect();
                enabled.zone.clone().constrain_all(&converted(&needed)?)?
            };
        }
        Ok(())
    }
}
