//! TChecker's format.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ta_fuzz::exercise("model.tck", bytes));
