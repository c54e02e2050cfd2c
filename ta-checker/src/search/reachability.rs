//! Explores all reachable states, keeping only zones that no other covers.
//!
//! Waiting states are taken in batches. One thread stores each successor at once; several first
//! compute them all and then store them, each in its own shard. Either way every discrete state
//! receives its zones in the same order, so the states, counts and traces do not depend on the
//! number of threads.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ta_dbm::Word;

use super::queue::{Newcomer, Queue, Ticket};
use super::shard::{Mail, Shard, owner};
use super::threads::{Threads, lock};
use super::worker::{Job, Serial, Source, Worker};
use super::{Coverage, Event, Setting, Watch};
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::program::Test;
use crate::store::{Link, Successor};
use crate::witness::Leg;
use crate::{Stats, TraceKind};

/// A batch should yield about this many bytes of successors, so that they stay in the cache.
const BATCH_BYTES: usize = 1 << 20;
/// The mail grows with the square of the threads, and a batch has no work for more.
const MOST_THREADS: usize = 64;
const MOST_JOBS: usize = 2048;
/// Threads start only after this many states, so that small models never pay for them.
const EXPLORED_ALONE: u64 = 2048;
/// Each thread gets several parcels of a batch, to even out their work.
const PARCELS_PER_THREAD: usize = 8;

/// The states that are explored together.
#[derive(Default)]
struct Batch {
    /// The shard, the discrete state, and its part of `sources`.
    jobs: Vec<(usize, u32, Range<usize>)>,
    sources: Vec<Source>,
}

impl Batch {
    fn job<'j, W: Word>(&'j self, position: usize, shards: &'j [Shard<W>]) -> Job<'j, W> {
        let (shard, state, sources) = &self.jobs[position];
        Job { store: &shards[*shard].store, state: *state, zones: &self.sources[sources.clone()] }
    }
}

/// The threads of a search, and a box of mail from each parcel to each shard.
struct Team<'a, W: Word> {
    threads: Arc<Threads>,
    workers: Vec<Mutex<Worker<'a, W>>>,
    mail: Vec<Vec<Mutex<Mail<W>>>>,
}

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
    pub(crate) has_initial_state: bool,
}

impl<'a, W: Word> Reachability<'a, W> {
    pub(crate) fn new(setting: Setting<'a, W>, trace: TraceKind, watches: Vec<Watch>) -> Result<Self, Halt> {
        let count = setting.options.threads.clamp(1, MOST_THREADS);
        let mut shards: Vec<_> =
            (0..count).map(|own| Shard::new(setting, (own, count), trace == TraceKind::Shortest)).collect();
        let mut worker = Worker::new(setting);
        let has_initial_state = worker.start(&mut |serial, time, successor| {
            shards[owner(successor.hash, count)].receive(&watches, serial, time, successor)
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
            has_initial_state,
        };
        search.finish_batch();
        Ok(search)
    }

    /// The next event, or `None` once everything has been explored. For a fastest trace events come
    /// in the order of time.
    pub(crate) fn next_event(&mut self, monitor: &mut Monitor) -> Result<Option<Event<W>>, Halt> {
        loop {
            monitor.note(Reporter::Reachability, self.stats());
            if self.events.front().is_some_and(|event| event.earliest <= self.queue.earliest()) {
                return Ok(self.events.pop_front());
            }
            monitor.check()?;
            let has_more = match self.team.as_ref().map(|team| Arc::clone(&team.threads)) {
                Some(threads) => threads.host(&mut || self.advance_until_event(monitor))?,
                None => self.advance()?,
            };
            if !has_more {
                monitor.note(Reporter::Reachability, self.stats());
                return Ok(self.events.pop_front());
            }
        }
    }

    fn advance_until_event(&mut self, monitor: &mut Monitor) -> Result<bool, Halt> {
        while self.advance()? {
            if !self.events.is_empty() {
                return Ok(true);
            }
            monitor.note(Reporter::Reachability, self.stats());
            monitor.check()?;
        }
        Ok(false)
    }

    /// Explores one batch. Returns false if nothing waits.
    fn advance(&mut self) -> Result<bool, Halt> {
        self.fill_batch();
        let jobs = self.batch.jobs.len();
        if jobs == 0 {
            return Ok(false);
        }
        let bytes = if self.has_team() { self.explore_together()? } else { self.explore_alone()? };
        self.jobs_wanted = (jobs * BATCH_BYTES / bytes.max(1)).clamp(1, MOST_JOBS).min(2 * self.jobs_wanted);
        self.explored += self.batch.sources.len() as u64;
        self.finish_batch();
        Ok(true)
    }

    /// The way from an initial state through `link`.
    pub(crate) fn legs(&self, mut link: Link) -> Vec<Leg> {
        let mut legs = Vec::new();
        while link.parent != Link::ROOT {
            legs.push(Leg::Fire(link.via));
            let parent = link.parent as usize;
            link = self.shards[parent % self.shards.len()].store.links[parent / self.shards.len()];
        }
        legs.push(Leg::Start(link.via));
        legs.reverse();
        legs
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
        self.worker.met_stopwatch
            || self.team.iter_mut().flat_map(Team::workers).any(|worker| worker.met_stopwatch)
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats { explored: self.explored, bytes: self.queue.bytes(), ..Stats::default() };
        for Shard { store, .. } in &self.shards {
            stats.stored += store.stored;
            stats.waiting += store.waiting;
            stats.bytes += store.bytes();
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
        }
        self.team.is_some()
    }

    /// Returns the size of the successors.
    fn explore_alone(&mut self) -> Result<usize, Halt> {
        let (count, mut bytes) = (self.shards.len(), 0);
        for position in 0..self.batch.jobs.len() {
            may_take(position, self.setting)?;
            self.worker.take(self.batch.job(position, &self.shards), position)?;
            self.worker.explore(&self.watches, &mut |serial, time, successor| {
                bytes += size(successor);
                self.shards[owner(successor.hash, count)].receive(&self.watches, serial, time, successor)
            })?;
        }
        Ok(bytes)
    }

    fn explore_together(&mut self) -> Result<usize, Halt> {
        let Self { team: Some(team), batch, shards, watches, setting, .. } = self else {
            return self.explore_alone();
        };
        let (jobs, parcels, bytes) = (batch.jobs.len(), team.mail.len(), AtomicUsize::new(0));
        team.threads.share(parcels, &|thread, parcel| {
            let (mut worker, mut boxes) =
                (lock(&team.workers[thread]), team.mail[parcel].iter().map(lock).collect::<Vec<_>>());
            let mut own_bytes = 0;
            boxes.iter_mut().for_each(|mail| mail.clear());
            for position in jobs * parcel / parcels..jobs * (parcel + 1) / parcels {
                may_take(position, *setting)?;
                worker.take(batch.job(position, shards), position)?;
                worker.explore(watches, &mut |serial, time, successor| {
                    own_bytes += size(successor);
                    boxes[owner(successor.hash, shards.len())].post(serial, time, successor);
                    Ok(())
                })?;
            }
            bytes.fetch_add(own_bytes, Ordering::Relaxed);
            Ok(())
        })?;
        let shards: Vec<_> = shards.iter_mut().map(Mutex::new).collect();
        team.threads.each(&|own| {
            let mut shard = lock(&shards[own]);
            team.mail.iter().try_for_each(|boxes| lock(&boxes[own]).deliver(&mut shard, watches))
        })?;
        Ok(bytes.into_inner())
    }

    /// Queues the new states and events in the order that one thread would have found them.
    fn finish_batch(&mut self) {
        let mut events = std::mem::take(&mut self.worker.events);
        self.team.iter_mut().flat_map(Team::workers).for_each(|worker| events.append(&mut worker.events));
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

impl<'a, W: Word> Team<'a, W> {
    /// `None` if the system has no threads to give, in which case one does all the work.
    fn start(setting: Setting<'a, W>, threads: usize) -> Option<Self> {
        Some(Self {
            threads: Arc::new(Threads::start(threads)?),
            workers: (0..threads).map(|_| Mutex::new(Worker::new(setting))).collect(),
            mail: (0..threads * PARCELS_PER_THREAD)
                .map(|_| (0..threads).map(|_| Mutex::new(Mail::new())).collect())
                .collect(),
        })
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker<'a, W>> {
        self.workers.iter_mut().map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Looks at the clock now and then, as slow states can make a batch long.
fn may_take<W: Word>(position: usize, setting: Setting<W>) -> Result<(), Halt> {
    if position % 16 == 15 { setting.options.may_go_on() } else { Ok(()) }
}

fn size<W: Word>(successor: &Successor<W>) -> usize {
    size_of_val(successor.state) + size_of_val(successor.zone)
}
