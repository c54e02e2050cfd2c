//! Explores one discrete state of a reachability search: looks for the goals, and computes successors.

use ta_dbm::{Federation, Word, Zone};

use super::passage::{Passage, Stop};
use super::unreduce::seal;
use super::{Coverage, Setting};
use crate::halt::Halt;
use crate::program::{Gauge, Question, Test};
use crate::store::{Link, Passed, Successor, hash};
use crate::symbolic::{Arrival, Explorer, Flat, Step};
use crate::{Options, TraceKind};

/// What a search does about one of the program's questions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    Nothing,
    /// Report a discrete state that satisfies the goal, which speaks of data only, as soon as it is stored.
    NewStates,
    /// Report every explored zone that meets the goal.
    Zones,
    /// Record the values that the gauges take where the goal holds.
    Values,
}

/// Something that the caller of a search must hear about.
pub(crate) struct Event<W: Word> {
    pub(crate) sighting: Sighting<W>,
    /// How the state was reached.
    pub(crate) link: Link,
    /// How soon it can happen, where time is observed.
    pub(super) earliest: i64,
}

pub(crate) enum Sighting<W: Word> {
    /// A question's goal holds; with [`Watch::Zones`], in these valuations of this state.
    Goal(usize, Option<(Vec<u32>, Federation<W>)>),
    /// The network faults, or else this question does.
    Fault(Option<usize>),
}

/// The place of a successor or event in the order that a single thread would give them.
pub(super) type Serial = u64;

/// Takes each successor, with its serial and how soon it can be reached.
pub(super) type Sink<'s, W> = &'s mut dyn FnMut(Serial, i64, &Successor<W>) -> Result<(), Halt>;

/// A discrete state to explore, with some of its zones.
pub(super) struct Job<'j, W: Word> {
    pub(super) store: &'j Passed<W>,
    pub(super) state: u32,
    pub(super) zones: &'j [Source],
}

/// A stored zone that is being explored.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) zone: u32,
    /// Numbered across all shards.
    pub(super) node: u32,
    pub(super) link: Link,
}

/// What one thread needs to explore states.
pub(super) struct Worker<'a, W: Word> {
    setting: Setting<'a, W>,
    explorer: Explorer<'a, W>,
    arrival: Arrival<'a, W>,
    pub(super) passage: Option<Passage<'a, W>>,
    flat: Vec<W>,
    sources: Vec<Source>,
    serial: Serial,
    pub(super) events: Vec<(Serial, Event<W>)>,
    /// By question and gauge.
    pub(super) values: Vec<Vec<Coverage>>,
    /// Whether any question needs to know how time can pass in an explored state.
    needs_timing: bool,
    /// Whether a clock stood still in some state.
    pub(super) met_stopwatch: bool,
}

/// The lower bound of the first clock, which is the observer where there is one, in half units.
fn earliest<W: Word>(zone: &Zone<W>) -> i64 {
    let bound = zone.bound(0, 1.min(zone.dimension() - 1));
    -2 * bound.constant() + i64::from(bound.is_strict())
}

impl<'a, W: Word> Worker<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>) -> Self {
        let questions = &setting.system.program.questions;
        Self {
            setting,
            explorer: Explorer::new(setting.system, setting.kernels),
            arrival: setting.covering_arrival(),
            passage: Passage::new(setting),
            flat: Vec::new(),
            sources: Vec::new(),
            serial: 0,
            events: Vec::new(),
            values: questions
                .iter()
                .map(|question| vec![Coverage::default(); question.gauges.len()])
                .collect(),
            needs_timing: questions.iter().any(Question::needs_timing),
            met_stopwatch: false,
        }
    }

    /// Passes on the initial states. Returns whether there are any.
    pub(super) fn start(&mut self, sink: Sink<W>) -> Result<bool, Halt> {
        let Self { setting, explorer, arrival, flat, serial, events, .. } = self;
        let mut output = Output { options: setting.options, flat, serial, events };
        setting.initial_states(&mut explorer.machine, |machine, number, faults| {
            let link = Link { parent: Link::ROOT, via: number };
            if faults {
                output.fault(link, 0);
                return Ok(());
            }
            arrival.expect(&machine.target.profile)?;
            let target = &machine.target;
            arrival.arrive(&setting.void(), target, &mut |zone| {
                output.send(Stop { state: &target.state, zone, flat: None }, Link::ROOT, Some(number), sink)
            })
        })
    }

    /// Copies a job out of its store. It is the job at `position` of its batch.
    #[inline]
    pub(super) fn take(&mut self, job: Job<W>, position: usize) -> Result<(), Halt> {
        self.serial = (position as Serial) << 32;
        self.explorer.open(job.store.states.state(job.state), self.needs_timing)?;
        let dimension = self.explorer.machine.profile.dimension();
        self.met_stopwatch |= !self.explorer.machine.profile.stopped.is_empty();
        self.sources.clear();
        for source in job.zones {
            self.sources.push(*source);
            self.explorer.add(|zone| job.store.load(dimension, source.zone, zone))?;
        }
        Ok(())
    }

    /// Explores the job taken last.
    #[inline]
    pub(super) fn explore(&mut self, watches: &[Watch], sink: Sink<W>) -> Result<(), Halt> {
        self.explorer.find_candidates()?;
        for (question, watch) in watches.iter().enumerate() {
            if matches!(watch, Watch::Zones | Watch::Values) {
                (0..self.sources.len()).try_for_each(|source| self.observe(question, *watch, source))?;
            }
        }
        let Self { setting, explorer, arrival, passage, flat, sources, serial, events, .. } = self;
        let mut output = Output { options: setting.options, flat, serial, events };
        explorer.successors(arrival, &mut |step| {
            let (source, &Step { zone, flat, via, .. }) = (&sources[step.source], step);
            match (step.state, &mut *passage) {
                (Some(state), None) => output.send(Stop { state, zone, flat }, source.node, Some(via), sink),
                (Some(state), Some(passage)) => passage
                    .cross(state, step, &mut |stop| output.send(stop, source.node, None, sink).and(Ok(false)))
                    .map(drop),
                (None, _) => {
                    output.fault(source.link, earliest(zone));
                    Ok(())
                }
            }
        })
    }

    fn observe(&mut self, number: usize, watch: Watch, source: usize) -> Result<(), Halt> {
        let question = &self.setting.system.program.questions[number];
        let Some(goal) = &question.goal else { return Ok(()) };
        if self.explorer.throughout(goal, source)? == Some(false) {
            return Ok(());
        }
        let division = self.explorer.divide(goal, self.explorer.zones()[source].clone().into())?;
        let (holds, mut faults) = (division.holds, division.faults);
        if watch == Watch::Values && !holds.is_empty() && !self.measure(number, &holds)? {
            faults.union(&holds);
        }
        let mut report = |sighting, earliest| {
            self.serial += 1;
            self.events.push((self.serial, Event { sighting, link: self.sources[source].link, earliest }));
        };
        if let Some(time) = holds.iter().map(earliest).min().filter(|_| watch == Watch::Zones) {
            report(Sighting::Goal(number, Some((self.explorer.machine.state.clone(), holds))), time);
        }
        if let Some(time) = faults.iter().map(earliest).min() {
            report(Sighting::Fault(Some(number)), time);
        }
        Ok(())
    }

    /// Records the values of a question's gauges. Returns false if one faults.
    fn measure(&mut self, number: usize, holds: &Federation<W>) -> Result<bool, Halt> {
        let question = &self.setting.system.program.questions[number];
        for (gauge, coverage) in question.gauges.iter().zip(&mut self.values[number]) {
            let Some(value) = self.explorer.machine.evaluate(gauge.entry())? else { return Ok(false) };
            if let Gauge::Integer(_) = gauge {
                coverage.add_integer(value);
                continue;
            }
            let profile = &self.explorer.machine.profile;
            let clock = profile.slots[value as usize] as usize;
            for zone in holds {
                coverage.add_clock(zone, clock);
                if !coverage.gapless
                    && matches!(question.goal, Some(Test::Data(_)))
                    && !profile.stopped.contains(&clock)
                {
                    for start in self.explorer.endless(zone, &[])? {
                        coverage.endless = true;
                        coverage.gapless |=
                            -start.bound(0, clock).constant() < profile.clocks[clock - 1].upper;
                    }
                }
            }
        }
        Ok(true)
    }
}

/// The parts of a worker that turn steps into successors and events.
struct Output<'o, W: Word> {
    options: &'o Options,
    flat: &'o mut Vec<W>,
    serial: &'o mut Serial,
    events: &'o mut Vec<(Serial, Event<W>)>,
}

impl<W: Word> Output<'_, W> {
    fn fault(&mut self, link: Link, earliest: i64) {
        *self.serial += 1;
        self.events.push((*self.serial, Event { sighting: Sighting::Fault(None), link, earliest }));
    }

    /// Without a `via` the state is linked to its parent by its seal.
    #[inline]
    fn send(
        &mut self,
        Stop { state, zone, flat }: Stop<W>,
        parent: u32,
        via: Option<u32>,
        sink: Sink<W>,
    ) -> Result<(), Halt> {
        *self.serial += 1;
        // One state can have enough successors to outlast the time limit.
        if self.serial.is_multiple_of(64) {
            self.options.may_go_on()?;
        }
        let (Flat { words, dimension }, hash) = (Flat::of(flat, zone, self.flat), hash(state));
        let link = Link { parent, via: via.unwrap_or_else(|| seal(hash, words)) };
        let earliest = if self.options.trace == TraceKind::Fastest { earliest(zone) } else { 0 };
        sink(*self.serial, earliest, &Successor { state, hash, zone: words, dimension, link })
    }
}
