//! Invariants as evidence: the records of a compositional proof, and its check.
//!
//! The net and the formula for the bad states are derived from the model again. Each invariant must be
//! inductive on that net, and a plain solver must then find that together they leave no bad state.

mod clauses;
mod timings;

use std::io::{self, Write};

use ta_model::{Network, Query};

use self::clauses::Clauses;
use super::{Claim, Constraint, GoOn, Reader, Record, Rejection, Writer};
use crate::abstraction::{Difference, Encoder, Invariant, Literal, Obligation, Question, Stopped, Timing};
use crate::symbolic::MAX_CONSTANT;

/// The kind of evidence that is a compositional proof, which rules out faults too.
pub const INVARIANTS: &str = "invariants";
/// The same, for the states that are reached without a fault.
pub const INVARIANTS_EXCEPT_FAULTS: &str = "invariants-except-faults";

/// A proof has zones without history clocks, and perhaps zones with them.
const MOST_STAGES: usize = 2;

/// A compositional proof, about the abstraction in which no variable is sliced away.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Composed {
    pub invariants: Vec<Invariant>,
    /// Sets of zones, each with history clocks of its own.
    pub stages: Vec<Vec<Timing>>,
    /// Bounds that cannot all hold. The right side of each is the left side of the next.
    pub cycles: Vec<Vec<Difference>>,
}

impl Composed {
    /// Writes the records.
    pub fn write(&self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        for invariant in &self.invariants {
            match invariant {
                Invariant::Trap(places) => writer.record("trap", places)?,
                Invariant::Linear(terms) => {
                    writer
                        .record("linear", terms.iter().map(|(place, weight)| format!("{place} {weight}")))?;
                }
            }
        }
        for stage in &self.stages {
            writer.record("stage", [0; 0])?;
            for timing in stage {
                let words = [timing.automaton as i64].into_iter().chain(timing.history);
                writer.record("automaton", words.chain(timing.gaps.iter().copied()))?;
                for zones in &timing.zones {
                    writer.record("place", [0; 0])?;
                    zones.iter().try_for_each(|zone| writer.record("zone", constraints(zone)))?;
                }
            }
        }
        self.cycles.iter().try_for_each(|cycle| writer.record("cycle", constraints(cycle)))
    }

    fn read(reader: &mut Reader, go_on: GoOn) -> Result<Self, Rejection> {
        let mut proof = Self::default();
        while let Some(mut record) = reader.next_record()? {
            go_on()?;
            match record.keyword {
                "trap" => proof.invariants.push(Invariant::Trap(record.rest()?)),
                "linear" => {
                    let mut terms = Vec::new();
                    while let Some(place) = record.optional()? {
                        terms.push((place, record.word()?));
                    }
                    proof.invariants.push(Invariant::Linear(terms));
                }
                "cycle" => proof.cycles.push(bounds(&mut record)?),
                "stage" if proof.stages.len() < MOST_STAGES => proof.stages.push(Vec::new()),
                _ => read_timing(&mut record, proof.stages.last_mut())?,
            }
            record.end()?;
        }
        Ok(proof)
    }

    /// Checks each invariant, and gives what they say.
    fn facts(&self, obligation: &mut Obligation, go_on: GoOn) -> Result<Vec<Literal>, Rejection> {
        let (net, mut facts) = (obligation.net, Vec::new());
        let auditor = net.auditor();
        for (invariant, number) in self.invariants.iter().zip(1..) {
            go_on()?;
            Rejection::unless(auditor.accepts(invariant), || format!("invariant {number} is not inductive"))?;
            facts.push(obligation.invariant(invariant));
        }
        for stage in &self.stages {
            stage.iter().try_for_each(|timing| timings::check(net, timing, go_on))?;
            facts.extend(obligation.timings(stage));
        }
        for (cycle, number) in self.cycles.iter().zip(1..) {
            Rejection::unless(is_negative(cycle), || format!("cycle {number} is no contradiction"))?;
            let bounds: Vec<_> = cycle.iter().map(|bound| obligation.formula.bound(*bound)).collect();
            facts.push(!obligation.formula.all(bounds));
        }
        Ok(facts)
    }
}

fn read_timing(record: &mut Record, stage: Option<&mut Vec<Timing>>) -> Result<(), Rejection> {
    let Some(stage) = stage else { return Err(record.unexpected()) };
    let places = stage.last_mut().map(|timing| &mut timing.zones);
    match (record.keyword, places) {
        ("automaton", _) => {
            let (automaton, history, gaps) = (record.word()?, record.optional()?, record.rest::<i64>()?);
            if !gaps.iter().chain(&history).all(|time| (0..=MAX_CONSTANT).contains(time)) {
                return Err(record.corrupt("a time is out of range"));
            }
            stage.push(Timing { automaton, history, zones: Vec::new(), gaps });
        }
        ("place", Some(places)) => places.push(Vec::new()),
        ("zone", Some(places)) => places.last_mut().ok_or_else(|| record.unexpected())?.push(bounds(record)?),
        _ => return Err(record.unexpected()),
    }
    Ok(())
}

fn bounds(record: &mut Record) -> Result<Vec<Difference>, Rejection> {
    let bound = |own: Constraint| Difference::new(own.left, own.right, own.constant(), own.is_strict());
    Ok(record.constraints()?.into_iter().map(bound).collect())
}

fn constraints<'b>(bounds: impl IntoIterator<Item = &'b Difference>) -> Vec<Constraint> {
    bounds.into_iter().map(|own| Constraint::new(own.left, own.right, own.bound, own.is_strict)).collect()
}

fn is_negative(cycle: &[Difference]) -> bool {
    let is_closed = cycle.iter().zip(cycle.iter().cycle().skip(1)).all(|(a, b)| a.right == b.left);
    let sum: i128 = cycle.iter().map(|own| i128::from(own.bound)).sum();
    is_closed && (sum < 0 || sum == 0 && cycle.iter().any(|own| own.is_strict))
}

/// Gives the number of traps and linear invariants.
pub(super) fn check(
    network: &Network,
    query: &Query,
    claim: &Claim,
    reader: &mut Reader,
    go_on: GoOn,
) -> Result<usize, Rejection> {
    let proof = Composed::read(reader, go_on)?;
    claim.follows(query, false)?;
    Rejection::unless(Question::goal(query).is_some(), || "invariants settle only `A[]` and `E<>`".into())?;
    let judge = |mut obligation: Obligation| {
        let facts = proof.facts(&mut obligation, go_on)?;
        let is_safe = refutes(&obligation, &facts, obligation.bad, go_on)?;
        Rejection::unless(is_safe, || "the invariants leave room for a bad state".into())?;
        if claim.kind == INVARIANTS {
            let may_fault = obligation.may_fault();
            let is_sound = may_fault != Literal::TRUE && refutes(&obligation, &facts, may_fault, go_on)?;
            Rejection::unless(is_sound, || "the invariants leave room for a fault".into())?;
        }
        Ok(proof.invariants.len())
    };
    let question = Question { query, assumptions: &[], slices: false };
    Obligation::with(network, question, &|| go_on().or(Err(Stopped)), judge)
        .unwrap_or_else(|Stopped| Err(Rejection::Undecided("the check was stopped".into())))
}

fn refutes(
    obligation: &Obligation,
    facts: &[Literal],
    goal: Literal,
    go_on: GoOn,
) -> Result<bool, Rejection> {
    let formula = &obligation.formula;
    let (mut encoder, mut clauses) = (Encoder::default(), Clauses::new(formula.gates().len()));
    formula.ladders().iter().for_each(|clause| clauses.add(clause));
    for fact in obligation.facts.iter().chain(facts).chain([&goal]) {
        encoder.require(formula, *fact, &mut |clause| clauses.add(clause));
    }
    clauses.are_contradictory(go_on)
}
