//! Certificates: evidence for verdicts, in a file that is checked without the search that found it.
//!
//! A file is a list of [`Claim`]s, each followed by the records of its evidence. Nothing in a file is trusted, and nothing ties it to a model
//! but that its content proves its claims about that model. [`check`] judges these kinds:
//!
//! | Kind | Its records | Its rules |
//! |---|---|---|
//! | [`RUN`] | `run.rs` | `run.rs`, and for a loop `lasso.rs` |
//! | [`ZONES`] | `proof.rs` | `induction.rs` |
//! | `invariants` | `invariants.rs` | The same file and its folder |
//!
//! ```
//! use ta_certify::certificate::{self, Claim, Constraint, ProofWriter, Reader, Verdict, Writer, ZONES};
//! use ta_model::{Comparison, Location, NetworkBuilder, Process, Property, Query};
//!
//! let mut builder = NetworkBuilder::new();
//! let x = builder.clock("x");
//! let mut kettle = Process::new("Kettle");
//! kettle.add_location(Location::new("On").with_invariant(x.compare(Comparison::AtMost, 3)));
//! builder.add_process(kettle);
//! let network = builder.build()?;
//! let query = Query::new("A[] x < 5", Property::Invariant(x.compare(Comparison::Less, 5).into()));
//!
//! let mut writer = Writer::new(Vec::new())?;
//! let mut proof = ProofWriter::new(&mut writer, Claim::new(&query.text, Verdict::Satisfied, ZONES));
//! proof.add(&[0], &[Constraint::new(1, 0, 3, false)], None)?;
//! proof.finish(None)?;
//! let file = writer.finish()?;
//!
//! let mut reader = Reader::new(file.as_slice())?;
//! let claim = reader.next_claim()?.unwrap();
//! assert_eq!(certificate::check(&network, &query, &claim, &mut reader, &|| false), Ok(1));
//! assert_eq!(reader.next_claim()?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod induction;
#[cfg(feature = "compositional")]
mod invariants;
mod lasso;
mod proof;
mod records;
mod run;

use std::fmt;

use ta_model::{Network, Property, Query};

#[cfg(feature = "compositional")]
pub use self::invariants::{Composed, INVARIANTS, INVARIANTS_EXCEPT_FAULTS};
pub use self::proof::ProofWriter;
use self::records::Record;
pub use self::records::{Reader, Writer};
pub use crate::symbolic::Constraint;
use crate::{Fault, FaultKind, Refusal, RefusalKind};

/// The kind of evidence that is a witness, a counterexample or the way to a fault.
pub const RUN: &str = "run";
/// The kind of evidence that is an inductive set of zones, with ranks for liveness.
pub const ZONES: &str = "zones";

/// What a certificate can say of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds.
    Satisfied,
    /// It does not hold.
    Violated,
    /// The model or the query faults in a reachable state.
    Error,
}

/// Writes the name in lower case.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What one part of a certificate sets out to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The text of the query.
    pub query: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// One word that says what kind of records follow.
    pub kind: String,
    /// Whether only the paths on which time diverges count.
    pub non_zeno: bool,
}

impl Claim {
    /// A claim for which all paths count.
    pub fn new(query: &str, verdict: Verdict, kind: &str) -> Self {
        Self { query: query.to_owned(), verdict, kind: kind.to_owned(), non_zeno: false }
    }

    /// Sets whether only the paths on which time diverges count.
    #[must_use]
    pub fn with_non_zeno(self, non_zeno: bool) -> Self {
        Self { non_zeno, ..self }
    }

    /// Checks that the verdict is the one that follows if a run of the sought kind exists, or if none does.
    fn follows(&self, query: &Query, run_exists: bool) -> Result<(), Rejection> {
        let holds = match query.property {
            Property::Reachable(_) | Property::PotentiallyAlways(_) | Property::Recurrent(_) => run_exists,
            Property::Invariant(_) | Property::Inevitable(_) | Property::LeadsTo(..) => !run_exists,
            _ => return Err(Rejection::Refused("a question about values has no such verdict".into())),
        };
        let follows = self.verdict == if holds { Verdict::Satisfied } else { Verdict::Violated };
        Rejection::unless(follows, || {
            format!("evidence of this kind cannot show the verdict {}", self.verdict)
        })
    }
}

/// Why a claim is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The file is no certificate, or is damaged.
    Corrupt(String),
    /// The evidence does not prove the claim about this model.
    Refused(String),
    /// The check met a limit, or something that it does not know.
    Undecided(String),
}

impl Rejection {
    fn unless(holds: bool, reason: impl FnOnce() -> String) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Refused(reason())) }
    }
}

impl From<Box<Fault>> for Rejection {
    fn from(fault: Box<Fault>) -> Self {
        match fault.kind {
            FaultKind::LoopLimit | FaultKind::Unsupported => Self::Undecided(fault.message),
            _ => Self::Refused(format!("there is a fault: {fault}")),
        }
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        match refusal.kind {
            RefusalKind::Precision => Self::Undecided(refusal.to_string()),
            _ => Self::Refused(refusal.to_string()),
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Corrupt(reason) | Self::Refused(reason) | Self::Undecided(reason)) = self;
        f.write_str(reason)
    }
}

impl std::error::Error for Rejection {}

/// Reads the evidence of the claim that `reader` gave last, and checks that it proves the claim's
/// verdict for `query`. Gives the number of steps of the run, or of zones of the proof.
///
/// The check is given up soon after `must_stop` gives true. Damage to a file may show only at its
/// end, so read on until there is no further claim before you report a refusal.
pub fn check(
    network: &Network,
    query: &Query,
    claim: &Claim,
    reader: &mut Reader,
    must_stop: &dyn Fn() -> bool,
) -> Result<usize, Rejection> {
    query.validate(network).map_err(|invalid| Rejection::Refused(invalid.to_string()))?;
    let go_on =
        || if must_stop() { Err(Rejection::Undecided("the check was stopped".into())) } else { Ok(()) };
    match claim.kind.as_str() {
        RUN => {
            let run = reader.run()?;
            run::check(network, query, claim, &run, &go_on).map(|()| run.steps.len())
        }
        ZONES => {
            let proof = proof::Proof::read(network, claim, reader, &go_on)?;
            claim.follows(query, false)?;
            induction::check(network, query, &proof, &go_on).map(|()| proof.len())
        }
        #[cfg(feature = "compositional")]
        INVARIANTS | INVARIANTS_EXCEPT_FAULTS => invariants::check(network, query, claim, reader, &go_on),
        other => Err(Rejection::Undecided(format!("evidence of the kind `{other}` is unknown"))),
    }
}

/// Says whether a check may go on.
type GoOn<'a> = &'a dyn Fn() -> Result<(), Rejection>;
