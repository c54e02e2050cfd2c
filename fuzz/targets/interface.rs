//! `.io` files, and the patterns over labels that they and the options for hiding hold.

#![no_main]

use tacheck::lts::{Interface, Pattern};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Interface::parse("system.io", text);
    if let Some((pattern, label)) = text.trim_end().rsplit_once('\n') {
        let _ = Pattern::new(pattern).and_then(|pattern| pattern.matches(label));
    }
});
