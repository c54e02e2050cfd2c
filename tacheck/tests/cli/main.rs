//! The command line: exit codes and what is printed.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod limits;
mod manual;

use std::fs;

use common::{report, tacheck};
use serde_json::{Value, json};
use tempfile::TempDir;

const HANDSHAKE: &str = "fixtures/examples/handshake.xml";

const TCK: &str = "system:s\nevent:go\nclock:1:x\nint:1:0:2:0:n\nprocess:P\n\
                   location:P:a{initial:}\nlocation:P:b{labels:goal}\n\
                   edge:P:a:b:go{provided:0<x<1 : do:n=2}";

const XTA: &str = "clock x;\nprocess P() { state a, b; init a; trans a -> b { guard x > 1; }; }\nsystem P;";

/// A file that is removed with the folder.
fn file(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

/// The exit code, then standard output and standard error together.
fn text(arguments: &[&str]) -> (i32, String) {
    let output = tacheck(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn assert_says(arguments: &[&str], code: i32, phrases: &[&str]) {
    let (got, text) = text(arguments);
    assert_eq!(got, code, "{text}");
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
    }
}

fn verdicts(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|result| result["verdict"].as_str().unwrap()).collect()
}

#[test]
fn bad_usage_exits_with_2() {
    for flags in [["--time-limit", "soon"], ["--memory-limit", "lots"], ["--threads", "0"], ["--trace", "x"]]
    {
        assert_says(&[HANDSHAKE, flags[0], flags[1]], 2, &[flags[0]]);
    }
    assert_says(&["--deadlock", "lint", HANDSHAKE], 2, &["takes no questions"]);
    let (_folder, model) = file("m.tck", TCK);
    assert_says(&[&model], 2, &["nothing to check", "--deadlock"]);
    assert_says(&[&model, "--reach", "gaol"], 2, &["no location has the label `gaol`", "`goal`"]);
}

#[test]
fn a_broken_saved_query_is_only_a_warning_for_lint() {
    let handshake = fs::read_to_string(format!("../{HANDSHAKE}")).unwrap();
    let (_folder, model) = file("m.xml", handshake.replace("Client.Done", "Client.Gone"));
    assert_says(&["lint", &model], 0, &["warning", "Gone", "is well formed: 2 processes"]);
}

#[test]
fn a_deadlock_is_shown_and_explained() {
    let phrases =
        ["violated", "Idle -> Waiting", "request!", "wait 5", "retries := 1", "reply! has no partner"];
    assert_says(&[HANDSHAKE, "--deadlock"], 1, &phrases);
    let (code, report) = report(&[HANDSHAKE, "--deadlock", "--trace", "none"]);
    assert_eq!((code, report["results"][0].get("trace")), (1, None));
}

#[test]
fn every_query_runs_and_the_largest_exit_code_wins() {
    for (other, code, expected) in [
        ("E<> true", 1, &["violated", "satisfied", "satisfied"][..]),
        ("E<> Nobody.Home", 2, &["violated", "satisfied"]),
        ("Pr[<=10](<> Client.Done)", 3, &["violated", "unsupported", "satisfied"]),
        ("E<> 1 / retries > 5", 4, &["violated", "error", "satisfied"]),
    ] {
        let (got, report) = report(&[HANDSHAKE, "--deadlock", "-q", other, "-q", "E<> Client.Done"]);
        assert_eq!((got, verdicts(&report)), (code, expected.to_vec()), "{other}");
    }
}

#[test]
fn a_fault_is_quoted_after_the_trace_that_leads_to_it() {
    let (_folder, model) = file("m.tck", TCK.replace("n=2", "n=3"));
    assert_says(&[&model, "--reach", "goal"], 4, &["outside its range [0,2]", "a -> b", "do:n=3}", "^^^"]);
}

#[test]
fn without_an_initial_state_tchecker_models_are_empty_and_others_wrong() {
    let (_folder, model) = file("m.tck", TCK.replace("initial:", "initial: : invariant: n==1"));
    assert_says(&[&model, "--reach", "goal"], 1, &["warning", "no initial state", "n == 1"]);
    assert_says(&[&model, "--deadlock"], 0, &["warning", "no initial state"]);
    let (_folder, model) = file("m.xta", XTA.replace("state a", "state a { x < 0 }"));
    assert_says(&[&model, "--deadlock"], 4, &["no initial state", "x < 0"]);
}

#[test]
fn a_loop_is_marked_and_one_that_takes_no_time_is_pointed_out() {
    let looping = |attribute: &str| {
        file(
            "m.tck",
            format!(
                "{TCK}
location:P:c{{labels:again : {attribute}}}
edge:P:b:c:go
edge:P:c:c:go"
            ),
        )
    };
    let (_folder, model) = looping("urgent:");
    assert_says(
        &[&model, "--cycle", "again"],
        0,
        &["the loop starts here", "for ever", "takes no time", "--non-zeno"],
    );
    assert_says(&[&model, "--cycle", "again", "--non-zeno"], 1, &["violated"]);
    let (_folder, model) = looping("invariant: x<=2");
    assert_says(&[&model, "--cycle", "again"], 0, &["--non-zeno"]);
}

#[test]
fn bounds_are_printed_for_people_and_as_json() {
    let (_folder, model) = file("m.tck", TCK);
    for (query, shown, bounds) in [
        ("sup: n, x", "  sup:\n  n <= 2\n  x is unbounded\n", json!(["<=2", "unbounded"])),
        ("inf{P.b}: x", "  inf:\n  x > 0\n", json!([">0"])),
        ("bounds: n", "n in [0,0] [2,2]", json!(["[0,0] [2,2]"])),
        ("sup{n == 1}: x", "x has no value", json!(["none"])),
    ] {
        assert_says(&[&model, "-q", query], 0, &[shown]);
        assert_eq!(report(&[&model, "-q", query]).1["results"][0]["bounds"], bounds);
    }
}
