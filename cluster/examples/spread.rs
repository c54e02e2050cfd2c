//! Solves a random system that must be explored in full, and gives the peak memory of each process on Linux.
//!
//! `cargo run --release -p ta-cluster --example spread -- 20 4` has 4 processes solve about 20 million
//! variables. With 0 processes it uses the sequential solver.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use ta_bes::testing::Random;
use ta_bes::{Distributor, Solve, Solver};
use ta_cluster::{Plan, Team, Terms};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, millions, processes] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("expected the millions of variables and the number of processes".into());
    };
    let (system, started) = (Random::unsettled(millions.parse::<f64>()? * 1e6), Instant::now());
    let solve = |solver: &mut dyn Solve<Random>| {
        solver
            .value(&0)
            .inspect(|_| eprintln!("{} variables in {:.2?}", solver.variable_count(), started.elapsed()))
    };
    let team = match (Plan::from_parent(), processes.parse()?) {
        (_, 0) => return solve(&mut Solver::new(system)).map(|_| report_peak())?,
        (Some(plan), _) => Team::join(plan)?,
        (None, count) => Team::spawn(
            count,
            Command::new(env::current_exe()?).args([millions, processes]),
            Duration::from_secs(60),
        )?,
    };
    let mut cluster = team.start(&Terms::new().with("the size", millions))?;
    let (value, traffic) = (cluster.solve(system, solve)?, cluster.traffic()?);
    value.inspect(|_| eprintln!("{traffic:?}"));
    report_peak()?;
    team.finish(0);
    Ok(())
}

fn report_peak() -> Result<(), Box<dyn Error>> {
    let status = fs::read_to_string("/proc/self/status")?;
    status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|line| eprintln!("{line}"));
    Ok(())
}
