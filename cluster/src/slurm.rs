//! The hosts and the rank of a task that `srun` has started.

use crate::plan::MOST_PROCESSES;
use crate::{Error, Plan};

/// Below the ports that Linux hands out by itself.
const PORTS: std::ops::Range<u16> = 20_000..32_000;

impl Plan {
    /// The plan of this task of a Slurm step, from its environment.
    ///
    /// Tasks are ranked node by node. The first listens on `port`, or else on one between 20000 and 31999
    /// that follows from the job and the step. The others take any free port.
    pub fn from_slurm(port: Option<u16>, secret: &[u8]) -> Result<Self, Error> {
        let (hosts, rank) = layout(port, |name| std::env::var(name).ok())?;
        Self::new(hosts, rank, secret)
    }
}

fn layout(
    port: Option<u16>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<(Vec<String>, usize), Error> {
    fn read<T>(text: Option<String>, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        let text = text.ok_or_else(|| Error(format!("{name} is not set; start the command with srun")))?;
        parse(&text).ok_or_else(|| Error(format!("cannot use {name}={text}")))
    }
    let number =
        |name, bound: usize| read(variable(name), name, |text| text.parse().ok().filter(|&n| n < bound));
    let [nodes, tasks] = ["SLURM_STEP_NODELIST", "SLURM_STEP_TASKS_PER_NODE"];
    let nodes = read(variable(nodes), nodes, |text| hostlist_parser::parse(text).ok())?;
    let tasks =
        read(variable(tasks), tasks, |text| task_counts(text).filter(|all| all.len() == nodes.len()))?;
    let node = number("SLURM_NODEID", nodes.len())?;
    let rank = tasks[..node].iter().sum::<usize>() + number("SLURM_LOCALID", tasks[node])?;
    let port = match port {
        Some(port) => port,
        None => {
            let [job, step] = ["SLURM_JOB_ID", "SLURM_STEP_ID"].map(|name| number(name, usize::MAX));
            PORTS.start + (job?.wrapping_mul(31).wrapping_add(step?) % PORTS.len()) as u16
        }
    };
    let names = nodes.iter().zip(tasks).flat_map(|(name, count)| std::iter::repeat_n(name, count));
    let ports = [port].into_iter().chain(std::iter::repeat(0));
    Ok((names.zip(ports).map(|(name, port)| format!("{name}:{port}")).collect(), rank))
}

/// `2(x3),1` stands for 2, 2, 2 and 1.
fn task_counts(text: &str) -> Option<Vec<usize>> {
    let small = |digits: &str| digits.parse().ok().filter(|&number: &usize| number <= MOST_PROCESSES);
    let mut counts = Vec::new();
    for group in text.split(',') {
        let (count, nodes) =
            group.strip_suffix(')').map_or(Some((group, "1")), |open| open.split_once("(x"))?;
        counts.extend(std::iter::repeat_n(small(count)?, small(nodes)?));
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout_with(changed: &str, value: Option<&str>) -> Result<(Vec<String>, usize), Error> {
        layout(None, |name| {
            let usual = match name {
                _ if name == changed => value,
                "SLURM_STEP_NODELIST" => Some("n[09-10],big"),
                "SLURM_STEP_TASKS_PER_NODE" => Some("2(x2),1"),
                "SLURM_JOB_ID" => Some("10"),
                _ => Some("1"),
            };
            usual.map(String::from)
        })
    }

    #[test]
    fn tasks_are_ranked_node_by_node() {
        let hosts = ["n09:20311", "n09:0", "n10:0", "n10:0", "big:0"].map(String::from);
        assert_eq!(layout_with("", None), Ok((hosts.to_vec(), 3)));
    }

    #[test]
    fn a_bad_environment_is_refused_by_name() {
        for (name, value) in [
            ("SLURM_STEP_NODELIST", None),
            ("SLURM_STEP_NODELIST", Some("n[1-")),
            ("SLURM_STEP_TASKS_PER_NODE", Some("2(x2)")),
            ("SLURM_STEP_TASKS_PER_NODE", Some("2(x99999999999)")),
            ("SLURM_NODEID", Some("3")),
            ("SLURM_LOCALID", Some("2")),
        ] {
            assert!(layout_with(name, value).unwrap_err().to_string().contains(name), "{name}={value:?}");
        }
    }
}
