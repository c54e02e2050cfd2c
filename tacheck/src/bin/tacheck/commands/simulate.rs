//! `tacheck simulate`: a run that is chosen step by step, random, or saved.

mod dialogue;
mod saved;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use tacheck::{Error, Outcome, Verdict};

use self::dialogue::Dialogue;
use crate::job::{Event, Job};

#[derive(Args)]
pub(crate) struct Simulate {
    /// The model
    model: PathBuf,

    /// Take this many random steps, and print the run
    #[arg(long, value_name = "N")]
    steps: Option<usize>,

    /// The seed of the random steps
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,

    /// Replay a trace, and print it: a .json file from `save` or --json, or a certificate
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,

    /// Which of the file's traces to replay
    #[arg(long, value_name = "N", default_value = "1", requires = "replay")]
    number: NonZeroUsize,

    /// Which initial state to start in, if there are several
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "replay")]
    initial: NonZeroUsize,

    /// After --replay or --steps, go on step by step
    #[arg(short, long)]
    interactive: bool,
}

impl Simulate {
    pub(crate) fn run(&self, job: &Job, as_json: bool) -> Result<(), Error> {
        let model = job.load(&self.model)?;
        let saved = self.replay.as_ref().map(|path| saved::read(path, self.number)).transpose()?;
        job.undertake(format!("the simulation of {}", self.model.display()));
        let started = match &saved {
            Some(run) => model.simulate_run(run).map_err(|error| (Verdict::Violated, error)),
            None => model.simulate(self.initial.get() - 1).map_err(|error| (Verdict::Error, error)),
        };
        let mut simulation = match started {
            Ok(simulation) => simulation,
            Err((_, error)) if self.initial.get() > 1 => return Err(error),
            Err((verdict, error)) => {
                job.conclude(refusal(verdict, &error));
                return Ok(());
            }
        };
        simulation.wander(self.steps.unwrap_or(0), self.seed);

        let is_dialogue = self.interactive || self.steps.is_none() && saved.is_none();
        if is_dialogue {
            Dialogue::new(&mut simulation, self, as_json).hold()?;
        }
        let outcome = simulation.outcome();
        if as_json || outcome.verdict != Verdict::Satisfied {
            job.conclude(outcome);
        } else if let Some(trace) = outcome.trace.filter(|_| !is_dialogue) {
            job.send(Event::Run(Box::new(trace)));
        }
        Ok(())
    }
}

fn refusal(verdict: Verdict, error: &Error) -> Outcome {
    let mut outcome = Outcome::default();
    (outcome.verdict, outcome.reason) = (verdict, Some(error.to_string()));
    outcome
}
