//! The command line: exit codes, what is printed, and files as people save them.

mod common;

use std::fs;
use std::process::Stdio;

use common::{report, tacheck};
use serde_json::{Value, json};
use tacheck::model::{
    EdgeId, Ending, InteractionId, LocationId, Move, ProcessId, Query, Run, Step, Time, Transition,
};
use tempfile::TempDir;

const HANDSHAKE: &str = "fixtures/examples/handshake.xml";

const TCK: &str = "system:s\nevent:go\nclock:1:x\nint:1:0:2:0:n\nprocess:P\n\
                   location:P:a{initial:}\nlocation:P:b{labels:goal}\n\
                   edge:P:a:b:go{provided:0<x<1 : do:n=2}";

const XTA: &str = "clock x;\nprocess P() { state a, b; init a; trans a -> b { guard x > 1; }; }\nsystem P;";

/// Two thousand million states in a row.
const ENDLESS: &str = "system:s\nevent:e\nint:1:0:2000000000:0:n\nprocess:P\nlocation:P:a{initial:}\n\
                       edge:P:a:a:e{provided:n<2000000000 : do:n=n+1}";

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
fn help_opens_with_examples() {
    let (code, help) = text(&["--help"]);
    assert_eq!(code, 0);
    assert!(help.find("Examples:").unwrap() < help.find("Usage:").unwrap());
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
fn what_is_not_a_model_is_called_what_it_is() {
    for (name, contents, phrase) in [
        ("m.xml", "", "is empty"),
        ("m.tck", "\u{feff}\r\n", "is empty"),
        ("m.q", "E<> true", "is a query file"),
        ("m.pdf", "%PDF", "cannot tell the format"),
        ("m.xml", "<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        ("m.tck", "<html>", "opens a TChecker model"),
    ] {
        let (_folder, path) = file(name, contents);
        assert_says(&[&path, "--deadlock"], 2, &[phrase]);
    }
    assert_says(&["fixtures", "--deadlock"], 2, &["is a folder"]);
    assert_says(&["lint", "missing.xml"], 2, &["cannot read missing.xml"]);
}

#[test]
fn ill_formed_input_is_quoted_and_still_gives_json() {
    let (_folder, model) = file("m.tck", TCK.replace("n=2", "m=2"));
    assert_says(&["lint", &model], 2, &["unknown variable `m`", "m.tck:8:35", "do:m=2}", "^"]);
    let diagnostic = json!({"severity": "error", "message": "unknown variable `m`", "file": model, "line": 8, "column": 35});
    let expected = json!({"format": 1, "results": [], "diagnostics": [diagnostic]});
    assert_eq!(report(&[&model, "--deadlock"]), (2, expected));
}

#[test]
fn a_very_long_line_is_quoted_in_part() {
    let padding = "n=1; ".repeat(20_000);
    let (_folder, model) = file("m.tck", TCK.replace("n=2", &format!("{padding}oops=2; {padding}")));
    let (_, text) = text(&["lint", &model]);
    assert!(text.len() < 1000 && text.contains("oops=2"), "{text}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let (_folder, model) = file("m\u{9b}.tck", TCK.replace("n=2", "\u{7}\u{9b}2J\u{1b}]0;title"));
    for flags in [&[][..], &["--json"]] {
        let output = tacheck(&["lint", &model]).args(flags).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("expected"), "{text:?}");
        assert!(!text.contains(['\u{7}', '\u{9b}']) && !text.contains("\u{1b}]"), "{text:?}");
    }
}

#[test]
fn a_broken_saved_query_is_only_a_warning_for_lint() {
    let handshake = fs::read_to_string(format!("../{HANDSHAKE}")).unwrap();
    let (_folder, model) = file("m.xml", handshake.replace("Client.Done", "Client.Gone"));
    assert_says(&["lint", &model], 0, &["warning", "Gone", "is well formed: 2 processes"]);
}

#[cfg(unix)]
#[test]
fn the_time_limit_holds_while_loading() {
    let folder = TempDir::new().unwrap();
    let pipe = folder.path().join("never-written.xml");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_says(&[pipe.to_str().unwrap(), "--time-limit", "0.05"], 3, &["time limit", "while loading"]);
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = tacheck(&[HANDSHAKE]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(3), Vec::new()));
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
fn a_query_file_replaces_the_saved_queries() {
    assert_eq!(verdicts(&report(&[HANDSHAKE]).1), ["satisfied", "violated"]);
    let (_folder, queries) = file("é.Q", "\u{feff}// é\r\nE<> retries == 2\r\n/* */\r\nA[] retries < 2");
    assert_eq!(verdicts(&report(&[HANDSHAKE, &queries]).1), ["violated", "satisfied"]);
}

#[test]
fn files_are_read_as_people_save_them() {
    let xml = fs::read_to_string(format!("../{HANDSHAKE}")).unwrap();
    for (extension, model) in [("TCK", format!("# é\n{TCK}")), ("Xta", format!("// é\n{XTA}")), ("XML", xml)]
    {
        let windows = format!("\u{feff}{}", model.trim_end().replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let traces = [model.into_bytes(), windows.into_bytes(), wide].map(|contents| {
            let (_folder, path) = file(&format!("mon modèle (2).{extension}"), contents);
            let (code, report) = report(&[&path, "--deadlock", "--threads", "1"]);
            assert_eq!(code, 1, "{report}");
            report["results"][0]["trace"].clone()
        });
        assert!(traces.iter().all(|trace| *trace == traces[0]), "{extension}");
    }
}

#[test]
fn a_fault_is_quoted_after_the_trace_that_leads_to_it() {
    let (_folder, model) = file("m.tck", TCK.replace("n=2", "n=3"));
    assert_says(&[&model, "--reach", "goal"], 4, &["outside its range [0,2]", "a -> b", "do:n=3}", "^^^"]);
}

#[test]
fn a_loop_that_may_never_end_is_inconclusive_and_has_a_place() {
    let (_folder, model) = file("m.tck", TCK.replace("n=2", "while 1 do nop end"));
    let (code, report) = report(&[&model, "--reach", "goal"]);
    assert_eq!((code, verdicts(&report)), (3, vec!["inconclusive"]));
    assert_eq!(report["diagnostics"][0]["line"], 8);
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
fn limits_stop_a_search_with_the_figures_so_far() {
    let (_folder, model) = file("m.tck", ENDLESS);
    for (flag, value, reason) in
        [("--time-limit", "1", "time limit"), ("--memory-limit", "4M", "memory limit")]
    {
        let (code, report) = report(&[&model, "--deadlock", "--no-reductions", flag, value]);
        let result = &report["results"][0];
        assert_eq!(code, 3);
        assert!(result["reason"].as_str().unwrap().contains(reason), "{result}");
        assert!(result["stats"]["stored"].as_u64().unwrap() > 0, "{result}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_search_cleanly() {
    use std::io::Read;

    // The warning shows that the command is up and has loaded the model.
    let (_folder, model) = file("m.tck", format!("{ENDLESS}\nevent:f{{colour:red}}"));
    let mut command = tacheck(&[&model, "--deadlock", "--no-reductions", "--time-limit", "60"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let mut interrupt = std::process::Command::new("sh");
    assert!(interrupt.args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stdout).unwrap().contains("interrupted"));
}

#[test]
fn a_json_trace_can_be_read_back_and_replayed() {
    let (model, query) =
        ("fixtures/examples/crossing.xml", "E<> Train(1).Crossing && Train(1).x > 0 && Train(1).x < 1");
    let (_, report) = report(&[model, "-q", query]);
    let trace = &report["results"][0]["trace"];
    assert_eq!((&trace["format"], &trace["end"]["kind"]), (&json!(1), &json!("reached")));

    let model = tacheck::Model::load(format!("../{model}")).unwrap();
    let query: Query = model.query(query).unwrap();
    ta_certify::replay(model.network(), &query, &read_run(trace)).unwrap();
}

fn read_run(trace: &Value) -> Run {
    fn each<T>(list: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
        list.as_array().unwrap().iter().map(read).collect()
    }
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let time = |value: &Value| {
        let mut parts = value.as_str().unwrap().split('/').map(|part| part.parse().unwrap());
        Time::fraction(parts.next().unwrap(), parts.next().unwrap_or(1)).unwrap()
    };
    let read_move = |own: &Value| {
        let selection = each(&own["selection"], |value| value.as_i64().unwrap() as i32);
        Move::new(
            ProcessId::new(index(&own["process_index"])),
            EdgeId::new(index(&own["edge_index"])),
            selection,
        )
    };
    let mut run =
        Run::new(each(&trace["initial_location_indices"], |at| LocationId::new(index(at))), Ending::Reached);
    run.steps = each(&trace["steps"], |step| {
        let interaction = step.get("interaction_index").map(|id| InteractionId::new(index(id)));
        Step::new(time(&step["delay"]), Transition::new(interaction, each(&step["moves"], read_move)))
    });
    run.final_delay = time(&trace["final_delay"]);
    run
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
