//! What the processes of a run must agree on.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};

/// Digests of everything that the work depends on, such as the model, the query and the options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Terms(pub(crate) Digests);

/// Each term by its name, as it travels.
pub(crate) type Digests = Vec<(String, [u8; 32])>;

impl Terms {
    /// No terms yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a term. If its `value` differs, the error says that a process "does not agree on `name`".
    pub fn with(mut self, name: &str, value: impl Hash) -> Self {
        let mut digest = Digester(Sha256::new());
        value.hash(&mut digest);
        self.0.push((name.to_owned(), digest.0.finalize().into()));
        self
    }

    /// The name of the first term that differs.
    pub(crate) fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let at = (0..self.0.len().max(other.0.len())).find(|&at| self.0.get(at) != other.0.get(at))?;
        self.0.get(at).or(other.0.get(at)).map(|(name, _)| name.as_str())
    }
}

struct Digester(Sha256);

impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |last, &byte| last << 8 | u64::from(byte))
    }
}
