//! Both ends of a new connection prove that they know the secret, without showing it.
//!
//! Each sends a [`Hello`] with a fresh random number. The caller then sends an HMAC-SHA256 of both
//! hellos and its role, and only if that is right does the callee send its own. Everything has a fixed
//! size, so a stranger cannot make us allocate.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Plan, wire};

const MAGIC: &[u8] = b"tacheck\0";
const HELLO_BYTES: usize = 128;
type Proof = [u8; 32];

/// Rises with every change to what is sent. States travel as words of the machine, so those count too.
const PROTOCOL: u32 = 1;

/// What a connection is for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    /// To watch each other. Every process has one to rank 0.
    Control,
    /// For timely. Every process has one to each other.
    Data,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    version: String,
    count: usize,
    pub(super) rank: usize,
    pub(super) purpose: Purpose,
    nonce: [u8; 32],
}

/// Why a connection was dropped.
pub(super) enum Refusal {
    /// It broke, fell silent, or was not made by tacheck.
    Stray(io::Error),
    /// The other end, which claims this rank, has another secret.
    Secret(usize),
    /// The other end knows the secret and has this rank, but does not fit this run.
    Mismatch(usize, String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Stray(error)
    }
}

#[derive(Clone, Copy)]
enum Role {
    Caller,
    Callee,
}

pub(super) fn call(
    plan: &Plan,
    stream: &mut TcpStream,
    callee: usize,
    purpose: Purpose,
) -> Result<(), Refusal> {
    let own = hello(plan, purpose)?;
    stream.write_all(&own)?;
    let (bytes, other) = read_hello(stream)?;
    let mac = |role| mac(plan, role, &own, &bytes);
    stream.write_all(&mac(Role::Caller).finalize().into_bytes())?;
    mac(Role::Callee).verify_slice(&read_proof(stream)?).map_err(|_| Refusal::Secret(callee))?;
    let misplaced = (other.rank != callee).then(|| format!("says that it is rank {}", other.rank));
    misfit(plan, &other).or(misplaced).map_or(Ok(()), |how| Err(Refusal::Mismatch(callee, how)))
}

pub(super) fn answer(plan: &Plan, stream: &mut TcpStream) -> Result<Hello, Refusal> {
    let (bytes, other) = read_hello(stream)?;
    let own = hello(plan, other.purpose)?;
    stream.write_all(&own)?;
    let mac = |role| mac(plan, role, &bytes, &own);
    if mac(Role::Caller).verify_slice(&read_proof(stream)?).is_err() {
        // A blank proof tells the caller what is wrong, and nothing about the secret.
        stream.write_all(&Proof::default())?;
        return Err(Refusal::Secret(other.rank));
    }
    stream.write_all(&mac(Role::Callee).finalize().into_bytes())?;
    match misfit(plan, &other) {
        Some(how) => Err(Refusal::Mismatch(other.rank, how)),
        None => Ok(other),
    }
}

fn version() -> String {
    let order = if cfg!(target_endian = "big") { "big" } else { "little" };
    format!("{}, protocol {PROTOCOL}, {} bits, {order}-endian", env!("CARGO_PKG_VERSION"), usize::BITS)
}

fn misfit(plan: &Plan, other: &Hello) -> Option<String> {
    if other.version != version() {
        return Some(format!("runs version {}, and not {}", other.version, version()));
    }
    let count = plan.hosts.len();
    (other.count != count).then(|| format!("expects {} processes, and not {count}", other.count))
}

fn hello(plan: &Plan, purpose: Purpose) -> io::Result<Vec<u8>> {
    let mut nonce = [0; 32];
    getrandom::fill(&mut nonce).map_err(|error| io::Error::other(error.to_string()))?;
    let mut bytes = MAGIC.to_vec();
    wire::put(
        &Hello { version: version(), count: plan.hosts.len(), rank: plan.rank, purpose, nonce },
        &mut bytes,
    );
    debug_assert!(bytes.len() <= HELLO_BYTES);
    bytes.resize(HELLO_BYTES, 0);
    Ok(bytes)
}

fn read_hello(stream: &mut TcpStream) -> io::Result<([u8; HELLO_BYTES], Hello)> {
    let mut bytes = [0; HELLO_BYTES];
    stream.read_exact(&mut bytes)?;
    let hello = bytes.strip_prefix(MAGIC).and_then(|rest| postcard::from_bytes(rest).ok());
    Ok((bytes, hello.ok_or_else(|| io::Error::other("what listens there is not tacheck"))?))
}

fn read_proof(stream: &mut TcpStream) -> io::Result<Proof> {
    let mut proof = Proof::default();
    stream.read_exact(&mut proof).map(|()| proof)
}

fn mac(plan: &Plan, role: Role, caller: &[u8], callee: &[u8]) -> Hmac<Sha256> {
    let mac = Hmac::<Sha256>::new_from_slice(&plan.secret).expect("HMAC takes keys of any length");
    mac.chain_update([role as u8]).chain_update(caller).chain_update(callee)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_version_or_size_does_not_fit() {
        let plan = Plan::new(vec!["127.0.0.1:0".into()], 0, &[7; 16]).unwrap();
        let hello =
            |version, count| Hello { version, count, rank: 0, purpose: Purpose::Data, nonce: [0; 32] };
        assert_eq!(misfit(&plan, &hello(version(), 1)), None);
        assert!(misfit(&plan, &hello("0.0.1".into(), 1)).unwrap().starts_with("runs version 0.0.1, and not"));
        assert_eq!(misfit(&plan, &hello(version(), 3)).unwrap(), "expects 3 processes, and not 1");
    }
}
