//! Certificates. The input is the text, since a mutated gzip stream would only fail its checksum.

#![no_main]

use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzEncoder;
use tacheck::{Judgement, Model, Options, Verdict};

static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
    [
        Model::parse("pump.xta", include_bytes!("../../fixtures/certificates/pump.xta")),
        Model::parse("workers.bip", include_bytes!("../../fixtures/compositional/workers.bip")),
    ]
    .map(|model| model.expect("the examples are well formed"))
});

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for model in &*MODELS {
        let claims = model.certify(GzEncoder::new(text, Compression::none()), &ta_fuzz::hurried());
        for claim in claims.into_iter().flatten().filter(|claim| claim.judgement == Judgement::Accepted) {
            let Ok(query) = model.query(&claim.query) else { continue };
            let options: Options = ta_fuzz::hurried().non_zeno(claim.non_zeno);
            let verdicts = (claim.verdict, model.check(&query, &options).verdict);
            let contradict = matches!(
                verdicts,
                (Verdict::Satisfied, Verdict::Violated) | (Verdict::Violated, Verdict::Satisfied)
            );
            assert!(!contradict, "the search contradicts the accepted claim about {}", claim.query);
        }
    }
});
