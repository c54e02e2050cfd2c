//! `tacheck export`: a model in another format.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use tacheck::model::{Diagnostic, Query, Severity};
use tacheck::{Error, Model, Options, Verdict};

use crate::check::Check;
use crate::job::Job;
use crate::shared::files::write_atomically;

/// How long all proofs that deadlines are kept may take together.
const PROVING_TIME: Duration = Duration::from_secs(30);

#[derive(Args)]
pub(crate) struct Export {
    /// The model
    model: PathBuf,

    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Save this query in the UPPAAL model; may be repeated [default: the saved queries, else deadlock]
    #[arg(short, long)]
    query: Vec<String>,

    /// Save the query whether some state carries all these labels, such as a,b
    #[arg(long, value_name = "LABELS")]
    reach: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A UPPAAL model with the same verdicts
    Uppaal,
    /// A Graphviz drawing of the automata
    Dot,
    /// The reachable states and steps, as a labelled transition system
    Aut,
}

impl Export {
    /// Writes the file, and has `job` report what there is to say about it.
    pub(crate) fn write(&self, job: &Job, options: Options) -> Result<(), Error> {
        if self.output.canonicalize().is_ok_and(|output| self.model.canonicalize().ok() == Some(output)) {
            let message = format!("the export would overwrite its own model, {}", self.model.display());
            return Err(Diagnostic::new(Severity::Error, message).into());
        }
        let mut warnings = Vec::new();
        let export = match self.to {
            Format::Uppaal => {
                let model = job.load(&self.model)?;
                let options = Check::default().configure(options).deadline(Instant::now() + PROVING_TIME);
                let proves = |query: &Query| model.check(query, &options).verdict == Verdict::Satisfied;
                ta_export::to_uppaal_proving(model.network(), &self.queries(&model, &mut warnings)?, &proves)?
            }
            Format::Dot => ta_export::to_dot(job.load(&self.model)?.network()),
            Format::Aut => return job.export_graph(&self.model, &self.output, options),
        };
        write_atomically(&self.output, |out| out.write_all(export.text.as_bytes()))?;
        warnings.extend(export.warnings);
        job.diagnose(&warnings);
        Ok(())
    }

    fn queries(&self, model: &Model, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Query>, Error> {
        let reach = self.reach.iter().map(|list| model.reach(&crate::check::labels(list)));
        let asked = self.query.iter().map(|text| model.query(text)).chain(reach);
        let mut queries = asked.collect::<Result<Vec<_>, _>>()?;
        if queries.is_empty() {
            for saved in model.saved_queries() {
                match saved {
                    Ok(query) => queries.push(query),
                    Err(error) => warnings.push(Diagnostic::new(
                        Severity::Warning,
                        format!("a saved query is left out: {error}"),
                    )),
                }
            }
        }
        Ok(if queries.is_empty() { vec![Query::deadlock_free()] } else { queries })
    }
}
