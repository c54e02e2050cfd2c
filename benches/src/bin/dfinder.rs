//! Repeats Table 1 of the D-Finder 2 paper, and rewrites the tables of `docs/compositional.md`.
//!
//! `dfinder [default|growth|incremental]...` measures those tables, or all. The `tacheck` that is measured
//! lies beside this program.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use ta_benches::measure::{Measured, publish};

/// A model, and the paper's seconds for its IPM and IFP methods. IPM was the best in every row.
const ROWS: [(&str, u32, Option<u32>); 13] = [
    ("philosophers-100", 3, Some(21)),
    ("philosophers-500", 22, Some(189)),
    ("philosophers-1000", 50, Some(1145)),
    ("philosophers-1500", 94, None),
    ("philosophers-3000", 297, None),
    ("gas-station-300", 123, Some(258)),
    ("gas-station-400", 221, Some(630)),
    ("gas-station-500", 348, Some(1205)),
    ("atm-2", 2, Some(2)),
    ("atm-20", 43, Some(73)),
    ("atm-50", 117, Some(682)),
    ("atm-100", 300, None),
    ("atm-200", 1027, None),
];
const GROWTH: [(&str, usize); 3] = [("philosophers", 3000), ("gas-station", 500), ("atm", 200)];

/// The median of some runs of `tacheck MODEL --deadlock`, each of which must give the right verdict.
fn measure(name: &str, options: &[&str], runs: usize) -> Result<Measured> {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("model.bip");
    std::fs::write(&model, ta_benches::bip::by_name(name).context("no such model")?)?;
    let mut command = Command::new(std::env::current_exe()?.with_file_name("tacheck"));
    command.arg(model).args(["--deadlock", "--engine", "compositional"]).args(options);
    let verdict = if name.starts_with("philosophers") { "violated" } else { "satisfied" };
    let mut measured = Vec::new();
    for _ in 0..runs {
        let mut run = Measured::of(&mut command)?;
        let output = std::mem::take(&mut run.output);
        let headline = output.lines().nth(1).unwrap_or_default();
        ensure!(headline.trim().starts_with(verdict), "{name} {options:?}: {headline}");
        measured.push(run);
    }
    measured.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(measured.swap_remove(runs / 2))
}

fn default_method() -> Result<String> {
    let mut table =
        "| Model | Seconds | Peak MiB | Paper's best, seconds | Ratio |\n|---|--:|--:|--:|--:|\n".to_owned();
    for (name, best, _) in ROWS {
        let run = measure(name, &[], 3)?;
        let ratio = f64::from(best) / run.seconds;
        writeln!(table, "| {name} | {:.3} | {:.0} | {best} | {ratio:.0}× |", run.seconds, run.mebibytes())?;
    }
    Ok(table)
}

fn growth() -> Result<String> {
    let mut table =
        "| Model | Seconds | Peak MiB | Time beside a tenth of the size |\n|---|--:|--:|--:|\n".to_owned();
    for (family, size) in GROWTH {
        let name = format!("{family}-{}", 10 * size);
        let (small, large) = (measure(&format!("{family}-{size}"), &[], 3)?, measure(&name, &[], 1)?);
        let factor = large.seconds / small.seconds;
        writeln!(table, "| {name} | {:.2} | {:.0} | {factor:.1}× |", large.seconds, large.mebibytes())?;
    }
    Ok(table)
}

fn incremental_methods() -> Result<String> {
    let mut table = "| Model | IPM | Paper's IPM | IFP | Paper's IFP |\n|---|--:|--:|--:|--:|\n".to_owned();
    for (name, ipm, ifp) in ROWS {
        let seconds =
            |method| measure(name, &["--method", method], 1).map(|run| format!("{:.2}", run.seconds));
        let fixed_point = match ifp {
            Some(theirs) => format!("{} | {theirs}", seconds("ifp")?),
            None => "not run | timeout".to_owned(),
        };
        writeln!(table, "| {name} | {} | {ipm} | {fixed_point} |", seconds("ipm")?)?;
    }
    Ok(table)
}

fn main() -> Result<()> {
    let mut names: Vec<_> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names = ["default", "growth", "incremental"].map(String::from).into();
    }
    for name in names {
        let table = match name.as_str() {
            "default" => default_method()?,
            "growth" => growth()?,
            "incremental" => incremental_methods()?,
            _ => bail!("usage: dfinder [default|growth|incremental]..."),
        };
        println!("{table}");
        publish("compositional.md", &name, &table)?;
    }
    Ok(())
}
