//! The options of the compositional engine, from the command line and from a project file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Deserialize;
use tacheck::bes::file::{self, Kind};
use tacheck::model::{Diagnostic, Severity, Source};
use tacheck::{Error, Model, Options};
use toml::Spanned;

use crate::check::{Check, Engine};
use crate::job::Job;

const HEADING: &str = "Compositional proofs (each implies --engine compositional)";
const PROJECT_FORMAT: u32 = 1;

/// Of a project file, and of a file of increments.
const MAX_PROJECT_MEBIBYTES: u64 = 1;
const MAX_INCREMENTS_MEBIBYTES: u64 = 16;

#[derive(Args, Clone, Default, PartialEq)]
pub(crate) struct Compose {
    /// How the invariants of the interactions are found [default: refine]
    #[arg(long, value_enum, help_heading = HEADING)]
    method: Option<Method>,

    /// For ipm and ifp: a file with the components of one increment on each line [default: automatic]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    increments: Option<PathBuf>,

    /// Take a predicate to hold always, or 'Type: this.x > 0' of each instance; may be repeated
    #[arg(long, value_name = "PREDICATE", help_heading = HEADING)]
    assume: Vec<String>,

    /// Print the invariants that carried a proof
    #[arg(long, help_heading = HEADING)]
    invariants: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    /// Linear invariants, and traps as they are needed
    Refine,
    /// Every minimal trap
    Enum,
    /// Positive mapping
    Pm,
    /// Fixed point
    Fp,
    /// Incremental positive mapping
    Ipm,
    /// Incremental fixed point
    Ifp,
}

/// A project file. Its paths start from its own folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Project {
    format: Spanned<u32>,
    model: PathBuf,
    root: Option<String>,
    #[serde(default)]
    package_path: Vec<PathBuf>,
    method: Option<Method>,
    increments: Option<PathBuf>,
    #[serde(default)]
    assume: Vec<String>,
}

/// Loads the model of a check, which a project file may name, and sets up its engine.
pub(crate) fn prepare(job: &Job, check: &Check, options: Options) -> Result<(Model, Options), Error> {
    let (mut job, mut compose) = (job.clone(), check.compose.clone());
    let mut path = check.model.clone().unwrap_or_default();
    if Kind::of(&path) == Some(Kind::Project) {
        let (project, folder) = (Project::read(&path)?, path.with_file_name(""));
        job.bip.fill_in(project.root, project.package_path.iter().map(|own| folder.join(own)));
        compose.method = compose.method.or(project.method);
        compose.increments = compose.increments.or(project.increments.map(|own| folder.join(own)));
        compose.assume.splice(..0, project.assume);
        path = folder.join(project.model);
    }
    let engine = match check.engine {
        Engine::Zones if check.compose != Compose::default() => {
            return Err(error(
                "--method, --increments, --assume and --invariants are not for --engine zones",
            )
            .into());
        }
        Engine::Zones => tacheck::Engine::Zones,
        Engine::Auto if compose == Compose::default() => tacheck::Engine::Auto,
        Engine::Auto | Engine::Compositional => tacheck::Engine::Compositional,
    };
    if engine == tacheck::Engine::Compositional && job.team.is_some() {
        return Err(error("processes cannot share a compositional proof").into());
    }
    let model = job.load(&path)?;
    let options = compose.configure(&model, options.engine(engine))?;
    Ok((model, options))
}

impl Compose {
    fn configure(&self, model: &Model, mut options: Options) -> Result<Options, Error> {
        let method = match self.method {
            None if self.increments.is_some() => tacheck::Method::IncrementalPositiveMapping,
            Some(Method::Ipm) => tacheck::Method::IncrementalPositiveMapping,
            Some(Method::Ifp) => tacheck::Method::IncrementalFixedPoint,
            _ if self.increments.is_some() => {
                return Err(error("only the methods ipm and ifp take increments").into());
            }
            None | Some(Method::Refine) => tacheck::Method::Refinement,
            Some(Method::Enum) => tacheck::Method::Enumeration,
            Some(Method::Pm) => tacheck::Method::PositiveMapping,
            Some(Method::Fp) => tacheck::Method::FixedPoint,
        };
        for text in &self.assume {
            options = options.assume(model.assumption(text)?);
        }
        if let Some(path) = &self.increments {
            let file = read(path, Kind::Increments, MAX_INCREMENTS_MEBIBYTES)?;
            options = with_increments(&file, model, options)
                .map_err(|error| mistaken(&file, Kind::Increments).unwrap_or(error))?;
        }
        Ok(options.method(method).list_invariants(self.invariants))
    }
}

/// Names stand between blanks, and `#` begins a comment.
fn with_increments(file: &Source, model: &Model, options: Options) -> Result<Options, Diagnostic> {
    if file.text().trim().is_empty() {
        return Err(error("there are no increments"));
    }
    let mut is_taken = vec![false; model.network().processes().len()];
    let lines = file.text().lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    let names = lines.enumerate().flat_map(|(line, names)| names.map(move |name| (line, name)));
    // Each name takes a process, so one of so many is sure to be refused.
    let (lines, names): (Vec<_>, Vec<_>) = names.take(is_taken.len() + 1).unzip();
    let mut found = names.iter().zip(model.components(&names));
    lines.chunk_by(PartialEq::eq).try_fold(options, |options, line| {
        let mut increment = Vec::new();
        for (name, processes) in found.by_ref().take(line.len()) {
            let start = name.as_ptr().addr() - file.text().as_ptr().addr();
            let refuse =
                |why: &str| Err(error_at(file, start..start + name.len(), format!("`{name:.200}` {why}")));
            if processes.is_empty() {
                return refuse("is no component of the model");
            }
            if processes.iter().any(|process| std::mem::replace(&mut is_taken[process.index()], true)) {
                return refuse("is already in an increment");
            }
            increment.extend(processes);
        }
        Ok(options.increment(increment))
    })
}

impl Project {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = read(path, Kind::Project, MAX_PROJECT_MEBIBYTES)?;
        let project: Self = toml::from_str(file.text()).map_err(|fault| {
            let span = fault.span().unwrap_or_default();
            mistaken(&file, Kind::Project)
                .unwrap_or_else(|| error_at(&file, span, fault.message().to_owned()))
        })?;
        if *project.format.get_ref() != PROJECT_FORMAT {
            let message = format!("this tacheck reads only project files of format {PROJECT_FORMAT}");
            return Err(error_at(&file, project.format.span(), message));
        }
        Ok(project)
    }
}

fn read(path: &Path, kind: Kind, mebibytes: u64) -> Result<Source, Diagnostic> {
    let name = path.display().to_string();
    let text =
        file::read(path, kind, mebibytes).map_err(|cause| error(format!("cannot read {name}: {cause}")))?;
    Ok(Source::new(name, text))
}

/// Says what a file is, if it is plainly not of the expected kind.
fn mistaken(file: &Source, expected: Kind) -> Option<Diagnostic> {
    expected.mistaken(file.name(), file.text()).map(|message| error_at(file, 0..0, message))
}

fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Error, message)
}

fn error_at(file: &Source, bytes: Range<usize>, message: String) -> Diagnostic {
    error(message).at(file.position(bytes))
}
