//! UPPAAL's `.xta` and `.ta` text.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ta_fuzz::exercise("model.xta", bytes));
