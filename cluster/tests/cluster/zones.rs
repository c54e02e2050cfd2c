use ta_certify::oracle::random_case;
use ta_checker::partition::{can_share, check_with_peers};
use ta_checker::{Answer, Options, check};

use crate::{on_each_size, seeds};

#[test]
fn random_networks_get_the_sequential_answers_and_runs_that_replay() {
    on_each_size(|cluster| {
        for seed in seeds(cluster, 10) {
            let (mut case, mut options) = (random_case(seed), Options::default());
            case.queries.retain(|query| can_share(query, &options));
            (options.compact_zones, options.tuning.simulation) = (seed % 3 == 0, seed % 5 != 0);
            let outcomes = check_with_peers(&case.network, &case.queries, &options, cluster);
            if cluster.team().rank() != 0 {
                continue;
            }
            for (query, outcome) in case.queries.iter().zip(outcomes) {
                if let Some(run) = &outcome.run {
                    ta_certify::replay(&case.network, query, run).unwrap();
                }
                // Where both a fault and a goal can be reached, either may be met first.
                let alone = check(&case.network, query, &options);
                let are_rivals = [&outcome, &alone].iter().all(|found| found.run.is_some())
                    && [&outcome, &alone].iter().any(|found| found.answer == Answer::Fault);
                assert!(outcome.answer == alone.answer || are_rivals, "seed {seed}: {outcome:?}, {alone:?}");
            }
        }
    });
}
