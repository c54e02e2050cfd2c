//! The `lts` and `bes` commands.

mod arguments;
mod equations;
mod evidence;
mod failure;
mod shared;
mod source;

use std::path::Path;
use std::time::Instant;

use serde_json::json;
use tacheck::bes::Name;
use tacheck::lts::{Bisimulation, Confluent, Formula, Interface, Lts, Purpose, TestGraph, compare};
use tacheck::{Error, Options, Outcome, Verdict};

pub(crate) use self::arguments::{BesCommand, LtsArguments};
use self::arguments::{Input, Reduction, Tool};
use self::failure::Failure;
use self::shared::Shared;
use self::source::{Loader, Source, System};
use crate::job::{Event, Job};
use crate::report::{Finding, counted};
use crate::shared::files::write_atomically;

/// What a command has to say: a verdict if it was a question, and the details.
type Reply = Result<(Option<Outcome>, Finding), Failure>;

impl Job {
    pub(crate) fn lts(&self, arguments: &LtsArguments, options: Options) -> Result<(), Error> {
        self.reply(arguments.tool.question(), || {
            let loader = &Loader::new(self, &arguments.input, options)?;
            let shared = self.team.as_ref().map(|team| Shared { loader, team });
            if shared.is_some() && !arguments.tool.can_be_shared() {
                let remedy = "processes share compare, check, testgen and the reduction by confluence";
                self.warn_of_working_alone("this command", remedy);
                if self.is_servant() {
                    return Ok(nothing());
                }
            }
            run(&arguments.tool, loader, shared.as_ref())
        })
    }

    pub(crate) fn bes(
        &self,
        BesCommand::Solve { file, variable, block, output, .. }: &BesCommand,
    ) -> Result<(), Error> {
        let name = Name::new(*block, *variable);
        self.reply(format!("X{variable} of B{block} in {}", file.display()), || {
            equations::solve(self, file, name, output.as_deref())
        })
    }

    pub(crate) fn export_graph(&self, model: &Path, output: &Path, options: Options) -> Result<(), Error> {
        self.reply(model.display().to_string(), || {
            let loader = Loader::new(self, &Input::default(), options)?;
            Ok((None, written(&loader.explicit(loader.load(model)?)?, output)?))
        })
    }

    fn reply(&self, question: String, work: impl FnOnce() -> Reply) -> Result<(), Error> {
        self.send(Event::Queries(vec![question]));
        let started = Instant::now();
        match work() {
            Ok((outcome, finding)) => {
                if let Some(mut outcome) = outcome {
                    outcome.stats.elapsed = started.elapsed();
                    self.conclude(outcome);
                }
                self.send(Event::Finding(finding));
            }
            Err(Failure::Refused(error)) => return Err(error),
            Err(Failure::NoAnswer(outcome)) => self.conclude(*outcome),
        }
        Ok(())
    }
}

/// With `shared`, a result that is `None` has gone to another process.
fn run(tool: &Tool, loader: &Loader, shared: Option<&Shared>) -> Reply {
    match tool {
        Tool::Info { file } => Ok((None, info(&loader.explicit(loader.load(file)?)?))),
        Tool::Reduce { file, relation, output } => {
            let source = loader.load(file)?;
            let reduced = match (relation, shared) {
                (Reduction::Strong, _) => Some(loader.explicit(source)?.minimise(Bisimulation::Strong)),
                (Reduction::Branching, _) => Some(loader.explicit(source)?.minimise(Bisimulation::Branching)),
                (Reduction::Confluence, None) => Some(Lts::explore(Confluent::new(loader.open(&source)?))?),
                (Reduction::Confluence, Some(shared)) => shared.reduce(&source)?,
            };
            let Some(reduced) = reduced else { return Ok(nothing()) };
            Ok((None, written(&reduced, output)?))
        }
        Tool::Compare { left, right, relation, preorder } => {
            let (sources, goal) = ([loader.load(left)?, loader.load(right)?], relation.goal(*preorder));
            let (mut left, mut right) = (loader.open(&sources[0])?, loader.open(&sources[1])?);
            let comparison = match (&sources, shared) {
                (_, Some(shared)) => shared.compare(&sources, goal, [&mut left, &mut right])?,
                ([Source::File(left), Source::File(right)], _) => Some(left.compare(right, goal)?),
                _ => Some(compare(&mut left, &mut right, goal)?),
            };
            let Some(comparison) = comparison else { return Ok(nothing()) };
            let outcome =
                counted_in(comparison.holds(), &[&left, &right], shared.map(|_| comparison.variables));
            Ok((Some(outcome), evidence::counterexample(&comparison, [&left, &right])))
        }
        Tool::Check { file, formula, output } => {
            let (formula, source) = (Formula::load(formula)?, loader.load(file)?);
            let mut system = loader.open(&source)?;
            let answer = match shared {
                Some(shared) => shared.check(&source, &formula, output.as_deref(), &mut system)?,
                None => Some(formula.check(&mut system)?),
            };
            let Some(answer) = answer else { return Ok(nothing()) };
            if let Some(output) = output {
                written(&answer.evidence, output)?;
            }
            let outcome = counted_in(answer.holds, &[&system], shared.map(|_| answer.variables));
            Ok((Some(outcome), evidence::of_formula(&answer, &system)))
        }
        Tool::Testgen { specification, purpose, io, complete, output } => {
            let interface = io.as_ref().map(Interface::load).transpose()?.unwrap_or_default();
            let (purpose, source) = (Purpose::load(purpose)?, loader.specification(specification)?);
            let graph = match shared {
                Some(shared) => shared.test_graph(&source, &purpose, &interface)?,
                None => Some(loader.test_graph(&source, &purpose, &interface)?),
            };
            graph.map_or(Ok(nothing()), |graph| test(graph, *complete, output))
        }
    }
}

fn test(graph: Option<TestGraph>, is_complete: bool, output: &Path) -> Reply {
    let Some(graph) = graph else {
        let line = "No test case: no run of the specification meets the purpose.";
        return Ok((Some(decided(false)), Finding { lines: vec![line.to_owned()], fields: json!({}) }));
    };
    Ok((None, written(&if is_complete { graph.complete() } else { graph.test_case() }?, output)?))
}

/// The reply of a process that has only helped.
fn nothing() -> (Option<Outcome>, Finding) {
    (None, Finding { lines: Vec::new(), fields: json!({}) })
}

/// A verdict with the states of `systems`. Several processes hold no states, but `shared_variables`.
fn counted_in(holds: bool, systems: &[&System], shared_variables: Option<usize>) -> Outcome {
    let mut outcome = decided(holds);
    match shared_variables {
        Some(variables) => {
            (outcome.stats.stored, outcome.stats.explored) = (variables as u64, variables as u64)
        }
        None => systems.iter().for_each(|system| system.count(&mut outcome.stats)),
    }
    outcome
}

fn info(lts: &Lts) -> Finding {
    let info = lts.info();
    let yes_or_no = |fact| if fact { "yes" } else { "no" };
    Finding {
        lines: vec![
            size(lts),
            format!(
                "reachable:     {}, {}",
                counted(info.reachable, "state", "states"),
                counted(info.actions.len() as u64, "action", "actions")
            ),
            format!("deadlock:      {}", yes_or_no(info.deadlock)),
            format!("livelock:      {}", yes_or_no(info.livelock)),
            format!("deterministic: {}", yes_or_no(info.deterministic)),
        ],
        fields: json!({
            "states": lts.state_count(),
            "transitions": lts.transition_count(),
            "reachable": info.reachable,
            "deadlock": info.deadlock,
            "livelock": info.livelock,
            "deterministic": info.deterministic,
            "actions": info.actions,
        }),
    }
}

fn written(lts: &Lts, output: &Path) -> Result<Finding, Failure> {
    write_atomically(output, |writer| lts.write(writer))?;
    Ok(Finding {
        lines: vec![format!("wrote {}: {}", output.display(), size(lts))],
        fields: json!({ "states": lts.state_count(), "transitions": lts.transition_count() }),
    })
}

fn size(lts: &Lts) -> String {
    format!(
        "{}, {}",
        counted(lts.state_count(), "state", "states"),
        counted(lts.transition_count(), "transition", "transitions")
    )
}

fn decided(holds: bool) -> Outcome {
    let mut outcome = Outcome::default();
    outcome.verdict = if holds { Verdict::Satisfied } else { Verdict::Violated };
    outcome
}
