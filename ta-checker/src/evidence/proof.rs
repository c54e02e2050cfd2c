//! The zones that show that no run refutes a query, or that none witnesses it.
//!
//! Where only inclusion covers, the successors of every stored zone lie in stored zones. For liveness,
//! the order in which the search for cycles finishes its components is a ranking.

use std::ops::ControlFlow;

use ta_dbm::{MinimalGraph, Word};
use ta_model::{Network, Property, Query};

use super::{exhaustive, visit_stored};
use crate::analysis::{Demands, UNUSED};
use crate::check::{Attempt, Inquiry, Needs};
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::search::{Cycles, Reachability, Setting, Sighting, Watch};
use crate::symbolic::Explorer;
use crate::{Answer, Doubt, Options, TraceKind};

/// One zone of a proof.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Piece {
    /// The location of each process, then the value of each variable cell.
    pub cells: Vec<i32>,
    /// What the clocks satisfy.
    pub zone: Vec<Difference>,
    /// `None` if it is part of the reachable states. Otherwise no step raises the rank, and those
    /// that would have to recur lower it: ticks if it is odd, and else transitions.
    pub rank: Option<u64>,
}

/// An upper bound on `left - right`. The network's clocks count from 1, and the observer follows
/// them. Clock 0 is always zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The clock that is bounded from above.
    pub left: usize,
    /// The clock that is bounded from below.
    pub right: usize,
    /// The bound.
    pub constant: i64,
    /// Whether the bound itself is excluded.
    pub is_strict: bool,
}

/// What there is to know about a complete proof, beside its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved {
    /// The number of pieces.
    pub pieces: u64,
    /// The period of ticks, if only the paths on which time diverges count.
    pub period: Option<i64>,
}

/// Searches for the proof of a verdict that has no run. If there is one, `take` is given its pieces,
/// until it breaks off. Otherwise the answer says why not, and `take` has been given nothing.
pub fn prove(
    network: &Network,
    query: &Query,
    options: &Options,
    take: &mut dyn FnMut(&Piece) -> ControlFlow<()>,
) -> Result<Proved, Answer> {
    query.validate(network).map_err(|invalid| Answer::Unsupported(invalid.to_string()))?;
    let (has_reached, has_ranked) = match query.property {
        Property::Reachable(_) | Property::Invariant(_) => (true, false),
        Property::LeadsTo(..) => (true, true),
        Property::PotentiallyAlways(_) | Property::Inevitable(_) | Property::Recurrent(_) => (false, true),
        _ => return Err(Answer::Unsupported("queries of this kind have no proofs".into())),
    };
    let mut options = exhaustive(options);
    options.tuning.simulation = false;
    let mut inquiry = Inquiry::new(network, vec![query], &options);
    inquiry.forgotten.fill(false);
    let period = (has_ranked && options.non_zeno).then(|| inquiry.time_scale()).transpose()?;
    let mut prover = Prover {
        has_reached,
        has_ranked,
        take,
        piece: Piece::default(),
        proved: Proved { pieces: 0, period },
    };
    // Separate lower and upper ceilings give fewer zones, but invent valuations that cannot move.
    for joint in [false, true] {
        let demands = Demands { observer: period.map(|period| (period, UNUSED)), ..inquiry.demands(joint) };
        if inquiry.attempt(&Needs { demands, seeks_inability: true }, &mut prover)? {
            return Ok(prover.proved);
        }
    }
    Err(Answer::Unsupported(
        "the zones of the unreduced model hold a fault, or a state that a proof must avoid".into(),
    ))
}

struct Prover<'t> {
    has_reached: bool,
    has_ranked: bool,
    take: &'t mut dyn FnMut(&Piece) -> ControlFlow<()>,
    piece: Piece,
    proved: Proved,
}

impl Attempt for Prover<'_> {
    /// Whether there is a proof.
    type Output = bool;

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<bool, Halt> {
        let mut explorer = Explorer::new(setting.system, setting.kernels);
        let mut cycles = Cycles::new(setting, &setting.system.program.questions[0], self.proved.period);
        cycles.ranks = Some(Vec::new());
        if self.has_reached {
            let mut search = Reachability::new(setting, TraceKind::Some, vec![Watch::Zones])?;
            while let Some(event) = search.next_event(monitor)? {
                let Sighting::Goal(_, Some((state, zones))) = event.sighting else { return Ok(false) };
                if !self.has_ranked || cycles.search(Some((&state, &zones)), monitor)?.is_some() {
                    return Ok(false);
                }
            }
            visit_stored(&search, &mut explorer, |explorer| self.pass_on(explorer, None))?;
        } else if cycles.search(None, monitor)?.is_some() {
            return Ok(false);
        }
        for &(node, rank) in cycles.ranks.iter().flatten() {
            cycles.unfolding.graph.table.load(node, &mut explorer)?;
            self.pass_on(&explorer, Some(rank))?;
        }
        Ok(true)
    }
}

impl Prover<'_> {
    /// Passes on the zones of the open state.
    fn pass_on<W: Word>(&mut self, explorer: &Explorer<W>, rank: Option<u64>) -> Result<(), Halt> {
        let (machine, piece, mut graph) = (&explorer.machine, &mut self.piece, MinimalGraph::new());
        let network = machine.system.program.network;
        machine.vm.cells[..network.processes().len() + network.variables().len()]
            .clone_into(&mut piece.cells);
        piece.rank = rank;
        let clock =
            |slot: usize| slot.checked_sub(1).map_or(0, |at| machine.profile.clocks[at].clock as usize);
        for zone in explorer.zones() {
            graph.analyse(zone);
            graph.assume_non_negative();
            piece.zone.clear();
            piece.zone.extend(graph.iter().map(|each| Difference {
                left: clock(each.left),
                right: clock(each.right),
                constant: each.bound.constant(),
                is_strict: each.bound.is_strict(),
            }));
            self.proved.pieces += 1;
            if (self.take)(piece).is_break() {
                return Err(Halt::Doubt(Doubt::Cancelled));
            }
        }
        Ok(())
    }
}
