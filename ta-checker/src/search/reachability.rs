//! Explores all reachable states, keeping only zones that no other covers.
//!
//! Waiting states are taken in batches. One thread stores its successors as it goes; several first
//! compute them all, and then store them, each in its own shard. Either way every discrete state
//! receives its zones in the same order, so the states, counts and traces do not depend on the
//! number of threads.

use std::collections::VecDeque;
use std::sync::Arc;

use ta_dbm::Word;

use super::filter::Filter;
use super::passage::Passage;
use super::queue::{Newcomer, Queue, Ticket};
use super::shard::{Shard, owner};
use super::team::{Batch, Team, Work};
use super::thrift::Thrift;
use super::unreduce::unreduce;
use super::worker::{Serial, Source, Worker};
use super::{Coverage, Event, Passes, Setting, Watch};
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::program::Test;
use crate::store::Link;
use crate::witness::Leg;
use crate::{Abstraction, Stats, TraceKind};

/// A batch should yield about this many bytes of successors, so that they stay in the cache.
const BATCH_BYTES: usize = 1 << 20;
/// The mail grows with the square of the threads, and a batch has no work for more.
const MOST_THREADS: usize = 64;
const MOST_JOBS: usize = 2048;
/// A long search can spare the memory for larger batches, between which threads wait less often.
const EXPLORED_PER_SCALE: u64 = 1 << 17;
const MOST_SCALE: u64 = 4;
/// Threads start only after this many states, so that small models never pay for them.
const EXPLORED_ALONE: u64 = 2048;
/// A search is crowded with this many zones, if that is this many for each discrete state.
const CROWD: (usize, usize) = (2048, 4);

/// A search that can be asked for one event after another.
pub(crate) struct Reachability<'a, W: Word> {
    setting: Setting<'a, W>,
    trace: TraceKind,
    /// By question. The caller may change them between events.
    pub(crate) watches: Vec<Watch>,
    shards: Vec<Shard<'a, W>>,
    worker: Worker<'a, W>,
    team: Option<Team<'a, W>>,
    queue: Queue,
    batch: Batch,
    /// How many jobs the next batch may have.
    jobs_wanted: usize,
    newcomers: Vec<(Serial, Newcomer)>,
    events: VecDeque<Event<W>>,
    explored: u64,
    /// `None` once states are no longer passed.
    thrift: Option<Thrift>,
    pub(crate) has_initial_state: bool,
    /// Whether it ends with [`Halt::Crowded`] if that comes about.
    pub(crate) shuns_crowds: bool,
    /// After how many explored states it ends with [`Halt::Outgrown`].
    pub(crate) patience: u64,
}

impl<'a, W: Word> Reachability<'a, W> {
    pub(crate) fn new(setting: Setting<'a, W>, trace: TraceKind, watches: Vec<Watch>) -> Result<Self, Halt> {
        // States that an abstraction calls the same must meet in one shard.
        let count = setting
            .options
            .threads
            .clamp(1, if setting.options.abstraction.is_some() { 1 } else { MOST_THREADS });
        let mut shards: Vec<_> =
            (0..count).map(|own| Shard::new(setting, (own, count), trace == TraceKind::Shortest)).collect();
        let mut worker = Worker::new(setting);
        let has_initial_state = worker.start(&mut |mail| {
            mail.read().try_for_each(|(serial, time, successor)| {
                shards[owner(successor.hash, count)].receive(&watches, serial, time, &successor)
            })
        })?;
        let mut goals = setting.system.program.questions.iter().flat_map(|question| &question.goal);
        let seeks_deadlock = goals.any(Test::mentions_deadlock);
        let mut search = Self {
            setting,
            trace,
            watches,
            shards,
            worker,
            team: None,
            queue: Queue::new(trace, setting.options, seeks_deadlock),
            batch: Batch::default(),
            jobs_wanted: 1,
            newcomers: Vec::new(),
            events: VecDeque::new(),
            explored: 0,
            thrift: setting.system.program.reduced.shortcuts.as_ref().map(|_| Thrift::default()),
            has_initial_state,
            shuns_crowds: false,
            patience: u64::MAX,
        };
        search.finish_batch();
        Ok(search)
    }

    /// The next event, or `None` once everything has been explored. For a fastest trace events come
    /// in the order of time.
    pub(crate) fn next_event(&mut self, monitor: &mut Monitor) -> Result<Option<Event<W>>, Halt> {
        loop {
            self.report(monitor);
            if self.events.front().is_some_and(|event| event.earliest <= self.queue.earliest()) {
                return Ok(self.events.pop_front());
            }
            monitor.check()?;
            let has_more = match self.team.as_ref().map(|team| Arc::clone(&team.threads)) {
                Some(threads) => threads.host(&mut || self.advance_until_event(monitor))?,
                None => self.advance()?,
            };
            if !has_more {
                self.report(monitor);
                return Ok(self.events.pop_front());
            }
        }
    }

    fn advance_until_event(&mut self, monitor: &mut Monitor) -> Result<bool, Halt> {
        while self.advance()? {
            if !self.events.is_empty() {
                return Ok(true);
            }
            self.report(monitor);
            monitor.check()?;
        }
        Ok(false)
    }

    /// Explores one batch. Returns false if nothing waits.
    fn advance(&mut self) -> Result<bool, Halt> {
        if self.shuns_crowds && self.is_crowded() {
            return Err(Halt::Crowded);
        } else if self.explored > self.patience {
            return Err(Halt::Outgrown);
        }
        self.fill_batch();
        let jobs = self.batch.jobs.len();
        if jobs == 0 {
            return Ok(false);
        }
        let is_shared = self.has_team();
        let work = Work { batch: &self.batch, watches: &self.watches, options: self.setting.options };
        let bytes = match self.team.as_ref().filter(|_| is_shared) {
            Some(team) => team.explore(work, &mut self.shards)?,
            None => work.alone(&mut self.worker, &mut self.shards)?,
        };
        let scale = (self.explored / EXPLORED_PER_SCALE).clamp(1, MOST_SCALE) as usize;
        self.jobs_wanted =
            (scale * (jobs * BATCH_BYTES / bytes.max(1)).min(MOST_JOBS)).clamp(1, 2 * self.jobs_wanted);
        self.explored += self.batch.sources.len() as u64;
        self.finish_batch();
        self.review_passing();
        Ok(true)
    }

    /// The way from an initial state through `link`.
    pub(crate) fn legs(&self, link: Link) -> Result<Vec<Leg>, Halt> {
        let count = self.shards.len();
        let (start, path) =
            link.path(|parent| self.shards[parent as usize % count].store.links[parent as usize / count]);
        if self.setting.system.program.reduced.alters_paths() {
            return unreduce(self.setting, start, &path)?.ok_or(Halt::Astray);
        }
        Ok([Leg::Start(start)].into_iter().chain(path.into_iter().map(Leg::Fire)).collect())
    }

    /// Compares states by an abstraction from now on, whose keys are the gauges of the last question.
    pub(crate) fn compare_by(&mut self, abstraction: &'a Abstraction) {
        let gauges = self.setting.system.program.questions.last().map_or(&[][..], |keys| &keys.gauges);
        self.shards[0].filter = Some(Filter::new(self.setting, abstraction, gauges));
    }

    /// Whether the abstraction has left out a state.
    pub(crate) fn has_merged(&self) -> bool {
        self.shards[0].filter.as_ref().is_some_and(|filter| filter.has_merged)
    }

    /// What has been stored so far.
    pub(crate) fn stores(&self) -> impl Iterator<Item = &crate::store::Passed<W>> {
        self.shards.iter().map(|shard| &shard.store)
    }

    /// What a question's gauges have read.
    pub(crate) fn values(&mut self, question: usize) -> Vec<Coverage> {
        let mut values = self.worker.values[question].clone();
        for worker in self.team.iter_mut().flat_map(Team::workers) {
            values.iter_mut().zip(&worker.values[question]).for_each(|(all, own)| all.merge(own));
        }
        values
    }

    /// Whether a clock stood still in some explored state, so that zones may hold more than is reachable.
    pub(crate) fn met_stopwatch(&mut self) -> bool {
        self.workers().any(|worker| {
            worker.met_stopwatch || worker.passage.as_ref().is_some_and(|passage| passage.met_stopwatch)
        })
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker<'a, W>> {
        [&mut self.worker].into_iter().chain(self.team.iter_mut().flat_map(Team::workers))
    }

    fn passages(&mut self) -> impl Iterator<Item = &mut Passage<'a, W>> {
        self.workers().flat_map(|worker| &mut worker.passage)
    }

    fn report(&mut self, monitor: &mut Monitor) {
        monitor.note(Reporter::Reachability, self.stats());
        let passes = self.passages().map(|passage| passage.passes);
        monitor.passes =
            passes.fold(Passes::default(), |all, own| std::array::from_fn(|each| all[each] + own[each]));
    }

    fn review_passing(&mut self) {
        let mut thrift = self.thrift.take();
        let samples = self.passages().flat_map(|passage| passage.samples.drain(..));
        if thrift.as_mut().is_some_and(|thrift| thrift.approves(samples)) {
            self.thrift = thrift;
        } else {
            self.passages().for_each(|passage| passage.shortcuts = None);
        }
    }

    fn is_crowded(&self) -> bool {
        let (stored, states) = self.shards.iter().fold((0, 0), |(stored, states), Shard { store, .. }| {
            (stored + store.stored as usize, states + store.states.len())
        });
        stored >= CROWD.0 && stored >= CROWD.1 * states
    }

    fn stats(&self) -> Stats {
        let bytes = self.queue.bytes() + self.team.as_ref().map_or(0, Team::bytes);
        let mut stats = Stats { explored: self.explored, bytes, ..Stats::default() };
        for Shard { store, filter, .. } in &self.shards {
            stats.stored += store.stored;
            stats.waiting += store.waiting;
            stats.bytes += store.bytes() + filter.as_ref().map_or(0, |filter| filter.store.bytes());
        }
        stats
    }

    fn fill_batch(&mut self) {
        let Batch { jobs, sources } = &mut self.batch;
        jobs.clear();
        sources.clear();
        let (count, wanted) = (self.shards.len() as u32, self.queue.batch_limit().min(self.jobs_wanted));
        while jobs.len() < wanted
            && let Some(Ticket { node, state }) = self.queue.pop()
        {
            let (shard, first) = (node % count, sources.len());
            // The zones of one discrete state share its discrete successors, unless their order matters.
            self.shards[shard as usize].store.take_waiting(
                state,
                node / count,
                self.trace == TraceKind::Some,
                |zone, node, link| {
                    sources.push(Source { zone, node: node * count + shard, link });
                },
            );
            jobs.extend((sources.len() > first).then_some((shard as usize, state, first..sources.len())));
        }
    }

    /// Whether this batch is worth several threads, starting them if need be.
    fn has_team(&mut self) -> bool {
        let threads = self.shards.len();
        let is_small = self.explored < EXPLORED_ALONE || self.batch.jobs.len() < 8 * threads.min(8);
        if threads == 1 || is_small && self.setting.options.tuning.sparing_threads {
            return false;
        }
        if self.team.is_none() {
            self.team = Team::start(self.setting, threads);
            // The new workers must know whether states are still passed.
            self.review_passing();
        }
        self.team.is_some()
    }

    /// Queues the new states and events in the order that one thread would have found them.
    fn finish_batch(&mut self) {
        let mut events = Vec::new();
        self.workers().for_each(|worker| events.append(&mut worker.output.events));
        for shard in &mut self.shards {
            shard.store.collect_garbage();
            events.append(&mut shard.events);
            self.newcomers.append(&mut shard.newcomers);
        }
        self.newcomers.sort_by_key(|(serial, _)| *serial);
        self.queue.extend(self.newcomers.drain(..).map(|(_, newcomer)| newcomer));
        events.sort_by_key(|(serial, _)| *serial);
        self.events.extend(events.into_iter().map(|(_, event)| event));
        if self.trace == TraceKind::Fastest {
            self.events.make_contiguous().sort_by_key(|event| event.earliest);
        }
    }
}
