//! Where in a zone a predicate holds.

use ta_model::{Layout, Predicate};

use super::{Site, Union, Zone};
use crate::Fault;
use crate::certificate::Rejection;

/// Valuations, divided by the truth of a predicate. Those where it faults are on neither side.
#[derive(Default)]
pub(crate) struct Division {
    pub(crate) holds: Union,
    pub(crate) fails: Union,
    /// One of the faults, if there is any.
    pub(crate) fault: Option<Box<Fault>>,
}

impl Division {
    fn negated(self) -> Self {
        Self { holds: self.fails, fails: self.holds, ..self }
    }

    /// The same division, provided that the predicate faults nowhere.
    pub(crate) fn sound(self) -> Result<Self, Rejection> {
        match self.fault {
            Some(fault) => Err(fault.into()),
            None => Ok(self),
        }
    }
}

impl Site<'_> {
    /// Divides a zone by a predicate that uses these local cells.
    pub(crate) fn divide(
        &self,
        zone: &Zone,
        predicate: &Predicate,
        locals: &Layout,
    ) -> Result<Division, Rejection> {
        let (moment, whole) = (self.moment(), Union::from(zone.clone()));
        let split = |holds: Union| Division { fails: whole.clone().minus(&holds.0), holds, fault: None };
        let divided = match predicate {
            Predicate::Data(condition) => moment.machine(locals, &[]).holds(condition).map(|holds| {
                let division = Division { holds: whole.clone(), ..Division::default() };
                if holds { division } else { division.negated() }
            }),
            Predicate::Clock(written) => {
                let mut constraints = Vec::new();
                let read = moment.machine(locals, &[]).translate(written, &mut constraints);
                read.map(|()| split(whole.clone().and(&constraints)))
            }
            Predicate::Deadlock => Ok(split(self.deadlocks(zone)?)),
            Predicate::Not(inner) => Ok(self.divide(zone, inner, locals)?.negated()),
            Predicate::All(parts) => Ok(self.divide_in_turn(whole.clone(), parts, locals, false)?),
            Predicate::Any(parts) => Ok(self.divide_in_turn(whole.clone(), parts, locals, true)?.negated()),
            other => Err(Fault::unsupported(other)),
        };
        Ok(divided.unwrap_or_else(|fault| Division { fault: Some(fault), ..Division::default() }))
    }

    /// Divides by the conjunction of `parts`, or of their negations. Each is read where the earlier ones hold.
    fn divide_in_turn(
        &self,
        whole: Union,
        parts: &[Predicate],
        locals: &Layout,
        negate: bool,
    ) -> Result<Division, Rejection> {
        let mut division = Division { holds: whole, ..Division::default() };
        for part in parts {
            for zone in std::mem::take(&mut division.holds).0 {
                let own = self.divide(&zone, part, locals)?;
                let own = if negate { own.negated() } else { own };
                division.holds.0.extend(own.holds.0);
                division.fails.0.extend(own.fails.0);
                division.fault = division.fault.or(own.fault);
            }
        }
        Ok(division)
    }
}
