//! Runs the verifyta that the user names. No shell is involved, so no name needs quoting.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tacheck::model::{Diagnostic, Severity};

use super::error;

const POLL: Duration = Duration::from_millis(10);

pub(super) struct Output {
    pub(super) bytes: Vec<u8>,
    /// Why it may not have answered every query.
    pub(super) complaint: Option<Diagnostic>,
}

pub(super) fn run(
    program: &Path,
    model: &Path,
    queries: Option<&Path>,
    deadline: Option<Instant>,
) -> Result<Output, Diagnostic> {
    let mut command = Command::new(program);
    // With `./` before it, no file name passes for a flag.
    let files = [model].into_iter().chain(queries).map(|file| Path::new(".").join(file));
    command.arg("-u").args(files).env_remove("UPPAAL_COMPILE_ONLY").stdin(Stdio::null());
    let (status, [bytes, errors]) = capture(&mut command, deadline)
        .map_err(|cause| error(format!("cannot run {}: {cause}", program.display())))?;

    let first_error = String::from_utf8_lossy(&errors).lines().next().map(|line| format!(": {line}"));
    let trouble = match status {
        None => Some("was stopped at the time limit".to_owned()),
        Some(status) if status.success() => None,
        Some(status) => Some(format!("failed ({status}){}", first_error.unwrap_or_default())),
    };
    let complain = |trouble| format!("on {}, {} {trouble}", model.display(), program.display());
    Ok(Output {
        bytes,
        complaint: trouble.map(|trouble| Diagnostic::new(Severity::Warning, complain(trouble))),
    })
}

/// Both streams go to files. A pipe would keep us waiting for the children of a wrapper script.
fn capture(
    command: &mut Command,
    deadline: Option<Instant>,
) -> io::Result<(Option<ExitStatus>, [Vec<u8>; 2])> {
    let (out, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let child = command.stdout(out.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    Ok((wait(child, deadline)?, [contents(out)?, contents(errors)?]))
}

/// There is no status if the child had to be stopped.
fn wait(mut child: Child, deadline: Option<Instant>) -> io::Result<Option<ExitStatus>> {
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}
