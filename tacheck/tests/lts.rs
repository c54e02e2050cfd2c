//! The `lts` and `bes` commands, and models as transition systems.

mod common;
#[path = "lts/files.rs"]
mod files;

use std::fs;

use serde_json::{Value, json};
use ta_certify::oracle::{decide, random_case};
use tacheck::lts::{self, Labels, Lts};
use tacheck::model::Query;
use tacheck::{Halt, Model, Options, Verdict};
use tempfile::TempDir;

use self::common::{report, tacheck};

/// Runs commands in which `@` stands for the fixtures' folder, and `%` for a temporary one.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn run(&self, command: &str) -> (i32, Value) {
        let folder = format!("{}/", self.0.path().display());
        let words: Vec<_> =
            command.split(' ').map(|word| word.replace('@', "fixtures/lts/").replace('%', &folder)).collect();
        report(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn commands_give_their_verdicts() {
    let desk = Desk::with(&[]);
    for (command, code) in [
        ("lts compare @machine.aut @stubborn.aut --relation weak-trace", 1),
        ("lts compare @machine.aut @stubborn.aut --relation weak-trace --hide brew", 0),
        ("lts compare @machine.aut @stubborn.aut --relation weak-trace --internal brew", 0),
        ("lts compare @machine.aut @stubborn.aut --relation weak --rename br.* tau", 1),
        ("lts compare @stubborn.aut @machine.aut --relation weak --hide brew --preorder", 0),
        ("lts compare @turns.xta @turns.aut --relation branching", 0),
        ("lts compare @turns.xta @turns.aut --relation strong", 1),
        ("export @turns.xta --to aut --output %graph.aut", 0),
        ("lts compare @turns.xta %graph.aut --relation strong", 0),
        ("lts check @machine.aut @tea_on_offer.mcl --hide brew --memory-limit 1G", 0),
        ("lts check @stubborn.aut @tea_on_offer.mcl", 1),
        ("lts check @turns.xta @deadlock_free.mcf", 0),
        ("lts check fixtures/examples/handshake.xml @deadlock_free.mcf", 1),
        ("lts testgen @turns.aut @get_tea.aut --output %none.aut", 1),
        ("lts testgen @turns.xta @get_tea.aut --output %none.aut", 3),
        ("bes solve @two_blocks.bes --output %proof.bes", 0),
        ("bes solve %proof.bes", 0),
        ("bes solve @two_blocks.bes --variable 1", 1),
        ("bes solve @two_blocks.bes --block 7", 2),
    ] {
        assert_eq!(desk.run(command).0, code, "{command}");
    }
    assert!(!desk.0.path().join("none.aut").exists());
}

#[test]
fn a_counterexample_reads_as_a_game() {
    let arguments = ["lts", "compare", "fixtures/lts/machine.aut", "fixtures/lts/stubborn.aut"];
    let output = tacheck(&arguments).args(["--relation", "safety", "--hide", "brew"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("1. left in 0, right in 0: left does \"coin?\"; right replies, leading to 2 or 3"),
        "{text}"
    );
    assert!(text.contains("right in 2: left does \"tea?\"; right cannot"), "{text}");
}

#[test]
fn reductions_and_tests_are_written() {
    let desk = Desk::with(&[]);
    for relation in ["confluence", "branching"] {
        assert_eq!(
            desk.run(&format!("lts reduce @turns.xta --relation {relation} --output %small.aut")).0,
            0
        );
        assert_eq!(desk.run("lts compare %small.aut @turns.aut --relation branching").0, 0);
    }
    let (_, info) = desk.run("lts info %small.aut");
    assert_eq!(
        json!([info["deadlock"], info["livelock"], info["actions"]]),
        json!([false, false, ["done", "start[0]", "start[1]"]])
    );

    let (code, sizes) =
        desk.run("lts testgen @machine.aut @get_tea.aut --io @machine.io --hide brew --output %test.aut");
    assert_eq!((code, &sizes["states"]), (0, &json!(5)));
    assert!(
        desk.read("test.aut").contains("(2, \"tea!; INPUT\", 3)\n(2, \"OTHERWISE\", 4)\n(3, \"PASS\", 3)")
    );
}

#[test]
fn tchecker_and_bip_models_go_through_every_command() {
    let switch = "system:s\nevent:on\nprocess:P\nlocation:P:a{initial:}\nlocation:P:b\nedge:P:a:b:on\nedge:P:b:a:on\n\
        process:Q\nlocation:Q:a{initial:}\nedge:Q:a:a:on\nsync:P@on:Q@on";
    let purpose = "des (0,2,2)\n(0,\".*\\(on\\|release1\\).*\",1)\n(1,ACCEPT,1)";
    let desk = Desk::with(&[("switch.tck", switch), ("purpose.aut", purpose)]);
    // The philosophers count their meals without end, but no guard reads the counts.
    for (model, states, deadlocks, is_timed) in [
        ("%switch.tck", Some(2), false, false),
        ("fixtures/tck/sem_strict_bounds.tck", None, true, true),
        ("fixtures/bip/philosophers.bip", Some(14), true, false),
        ("fixtures/bip/timed_priority.bip", None, true, true),
    ] {
        let code = |command: &str| desk.run(&command.replace("MODEL", model)).0;
        let (_, info) = desk.run(&format!("lts info {model}"));
        assert!(
            info["deadlock"] == deadlocks && states.is_none_or(|states| info["states"] == states),
            "{info}"
        );
        assert_eq!(
            [code("MODEL --deadlock"), code("lts check MODEL @deadlock_free.mcf")],
            [i32::from(deadlocks); 2]
        );
        for (writer, relation) in [
            ("export MODEL --to aut", "strong"),
            ("lts reduce MODEL --relation strong", "strong"),
            ("lts reduce MODEL --relation branching", "branching"),
            ("lts reduce MODEL --relation confluence", "branching"),
        ] {
            assert_eq!(code(&format!("{writer} --output %out.aut")), 0, "{model}: {writer}");
            assert_eq!(
                code(&format!("lts compare MODEL %out.aut --relation {relation}")),
                0,
                "{model}: {writer}"
            );
        }
        assert_eq!(code("lts compare MODEL @turns.aut --relation weak-trace"), 1);
        assert_eq!(
            code("lts testgen MODEL %purpose.aut --output %test.aut"),
            if is_timed { 3 } else { 0 },
            "{model}"
        );
    }
}

#[test]
fn refusals_and_faults_have_their_code_and_line() {
    let desk = Desk::with(&[
        ("range.aut", "des (0,1,1)\n(0,a,1)"),
        ("alternating.mcf", "\nnu X. mu Y. <a>X || <b>Y"),
        ("undefined.bes", "block mu B0 is\nX0 = X1 end block"),
        (
            "fault.xta",
            "int[0,2] n; process P() { state A; init A;\ntrans A -> A { assign n++; }; } system P;",
        ),
        (
            "diagonal.xta",
            "clock x, y; process P() { state A; init A;\ntrans A -> A { guard x - y < 1; }; } system P;",
        ),
    ]);
    for (command, code, cause) in [
        ("lts info %range.aut", 2, "out of range"),
        ("lts check @machine.aut %alternating.mcf", 3, "not alternation-free"),
        ("bes solve %undefined.bes", 2, "not defined"),
        ("lts info %fault.xta", 4, "outside its range"),
        ("lts check %fault.xta @deadlock_free.mcf", 4, "outside its range"),
        ("lts info %diagonal.xta", 3, "a clock difference"),
    ] {
        let (got, report) = desk.run(command);
        let diagnostic = &report["diagnostics"][0];
        assert_eq!((got, &diagnostic["line"]), (code, &json!(2)), "{command}: {report}");
        assert!(diagnostic["message"].as_str().unwrap().contains(cause), "{command}: {report}");
    }
}

#[test]
fn limits_stop_an_endless_exploration_and_leave_the_output_alone() {
    let counter =
        "int[0,2000000000] n; process P() { state A; init A; trans A -> A { assign n++; }; } system P;";
    let desk = Desk::with(&[("counter.xta", counter), ("out.aut", "kept")]);
    for (limit, reason) in [("--time-limit 0.1", "time limit"), ("--memory-limit 1M", "memory limit")] {
        let (code, report) =
            desk.run(&format!("lts reduce %counter.xta --relation strong --output %out.aut {limit}"));
        assert!(code == 3 && report["results"][0]["reason"].as_str().unwrap().contains(reason), "{report}");
        assert_eq!(desk.read("out.aut"), "kept");
    }
}

#[test]
fn random_networks_deadlock_and_fault_as_the_region_oracle_says() {
    let mut seen = [0; 3];
    for case in (0..150).map(random_case) {
        let model = Model::from(case.network);
        let Ok(space) = model.state_space(Labels::default(), &Options::new().memory_limit(1 << 16)) else {
            continue;
        };
        let got = match Lts::explore(space) {
            Ok(lts) => usize::from(lts.info().deadlock),
            Err(lts::Error::System(halt))
                if halt.downcast_ref::<Halt>().unwrap().outcome.verdict == Verdict::Error =>
            {
                2
            }
            Err(_) => continue,
        };
        let Some(oracle) = decide(model.network(), &Query::deadlock_free(), false) else { continue };
        assert_eq!(got, if oracle.fault_reachable { 2 } else { usize::from(oracle.holds == Some(false)) });
        seen[got] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}
