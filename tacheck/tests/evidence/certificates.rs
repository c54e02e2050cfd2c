//! `--certificate` and `tacheck certify`, on files that are whole, tampered with or damaged.

use std::io::{Read, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::common::report;
use crate::{Scratch, read, read_text};

/// P leaves A after 2 to 4 and comes back 1 later, which is too soon for it to be late.
const RELAY: &str = "
clock x, y;
process P() { state A { x <= 4 }, B { y <= 1 }, Late; init A;
  trans A -> B { guard x >= 2; assign y = 0; }, B -> A { guard y == 1; assign x = 0; }, B -> Late { guard x > 5; }; }
system P;";

/// The loop can be taken again and again, but each lap uses up some of the time that there is.
const SHRINKING: &str = "
clock x, y;
process P() { state A { x <= 1000 }; init A; trans A -> A { guard y >= 1; assign y = 0; }; }
system P;";

struct Bench {
    scratch: Scratch,
    model: String,
}

impl Bench {
    fn new(model: &str) -> Self {
        let scratch = Scratch::new();
        Self { model: scratch.write("model.xta", model), scratch }
    }

    /// The text of the certificate of a check.
    fn evidence(&self, arguments: &[&str]) -> String {
        let (file, mut text) = (self.scratch.path("written"), String::new());
        report(&[&[&self.model, "--certificate", &file], arguments].concat());
        GzDecoder::new(read(&file).as_slice()).read_to_string(&mut text).unwrap();
        text
    }

    /// The exit code, and the first reason or error if there is one.
    fn certify(&self, text: &str) -> (i32, String) {
        let mut file = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        file.write_all(text.as_bytes()).unwrap();
        self.certify_bytes(&file.finish().unwrap())
    }

    fn certify_bytes(&self, file: &[u8]) -> (i32, String) {
        let (code, json) = report(&["certify", &self.model, &self.scratch.write("given", file)]);
        let said = [&json["claims"][0]["reason"], &json["diagnostics"][0]["message"]];
        (code, said.into_iter().find_map(Value::as_str).unwrap_or_default().to_owned())
    }

    #[track_caller]
    fn refuses(&self, text: &str, reason: &str) {
        let (code, said) = self.certify(text);
        assert!(code == 1 && said.contains(reason), "{code}: {said}\n{text}");
    }
}

#[track_caller]
fn changed(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from} in {text}");
    text.replacen(from, to, 1)
}

#[test]
fn a_proof_with_any_zone_removed_is_refused() {
    let bench = Bench::new(RELAY);
    for query in ["A[] not P.Late", "A[] not deadlock", "P.A --> P.B"] {
        let text = bench.evidence(&["-q", query]);
        assert_eq!(bench.certify(&text).0, 0);
        let zones: Vec<_> = text.match_indices("\nr").map(|(start, _)| start).collect();
        assert!(zones.len() >= 2);
        for start in zones {
            let end = start + 1 + text[start + 1..].find('\n').unwrap();
            bench.refuses(&[&text[..start], &text[end..]].concat(), "the proof");
        }
    }
}

#[test]
fn a_proof_with_a_zone_shrunk_or_grown_is_refused() {
    let bench = Bench::new(RELAY);
    let text = bench.evidence(&["-q", "A[] not P.Late"]);
    bench.refuses(&changed(&text, "1-0<=4", "1-0<4"), "at the start, the proof lacks clock values of (P.A)");
    bench.refuses(
        &changed(&text, "1-2<=4", "1-2<=3"),
        "after P.A -> B, the proof lacks clock values of (P.B)",
    );
    bench.refuses(&changed(&text, "1-2<=4", "1-2<=5"), "after P.B -> Late, the proof lacks");
    let with_late = format!("{}zone\nstate 2\nreached 2\n", changed(&text, "1-2<=4", "1-2<=5"));
    bench.refuses(&with_late, "in (P.Late), the proof holds a state that it must avoid");
}

#[test]
fn a_trace_with_a_delay_or_its_verdict_changed_is_refused() {
    let bench = Bench::new(RELAY);
    let text = bench.evidence(&["-q", "E<> P.B"]);
    assert_eq!(bench.certify(&text).0, 0);
    bench.refuses(&changed(&text, "step 2", "step 19/10"), "x >= 2 is false");
    bench.refuses(&changed(&text, "step 2", "step 5"), "too long");
    bench.refuses(&changed(&text, "satisfied", "violated"), "cannot show the verdict violated");
    bench.refuses(&changed(&text, "satisfied", "error"), "cannot show the verdict error");
}

#[test]
fn a_proof_is_refused_for_a_model_in_which_the_property_fails_and_accepted_for_one_that_it_fits() {
    let text = Bench::new(RELAY).evidence(&["-q", "A[] not P.Late"]);
    Bench::new(&changed(RELAY, "x > 5", "x >= 5")).refuses(&text, "after P.B -> Late");
    Bench::new(
        &changed(RELAY, "y = 0", "y = 1 / (2 - 2 * f())").replace("clock", "int f() { return 1; } clock"),
    )
    .refuses(&text, "divided by 0");
    Bench::new(&changed(RELAY, "clock", "int n; clock"))
        .refuses(&text, "a state that this model cannot have");
    Bench::new(&changed(RELAY, "x <= 4", "x < 0")).refuses(&text, "no initial state");
    assert_eq!(Bench::new(&changed(RELAY, "x > 5", "x > 6")).certify(&text).0, 0);
}

#[test]
fn a_ranking_must_fall_and_its_paths_must_not_end() {
    let bench = Bench::new(RELAY);
    let all = "tacheck-certificate 1\nclaim satisfied zones\nquery A<> P.Late\nzone\nstate 0\nranked 0 3\nstate 1\n";
    for rank in 0..6 {
        bench.refuses(&format!("{all}ranked 0 {rank}\n"), "no fitting rank");
    }
    let text = bench.evidence(&["-q", "A<> P.B"]);
    Bench::new(&changed(RELAY, "x >= 2", "x >= 5")).refuses(&text, "neither a transition nor a delay");
    Bench::new(&changed(RELAY, "A { x <= 4 }", "A")).refuses(&changed(&text, " 1-0<=4", ""), "without end");
}

#[test]
fn a_loop_that_replays_once_but_cannot_go_on_for_ever_is_refused() {
    let lasso =
        "tacheck-certificate 1\nclaim satisfied run\nquery E[] P.A\nstart 0\nstep 1\nmove 0 0\nloop 0 0\n";
    Bench::new(SHRINKING).refuses(lasso, "cannot be repeated for ever");
    let zeno = Bench::new(&changed(SHRINKING, "y >= 1", "y > 0"));
    assert_eq!(zeno.certify(lasso).0, 0);
    zeno.refuses(&changed(lasso, "run", "run non-zeno"), "cannot be repeated for ever");
}

#[test]
fn a_damaged_file_is_bad_input() {
    let bench = Bench::new(RELAY);
    let text = bench.evidence(&["-q", "A[] not P.Late", "-q", "E<> P.B"]);
    let file = read(&bench.scratch.path("written"));
    for at in (10..file.len()).step_by(13) {
        let mut flipped = file.clone();
        flipped[at] ^= 0x15;
        assert_eq!(
            (bench.certify_bytes(&flipped).0, bench.certify_bytes(&file[..at]).0),
            (2, 2),
            "byte {at}"
        );
    }
    assert_eq!(bench.certify_bytes(RELAY.as_bytes()).0, 2);
    assert_eq!(bench.certify("tacheck-certificate 1\n").0, 2);
    for (from, to) in [
        ("reached 0", "reached 9"),
        ("<=4", "<=99999999999999999"),
        ("state 0", "state zero"),
        ("step 2", "step 1/0"),
        ("claim", "clam"),
    ] {
        let (code, said) = bench.certify(&changed(&text, from, to));
        assert!(code == 2 && said.contains("line "), "{to}: {said}");
    }
}

#[test]
fn a_claim_is_reported_as_it_was_parsed() {
    let bench = Bench::new(RELAY);
    let text = bench.evidence(&["-q", "A[] P.A || true"]);
    assert_eq!(bench.certify(&changed(&text, "P.A ||", "P.A // a mere comment\nquery ||")).0, 0);
    let (_, json) = report(&["certify", &bench.model, &bench.scratch.path("given")]);
    assert_eq!(json["claims"][0]["query"], "A[] P.A || true");
}

#[test]
fn a_later_version_or_an_unknown_kind_is_not_decided() {
    let bench = Bench::new(RELAY);
    let text = bench.evidence(&["--deadlock"]);
    assert_eq!(bench.certify(&changed(&text, "certificate 1", "certificate 2")).0, 3);
    assert_eq!(bench.certify(&changed(&text, "zones", "spells")).0, 3);
}

#[test]
fn stopwatches_are_checked_in_safety_proofs_and_left_undecided_elsewhere() {
    let bench = Bench::new(&changed(RELAY, "y <= 1", "y <= 1 && x' == 0").replace("x > 5", "x > 4"));
    let text = bench.evidence(&["-q", "A[] not P.Late"]);
    assert_eq!(bench.certify(&text).0, 0);
    Bench::new(&changed(RELAY, "x > 5", "x > 4")).refuses(&text, "the proof lacks");
    assert_eq!(bench.certify(&changed(&text, "not P.Late", "not deadlock")).0, 3);
}

#[test]
fn a_certificate_says_what_it_holds_and_never_replaces_the_model() {
    let bench = Bench::new(RELAY);
    let queries = ["-q", "sup: x", "-q", "A[] not P.Late", "--trace", "none", "-q", "E<> P.B"];
    let (code, json) =
        report(&[&[&bench.model, "--certificate", &bench.scratch.path("c")], &queries[..]].concat());
    let kinds: Vec<_> = json["certificate"].as_array().unwrap().iter().map(|entry| &entry["kind"]).collect();
    assert_eq!((code, kinds), (0, vec![&"none".into(), &"zones".into(), &"run".into()]));
    assert_eq!(json["certificate"][1]["reductions"], false);
    assert_eq!(report(&[&bench.model, "--deadlock", "--certificate", &bench.model]).0, 2);
    assert_eq!(read_text(&bench.model), RELAY);
}

#[test]
fn the_certificates_of_version_1_are_still_accepted() {
    let model = "fixtures/certificates/pump.xta";
    for (name, claims) in [("runs", 5), ("proofs", 4), ("non-zeno", 2)] {
        let (code, json) = report(&["certify", model, &format!("fixtures/certificates/{name}-v1.cert")]);
        assert_eq!((code, json["claims"].as_array().map(Vec::len)), (0, Some(claims)), "{name}: {json}");
    }
}
