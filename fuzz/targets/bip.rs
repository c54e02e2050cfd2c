//! The three dialects of BIP.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ta_fuzz::exercise("model.bip", bytes));
