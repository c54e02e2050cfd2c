//! `.aut` files, as systems and as test purposes.

#![no_main]

use tacheck::lts::{Labels, Lts, Purpose};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(system) = Lts::read("system.aut", bytes, Labels::default()) {
        let mut written = Vec::new();
        system.write(&mut written).expect("memory takes every write");
        let again = Lts::read("again.aut", written.as_slice(), Labels::default());
        assert_eq!(again.expect("we read what we write").transitions().count(), system.transitions().count());
    }
    let _ = Purpose::parse("purpose.aut", &String::from_utf8_lossy(bytes));
});
