//! Making connections. A process calls those of lower rank, and is called by the others.

use std::io::{self, ErrorKind};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::handshake::{self, Hello, Purpose, Refusal};
use super::watch::{Watch, detach};
use crate::Error;
use crate::plan::MOST_PROCESSES;

/// How long a caller that has proved nothing may stay silent.
const PATIENCE: Duration = Duration::from_secs(10);
/// How often a closed door is tried again, and an open one looked at.
const RETRY: Duration = Duration::from_millis(50);
const POLL: Duration = Duration::from_millis(2);

/// Listens on this process's own address. Returns the port.
pub(super) fn open(watch: &Arc<Watch>) -> Result<u16, Error> {
    let (plan, watch) = (&watch.plan, Arc::clone(watch));
    let (host, port) = &plan.hosts[plan.rank];
    let listen = || {
        let listener = TcpListener::bind((host.as_str(), *port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        detach(move || keep(&watch, &listener)).map(|()| port)
    };
    listen().map_err(|error| plan.blame(plan.rank, format!("cannot listen: {error}")))
}

/// Each caller gets a thread, so that a silent one holds nobody up.
fn keep(watch: &Arc<Watch>, listener: &TcpListener) {
    let pending = Arc::new(());
    while !watch.state().is_door_closed {
        match listener.accept() {
            Ok((stream, _)) if Arc::strong_count(&pending) <= MOST_PROCESSES => {
                let (watch, token) = (Arc::clone(watch), Arc::clone(&pending));
                // Without a thread the connection is dropped, and a real peer calls again.
                let _ = detach(move || {
                    admit(&watch, stream);
                    drop(token);
                });
            }
            Ok(_) => {}
            Err(_) => thread::sleep(POLL),
        }
    }
}

fn admit(watch: &Arc<Watch>, mut stream: TcpStream) {
    let plan = &watch.plan;
    let callers = plan.rank + 1..plan.hosts.len();
    let ready = prepare(&stream, PATIENCE.min(plan.timeout)).map_err(Refusal::Stray);
    match ready.and_then(|()| handshake::answer(plan, &mut stream)) {
        Ok(Hello { rank, purpose: Purpose::Control, .. }) if plan.rank == 0 && callers.contains(&rank) => {
            watch.adopt(rank, stream);
        }
        Ok(Hello { rank, purpose: Purpose::Data, .. }) if callers.contains(&rank) => {
            watch.update(|state| _ = state.members[rank].data.get_or_insert(stream));
        }
        // Neither may end a run whose real member is about to call, so they only explain an absence.
        Err(Refusal::Secret(rank)) if callers.contains(&rank) => {
            excuse(watch, rank, "has another secret".into())
        }
        Err(Refusal::Mismatch(rank, how)) if callers.contains(&rank) => excuse(watch, rank, how),
        _ => {}
    }
}

fn excuse(watch: &Watch, rank: usize, how: String) {
    watch.update(|state| state.members[rank].excuse = Some(how));
}

/// Calls `rank` at `port` until it answers or the time is up.
pub(super) fn call(watch: &Watch, rank: usize, port: u16, purpose: Purpose) -> Result<TcpStream, Error> {
    let plan = &watch.plan;
    let deadline = Instant::now() + plan.patience();
    loop {
        watch.check()?;
        let left = deadline.saturating_duration_since(Instant::now()).max(RETRY);
        let attempt = connect(&plan.hosts[rank].0, port, left)
            .map_err(Refusal::Stray)
            .and_then(|mut stream| handshake::call(plan, &mut stream, rank, purpose).map(|()| stream));
        let failure = match attempt {
            Ok(stream) => return Ok(stream),
            Err(Refusal::Secret(_)) => "has another secret".to_owned(),
            Err(Refusal::Mismatch(_, how)) => how,
            Err(Refusal::Stray(error)) if plan.is_child && error.kind() == ErrorKind::ConnectionRefused => {
                "is gone".to_owned()
            }
            Err(Refusal::Stray(error)) if deadline <= Instant::now() => {
                format!("did not answer within {:?}: {error}", plan.patience())
            }
            Err(Refusal::Stray(_)) => {
                thread::sleep(RETRY);
                continue;
            }
        };
        return Err(plan.blame(rank, failure));
    }
}

fn connect(host: &str, port: u16, timeout: Duration) -> io::Result<TcpStream> {
    let mut attempt = Err(ErrorKind::AddrNotAvailable.into());
    for address in (host, port).to_socket_addrs()? {
        attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, timeout));
    }
    attempt.and_then(|stream| prepare(&stream, timeout).map(|()| stream))
}

fn prepare(stream: &TcpStream, timeout: Duration) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(timeout))
}
