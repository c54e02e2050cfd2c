//! The questions and options of a check.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tacheck::{Options, SearchOrder, TraceKind};

use crate::arguments::bytes;

#[derive(Args, Default, PartialEq)]
pub(crate) struct Check {
    /// The model, whose extension gives the format, or a .toml project file
    #[arg(required = true)]
    pub(crate) model: Option<PathBuf>,

    /// A file of queries, one to a line
    pub(crate) queries: Option<PathBuf>,

    /// Check `A[] not deadlock`
    #[arg(long, help_heading = QUESTIONS)]
    pub(crate) deadlock: bool,

    /// Check a query in UPPAAL's syntax; may be repeated
    #[arg(short, long, help_heading = QUESTIONS)]
    pub(crate) query: Vec<String>,

    /// Check that some state carries all these labels, such as a,b
    #[arg(long, value_name = "LABELS", help_heading = QUESTIONS)]
    pub(crate) reach: Vec<String>,

    /// Check that some run visits such a state infinitely often
    #[arg(long, value_name = "LABELS", help_heading = QUESTIONS)]
    pub(crate) cycle: Vec<String>,

    /// For liveness, count only runs on which time diverges
    #[arg(long, help_heading = "Search")]
    non_zeno: bool,

    /// How to decide
    #[arg(long, value_enum, default_value_t, help_heading = "Search")]
    pub(crate) engine: Engine,

    /// The order in which states are explored
    #[arg(long, value_enum, value_name = "ORDER", default_value_t, help_heading = "Search")]
    search: Order,

    /// The seed of the random order
    #[arg(long, value_name = "N", default_value_t, help_heading = "Search")]
    seed: u64,

    /// The most threads to use [default: the cores available]
    #[arg(long, value_name = "N", help_heading = "Search")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub(crate) reductions: crate::check::reductions::Reductions,

    /// Store zones as minimal graphs: less memory, more time
    #[arg(long, help_heading = "Search")]
    compact: bool,

    /// Say what each reduction did, or what prevented it
    #[arg(short, long, help_heading = "Output")]
    pub(crate) verbose: bool,

    /// Which witness or counterexample to give
    #[arg(long, value_enum, value_name = "KIND", default_value_t, help_heading = "Output")]
    trace: Trace,

    #[command(flatten)]
    pub(crate) trace_file: crate::check::trace_file::TraceFile,

    #[command(flatten)]
    pub(crate) evidence: crate::evidence::Wishes,

    #[command(flatten)]
    pub(crate) compose: crate::check::compose::Compose,

    /// Give up when the search takes about this much, such as 500M or 8G [default: two thirds of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Limits")]
    pub(crate) memory_limit: Option<usize>,
}

const QUESTIONS: &str = "Questions (instead of the saved queries)";

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Engine {
    #[default]
    Auto,
    Zones,
    Compositional,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Order {
    #[default]
    Auto,
    BreadthFirst,
    DepthFirst,
    RandomDepthFirst,
    RandomWalk,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Trace {
    #[default]
    Some,
    Shortest,
    Fastest,
    None,
}

impl Check {
    pub(crate) fn uses_saved_queries(&self) -> bool {
        let asked = [&self.query, &self.reach, &self.cycle].iter().any(|list| !list.is_empty());
        !asked && !self.deadlock && self.queries.is_none()
    }

    /// `options` with the settings of the search added.
    pub(crate) fn configure(&self, options: Options) -> Options {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        options
            .trace(match self.trace {
                Trace::Some => TraceKind::Some,
                Trace::Shortest => TraceKind::Shortest,
                Trace::Fastest => TraceKind::Fastest,
                Trace::None => TraceKind::None,
            })
            .search(match self.search {
                Order::Auto => SearchOrder::Auto,
                Order::BreadthFirst => SearchOrder::BreadthFirst,
                Order::DepthFirst => SearchOrder::DepthFirst,
                Order::RandomDepthFirst => SearchOrder::RandomDepthFirst,
                Order::RandomWalk => SearchOrder::RandomWalk,
            })
            .seed(self.seed)
            .threads(threads.map_or(1, NonZeroUsize::get))
            .compact_zones(self.compact)
            .non_zeno(self.non_zeno)
            .memory_limit(self.memory_limit.unwrap_or_else(crate::shared::memory::default_limit))
    }
}
