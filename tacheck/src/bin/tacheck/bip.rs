//! The options that only BIP models need.

use std::path::{Path, PathBuf};

use clap::Args;
use tacheck::{BipOptions, Error, Model};

#[derive(Args, Clone)]
pub(crate) struct Bip {
    /// The component to check, such as Top or 'Ring(3)' [default: the only outermost compound]
    #[arg(long, global = true, value_name = "COMPONENT", help_heading = "BIP")]
    root: Option<String>,

    /// A folder in which `use` looks for packages; may be repeated
    #[arg(short = 'I', long, global = true, value_name = "FOLDER", help_heading = "BIP")]
    package_path: Vec<PathBuf>,
}

impl Bip {
    /// Adds what a project file says. The command line goes first.
    pub(crate) fn fill_in(&mut self, root: Option<String>, package_path: impl Iterator<Item = PathBuf>) {
        self.root = self.root.take().or(root);
        self.package_path.extend(package_path);
    }

    pub(crate) fn load(&self, path: &Path) -> Result<Model, Error> {
        self.options(path).map_or_else(|| Model::load(path), |options| Model::load_bip(path, &options))
    }

    /// How to read `model`, if its name or these options say that it is BIP.
    pub(crate) fn options(&self, model: &Path) -> Option<BipOptions> {
        let is_bip = model.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bip"));
        let options = self.package_path.iter().fold(BipOptions::new(), BipOptions::search);
        let options = self.root.iter().fold(options, BipOptions::root);
        (is_bip || self.root.is_some() || !self.package_path.is_empty()).then_some(options)
    }
}
