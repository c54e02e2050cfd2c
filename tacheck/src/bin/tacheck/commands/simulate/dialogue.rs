//! The commands of the simulator, read from standard input.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::str::FromStr;

use tacheck::model::{Diagnostic, Severity};
use tacheck::{Error, Simulation};

use super::{Simulate, saved};
use crate::report::simulation as show;
use crate::shared::files::write_atomically;

const HELP: [(&str, &str); 8] = [
    ("N [DELAY]", "take transition N, as soon as possible or after this delay"),
    ("wait DELAY", "let time pass, such as 3, 7/2 or 0.25"),
    ("random [N]", "take N random steps"),
    ("undo [N]", "take back the last N delays or steps"),
    ("redo [N]", "repeat what was taken back"),
    ("trace", "print the run so far"),
    ("save FILE.json", "save it for --replay"),
    ("quit", "end the simulation"),
];

pub(super) struct Dialogue<'a, 'm> {
    simulation: &'a mut Simulation<'m>,
    /// That of the next random steps.
    seed: u64,
    /// With JSON output, the commands are a script and get no answers.
    is_silent: bool,
}

/// What to print after a command.
enum Reply {
    State,
    Trace,
    Help,
    Nothing,
}

impl<'a, 'm> Dialogue<'a, 'm> {
    pub(super) fn new(simulation: &'a mut Simulation<'m>, request: &Simulate, is_silent: bool) -> Self {
        Self { simulation, seed: request.seed, is_silent }
    }

    /// Obeys commands up to `quit` or the end of the input. A person can try again after one that is
    /// refused, but the rest of a script would no longer mean what it says.
    pub(super) fn hold(mut self) -> Result<(), Error> {
        let is_forgiving = io::stdin().is_terminal() && !self.is_silent;
        let broken = |error: io::Error| complaint(format!("the dialogue broke off: {error}"));
        self.answer(&Reply::State, is_forgiving).map_err(broken)?;
        for (line, number) in io::stdin().lines().zip(1..) {
            let line = line.map_err(broken)?;
            let reply = match line.split_whitespace().collect::<Vec<_>>().as_slice() {
                ["quit" | "q"] => break,
                words => self.obey(words, &line),
            };
            let reply = match reply {
                Ok(reply) => reply,
                Err(error) if is_forgiving => {
                    show::refusal(&error).map(|()| Reply::Nothing).map_err(broken)?
                }
                Err(error) => return Err(complaint(format!("command {number}: {error}"))),
            };
            self.answer(&reply, is_forgiving).map_err(broken)?;
        }
        Ok(())
    }

    fn obey(&mut self, words: &[&str], line: &str) -> Result<Reply, Error> {
        let count = |rest: &[&str]| rest.first().map_or(Ok(1), |word| parsed::<usize>(word, "a number"));
        match words {
            [] => return Ok(Reply::Nothing),
            ["help" | "h" | "?"] => return Ok(Reply::Help),
            ["trace" | "t"] => return Ok(Reply::Trace),
            ["save", _, ..] => {
                return self.save(Path::new(line.trim()["save".len()..].trim())).map(|()| Reply::Nothing);
            }
            ["wait" | "w", delay] => self.simulation.wait(parsed(delay, "a delay")?)?,
            ["random" | "r", rest @ ..] if rest.len() < 2 => {
                self.simulation.wander(count(rest)?, self.seed);
                self.seed = self.seed.wrapping_add(1);
            }
            ["undo" | "u", rest @ ..] if rest.len() < 2 => {
                self.repeat(count(rest)?, Simulation::undo, "undo")?
            }
            ["redo", rest @ ..] if rest.len() < 2 => self.repeat(count(rest)?, Simulation::redo, "redo")?,
            [number, rest @ ..] if rest.len() < 2 && number.parse::<usize>().is_ok() => {
                let choice = self.simulation.choices().into_iter().nth(count(words)?.wrapping_sub(1));
                let choice = choice.ok_or_else(|| complaint(format!("there is no transition {number}")))?;
                let delay = rest.first().map_or(Ok(choice.soonest()), |word| parsed(word, "a delay"))?;
                self.simulation.take(&choice, delay)?;
            }
            _ => return Err(complaint(format!("`{}` is no command; `help` lists them", line.trim()))),
        }
        Ok(Reply::State)
    }

    /// Goes as far as it can, and objects only if that is nowhere.
    fn repeat(
        &mut self,
        times: usize,
        step: fn(&mut Simulation<'m>) -> bool,
        name: &str,
    ) -> Result<(), Error> {
        match (0..times).take_while(|_| step(self.simulation)).count() {
            0 => Err(complaint(format!("there is nothing to {name}"))),
            _ => Ok(()),
        }
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        // This also keeps a slip from overwriting a model.
        if !saved::is_json(path) {
            return Err(complaint("the name of a saved trace ends in .json".into()));
        }
        Ok(write_atomically(path, |out| writeln!(out, "{}", show::json(&self.simulation.outcome())))?)
    }

    fn answer(&self, reply: &Reply, prompts: bool) -> io::Result<()> {
        match reply {
            _ if self.is_silent => Ok(()),
            Reply::State => show::situation(self.simulation),
            Reply::Trace => self.simulation.outcome().trace.iter().try_for_each(show::run),
            Reply::Help => show::help(&HELP),
            Reply::Nothing => Ok(()),
        }?;
        if prompts { show::prompt() } else { Ok(()) }
    }
}

fn parsed<T: FromStr>(word: &str, expected: &str) -> Result<T, Error> {
    word.parse().map_err(|_| complaint(format!("`{word}` is not {expected}")))
}

fn complaint(message: String) -> Error {
    Diagnostic::new(Severity::Error, message).into()
}
