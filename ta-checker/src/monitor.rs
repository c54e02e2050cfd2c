//! Limits, progress and figures, across all the searches that one check makes.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use ta_model::Run;

use crate::halt::Halt;
use crate::reduce::{Remarks, SHORTCUTS};
use crate::search::Passes;
use crate::{Answer, Doubt, Options, Outcome, Stats};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// About what code and buffers take beside the states. It is set aside from a memory limit that has room for it.
const UNCOUNTED_BYTES: usize = 16 << 20;

/// A search that reports its figures. One of each kind can be under way at a time.
#[derive(Clone, Copy)]
pub(crate) enum Reporter {
    Reachability,
    Graph,
}

pub(crate) struct Monitor<'a> {
    options: &'a Options,
    start: Instant,
    last_progress: Instant,
    explored_earlier: u64,
    current: [Stats; 2],
    pub(crate) remarks: Remarks,
    pub(crate) passes: Passes,
}

impl Options {
    /// Fails if the check has been cancelled or its time is up.
    pub(crate) fn may_go_on(&self) -> Result<(), Halt> {
        if self.cancel.load(Ordering::Relaxed) {
            Err(Halt::Doubt(Doubt::Cancelled))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Halt::Doubt(Doubt::TimeLimit))
        } else {
            Ok(())
        }
    }
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        let start = Instant::now();
        let (current, remarks, passes) = Default::default();
        Self { options, start, last_progress: start, explored_earlier: 0, current, remarks, passes }
    }

    /// Notes that the searches so far have been dropped. The states that they explored still count.
    pub(crate) fn restart(&mut self) {
        self.explored_earlier = self.stats().explored;
        (self.current, self.passes) = Default::default();
    }

    /// Takes a search's figures without judging them.
    pub(crate) fn note(&mut self, reporter: Reporter, stats: Stats) {
        self.current[reporter as usize] = stats;
    }

    /// Fails if a limit has been reached.
    pub(crate) fn check(&mut self) -> Result<(), Halt> {
        if let Some(progress) = &self.options.progress
            && self.last_progress.elapsed() >= PROGRESS_INTERVAL
        {
            self.last_progress = Instant::now();
            progress(&self.stats());
        }
        let bytes = self.current[0].bytes + self.current[1].bytes;
        if self.options.memory_limit.is_some_and(|limit| bytes > limit - UNCOUNTED_BYTES.min(limit / 8)) {
            return Err(Halt::Doubt(Doubt::MemoryLimit));
        }
        self.options.may_go_on()
    }

    /// An answer with the figures and remarks so far.
    pub(crate) fn outcome(&self, answer: Answer, run: Option<Run>) -> Outcome {
        let mut remarks = self.remarks.clone();
        for (reduction, count) in SHORTCUTS.into_iter().zip(self.passes).filter(|(_, count)| *count > 0) {
            remarks.did(reduction, format!("states passed without being stored: {count}"));
        }
        Outcome { answer, run, stats: self.stats(), reductions: remarks.to_vec() }
    }

    pub(crate) fn stats(&self) -> Stats {
        let [a, b] = self.current;
        Stats {
            stored: a.stored + b.stored,
            explored: self.explored_earlier + a.explored + b.explored,
            waiting: a.waiting + b.waiting,
            bytes: a.bytes + b.bytes,
            elapsed: self.start.elapsed(),
        }
    }
}
