//! The zone graph with all its edges, unfolded node by node.
//!
//! Here two zones are one node only if they are equal, since inclusion neither proves nor excludes a
//! cycle. Every path of this graph, endless ones too, is the path of some run (Tripakis; Li).
//!
//! With an observer clock the graph also has *ticks*: edges that only reset the observer, once it
//! has reached a period. Time diverges on exactly those endless paths that tick for ever.

use ta_dbm::{Federation, Origin, Word, Zone};

use super::Setting;
use super::node_table::NodeTable;
use crate::atom::Atom;
use crate::discrete::Target;
use crate::halt::Halt;
use crate::program::Test;
use crate::symbolic::{Arrival, Explorer, Express, Form, Step, stays};
use crate::witness::Leg;

/// An edge that has just been found.
pub(crate) struct Found<'f> {
    pub(crate) leg: Leg,
    /// `None` if the network or the predicate faults, before or after the leg as `after` tells.
    pub(crate) node: Option<u32>,
    pub(crate) after: bool,
    /// Where each clock of the target comes from.
    pub(crate) origins: &'f [Origin],
}

/// The source side of the unfolding, and the graph that it adds to.
pub(crate) struct Unfolding<'a, W: Word> {
    /// After [`Self::open`], it holds that node.
    pub(crate) source: Explorer<'a, W>,
    pub(crate) graph: Graph<'a, W>,
    /// Only where paths may go anywhere and have no ticks.
    express: Option<Express<'a, W>>,
    /// The period of ticks, if there are any.
    period: Option<i64>,
    /// Whether the edges that it finds say where clocks come from, which is slower.
    pub(crate) tells_origins: bool,
}

/// The nodes so far, and the means to add the next ones.
pub(crate) struct Graph<'a, W: Word> {
    setting: Setting<'a, W>,
    /// What every path must stay inside.
    pub(crate) inside: Option<&'a Test>,
    pub(crate) target: Explorer<'a, W>,
    arrival: Arrival<'a, W>,
    pub(crate) table: NodeTable<'a, W>,
    reached: Vec<u32>,
}

impl<'a, W: Word> Unfolding<'a, W> {
    pub(crate) fn new(setting: Setting<'a, W>, inside: Option<&'a Test>, period: Option<i64>) -> Self {
        let explorer = || Explorer::new(setting.system, setting.kernels);
        let graph = Graph {
            setting,
            inside,
            target: explorer(),
            arrival: setting.arrival(),
            table: NodeTable::new(setting),
            reached: Vec::new(),
        };
        let express =
            (inside.is_none() && period.is_none()).then(|| setting.express(&graph.arrival)).flatten();
        Self { source: explorer(), express, graph, period, tells_origins: false }
    }

    /// Adds the initial nodes. Returns whether the network has an initial state.
    pub(crate) fn start(&mut self, visit: &mut dyn FnMut(Found)) -> Result<bool, Halt> {
        let setting = self.graph.setting;
        setting.initial_states(&mut self.source.machine, |machine, number, faults| {
            let leg = Leg::Start(number);
            if faults {
                visit(Found { leg, node: None, after: true, origins: &[] });
                return Ok(());
            }
            self.graph.follow(leg, &setting.void(), &machine.target, visit)
        })
    }

    /// Adds the nodes of the paths that begin in these valuations of `state`.
    pub(crate) fn branch_off(
        &mut self,
        state: &[u32],
        zones: &Federation<W>,
        visit: &mut dyn FnMut(Found),
    ) -> Result<(), Halt> {
        self.source.open(state, true)?;
        let here = self.source.machine.standing_still();
        zones.iter().try_for_each(|zone| self.graph.follow(Leg::Commit, zone, &here, visit))
    }

    /// Puts a node in [`Self::source`]. If a node that is done covers it, it is done instead, and this returns false.
    pub(crate) fn open(&mut self, node: u32) -> Result<bool, Halt> {
        if self.graph.table.settle(node)? {
            return Ok(false);
        }
        self.graph.table.load(node, &mut self.source)?;
        self.source.find_candidates()?;
        Ok(true)
    }

    /// [`Self::open`] and [`Self::successors`] in one, which may leave another state in [`Self::source`], and
    /// find an edge twice.
    pub(crate) fn unfold(&mut self, node: u32, visit: &mut dyn FnMut(Found)) -> Result<bool, Halt> {
        let Self { source, express: Some(express), graph, tells_origins: false, .. } = self else {
            return Ok(self.open(node)? && self.successors(visit).map(|()| true)?);
        };
        let Graph { arrival, table, target, .. } = graph;
        if table.settle(node)? {
            return Ok(false);
        } else if !table.load_express(node, express, arrival)? {
            table.load(node, source)?;
        } else if express.successors(source, arrival, |step| admit(step, None, target, table, visit))? {
            return Ok(true);
        }
        source.find_candidates()?;
        self.successors(visit).and(Ok(true))
    }

    /// Adds the successors of the open node.
    pub(crate) fn successors(&mut self, visit: &mut dyn FnMut(Found)) -> Result<(), Halt> {
        if let Some(period) = self.period {
            let (mut ripe, mut here) = (self.source.zones()[0].clone(), self.source.machine.standing_still());
            here.origins[0] = Origin::constant(0);
            if ripe.constrain(Atom::new(0, 1, -period, false).at_width()?)? {
                self.graph.follow(Leg::Tick(period), &ripe, &here, visit)?;
            }
        }
        if !self.tells_origins && matches!(self.graph.inside, None | Some(Test::Data(_))) {
            return self.graph.follow_all(&mut self.source, visit);
        }
        self.source.transitions(|enabled| {
            let leg = Leg::Fire(enabled.fingerprint());
            if enabled.faults {
                visit(Found { leg, node: None, after: false, origins: &[] });
                return Ok(());
            }
            self.graph.follow(leg, enabled.zone, &enabled.machine.target, visit)
        })
    }
}

impl<'a, W: Word> Graph<'a, W> {
    /// Takes all transitions of `source`, where the predicate speaks of data only.
    fn follow_all(&mut self, source: &mut Explorer<'a, W>, visit: &mut dyn FnMut(Found)) -> Result<(), Halt> {
        source.successors(&mut self.arrival, &mut |step| {
            admit(step, self.inside, &mut self.target, &mut self.table, visit)
        })
    }

    /// Takes `enabled` into `target` and lets time pass inside the predicate.
    fn follow(
        &mut self,
        leg: Leg,
        enabled: &Zone<W>,
        target: &Target,
        visit: &mut dyn FnMut(Found),
    ) -> Result<(), Halt> {
        let (profile, mut faults) = (&target.profile, false);
        self.arrival.expect(profile)?;
        self.reached.clear();
        let mut add = |zone: &Zone<W>| {
            self.reached.extend(self.table.admit(&target.state, Form::Matrix(zone))?);
            Ok(())
        };
        match self.inside {
            None => self.arrival.arrive(enabled, target, &mut add)?,
            Some(Test::Data(entry)) => {
                self.target.machine.unpack(&target.state);
                match self.target.machine.evaluate(*entry)? {
                    Some(0) => {}
                    Some(_) => self.arrival.arrive(enabled, target, &mut add)?,
                    None => faults = self.arrival.enter(enabled, target)?,
                }
            }
            Some(test) if self.arrival.enter(enabled, target)? => {
                let division = self.target.divide_state(&target.state, test)?;
                for stay in if division.faults.is_empty() {
                    Vec::new()
                } else {
                    stays(&self.arrival.zone, profile, &[])?
                } {
                    let mut met = division.faults.clone();
                    met.intersect_zone(&stay.reach)?;
                    faults |= !met.is_empty();
                }
                for stay in division.stays_inside(&self.arrival.zone, profile)? {
                    self.arrival.zone = stay.reach;
                    self.arrival.widen(profile, &mut add)?;
                }
            }
            Some(_) => {}
        }
        let nodes = faults.then_some(None).into_iter().chain(self.reached.iter().copied().map(Some));
        nodes.for_each(|node| visit(Found { leg, node, after: true, origins: &target.origins }));
        Ok(())
    }
}

/// Adds the node that a step leads to, if that is `inside` a predicate about data.
fn admit<W: Word>(
    step: &Step<W>,
    inside: Option<&Test>,
    probe: &mut Explorer<W>,
    table: &mut NodeTable<W>,
    visit: &mut dyn FnMut(Found),
) -> Result<(), Halt> {
    let mut found =
        |node| visit(Found { leg: Leg::Fire(step.via), node, after: step.state.is_some(), origins: &[] });
    let truth = match (step.state, inside) {
        (Some(state), Some(Test::Data(entry))) => {
            probe.machine.unpack(state);
            probe.machine.evaluate(*entry)?
        }
        _ => Some(1),
    };
    match step.state.zip(truth) {
        Some((_, 0)) => {}
        Some((state, _)) => table.admit(state, step.zone)?.into_iter().map(Some).for_each(found),
        None => found(None),
    }
    Ok(())
}
