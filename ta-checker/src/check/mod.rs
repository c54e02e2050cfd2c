//! From a query to its answer: chooses an abstraction, searches, and starts again with a finer
//! one, wider words or more of the state when that proves necessary.

mod liveness;
mod safety;
mod values;
mod walks;
mod with_peers;

use ta_dbm::{Kernels, Word};
use ta_model::{Network, Predicate, Property, Query, Run};

pub use self::with_peers::check_with_peers;
use crate::analysis::{Ceilings, Demands, Ranges, has_stopwatches};
use crate::discrete::System;
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::program::Program;
use crate::reduce::{Reduced, Reductions, SHORTCUTS};
use crate::search::Setting;
use crate::{Answer, Doubt, Options, Outcome, Reduction, SearchOrder, TraceKind};

const NO_RUN: &str = "this model: a path that the search found has no run, which is a bug in the checker";

/// Answers one query.
pub fn check(network: &Network, query: &Query, options: &Options) -> Outcome {
    let mut inquiry = Inquiry::new(network, vec![query], options);
    let found = query.validate(network).map_err(|invalid| Answer::Unsupported(invalid.to_string()));
    let found = found.map(|()| match query.property {
        _ if options.order == SearchOrder::RandomWalk => walks::decide(&mut inquiry),
        Property::Reachable(_) | Property::Invariant(_) => Ok(safety::decide(&mut inquiry).remove(0)),
        Property::Values(..) => values::decide(&mut inquiry),
        _ => liveness::decide(&mut inquiry),
    });
    match found {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(halt)) => inquiry.outcome(halt.into(), None),
        Err(answer) => inquiry.outcome(answer, None),
    }
}

/// Answers several queries, in their order, sharing an exploration where that is faster.
pub fn check_all(network: &Network, queries: &[Query], options: &Options) -> Vec<Outcome> {
    let shares = |query: &Query| shares_exploration(query, options) && query.validate(network).is_ok();
    let shared: Vec<_> = queries.iter().filter(|query| shares(query)).collect();
    let mut together = if shared.is_empty() {
        Vec::new()
    } else {
        safety::decide(&mut Inquiry::new(network, shared, options))
    }
    .into_iter();
    let answer = |query| {
        shares(query).then(|| together.next()).flatten().unwrap_or_else(|| check(network, query, options))
    };
    queries.iter().map(answer).collect()
}

/// Whether [`check_all`] answers this query in one exploration with the others of which this is true.
///
/// These are the safety queries that name no clock, since a clock's constants would refine the
/// abstraction for all of them.
pub fn shares_exploration(query: &Query, options: &Options) -> bool {
    let (Property::Reachable(predicate) | Property::Invariant(predicate)) = &query.property else {
        return false;
    };
    let mut names_clock = false;
    predicate.walk(&mut |part| names_clock |= matches!(part, Predicate::Clock(_)));
    !names_clock && options.trace != TraceKind::Fastest && options.order != SearchOrder::RandomWalk
}

/// A search that can run at any width.
pub(crate) trait Attempt {
    type Output;

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<Self::Output, Halt>;
}

/// What an attempt needs of the abstraction.
pub(crate) struct Needs {
    pub(crate) demands: Demands,
    /// Whether it looks for valuations that *cannot* do something. Simulation hides those, unless the ceilings are joint.
    pub(crate) seeks_inability: bool,
}

/// The queries of one check, and what has been learnt about the network across attempts.
pub(crate) struct Inquiry<'a> {
    queries: Vec<&'a Query>,
    options: &'a Options,
    network: &'a Network,
    monitor: Monitor<'a>,
    /// The `meta` and sliceable cells whose values have not been needed between transitions.
    pub(crate) forgotten: Vec<bool>,
    /// The bits of the narrowest word that has not overflowed.
    width: u32,
    /// The reductions that the next attempt may use.
    allowed: Reductions,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(network: &'a Network, queries: Vec<&'a Query>, options: &'a Options) -> Self {
        let forgotten = network
            .variables()
            .variables()
            .flat_map(|(cells, variable)| {
                cells.map(|_| variable.meta || variable.sliceable && options.allows(Reduction::Slicing))
            })
            .collect();
        let width = if options.tuning.narrow_bounds { i16::BITS } else { i64::BITS };
        Self {
            queries,
            options,
            network,
            monitor: Monitor::new(options),
            forgotten,
            width,
            allowed: Reductions::default(),
        }
    }

    fn outcome(&self, answer: Answer, run: Option<Run>) -> Outcome {
        self.monitor.outcome(answer, run)
    }

    /// Lets the next attempts use the reductions that the options allow.
    fn allow_reductions(&mut self) {
        self.allowed =
            Reduction::ALL.iter().copied().filter(|reduction| self.options.allows(*reduction)).collect();
    }

    /// Keeps the next attempts from using these reductions.
    fn rule_out(&mut self, reductions: &[Reduction], why: &str) {
        for reduction in self.allowed.iter().filter(|reduction| reductions.contains(reduction)) {
            self.monitor.remarks.did_not(reduction, why);
        }
        self.allowed = self.allowed.iter().filter(|reduction| !reductions.contains(reduction)).collect();
    }

    fn mentions_deadlock(&self) -> bool {
        self.queries.iter().flat_map(|query| query.property.predicates()).any(Predicate::mentions_deadlock)
    }

    /// The demands that every attempt makes.
    pub(crate) fn demands(&self, joint: bool) -> Demands {
        let tuning = self.options.tuning;
        Demands {
            joint: joint || !tuning.lower_upper_bounds,
            all_clocks_active: !tuning.active_clocks,
            ..Demands::default()
        }
    }

    /// A length of time that is typical of the network.
    pub(crate) fn time_scale(&self) -> Result<i64, Halt> {
        let ranges = Ranges::of(self.network, &self.queries);
        Ok(Ceilings::of(&ranges, &self.queries, &self.demands(false))?.scale)
    }

    pub(crate) fn attempt<A: Attempt>(&mut self, needs: &Needs, attempt: &mut A) -> Result<A::Output, Halt> {
        let ranges = Ranges::of(self.network, &self.queries);
        loop {
            self.options.may_go_on()?;
            self.monitor.restart();
            let reduced =
                Reduced::of(&ranges, &self.queries, self.allowed, &self.forgotten, &mut self.monitor.remarks);
            let program = Program::compile(&ranges, &self.queries, &self.forgotten, &reduced)?;
            let system = System::new(&program, Ceilings::of(&ranges, &self.queries, &needs.demands)?);
            let may_simulate =
                self.options.tuning.simulation && (needs.demands.joint || !needs.seeks_inability);
            let found = match self.width {
                i16::BITS => {
                    attempt.run(setting::<i16>(&system, self.options, may_simulate), &mut self.monitor)
                }
                i32::BITS => {
                    attempt.run(setting::<i32>(&system, self.options, may_simulate), &mut self.monitor)
                }
                _ => attempt.run(setting::<i64>(&system, self.options, may_simulate), &mut self.monitor),
            };
            match found {
                Err(Halt::Overflow) if self.width < i64::BITS => self.width *= 2,
                Err(Halt::MetaRead(cell)) => self.remember(cell - self.network.processes().len()),
                Err(Halt::Astray) if reduced.alters_paths() => {
                    let altering = [&SHORTCUTS[..], &[Reduction::Symmetry]].concat();
                    self.rule_out(&altering, "a path could not be followed back to the model");
                }
                found => return found,
            }
        }
    }

    /// Keeps the variable of `cell` in the state from now on, and its namesakes in other processes.
    fn remember(&mut self, cell: usize) {
        let variables = self.network.variables();
        let short_name = |name: &'a str| name.rsplit('.').next();
        let needed = variables.variable_at(cell).and_then(|(_, variable)| short_name(&variable.name));
        for (cells, _) in variables.variables().filter(|(_, variable)| short_name(&variable.name) == needed) {
            self.forgotten[cells].fill(false);
        }
    }
}

fn setting<'a, W: Word>(system: &'a System<'a>, options: &'a Options, may_simulate: bool) -> Setting<'a, W> {
    let kernels = if options.tuning.vector_kernels { Kernels::best() } else { Kernels::scalar() };
    Setting { system, options, kernels, may_simulate }
}

/// What it means that a path of the finest abstraction has no run.
fn unrealisable(network: &Network) -> Halt {
    if has_stopwatches(network) { Halt::Doubt(Doubt::Approximation) } else { Halt::Unsupported(NO_RUN) }
}

impl From<Halt> for Answer {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Doubt(doubt) => Self::Inconclusive(doubt),
            Halt::Unsupported(what) => Self::Unsupported(what.to_owned()),
            Halt::Astray | Halt::Crowded | Halt::Outgrown => Self::Unsupported(NO_RUN.to_owned()),
            Halt::Overflow | Halt::MetaRead(_) => Self::Inconclusive(Doubt::Overflow),
        }
    }
}
