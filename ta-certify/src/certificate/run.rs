//! A run as evidence: its records, and what makes it prove a claim.

use std::io::{self, Write};

use ta_model::{
    EdgeId, Ending, InteractionId, LocationId, Move, Network, ProcessId, Query, Run, Step, Time, Transition,
};

use super::{Claim, GoOn, Reader, Record, Rejection, Verdict, Writer, lasso};
use crate::FaultKind;
use crate::replay::replay_while;

/// The endings that need no further word.
const ENDINGS: [(&str, Ending); 4] = [
    ("reached", Ending::Reached),
    ("fault", Ending::Fault),
    ("stuck", Ending::Stuck),
    ("endless-delay", Ending::EndlessDelay),
];

impl<W: Write> Writer<W> {
    /// Writes a run as the evidence of a claim of the kind [`RUN`](super::RUN).
    pub fn run(&mut self, run: &Run) -> io::Result<()> {
        self.record("start", run.initial.iter().map(|location| location.index()))?;
        for Step { delay, transition, .. } in &run.steps {
            let interaction = transition.interaction.map(|id| id.index().to_string());
            self.record("step", [delay.to_string()].into_iter().chain(interaction))?;
            for own in &transition.moves {
                let edge = [own.process.index(), own.edge.index()].map(|index| index as i64);
                self.record(
                    "move",
                    edge.into_iter().chain(own.selection.iter().map(|value| i64::from(*value))),
                )?;
            }
        }
        if let Some((steps, delay)) = run.premise {
            self.record("premise", [steps.to_string(), delay.to_string()])?;
        }
        let delay = run.final_delay.to_string();
        match (run.ending, ENDINGS.iter().find(|(_, ending)| *ending == run.ending)) {
            (Ending::Loop(first), _) => self.record("loop", [delay, first.to_string()]),
            (_, Some((keyword, _))) => self.record(keyword, [delay]),
            (other, None) => Err(io::Error::other(format!("the ending {other:?} has no record"))),
        }
    }
}

impl Reader<'_> {
    /// Reads the evidence of a claim of the kind [`RUN`](super::RUN), without checking it.
    pub fn run(&mut self) -> Result<Run, Rejection> {
        let (mut run, mut has_ended) = (Run::new(Vec::new(), Ending::Reached), false);
        while let Some(mut record) = self.next_record()? {
            match (record.keyword, run.steps.last_mut()) {
                _ if has_ended => return Err(record.unexpected()),
                ("start", None) => run.initial = record.rest()?.into_iter().map(LocationId::new).collect(),
                ("step", _) => {
                    let (delay, interaction) = (record.word()?, record.optional()?);
                    run.steps
                        .push(Step::new(delay, Transition::new(interaction.map(InteractionId::new), vec![])));
                }
                ("move", Some(step)) => {
                    let (process, edge) = (ProcessId::new(record.word()?), EdgeId::new(record.word()?));
                    step.transition.moves.push(Move::new(process, edge, record.rest()?));
                }
                ("premise", _) => run.premise = Some((record.word()?, record.word()?)),
                _ => ((run.final_delay, run.ending), has_ended) = (ending(&mut record)?, true),
            }
            record.end()?;
        }
        if has_ended { Ok(run) } else { Err(Rejection::Corrupt("a run has no ending".into())) }
    }
}

fn ending(record: &mut Record) -> Result<(Time, Ending), Rejection> {
    let plain = ENDINGS.iter().find(|(keyword, _)| *keyword == record.keyword);
    if plain.is_none() && record.keyword != "loop" {
        return Err(record.unexpected());
    }
    let delay = record.word()?;
    Ok((delay, plain.map_or_else(|| record.word().map(Ending::Loop), |(_, ending)| Ok(*ending))?))
}

pub(super) fn check(
    network: &Network,
    query: &Query,
    claim: &Claim,
    run: &Run,
    go_on: GoOn,
) -> Result<(), Rejection> {
    let replayed = replay_while(network, query, run, go_on)?;
    if let Some(fault) = replayed.fault {
        if matches!(fault.kind, FaultKind::LoopLimit | FaultKind::Unsupported) {
            return Err(Box::new(fault).into());
        }
        return Rejection::unless(claim.verdict == Verdict::Error, || {
            format!("the run ends in a fault: {fault}")
        });
    }
    claim.follows(query, true)?;
    match run.ending {
        Ending::Loop(first) => lasso::check(network, query, run, first, claim.non_zeno, go_on),
        Ending::Stuck => Rejection::unless(!claim.non_zeno, || "time does not diverge on the run".into()),
        _ => Ok(()),
    }
}
