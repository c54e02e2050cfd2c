//! Counterexamples and witnesses, for people and as JSON.

use serde_json::{Value as Json, json};
use tacheck::lts::{Answer, Comparison, Round};

use super::source::System;
use crate::report::{Finding, grouped};

/// People get this many lines, and this many states of a set.
const LINES_SHOWN: usize = 60;
const STATES_SHOWN: usize = 6;

/// Larger evidence is left to `--output`.
const MAX_JSON_TRANSITIONS: u64 = 10_000;

pub(super) fn counterexample(comparison: &Comparison<u32>, systems: [&System; 2]) -> Finding {
    let rounds = &comparison.counterexample;
    let mut finding = Finding { lines: Vec::new(), fields: json!({ "variables": comparison.variables }) };
    if !rounds.is_empty() {
        let lines = rounds.iter().enumerate().map(|(number, round)| round_line(number, round, systems));
        finding.lines = listing("Counterexample", lines, rounds.len(), "--json gives");
        finding.fields["counterexample"] = rounds.iter().map(round_json).collect();
    }
    finding
}

fn round_line(number: usize, round: &Round<u32>, [left, right]: [&System; 2]) -> String {
    let (mover, other) = (round.mover, round.mover.other());
    let replies: Vec<_> = round.replies.iter().map(|next| (next + 1).to_string()).collect();
    let reply = match &replies[..] {
        [] => format!("{other} cannot"),
        _ => format!("{other} replies, leading to {}", replies.join(" or ")),
    };
    let states = format!("left in {}, right in {}", states(left, &round.left), states(right, &round.right));
    format!("{}. {states}: {mover} does \"{}\"; {reply}", number + 1, round.action)
}

fn states(system: &System, states: &[u32]) -> String {
    let mut names: Vec<_> = states.iter().take(STATES_SHOWN).map(|&state| system.describe(state)).collect();
    names.extend((states.len() > STATES_SHOWN).then(|| format!("{} more", states.len() - STATES_SHOWN)));
    names.join(" or ")
}

fn round_json(round: &Round<u32>) -> Json {
    json!({
        "left": round.left,
        "right": round.right,
        "mover": round.mover.to_string(),
        "action": round.action,
        "replies": round.replies,
    })
}

pub(super) fn of_formula(answer: &Answer<u32>, system: &System) -> Finding {
    if !answer.has_evidence {
        let line = "The evidence is too large to gather without --output.".to_owned();
        return Finding { lines: vec![line], fields: json!({ "variables": answer.variables }) };
    }
    let (evidence, count) = (&answer.evidence, answer.evidence.transition_count());
    let state = |number: u32| answer.states[number as usize];
    let transitions =
        || evidence.transitions().map(|(source, label, target)| (state(source), label, state(target)));
    let mut fields =
        json!({ "variables": answer.variables, "evidence": { "initial": state(0), "size": count } });
    if count <= MAX_JSON_TRANSITIONS {
        fields["evidence"]["transitions"] = transitions().map(|transition| json!(transition)).collect();
    }
    let title = format!(
        "{}, from state {}",
        if answer.holds { "Witness" } else { "Counterexample" },
        system.describe(state(0))
    );
    let lines = if answer.holds && count as usize > LINES_SHOWN {
        vec![format!("The witness has {}; --output writes it.", super::size(evidence))]
    } else {
        let lines = transitions()
            .map(|(source, label, target)| format!("{source} --{label}--> {}", system.describe(target)));
        listing(&title, lines, count as usize, "--output writes")
    };
    Finding { lines, fields }
}

fn listing(title: &str, lines: impl Iterator<Item = String>, count: usize, remedy: &str) -> Vec<String> {
    let rest = (count > LINES_SHOWN)
        .then(|| format!("... and {} more, which {remedy}", grouped((count - LINES_SHOWN) as u64)));
    [title.to_owned()]
        .into_iter()
        .chain(lines.take(LINES_SHOWN).chain(rest).map(|line| format!("  {line}")))
        .collect()
}
