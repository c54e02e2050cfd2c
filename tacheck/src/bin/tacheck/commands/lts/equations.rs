//! `bes solve`.

use std::convert::Infallible;
use std::path::Path;

use serde_json::json;
use tacheck::bes::file::{self, Kind};
use tacheck::bes::{Diagnostic, Equations, Error, Name, Solve, Solver};
use tacheck::cluster::Terms;

use super::failure::Failure;
use super::shared::{LARGEST_PROOF, together};
use super::{Reply, decided, nothing};
use crate::job::Job;
use crate::report::{Finding, counted};
use crate::shared::files::write_atomically;

const MAX_MEBIBYTES: u64 = 4096;

struct Solution {
    value: bool,
    variables: u64,
    /// `None` if it is too large to gather from other processes.
    diagnostic: Option<Diagnostic<usize>>,
}

/// Of several processes only rank 0 reads the file. It deals the others their equations.
pub(super) fn solve(job: &Job, file: &Path, name: Name, output: Option<&Path>) -> Reply {
    let terms = Terms::new().with("the question", ("bes", name));
    if let Some(team) = job.team.as_ref().filter(|_| job.is_servant()) {
        return together(job, team, &terms, |cluster| cluster.serve_dealt().map_err(Failure::inconclusive))
            .map(|()| nothing());
    }
    let equations = read(file)?;
    let root = equations
        .variable(name)
        .ok_or_else(|| Failure::bad(format!("{} does not define {name}", file.display())))?;
    let largest = if output.is_some() { usize::MAX } else { LARGEST_PROOF };
    let Solution { value, variables, diagnostic } = match &job.team {
        None => solution(&mut Solver::new(&equations), root, largest).map_err(Failure::inconclusive)?,
        Some(team) => together(job, team, &terms, |cluster| {
            let ask = |solver: &mut dyn Solve<_>| solution(solver, root, largest);
            cluster.deal(&equations, equations.variables(), ask).map_err(Failure::inconclusive)
        })?,
    };
    let mut outcome = decided(value);
    (outcome.stats.stored, outcome.stats.explored) = (variables, variables);
    let Some(diagnostic) = diagnostic else {
        let line = format!("It is {value}. The diagnostic is too large to gather without --output.");
        return Ok((Some(outcome), Finding { lines: vec![line], fields: json!({ "value": value }) }));
    };
    if let Some(output) = output {
        write_atomically(output, |writer| writer.write_all(equations.excerpt(&diagnostic).as_bytes()))?;
    }
    let needed = diagnostic.reasons.len();
    let line =
        format!("It is {value}, by a diagnostic of {}.", counted(needed as u64, "equation", "equations"));
    Ok((
        Some(outcome),
        Finding { lines: vec![line], fields: json!({ "value": value, "diagnostic_equations": needed }) },
    ))
}

fn read(file: &Path) -> Result<Equations, Failure> {
    let text = file::read(file, Kind::Equations, MAX_MEBIBYTES)
        .map_err(|error| Failure::bad(format!("cannot read {}: {error}", file.display())))?;
    Ok(Equations::parse(&file.display().to_string(), &text).map_err(tacheck::lts::Error::from)?)
}

fn solution(
    solver: &mut dyn Solve<&Equations>,
    root: usize,
    largest_proof: usize,
) -> Result<Solution, Error<Infallible>> {
    let (value, mut diagnostic) = (solver.value(&root)?, None);
    if solver.fetch_proof(&root, largest_proof)? {
        diagnostic.insert(Diagnostic::find(solver, &root)?).validate(solver.system_mut())?;
    }
    Ok(Solution { value, variables: solver.variable_count() as u64, diagnostic })
}
