//! `tacheck simulate`, and the library's `Simulation`.

use std::io::Write;
use std::ops::RangeBounds;
use std::process::Stdio;

use ta_certify::oracle::random_case;
use tacheck::Model;
use tacheck::model::Time;

use crate::Scratch;
use crate::common::{report, tacheck};

const HANDSHAKE: &str = "fixtures/examples/handshake.xml";

/// The exit code and all the output of a dialogue.
fn dialogue(arguments: &[&str], commands: &str) -> (i32, String) {
    let mut command = tacheck(&[&["simulate"], arguments].concat());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// What is said of the last state.
fn last_state(arguments: &[&str], commands: &str) -> String {
    let (code, text) = dialogue(arguments, commands);
    assert_eq!(code, 0, "{text}");
    text.rsplit("  After ").next().unwrap().to_owned()
}

#[test]
fn a_dialogue_offers_transitions_with_their_delays_and_can_take_steps_back() {
    let waiting = last_state(&[HANDSHAKE], "1\nwait 0.5\n");
    for part in
        ["1 step (time 1/2)", "3/2 <= delay <= 9/2", "reply!", "delay = 9/2", "allows a delay of at most 9/2"]
    {
        assert!(waiting.contains(part), "no {part} in {waiting}");
    }
    let stuck = last_state(&[HANDSHAKE], "1\n2\n");
    assert!(stuck.contains("Deadlock") && stuck.contains("request! has no partner"), "{stuck}");
    assert_eq!(last_state(&[HANDSHAKE], "1\nwait 1/2\n1 3\n1\nundo 2\n"), waiting);
    assert_eq!(last_state(&[HANDSHAKE], "1\n2\nundo 9\nredo 9\nquit\nundo\n"), stuck);
}

#[test]
fn a_script_ends_at_its_first_bad_command() {
    for (commands, cause) in [
        ("1\nwait 6\n", "command 2: a delay of 6 is too long"),
        ("1\n1 1\n", "Server.busy >= 2 is false"),
        ("0\n", "there is no transition 0"),
        ("undo\n", "nothing to undo"),
        ("1\nundo\n1\nredo\n", "nothing to redo"),
        ("wait -1\n", "negative"),
        ("wait 1/0\n", "is not a delay"),
        ("wait 1/4294967291\nwait 1/4294967279\n", "command 2"),
        ("save model.xml\n", "ends in .json"),
        ("fly\n", "is no command"),
    ] {
        let (code, text) = dialogue(&[HANDSHAKE], commands);
        assert!(code == 2 && text.contains(cause), "{commands}: {text}");
    }
}

#[test]
fn random_steps_follow_their_seed() {
    let run = |seed| report(&["simulate", "fixtures/examples/fischer.xml", "--steps", "40", "--seed", seed]);
    let (code, json) = run("1");
    assert_eq!((code, json["results"][0]["trace"]["steps"].as_array().unwrap().len()), (0, 40));
    assert_eq!(run("1").1, json);
    assert_ne!(run("2").1, json);
}

#[test]
fn random_steps_stop_at_a_fault() {
    let scratch = Scratch::new();
    let model = "int[0,3] n; clock x; process P() { state A; init A; trans A -> A { guard x > 1; assign n++, x = 0; }; } system P;";
    let (code, json) = report(&["simulate", &scratch.write("m.xta", model), "--steps", "10"]);
    let result = &json["results"][0];
    assert_eq!((code, result["trace"]["steps"].as_array().unwrap().len()), (4, 3));
    assert_eq!(result["reason"], "n = 4 is outside its range [0,3]");
}

#[test]
fn a_trace_is_replayed_from_a_report_a_certificate_or_a_dialogue() {
    let scratch = Scratch::new();
    let (certificate, saved) = (scratch.path("c"), scratch.path("my run.json"));
    let (_, checked) = report(&[HANDSHAKE, "--certificate", &certificate]);
    let replayed =
        |file: &str, number| report(&["simulate", HANDSHAKE, "--replay", file, "--number", number]);
    dialogue(&[HANDSHAKE], &format!("1\n2\nsave {saved}\n"));
    let trace = &checked["results"][1]["trace"];
    let (whole, bare) =
        (scratch.write("r.json", checked.to_string()), scratch.write("t.json", trace.to_string()));
    for (file, number) in [(&whole, "2"), (&bare, "1"), (&certificate, "2"), (&saved, "1")] {
        let (code, json) = replayed(file, number);
        assert_eq!((code, &json["results"][0]["trace"]), (0, trace), "{file}");
    }
    assert!(last_state(&[HANDSHAKE, "--replay", &saved, "-i"], "undo\n").starts_with("1 step"));

    let early = trace.to_string().replace(r#""delay":"5""#, r#""delay":"4""#);
    let (code, json) = replayed(&scratch.write("early.json", early), "1");
    assert!(code == 1 && json["results"][0]["reason"].as_str().unwrap().starts_with("step 2: "), "{json}");
    for (file, number) in
        [(whole, "3"), (scratch.write("bad.json", r#"{"steps": 1}"#), "1"), (HANDSHAKE.into(), "1")]
    {
        assert_eq!(replayed(&file, number).0, 2, "{file}");
    }
}

#[test]
fn a_choice_can_be_taken_after_exactly_the_delays_that_it_offers() {
    let mut taken = 0;
    for seed in 0..60 {
        let model = Model::from(random_case(seed).network);
        let Ok(mut simulation) = model.simulate(0) else { continue };
        simulation.wander(seed as usize % 6, seed);
        let choices = simulation.choices();
        for (choice, eighths) in
            choices.iter().flat_map(|choice| (0..40).map(move |eighths| (choice, eighths)))
        {
            let delay = Time::fraction(eighths, 8).unwrap();
            let mut alike = choices
                .iter()
                .filter(|other| (&other.moves, &other.connector) == (&choice.moves, &choice.connector));
            if simulation.take(choice, delay).is_ok() {
                assert!(
                    alike.any(|own| (own.earliest, own.latest).contains(&delay)),
                    "seed {seed}: {delay}, {choice:?}"
                );
                taken += 1;
                simulation.undo();
            } else if (choice.earliest, choice.latest).contains(&delay) {
                simulation.wait(delay).unwrap();
                assert_ne!(
                    simulation.outcome().verdict,
                    tacheck::Verdict::Satisfied,
                    "seed {seed}: {delay}, {choice:?}"
                );
                simulation.undo();
            }
        }
        assert!(choices.iter().all(|choice| (choice.earliest, choice.latest).contains(&choice.soonest())));
    }
    assert!(taken > 500, "{taken}");
}
