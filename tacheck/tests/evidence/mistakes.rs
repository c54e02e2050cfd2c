//! The warnings of `lint`, and `--coverage`.

use serde_json::{Value, json};
use ta_certify::oracle::{decide_all, random_case};
use tacheck::model::{LocationId, ProcessId, Property, Query};
use tacheck::{Model, Options};

use crate::common::report;
use crate::{Scratch, read_text};

fn lint(name: &str, model: &str) -> Vec<String> {
    let line = |warning: &tacheck::model::Diagnostic| warning.position.as_ref().map_or(0, |at| at.line);
    let warnings = Model::parse(name, model).unwrap().lint();
    warnings.iter().map(|warning| format!("{}: {}", line(warning), warning.message)).collect()
}

#[test]
fn unused_declarations_are_found_in_every_scope() {
    let model = "const int N = 2, SPARE = 3;
        typedef int[0,N] id_t; typedef struct { int field; } idle_t;
        int n, hidden; chan silent;
        int f(int ignored) { int hidden = 1, scrap; return hidden; }
        void g() { }
        process P(const id_t id) { clock x; state A; init A; trans A -> A { select k : id_t; assign n = f(0); }; }
        process Q() { state A; init A; }
        Extra = P(0);
        system P;";
    let expected = [
        (1, "constant `SPARE`"),
        (2, "type `idle_t`"),
        (3, "variable `hidden`"),
        (3, "channel `silent`"),
        (4, "variable `scrap`"),
        (5, "function `g`"),
        (6, "clock `x`"),
        (7, "template `Q`"),
        (8, "process `Extra`"),
    ];
    assert_eq!(
        lint("m.xta", model),
        expected.map(|(line, what)| format!("{line}: the {what} is never used"))
    );
}

#[test]
fn a_name_that_only_a_query_or_a_weight_has_is_used() {
    let model = read_text("fixtures/examples/handshake.xml")
        .replace("chan ", "clock total; const int RATE = 2; chan ")
        .replace("Client.Done", "total > 9")
        .replace(">Idle</name>", r#">Idle</name><label kind="exponentialrate">RATE</label>"#);
    assert_eq!(lint("m.xml", &model), [""; 0]);
}

#[test]
fn an_edge_without_a_partner_is_found_once_for_all_instances() {
    let model = "chan own, pair[3], any[2]; broadcast chan news, rumour;
        process P(const int[0,1] id) { state A; init A; trans
          A -> A { sync pair[id]!; },
          A -> A { sync news!; },
          A -> A { sync rumour?; },
          A -> A { sync any[id]?; }; }
        process Q() { state A; init A; trans
          A -> A { sync own!; },
          A -> A { sync own?; },
          A -> A { sync pair[0]?; },
          A -> A { select k : int[0,1]; sync any[k]!; }; }
        system P, Q;";
    let expected = [
        "4: `news!` of P(0)",
        "5: `rumour?` of P(0)",
        "3: `pair[1]!` of P(1)",
        "8: `own!` of Q",
        "9: `own?` of Q",
    ];
    assert_eq!(lint("m.xta", model), expected.map(|start| format!("{start} has no partner")));
}

#[test]
fn a_clock_that_is_compared_but_never_reset_is_found() {
    let model = "clock passed, row[2]; void restart(clock &c) { c = 0; }
        process P(const int[0,1] id) { clock x; state A; init A; trans
          A -> A { guard x > 1 && passed > 1 && row[id] > 1; assign restart(passed), row[id] = 0; }; }
        system P;";
    assert_eq!(lint("m.xta", model), ["3: the clock `P(0).x` is compared, but never reset"]);
}

#[test]
fn other_formats_are_linted_on_their_networks_and_the_examples_are_clean() {
    let model = "system:s\nevent:e\nclock:1:x\nclock:1:y\nint:1:0:1:0:n\nprocess:P\nlocation:P:l{initial:}
edge:P:l:l:e{provided:x>1}\nprocess:Q\nlocation:Q:l{initial:}\nsync:P@e:Q@e";
    let (code, json) = report(&["lint", &Scratch::new().write("m.tck", model)]);
    let said: Vec<_> =
        json["diagnostics"].as_array().unwrap().iter().map(|own| own["message"].as_str().unwrap()).collect();
    assert_eq!(code, 0);
    for part in
        ["variable `n` has no effect", "clock `y` has no effect", "of P has no partner", "`x` is compared"]
    {
        assert!(said.iter().any(|message| message.contains(part)), "no {part} in {said:?}");
    }
    for example in
        ["examples/crossing.xml", "examples/fischer.xml", "examples/handshake.xml", "bip/train_gate.bip"]
    {
        assert_eq!(
            report(&["lint", &format!("fixtures/{example}")]).1["diagnostics"],
            json!([]),
            "{example}"
        );
    }
}

const GATED: &str = "clock x; int n[2];
    process P() { state A { x <= 3 }, B, Shut { x <= 1 }, Far; init A;
      trans A -> A { assign x = 0; }, A -> B { guard x == 3; assign n[1] = 1; }, A -> Shut { guard x > 1; }, Shut -> Far { }; }
    system P;";

fn coverage(queries: &[&str]) -> (i32, Value) {
    let scratch = Scratch::new();
    let model = scratch.write("m.xta", GATED);
    let queries = queries.iter().flat_map(|query| ["-q", query]);
    report(&[&model, "--coverage"].into_iter().chain(queries).collect::<Vec<_>>())
}

#[test]
fn coverage_lists_what_is_never_reached_and_needs_no_query() {
    let (code, json) = coverage(&[]);
    let names = |list: &str, field| -> Vec<_> {
        json["coverage"][list].as_array().unwrap().iter().map(|own| &own[field]).collect()
    };
    assert_eq!(code, 0);
    assert_eq!(names("unreached_locations", "location"), ["Shut", "Far"]);
    assert_eq!(names("untaken_edges", "edge_index"), [2, 3]);
}

#[test]
fn coverage_flags_exactly_the_premises_that_never_hold() {
    let (code, json) = coverage(&[
        "P.Far --> P.A",
        "P.B --> n[1] == 1",
        "A[] (P.B imply x >= 3) && (P.A && x > 3 imply false)",
        "A[] forall (i : int[0,1]) n[i] == 1 imply P.B",
        "A[] P.B imply (n[0] == 1 imply false)",
        "A[] !P.Shut || x == 0",
    ]);
    let premises = json["coverage"]["premises"].as_array().unwrap();
    let never = premises.iter().filter(|own| own["reachable"] == "violated").map(|own| &own["premise"]);
    assert_eq!((code, premises.len()), (0, 7));
    assert_eq!(never.collect::<Vec<_>>(), ["P.Far", "P.A && x > 3", "n[0] == 1"]);
    assert_eq!(json["diagnostics"][0]["message"], "the premise `P.Far` of `P.Far --> P.A` never holds");
}

#[test]
fn the_locations_that_coverage_misses_are_those_that_the_region_graph_does() {
    let mut missed = 0;
    for seed in 0..80 {
        let network = random_case(seed).network;
        let sizes = network.processes().iter().map(|process| process.locations.len()).enumerate();
        let places = sizes.flat_map(|(process, size)| {
            (0..size).map(move |at| (ProcessId::new(process), LocationId::new(at)))
        });
        let places: Vec<_> = places.collect();
        let queries =
            places.iter().map(|(process, at)| Query::new("", Property::Reachable(process.is_at(*at).into())));
        let Some(decisions) = decide_all(&network, &queries.collect::<Vec<_>>(), false) else { continue };
        let expected =
            places.iter().zip(decisions).filter(|(_, own)| own.holds == Some(false)).map(|(place, _)| *place);

        let gaps = Model::from(network).coverage(&Options::new()).unwrap().gaps;
        let found: Vec<_> =
            gaps.iter().flat_map(|gap| gap.locations.iter().map(|at| (gap.process, *at))).collect();
        assert_eq!(found, expected.collect::<Vec<_>>(), "seed {seed}");
        missed += found.len();
    }
    assert!(missed > 20, "{missed}");
}
