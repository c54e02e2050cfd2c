//! The generated models say what their documentation claims, and their state counts do not drift.

use ta_checker::{Answer, Options, Outcome, check};
use ta_model::{ExprKind, Property, Query};

fn reach(name: &str, labels: &[&str], options: &Options) -> Outcome {
    let network = tck_import::read(name, &ta_benches::by_name(name).unwrap()).unwrap().network;
    let all = ExprKind::All(labels.iter().map(|label| network.label(label).unwrap()).collect());
    check(&network, &Query::new("", Property::Reachable(ta_model::Expr::from(all).into())), options)
}

#[test]
fn each_label_is_reachable_but_never_both() {
    for name in ["fischer-4", "csmacd-4", "train-gate-4", "fddi-4"] {
        let answers =
            [&["a"][..], &["b"], &["a", "b"]].map(|labels| reach(name, labels, &Options::default()).answer);
        assert_eq!(answers, [Answer::Satisfied, Answer::Satisfied, Answer::Violated], "{name}");
    }
}

#[test]
fn counts_and_traces_do_not_depend_on_the_number_of_threads() {
    let with_threads = |threads, labels: &[&str]| {
        let mut options = Options::default();
        (options.threads, options.reductions, options.tuning.sparing_threads) = (threads, false, false);
        let outcome = reach("fischer-7", labels, &options);
        (outcome.stats.stored, outcome.stats.explored, outcome.run)
    };
    assert_eq!(with_threads(1, &["a", "b"]).0, 7_737);
    for labels in [&["a", "b"][..], &["b"]] {
        assert_eq!(with_threads(1, labels), with_threads(3, labels));
    }
}

#[test]
fn the_bip_families_have_the_sizes_and_verdicts_of_the_paper() {
    for (name, sizes, is_free) in [
        ("philosophers-100", [200, 600, 500], false),
        ("polite-philosophers-100", [200, 600, 498], true),
        ("gas-station-30", [331, 1292, 1200], true),
        ("atm-20", [42, 444, 362], true),
    ] {
        let text = ta_benches::bip::by_name(name).unwrap();
        let network = bip_import::read(name, &text, &bip_import::Options::new()).unwrap().network;
        let locations = network.processes().iter().map(|process| process.locations.len()).sum();
        assert_eq!([network.processes().len(), locations, network.interactions().len()], sizes, "{name}");

        let outcome = ta_compose::check(&network, &Query::deadlock_free(), &ta_compose::Options::default());
        assert!(outcome.size.types <= 4, "{name}: each type is explored once");
        match outcome.answer {
            ta_compose::Answer::Proved => assert!(is_free && outcome.covers_faults, "{name}"),
            ta_compose::Answer::Found(run) => assert!(!is_free && run.steps.len() == 100, "{name}"),
            other => panic!("{name}: {other:?}"),
        }
    }
}

#[test]
fn reductions_do_not_depend_on_the_number_of_threads_either() {
    for (name, labels) in
        [("csmacd-6", &["a", "b"][..]), ("train-gate-5", &["a", "b"]), ("fischer-6", &["b"])]
    {
        let [one, three] = [1, 3].map(|threads| {
            let mut options = Options::default();
            (options.threads, options.tuning.sparing_threads) = (threads, false);
            let outcome = reach(name, labels, &options);
            (outcome.stats.stored, outcome.stats.explored, outcome.run, outcome.reductions)
        });
        assert_eq!(one, three, "{name}");
    }
}

#[test]
fn lazy_bounds_keep_the_token_ring_linear() {
    let stored = |name, lazy_bounds| {
        let mut options = Options::default();
        (options.reductions, options.tuning.lazy_bounds) = (false, lazy_bounds);
        reach(name, &["a", "b"], &options).stats.stored
    };
    assert_eq!([stored("fddi-10", false), stored("fddi-10", true), stored("fddi-20", true)], [525, 62, 122]);
}
