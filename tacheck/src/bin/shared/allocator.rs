//! What happens when the system refuses memory.
//!
//! Rust would abort with a backtrace. Here the thread that was refused stands still, so that a supervisor
//! can call the open queries inconclusive and end the process. If none does, the process ends with a message.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, thread};

pub(crate) struct Allocator {
    has_failed: AtomicBool,
    patience: Duration,
    exit_code: i32,
}

impl Allocator {
    /// After a refusal it waits for `patience`, and then exits with `exit_code`.
    pub(crate) const fn new(patience: Duration, exit_code: i32) -> Self {
        Self { has_failed: AtomicBool::new(false), patience, exit_code }
    }

    #[allow(dead_code, reason = "tacheck-verifyta has no supervisor")]
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    fn granted(&self, block: *mut u8) -> *mut u8 {
        if block.is_null() { self.give_up() } else { block }
    }

    /// Allocates nothing.
    #[cold]
    fn give_up(&self) -> ! {
        self.has_failed.store(true, Ordering::Relaxed);
        thread::sleep(self.patience);
        let _ = io::stderr().write_all(b"error: the system has no more memory to give\n");
        process::exit(self.exit_code)
    }
}

// SAFETY: each method hands its arguments to `System`, and returns what that gives or does not return.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
