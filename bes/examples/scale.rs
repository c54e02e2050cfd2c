//! Times the solver on random systems that it must explore in full.
//!
//! `cargo run --release -p ta-bes --example scale -- 5 50` solves about 5 and 50 million variables.

use std::time::Instant;

use ta_bes::Solver;
use ta_bes::testing::Random;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for millions in std::env::args().skip(1) {
        let mut solver = Solver::new(Random::unsettled(millions.parse::<f64>()? * 1e6));
        let started = Instant::now();
        solver.solve(&0)?;
        let (count, seconds) = (solver.variable_count(), started.elapsed().as_secs_f64());
        println!("{count} variables in {seconds:.2} s, {:.0} ns each", seconds * 1e9 / count as f64);
    }
    Ok(())
}
