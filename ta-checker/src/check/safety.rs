//! `E<>` and `A[]`.
//!
//! Widening by separate lower and upper bounds invents deadlocks, which is why other tools use far
//! finer joint bounds for them. But as long as only inclusion covers, the stored zones hold every
//! reachable state, so finding no deadlock is a proof, and one that replays is real. Only a
//! deadlock that does not replay calls for the finer search.

use ta_dbm::Word;
use ta_model::Property;

use super::{Attempt, Inquiry, Needs, unrealisable};
use crate::analysis::{Demands, EXACT, UNUSED, has_stopwatches};
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::partition::{Exploration, Peers};
use crate::program::{Question, Test};
use crate::reduce::{SHORTCUTS, TimeGroups};
use crate::search::{LocalTime, Setting, Sighting, Visit, Watch, excludes};
use crate::witness::{Finish, Plan, realise};
use crate::{Answer, Doubt, Outcome, Reduction, TraceKind};

/// With stopwatches, how many paths are tried for one query before it is given up.
const MOST_REPLAYS: u32 = 200;

/// If some queries are answered within this many states, the others then start again with the reductions
/// that they alone allow.
const EARLY: u64 = 20_000;

/// How far one query has got.
#[derive(Default)]
struct Progress {
    outcome: Option<Outcome>,
    /// How many of its paths had no run.
    misses: u32,
    /// Whether it waits for joint bounds.
    deferred: bool,
}

/// When a search turns to local time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Later,
    Now,
    Never,
}

struct Search<'p> {
    peers: Option<&'p mut dyn Peers>,
    /// For each query, whether finding its goal satisfies it.
    seeks_witness: Vec<bool>,
    progress: Vec<Progress>,
    joint: bool,
    local_time: Turn,
}

/// Answers all of the inquiry's queries, which are safety queries.
pub(super) fn decide(inquiry: &mut Inquiry) -> Vec<Outcome> {
    decide_with(inquiry, None)
}

/// With `peers`, this process holds only a partition of each search.
pub(super) fn decide_with(inquiry: &mut Inquiry, peers: Option<&mut dyn Peers>) -> Vec<Outcome> {
    let (fastest, deadlock) = (inquiry.options.trace == TraceKind::Fastest, inquiry.mentions_deadlock());
    let mut search = Search {
        peers,
        seeks_witness: inquiry
            .queries
            .iter()
            .map(|query| matches!(query.property, Property::Reachable(_)))
            .collect(),
        progress: inquiry.queries.iter().map(|_| Progress::default()).collect(),
        // An invented deadlock could hide how early the real ones on its path are.
        joint: fastest && deadlock,
        local_time: if inquiry.options.tuning.sparing_local_time { Turn::Later } else { Turn::Now },
    };
    inquiry.allow_reductions();
    if inquiry.options.trace != TraceKind::Some {
        inquiry.rule_out(&[&SHORTCUTS[..], &[Reduction::LocalTime]].concat(), "the best trace is asked for");
    }
    if search.peers.is_some() {
        let unshared = [&SHORTCUTS[..], &[Reduction::Symmetry, Reduction::LocalTime]].concat();
        inquiry.rule_out(&unshared, "several processes share the search");
    }
    if let Some(abstraction) = &inquiry.options.abstraction {
        let fits = abstraction.keys.validate(inquiry.network).is_ok()
            && abstraction.cells.iter().all(|cell| *cell < inquiry.network.variables().len());
        if !fits {
            return vec![
                inquiry.outcome(
                    Halt::Unsupported("an abstraction that was made for another model").into(),
                    None
                );
                inquiry.queries.len()
            ];
        }
        inquiry.queries.push(&abstraction.keys);
    }
    let halt = loop {
        // An observer that is exact from below and open above makes sooner cover later.
        let demands =
            Demands { observer: fastest.then_some((UNUSED, EXACT)), ..inquiry.demands(search.joint) };
        search.joint = demands.joint;
        match inquiry.attempt(&Needs { demands, seeks_inability: deadlock }, &mut search) {
            Ok(()) if search.progress.iter().any(|progress| progress.deferred) => search.joint = true,
            Ok(()) => break unrealisable(inquiry.network),
            Err(Halt::Outgrown) => return with_the_rest(inquiry, search.progress),
            Err(halt) => break halt,
        }
        search.progress.iter_mut().for_each(|progress| progress.deferred = false);
    };
    let unanswered = || inquiry.outcome(halt.clone().into(), None);
    search.progress.into_iter().map(|progress| progress.outcome.unwrap_or_else(unanswered)).collect()
}

/// The outcomes so far, and between them those of a new inquiry into the other queries.
fn with_the_rest(inquiry: &Inquiry, progress: Vec<Progress>) -> Vec<Outcome> {
    let open = progress.iter().zip(&inquiry.queries).filter(|(progress, _)| progress.outcome.is_none());
    let mut rest =
        decide(&mut Inquiry::new(inquiry.network, open.map(|(_, query)| *query).collect(), inquiry.options))
            .into_iter();
    progress.into_iter().filter_map(|progress| progress.outcome.or_else(|| rest.next())).collect()
}

impl Progress {
    fn watch(&self, question: &Question, trace: TraceKind) -> Watch {
        match question.goal {
            _ if self.outcome.is_some() || self.deferred || self.misses >= MOST_REPLAYS => Watch::Nothing,
            // After a miss, the later zones of the same discrete state may still have a run.
            Some(Test::Data(_)) if trace != TraceKind::Fastest && self.misses == 0 => Watch::NewStates,
            _ => Watch::Zones,
        }
    }
}

impl Attempt for Search<'_> {
    type Output = ();

    fn run<W: Word>(&mut self, setting: Setting<W>, monitor: &mut Monitor) -> Result<(), Halt> {
        let open = self
            .progress
            .iter()
            .zip(&setting.system.program.questions)
            .filter(|(progress, _)| progress.outcome.is_none());
        if self.peers.is_none()
            && excludes(setting, &Vec::from_iter(open.flat_map(|(_, question)| &question.goal)), monitor)?
        {
            self.conclude(None, monitor);
            return Ok(());
        }
        monitor.restart();
        let groups = setting
            .system
            .program
            .reduced
            .time_groups
            .as_ref()
            .filter(|_| setting.system.ceilings.diagonals.is_empty());
        loop {
            let found = match groups.filter(|_| self.local_time != Turn::Never) {
                Some(groups) if self.local_time == Turn::Now => {
                    self.run_in_local_time(setting, groups, monitor)
                }
                groups => self.run_in_global_time(setting, groups.is_some(), monitor),
            };
            match (found, self.local_time) {
                (Err(Halt::Crowded), Turn::Later) => self.local_time = Turn::Now,
                (Err(Halt::Astray), Turn::Now) if groups.is_some() => {
                    monitor.remarks.did_not(Reduction::LocalTime, "a transition may fault");
                    self.local_time = Turn::Never;
                }
                (found, _) => return found,
            }
            monitor.restart();
        }
    }
}

impl Search<'_> {
    fn run_in_global_time<W: Word>(
        &mut self,
        setting: Setting<W>,
        shuns_crowds: bool,
        monitor: &mut Monitor,
    ) -> Result<(), Halt> {
        let Setting { system, options, .. } = setting;
        let (questions, stopwatches) = (&system.program.questions, has_stopwatches(system.program.network));
        let watches = |progress: &[Progress]| -> Vec<_> {
            progress
                .iter()
                .zip(questions)
                .map(|(progress, question)| progress.watch(question, options.trace))
                .collect()
        };
        let mut search =
            Exploration::new(setting, self.peers.as_deref_mut(), watches(&self.progress), shuns_crowds)?;
        while search.watches.iter().any(|watch| *watch != Watch::Nothing)
            && let Some(event) = search.next_event(monitor)?
        {
            let (concerned, finish) = match event.sighting {
                Sighting::Goal(number, _) => (number..number + 1, Finish::Goal),
                Sighting::Fault(Some(number)) => (number..number + 1, Finish::Fault),
                Sighting::Fault(None) => (0..self.progress.len(), Finish::Fault),
            };
            let watching = std::mem::take(&mut search.watches);
            for number in concerned.filter(|number| watching[*number] != Watch::Nothing) {
                let (question, progress) = (&questions[number], &mut self.progress[number]);
                let answer = if finish == Finish::Fault {
                    Answer::Fault
                } else {
                    Answer::that(self.seeks_witness[number])
                };
                match realise(system, question, &Plan { legs: search.legs(event.link)?, finish }, options)? {
                    Some(run) => progress.outcome = Some(monitor.outcome(answer, Some(run))),
                    None if !self.joint && question.goal.as_ref().is_some_and(Test::mentions_deadlock) => {
                        progress.deferred = true
                    }
                    None if stopwatches => progress.misses += 1,
                    None if system.program.reduced.alters_paths() => return Err(Halt::Astray),
                    None => progress.misses = MOST_REPLAYS,
                }
            }
            search.watches = watches(&self.progress);
            let is_early = |progress: &Progress| {
                progress.outcome.as_ref().is_some_and(|outcome| outcome.stats.explored < EARLY)
            };
            if options.reductions && self.progress.iter().any(is_early) {
                search.lose_patience_after(EARLY);
            }
        }
        let doubt = search.has_merged().then_some(Answer::Inconclusive(Doubt::Abstraction));
        let instead = doubt.or((!search.has_initial_state).then_some(Answer::NoInitialState));
        drop(search);
        self.conclude(instead, monitor);
        Ok(())
    }

    /// Ends with [`Halt::Astray`] if it meets what only the other search can look into.
    fn run_in_local_time<'a, W: Word>(
        &mut self,
        setting: Setting<'a, W>,
        groups: &'a TimeGroups,
        monitor: &mut Monitor,
    ) -> Result<(), Halt> {
        monitor.remarks.did(
            Reduction::LocalTime,
            format!("groups of processes with a time of their own: {}", groups.count),
        );
        let (mut search, mut has_initial_state) = (LocalTime::new(setting, groups)?, false);
        while self.progress.iter().any(|progress| progress.outcome.is_none()) {
            let node = match search.advance(monitor)? {
                Visit::New(node) => node,
                Visit::Known => continue,
                Visit::Fault => return Err(Halt::Astray),
                Visit::Done => break,
            };
            has_initial_state = true;
            let each =
                self.progress.iter_mut().zip(&setting.system.program.questions).zip(&self.seeks_witness);
            for ((progress, question), seeks_witness) in
                each.filter(|((progress, _), _)| progress.outcome.is_none())
            {
                let Some(Test::Data(goal)) = question.goal else { return Err(Halt::Astray) };
                if search.machine.evaluate(goal)?.ok_or(Halt::Astray)? != 0 {
                    let plan = Plan { legs: search.legs(node)?, finish: Finish::Goal };
                    let run =
                        realise(setting.system, question, &plan, setting.options)?.ok_or(Halt::Astray)?;
                    progress.outcome = Some(monitor.outcome(Answer::that(*seeks_witness), Some(run)));
                }
            }
        }
        self.conclude((!has_initial_state).then_some(Answer::NoInitialState), monitor);
        Ok(())
    }

    /// Answers the queries whose goals the whole search has not met, with `instead` if that proves nothing.
    fn conclude(&mut self, instead: Option<Answer>, monitor: &Monitor) {
        for (progress, seeks_witness) in self.progress.iter_mut().zip(&self.seeks_witness) {
            if progress.outcome.is_none() && !progress.deferred && progress.misses == 0 {
                progress.outcome =
                    Some(monitor.outcome(instead.clone().unwrap_or(Answer::that(!seeks_witness)), None));
            }
        }
    }
}
