//! `--certificate` and `tacheck certify`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value as Json, json};
use tacheck::model::{Diagnostic, Severity};
use tacheck::{CertificateWriter, CheckedClaim, Error, Evidence, Judgement, Options, Outcome, Verdict};

use super::{Dossier, one_line, wrote};
use crate::job::{Event, Job};
use crate::report::{Finding, counted};
use crate::shared::files::write_atomically;

const EXCEPT_FAULTS: &str = ", unless the model faults";

impl Dossier<'_> {
    pub(super) fn write_certificate(&self, path: &Path, job: &Job, options: &Options) -> Result<(), Error> {
        job.undertake(format!("the certificate {}", path.display()));
        let mut entries = Vec::new();
        write_atomically(path, |out| {
            let mut writer = CertificateWriter::new(self.model, out)?;
            for (query, outcome) in self.answered() {
                entries.push((query, outcome, writer.add(query, outcome, options)?));
            }
            writer.finish().map(drop)
        })?;

        let (mut lines, mut claims, mut lacking) = (wrote(path), vec![], 0);
        for (query, outcome, evidence) in entries {
            let (phrase, mut fields) = describe(&evidence);
            lines.push(format!("  {}: {phrase}", one_line(&query.text)));
            fields["query"] = query.text.as_str().into();
            claims.push(fields);
            let is_decided = matches!(outcome.verdict, Verdict::Satisfied | Verdict::Violated);
            lacking += u64::from(
                is_decided && outcome.bounds.is_empty() && matches!(evidence, Evidence::Missing(_)),
            );
        }
        job.send(Event::Finding(Finding { lines, fields: json!({ "certificate": claims }) }));
        if lacking > 0 {
            job.fall_short(format!("it lacks the evidence for {}", counted(lacking, "verdict", "verdicts")));
        }
        Ok(())
    }
}

fn describe(evidence: &Evidence) -> (String, Json) {
    match evidence {
        Evidence::Run(steps) => (
            format!("a run of {}", counted(*steps, "step", "steps")),
            json!({ "kind": "run", "steps": steps }),
        ),
        Evidence::Zones(zones) => (
            format!(
                "a proof of {}, from a second search without reductions",
                counted(*zones, "zone", "zones")
            ),
            json!({ "kind": "zones", "zones": zones, "reductions": false }),
        ),
        Evidence::Invariants { count, covers_faults, .. } => (
            format!("a compositional proof{}", if *covers_faults { "" } else { EXCEPT_FAULTS }),
            json!({ "kind": "invariants", "invariants": count, "covers_faults": covers_faults }),
        ),
        Evidence::Missing(reason) => {
            (format!("no evidence, as {reason}"), json!({ "kind": "none", "reason": reason }))
        }
        _ => ("a proof".into(), json!({ "kind": "other" })),
    }
}

#[derive(Args)]
pub(crate) struct Certify {
    /// The model
    model: PathBuf,

    /// A file that --certificate has written
    certificate: PathBuf,
}

impl Certify {
    pub(crate) fn run(&self, job: &Job, options: &Options) -> Result<(), Error> {
        let (model, name) = (job.load(&self.model)?, self.certificate.display());
        let file = tacheck::bes::file::open(&self.certificate)
            .map_err(|error| Diagnostic::new(Severity::Error, format!("cannot read {name}: {error}")))?;
        job.undertake(format!("{name} proves its claims about {}", self.model.display()));
        let claims = model.certify(file, options)?;

        let count = |wanted| claims.iter().filter(|claim| judgement(claim).0 == wanted).count();
        let share = |word| {
            Some(format!("{word}: {} of {}", count(word), counted(claims.len() as u64, "claim", "claims")))
        };
        let mut outcome = Outcome::default();
        (outcome.verdict, outcome.reason) = match (count("refused"), count("undecided")) {
            (0, 0) => (Verdict::Satisfied, None),
            (0, _) => (Verdict::Inconclusive, share("undecided")),
            _ => (Verdict::Violated, None),
        };
        job.conclude(outcome);
        let fields = json!({ "claims": claims.iter().map(claim_fields).collect::<Json>() });
        job.send(Event::Finding(Finding { lines: claims.iter().flat_map(claim_lines).collect(), fields }));
        Ok(())
    }
}

/// A word, and the reason if there is one.
fn judgement(claim: &CheckedClaim) -> (&'static str, Option<&str>) {
    match &claim.judgement {
        Judgement::Accepted => ("accepted", None),
        Judgement::Refused(reason) => ("refused", Some(reason)),
        Judgement::Undecided(reason) => ("undecided", Some(reason)),
        _ => ("undecided", None),
    }
}

fn claim_lines(claim: &CheckedClaim) -> impl Iterator<Item = String> {
    let (word, reason) = judgement(claim);
    let paths = if claim.non_zeno { ", counting only runs on which time diverges" } else { "" };
    let paths = if claim.kind == "invariants-except-faults" { EXCEPT_FAULTS } else { paths };
    let claimed = format!("{word:10} `{}` has the verdict {}{paths}", one_line(&claim.query), claim.verdict);
    [claimed].into_iter().chain(reason.map(|reason| format!("{:10} {reason}", "")))
}

fn claim_fields(claim: &CheckedClaim) -> Json {
    let (word, reason) = judgement(claim);
    let mut fields = json!({
        "query": claim.query,
        "verdict": claim.verdict.to_string(),
        "non_zeno": claim.non_zeno,
        "kind": claim.kind,
        "judgement": word,
    });
    reason.inspect(|reason| fields["reason"] = (*reason).into());
    fields
}
