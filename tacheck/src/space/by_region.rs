//! A model whose states are their own names, so that several processes can speak of them.

use std::sync::Arc;

use ta_lts::{Error, Label, Labels, TransitionSystem};

use super::{StateSpace, action};

/// How many states are remembered, with their steps, before all are forgotten.
const REMEMBERED: usize = 1 << 16;

/// A [`StateSpace`] for the tools that run on several processes. A state is a clock region written out,
/// every label is known from the start, and memory does not grow with the states that are met.
///
/// A fault is reported with its state, but without the actions that lead there.
#[doc(hidden)]
pub struct ByRegion<'a>(StateSpace<'a>);

/// The root above several initial states is the empty one.
type Name = Arc<[i32]>;

impl<'a> StateSpace<'a> {
    /// The same system with other names for its states. A million labels or more are unsupported.
    #[doc(hidden)]
    pub fn by_region(mut self) -> Result<ByRegion<'a>, crate::Error> {
        action::all_names(self.network)?.iter().for_each(|name| _ = self.labels.intern(name));
        self.knows_paths = false;
        Ok(ByRegion(self))
    }

    /// The number of a state that a [`ByRegion`] of the same model has given out.
    #[doc(hidden)]
    pub fn number_of(&mut self, region: &[i32]) -> Result<u32, Error> {
        let initial = self.initial()?;
        if region.is_empty() {
            return Ok(initial);
        }
        let known = self.numbers.get(region).copied();
        Ok(known.unwrap_or_else(|| self.number(self.ceilings.member(self.network, region), None)))
    }
}

impl ByRegion<'_> {
    fn name(&self, state: u32) -> Name {
        let state = self.0.nodes[state as usize].state.as_ref();
        state.map(|state| self.0.ceilings.region(state).into()).unwrap_or_default()
    }
}

impl TransitionSystem for ByRegion<'_> {
    type State = Name;

    fn initial(&mut self) -> Result<Name, Error> {
        self.0.initial().map(|initial| self.name(initial))
    }

    fn steps(&mut self, state: &Name) -> Result<Vec<(Label, Name)>, Error> {
        let space = &mut self.0;
        if space.nodes.len() > REMEMBERED {
            space.nodes.clear();
            space.numbers.clear();
            space.stats.bytes = 0;
        }
        let steps = space.number_of(state).and_then(|state| space.steps(&state))?;
        let mut steps: Vec<_> = steps.into_iter().map(|(label, target)| (label, self.name(target))).collect();
        steps.sort_unstable();
        Ok(steps)
    }

    fn labels(&self) -> &Labels {
        self.0.labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        self.0.go_on()
    }
}
