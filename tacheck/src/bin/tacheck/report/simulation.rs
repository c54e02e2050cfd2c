//! What the simulator prints.

use std::io::{self, Write};
use std::ops::Bound;

use tacheck::{Choice, Error, Outcome, Simulation, Trace};

use super::json::Document;
use super::page::{BOLD, DIM, Page};
use super::trace::{self, PORT};
use super::wording::counted;

/// So many transitions are listed. The others can still be taken.
const MOST_SHOWN: usize = 200;
/// The column of the moves of a transition.
const MOVES: usize = 32;

pub(crate) fn run(run: &Trace) -> io::Result<()> {
    let mut page = Page::default();
    trace::write(&mut page, "Run", run);
    page.print()
}

/// The current state, and what can happen next.
pub(crate) fn situation(simulation: &Simulation) -> io::Result<()> {
    let (mut page, outcome, choices) = (Page::default(), simulation.outcome(), simulation.choices());
    if let Some(run) = &outcome.trace {
        let title = format!("After {}", counted(run.steps.len() as u64, "step", "steps"));
        trace::state(page.gap(), &title, &run.last);
        trace::ending(&mut page, run);
    }
    if !choices.is_empty() {
        page.gap().tab(2).styled(BOLD, "Transitions").end_line();
        choices.iter().zip(1..=MOST_SHOWN).for_each(|(own, number)| choice(&mut page, number, own));
        let rest = (choices.len() > MOST_SHOWN).then(|| format!("and {} more", choices.len() - MOST_SHOWN));
        let fault = outcome.reason.map(|reason| format!("there is a fault in this state: {reason}"));
        for remark in [rest, simulation.time_limit(), fault].into_iter().flatten() {
            page.tab(4).styled(DIM, &remark).end_line();
        }
    }
    page.print()
}

fn choice(page: &mut Page, number: usize, choice: &Choice) {
    page.tab(4).styled(BOLD, &number.to_string()).tab(9).styled(DIM, &window(choice)).plain(" ").tab(MOVES);
    if let Some(connector) = &choice.connector {
        page.styled(PORT, &format!("connector {connector}")).end_line();
    }
    for own in &choice.moves {
        page.tab(MOVES).styled(BOLD, &own.process).plain(&format!("  {} -> {}", own.source, own.target));
        own.port.iter().for_each(|port| _ = page.plain("  ").styled(PORT, port));
        own.selection.iter().for_each(|selected| _ = page.plain(&format!("  with {selected}")));
        page.end_line();
    }
}

/// The delays after which a transition can be taken, such as `2 < delay <= 5`.
fn window(choice: &Choice) -> String {
    let side = |bound| match bound {
        Bound::Included(time) => Some((time, "<=")),
        Bound::Excluded(time) => Some((time, "<")),
        Bound::Unbounded => None,
    };
    match (
        side(choice.earliest).filter(|_| choice.earliest != Bound::Included(0.into())),
        side(choice.latest),
    ) {
        (_, Some((only, _))) if choice.earliest == choice.latest => format!("delay = {only}"),
        (Some((least, from)), Some((most, to))) => format!("{least} {from} delay {to} {most}"),
        (Some((least, from)), None) => format!("{least} {from} delay"),
        (None, Some((most, to))) => format!("delay {to} {most}"),
        (None, None) => "any delay".to_owned(),
    }
}

pub(crate) fn help(commands: &[(&str, &str)]) -> io::Result<()> {
    let mut page = Page::default();
    commands
        .iter()
        .for_each(|(usage, meaning)| page.tab(4).styled(BOLD, usage).tab(22).plain(meaning).end_line());
    page.print()
}

pub(crate) fn refusal(error: &Error) -> io::Result<()> {
    let mut page = Page::default();
    error.diagnostics().iter().for_each(|diagnostic| page.quote(diagnostic));
    page.print()
}

pub(crate) fn prompt() -> io::Result<()> {
    let mut page = Page::default();
    page.gap().styled(DIM, "number, wait, undo, help").styled(BOLD, " > ");
    page.print().and_then(|()| io::stdout().flush())
}

/// The report that `--json` would print.
pub(crate) fn json(outcome: &Outcome) -> String {
    let mut document = Document::default();
    document.add_result(None, outcome);
    document.into_text()
}
