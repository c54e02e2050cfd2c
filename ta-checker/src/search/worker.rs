//! Explores one discrete state of a reachability search: looks for the goals, and computes successors.

use ta_dbm::{Federation, Word};

use super::mail::Mail;
use super::passage::{Passage, Stop};
use super::unreduce::seal;
use super::{Coverage, Setting};
use crate::halt::Halt;
use crate::program::{Gauge, Question, Test};
use crate::store::{Link, Passed, Successor, hash};
use crate::symbolic::{Arrival, Explorer, Express, Flat, Form, Step};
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

impl Watch {
    fn needs_zones(&self) -> bool {
        matches!(self, Self::Zones | Self::Values)
    }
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

/// Takes the successors that have gathered.
pub(super) type Deliver<'s, W> = &'s mut dyn FnMut(&Mail<W>) -> Result<(), Halt>;

/// How many successors are delivered together, so that their places in a store can be looked up together.
pub(super) const BUNDLE: usize = 32;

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
    express: Option<Express<'a, W>>,
    /// Whether the express holds the job, and not the explorer.
    is_express: bool,
    pub(super) passage: Option<Passage<'a, W>>,
    sources: Vec<Source>,
    pub(super) output: Output<'a, W>,
    /// By question and gauge.
    pub(super) values: Vec<Vec<Coverage>>,
    /// Whether any question needs to know how time can pass in an explored state.
    needs_timing: bool,
    /// Whether a clock stood still in some state.
    pub(super) met_stopwatch: bool,
}

impl<'a, W: Word> Worker<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>) -> Self {
        let (questions, arrival) = (&setting.system.program.questions, setting.covering_arrival());
        let (flat, serial, events) = Default::default();
        Self {
            setting,
            explorer: Explorer::new(setting.system, setting.kernels),
            express: (!setting.options.compact_zones).then(|| setting.express(&arrival)).flatten(),
            is_express: false,
            arrival,
            passage: Passage::new(setting),
            sources: Vec::new(),
            output: Output { options: setting.options, flat, serial, mail: Mail::new(), events },
            values: questions
                .iter()
                .map(|question| vec![Coverage::default(); question.gauges.len()])
                .collect(),
            needs_timing: questions.iter().any(Question::needs_timing),
            met_stopwatch: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.arrival.bytes()
    }

    /// Passes on the initial states. Returns whether there are any.
    pub(super) fn start(&mut self, deliver: Deliver<W>) -> Result<bool, Halt> {
        let Self { setting, explorer, arrival, output, .. } = self;
        let any = setting.initial_states(&mut explorer.machine, |machine, number, faults| {
            let link = Link { parent: Link::ROOT, via: number };
            if faults {
                output.report(Sighting::Fault(None), link, 0);
                return Ok(());
            }
            arrival.expect(&machine.target.profile)?;
            let target = &machine.target;
            arrival.arrive(&setting.void(), target, &mut |zone| {
                let stop = Stop { state: &target.state, zone: Form::Matrix(zone) };
                output.send(stop, Link::ROOT, Some(number), deliver)
            })
        })?;
        output.flush(deliver).and(Ok(any))
    }

    /// Copies a job out of its store. It is the job at `position` of its batch.
    #[inline]
    pub(super) fn take(&mut self, job: Job<W>, position: usize, watches: &[Watch]) -> Result<(), Halt> {
        self.output.serial = (position as Serial) << 32;
        self.sources.clear();
        job.zones.iter().for_each(|source| self.sources.push(*source));
        let state = job.store.states.state(job.state);
        if let Some(express) = self.express.as_mut().filter(|_| !watches.iter().any(Watch::needs_zones))
            && let Some(dimension) = express.open(state, &mut self.arrival)
        {
            self.is_express = true;
            let mut flats = job.zones.iter().filter_map(|source| job.store.flat(dimension, source.zone));
            return Ok(flats.try_for_each(|words| express.add(Flat { words, dimension }, &mut self.arrival))?);
        }
        self.is_express = false;
        self.explorer.open(state, self.needs_timing)?;
        let dimension = self.explorer.machine.profile.dimension();
        self.met_stopwatch |= !self.explorer.machine.profile.stopped.is_empty();
        job.zones
            .iter()
            .try_for_each(|source| self.explorer.add(|zone| job.store.load(dimension, source.zone, zone)))
    }

    /// Explores the job taken last. Its last successors wait for [`Output::flush`].
    #[inline]
    pub(super) fn explore(&mut self, watches: &[Watch], deliver: Deliver<W>) -> Result<(), Halt> {
        let Self { explorer, arrival, express, passage, sources, output, .. } = self;
        if let Some(express) = express.as_mut().filter(|_| self.is_express)
            && express
                .successors(explorer, arrival, |step| output.pass_on(step, sources, passage, deliver))?
        {
            return Ok(());
        }
        explorer.find_candidates()?;
        for (question, watch) in watches.iter().enumerate().filter(|(_, watch)| watch.needs_zones()) {
            (0..self.sources.len()).try_for_each(|source| self.observe(question, *watch, source))?;
        }
        let Self { explorer, arrival, passage, sources, output, .. } = self;
        explorer.successors(arrival, &mut |step| output.pass_on(step, sources, passage, deliver))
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
        let mut report =
            |sighting, earliest| self.output.report(sighting, self.sources[source].link, earliest);
        let earliest = |zone| Form::Matrix(zone).earliest();
        if let Some(time) =
            holds.iter().map(|zone| Form::Matrix(zone).earliest()).min().filter(|_| watch == Watch::Zones)
        {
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

/// The part of a worker that turns steps into successors and events.
pub(super) struct Output<'a, W: Word> {
    options: &'a Options,
    flat: Vec<W>,
    serial: Serial,
    mail: Mail<W>,
    pub(super) events: Vec<(Serial, Event<W>)>,
}

impl<W: Word> Output<'_, W> {
    /// Delivers the successors that have gathered.
    pub(super) fn flush(&mut self, deliver: Deliver<W>) -> Result<(), Halt> {
        let delivered = deliver(&self.mail);
        self.mail.clear();
        // One state can have enough successors to outlast the time limit.
        delivered.and_then(|()| self.options.may_go_on())
    }

    fn report(&mut self, sighting: Sighting<W>, link: Link, earliest: i64) {
        self.serial += 1;
        self.events.push((self.serial, Event { sighting, link, earliest }));
    }

    #[inline(always)]
    fn pass_on(
        &mut self,
        step: &Step<W>,
        sources: &[Source],
        passage: &mut Option<Passage<W>>,
        deliver: Deliver<W>,
    ) -> Result<(), Halt> {
        let source = &sources[step.source];
        match (step.state, passage) {
            (Some(state), None) => {
                self.send(Stop { state, zone: step.zone }, source.node, Some(step.via), deliver)
            }
            (Some(state), Some(passage)) => passage
                .cross(state, step, &mut |stop| self.send(stop, source.node, None, deliver).and(Ok(false)))
                .map(drop),
            (None, _) => {
                self.report(Sighting::Fault(None), source.link, step.zone.earliest());
                Ok(())
            }
        }
    }

    /// Without a `via` the state is linked to its parent by its seal.
    #[inline(always)]
    fn send(
        &mut self,
        Stop { state, zone }: Stop<W>,
        parent: u32,
        via: Option<u32>,
        deliver: Deliver<W>,
    ) -> Result<(), Halt> {
        self.serial += 1;
        let (Flat { words, dimension }, hash) = (zone.flat(&mut self.flat), hash(state));
        let link = Link { parent, via: via.unwrap_or_else(|| seal(hash, words)) };
        let earliest = if self.options.trace == TraceKind::Fastest { zone.earliest() } else { 0 };
        self.mail.post(self.serial, earliest, &Successor { state, hash, zone: words, dimension, link });
        if self.mail.len() == BUNDLE { self.flush(deliver) } else { Ok(()) }
    }
}
