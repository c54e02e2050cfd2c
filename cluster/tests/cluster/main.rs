//! The distributed algorithms against the sequential ones, on 1 to 4 real processes.

mod equations;
mod tools;
mod zones;

use std::process::Command;
use std::time::Duration;

use ta_cluster::{Cluster, Plan, Team, Terms};

/// Runs `body` on 1, 2, 3 and 4 processes. The others are this program again, with only the current test.
fn on_each_size(body: impl Fn(&mut Cluster)) {
    let run = |team: Team| {
        let mut cluster = team.start(&Terms::new()).unwrap();
        body(&mut cluster);
        // It also shows that no other process has failed an assertion.
        let traffic = cluster.traffic().unwrap();
        assert_eq!(traffic.messages > 0, team.count() > 1);
        assert_eq!(team.finish(7), Some(7));
    };
    if let Some(plan) = Plan::from_parent() {
        return run(Team::join(plan).unwrap());
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]);
    (1..=4).for_each(|count| run(Team::spawn(count, &mut again, Duration::from_secs(300)).unwrap()));
}

/// Other seeds for each number of processes. `CLUSTER_SEEDS=50` makes a run fifty times as long.
fn seeds(cluster: &Cluster, count: u64) -> impl Iterator<Item = u64> + use<> {
    let factor = std::env::var("CLUSTER_SEEDS").map_or(1, |text| text.parse().unwrap());
    let size = cluster.team().count() as u64;
    size * count * factor..(size + 1) * count * factor
}
