//! The threads of a search. Little here is generic, so it is compiled once for all widths.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::halt::Halt;

/// Matching recurses once for each receiver that has a choice.
const STACK_BYTES: usize = 32 << 20;

pub(super) struct Threads(ThreadPool);

/// A panic elsewhere ends the search anyway, so poison can be ignored.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Threads {
    pub(super) fn start(count: usize) -> Option<Self> {
        ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok().map(Self)
    }

    /// Runs `lead` on one of the threads, so that handing out work does not wait for a sleeper to wake.
    pub(super) fn host(&self, lead: &mut (dyn FnMut() -> Result<bool, Halt> + Send)) -> Result<bool, Halt> {
        self.0.install(lead)
    }

    /// Has every thread make one value, in the order of their numbers.
    pub(super) fn make<T: Send>(&self, value: impl Fn() -> T + Sync) -> Vec<T> {
        self.0.broadcast(|_| value())
    }

    /// Runs `task` on every thread, with that thread's number.
    pub(super) fn each(&self, task: &(dyn Fn(usize) -> Result<(), Halt> + Sync)) -> Result<(), Halt> {
        self.0.broadcast(|context| task(context.index())).into_iter().collect()
    }

    /// Runs `task` once for each of `count` items, with the number of whichever thread is free and the item's.
    pub(super) fn share(
        &self,
        count: usize,
        task: &(dyn Fn(usize, usize) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        let next = AtomicUsize::new(0);
        self.each(&|thread| {
            let items = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            items.take_while(|item| *item < count).try_for_each(|item| task(thread, item))
        })
    }
}
