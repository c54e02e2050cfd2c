//! Certificates, reports, the simulator, lints and coverage.

mod certificates;
#[path = "../common/mod.rs"]
mod common;
mod mistakes;
mod mutants;
mod random;
mod simulate;

use std::path::Path;

/// A folder of its own for each test.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

/// The bytes of a file, named from the root of the repository.
fn read(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

fn read_text(path: &str) -> String {
    String::from_utf8(read(path)).unwrap()
}
