//! How a check is run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use crate::{Abstraction, Reduction, Stats};

/// Which run to give, where several would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceKind {
    /// The first that is found.
    #[default]
    Some,
    /// One with the fewest transitions.
    Shortest,
    /// One that takes the least time, or nearly so where no run attains the least.
    Fastest,
}

/// The order in which states are explored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchOrder {
    /// Near breadth first, but large zones go first so that fewer are explored in vain.
    #[default]
    Auto,
    /// Oldest first.
    BreadthFirst,
    /// Newest first.
    DepthFirst,
    /// Newest first, with successors shuffled by the seed.
    RandomDepthFirst,
    /// No exploration, but seeded random runs, which settle `E<>` or refute `A[]` if they are lucky.
    /// They go on until the deadline, or without one for some seconds' worth of steps.
    RandomWalk,
}

/// Called about ten times a second with the figures so far.
pub type ProgressCallback = Arc<dyn Fn(&Stats) + Send + Sync>;

/// The settings of a check. Start from `Options::default()`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Which run to give.
    pub trace: TraceKind,
    /// The search order. Shortest and fastest traces need their own and ignore it.
    pub order: SearchOrder,
    /// The seed of random orders.
    pub seed: u64,
    /// The most threads to use. The default is 1.
    pub threads: usize,
    /// Whether the model may be reduced in ways that keep the answer.
    pub reductions: bool,
    /// The reductions that are not to be used even so.
    pub without: Vec<Reduction>,
    /// What to compare states by, if not by all their variables.
    pub abstraction: Option<Abstraction>,
    /// Whether only paths on which time diverges count for liveness.
    pub non_zeno: bool,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// How many bytes a check may take. Up to an eighth is set aside for code and buffers, and the rest is for states.
    pub memory_limit: Option<usize>,
    /// Whether a reachability search stores zones as minimal graphs, to save memory at the cost of time.
    pub compact_zones: bool,
    /// Set it, from any thread, to stop the check.
    pub cancel: Arc<AtomicBool>,
    /// Who is told how the check goes.
    pub progress: Option<ProgressCallback>,
    /// Switches that change the speed and never the answer.
    pub tuning: Tuning,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            trace: TraceKind::default(),
            order: SearchOrder::default(),
            seed: 0,
            threads: 1,
            reductions: true,
            without: Vec::new(),
            abstraction: None,
            non_zeno: false,
            deadline: None,
            memory_limit: None,
            compact_zones: false,
            cancel: Arc::default(),
            progress: None,
            tuning: Tuning::default(),
        }
    }
}

impl Options {
    pub(crate) fn allows(&self, reduction: Reduction) -> bool {
        self.reductions && !self.without.contains(&reduction)
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("trace", &self.trace)
            .field("order", &self.order)
            .field("threads", &self.threads)
            .field("reductions", &self.reductions)
            .field("without", &self.without)
            .field("tuning", &self.tuning)
            .finish_non_exhaustive()
    }
}

/// An off switch for each optimisation, for tests and measurements. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// Start with 16-bit bounds instead of 64-bit ones.
    pub narrow_bounds: bool,
    /// Use vector instructions.
    pub vector_kernels: bool,
    /// Keep lower and upper clock bounds apart. For deadlocks this is a first attempt, which is
    /// repeated with joint bounds if it finds a deadlock that is not real.
    pub lower_upper_bounds: bool,
    /// Drop a zone that another simulates (aLU), not only one that another includes.
    pub simulation: bool,
    /// Leave clocks out of a zone while their values cannot matter.
    pub active_clocks: bool,
    /// Read the rules of plain states from tables made for the width of the zones.
    pub timetables: bool,
    /// Remember what steps do to zones. It needs the timetables.
    pub remembered_steps: bool,
    /// Take the steps of plain states without unpacking them. It needs the timetables.
    pub packed_steps: bool,
    /// Before a search for locations and variables, try a short one with lazy bounds.
    pub lazy_bounds: bool,
    /// Do that only if there are many clocks, and give up soon.
    pub sparing_lazy_bounds: bool,
    /// Turn to local time only once a search has met many zones for each discrete state.
    pub sparing_local_time: bool,
    /// Use more than one thread only where there is enough work to pay for it.
    pub sparing_threads: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            narrow_bounds: true,
            vector_kernels: true,
            lower_upper_bounds: true,
            simulation: true,
            active_clocks: true,
            timetables: true,
            remembered_steps: true,
            packed_steps: true,
            lazy_bounds: true,
            sparing_lazy_bounds: true,
            sparing_local_time: true,
            sparing_threads: true,
        }
    }
}
