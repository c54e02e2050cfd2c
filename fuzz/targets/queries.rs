//! Query files, put to one model.

#![no_main]

use std::sync::LazyLock;

use tacheck::Model;

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let contents = include_bytes!("../../fixtures/examples/crossing.xml");
    Model::parse("crossing.xml", contents).expect("the example is well formed")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for query in MODEL.parse_queries("queries.q", bytes).into_iter().flatten().take(4) {
        ta_fuzz::answer(&MODEL, query);
    }
});
