//! UPPAAL's XML, with the declarations, labels and queries in it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ta_fuzz::exercise("model.xml", bytes));
