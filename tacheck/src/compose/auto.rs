//! Both engines together.
//!
//! A large model is first put to the compositional engine. Any other goes straight to the zone engine,
//! whose progress reports pause it for a compositional attempt once it has run for a while. So a small
//! model pays nothing, and no search is ever begun twice. Each attempt gets a share of the time so far.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ta_checker::{SearchOrder, TraceKind};
use ta_compose::{Answer, Halt};
use ta_model::{Network, Query};

use crate::{Model, Options, Outcome, Verdict};

/// A model with this many processes is large.
const LARGE: usize = 64;
/// The first attempt at a large model may take this long for each edge and interaction.
const TIME_PER_PART: Duration = Duration::from_micros(150);
/// How long a search runs before it is first paused, and how much longer before each further pause.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const GROWTH: u32 = 8;
/// A pause takes at most one part in this many of the time so far.
const SHARE: u32 = 3;
/// How long the zone engine may look for the faults that a proof leaves open.
const FAULT_HUNT: Duration = Duration::from_secs(2);
/// The zone engine is the better searcher, so candidates get little effort.
const EFFORT: usize = 40;

/// The compositional attempts at some queries.
struct Attempts {
    network: Arc<Network>,
    queries: Vec<Query>,
    options: ta_compose::Options,
    found: Vec<Option<ta_compose::Outcome>>,
    next_pause: Duration,
}

impl Attempts {
    /// Goes on with the queries that have not had enough time yet.
    fn make(&mut self, time: Duration) {
        let (mut options, end) = (self.options.clone(), Instant::now() + time);
        options.deadline = Some(options.deadline.map_or(end, |deadline| deadline.min(end)));
        for (query, found) in self.queries.iter().zip(&mut self.found) {
            let is_due =
                found.as_ref().is_none_or(|own| matches!(own.answer, Answer::Halted(Halt::TimeLimit)));
            if is_due && Instant::now() < end {
                *found = Some(ta_compose::check(&self.network, query, &options));
            }
        }
    }

    fn settle_all(&self, searched: Duration) -> bool {
        self.found.iter().all(|found| {
            found.as_ref().is_some_and(|own| match own.answer {
                Answer::Proved => own.covers_faults || searched >= FAULT_HUNT,
                _ => decides(own),
            })
        })
    }
}

fn decides(found: &ta_compose::Outcome) -> bool {
    matches!(found.answer, Answer::Proved | Answer::Found(_))
}

/// A search that has met a loop which may never end is inconclusive too, but has said where.
fn is_unfinished(explored: &Outcome) -> bool {
    explored.verdict == Verdict::Inconclusive && explored.trace.is_none() && explored.diagnostics.is_empty()
}

impl Model {
    pub(super) fn combine(&self, queries: &[Query], options: &Options) -> Vec<Outcome> {
        let checker = &options.checker;
        if !checker.reductions
            || checker.order != SearchOrder::Auto
            || !queries.iter().all(ta_compose::is_within_reach)
        {
            return self.explore(queries, options);
        }
        let mut attempts = Attempts {
            network: Arc::clone(&self.network),
            queries: queries.to_vec(),
            options: options.for_composition(),
            found: vec![None; queries.len()],
            next_pause: FIRST_PAUSE,
        };
        // A guided search finds neither the shortest nor the fastest run.
        attempts.options.effort = if checker.trace == TraceKind::Some { EFFORT } else { 0 };
        attempts.options.candidates = 1;
        let processes = self.network.processes();
        if processes.len() >= LARGE {
            let parts = processes.iter().map(|own| own.edges.len()).sum::<usize>()
                + self.network.interactions().len();
            attempts
                .make(TIME_PER_PART.saturating_mul(u32::try_from(parts * queries.len()).unwrap_or(u32::MAX)));
        }
        let (attempts, outcomes) = match attempts.settle_all(Duration::ZERO) {
            true => (attempts.found, vec![Outcome::default(); queries.len()]),
            false => self.explore_with_pauses(attempts, options),
        };
        let merge = |((query, found), explored): ((_, Option<_>), Outcome)| match found.filter(decides) {
            Some(found) if is_unfinished(&explored) => {
                let mut outcome = self.judge_composition(query, found, options);
                outcome.stats.elapsed = outcome.stats.elapsed.max(explored.stats.elapsed);
                outcome
            }
            _ => explored,
        };
        queries.iter().zip(attempts).zip(outcomes).map(merge).collect()
    }

    fn explore_with_pauses(
        &self,
        attempts: Attempts,
        options: &Options,
    ) -> (Vec<Option<ta_compose::Outcome>>, Vec<Outcome>) {
        let (queries, attempts) = (attempts.queries.clone(), Arc::new(Mutex::new(attempts)));
        let (outer, shared) = (options.checker.clone(), Arc::clone(&attempts));
        // The caller's switch may be shared with other checks, so this search gets its own.
        let stop = Arc::new(AtomicBool::new(outer.cancel.load(Ordering::Relaxed)));
        let mut paused = options.clone();
        paused.checker.cancel = Arc::clone(&stop);
        paused.checker.progress = Some(Arc::new(move |stats| {
            outer.progress.iter().for_each(|report| report(stats));
            let mut attempts = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if stats.elapsed >= attempts.next_pause {
                attempts.next_pause = stats.elapsed * GROWTH;
                attempts.make(stats.elapsed / SHARE);
            }
            stop.store(
                attempts.settle_all(stats.elapsed) || outer.cancel.load(Ordering::Relaxed),
                Ordering::Relaxed,
            );
        }));
        let outcomes = self.explore(&queries, &paused);

        let mut attempts = attempts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(open) = outcomes.iter().find(|outcome| is_unfinished(outcome)) {
            attempts.make(open.stats.elapsed.max(FAULT_HUNT));
        }
        (std::mem::take(&mut attempts.found), outcomes)
    }
}
