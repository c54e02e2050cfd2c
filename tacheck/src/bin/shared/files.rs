//! Finding query files, and writing files.

use std::fs::File;
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tacheck::model::{Diagnostic, Severity};
use tacheck::{Error, Model, WrittenQuery};

/// The queries that verifyta takes, and their file if they have one: those of `named`, else those
/// saved in the model, else those of the `.q` file that has the model's name.
pub(crate) fn verifyta_queries(
    model: &Model,
    path: &Path,
    named: Option<&Path>,
) -> Result<(Vec<WrittenQuery>, Option<PathBuf>), Error> {
    let file = match named {
        Some(file) => file.to_owned(),
        None => {
            let (saved, beside) = (model.written_queries(None)?, path.with_extension("q"));
            if !saved.is_empty() || !beside.is_file() {
                return Ok((saved, None));
            }
            beside
        }
    };
    Ok((model.written_queries(Some(&file))?, Some(file)))
}

/// Gives `path` all that `fill` writes, or leaves it as it was.
pub(crate) fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let write = || {
        // Renaming over a link, a pipe or a device would replace it.
        if path.exists() && !path.is_file() {
            return filled(File::create(path)?, fill).map(drop);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        filled(AtomicWriteFile::open(target)?, fill)?.commit()
    };
    write().map_err(|error| {
        Diagnostic::new(Severity::Error, format!("cannot write {}: {error}", path.display()))
    })
}

fn filled<W: Write>(file: W, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<W> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    out.into_inner().map_err(IntoInnerError::into_error)
}
