//! The switches of the reductions, and the abstraction that a user can ask for.

use ta_checker::{Abstraction, Reduction};
use ta_model::{Measure, Property};

use crate::error::complaint;
use crate::{Error, Model, Options};

impl Options {
    /// Switches one reduction off. Each is otherwise used wherever it provably keeps the answer.
    pub fn without(mut self, reduction: Reduction) -> Self {
        self.checker.without.push(reduction);
        self
    }

    /// Compares states by an abstraction that [`Model::abstraction`] has made for the model to be checked.
    pub fn abstraction(mut self, abstraction: Abstraction) -> Self {
        self.checker.abstraction = Some(abstraction);
        self
    }
}

impl Model {
    /// An abstraction that leaves the `computation` variables out when states are compared, and compares
    /// them by the integer expressions of `compare_by` instead.
    ///
    /// A local variable is named with its process, as in `P(1).buffer`, or without it to mean that of
    /// every process.
    pub fn abstraction(&self, computation: &[&str], compare_by: &[&str]) -> Result<Abstraction, Error> {
        let mut cells = Vec::new();
        for name in computation {
            let is_meant = |full: &str| {
                full.strip_suffix(name).is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
            };
            let meant = self.network.variables().variables().filter(|(_, variable)| is_meant(&variable.name));
            let count = cells.len();
            cells.extend(meant.map(|(cells, _)| cells));
            if cells.len() == count {
                return Err(complaint(format!("the model has no variable `{name}`")).into());
            }
        }
        let abstraction = Abstraction::of_cells(cells);
        if compare_by.is_empty() {
            return Ok(abstraction);
        }
        let query = self.query(&format!("sup: {}", compare_by.join(", ")))?;
        let integer = |measure| if let Measure::Integer(value) = measure { Some(value) } else { None };
        let values = match query.property {
            Property::Values(_, _, measures) => measures.into_iter().map(integer).collect::<Option<Vec<_>>>(),
            _ => None,
        };
        let values =
            values.ok_or_else(|| complaint("states can be compared by integers only, not by clocks"))?;
        Ok(abstraction.compared_by(values, query.locals))
    }
}
