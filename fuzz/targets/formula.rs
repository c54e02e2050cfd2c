//! Formulas of the mu-calculus. Each input is read as MCL and in mCRL2's syntax.

#![no_main]

use std::sync::LazyLock;

use tacheck::lts::{Formula, Labels, Lts};

static SYSTEM: LazyLock<Lts> = LazyLock::new(|| {
    let contents = include_bytes!("../../fixtures/lts/machine.aut");
    Lts::read("machine.aut", contents.as_slice(), Labels::default()).expect("the example is well formed")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["formula.mcl", "formula.mcf"] {
        let _ = Formula::parse(name, text).and_then(|formula| formula.check(&*SYSTEM));
    }
});
