//! Who takes part in a run, and where.

use std::fmt;
use std::time::Duration;

use crate::Error;

/// Each process has two threads and a socket for every other one.
pub(crate) const MOST_PROCESSES: usize = 1024;

/// Whoever overhears a handshake can try secrets at leisure, so short ones are refused.
const SHORTEST_SECRET: usize = 16;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// What one process must know to join the others.
#[derive(Clone)]
#[must_use]
pub struct Plan {
    /// By rank, a name or an address, and a port.
    pub(crate) hosts: Vec<(String, u16)>,
    pub(crate) rank: usize,
    pub(crate) secret: Vec<u8>,
    pub(crate) timeout: Duration,
    pub(crate) join_limit: Duration,
    /// Whether rank 0 is known to have been listening, so that a refusal means that it is gone.
    pub(crate) is_child: bool,
}

impl Plan {
    /// The plan of the process `rank` among `hosts`, which are `HOST:PORT` by rank. It listens on its
    /// own entry and nowhere else. Port 0 stands for any free port, except for rank 0.
    ///
    /// All must have the same `secret`, of at least 16 bytes.
    pub fn new(hosts: Vec<String>, rank: usize, secret: &[u8]) -> Result<Self, Error> {
        let hosts = hosts.iter().map(|host| split(host)).collect::<Result<Vec<_>, _>>()?;
        let plan = Self::with_any_port(hosts, rank, secret)?;
        if plan.hosts.len() > 1 && plan.hosts[0].1 == 0 {
            return Err(Error("the first host needs a port other than 0, as the others look for it".into()));
        }
        Ok(plan)
    }

    pub(crate) fn with_any_port(
        hosts: Vec<(String, u16)>,
        rank: usize,
        secret: &[u8],
    ) -> Result<Self, Error> {
        let count = hosts.len();
        let repeated =
            || hosts.iter().enumerate().find(|&(at, host)| host.1 != 0 && hosts[..at].contains(host));
        let flaw = if count > MOST_PROCESSES {
            format!("a run has at most {MOST_PROCESSES} processes")
        } else if rank >= count {
            format!("there is no rank {rank} among {count} hosts, as ranks count from 0")
        } else if secret.len() < SHORTEST_SECRET {
            format!("the secret must have at least {SHORTEST_SECRET} bytes")
        } else if let Some((_, (name, port))) = repeated() {
            format!("{name}:{port} is listed twice")
        } else {
            return Ok(Self {
                hosts,
                rank,
                secret: secret.to_vec(),
                timeout: DEFAULT_TIMEOUT,
                join_limit: Duration::MAX,
                is_child: false,
            });
        };
        Err(Error(flaw))
    }

    /// How long a process may be absent or silent before the run is given up. The default is 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.clamp(Duration::from_millis(100), Duration::from_secs(7 * 24 * 3600));
        self
    }

    /// Gives up sooner than the timeout if the processes have not met by then.
    pub fn join_within(mut self, limit: Duration) -> Self {
        self.join_limit = limit;
        self
    }

    /// The number of this process, from 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How long to wait for a connection.
    pub(crate) fn patience(&self) -> Duration {
        self.timeout.min(self.join_limit)
    }

    /// A fresh random secret, as text.
    pub fn new_secret() -> Result<String, Error> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| Error(format!("cannot make a secret: {error}")))?;
        Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// How errors name a process.
    pub(crate) fn name(&self, rank: usize) -> String {
        match &self.hosts[rank] {
            (host, 0) => format!("rank {rank} ({host})"),
            (host, port) if host.contains(':') => format!("rank {rank} ([{host}]:{port})"),
            (host, port) => format!("rank {rank} ({host}:{port})"),
        }
    }

    pub(crate) fn blame(&self, rank: usize, what: impl fmt::Display) -> Error {
        Error(format!("{} {what}", self.name(rank)))
    }
}

/// Leaves out the secret.
impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("hosts", &self.hosts).field("rank", &self.rank).finish_non_exhaustive()
    }
}

fn split(host: &str) -> Result<(String, u16), Error> {
    host.rsplit_once(':')
        .and_then(|(name, port)| Some((name.trim_matches(['[', ']']).to_owned(), port.parse().ok()?)))
        .filter(|(name, _)| !name.is_empty())
        .ok_or_else(|| Error(format!("expected HOST:PORT, found `{host}`")))
}
