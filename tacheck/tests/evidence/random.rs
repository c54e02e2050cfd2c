//! Certificates of random networks, against the region graph.
//!
//! `ORACLE_SEEDS=0..20000 cargo test --release -p tacheck --test evidence random -- --nocapture` is a long run.

use std::collections::BTreeMap;

use ta_certify::certificate::{self, Reader, Rejection, Verdict, ZONES};
use ta_certify::oracle::{Decision, decide_all, random_case};
use tacheck::model::{Network, Property, Query};
use tacheck::{CertificateWriter, Evidence, Model, Options};

use crate::mutants::mutant;

const MUTANTS: usize = 4;

fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("ORACLE_SEEDS").unwrap_or("0..30".into());
    let ends: Vec<u64> = range.split("..").map(|end| end.parse().unwrap()).collect();
    ends[0]..ends[1]
}

/// The certificate of one query, unless it asks for values or the network has no state.
fn certificate_of(model: &Model, query: &Query, options: &Options) -> Option<Vec<u8>> {
    let outcome = model.check(query, options);
    if outcome.verdict == tacheck::Verdict::Error && outcome.trace.is_none() || !outcome.bounds.is_empty() {
        return None;
    }
    let mut writer = CertificateWriter::new(model, Vec::new()).unwrap();
    let evidence = writer.add(query, &outcome, options).unwrap();
    assert!(!matches!(evidence, Evidence::Missing(_)), "{}: {evidence:?} for {outcome:?}", query.text);
    Some(writer.finish().unwrap())
}

/// Checks the evidence in `file` for any network and query, with its own verdict or another.
fn check(
    file: &[u8],
    (network, query): (&Network, &Query),
    verdict: Option<Verdict>,
) -> (certificate::Claim, Result<usize, Rejection>) {
    let mut reader = Reader::new(file).unwrap();
    let mut claim = reader.next_claim().unwrap().unwrap();
    claim.verdict = verdict.unwrap_or(claim.verdict);
    let checked = certificate::check(network, query, &claim, &mut reader, &|| false);
    (claim, checked)
}

/// Claims each verdict for a network and a query. Those that the oracle denies must not be accepted.
fn refuses_the_untrue(file: &[u8], about: (&Network, &Query), decision: &Decision) -> Result<(), String> {
    let covers_all =
        matches!(about.1.property, Property::Reachable(_) | Property::Invariant(_) | Property::LeadsTo(..));
    for verdict in [Verdict::Satisfied, Verdict::Violated, Verdict::Error] {
        let (claim, checked) = check(file, about, Some(verdict));
        let hides_fault = claim.kind == ZONES && covers_all && decision.fault_reachable;
        let is_true = match verdict {
            Verdict::Error => decision.fault_reachable,
            _ => decision.holds == Some(verdict == Verdict::Satisfied) && !hides_fault,
        };
        if checked.is_ok() && !is_true {
            return Err(format!("{claim:?} is accepted for {}, but {decision:?}", about.1.text));
        }
    }
    Ok(())
}

#[test]
fn every_verdict_has_a_certificate_and_no_certificate_proves_what_is_untrue() {
    let mut tally = BTreeMap::<String, u64>::new();
    let mut count = |what: String| *tally.entry(what).or_default() += 1;
    for seed in seeds() {
        let (case, non_zeno, mut random) = (random_case(seed), seed % 3 == 0, fastrand::Rng::with_seed(seed));
        let Some(decisions) = decide_all(&case.network, &case.queries, non_zeno) else { continue };
        let (model, options) = (Model::from(case.network.clone()), Options::new().non_zeno(non_zeno));
        let mutants = (0..4 * MUTANTS).filter_map(|_| mutant(&case.network, &mut random)).take(MUTANTS);
        let mutants: Vec<_> = mutants
            .filter_map(|network| Some((decide_all(&network, &case.queries, non_zeno)?, network)))
            .collect();

        for (number, query) in case.queries.iter().enumerate() {
            let Some(file) = certificate_of(&model, query, &options) else { continue };
            let (claim, checked) = check(&file, (&case.network, query), None);
            assert!(checked.is_ok(), "seed {seed}: {claim:?}: {checked:?}\n{case}");
            count(format!("{} accepted", claim.kind));

            // The evidence of a safety query says nothing of which paths count.
            let others = case.queries.iter().zip(&decisions).filter(|_| claim.non_zeno == non_zeno);
            let others = others.map(|(other, decision)| (&case.network, other, decision));
            let changed = mutants.iter().map(|(decisions, network)| (network, query, &decisions[number]));
            for (network, other, decision) in others.chain(changed) {
                refuses_the_untrue(&file, (network, other), decision)
                    .unwrap_or_else(|wrong| panic!("seed {seed}: {wrong}\n{case}\n{network:?}"));
                if !std::ptr::eq(network, &case.network) && decision.holds != decisions[number].holds {
                    count(format!("{} refused for a mutant with the other verdict", claim.kind));
                }
            }
        }
    }
    println!("{tally:?}");
    assert!(tally.len() == 4 && tally.values().all(|count| *count >= 10), "{tally:?}");
}
