//! Random networks get the same answers after an export.
//!
//! `EXPORT_SEEDS=0..20000 cargo test -p ta-export --test random -- --nocapture` is the long run.

mod common;

use std::collections::BTreeMap;
use std::ops::Range;

use ta_certify::oracle::random_case;
use ta_model::{Property, Severity};

fn seeds() -> Range<u64> {
    let text = std::env::var("EXPORT_SEEDS").unwrap_or("0..300".to_owned());
    let ends: Vec<u64> = text.split("..").map(|end| end.parse().expect("a range such as 0..1000")).collect();
    ends[0]..ends[1]
}

#[test]
fn an_exported_network_gets_the_answers_of_the_original() {
    let (mut exported, mut refusals) = (BTreeMap::<&str, usize>::new(), BTreeMap::<String, usize>::new());
    for seed in seeds() {
        let mut case = random_case(seed);
        case.queries.retain(|query| !matches!(query.property, Property::Recurrent(_)));
        let proves = |query: &_| {
            ta_checker::check(&case.network, query, &Default::default()).answer
                == ta_checker::Answer::Satisfied
        };
        match ta_export::to_uppaal_proving(&case.network, &case.queries, &proves) {
            Ok(export) => {
                if let Err(difference) = common::compare(&case.network, &case.queries, &export) {
                    panic!("seed {seed}: {difference}\n{case}\n{}", export.text);
                }
                case.features.iter().chain(&["any"]).for_each(|name| *exported.entry(name).or_default() += 1);
            }
            Err(refusal) => {
                assert_eq!(refusal.severity, Severity::Unsupported);
                *refusals.entry(refusal.message.split([',', '`']).next().unwrap().to_owned()).or_default() +=
                    1;
            }
        }
    }
    println!("exported {exported:#?}\nrefused {refusals:#?}");
    assert!(exported["any"] * 3 >= seeds().count(), "too many networks were refused");
    for feature in ["binary", "broadcast", "multi-party", "priority rules", "levels", "eager", "functions"] {
        assert!(exported.contains_key(feature), "no network with {feature} was exported");
    }
}
