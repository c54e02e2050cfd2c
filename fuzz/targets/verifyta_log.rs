//! The output of verifyta, as `tacheck compare` reads it. The reader is part of the command, so it is included here.

#![no_main]
#![allow(dead_code)]

#[path = "../../tacheck/src/bin/tacheck/commands/compare/log.rs"]
mod log;
#[path = "../../tacheck/src/bin/tacheck/commands/compare/reference.rs"]
mod reference;

use std::sync::LazyLock;

use reference::{Claim, Origin, Reference};
use tacheck::model::{Diagnostic, Severity};
use tacheck::{Model, WrittenQuery};

static QUERIES: LazyLock<Vec<WrittenQuery>> = LazyLock::new(|| {
    let model = Model::parse("crossing.xml", include_bytes!("../../fixtures/examples/crossing.xml"));
    model.and_then(|model| model.written_queries(None)).expect("the example is well formed")
});

fn error(message: String) -> Diagnostic {
    Diagnostic::new(Severity::Error, message)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for are_from_query_file in [false, true] {
        let _ = log::references(bytes, Origin::Log, &QUERIES, are_from_query_file);
    }
});
