//! Certificates: the evidence for verdicts, written to a file and checked against a model.

#[cfg(feature = "compositional")]
mod invariants;

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::time::Instant;

use ta_certify::Semantics;
use ta_certify::certificate::{self, Claim, Constraint, ProofWriter, RUN, Reader, Rejection, Writer, ZONES};
use ta_model::{Diagnostic, Ending, Property, Query, Run, Severity};

use crate::check::is_existential;
use crate::error::complaint;
use crate::evidence::coverage::why_not;
use crate::load::input::Format;
use crate::{Error, Model, Options, Outcome, TraceKind, Verdict};

/// Writes the evidence for the verdicts of one model.
///
/// ```
/// use tacheck::{CertificateWriter, Judgement, Model, Options};
///
/// let (model, options) = (Model::load("../fixtures/examples/fischer.xml")?, Options::new());
/// let query = model.query("A[] not (P(1).Critical && P(2).Critical)")?;
/// let mut writer = CertificateWriter::new(&model, Vec::new())?;
/// writer.add(&query, &model.check(&query, &options), &options)?;
/// let file = writer.finish()?;
///
/// let checked = model.certify(file.as_slice(), &options)?;
/// assert_eq!(checked[0].judgement, Judgement::Accepted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct CertificateWriter<'m, W: Write> {
    model: &'m Model,
    writer: Writer<W>,
}

/// The evidence for one verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// A run of so many steps.
    Run(u64),
    /// A proof of so many zones. It comes from a search without reductions, and without covering by simulation.
    Zones(u64),
    /// A compositional proof.
    #[non_exhaustive]
    Invariants {
        /// The number of its traps and linear invariants.
        count: u64,
        /// Whether it rules out faults too.
        covers_faults: bool,
    },
    /// There is none, for this reason.
    Missing(String),
}

/// One claim of a certificate, and what has become of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedClaim {
    /// The text of the query.
    pub query: String,
    /// The verdict that is claimed for it.
    pub verdict: Verdict,
    /// Whether the claim counts only the paths on which time diverges.
    pub non_zeno: bool,
    /// The kind of its evidence, such as `run` or `zones`.
    pub kind: String,
    /// Whether the evidence proves it.
    pub judgement: Judgement,
}

/// Whether some evidence proves its claim about a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// It does.
    Accepted,
    /// It does not, for this reason. The claim may still be true.
    Refused(String),
    /// The check met a limit, or something that it does not know.
    Undecided(String),
}

impl<'m, W: Write> CertificateWriter<'m, W> {
    /// Begins a certificate.
    pub fn new(model: &'m Model, out: W) -> io::Result<Self> {
        Ok(Self { model, writer: Writer::new(out)? })
    }

    /// Adds the evidence for the outcome that `query` had under `options`. A proof takes a search of its own.
    pub fn add(&mut self, query: &Query, outcome: &Outcome, options: &Options) -> io::Result<Evidence> {
        let verdict = match outcome.verdict {
            Verdict::Error => certificate::Verdict::Error,
            _ if matches!(query.property, Property::Values(..)) => {
                return Ok(missing("bounds have no proofs"));
            }
            Verdict::Satisfied => certificate::Verdict::Satisfied,
            Verdict::Violated => certificate::Verdict::Violated,
            _ => return Ok(missing("the query was not decided")),
        };
        let is_safety = matches!(query.property, Property::Reachable(_) | Property::Invariant(_));
        let claim = |kind| {
            Claim::new(&query.text, verdict, kind).with_non_zeno(options.checker.non_zeno && !is_safety)
        };
        if outcome.verdict != Verdict::Error
            && (outcome.verdict == Verdict::Satisfied) != is_existential(query)
        {
            #[cfg(feature = "compositional")]
            if outcome.composition.is_some() {
                return self.add_invariants(query, claim(ZONES), options);
            }
            return self.add_proof(query, claim(ZONES), options);
        }
        let Some(run) = self.run_behind(query, outcome, options) else {
            return Ok(missing("no run was found"));
        };
        self.writer.claim(&claim(RUN))?;
        self.writer.run(&run)?;
        Ok(Evidence::Run(run.steps.len() as u64))
    }

    /// Completes the certificate.
    pub fn finish(self) -> io::Result<W> {
        self.writer.finish()
    }

    fn run_behind(&self, query: &Query, outcome: &Outcome, options: &Options) -> Option<Run> {
        // A loop that was found with variables sliced away need not restore them.
        let may_be_sliced = |run: &Run| {
            let mut variables = self.model.network.variables().variables();
            matches!(run.ending, Ending::Loop(_)) && variables.any(|(_, variable)| variable.sliceable)
        };
        let again = |options: Options| {
            let again = self.model.check(query, &options.trace(TraceKind::Some));
            again.trace.filter(|_| again.verdict == outcome.verdict).map(|trace| trace.run)
        };
        let run = outcome.trace.as_ref().map(|trace| trace.run.clone()).or_else(|| again(options.clone()))?;
        if may_be_sliced(&run) { again(options.clone().reductions(false)) } else { Some(run) }
    }

    fn add_proof(&mut self, query: &Query, claim: Claim, options: &Options) -> io::Result<Evidence> {
        let (mut proof, mut written) = (ProofWriter::new(&mut self.writer, claim), Ok(()));
        let proved = ta_checker::prove(&self.model.network, query, &options.checker, &mut |piece| {
            let zone = piece
                .zone
                .iter()
                .map(|own| Constraint::new(own.left, own.right, own.constant, own.is_strict));
            written = proof.add(&piece.cells, &zone.collect::<Vec<_>>(), piece.rank);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        match proved {
            Ok(proved) => proof.finish(proved.period).map(|()| Evidence::Zones(proved.pieces)),
            Err(answer) => Ok(missing(why_not(answer))),
        }
    }
}

fn missing(reason: impl Into<String>) -> Evidence {
    Evidence::Missing(reason.into())
}

impl Model {
    /// Checks each claim of a certificate against this model, with no code of the search. Of `options`
    /// only the deadline and the cancellation count. A damaged or empty certificate is an error.
    pub fn certify(&self, certificate: impl Read, options: &Options) -> Result<Vec<CheckedClaim>, Error> {
        let (mut reader, mut checked) = (Reader::new(certificate).map_err(unreadable)?, Vec::new());
        while let Some(claim) = reader.next_claim().map_err(unreadable)? {
            let query = self.claimed_query(&claim.query);
            // What is reported is what was parsed, without comments that could make it read as something else.
            let text = query.as_ref().map_or(&claim.query, |query| &query.text).clone();
            let unfit = |error| Rejection::Refused(format!("the query does not fit the model: {error}"));
            let judgement = match query
                .map_err(unfit)
                .and_then(|query| self.check_claim(&claim, &query, &mut reader, options))
            {
                Ok(()) => Judgement::Accepted,
                Err(Rejection::Refused(reason)) => Judgement::Refused(reason),
                Err(Rejection::Undecided(reason)) => Judgement::Undecided(reason),
                Err(damage) => return Err(unreadable(damage)),
            };
            let verdict = match claim.verdict {
                certificate::Verdict::Satisfied => Verdict::Satisfied,
                certificate::Verdict::Violated => Verdict::Violated,
                _ => Verdict::Error,
            };
            checked.push(CheckedClaim {
                query: text,
                verdict,
                non_zeno: claim.non_zeno,
                kind: claim.kind,
                judgement,
            });
        }
        if checked.is_empty() { Err(complaint("the certificate holds no claim").into()) } else { Ok(checked) }
    }

    fn check_claim(
        &self,
        claim: &Claim,
        query: &Query,
        reader: &mut Reader,
        options: &Options,
    ) -> Result<(), Rejection> {
        // Anything can be proved of a model without states, which only TChecker's semantics allows.
        if self.format != Some(Format::TChecker)
            && Semantics::new(&self.network).initial_states().next().is_none()
        {
            return Err(Rejection::Refused("the model has no initial state".into()));
        }
        let ta_checker::Options { deadline, cancel, .. } = &options.checker;
        let must_stop =
            || cancel.load(Ordering::Relaxed) || deadline.is_some_and(|deadline| deadline <= Instant::now());
        certificate::check(&self.network, query, claim, reader, &must_stop).map(drop)
    }

    /// The query that has this text, as [`query`](Self::query), [`reach`](Self::reach) or [`cycle`](Self::cycle) give it.
    fn claimed_query(&self, text: &str) -> Result<Query, Error> {
        self.query(text).or_else(|error| match text.split_once(' ') {
            Some(("reach", labels)) => self.reach(&labels.split(',').collect::<Vec<_>>()),
            Some(("cycle", labels)) => self.cycle(&labels.split(',').collect::<Vec<_>>()),
            _ => Err(error),
        })
    }
}

pub(crate) fn unreadable(rejection: Rejection) -> Error {
    let severity =
        if matches!(rejection, Rejection::Undecided(_)) { Severity::Unsupported } else { Severity::Error };
    Diagnostic::new(severity, format!("cannot read the certificate: {rejection}")).into()
}
