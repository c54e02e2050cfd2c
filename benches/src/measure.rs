//! Timing whole processes, and writing the figures into the manual.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use wait4::Wait4;

/// One run of a whole process.
pub struct Measured {
    /// The wall time.
    pub seconds: f64,
    /// The greatest resident size.
    pub peak_bytes: u64,
    /// What it wrote to standard output.
    pub output: String,
}

impl Measured {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Result<Self> {
        let start = Instant::now();
        let mut child =
            command.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot run {command:?}"))?;
        let mut output = String::new();
        child.stdout.take().context("no output")?.read_to_string(&mut output)?;
        let peak_bytes = child.wait4()?.rusage.maxrss;
        Ok(Self { seconds: start.elapsed().as_secs_f64(), peak_bytes, output })
    }

    /// The greatest resident size in MiB.
    pub fn mebibytes(&self) -> f64 {
        self.peak_bytes as f64 / f64::from(1 << 20)
    }
}

/// Puts `table` between the comments `<!-- name -->` and `<!-- /name -->` of a page in `docs`.
pub fn publish(page: &str, name: &str, table: &str) -> Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let (path, open, close) = (docs.join(page), format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let text = std::fs::read_to_string(&path)?;
    let (before, rest) = text.split_once(&open).with_context(|| format!("{page} lacks {open}"))?;
    let (_, after) = rest.split_once(&close).with_context(|| format!("{page} lacks {close}"))?;
    let mut file = tempfile::NamedTempFile::new_in(&docs)?;
    file.write_all([before, &open, table, &close, after].concat().as_bytes())?;
    file.as_file().set_permissions(std::fs::metadata(&path)?.permissions())?;
    file.persist(path)?;
    Ok(())
}
