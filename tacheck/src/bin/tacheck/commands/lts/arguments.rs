//! The command lines of `lts` and `bes`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use tacheck::lts::{Goal, Relation};

#[derive(Args)]
pub(crate) struct LtsArguments {
    #[command(subcommand)]
    pub(super) tool: Tool,

    #[command(flatten)]
    pub(crate) input: Input,
}

/// How files and models become transition systems.
#[derive(Args, Default)]
#[command(next_help_heading = "Input")]
pub(crate) struct Input {
    /// A name of the internal action; may be repeated [default: i and tau]
    #[arg(long, global = true, value_name = "NAME")]
    pub(super) internal: Vec<String>,

    /// Rename the actions that match a basic regular expression; \1 in NAME is its first group
    #[arg(long, global = true, num_args = 2, value_names = ["PATTERN", "NAME"])]
    pub(super) rename: Vec<String>,

    /// Make the actions that match internal, after renaming
    #[arg(long, global = true, value_name = "PATTERN")]
    pub(super) hide: Vec<String>,

    /// Give up when the command takes this much memory [default: two thirds of what is free]
    #[arg(id = "lts-memory-limit", long = "memory-limit", global = true, value_name = "SIZE", value_parser = crate::arguments::bytes, help_heading = "Limits")]
    memory_limit: Option<usize>,
}

impl LtsArguments {
    pub(crate) fn memory_limit_mut(&mut self) -> &mut Option<usize> {
        &mut self.input.memory_limit
    }
}

impl BesCommand {
    pub(crate) fn memory_limit_mut(&mut self) -> &mut Option<usize> {
        let Self::Solve { memory_limit, .. } = self;
        memory_limit
    }
}

impl Input {
    pub(crate) fn memory_limit(&self) -> usize {
        self.memory_limit.unwrap_or_else(crate::shared::memory::default_limit)
    }
}

#[derive(Subcommand)]
pub(super) enum Tool {
    /// Count states and transitions, and look for deadlock, livelock and nondeterminism
    Info {
        /// An .aut file or a model
        file: PathBuf,
    },
    /// Write a smaller equivalent system
    Reduce {
        /// An .aut file or a model
        file: PathBuf,
        /// What is kept
        #[arg(long)]
        relation: Reduction,
        /// The .aut file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Decide whether two systems are equivalent
    Compare {
        /// An .aut file or a model
        left: PathBuf,
        /// Another
        right: PathBuf,
        /// The equivalence
        #[arg(long)]
        relation: RelationName,
        /// Ask only whether the right system can match the left one
        #[arg(long)]
        preorder: bool,
    },
    /// Check a formula of the regular alternation-free mu-calculus
    Check {
        /// An .aut file or a model
        file: PathBuf,
        /// An .mcl or .mcf file
        formula: PathBuf,
        /// Write the witness or counterexample as an .aut file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Derive an ioco test case
    Testgen {
        /// An .aut file, or a model without clocks
        specification: PathBuf,
        /// An .aut file with ACCEPT and REFUSE states
        purpose: PathBuf,
        /// Says which actions are inputs [default: those with a ? before any !]
        #[arg(long, value_name = "FILE")]
        io: Option<PathBuf>,
        /// Write the complete test graph and not one controllable test
        #[arg(long)]
        complete: bool,
        /// The .aut file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(Subcommand)]
pub(crate) enum BesCommand {
    /// Find the value of a variable
    Solve {
        /// A .bes file
        file: PathBuf,
        /// The number of the variable
        #[arg(long, value_name = "N", default_value_t)]
        variable: u32,
        /// The number of its block
        #[arg(long, value_name = "N", default_value_t)]
        block: u32,
        /// Write the equations that prove the value as a .bes file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Give up when the command takes this much memory [default: two thirds of what is free]
        #[arg(long, value_name = "SIZE", value_parser = crate::arguments::bytes, help_heading = "Limits")]
        memory_limit: Option<usize>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Reduction {
    Strong,
    Branching,
    Confluence,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum RelationName {
    Strong,
    Branching,
    Weak,
    Taustar,
    Safety,
    Simulation,
    Trace,
    WeakTrace,
}

impl RelationName {
    pub(super) fn goal(self, is_preorder: bool) -> Goal {
        let relation = match self {
            Self::Strong => Relation::Strong,
            Self::Branching => Relation::Branching,
            Self::Weak => Relation::Weak,
            Self::Taustar => Relation::TauStar,
            Self::Safety => Relation::Safety,
            Self::Simulation => Relation::Simulation,
            Self::Trace => Relation::Trace,
            Self::WeakTrace => Relation::WeakTrace,
        };
        if is_preorder { relation.preorder() } else { relation.equivalence() }
    }
}

impl Tool {
    /// Whether it works through the solver, which processes can share.
    pub(super) fn can_be_shared(&self) -> bool {
        !matches!(
            self,
            Self::Info { .. } | Self::Reduce { relation: Reduction::Strong | Reduction::Branching, .. }
        )
    }

    /// The heading of the result.
    pub(super) fn question(&self) -> String {
        match self {
            Self::Info { file } | Self::Reduce { file, .. } => file.display().to_string(),
            Self::Compare { left, right, relation, preorder } => {
                let relation = relation.to_possible_value().unwrap_or_default();
                let claim = if *preorder { "is below" } else { "is equivalent to" };
                format!("{} {claim} {} ({})", left.display(), right.display(), relation.get_name())
            }
            Self::Check { file, formula, .. } => {
                format!("{} satisfies {}", file.display(), formula.display())
            }
            Self::Testgen { specification, purpose, .. } => {
                format!("{} has a test for {}", specification.display(), purpose.display())
            }
        }
    }
}
