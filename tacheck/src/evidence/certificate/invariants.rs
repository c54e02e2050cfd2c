//! The evidence for a compositional proof.

use std::io::{self, Write};

use ta_certify::certificate::{Claim, INVARIANTS, INVARIANTS_EXCEPT_FAULTS};
use ta_compose::{Answer, Method};
use ta_model::Query;

use super::{CertificateWriter, Evidence, missing};
use crate::Options;

impl<W: Write> CertificateWriter<'_, W> {
    /// Proves the query again, by the one method that yields its invariants as a list, and with no variable
    /// sliced away.
    pub(super) fn add_invariants(
        &mut self,
        query: &Query,
        claim: Claim,
        options: &Options,
    ) -> io::Result<Evidence> {
        let mut options = options.for_composition();
        let had_assumptions = !std::mem::take(&mut options.assumptions).is_empty();
        (options.method, options.reductions, options.lists_invariants) = (Method::Refinement, false, false);
        (options.candidates, options.effort) = (1, 0);
        let found = ta_compose::check(&self.model.network, query, &options);
        match found.answer {
            Answer::Proved => {}
            Answer::Halted(halt) => return Ok(missing(halt.to_string())),
            _ if had_assumptions => return Ok(missing("the proof rests on assumptions")),
            _ => return Ok(missing("no invariants were found without reductions")),
        }
        let kind = if found.covers_faults { INVARIANTS } else { INVARIANTS_EXCEPT_FAULTS };
        self.writer.claim(&Claim::new(&claim.query, claim.verdict, kind))?;
        found.proof.write(&mut self.writer)?;
        Ok(Evidence::Invariants {
            count: found.proof.invariants.len() as u64,
            covers_faults: found.covers_faults,
        })
    }
}
