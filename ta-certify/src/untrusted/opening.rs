//! When each transition can be taken, for those who choose the next step of a run.

use std::ops::Bound;

use rustc_hash::FxHashMap;
use ta_model::{Time, Transition};

use crate::{Semantics, State};

/// A transition, and a longest interval of the permitted delays after which it can be taken or faults.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The transition.
    pub transition: Transition,
    /// The lower end, which is never unbounded.
    pub earliest: Bound<Time>,
    /// The upper end.
    pub latest: Bound<Time>,
}

fn end_at(time: Time, is_included: bool) -> Bound<Time> {
    if is_included { Bound::Included(time) } else { Bound::Excluded(time) }
}

impl Semantics<'_> {
    /// The openings of a state, the earliest first. Of each moment only the first `limit` transitions count.
    pub fn openings(&self, state: &State, limit: usize) -> Vec<Opening> {
        let (mut openings, mut current) = (Vec::<Opening>::new(), FxHashMap::default());
        let end = self.at(state).wait(|moment, stretch| {
            let mut earlier = std::mem::take(&mut current);
            for transition in moment.enabled(limit) {
                let index = earlier.remove(&transition).unwrap_or_else(|| {
                    let earliest = end_at(stretch.start, !stretch.is_open);
                    openings.push(Opening {
                        transition: transition.clone(),
                        earliest,
                        latest: Bound::Unbounded,
                    });
                    openings.len() - 1
                });
                current.insert(transition, index);
            }
            earlier
                .into_values()
                .for_each(|index| openings[index].latest = end_at(stretch.start, stretch.is_open));
            None::<()>
        });
        if let Err(Some(last)) = end {
            current
                .into_values()
                .for_each(|index| openings[index].latest = end_at(last.delay, last.is_attained));
        }
        openings
    }
}
