//! The outcome of one query, for people.

use anstyle::AnsiColor;
use tacheck::{Outcome, Stats, Verdict};

use super::page::{BOLD, DIM, Page};
use super::trace;
use super::wording::{counted, grouped};
use crate::shared::text::bounds_lines;

pub(super) fn write(page: &mut Page, query: Option<&str>, outcome: &Outcome) {
    if let Some(query) = query {
        page.styled(BOLD, &query.split_whitespace().collect::<Vec<_>>().join(" ")).end_line();
        page.tab(2);
    }
    headline(page, outcome);
    outcome.composition.iter().for_each(|composition| super::composition::write(page, composition));
    bounds_lines(&outcome.bounds).iter().for_each(|line| page.tab(2).plain(line).end_line());
    for remark in &outcome.reductions {
        let (style, word) = if remark.applied { (BOLD, "used") } else { (DIM, "not used") };
        page.tab(4)
            .plain(remark.reduction.name())
            .tab(25)
            .styled(style, word)
            .tab(35)
            .plain(&remark.text)
            .end_line();
    }
    if let Some(trace) = &outcome.trace {
        let title = match outcome.verdict {
            Verdict::Satisfied => "Witness",
            Verdict::Violated => "Counterexample",
            _ => "Trace",
        };
        trace::write(page.gap(), title, trace);
    }
    for diagnostic in &outcome.diagnostics {
        page.gap().quote(diagnostic);
    }
}

fn headline(page: &mut Page, outcome: &Outcome) {
    let colour = match outcome.verdict {
        Verdict::Satisfied => AnsiColor::Green,
        Verdict::Violated | Verdict::Error => AnsiColor::Red,
        _ => AnsiColor::Yellow,
    };
    let is_answer = outcome.verdict == Verdict::Satisfied && !outcome.bounds.is_empty();
    let word = if is_answer { "answered".to_owned() } else { outcome.verdict.to_string() };
    page.styled(colour.on_default().bold(), &word);
    let is_quoted_below = |reason: &&String| outcome.diagnostics.iter().any(|own| own.message == **reason);
    if let Some(reason) = outcome.reason.as_ref().filter(|reason| !is_quoted_below(reason)) {
        page.plain(": ").plain(reason);
    }
    if outcome.composition.is_some() {
        page.styled(DIM, &format!("  (compositional, {:.3} s)", outcome.stats.elapsed.as_secs_f64()));
    } else if outcome.stats != Stats::default() {
        let Stats { stored, explored, elapsed, .. } = outcome.stats;
        let (stored, seconds) = (counted(stored, "state", "states"), elapsed.as_secs_f64());
        page.styled(DIM, &format!("  ({stored} stored, {} explored, {seconds:.3} s)", grouped(explored)));
    }
    page.end_line();
}
