//! Taking a model through its steps one by one, on the reference semantics and with exact times.

use std::io::Read;
use std::ops::{Bound, RangeInclusive};

use ta_certify::certificate::{RUN, Reader};
use ta_certify::{Refusal, Semantics};
use ta_model::{
    Diagnostic, Ending, Expr, LocationId, Predicate, Property, Query, Run, Step, Time, Transition,
};

use crate::error::complaint;
use crate::evidence::certificate::unreadable;
use crate::outcome::trace;
use crate::{Error, Model, Move, Options, Outcome, check};

/// Of one moment, only so many transitions are offered.
const MAX_CHOICES: usize = 10_000;
/// A random delay without a deadline exceeds the least one by at most this.
const PATIENCE: i64 = 10;
/// Within these limits, the sum of two times does not overflow.
const MAX_TIME: i64 = 1 << 60;
const MAX_DENOMINATOR: i128 = 1 << 32;

/// A run that grows by the steps that its user chooses.
///
/// ```
/// let model = tacheck::Model::load("../fixtures/examples/handshake.xml")?;
/// let mut simulation = model.simulate(0)?;
/// let request = simulation.choices().remove(0);
/// simulation.take(&request, request.soonest())?;
/// assert!(simulation.wait(6.into()).is_err(), "the client waits for 5 at most");
/// assert!(simulation.undo());
///
/// simulation.wander(100, 1);
/// println!("{} steps", simulation.outcome().trace.unwrap().steps.len());
/// # Ok::<(), tacheck::Error>(())
/// ```
pub struct Simulation<'m> {
    model: &'m Model,
    semantics: Semantics<'m>,
    /// The start, what has been done, and then what has been undone.
    history: Vec<Entry>,
    current: usize,
}

/// A delay, perhaps a transition, and where they lead.
struct Entry {
    delay: Time,
    transition: Option<Transition>,
    time: Time,
    state: ta_certify::State,
}

/// A transition that can be taken next, and the delays after which it can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The connector that joins the moves. A channel has no name apart from its ports.
    pub connector: Option<String>,
    /// Who moves.
    pub moves: Vec<Move>,
    /// The lower end of the delays, which is never unbounded.
    pub earliest: Bound<Time>,
    /// Their upper end.
    pub latest: Bound<Time>,
    transition: Transition,
}

impl Choice {
    /// The least delay, or a simple one near it if there is no least.
    pub fn soonest(&self) -> Time {
        simple_delay((self.earliest, self.latest), |steps| *steps.start())
    }
}

/// A delay within the bounds: the lower one, plus as many steps of the coarsest grid that fits as `pick` says.
fn simple_delay(bounds: (Bound<Time>, Bound<Time>), pick: impl FnOnce(RangeInclusive<i128>) -> i128) -> Time {
    let end =
        |bound| if let Bound::Included(time) | Bound::Excluded(time) = bound { Some(time) } else { None };
    let [opens, closes] = [bounds.0, bounds.1].map(|bound| i128::from(matches!(bound, Bound::Excluded(_))));
    let least = end(bounds.0).unwrap_or_default();
    let width = end(bounds.1).map_or(PATIENCE.into(), |most| most - least);
    let steps = |parts: i128| opens..=(width.numerator() * parts - closes).div_euclid(width.denominator());
    let parts = (0..64).map(|power| 1 << power).find(|parts| !steps(*parts).is_empty()).unwrap_or(1);
    least + Time::fraction(pick(steps(parts)), parts).unwrap_or_default()
}

impl Model {
    /// Starts a simulation in the initial state of this number, counting from 0. Most models have only one.
    pub fn simulate(&self, initial: usize) -> Result<Simulation<'_>, Error> {
        let found = Semantics::new(&self.network).initial_states().nth(initial);
        let missing = || {
            complaint(if initial == 0 {
                "the model has no initial state"
            } else {
                "there is no such initial state"
            })
        };
        let state = found.ok_or_else(missing)?.map_err(|fault| complaint(fault.message))?;
        self.simulate_from(state.locations().to_vec())
    }

    /// Starts a simulation that has taken the delays and transitions of `run`, provided that the model allows them.
    pub fn simulate_run(&self, run: &Run) -> Result<Simulation<'_>, Error> {
        let mut simulation = self.simulate_from(run.initial.clone())?;
        for (step, number) in run.steps.iter().zip(1..) {
            let taken = simulation.advance(step.delay, Some(&step.transition));
            taken.map_err(|mut cause| {
                cause.message.insert_str(0, &format!("step {number}: "));
                cause
            })?;
        }
        if run.final_delay != Time::ZERO {
            simulation.wait(run.final_delay)?;
        }
        Ok(simulation)
    }

    fn simulate_from(&self, locations: Vec<LocationId>) -> Result<Simulation<'_>, Error> {
        let semantics = Semantics::new(&self.network);
        let state = semantics.start(locations).map_err(|refusal| self.explain(&refusal))?;
        let history = vec![Entry { delay: Time::ZERO, transition: None, time: Time::ZERO, state }];
        Ok(Simulation { model: self, semantics, history, current: 0 })
    }

    fn explain(&self, refusal: &Refusal) -> Diagnostic {
        let mut diagnostic = complaint(&refusal.message);
        diagnostic.position =
            refusal.fault.as_ref().and_then(|fault| self.network.position(fault.span)).map(Box::new);
        diagnostic
    }
}

impl Simulation<'_> {
    /// What can happen next, now or after a delay, the earliest first. Transitions that fault are among them.
    pub fn choices(&self) -> Vec<Choice> {
        let narrator = trace::Narrator { network: &self.model.network, semantics: self.semantics.clone() };
        let choice = |opening: ta_certify::Opening| Choice {
            connector: narrator.connector(&opening.transition),
            moves: narrator.moves(&opening.transition),
            earliest: opening.earliest,
            latest: opening.latest,
            transition: opening.transition,
        };
        self.semantics.openings(self.state(), MAX_CHOICES).into_iter().map(choice).collect()
    }

    /// A phrase that says what bounds the next delay, if anything does.
    pub fn time_limit(&self) -> Option<String> {
        self.semantics.time_limit(self.state()).map(|limit| limit.to_string())
    }

    /// Lets time pass. If that is refused, nothing changes.
    pub fn wait(&mut self, delay: Time) -> Result<(), Error> {
        Ok(self.advance(delay, None)?)
    }

    /// Waits for `delay`, then takes a transition. If either is refused or faults, nothing changes.
    pub fn take(&mut self, choice: &Choice, delay: Time) -> Result<(), Error> {
        Ok(self.advance(delay, Some(&choice.transition))?)
    }

    /// Takes random transitions after random delays, and says how many. It stops early in a deadlock, just
    /// before a fault, and where delays have shrunk past 2^-32. The same seed gives the same run.
    pub fn wander(&mut self, steps: usize, seed: u64) -> usize {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step = || {
            let openings = self.semantics.openings(self.state(), MAX_CHOICES);
            let opening = openings.get(random.u64(..openings.len().max(1) as u64) as usize)?;
            let delay = simple_delay((opening.earliest, opening.latest), |steps| random.i128(steps));
            self.advance(delay, Some(&opening.transition)).inspect_err(|_| _ = self.wait(delay)).ok()
        };
        (0..steps).map_while(|_| step()).count()
    }

    /// Takes back the last delay or step, if there is one.
    pub fn undo(&mut self) -> bool {
        self.go_to(self.current.wrapping_sub(1))
    }

    /// Repeats what was taken back last, unless something else has been done since.
    pub fn redo(&mut self) -> bool {
        self.go_to(self.current + 1)
    }

    /// The run so far, as the trace of an outcome. The verdict is `satisfied` unless the model faults in its last state.
    pub fn outcome(&self) -> Outcome {
        let is_sound = self.semantics.fault(self.state()).is_none();
        let mut run = Run::new(
            self.history[0].state.locations().to_vec(),
            if is_sound { Ending::Reached } else { Ending::Fault },
        );
        for entry in &self.history[..=self.current] {
            run.final_delay = run.final_delay + entry.delay;
            if let Some(transition) = &entry.transition {
                run.steps.push(Step::new(std::mem::take(&mut run.final_delay), transition.clone()));
            }
        }
        // It holds everywhere, and has the trace explain a deadlock.
        let anywhere = Property::Reachable(Predicate::Any(vec![Expr::from(1).into(), Predicate::Deadlock]));
        let (network, query) = (&self.model.network, Query::new("", anywhere));
        let mut outcome =
            check::confirm(network, &query, Some(run), is_sound.then_some(true), &Options::new());
        outcome.trace.iter_mut().for_each(|trace| trace.time_unit.clone_from(&self.model.time_unit));
        outcome
    }

    fn state(&self) -> &ta_certify::State {
        &self.history[self.current].state
    }

    fn go_to(&mut self, entry: usize) -> bool {
        let exists = entry < self.history.len();
        self.current = if exists { entry } else { self.current };
        exists
    }

    fn advance(&mut self, delay: Time, transition: Option<&Transition>) -> Result<(), Diagnostic> {
        let fits = |time: &Time| time.denominator() <= MAX_DENOMINATOR && *time <= MAX_TIME.into();
        let waited =
            self.semantics.delay(self.state(), delay).map_err(|refusal| self.model.explain(&refusal))?;
        let time = Some(delay).filter(fits).map(|delay| self.history[self.current].time + delay).filter(fits);
        let time = time.ok_or_else(|| complaint("the time gets too large, or its fraction too fine"))?;
        let taken = transition.map(|transition| self.semantics.take(&waited, transition)).transpose();
        let state = taken.map_err(|refusal| self.model.explain(&refusal))?.unwrap_or(waited);
        self.current += 1;
        self.history.truncate(self.current);
        self.history.push(Entry { delay, transition: transition.cloned(), time, state });
        Ok(())
    }
}

/// The runs in a certificate, in their order and unchecked.
pub fn runs_in_certificate(certificate: impl Read) -> Result<Vec<Run>, Error> {
    let (mut reader, mut runs) = (Reader::new(certificate).map_err(unreadable)?, Vec::new());
    while let Some(claim) = reader.next_claim().map_err(unreadable)? {
        runs.extend((claim.kind == RUN).then(|| reader.run()).transpose().map_err(unreadable)?);
    }
    Ok(runs)
}
