//! Numbers and counts as people write them.

use std::path::Path;

use tacheck::model::Network;

/// `1,234,567`
pub(crate) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 step` or `2 steps`
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// What `lint` says of a model that it accepts.
pub(crate) fn summary(path: &Path, network: &Network, saved_queries: usize) -> String {
    let queries = counted(saved_queries as u64, "saved query", "saved queries");
    format!("{} is well formed: {}, {queries}", path.display(), contents(network))
}

/// `2 processes, 5 locations` and so on.
pub(super) fn contents(network: &Network) -> String {
    let processes = network.processes();
    let counts = [
        (processes.len(), "process", "processes"),
        (processes.iter().map(|process| process.locations.len()).sum(), "location", "locations"),
        (processes.iter().map(|process| process.edges.len()).sum(), "edge", "edges"),
        (network.clocks().len(), "clock", "clocks"),
        (network.variables().len(), "variable", "variables"),
    ];
    counts.map(|(count, one, many)| counted(count as u64, one, many)).join(", ")
}
