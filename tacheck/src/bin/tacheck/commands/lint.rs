//! `tacheck lint`: loading without checking.

use std::path::Path;

use tacheck::model::Severity;
use tacheck::{BipOptions, Error, Model};

use crate::job::{Event, Job};

impl Job {
    pub(crate) fn lint(&self, path: &Path) -> Result<(), Error> {
        match self.bip.options(path) {
            Some(options) => self.lint_bip(path, &options),
            None => self.lint_with_queries(path),
        }
    }

    fn lint_bip(&self, path: &Path, options: &BipOptions) -> Result<(), Error> {
        let lint = tacheck::lint_bip(path, options)?;
        self.diagnose(&lint.warnings);
        let model = lint.network.map(Model::from).inspect(|model| self.diagnose(&model.lint()));
        let summary = model.map(|model| crate::report::summary(path, model.network(), 0));
        let summary = summary.unwrap_or_else(|| format!("{} is well formed", path.display()));
        let unit = lint.time_unit.map(|unit| format!("; time is counted in units of {unit}"));
        self.send(Event::WellFormed(summary + &unit.unwrap_or_default()));
        Ok(())
    }

    fn lint_with_queries(&self, path: &Path) -> Result<(), Error> {
        let model = self.load(path)?;
        self.diagnose(&model.lint());
        let queries = model.saved_queries();
        for mut fault in
            queries.iter().filter_map(|query| query.as_ref().err()).flat_map(Error::diagnostics).cloned()
        {
            fault.severity = Severity::Warning;
            self.send(Event::Diagnostic(fault));
        }
        self.send(Event::WellFormed(crate::report::summary(path, model.network(), queries.len())));
        Ok(())
    }
}
