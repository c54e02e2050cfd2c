//! A model as a labelled transition system, explored on the reference semantics.
//!
//! A step is some delay and then a transition. Its label is the interaction, or the internal action
//! for an edge that fires alone. One more internal step stands for waiting until nothing is possible
//! any more, so that a state without steps is reachable exactly if the model can deadlock.
//!
//! States of one clock region are strongly bisimilar under these steps, so one of them stands for all,
//! and every relation and formula gets the answer that it has on the infinite system. Zones would keep
//! the traces but not the branching.

mod action;
mod by_region;
mod regions;

use std::collections::HashMap;
use std::time::Instant;

use ta_certify::{Fault, FaultKind, Refusal, RefusalKind, Semantics, State};
use ta_lts::{Label, Labels, TransitionSystem};
use ta_model::{Diagnostic, Network, Severity};

pub use self::by_region::ByRegion;
use self::regions::{Ceilings, Region};
use crate::error::complaint;
use crate::load::input::Format;
use crate::{Error, Model, Options, Outcome, Stats, Verdict};

/// A fault is reported with at most this many of the actions before it.
const ACTIONS_SHOWN: usize = 30;

/// The states of a [`Model`], numbered as they are met, for the tools of [`lts`](crate::lts).
///
/// ```
/// use tacheck::lts::{Formula, Labels};
/// use tacheck::{Model, Options};
///
/// let model = Model::load("../fixtures/examples/handshake.xml")?;
/// let space = model.state_space(Labels::default(), &Options::new())?;
/// assert!(!Formula::parse("live.mcl", "[ true* ] < true > true")?.check(space)?.holds);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A fault of the model or a limit stops the tool with [`ta_lts::Error::System`], which holds a [`Halt`].
pub struct StateSpace<'a> {
    network: &'a Network,
    semantics: Semantics<'a>,
    ceilings: Ceilings,
    labels: Labels,
    numbers: HashMap<Region, u32>,
    nodes: Vec<Node>,
    options: Options,
    stats: Stats,
    started: Instant,
    /// Whether the origins of a node lead back to the start.
    knows_paths: bool,
}

type Step = (Label, u32);

struct Node {
    /// `None` for the root above several initial states.
    state: Option<State>,
    /// The action and the source of the step by which it was first reached.
    origin: Option<Step>,
    steps: Option<Vec<Step>>,
}

/// Why the exploration of a [`StateSpace`] stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .outcome.reason.as_deref().unwrap_or_default())]
#[non_exhaustive]
pub struct Halt {
    /// Its verdict is `Error` for a fault of the model, and otherwise `Inconclusive` or `Unsupported`.
    pub outcome: Outcome,
}

impl Model {
    /// The model as a transition system. An interaction is internal if `labels` says so of its name.
    /// Of `options`, the limits, the cancellation and the reductions count. With reductions, states of a BIP
    /// model that differ only in variables that reach no guard are one.
    ///
    /// Clock differences, clock copies, stopwatches and computed clock bounds are unsupported.
    pub fn state_space(&self, labels: Labels, options: &Options) -> Result<StateSpace<'_>, Error> {
        let mut space = StateSpace {
            network: &self.network,
            semantics: Semantics::new(&self.network),
            ceilings: Ceilings::of(&self.network)?,
            labels,
            numbers: HashMap::new(),
            nodes: Vec::new(),
            options: options.clone(),
            stats: Stats::default(),
            started: Instant::now(),
            knows_paths: true,
        };
        // Elsewhere `sliceable` is only a hint. In BIP it marks counters and the like that reach no guard.
        if self.format == Some(Format::Bip) && options.checker.reductions {
            space.ceilings.slice(&self.network);
        }
        if space.semantics.initial_states().next().is_none() {
            return Err(
                complaint("the model has no initial state, as an invariant is false at the start").into()
            );
        }
        Ok(space)
    }
}

impl StateSpace<'_> {
    /// The locations of a state, such as `Gate.Up, Train.Far`.
    ///
    /// # Panics
    ///
    /// If the state has not been given out.
    pub fn describe(&self, state: u32) -> String {
        let Some(state) = &self.nodes[state as usize].state else { return "before the start".to_owned() };
        let locations = self.network.processes().iter().zip(state.locations());
        locations
            .map(|(process, &at)| format!("{}.{}", process.name, process[at].name))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// How much has been explored.
    pub fn stats(&self) -> Stats {
        Stats { stored: self.nodes.len() as u64, elapsed: self.started.elapsed(), ..self.stats }
    }

    fn start(&mut self) -> Result<(), ta_lts::Error> {
        let mut states = Vec::new();
        for state in self.semantics.initial_states() {
            self.check_limits(states.len() * self.bytes_per_state())?;
            states.push(state.map_err(|fault| self.fault(None, &fault))?);
        }
        let has_root = states.len() > 1;
        self.nodes.extend(has_root.then_some(Node { state: None, origin: None, steps: None }));
        let steps = states.into_iter().map(|state| (Label::TAU, self.number(state, None))).collect();
        self.nodes[0].steps = has_root.then_some(steps);
        Ok(())
    }

    fn expand(&mut self, source: u32) -> Result<Vec<Step>, ta_lts::Error> {
        let (mut now, mut steps) = (self.nodes[source as usize].state.clone(), Vec::new());
        let mut too_late = None;
        while let Some(state) = now {
            self.check_limits(steps.len() * size_of::<Step>())?;
            if let Some(fault) = self.semantics.fault(&state) {
                return Err(self.fault(Some(source), &fault));
            }
            let enabled = self.semantics.enabled(&state, usize::MAX);
            for transition in &enabled {
                let target = self
                    .semantics
                    .take(&state, transition)
                    .map_err(|refusal| self.refusal(source, refusal))?;
                let name = action::name(self.network, &state, transition)
                    .map_err(|cause| self.halt(Verdict::Unsupported, cause))?;
                let label = name.map_or(Label::TAU, |name| self.labels.intern(&name));
                steps.push((label, self.number(target, Some((label, source)))));
            }
            now = self.next_region(&state).map_err(|refusal| self.refusal(source, refusal))?;
            too_late = enabled.is_empty().then_some(state);
        }
        if let Some(stuck) = too_late.filter(|_| !steps.is_empty()) {
            steps.push((Label::TAU, self.number(stuck, Some((Label::TAU, source)))));
        }
        steps.sort_unstable();
        steps.dedup();
        self.stats.explored += 1;
        self.stats.bytes += steps.len() * size_of::<Step>();
        Ok(steps)
    }

    fn next_region(&self, state: &State) -> Result<Option<State>, Refusal> {
        match self.ceilings.delay_to_next_region(state).map(|delay| self.semantics.delay(state, delay)) {
            Some(Err(refusal)) if refusal.kind == RefusalKind::Delay => Ok(None),
            later => later.transpose(),
        }
    }

    fn number(&mut self, state: State, origin: Option<Step>) -> u32 {
        let bytes = self.bytes_per_state();
        *self.numbers.entry(self.ceilings.region(&state)).or_insert_with(|| {
            self.stats.bytes += bytes;
            self.nodes.push(Node { state: Some(state), origin, steps: None });
            u32::try_from(self.nodes.len() - 1).expect("4 billion states do not fit in memory")
        })
    }

    /// An estimate, with room for what a solver keeps about the state.
    fn bytes_per_state(&self) -> usize {
        let network = self.network;
        512 + 12 * (network.processes().len() + network.variables().len()) + 48 * network.clocks().len()
    }

    fn check_limits(&self, more_bytes: usize) -> Result<(), ta_lts::Error> {
        let options = &self.options.checker;
        let reason = if options.cancel.load(std::sync::atomic::Ordering::Relaxed) {
            "the search was interrupted"
        } else if options.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            "the time limit was reached"
        } else if options.memory_limit.is_some_and(|limit| self.stats.bytes + more_bytes > limit) {
            "the memory limit was reached"
        } else {
            return Ok(());
        };
        Err(self.stop(Outcome::undecided(Verdict::Inconclusive, reason)))
    }

    fn refusal(&self, source: u32, refusal: Refusal) -> ta_lts::Error {
        match &refusal.fault {
            Some(fault) => self.fault(Some(source), fault),
            None => self.stop(Outcome::undecided(Verdict::Inconclusive, refusal.message)),
        }
    }

    fn fault(&self, state: Option<u32>, fault: &Fault) -> ta_lts::Error {
        let origin = |state: u32| self.nodes[state as usize].origin.filter(|_| self.knows_paths);
        let path = std::iter::successors(state.and_then(origin), |&(_, source)| origin(source));
        let mut actions: Vec<_> =
            path.map(|(label, _)| &self.labels[label]).take(ACTIONS_SHOWN + 1).collect();
        actions.iter_mut().skip(ACTIONS_SHOWN).for_each(|earlier| *earlier = "...");
        actions.reverse();
        let mut cause = complaint(&fault.message);
        cause.position = self.network.position(fault.span).map(Box::new);
        cause.context = state.map(|state| format!("state {}", self.describe(state)));
        cause.help = (!actions.is_empty()).then(|| format!("it is reached by {}", actions.join(", ")));
        let verdict = match fault.kind {
            FaultKind::LoopLimit => Verdict::Inconclusive,
            // A state that was rebuilt from its region has invented values in these variables.
            _ if !self.knows_paths && !self.ceilings.ignored.is_empty() => Verdict::Inconclusive,
            FaultKind::Unsupported => Verdict::Unsupported,
            _ => Verdict::Error,
        };
        self.halt(verdict, cause)
    }

    fn halt(&self, verdict: Verdict, cause: Diagnostic) -> ta_lts::Error {
        let outcome = Outcome::undecided(verdict, &cause.message);
        self.stop(Outcome { diagnostics: vec![cause], ..outcome })
    }

    fn stop(&self, outcome: Outcome) -> ta_lts::Error {
        ta_lts::Error::System(Box::new(Halt { outcome: Outcome { stats: self.stats(), ..outcome } }))
    }
}

impl TransitionSystem for StateSpace<'_> {
    type State = u32;

    fn initial(&mut self) -> Result<u32, ta_lts::Error> {
        if self.nodes.is_empty() {
            self.start()?;
        }
        Ok(0)
    }

    fn steps(&mut self, &state: &u32) -> Result<Vec<Step>, ta_lts::Error> {
        self.check_limits(0)?;
        if let Some(known) = &self.nodes[state as usize].steps {
            return Ok(known.clone());
        }
        let steps = self.expand(state)?;
        Ok(self.nodes[state as usize].steps.insert(steps).clone())
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn go_on(&mut self) -> Result<(), ta_lts::Error> {
        self.check_limits(0)
    }
}

fn unsupported(network: &Network, span: ta_model::Span, what: &str) -> Diagnostic {
    let mut cause = Diagnostic::new(
        Severity::Unsupported,
        format!("a model with {what} cannot be used as a transition system"),
    );
    cause.position = network.position(span).map(Box::new);
    cause
}
