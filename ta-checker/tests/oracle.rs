//! The checker against the region graph, on random networks and under random switches.
//!
//! `ORACLE_SEEDS=0..100000 cargo test --release -p ta-checker --test oracle -- --nocapture` is a long run.
//! `ORACLE_SAFETY_ONLY=1` keeps it to `E<>` and `A[]`, which is several times quicker.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use ta_certify::oracle::{Case, Decision, decide_all, random_case};
use ta_checker::{Answer, Doubt, Options, Outcome, Reduction, SearchOrder, TraceKind, check, check_all};
use ta_model::{Objective, Property, Query};

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("ORACLE_SEEDS") else { return 0..250 };
    let (start, end) = range.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

fn random_options(random: &mut fastrand::Rng) -> Options {
    let mut options = Options::default();
    let tuning = &mut options.tuning;
    for switch in [
        &mut tuning.narrow_bounds,
        &mut tuning.vector_kernels,
        &mut tuning.lower_upper_bounds,
        &mut tuning.simulation,
        &mut tuning.active_clocks,
        &mut tuning.timetables,
        &mut tuning.remembered_steps,
        &mut tuning.packed_steps,
        &mut tuning.sparing_local_time,
        &mut tuning.lazy_bounds,
        &mut tuning.sparing_lazy_bounds,
        &mut tuning.sparing_threads,
        &mut options.reductions,
        &mut options.compact_zones,
    ] {
        *switch = random.bool();
    }
    options.without = Reduction::ALL.iter().copied().filter(|_| random.u8(..4) == 0).collect();
    use SearchOrder::*;
    options.order = random.choice([Auto, BreadthFirst, DepthFirst, RandomDepthFirst]).unwrap();
    options.trace = random.choice([TraceKind::Some, TraceKind::Shortest, TraceKind::Fastest]).unwrap();
    options.threads = random.choice([1, 1, 1, 2, 3]).unwrap();
    options.seed = random.u64(..);
    options
}

/// How an outcome compares with the oracle's decision: a word for the tally, or the disagreement.
fn judge(case: &Case, query: &Query, outcome: &Outcome, decision: &Decision) -> Result<&'static str, String> {
    if let Some(run) = &outcome.run {
        ta_certify::replay(&case.network, query, run).map_err(|refusal| format!("{refusal}: {run:?}"))?;
    }
    let explores_all = matches!(
        query.property,
        Property::Reachable(_) | Property::Invariant(_) | Property::LeadsTo(..) | Property::Values(..)
    );
    let hides_fault = decision.fault_reachable && explores_all && outcome.run.is_none();
    let (word, agrees) = match (&outcome.answer, &query.property) {
        (Answer::Fault, _) => ("fault", decision.fault_reachable && outcome.run.is_some()),
        (Answer::NoInitialState, _) => {
            ("no initial state", !decision.has_initial_state && !decision.fault_reachable)
        }
        (Answer::Satisfied, _) => ("satisfied", decision.holds == Some(true) && !hides_fault),
        (Answer::Violated, _) => ("violated", decision.holds == Some(false) && !hides_fault),
        (Answer::Values(values), Property::Values(objective, ..)) => {
            let same = values.iter().zip(&decision.values).all(|(ours, theirs)| {
                let ours: Vec<_> = ours.iter().map(|interval| (interval.lower, interval.upper)).collect();
                theirs.as_ref().is_none_or(|theirs| match objective {
                    Objective::Supremum => ours.last().map(|last| last.1) == theirs.last().map(|last| last.1),
                    Objective::Infimum => {
                        ours.first().map(|first| first.0) == theirs.first().map(|first| first.0)
                    }
                    _ => ours == *theirs,
                })
            });
            ("values", same && !hides_fault)
        }
        (Answer::Inconclusive(Doubt::EndlessValues(_)), _) => ("endless values", !hides_fault),
        _ => ("", false),
    };
    if agrees { Ok(word) } else { Err(format!("{outcome:?}\nbut the oracle says {decision:?}")) }
}

#[test]
fn the_checker_agrees_with_the_region_graph() {
    let mut tally = BTreeMap::<&str, u64>::new();
    let (mut failures, safety_only) = (0, std::env::var_os("ORACLE_SAFETY_ONLY").is_some());
    for seed in seeds() {
        let (mut case, mut random) = (random_case(seed), fastrand::Rng::with_seed(seed));
        case.queries.retain(|query| {
            !safety_only || matches!(query.property, Property::Reachable(_) | Property::Invariant(_))
        });
        let non_zeno = seed % 4 == 0 && !safety_only;
        if seed % 5_000 == 0 {
            println!("at seed {seed}: {tally:?}");
        }
        let Some(decisions) = decide_all(&case.network, &case.queries, non_zeno) else { continue };
        *tally.entry("networks").or_default() += 1;
        // A search with lazy bounds gives up if any goal is met, so it needs the queries one at a time.
        let mut first = Options::default();
        (first.tuning.sparing_lazy_bounds, first.tuning.sparing_local_time) = (seed % 2 == 0, seed % 3 != 0);
        for (shared, mut options) in [(false, first), (true, random_options(&mut random))] {
            options.non_zeno = non_zeno;
            // A search that does not end is reported as a disagreement instead of hanging the run.
            options.deadline = Some(Instant::now() + Duration::from_secs(120));
            let outcomes = match shared {
                true => check_all(&case.network, &case.queries, &options),
                false => case.queries.iter().map(|query| check(&case.network, query, &options)).collect(),
            };
            for ((query, outcome), decision) in case.queries.iter().zip(&outcomes).zip(&decisions) {
                match judge(&case, query, outcome, decision) {
                    Ok(word) => *tally.entry(word).or_default() += 1,
                    Err(disagreement) => {
                        println!("seed {seed}: {}\n{options:?}\n{disagreement}\n{case}", query.text);
                        failures += 1;
                    }
                }
            }
        }
        assert!(failures < 20, "too many disagreements");
    }
    println!("{tally:?}");
    assert_eq!(failures, 0);
    assert!(tally["networks"] * 10 >= seeds().count() as u64 * 9, "the oracle gave up too often");
}

#[test]
fn random_walks_find_only_what_is_there() {
    let (mut found, mut findable) = (0, 0);
    for seed in seeds().take(150) {
        let case = random_case(seed);
        let Some(decisions) = decide_all(&case.network, &case.queries, false) else { continue };
        for (query, decision) in case.queries.iter().zip(&decisions) {
            let seeks_witness = match query.property {
                Property::Reachable(_) => true,
                Property::Invariant(_) => false,
                _ => continue,
            };
            // Walks that cannot succeed would only use up their budget.
            if decision.holds == Some(seeks_witness) {
                let mut options = Options::default();
                options.order = SearchOrder::RandomWalk;
                let outcome = check(&case.network, query, &options);
                findable += 1;
                if outcome.answer != Answer::Inconclusive(Doubt::NotFound) {
                    judge(&case, query, &outcome, decision)
                        .unwrap_or_else(|wrong| panic!("seed {seed}: {wrong}"));
                    found += 1;
                }
            }
        }
    }
    assert!(findable > 100 && found * 100 >= findable * 98, "{found} of {findable}");
}
