//! A state under examination.
//!
//! Every question about a state is put to a [`Moment`]. Answers depend on the clocks only through
//! comparisons with integers, and the moment notes how soon waiting would change any comparison that
//! has been made. Until then, the same questions get the same answers.

use std::borrow::Cow;
use std::cell::Cell;

use ta_model::{Conjunct, Layout, Location, LocationKind, Measure, Network, ProcessId, Property, Query};

use crate::semantics::fault::Evaluated;
use crate::semantics::machine::Machine;
use crate::{Fault, FaultKind, Semantics, State};

pub(crate) struct Moment<'a> {
    pub(crate) semantics: &'a Semantics<'a>,
    pub(crate) network: &'a Network,
    pub(crate) state: &'a State,
    next_change: Cell<Option<i128>>,
}

/// The first part of an invariant that does not hold.
pub(crate) struct Breach<'a> {
    pub(crate) process: ProcessId,
    pub(crate) location: &'a Location,
    pub(crate) part: &'a Conjunct,
}

/// What comes of arriving somewhere.
pub(crate) enum Outcome<'a> {
    State(State),
    /// These values are no state.
    Breach(Breach<'a>, State),
    Fault(Box<Fault>),
}

impl Outcome<'_> {
    pub(crate) fn is_possible(&self) -> bool {
        !matches!(self, Self::Breach(..))
    }
}

impl Breach<'_> {
    pub(crate) fn describe(&self, network: &Network) -> String {
        let part = network.printer().with_locals(&self.location.locals).conjunct(self.part);
        format!("the invariant {part} of {}.{}", network[self.process].name, self.location.name)
    }
}

impl<'a> Moment<'a> {
    pub(crate) fn new(semantics: &'a Semantics<'a>, state: &'a State) -> Self {
        Self { semantics, network: semantics.network, state, next_change: Cell::new(None) }
    }

    /// Notes that a comparison reaches its bound in this many ticks, if that lies ahead.
    pub(crate) fn note_change_in(&self, ticks: i128) {
        if ticks > 0 && self.next_change.get().is_none_or(|known| ticks < known) {
            self.next_change.set(Some(ticks));
        }
    }

    /// The ticks until one of the comparisons made so far reaches its bound.
    pub(crate) fn next_change(&self) -> Option<i128> {
        self.next_change.get()
    }

    /// A machine that reads this state.
    pub(crate) fn machine<'m>(&'m self, locals: &'m Layout, selection: &[i32]) -> Machine<'m> {
        Machine::new(self, Cow::Borrowed(self.state), locals, selection)
    }

    pub(crate) fn processes(&self) -> impl Iterator<Item = ProcessId> + Clone + use<> {
        (0..self.state.locations.len()).map(ProcessId::new)
    }

    pub(crate) fn location(&self, process: ProcessId) -> &'a Location {
        &self.network[process][self.state.locations[process.index()]]
    }

    pub(crate) fn is_committed(&self, process: ProcessId) -> bool {
        self.location(process).kind == LocationKind::Committed
    }

    pub(crate) fn first_committed(&self) -> Option<ProcessId> {
        self.semantics.shortcuts.committers.iter().copied().find(|process| self.is_committed(*process))
    }

    /// Reads the invariants of `state` in process order. If they hold, gives the clocks that they stop.
    pub(crate) fn read_invariants(&self, state: &State) -> Evaluated<Result<Vec<usize>, Breach<'a>>> {
        let mut stopped = Vec::new();
        for (process, at) in self.processes().zip(&state.locations) {
            let location = &self.network[process][*at];
            if location.invariant.conjuncts.is_empty() {
                continue;
            }
            let mut machine = Machine::new(self, Cow::Borrowed(state), &location.locals, &[]);
            match machine.false_part(&location.invariant).map_err(|fault| fault.within(location.span))? {
                Some(part) => return Ok(Err(Breach { process, location, part })),
                None => stopped.append(&mut machine.stopped),
            }
        }
        Ok(Ok(stopped))
    }

    /// Makes a state of these values if the invariants hold, and sets its clocks going.
    pub(crate) fn arrive(&self, mut state: State) -> Outcome<'a> {
        match self.read_invariants(&state) {
            Ok(Ok(stopped)) => {
                state.clocks.iter_mut().for_each(|clock| clock.runs = true);
                stopped.into_iter().for_each(|clock| state.clocks[clock].runs = false);
                Outcome::State(state)
            }
            Ok(Err(breach)) if self.network.asserts_invariants() => {
                let message = format!("{} is false", breach.describe(self.network));
                Outcome::Fault(Fault::new(FaultKind::Assertion, message).within(breach.location.span))
            }
            Ok(Err(breach)) => Outcome::Breach(breach, state),
            Err(fault) => Outcome::Fault(fault),
        }
    }

    /// Evaluates all that a query asks of this state, to see whether any of it faults.
    pub(crate) fn try_query(&self, query: &Query) -> Evaluated<()> {
        let machine = || self.machine(&query.locals, &[]);
        match &query.property {
            Property::Recurrent(condition) => machine().holds(condition).map(drop),
            Property::Values(_, filter, measures) if machine().satisfies(filter)? => {
                measures.iter().try_for_each(|measure| match measure {
                    Measure::Integer(value) => machine().value(value).map(drop),
                    Measure::Clock(clock) => machine().clock(clock).map(drop),
                    other => Err(Fault::unsupported(other)),
                })
            }
            other => other.predicates().into_iter().try_for_each(|each| machine().satisfies(each).map(drop)),
        }
    }
}
