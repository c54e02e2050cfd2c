//! How a check is run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::Stats;

/// Which witness or counterexample to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceKind {
    /// The first that is found.
    #[default]
    Some,
    /// One with the fewest transitions.
    Shortest,
    /// One that takes the least time, or nearly so where none attains the least.
    Fastest,
    /// None. The run behind a verdict is replayed all the same.
    None,
}

/// The order in which states are explored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchOrder {
    /// Whatever should be fastest.
    #[default]
    Auto,
    /// Oldest first.
    BreadthFirst,
    /// Newest first.
    DepthFirst,
    /// Newest first, with successors shuffled by the [seed](Options::seed).
    RandomDepthFirst,
    /// No exploration, but seeded random runs, which settle `E<>` or refute `A[]` if they are lucky and
    /// are otherwise inconclusive. They go on until the deadline, or without one for some seconds.
    RandomWalk,
}

/// Stops checks from another thread. Clones share one switch, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// A switch that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the checks that were given this switch end soon, as inconclusive.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the switch is set.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Uses a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancellation {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// The settings of a check. By default it runs on the calling thread, without limits.
///
/// ```
/// use std::time::{Duration, Instant};
/// use tacheck::{Options, TraceKind};
///
/// let options = Options::new()
///     .trace(TraceKind::Shortest)
///     .deadline(Instant::now() + Duration::from_secs(60))
///     .on_progress(|stats| eprintln!("{} states", stats.stored));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) checker: ta_checker::Options,
    pub(crate) omit_trace: bool,
    pub(crate) compose: crate::compose::Settings,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which witness or counterexample to give.
    pub fn trace(mut self, kind: TraceKind) -> Self {
        self.omit_trace = kind == TraceKind::None;
        self.checker.trace = match kind {
            TraceKind::Some | TraceKind::None => ta_checker::TraceKind::Some,
            TraceKind::Shortest => ta_checker::TraceKind::Shortest,
            TraceKind::Fastest => ta_checker::TraceKind::Fastest,
        };
        self
    }

    /// The search order. Shortest and fastest traces need their own and ignore it.
    pub fn search(mut self, order: SearchOrder) -> Self {
        self.checker.order = match order {
            SearchOrder::Auto => ta_checker::SearchOrder::Auto,
            SearchOrder::BreadthFirst => ta_checker::SearchOrder::BreadthFirst,
            SearchOrder::DepthFirst => ta_checker::SearchOrder::DepthFirst,
            SearchOrder::RandomDepthFirst => ta_checker::SearchOrder::RandomDepthFirst,
            SearchOrder::RandomWalk => ta_checker::SearchOrder::RandomWalk,
        };
        self
    }

    /// The seed of random search orders.
    pub fn seed(mut self, seed: u64) -> Self {
        self.checker.seed = seed;
        self
    }

    /// The most threads to use. 0 counts as 1.
    pub fn threads(mut self, threads: usize) -> Self {
        self.checker.threads = threads.max(1);
        self
    }

    /// Whether the model may be reduced in ways that keep the answer. By default it may.
    pub fn reductions(mut self, allowed: bool) -> Self {
        self.checker.reductions = allowed;
        self
    }

    /// Whether liveness counts only the paths on which time diverges. By default all count.
    pub fn non_zeno(mut self, only_divergent: bool) -> Self {
        self.checker.non_zeno = only_divergent;
        self
    }

    /// When to give up.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.checker.deadline = Some(deadline);
        self
    }

    /// How many bytes a search may take. Up to an eighth is set aside for code and buffers, and the rest is for states.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.checker.memory_limit = Some(bytes);
        self
    }

    /// Whether a reachability search stores zones as minimal graphs, to save memory at the cost of time.
    pub fn compact_zones(mut self, compact: bool) -> Self {
        self.checker.compact_zones = compact;
        self
    }

    /// Gives up once `cancellation` is set.
    pub fn cancellation(mut self, cancellation: &Cancellation) -> Self {
        self.checker.cancel = Arc::clone(&cancellation.0);
        self
    }

    /// Calls `report` about ten times a second with the figures so far.
    pub fn on_progress(mut self, report: impl Fn(&Stats) + Send + Sync + 'static) -> Self {
        self.checker.progress = Some(Arc::new(move |stats| report(&Stats::of(stats))));
        self
    }
}
