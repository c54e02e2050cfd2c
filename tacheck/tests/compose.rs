//! The compositional engine, as a user runs it.

mod common;

use std::io::{Read, Write};

use common::{report, tacheck};
use serde_json::{Value, json};
use tacheck::{CertificateWriter, Engine, Evidence, Judgement, Model, Options, Verdict};
use tempfile::TempDir;

const WORKERS: &str = "fixtures/compositional/workers.bip";
const METER: &str = "fixtures/compositional/meter.bip";

/// The exit code and the first result of a compositional check for deadlock.
fn compose(model: &str, more: &[&str]) -> (i32, Value) {
    let (code, mut json) = report(&[&[model, "--deadlock", "--engine", "compositional"], more].concat());
    (code, json["results"][0].take())
}

fn write(folder: &TempDir, name: &str, text: impl AsRef<[u8]>) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

/// Clients that take turns at a server, and whatever else `extra` declares and `others` instantiates.
fn queue(clients: usize, extra: &str, others: &str) -> String {
    format!(
        "chan ask, reply; {extra}
         process Client(const int[1, {clients}] id) {{ state Idle, Busy; init Idle;
             trans Idle -> Busy {{ sync ask!; }}, Busy -> Idle {{ sync reply?; }}; }}
         process Server() {{ state Idle, Busy; init Idle;
             trans Idle -> Busy {{ sync ask?; }}, Busy -> Idle {{ sync reply!; }}; }}
         system Client, Server{others};"
    )
}

#[test]
fn every_method_confirms_the_deadlock_of_the_philosophers() {
    for method in ["refine", "enum", "pm", "fp", "ipm", "ifp"] {
        let (code, result) = compose("fixtures/bip/philosophers.bip", &["--method", method]);
        assert_eq!((code, &result["compositional"]["method"]), (1, &json!(method)));
        assert!(!result["trace"]["steps"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_timed_deadlock_is_confirmed_and_liveness_is_unsupported() {
    let (code, json) = report(&[
        "fixtures/examples/handshake.xml",
        "--deadlock",
        "-q",
        "A<> Client.Done",
        "--engine",
        "compositional",
    ]);
    assert_eq!(
        (code, &json["results"][0]["verdict"], &json["results"][1]["verdict"]),
        (3, &json!("violated"), &json!("unsupported"))
    );
}

#[test]
fn history_clocks_prove_the_workers_but_not_lazier_ones() {
    let (code, result) = compose(WORKERS, &["--invariants"]);
    assert_eq!((code, &result["compositional"]["covers_faults"]), (0, &json!(true)), "{result}");
    assert!(result["compositional"]["invariants"].to_string().contains("since(controller.take)"), "{result}");

    let (folder, text) = (TempDir::new().unwrap(), include_str!("../../fixtures/compositional/workers.bip"));
    assert_eq!(compose(&write(&folder, "m.bip", text.replace("y >= 8", "y >= 9")), &[]).0, 1);
}

#[test]
fn candidates_are_listed_until_an_assumption_rules_them_out() {
    let (code, result) = compose(METER, &["--root", "Meter"]);
    assert_eq!(code, 3);
    assert!(
        result["compositional"]["candidates"][0][1]
            .as_str()
            .unwrap()
            .starts_with("display.Loaded (display.value")
    );

    for (arguments, assumption) in [
        (&[METER, "--root", "Meter", "--assume", "display.value >= 1"][..], "display.value >= 1"),
        (&["fixtures/compositional/meter.toml"], "Display: this.value > 0"),
    ] {
        let (code, json) = report(&[arguments, &["--deadlock"]].concat());
        assert_eq!(
            (code, &json["results"][0]["compositional"]["assumptions"]),
            (0, &json!([assumption])),
            "{json}"
        );
    }
}

#[test]
fn bad_projects_and_increments_are_errors_with_a_place() {
    let folder = TempDir::new().unwrap();
    let projects = [("format = 2\nmodel = 'm.bip'", 1), ("format = 1\nmodel = 'm.bip'\nroots = 'x'", 3)];
    for (text, line) in projects {
        let (code, json) = report(&[&write(&folder, "p.toml", text), "--deadlock"]);
        assert_eq!((code, &json["diagnostics"][0]["line"]), (2, &json!(line)), "{json}");
    }
    for text in ["w1\ncontroller w3", "w1\nw2 w1"] {
        let (code, json) = report(&[WORKERS, "--deadlock", "--increments", &write(&folder, "i", text)]);
        assert_eq!((code, &json["diagnostics"][0]["line"]), (2, &json!(2)), "{json}");
    }
    assert_eq!(report(&[WORKERS, "--deadlock", "--engine", "zones", "--method", "pm"]).0, 2);
    assert_eq!(report(&[WORKERS, "--deadlock", "--assume", "w9.Resting"]).0, 2);
}

#[test]
fn any_invariant_can_be_proved_and_its_reasons_printed() {
    let folder = TempDir::new().unwrap();
    let model = write(&folder, "m.xta", queue(3, "", ""));
    let exclusion =
        "A[] forall (i : int[1,3]) forall (j : int[1,3]) Client(i).Busy && Client(j).Busy imply i == j";
    let output = tacheck(&[&model, "-q", exclusion, "--invariants"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && text.contains("Client(1).Busy + Client(2).Busy + Client(3).Busy"),
        "{text}"
    );
}

#[test]
fn a_proof_says_when_faults_remain_possible() {
    let counter = "process Counter() { int[0, 30000] n; state On; init On; trans On -> On { assign n++; }; }";
    let model = Model::parse("m.xta", queue(2, counter, ", Counter")).unwrap();
    let query = model.query("A[] not deadlock").unwrap();
    let outcome = model.check(&query, &Options::new().engine(Engine::Compositional));
    assert_eq!(
        (outcome.verdict, outcome.composition.unwrap().covers_faults),
        (Verdict::Satisfied, Some(false))
    );
    assert!(outcome.diagnostics[0].message.contains("does not cover run-time faults"));
}

#[test]
fn auto_explores_a_small_model_and_proves_a_vast_one() {
    let is_composed = |toggles: usize| {
        let toggle = format!(
            "process Toggle(const int[1, {toggles}] id) {{ state A, B; init A; trans A -> B {{ }}, B -> A {{ }}; }}"
        );
        let model = Model::parse("m.xta", queue(2, &toggle, ", Toggle")).unwrap();
        let query = model.query(
            "A[] not (Client(1).Busy && Client(2).Busy) && forall (i : int[1,1]) Toggle(i).A + Toggle(i).B",
        );
        let outcome = model.check(&query.unwrap(), &Options::new());
        assert_eq!(outcome.verdict, Verdict::Satisfied);
        outcome.composition.is_some()
    };
    assert_eq!([1, 500].map(is_composed), [false, true]);
}

#[test]
fn a_certificate_needs_all_its_kinds_of_invariants_and_the_right_model() {
    let text = include_str!("../../fixtures/compositional/workers.bip");
    let (model, options) =
        (Model::parse("m.bip", text).unwrap(), Options::new().engine(Engine::Compositional));
    let query = model.query("A[] not deadlock").unwrap();
    let mut writer = CertificateWriter::new(&model, Vec::new()).unwrap();
    let evidence = writer.add(&query, &model.check(&query, &options), &options).unwrap();
    assert!(matches!(evidence, Evidence::Invariants { covers_faults: true, .. }));
    let mut lines = String::new();
    flate2::read::GzDecoder::new(&writer.finish().unwrap()[..]).read_to_string(&mut lines).unwrap();

    let is_accepted = |model: &Model, lines: &str| {
        let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        file.write_all(lines.as_bytes()).unwrap();
        model.certify(&file.finish().unwrap()[..], &options).unwrap()[0].judgement == Judgement::Accepted
    };
    assert!(is_accepted(&model, &lines));
    assert!(!is_accepted(&Model::parse("m.bip", text.replace("y >= 8", "y >= 9")).unwrap(), &lines));
    for keyword in ["linear", "zone", "cycle"] {
        let rest: String = lines.split_inclusive('\n').filter(|line| !line.starts_with(keyword)).collect();
        assert!(rest != lines && !is_accepted(&model, &rest), "{keyword}");
    }
    for lie in ["trap 0", "trap", "linear 1 1", "linear 99 1", "cycle 1-0<=3 0-1<=-3", "cycle 1-0<0", "cycle"]
    {
        assert!(!is_accepted(&model, &format!("{lines}{lie}\n")), "{lie}");
    }
}

#[test]
fn the_certificate_of_version_1_is_still_accepted() {
    assert_eq!(report(&["certify", WORKERS, "fixtures/compositional/workers-v1.cert"]).0, 0);
}

#[test]
fn an_exported_bip_model_gets_the_same_verdicts_when_read_back() {
    let (folder, table) = (TempDir::new().unwrap(), include_str!("../../fixtures/expected.tsv"));
    let output = folder.path().join("out.xml").display().to_string();
    let mut compared = 0;
    for row in table.lines().filter(|row| row.contains(".bip") && !row.ends_with("reject")) {
        let [model, option, question, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let model = format!("fixtures/{model}");
        // The export keeps the count of meals, so its whole state space has no end.
        let is_endless =
            model.ends_with("philosophers.bip") && row.ends_with("true") && question.starts_with("A[]");
        if !is_endless
            && report(&["export", &model, "--to", "uppaal", "-o", &output, option, question]).0 == 0
        {
            let answer = |(code, json): (i32, Value)| (code, json["results"][0]["bounds"].clone());
            assert_eq!(answer(report(&[&output])), answer(report(&[&model, option, question])), "{row}");
            compared += 1;
        }
    }
    assert!(compared >= 15, "only {compared} questions were exported");
}

#[test]
fn the_root_reaches_a_comparison() {
    let folder = TempDir::new().unwrap();
    let queries = write(&folder, "m.q", "E<> display.Loaded\n");
    let log = write(&folder, "m.log", "Verifying formula 1 at m.q:1\n -- Formula is satisfied.\n");
    let (code, json) = report(&["compare", METER, &queries, "--root", "Meter", "--log", &log]);
    assert_eq!(code, 0, "{json}");
}

#[test]
fn a_loop_that_cannot_be_followed_may_stand_under_an_open_premise() {
    let text = "clock x; int[0,1] on; int[0,9] n;
        int count() { int i = 0; while (i < n) i++; return i; }
        process Set() { state A; init A; trans A -> A { select k : int[0,9]; assign n = k, on = 1 - on; }; }
        process Wait() { state A { on == 1 imply x <= count() }; init A; }
        system Set, Wait;";
    let folder = tempfile::tempdir().unwrap();
    let (code, json) =
        report(&[&write(&folder, "m.xta", text), "-q", "A[] n <= 9", "--engine", "compositional"]);
    assert_eq!(code, 0, "{json}");
}
