//! Transition systems that are explored as they are needed.

use std::hash::Hash;

use crate::{Error, Label, Labels};

/// A labelled transition system, given by its successor function.
///
/// For the tools that run on several processes, a state must mean the same in all of them, and each must
/// have the same [`labels`](Self::labels), complete from the start.
pub trait TransitionSystem {
    /// A plain value that is cheap to clone, since the variables of equation systems hold it.
    type State: Clone + Ord + Hash + Send + Sync;

    /// Where the system starts.
    fn initial(&mut self) -> Result<Self::State, Error>;

    /// The transitions that leave a state: the same ones in the same order, whenever it is asked.
    /// An error stops the tool that asked. It may panic if this system has not given out the state.
    fn steps(&mut self, state: &Self::State) -> Result<Vec<(Label, Self::State)>, Error>;

    /// The names of the labels that have been given out so far.
    fn labels(&self) -> &Labels;

    /// Called in place of [`steps`](Self::steps) by a tool that remembers them, so that an error can stop
    /// it all the same. A system that wraps another passes the call on.
    fn go_on(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// A number that a state shares with those near it. See `ta_bes::System::neighbourhood`.
    #[doc(hidden)]
    fn neighbourhood(&self, _: &Self::State) -> Option<u16> {
        None
    }

    /// The same system, on which every tool fails with [`Error::Cancelled`] soon after `must_stop` gives
    /// true. That is asked for each state, so it should be cheap.
    fn until<F: Fn() -> bool>(self, must_stop: F) -> Until<Self, F>
    where
        Self: Sized,
    {
        Until { system: self, must_stop }
    }
}

/// A system that can be cancelled. See [`TransitionSystem::until`].
pub struct Until<S, F> {
    system: S,
    must_stop: F,
}

impl<S: TransitionSystem, F: Fn() -> bool> TransitionSystem for Until<S, F> {
    type State = S::State;

    fn initial(&mut self) -> Result<S::State, Error> {
        self.system.initial()
    }

    fn steps(&mut self, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        unless(&self.must_stop)?;
        self.system.steps(state)
    }

    fn labels(&self) -> &Labels {
        self.system.labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        unless(&self.must_stop)?;
        self.system.go_on()
    }

    fn neighbourhood(&self, state: &S::State) -> Option<u16> {
        self.system.neighbourhood(state)
    }
}

/// Cancels the work if it must stop.
pub(crate) fn unless(must_stop: &dyn Fn() -> bool) -> Result<(), Error> {
    if must_stop() { Err(Error::Cancelled) } else { Ok(()) }
}

impl<S: TransitionSystem + ?Sized> TransitionSystem for &mut S {
    type State = S::State;

    fn initial(&mut self) -> Result<S::State, Error> {
        (**self).initial()
    }

    fn steps(&mut self, state: &S::State) -> Result<Vec<(Label, S::State)>, Error> {
        (**self).steps(state)
    }

    fn labels(&self) -> &Labels {
        (**self).labels()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        (**self).go_on()
    }

    fn neighbourhood(&self, state: &S::State) -> Option<u16> {
        (**self).neighbourhood(state)
    }
}

/// The targets of the steps with one label.
pub(crate) fn targets<T>(steps: &[(Label, T)], label: Label) -> impl Iterator<Item = T>
where
    T: Clone,
{
    steps.iter().filter(move |step| step.0 == label).map(|step| step.1.clone())
}

/// Sorts and removes repetitions.
pub(crate) fn as_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
