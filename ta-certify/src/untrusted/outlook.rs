//! What a guided search asks of the reference semantics.

use ta_model::{Ending, Move, Query, Step, Time};

use crate::abstraction::Question;
use crate::semantics::delay::Stretch;
use crate::{Semantics, State};

/// The most stretches of a delay, and transitions of one moment, that are listed.
const MOST_STRETCHES: usize = 12;
const MOST_TRANSITIONS: usize = 256;

#[doc(hidden)]
impl Semantics<'_> {
    /// Whether the guard of a move from the current location holds.
    pub fn offers(&self, state: &State, step: &Move) -> bool {
        self.at(state).offer(step.clone()).is_ok()
    }

    /// A permitted delay after which the state is bad or the query faults, and which of the two.
    pub fn finish(&self, state: &State, query: &Query) -> Option<(Time, Ending)> {
        let (predicate, truth) = Question::goal(query)?;
        let found = self.at(state).wait(|moment, stretch| {
            let ending = match moment.machine(&query.locals, &[]).satisfies(predicate) {
                Ok(holds) => (holds == truth).then_some(Ending::Reached)?,
                Err(_) => Ending::Fault,
            };
            Some((delay_into(stretch, moment.state), ending))
        });
        found.ok()
    }

    /// Some of the steps from a state: the transitions at one moment of each early stretch of time.
    pub fn next_steps(&self, state: &State) -> Vec<Step> {
        let (mut steps, mut stretches) = (Vec::new(), 0);
        let _ = self.at(state).wait(|moment, stretch| {
            // Asking makes the moment note when a guard next changes.
            let enabled =
                if moment.can_move() { self.enabled(moment.state, MOST_TRANSITIONS) } else { Vec::new() };
            stretches += usize::from(!enabled.is_empty());
            steps.extend(enabled.into_iter().map(|own| Step::new(delay_into(stretch, moment.state), own)));
            (stretches == MOST_STRETCHES).then_some(())
        });
        steps
    }
}

/// The delay that leads to `probe`, which stands for `stretch`.
fn delay_into(stretch: Stretch, probe: &State) -> Time {
    stretch.start + probe.time(stretch.is_open.into())
}
