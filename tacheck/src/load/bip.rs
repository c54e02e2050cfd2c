//! BIP models, whose root and packages lie outside their files.

use std::path::Path;

use bip_import::{Lint, Options};
use ta_model::Diagnostic;

use crate::error::complaint;
use crate::load::input::{self, Format};
use crate::{Error, Model};

impl Model {
    /// Reads a `.bip` file with a given root or search path. [`load`](Self::load) takes the defaults.
    pub fn load_bip(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        read(path.as_ref(), |file, text| Self::from_bip(file, text, options))
    }

    pub(crate) fn from_bip(file: &Path, text: &str, options: &Options) -> Result<Self, Vec<Diagnostic>> {
        let import = bip_import::read(file, text, options)?;
        let mut model = Self::from(import.network);
        (model.format, model.warnings, model.time_unit) =
            (Some(Format::Bip), import.warnings, import.time_unit);
        Ok(model)
    }
}

/// Type-checks a `.bip` file, which may be a library without a root, or call external code.
pub fn lint_bip(path: impl AsRef<Path>, options: &Options) -> Result<Lint, Error> {
    read(path.as_ref(), |file, text| bip_import::lint(file, text, options))
}

fn read<T>(path: &Path, import: impl FnOnce(&Path, &str) -> Result<T, Vec<Diagnostic>>) -> Result<T, Error> {
    let name = path.display().to_string();
    if Format::of(&name) != Some(Format::Bip) {
        return Err(complaint(format!("{name} is no BIP model, so it has no root and no packages")).into());
    }
    let bytes = input::read(path)?;
    import(path, &input::decode(&bytes)).map_err(|faults| Error::about_file(&name, &bytes, faults))
}
