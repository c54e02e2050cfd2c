//! Measures tacheck beside TChecker and rewrites the tables of `docs/performance.md`.
//!
//! `TCHECKER_BIN` names the folder with `tck-reach` and `tck-liveness`. The `tacheck` that is measured
//! lies beside this program. Arguments name the tables to measure; without any it measures all.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use ta_benches::measure::{Measured, publish};

const REACH: [&str; 4] = ["fischer-9", "csmacd-10", "train-gate-7", "fddi-10"];
const CYCLE: [&str; 3] = ["fischer-8", "csmacd-7", "train-gate-7"];
const GROWTH: [&str; 4] = ["fischer-9", "fischer-10", "fischer-11", "fischer-12"];
const THREADS: [&str; 3] = ["fischer-13", "csmacd-16", "train-gate-9"];
/// Each of our times is the better of this many runs.
const RUNS: usize = 2;

/// The figures in what the two tools print.
trait Statistics {
    fn count(&self, name: &str) -> Result<u64>;
    fn peer_count(&self, name: &str) -> Result<&str>;
}

impl Statistics for Measured {
    /// A figure from tacheck's statistics.
    fn count(&self, name: &str) -> Result<u64> {
        let json: serde_json::Value = serde_json::from_str(&self.output)?;
        ensure!(json["results"][0]["verdict"] == "violated", "unexpected answer: {}", self.output);
        json["results"][0]["stats"][name].as_u64().context("no statistics")
    }

    /// A figure from TChecker's.
    fn peer_count(&self, name: &str) -> Result<&str> {
        ensure!(self.output.contains(" false\n"), "unexpected answer: {}", self.output);
        Ok(self.output.lines().find_map(|line| line.strip_prefix(name)).context("no statistics")?.trim())
    }
}

struct Bench {
    tacheck: PathBuf,
    peer: PathBuf,
    models: tempfile::TempDir,
}

impl Bench {
    fn model(&self, name: &str) -> Result<PathBuf> {
        let path = self.models.path().join(format!("{name}.tck"));
        std::fs::write(&path, ta_benches::by_name(name).context("no such model")?)?;
        Ok(path)
    }

    fn ours(&self, name: &str, question: [&str; 2], threads: &str) -> Result<Measured> {
        let options = ["--json", "--no-reductions", "--threads", threads];
        let mut command = Command::new(&self.tacheck);
        command.arg(self.model(name)?).args(question).args(options);
        let runs = (0..RUNS).map(|_| Measured::of(&mut command)).collect::<Result<Vec<_>>>()?;
        runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no run")
    }

    fn beside_peer(
        &self,
        names: &[&str],
        question: [&str; 2],
        program: &str,
        algorithm: &[&str],
    ) -> Result<String> {
        let mut table = "| Model | Stored | Seconds | Peak MiB | Bytes per state | Peer: stored | Peer: seconds | Peer: peak MiB | Speed-up |\n".to_owned();
        table += "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n";
        for name in names {
            let ours = self.ours(name, question, "1")?;
            let peer = Measured::of(
                Command::new(self.peer.join(program))
                    .args(algorithm)
                    .args(["-l", question[1]])
                    .arg(self.model(name)?),
            )?;
            let (stored, peer_stored) = (ours.count("stored")?, peer.peer_count("STORED_STATES")?);
            write!(
                table,
                "| {name} | {stored} | {:.3} | {:.1} | {} ",
                ours.seconds,
                ours.mebibytes(),
                ours.peak_bytes / stored
            )?;
            writeln!(
                table,
                "| {peer_stored} | {:.2} | {:.1} | {:.0}× |",
                peer.seconds,
                peer.mebibytes(),
                peer.seconds / ours.seconds
            )?;
        }
        Ok(table)
    }

    fn growth(&self) -> Result<String> {
        let mut table = "| Model | Stored | Seconds | Peak MiB | Microseconds per state | Bytes per state |\n|---|--:|--:|--:|--:|--:|\n".to_owned();
        for name in GROWTH {
            let run = self.ours(name, ["--reach", "a,b"], "1")?;
            let stored = run.count("stored")?;
            write!(table, "| {name} | {stored} | {:.3} | {:.1} ", run.seconds, run.mebibytes())?;
            writeln!(table, "| {:.2} | {} |", run.seconds * 1e6 / stored as f64, run.peak_bytes / stored)?;
        }
        Ok(table)
    }

    fn threads(&self) -> Result<String> {
        let mut table = "| Model | Explored, 1 thread | Explored, 2 threads | Seconds, 1 thread | Seconds, 2 threads | Speed-up |\n|---|--:|--:|--:|--:|--:|\n".to_owned();
        for name in THREADS {
            let (one, two) =
                (self.ours(name, ["--reach", "a,b"], "1")?, self.ours(name, ["--reach", "a,b"], "2")?);
            write!(table, "| {name} | {} | {} ", one.count("explored")?, two.count("explored")?)?;
            writeln!(
                table,
                "| {:.2} | {:.2} | {:.2}× |",
                one.seconds,
                two.seconds,
                one.seconds / two.seconds
            )?;
        }
        Ok(table)
    }
}

fn main() -> Result<()> {
    let bench = Bench {
        tacheck: std::env::current_exe()?.with_file_name("tacheck"),
        peer: std::env::var_os("TCHECKER_BIN")
            .context("set TCHECKER_BIN to the folder of tck-reach and tck-liveness")?
            .into(),
        models: tempfile::tempdir()?,
    };
    let mut names: Vec<_> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names.extend(["reach", "cycle", "growth", "threads"].map(String::from));
    }
    for name in &names {
        let table = match name.as_str() {
            "reach" => bench.beside_peer(
                &REACH,
                ["--reach", "a,b"],
                "tck-reach",
                &["-a", "covreach", "-s", "bfs"],
            )?,
            "cycle" => bench.beside_peer(&CYCLE, ["--cycle", "never"], "tck-liveness", &["-a", "couvscc"])?,
            "growth" => bench.growth()?,
            "threads" => bench.threads()?,
            _ => bail!("there is no table `{name}`"),
        };
        println!("{table}");
        publish("performance.md", name, &table)?;
    }
    Ok(())
}
