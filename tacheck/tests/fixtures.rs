//! Every row of `fixtures/expected.tsv` gets its answer.

mod common;
#[path = "fixtures/reductions.rs"]
mod reductions;

fn answer(model: &str, option: &str, question: &str) -> String {
    let (code, report) = common::report(&[&format!("fixtures/{model}"), option, question]);
    let result = &report["results"][0];
    match code {
        0 => result["bounds"][0].as_str().unwrap_or("true").to_owned(),
        1 => "false".to_owned(),
        2 => "reject".to_owned(),
        4 => "error".to_owned(),
        _ => format!("no answer: {}", result["reason"]),
    }
}

#[test]
fn every_fixture_gets_its_expected_answer() {
    let table = std::fs::read_to_string("../fixtures/expected.tsv").unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    let wrong = rows.iter().filter_map(|row| {
        let got = answer(row[0], row[1], row[2]);
        (got != row[3]).then(|| format!("{}, but got {got}", row.join("  ")))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
