//! Explores one batch, with one thread or with several.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ta_dbm::Word;

use super::mail::Mail;
use super::shard::{Shard, owner};
use super::threads::{Threads, lock};
use super::worker::{BUNDLE, Job, Source, Worker};
use super::{Setting, Watch};
use crate::Options;
use crate::halt::Halt;
use crate::store::StateTable;

/// Each thread gets several parcels of a batch, to even out their work.
const PARCELS_PER_THREAD: usize = 16;
/// Successors of up to this size are sent to their shards unseen. Larger ones are dropped first if they are
/// stored already, which takes a second look at each that is not.
const CHEAP_BYTES: usize = 96;

/// The states that are explored together.
#[derive(Default)]
pub(super) struct Batch {
    /// The shard, the discrete state, and its part of `sources`.
    pub(super) jobs: Vec<(usize, u32, Range<usize>)>,
    pub(super) sources: Vec<Source>,
}

/// A batch, and what to look for in it.
#[derive(Clone, Copy)]
pub(super) struct Work<'w> {
    pub(super) batch: &'w Batch,
    pub(super) watches: &'w [Watch],
    pub(super) options: &'w Options,
}

impl Work<'_> {
    /// Explores and stores it all. Returns the size of the successors.
    pub(super) fn alone<W: Word>(
        self,
        worker: &mut Worker<W>,
        shards: &mut [Shard<W>],
    ) -> Result<usize, Halt> {
        self.explore(0..self.batch.jobs.len(), worker, shards, |mail, shards| {
            look_ahead(mail.hashes(0), |hash| &shards[owner(hash, shards.len())].store.states);
            mail.read().try_for_each(|(serial, time, successor)| {
                shards[owner(successor.hash, shards.len())].receive(self.watches, serial, time, &successor)
            })
        })
    }

    /// Explores some jobs, and hands their successors to `deliver` a few at a time. Returns their size.
    #[inline]
    fn explore<'a, W: Word, S: AsRef<[Shard<'a, W>]>>(
        self,
        jobs: Range<usize>,
        worker: &mut Worker<W>,
        mut shards: S,
        mut deliver: impl FnMut(&Mail<W>, &mut S) -> Result<(), Halt>,
    ) -> Result<usize, Halt> {
        let mut bytes = 0;
        let mut deliver = |mail: &Mail<W>, shards: &mut S| {
            bytes += mail.bytes();
            deliver(mail, shards)
        };
        for position in jobs {
            // Slow states can make a batch long.
            if position % 16 == 15 {
                self.options.may_go_on()?;
            }
            let (shard, state, sources) = self.batch.jobs[position].clone();
            worker.take(
                Job { store: &shards.as_ref()[shard].store, state, zones: &self.batch.sources[sources] },
                position,
                self.watches,
            )?;
            worker.explore(self.watches, &mut |mail| deliver(mail, &mut shards))?;
        }
        worker.output.flush(&mut |mail| deliver(mail, &mut shards))?;
        Ok(bytes)
    }
}

/// Brings the places of a bundle of states in their tables into the cache, all at once.
#[inline]
fn look_ahead<'t>(hashes: impl Iterator<Item = u64> + Clone, table: impl Fn(u64) -> &'t StateTable) {
    let mut ids = [0; BUNDLE];
    ids.iter_mut().zip(hashes.clone()).for_each(|(id, hash)| *id = table(hash).glance(hash));
    std::hint::black_box(hashes.zip(ids).fold(0, |all, (hash, id)| all | table(hash).touch(id)));
}

/// What one thread writes all the time, kept off the cache lines of the others.
#[repr(align(128))]
struct Apart<T>(Mutex<T>);

/// The threads of a search, and a box of mail from each parcel to each shard.
pub(super) struct Team<'a, W: Word> {
    pub(super) threads: Arc<Threads>,
    workers: Vec<Apart<Worker<'a, W>>>,
    mail: Vec<Vec<Apart<Mail<W>>>>,
}

impl<'a, W: Word> Team<'a, W> {
    /// `None` if the system has no threads to give, in which case one does all the work.
    pub(super) fn start(setting: Setting<'a, W>, count: usize) -> Option<Self> {
        let threads = Threads::start(count)?;
        // Each thread allocates its own buffers, so that no two share a cache line.
        let workers = threads.make(|| Apart(Mutex::new(Worker::new(setting))));
        let boxes = || (0..count).map(|_| Apart(Mutex::new(Mail::new()))).collect();
        Some(Self {
            threads: Arc::new(threads),
            workers,
            mail: (0..count * PARCELS_PER_THREAD).map(|_| boxes()).collect(),
        })
    }

    pub(super) fn workers(&mut self) -> impl Iterator<Item = &mut Worker<'a, W>> {
        self.workers.iter_mut().map(|worker| worker.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// The memory that it takes beside the stores.
    pub(super) fn bytes(&self) -> usize {
        let mail = self.mail.iter().flatten().map(|mail| lock(&mail.0).capacity());
        self.workers.iter().map(|worker| lock(&worker.0).bytes()).chain(mail).sum()
    }

    /// Like [`Work::alone`].
    pub(super) fn explore(&self, work: Work, shards: &mut [Shard<'a, W>]) -> Result<usize, Halt> {
        let (jobs, parcels, bytes) = (work.batch.jobs.len(), self.mail.len(), AtomicUsize::new(0));
        self.threads.share(parcels, &|thread, parcel| {
            let worker = &mut *lock(&self.workers[thread].0);
            let mut boxes: Vec<_> = self.mail[parcel].iter().map(|mail| lock(&mail.0)).collect();
            boxes.iter_mut().for_each(|mail| mail.clear());
            let own = jobs * parcel / parcels..jobs * (parcel + 1) / parcels;
            let size = work.explore(own, worker, &*shards, |mail, shards| {
                let filters = mail.bytes() > mail.len() * CHEAP_BYTES;
                if filters {
                    look_ahead(mail.hashes(0), |hash| &shards[owner(hash, shards.len())].store.states);
                }
                for (serial, time, successor) in mail.read() {
                    let owner = owner(successor.hash, shards.len());
                    if !(filters && shards[owner].store.includes(&successor)) {
                        boxes[owner].post(serial, time, &successor);
                    }
                }
                Ok(())
            });
            size.map(|size| _ = bytes.fetch_add(size, Ordering::Relaxed))
        })?;
        let shards: Vec<_> = shards.iter_mut().map(Mutex::new).collect();
        self.threads.each(&|own| {
            let mut shard = lock(&shards[own]);
            self.mail.iter().try_for_each(|boxes| {
                let mail = lock(&boxes[own].0);
                mail.read().enumerate().try_for_each(|(position, (serial, time, successor))| {
                    if position % BUNDLE == 0 {
                        look_ahead(mail.hashes(position), |_| &shard.store.states);
                    }
                    shard.receive(work.watches, serial, time, &successor)
                })
            })
        })?;
        Ok(bytes.into_inner())
    }
}
