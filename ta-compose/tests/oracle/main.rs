//! The compositional engine against the region graph and the zone engine, on random networks.
//!
//! `ORACLE_SEEDS=0..30000 cargo test --release -p ta-compose --test oracle -- --nocapture` is a long run.

mod systems;

use std::collections::BTreeMap;
use std::ops::Range;

use ta_certify::certificate::{
    self, Claim, INVARIANTS, INVARIANTS_EXCEPT_FAULTS, Reader, Rejection, Verdict, Writer,
};
use ta_certify::oracle::{Decision, decide_all, random_case};
use ta_compose::{Answer, Method, Options, Outcome, check, is_within_reach};
use ta_model::{Ending, Network, Property, Query};

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("ORACLE_SEEDS") else { return 0..100 };
    let (start, end) = range.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Writes the certificate of a proof, and checks it.
fn certify(network: &Network, query: &Query, outcome: &Outcome) -> Result<usize, Rejection> {
    let holds = matches!(query.property, Property::Invariant(_));
    let kind = if outcome.covers_faults { INVARIANTS } else { INVARIANTS_EXCEPT_FAULTS };
    let claim = Claim::new("", if holds { Verdict::Satisfied } else { Verdict::Violated }, kind);
    let mut writer = Writer::new(Vec::new()).unwrap();
    writer.claim(&claim).and_then(|()| outcome.proof.write(&mut writer)).unwrap();
    let file = writer.finish().unwrap();
    let mut reader = Reader::new(&file[..])?;
    reader.next_claim()?;
    certificate::check(network, query, &claim, &mut reader, &|| false)
}

/// How many queries of each kind and truth got each answer.
#[derive(Default)]
struct Tally(BTreeMap<[&'static str; 3], u64>);

impl Tally {
    /// Puts a query to both engines, and panics if they or the oracle disagree.
    fn compare(&mut self, seed: u64, network: &Network, query: &Query, decision: Option<&Decision>) {
        let context = format!("seed {seed}: {}", query.text);
        let mut exact = ta_checker::Options::default();
        exact.reductions = false;
        let zones = ta_checker::check(network, query, &exact);
        let is_witness = Some(matches!(query.property, Property::Reachable(_)));
        let is_bad = zones.run.is_some_and(|run| run.ending == Ending::Reached)
            || decision.is_some_and(|own| own.holds == is_witness);
        let faults =
            zones.answer == ta_checker::Answer::Fault || decision.is_some_and(|own| own.fault_reachable);

        let mut options = Options::default();
        (options.reductions, options.candidates, options.effort) = (seed.is_multiple_of(3), 1, 40);
        let mut judge = |method| {
            (options.method, options.memory_limit) = (method, Some(4 << 20));
            let outcome = check(network, query, &options);
            match &outcome.answer {
                Answer::Proved => {
                    assert!(!is_bad, "a wrong proof at {context}");
                    assert!(!(outcome.covers_faults && faults), "a missed fault at {context}");
                    if method == Method::Refinement && !options.reductions {
                        certify(network, query, &outcome).expect(&context);
                    }
                    if outcome.covers_faults { "proved, faults too" } else { "proved" }
                }
                Answer::Found(run) => {
                    ta_certify::replay(network, query, run).map(|_| "found").expect(&context)
                }
                Answer::Candidates(_) => "open",
                Answer::Unsupported(_) if zones.answer == ta_checker::Answer::NoInitialState => "no start",
                other => panic!("{other:?} at {context}"),
            }
        };
        let is_deadlock = *query == Query::deadlock_free();
        if is_deadlock && seed % 23 < 3 {
            judge(
                [Method::Enumeration, Method::IncrementalPositiveMapping, Method::FixedPoint]
                    [seed as usize % 23],
            );
        }
        let truth =
            [(is_bad, "bad"), (faults, "faulty")].into_iter().find(|own| own.0).map_or("safe", |own| own.1);
        *self
            .0
            .entry([if is_deadlock { "deadlock" } else { "other" }, truth, judge(Method::Refinement)])
            .or_default() += 1;
    }

    fn conclude(self, title: &str) {
        self.0.iter().for_each(|(key, count)| println!("{title} {key:?}: {count}"));
        let count =
            |word: &str| self.0.iter().filter(|own| own.0[2].starts_with(word)).map(|own| own.1).sum::<u64>();
        assert!(count("proved") > count("open") && count("found") > count("open"), "too little is decided");
    }
}

#[test]
fn networks_with_every_feature_get_no_proof_that_the_region_graph_or_zones_refute() {
    let mut tally = Tally::default();
    for seed in seeds() {
        let mut case = random_case(seed);
        case.queries.retain(is_within_reach);
        let decisions = decide_all(&case.network, &case.queries, false).unwrap_or_default();
        for (number, query) in case.queries.iter().enumerate() {
            tally.compare(seed, &case.network, query, decisions.get(number));
        }
    }
    tally.conclude("networks");
}

#[test]
fn systems_of_components_get_no_proof_that_zones_refute() {
    let mut tally = Tally::default();
    for seed in seeds() {
        let (network, queries) = systems::random_system(seed);
        queries.iter().for_each(|query| tally.compare(seed, &network, query, None));
    }
    tally.conclude("systems");
}
