//! The passing of time, and deadlock.
//!
//! Clocks are whole numbers of ticks, run at rate 0 or 1, and are compared with integers. So while
//! time passes, an answer can change only at a whole tick, and half a tick later stands for all that
//! follows up to the [next change](Moment::next_change). A [`sweep`] visits those two moments, leaps
//! to the change, and repeats. That covers every moment of a delay, however long, in a few visits.

use std::fmt;

use ta_model::{InteractionId, LocationKind, ProcessId, Time, Urgency};

use crate::semantics::moment::Moment;
use crate::{Semantics, State};

/// Moments of a delay that are alike. Earlier stretches compare less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stretch {
    pub(crate) start: Time,
    /// Whether it is the moments just after `start`, rather than that instant.
    pub(crate) is_open: bool,
}

impl Stretch {
    pub(crate) fn at(start: Time) -> Self {
        Self { start, is_open: false }
    }
}

/// Visits one moment of each stretch from `state` on, permitted or not, until `visit` gives something.
pub(crate) fn sweep<T>(
    semantics: &Semantics,
    state: &State,
    mut visit: impl FnMut(&Moment, Stretch) -> Option<T>,
) -> Option<T> {
    let mut probe = state.refined(2);
    let mut elapsed = 0;
    loop {
        let start = probe.time(elapsed);
        if let Some(found) = visit(&Moment::new(semantics, &probe), Stretch::at(start)) {
            return Some(found);
        }
        probe.advance(1);
        let just_after = Moment::new(semantics, &probe);
        if let Some(found) = visit(&just_after, Stretch { start, is_open: true }) {
            return Some(found);
        }
        let leap = just_after.next_change()?;
        probe.advance(leap);
        elapsed += 1 + leap;
    }
}

/// What stops time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeLimitCause {
    /// This process is in an urgent or committed location.
    Location(ProcessId),
    /// The invariant of this process.
    Invariant(ProcessId),
    /// An urgent transition that this process begins, alone or in an interaction.
    Urgency(ProcessId, Option<InteractionId>),
}

impl TimeLimitCause {
    /// The process that is to blame.
    pub fn process(self) -> ProcessId {
        match self {
            Self::Location(process) | Self::Invariant(process) | Self::Urgency(process, _) => process,
        }
    }
}

/// How long a state can wait, and why no longer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeLimit {
    /// The least upper bound of the permitted delays.
    pub delay: Time,
    /// Whether that delay is itself permitted.
    pub is_attained: bool,
    /// What forbids more.
    pub cause: TimeLimitCause,
    subject: String,
}

impl TimeLimit {
    /// Whether the limit leaves room for this delay.
    pub fn permits(&self, delay: Time) -> bool {
        self.reaches(Stretch::at(delay))
    }

    pub(crate) fn reaches(&self, stretch: Stretch) -> bool {
        stretch < Stretch { start: self.delay, is_open: self.is_attained }
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, delay, .. } = self;
        match self.is_attained {
            _ if *delay == Time::ZERO => write!(f, "{subject} lets no time pass"),
            true => write!(f, "{subject} allows a delay of at most {delay}"),
            false => write!(f, "{subject} allows only a delay of less than {delay}"),
        }
    }
}

/// A cause, and its name for users.
type Obstruction = (TimeLimitCause, String);

impl Moment<'_> {
    /// What forbids any delay from this moment, other than an invariant.
    pub(crate) fn urgency(&self) -> Option<Obstruction> {
        let hurried = self.processes().find(|process| self.location(*process).kind != LocationKind::Normal);
        if let Some(process) = hurried {
            let kind = if self.is_committed(process) { "committed" } else { "urgent" };
            let name =
                format!("the {kind} location {}.{}", self.network[process].name, self.location(process).name);
            return Some((TimeLimitCause::Location(process), name));
        }
        if !self.semantics.has_urgency {
            return None;
        }
        let offers = self.offers(|edge| self.semantics.may_be_urgent(edge));
        self.find_team(
            &offers,
            |_, _| true,
            |team| {
                let interaction = team.standing.interaction;
                team.stops_time(interaction.map_or(Urgency::Lazy, |id| self.network[id].urgency)).then(|| {
                    let cause = TimeLimitCause::Urgency(team.members[0][0].step.process, interaction);
                    (cause, format!("the urgency of {}", self.team_name(team)))
                })
            },
        )
    }

    /// The invariant that waiting until this moment has broken.
    pub(crate) fn broken_invariant(&self) -> Option<Obstruction> {
        // The invariants were read to their ends before the delay, on the same data, so none faults now.
        let breach = self.read_invariants(self.state).ok()?.err()?;
        Some((TimeLimitCause::Invariant(breach.process), breach.describe(self.network)))
    }

    /// Visits the stretches that permitted delays reach, until `visit` gives something. Otherwise
    /// gives what ends them, if anything does.
    pub(crate) fn wait<T>(
        &self,
        mut visit: impl FnMut(&Moment, Stretch) -> Option<T>,
    ) -> Result<T, Option<TimeLimit>> {
        let end = sweep(self.semantics, self.state, |moment, stretch| {
            let limit = |is_attained, (cause, subject)| {
                Some(Err(Some(TimeLimit { delay: stretch.start, is_attained, cause, subject })))
            };
            if let Some(invariant) = moment.broken_invariant() {
                return limit(stretch.is_open, invariant);
            }
            // An open stretch has no first moment, so urgency within it keeps time out of all of it.
            let urgency = moment.urgency();
            if !(stretch.is_open && urgency.is_some())
                && let Some(found) = visit(moment, stretch)
            {
                return Some(Ok(found));
            }
            limit(true, urgency?)
        });
        end.unwrap_or(Err(None))
    }

    /// What ends the permitted delays, if it comes before the end of `delay`.
    pub(crate) fn limit_within(&self, delay: Time) -> Option<TimeLimit> {
        let limit = self.wait(|_, stretch| (stretch.start >= delay).then_some(())).err()??;
        (!limit.permits(delay)).then_some(limit)
    }

    pub(crate) fn is_deadlock(&self) -> bool {
        // Asking this very moment first makes it note when the answer might change.
        !self.can_move()
            && (self.urgency().is_some() || self.wait(|later, _| later.can_move().then_some(())).is_err())
    }
}
