use std::fs;

use serde_json::Value;
use ta_certify::oracle::random_case;
use tacheck::lts::{Labels, Lts, Relation};
use tacheck::{Model, Options};

use crate::common::report;

/// Runs a command alone and on three processes, and returns both reports if the verdicts are the same.
fn both(command: &[&str]) -> [Value; 2] {
    let (alone, shared) =
        (report(command), report(&[command, &["--processes", "3", "--peer-timeout", "300"]].concat()));
    let verdicts = |report: &Value| {
        Vec::from_iter(report["results"].as_array().unwrap().iter().map(|result| result["verdict"].clone()))
    };
    assert_eq!((shared.0, verdicts(&shared.1)), (alone.0, verdicts(&alone.1)), "{command:?}: {}", shared.1);
    [alone.1, shared.1]
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

#[test]
fn searches_that_start_again_give_the_same_verdicts() {
    for command in [
        // Wider bounds, joint ceilings, and a variable that slicing had left out.
        "fixtures/semantics/big_constant_boundary.xml",
        "fixtures/semantics/deadlock_lu_equal_clocks.xml --deadlock",
        "fixtures/bip/philosophers.bip -q E<>(p1.meals==2) --deadlock",
        "fixtures/semantics/error_division_by_zero.xml",
    ] {
        assert_eq!(both(&words(command))[1]["cluster"]["processes"], 3, "{command}");
    }
}

#[test]
fn the_zones_are_spread_and_a_trace_is_rebuilt() {
    let [alone, shared] = both(&["fixtures/examples/fischer.xml", "-q", "E<> P(2).Critical", "--deadlock"]);
    assert!(
        shared["cluster"]["messages"].as_u64()
            > alone["results"][0]["stats"]["stored"].as_u64().map(|n| n / 4)
    );
    assert!(shared["results"][1]["trace"]["steps"].as_array().unwrap().len() >= 3, "{shared}");
}

#[test]
fn what_cannot_be_shared_is_done_by_rank_0_with_a_warning() {
    for command in
        ["fixtures/tck/sem_zeno_cycle.tck -q A<>false --deadlock", "lts info fixtures/lts/machine.aut"]
    {
        let warning = &both(&words(command))[1]["diagnostics"][0];
        assert!(warning["message"].as_str().unwrap().starts_with("rank 0 works alone"), "{command}");
    }
}

#[test]
fn the_tools_run_on_files_and_models() {
    let folder = tempfile::tempdir().unwrap();
    let (output, fault) = (folder.path().join("out"), folder.path().join("fault.xta"));
    fs::write(&fault, "int[0,9] n; process P() { state A; init A; trans A -> A { assign n++; }; } system P;")
        .unwrap();
    for command in [
        "lts compare @machine.aut @stubborn.aut --relation safety --hide brew",
        "lts compare @turns.xta @turns.aut --relation branching",
        "lts compare @turns.aut @turns.xta --relation trace --rename done end",
        "lts compare fixtures/tck/sem_multiple_initial.tck @turns.xta --relation weak",
        "lts check @stubborn.aut @tea_on_offer.mcl",
        "lts check fixtures/bip/philosophers.bip @deadlock_free.mcf --output %out",
        "lts check %fault.xta @deadlock_free.mcf",
        "lts reduce @turns.xta --relation confluence --output %out",
        "lts testgen @machine.aut @get_tea.aut --io @machine.io --hide brew --output %out",
        "lts testgen fixtures/bip/philosophers.bip @get_tea.aut --output %out",
        "bes solve @two_blocks.bes --output %out",
        "bes solve @two_blocks.bes --variable 1",
        "bes solve @two_blocks.bes --block 7",
    ] {
        let place = |word: &str| {
            word.replace('@', "fixtures/lts/").replace('%', &format!("{}/", folder.path().display()))
        };
        let command: Vec<_> = command.split(' ').map(place).collect();
        let [alone, shared] = both(&command.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(shared["states"], alone["states"], "{command:?}");
    }
    assert!(fs::read_to_string(output).unwrap().starts_with("block"));
}

#[test]
fn a_model_is_the_same_system_by_number_and_by_region() {
    let (options, mut compared) = (Options::new().memory_limit(1 << 16), 0);
    for model in (0..100).map(|seed| Model::from(random_case(seed).network)) {
        let space = || model.state_space(Labels::default(), &options);
        let Ok(Ok(by_number)) = space().map(Lts::explore) else { continue };
        let by_region = Lts::explore(space().unwrap().by_region().unwrap()).unwrap();
        assert_eq!(by_region.state_count(), by_number.state_count());
        assert!(by_region.compare(&by_number, Relation::Strong.equivalence()).unwrap().holds());
        compared += 1;
    }
    assert!(compared >= 20, "{compared}");
}

#[test]
fn bad_plans_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [short, long] = [("short", 3), ("long", 30)].map(|(name, length)| {
        fs::write(folder.path().join(name), "s".repeat(length)).unwrap();
        folder.path().join(name).display().to_string()
    });
    for (hosts, rank, secret, cause) in [
        ("127.0.0.1", "0", &long, "expected HOST:PORT"),
        ("127.0.0.1:0", "1", &long, "no rank 1"),
        ("127.0.0.1:0,127.0.0.1:0", "0", &long, "a port other than 0"),
        ("127.0.0.1:0", "0", &short, "at least 16 bytes"),
    ] {
        let (code, report) = report(&[
            "fixtures/examples/fischer.xml",
            "--hosts",
            hosts,
            "--rank",
            rank,
            "--secret-file",
            secret,
        ]);
        assert!(
            code == 2 && report["diagnostics"][0]["message"].as_str().unwrap().contains(cause),
            "{report}"
        );
    }
    assert_eq!(report(&words("lint fixtures/examples/fischer.xml --processes 2")).0, 2);
}
