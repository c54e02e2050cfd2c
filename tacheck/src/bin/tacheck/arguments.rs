//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::check::Check;

pub(crate) const PURPOSE: &str =
    "verifies real-time systems: UPPAAL (.xml, .xta, .ta), TChecker (.tck) and BIP (.bip) models";

pub(crate) const USAGES: [&str; 2] =
    ["tacheck [OPTIONS] <MODEL> [QUERIES]", "tacheck <COMMAND> [OPTIONS] ..."];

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
#[command(override_usage = USAGES.join("\n       "))]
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
    Compare(crate::commands::compare::Compare),
    /// Check the evidence that --certificate has saved
    Certify(crate::evidence::Certify),
    /// Step through a model, take random steps, or replay a trace
    Simulate(crate::commands::simulate::Simulate),
    /// Write a model for UPPAAL or as an .aut file, or draw it with Graphviz
    Export(crate::commands::export::Export),
    /// Compare, reduce, check or derive tests from .aut files and models
    Lts(crate::commands::lts::LtsArguments),
    /// Solve a Boolean equation system
    #[command(subcommand)]
    Bes(crate::commands::lts::BesCommand),
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page; read it with `tacheck man | man -l -`
    Man,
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

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 60 or 0.5")
}

pub(crate) fn bytes(text: &str) -> Result<usize, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.ok().and_then(|size| size.try_into().ok()).ok_or("expected a size, such as 500M or 8G")
}
