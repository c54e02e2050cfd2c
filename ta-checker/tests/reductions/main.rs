//! Reduced searches against unreduced ones, on random models on which each reduction has to fire.
//!
//! `REDUCTION_SEEDS=0..20000 cargo test --release -p ta-checker --test reductions -- --nocapture` is a long run.

mod models;

use std::collections::BTreeMap;

use models::{DEAD_DATA, Family, HURRIED, LOOSE, SYMMETRIC, random_case};
use ta_checker::{Answer, Options, Outcome, Reduction, check, check_all};
use ta_model::{Network, Query};
use uppaal_import::QueryText;

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("REDUCTION_SEEDS") else { return 0..40 };
    let (start, end) = range.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Where a model can fault, a search may meet either that or a witness first.
fn disagreement(network: &Network, query: &Query, plain: &Outcome, reduced: &Outcome) -> Option<String> {
    if let Some(Err(refusal)) = reduced.run.as_ref().map(|run| ta_certify::replay(network, query, run)) {
        return Some(refusal.to_string());
    }
    let may_differ = [plain, reduced].iter().any(|each| each.answer == Answer::Fault)
        && plain.run.is_some()
        && reduced.run.is_some();
    let went_astray = reduced.reductions.iter().any(|remark| remark.text.contains("followed back"));
    (plain.answer != reduced.answer && !may_differ || went_astray)
        .then(|| format!("{:?}, but reduced {reduced:?}", plain.answer))
}

/// Checks a family, and that each of the `expected` reductions fires often.
fn agree(family: &Family, expected: &[Reduction]) {
    let (mut fired, mut failures) = (BTreeMap::<Reduction, u64>::new(), 0);
    for seed in seeds() {
        let (case, mut random) = (random_case(family, seed), fastrand::Rng::with_seed(seed));
        let import = uppaal_import::read_xta("random.xta", &case.text, &Default::default());
        let import = import.unwrap_or_else(|problems| panic!("{problems:?}\n{}", case.text));
        let network = &import.network;
        let queries: Vec<_> = case
            .queries
            .iter()
            .map(|text| import.scope.query(network, &QueryText::new(text)).unwrap())
            .collect();

        let [mut none, mut all, mut some] = [(); 3].map(|()| Options::default());
        (none.reductions, none.memory_limit, all.tuning.sparing_local_time) = (false, Some(200_000), false);
        all.tuning.sparing_lazy_bounds = seed % 3 != 0;
        some.without = Reduction::ALL.iter().copied().filter(|_| random.bool()).collect();
        (some.threads, some.tuning.sparing_threads, some.tuning.timetables) =
            (random.u32(1..=2) as usize, false, random.bool());
        let plain: Vec<_> = queries
            .iter()
            .map_while(|query| {
                Some(check(network, query, &none))
                    .filter(|outcome| !matches!(outcome.answer, Answer::Inconclusive(_)))
            })
            .collect();
        let queries = &queries[..plain.len()];
        for ((query, plain), shared) in queries.iter().zip(&plain).zip(check_all(network, queries, &some)) {
            let alone = check(network, query, &all);
            let helped = alone.reductions.iter().filter(|remark| remark.applied);
            helped.for_each(|remark| *fired.entry(remark.reduction).or_default() += 1);
            for (outcome, options) in [(alone, &all), (shared, &some)] {
                if let Some(wrong) = disagreement(network, query, plain, &outcome) {
                    println!("seed {seed}: {}\n{options:?}\n{wrong}\n{}", query.text, case.text);
                    failures += 1;
                }
            }
        }
        assert!(failures < 6, "too many disagreements");
    }
    println!("{fired:?}");
    assert_eq!(failures, 0);
    for reduction in expected {
        assert!(
            fired.get(reduction).is_some_and(|count| count * 20 >= seeds().count() as u64),
            "{reduction} seldom fired"
        );
    }
}

#[test]
fn symmetry_keeps_the_answers() {
    agree(&SYMMETRIC, &[Reduction::Symmetry]);
}

#[test]
fn passing_through_states_keeps_the_answers() {
    agree(&HURRIED, &[Reduction::CompactTransitions, Reduction::StubbornSets, Reduction::Servers]);
}

#[test]
fn local_time_keeps_the_answers() {
    agree(&LOOSE, &[Reduction::LocalTime]);
}

#[test]
fn thinning_the_data_keeps_the_answers() {
    agree(
        &DEAD_DATA,
        &[Reduction::Slicing, Reduction::DeadVariables, Reduction::DerivedVariables, Reduction::StaleCells],
    );
}
