//! A trace for people: a table of steps, the final state, and what that state shows.

use anstyle::{AnsiColor, Style};
use tacheck::model::Time;
use tacheck::{Binding, End, Move, State, Step, StuckProcess, Trace};

use super::page::{BOLD, DIM, Page};
use super::wording::counted;

pub(super) const PORT: Style = AnsiColor::Cyan.on_default();
const LANDMARK: Style = AnsiColor::Yellow.on_default();

const MARGIN: usize = 4;
const GAP: usize = 2;

/// One long name must not push every other row to the right.
const MAX_COLUMN_WIDTH: usize = 36;

pub(super) fn write(page: &mut Page, title: &str, trace: &Trace) {
    let steps = counted(trace.steps.len() as u64, "step", "steps");
    let unit = trace.time_unit.as_ref().map(|unit| format!(", time in units of {unit}")).unwrap_or_default();
    page.tab(2).styled(BOLD, title).plain(&format!(" ({steps}{unit})")).end_line();
    let mut table = Table::new(page, trace);
    table.heading();
    table.row("start", Time::ZERO).list(locations(&trace.initial));
    for (index, step) in trace.steps.iter().enumerate() {
        table.landmarks(trace, index);
        table.step(index, step);
    }
    table.landmarks(trace, trace.steps.len());
    table.wait(trace.run.final_delay);
    if let End::Fault { moves, .. } = &trace.end {
        table.moves(Some("fault"), trace.last.time, moves);
    }
    state(page.gap(), "Final state", &trace.last);
    ending(page, trace);
}

/// The steps, and the columns at which their parts begin.
struct Table<'a> {
    page: &'a mut Page,
    time: usize,
    process: usize,
    edge: usize,
    labels: usize,
}

impl<'a> Table<'a> {
    fn new(page: &'a mut Page, trace: &Trace) -> Self {
        let faulting = if let End::Fault { moves, .. } = &trace.end { &moves[..] } else { &[] };
        let moves = || trace.steps.iter().flat_map(|step| &step.moves).chain(faulting);
        let times = trace.steps.iter().map(|step| step.time).chain([trace.last.time]);
        let time = MARGIN + width(["start".to_owned(), trace.steps.len().to_string()]);
        let process = time + width(times.map(|time| time.to_string()).chain(["time".to_owned()]));
        let edge = process + width(moves().map(|own| own.process.clone()));
        Self { page, time, process, edge, labels: edge + width(moves().map(arrow)) }
    }

    fn heading(&mut self) {
        self.page.tab(MARGIN).styled(DIM, "step").tab(self.time).styled(DIM, "time").end_line();
    }

    fn row(&mut self, name: &str, time: Time) -> &mut Page {
        self.page.tab(MARGIN).plain(name).tab(self.time).plain(&time.to_string()).tab(self.process)
    }

    fn step(&mut self, index: usize, step: &Step) {
        self.wait(step.delay);
        let number = (index + 1).to_string();
        if let Some(connector) = &step.connector {
            self.row(&number, step.time).styled(PORT, &format!("connector {connector}")).end_line();
        }
        self.moves(step.connector.is_none().then_some(&number), step.time, &step.moves);
        if !step.variables.is_empty() || !step.clocks.is_empty() {
            let changes = step.variables.iter().chain(&step.clocks);
            self.page
                .tab(self.edge)
                .list(changes.map(|change| format!("{} := {}", change.name, change.value)));
        }
    }

    fn wait(&mut self, delay: Time) {
        if delay != Time::ZERO {
            self.page.tab(self.process).styled(DIM, &format!("wait {delay}")).end_line();
        }
    }

    fn moves(&mut self, name: Option<&str>, time: Time, moves: &[Move]) {
        for (index, own) in moves.iter().enumerate() {
            if let (0, Some(name)) = (index, name) {
                self.row(name, time);
            }
            self.page
                .tab(self.process)
                .styled(BOLD, &own.process)
                .plain(" ")
                .tab(self.edge)
                .plain(&arrow(own));
            let selection =
                (!own.selection.is_empty()).then(|| format!("with {}", equations(&own.selection).join(", ")));
            let guard = own.guard.as_deref().map(|guard| format!("when {}", abridged(guard)));
            for (style, label) in [(PORT, &own.port), (Style::new(), &selection), (DIM, &guard)] {
                if let Some(label) = label {
                    self.page.plain("  ").tab(self.labels).styled(style, label);
                }
            }
            self.page.end_line();
        }
    }

    /// Marks what begins once `done` steps are over.
    fn landmarks(&mut self, trace: &Trace, done: usize) {
        if matches!(trace.end, End::Loop { start, .. } if start == done) {
            self.page.tab(MARGIN).styled(LANDMARK, "-- the loop starts here --").end_line();
        }
        if let Some((_, delay)) = trace.run.premise.filter(|(steps, _)| *steps == done) {
            let time = trace.steps[..done].last().map_or(Time::ZERO, |step| step.time) + delay;
            let note = format!("-- at time {time} the premise holds; from then on the goal never does --");
            self.page.tab(MARGIN).styled(LANDMARK, &note).end_line();
        }
    }
}

fn width(texts: impl IntoIterator<Item = String>) -> usize {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH) + GAP
}

fn arrow(own: &Move) -> String {
    format!("{} -> {}", own.source, own.target)
}

/// A guard is shown to tell edges apart, so its beginning is enough.
fn abridged(guard: &str) -> String {
    match guard.char_indices().nth(2 * MAX_COLUMN_WIDTH) {
        Some((end, _)) => format!("{}...", &guard[..end]),
        None => guard.to_owned(),
    }
}

fn locations(state: &State) -> Vec<String> {
    state.locations.iter().map(|(process, location)| format!("{process}.{location}")).collect()
}

fn equations(bindings: &[Binding]) -> Vec<String> {
    bindings.iter().map(ToString::to_string).collect()
}

pub(super) fn state(page: &mut Page, title: &str, state: &State) {
    page.tab(2).styled(BOLD, title).plain(&format!(" (time {})", state.time)).end_line();
    let rows = [
        ("locations", locations(state)),
        ("variables", equations(&state.variables)),
        ("clocks", equations(&state.clocks)),
    ];
    for (name, items) in rows.into_iter().filter(|(_, items)| !items.is_empty()) {
        page.tab(MARGIN).styled(DIM, name).tab(MARGIN + "locations".len() + GAP).list(items);
    }
}

pub(super) fn ending(page: &mut Page, trace: &Trace) {
    let mut conclude =
        |name, text: &str| page.gap().tab(2).styled(BOLD, name).plain(": ").plain(text).end_line();
    match &trace.end {
        End::Deadlock(processes) => {
            conclude("Deadlock", "no process can move, now or after any delay that is allowed");
            stuck(page, processes);
        }
        End::Stuck(processes) => {
            conclude("The path ends here", "no process can move, and no time can pass");
            stuck(page, processes);
        }
        End::EndlessDelay => conclude("The path ends here", "the system can wait in this state for ever"),
        End::Loop { start, takes_time, may_converge, .. } => {
            let (first, last) = (start + 1, trace.steps.len());
            let steps = if first == last {
                format!("step {last} repeats")
            } else {
                format!("steps {first} to {last} repeat")
            };
            conclude("Loop", &format!("{steps} for ever"));
            if !takes_time {
                zeno_note(page, "This loop takes no time.");
            } else if *may_converge {
                zeno_note(page, "Later laps need other delays, which may shrink to nothing.");
            }
        }
        _ => {}
    }
}

fn zeno_note(page: &mut Page, observation: &str) {
    for line in [observation, "To count only runs on which time diverges, use --non-zeno."] {
        page.tab(MARGIN).styled(LANDMARK, line).end_line();
    }
}

fn stuck(page: &mut Page, processes: &[StuckProcess]) {
    for StuckProcess { process, location, edges, time_limit, .. } in processes {
        page.tab(MARGIN).styled(BOLD, process).plain(&format!(" is in {location}"));
        page.plain(if edges.is_empty() { ", which has no outgoing edge" } else { "" }).end_line();
        for reason in edges.iter().chain(time_limit) {
            page.tab(MARGIN + GAP).plain(reason).end_line();
        }
    }
}
