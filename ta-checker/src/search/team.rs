//! Explores one batch, with one thread or with several.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ta_dbm::Word;

use super::mail::Mail;
use super::shard::{Shard, owner};
use super::threads::{Threads, lock};
use super::worker::{Job, Source, Worker};
use super::{Setting, Watch};
use crate::Options;
use crate::halt::Halt;

/// Each thread gets several parcels of a batch, to even out their work.
const PARCELS_PER_THREAD: usize = 8;
/// How many successors are looked up together.
const LOOK_AHEAD: usize = 32;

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
        pending: &mut Mail<W>,
        shards: &mut [Shard<W>],
    ) -> Result<usize, Halt> {
        self.explore(0..self.batch.jobs.len(), worker, pending, shards, |mail, shards| {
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
        pending: &mut Mail<W>,
        mut shards: S,
        mut deliver: impl FnMut(&Mail<W>, &mut S) -> Result<(), Halt>,
    ) -> Result<usize, Halt> {
        let mut bytes = 0;
        let mut flush = |pending: &mut Mail<W>, shards: &mut S| {
            look_ahead(pending, shards.as_ref());
            bytes += pending.bytes();
            deliver(pending, shards).map(|()| pending.clear())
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
            )?;
            worker.explore(self.watches, &mut |serial, time, successor| {
                pending.post(serial, time, successor);
                if pending.len() == LOOK_AHEAD { flush(pending, &mut shards) } else { Ok(()) }
            })?;
        }
        flush(pending, &mut shards)?;
        Ok(bytes)
    }
}

/// Brings the places of some mail in the stores into the cache, all at once.
#[inline]
fn look_ahead<W: Word>(mail: &Mail<W>, shards: &[Shard<W>]) {
    let (mut ids, table) = ([0; LOOK_AHEAD], |hash| &shards[owner(hash, shards.len())].store.states);
    ids.iter_mut().zip(mail.hashes()).for_each(|(id, hash)| *id = table(hash).glance(hash));
    std::hint::black_box(mail.hashes().zip(ids).fold(0, |all, (hash, id)| all | table(hash).touch(id)));
}

/// What one thread writes all the time, kept off the cache lines of the others.
#[repr(align(128))]
struct Apart<T>(Mutex<T>);

/// The threads of a search, and a box of mail from each parcel to each shard.
pub(super) struct Team<'a, W: Word> {
    pub(super) threads: Arc<Threads>,
    /// Each with the successors that it is about to sort.
    workers: Vec<Apart<(Worker<'a, W>, Mail<W>)>>,
    mail: Vec<Vec<Apart<Mail<W>>>>,
}

impl<'a, W: Word> Team<'a, W> {
    /// `None` if the system has no threads to give, in which case one does all the work.
    pub(super) fn start(setting: Setting<'a, W>, count: usize) -> Option<Self> {
        let threads = Threads::start(count)?;
        // Each thread allocates its own buffers, so that no two share a cache line.
        let workers = threads.make(|| Apart(Mutex::new((Worker::new(setting), Mail::new()))));
        let boxes = || (0..count).map(|_| Apart(Mutex::new(Mail::new()))).collect();
        Some(Self {
            threads: Arc::new(threads),
            workers,
            mail: (0..count * PARCELS_PER_THREAD).map(|_| boxes()).collect(),
        })
    }

    pub(super) fn workers(&mut self) -> impl Iterator<Item = &mut Worker<'a, W>> {
        self.workers
            .iter_mut()
            .map(|worker| &mut worker.0.get_mut().unwrap_or_else(PoisonError::into_inner).0)
    }

    /// Like [`Work::alone`].
    pub(super) fn explore(&self, work: Work, shards: &mut [Shard<'a, W>]) -> Result<usize, Halt> {
        let (jobs, parcels, bytes) = (work.batch.jobs.len(), self.mail.len(), AtomicUsize::new(0));
        self.threads.share(parcels, &|thread, parcel| {
            let (worker, pending) = &mut *lock(&self.workers[thread].0);
            let mut boxes: Vec<_> = self.mail[parcel].iter().map(|mail| lock(&mail.0)).collect();
            boxes.iter_mut().for_each(|mail| mail.clear());
            let own = jobs * parcel / parcels..jobs * (parcel + 1) / parcels;
            let size = work.explore(own, worker, pending, &*shards, |mail, shards| {
                for (serial, time, successor) in mail.read() {
                    let owner = owner(successor.hash, shards.len());
                    if !shards[owner].store.includes(&successor) {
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
                mail.read().try_for_each(|(serial, time, successor)| {
                    shard.receive(work.watches, serial, time, &successor)
                })
            })
        })?;
        Ok(bytes.into_inner())
    }
}
