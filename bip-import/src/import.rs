//! The stages from text to a network.

use std::path::{Path, PathBuf};

use ta_model::{Diagnostic, Network, Severity, Source};

use crate::ir::{Component, Library};
use crate::problem::Problem;
use crate::{check, lower, packages};

/// No more than this many problems are reported at a time.
const MAX_PROBLEMS: usize = 20;

/// What a BIP file leaves to be said outside it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) root: Option<String>,
    pub(crate) search_path: Vec<PathBuf>,
}

impl Options {
    /// The root is taken from the file, and packages from the folder where its package name begins.
    pub fn new() -> Self {
        Self::default()
    }

    /// The component to check, such as `Top` or `Ring(3)`. Without it that is the one that a BIP1
    /// file names, or else the only compound type of the file that no other contains.
    pub fn root(self, root: impl Into<String>) -> Self {
        Self { root: Some(root.into()), ..self }
    }

    /// Adds a folder in which `use a.b` looks for `a/b.bip`, before the default one.
    pub fn search(mut self, folder: impl Into<PathBuf>) -> Self {
        self.search_path.push(folder.into());
        self
    }
}

/// A model that has been read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Import {
    /// Its processes are the atoms, named by their paths from the root.
    pub network: Network,
    /// What one unit of the network's time is, such as `1 second`, if there are clocks.
    pub time_unit: Option<String>,
    /// What may not mean what its author thinks.
    pub warnings: Vec<Diagnostic>,
}

/// A file that is well formed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// The network, if the file has a root and that can be checked.
    pub network: Option<Network>,
    /// As in [`Import::time_unit`].
    pub time_unit: Option<String>,
    /// What may not mean what its author thinks, and what keeps the root from being checked.
    pub warnings: Vec<Diagnostic>,
}

/// Reads `text` as if it were `file`, and the packages that it uses from the file system.
pub fn read(file: impl AsRef<Path>, text: &str, options: &Options) -> Result<Import, Vec<Diagnostic>> {
    let checked = Checked::new(file.as_ref(), text, options)?;
    let root = checked.root.as_ref().map_err(|none| vec![none.clone()])?;
    let (network, time_unit) = checked.lower(root).map_err(|problem| vec![problem])?;
    Ok(Import { network, time_unit, warnings: checked.warnings })
}

/// Like [`read`], but a library without a root passes, and so does a model that cannot be checked.
pub fn lint(file: impl AsRef<Path>, text: &str, options: &Options) -> Result<Lint, Vec<Diagnostic>> {
    let checked = Checked::new(file.as_ref(), text, options)?;
    let lowered = checked.root.as_ref().ok().map(|root| checked.lower(root)).transpose();
    let mut warnings = checked.warnings;
    let (network, time_unit) = match lowered {
        Ok(lowered) => lowered.unzip(),
        Err(mut obstacle) if obstacle.severity == Severity::Unsupported => {
            obstacle.severity = Severity::Warning;
            warnings.push(obstacle);
            (None, None)
        }
        Err(error) => return Err(vec![error]),
    };
    Ok(Lint { network, time_unit: time_unit.flatten(), warnings })
}

struct Checked {
    sources: Vec<Source>,
    library: Library,
    /// Or why there is none.
    root: Result<Component, Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Checked {
    fn new(file: &Path, text: &str, options: &Options) -> Result<Self, Vec<Diagnostic>> {
        let mut sources = Vec::new();
        let program = packages::load(file, text, options, &mut sources);
        let locate = |problems: Vec<Problem>| -> Vec<_> {
            problems.into_iter().take(MAX_PROBLEMS).map(|problem| problem.locate(&sources)).collect()
        };
        let checked = check::program(&program.map_err(|problem| locate(vec![problem]))?).map_err(locate)?;
        let root = checked.root.map_err(|problem| problem.locate(&sources));
        Ok(Self { library: checked.library, root, warnings: locate(checked.warnings), sources })
    }

    fn lower(&self, root: &Component) -> Result<(Network, Option<String>), Diagnostic> {
        lower::network(&self.library, root, &self.sources).map_err(|problem| problem.locate(&self.sources))
    }
}
