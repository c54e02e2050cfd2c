//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use tacheck::{Options, SearchOrder, TraceKind};

pub(crate) const PURPOSE: &str =
    "verifies real-time systems: UPPAAL (.xml, .xta, .ta), TChecker (.tck) and BIP (.bip) models";

pub(crate) const EXAMPLES: &str = "  \
  tacheck model.xml                       check the queries saved in the model
  tacheck model.xml --deadlock            look for a deadlock, and explain it
  tacheck model.xml queries.q             check the queries of a file
  tacheck model.xml -q 'E<> Train.Cross'  check one query
  tacheck model.tck --reach cs1,cs2       look for a state with both labels
  tacheck model.xml --report model.html   save a page on which to step through the traces
  tacheck lint model.xml                  type-check, and warn of likely mistakes";

pub(crate) const EXIT_CODES: &str =
    "  0 satisfied   1 violated   2 bad input   3 inconclusive or unsupported   4 the model faulted";

#[derive(Parser)]
#[command(name = "tacheck", version, max_term_width = 100)]
#[command(about = format!("tacheck {PURPOSE}.\n\nExamples:\n{EXAMPLES}"))]
#[command(after_help = format!("Exit codes (the largest, with several queries):\n{EXIT_CODES}"))]
#[command(arg_required_else_help = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
#[command(override_usage = "tacheck [OPTIONS] <MODEL> [QUERIES]\n       tacheck <COMMAND> [OPTIONS] ...")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    #[command(flatten)]
    pub(crate) check: Check,

    #[command(flatten)]
    pub(crate) bip: crate::bip::Bip,

    #[command(flatten)]
    pub(crate) processes: crate::team::Processes,

    /// Print one JSON object and nothing else
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,

    /// Give up after this long, counting the whole command
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub(crate) time_limit: Option<Duration>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Load and type-check a model, and warn of likely mistakes and of faults in its saved queries
    Lint {
        /// The model
        model: PathBuf,
    },
    /// Check a model, or a folder of them, against UPPAAL's answers
    Compare(crate::compare::Compare),
    /// Check the evidence that --certificate has saved
    Certify(crate::evidence::Certify),
    /// Step through a model, take random steps, or replay a trace
    Simulate(crate::simulate::Simulate),
    /// Write a model for UPPAAL or as an .aut file, or draw it with Graphviz
    Export(crate::export::Export),
    /// Compare, reduce, check or derive tests from .aut files and models
    Lts(crate::lts::LtsArguments),
    /// Solve a Boolean equation system
    #[command(subcommand)]
    Bes(crate::lts::BesCommand),
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page; read it with `tacheck man | man -l -`
    Man,
}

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
    pub(crate) reductions: crate::reductions::Reductions,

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
    pub(crate) trace_file: crate::trace_file::TraceFile,

    #[command(flatten)]
    pub(crate) evidence: crate::evidence::Wishes,

    #[command(flatten)]
    pub(crate) compose: crate::compose::Compose,

    /// Give up when the stored states take this much, such as 500M or 8G [default: two thirds of what is free]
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

impl Arguments {
    /// Those of this process. Exits on bad usage.
    pub(crate) fn read() -> Self {
        let arguments = Self::parse();
        if arguments.command.is_some() && arguments.check != Check::default() {
            Self::command()
                .error(ErrorKind::ArgumentConflict, "this command takes no questions or search options")
                .exit();
        }
        arguments
    }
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

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 60 or 0.5")
}

pub(crate) fn bytes(text: &str) -> Result<usize, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.ok().and_then(|size| size.try_into().ok()).ok_or("expected a size, such as 500M or 8G")
}
