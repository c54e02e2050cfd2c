//! One line on a terminal that shows how a long search goes.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use tacheck::Stats;

use crate::report::grouped;

/// Quick searches show nothing, so that the line does not flicker.
const QUIET: Duration = Duration::from_millis(500);

pub(crate) struct ProgressLine {
    is_terminal: bool,
    /// How many columns are in use.
    width: usize,
}

impl ProgressLine {
    pub(crate) fn new() -> Self {
        Self { is_terminal: io::stderr().is_terminal(), width: 0 }
    }

    pub(crate) fn show(&mut self, stats: &Stats) {
        if self.is_terminal && stats.elapsed >= QUIET {
            self.draw(&format!(
                "{} s: {} states stored, {} waiting, {} MiB",
                stats.elapsed.as_secs(),
                grouped(stats.stored),
                grouped(stats.waiting),
                grouped(stats.bytes as u64 >> 20),
            ));
        }
    }

    pub(crate) fn clear(&mut self) {
        if self.width > 0 {
            self.draw("");
        }
    }

    fn draw(&mut self, line: &str) {
        let _ = io::stderr().write_all(format!("\r{line:0$}\r", self.width).as_bytes());
        self.width = line.len();
    }
}
