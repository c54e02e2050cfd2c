//! The options of a distributed run, and the plan that they make.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::Args;
use tacheck::cluster::{Plan, Team};

const SECRET_VARIABLE: &str = "TACHECK_SECRET";
const SECRET_FILE: &str = ".tacheck-secret";

#[derive(Args)]
pub(crate) struct Processes {
    /// Share the work among N processes on this machine
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), conflicts_with_all = ["hosts", "slurm"], help_heading = HEADING)]
    pub(super) processes: Option<u16>,

    /// Share it among these; start the same command on each
    #[arg(long, global = true, value_name = "HOST:PORT,...", value_delimiter = ',', requires = "rank", conflicts_with = "slurm", help_heading = HEADING)]
    hosts: Vec<String>,

    /// This process's place in --hosts, from 0; rank 0 prints the answer
    #[arg(long, global = true, value_name = "I", requires = "hosts", help_heading = HEADING)]
    rank: Option<usize>,

    /// Share it among the tasks that srun starts
    #[arg(long, global = true, help_heading = HEADING)]
    slurm: bool,

    /// With --slurm, the port of rank 0 [default: chosen from the job's number]
    #[arg(long, global = true, requires = "slurm", help_heading = HEADING)]
    port: Option<u16>,

    /// The secret that all hosts know [default: $TACHECK_SECRET, else ~/.tacheck-secret, made if missing]
    #[arg(long, global = true, value_name = "FILE", help_heading = HEADING)]
    secret_file: Option<PathBuf>,

    /// Give up on a process that is absent or silent for this long
    #[arg(long, global = true, value_name = "SECONDS", default_value = "30", value_parser = crate::arguments::seconds, help_heading = HEADING)]
    pub(super) peer_timeout: Duration,

    /// Set once the processes have met.
    #[arg(skip)]
    pub(crate) team: Option<Team>,
}

const HEADING: &str = "Several processes";

impl Processes {
    pub(super) fn are_wanted(&self) -> bool {
        self.processes.is_some() || self.slurm || self.rank.is_some()
    }

    /// `None` for the first of `--processes`, which has yet to start the others.
    pub(super) fn plan(&self) -> Result<Option<Plan>, String> {
        let plan = match self.rank {
            _ if self.processes.is_some() => return Ok(Plan::from_parent()),
            Some(rank) => Plan::new(self.hosts.clone(), rank, self.secret()?.trim_ascii()),
            None => Plan::from_slurm(self.port, self.secret()?.trim_ascii()),
        };
        Ok(Some(plan.map_err(|error| error.to_string())?.timeout(self.peer_timeout)))
    }

    fn secret(&self) -> Result<Vec<u8>, String> {
        let (path, contents) = match (&self.secret_file, env::var_os(SECRET_VARIABLE)) {
            (Some(path), _) => (path.clone(), fs::read(path)),
            (None, Some(secret)) => return Ok(secret.into_encoded_bytes()),
            (None, None) => {
                let home = env::home_dir().ok_or("there is no home folder; give --secret-file")?;
                (home.join(SECRET_FILE), read_or_make(&home))
            }
        };
        contents.map_err(|error| format!("cannot read the secret in {}: {error}", path.display()))
    }
}

/// Only its owner can read the file. Of processes that make it at once, one wins and all read that one's.
fn read_or_make(home: &Path) -> io::Result<Vec<u8>> {
    let path = home.join(SECRET_FILE);
    if !path.exists() {
        let mut draft = tempfile::NamedTempFile::new_in(home)?;
        writeln!(draft, "{}", Plan::new_secret().map_err(io::Error::other)?)?;
        match draft.persist_noclobber(&path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => return Err(failure.error),
            _ => {}
        }
    }
    fs::read(path)
}
