//! Input past a limit, code that never ends, and searches that are stopped.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::{report, tacheck};
use crate::{HANDSHAKE, TCK, XTA, assert_says, file, verdicts};

/// Two thousand million states in a row.
const ENDLESS: &str = "system:s\nevent:e\nint:1:0:2000000000:0:n\nprocess:P\nlocation:P:a{initial:}\n\
                       edge:P:a:a:e{provided:n<2000000000 : do:n=n+1}";

#[cfg(unix)]
#[test]
fn the_time_limit_holds_while_loading() {
    let folder = TempDir::new().unwrap();
    let pipe = folder.path().join("never-written.xml");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for command in [&[][..], &["lint"], &["compare"], &["simulate"]] {
        let arguments = [command, &[pipe.to_str().unwrap(), "--time-limit", "0.05"]].concat();
        assert_says(&arguments, 3, &["time limit", "while loading"]);
    }
}

#[test]
fn a_loop_that_may_never_end_is_inconclusive_and_has_a_place() {
    let (_folder, model) = file("m.tck", TCK.replace("n=2", "while 1 do nop end"));
    let (code, report) = report(&[&model, "--reach", "goal"]);
    assert_eq!((code, verdicts(&report)), (3, vec!["inconclusive"]));
    assert_eq!(report["diagnostics"][0]["line"], 8);
}

#[test]
fn a_long_loop_is_undone_as_exactly_as_a_short_one() {
    let model = "int[0,5000] a, b; void count() { while (a < 5000) { a++; b = 5000 - a; } }
        process P() { state S, T, U; init S; trans S -> T { assign count(); }, S -> U {}; } system P;";
    let (_folder, model) = file("m.xta", model);
    let query = "A[] b == 0 && a == (P.T ? 5000 : 0)";
    assert_says(&[&model, "-q", query, "-q", "E<> P.U", "--no-reductions"], 0, &["satisfied"]);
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
    let mut interrupt = Command::new("sh");
    assert!(interrupt.args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stdout).unwrap().contains("interrupted"));
}

/// Runs `--deadlock` on a model in a gigabyte of address space.
#[cfg(target_os = "linux")]
fn capped(name: &str, model: &str) -> (Option<i32>, String) {
    let (_folder, path) = file(name, model);
    let script = "ulimit -v 1000000; exec \"$0\" \"$1\" --deadlock --engine zones --time-limit 100 2>&1";
    let output =
        Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_tacheck"), &path]).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_by_name_in_a_gigabyte() {
    let brackets = |core| format!("{}{core}{}", "(".repeat(100_000), ")".repeat(100_000));
    let pairs = "process P(const int[1,30000] i, const int[1,30000] j) { state A; init A; } system P;";
    for (name, model, limit) in [
        ("m.xta", format!("int a[2000000000]; {XTA}"), "limit of 1048576 elements"),
        ("m.xta", format!("int a = {}; {XTA}", brackets("1")), "limit of 250 levels"),
        ("m.xta", pairs.to_owned(), "limit of 100000 processes"),
        (
            "m.xta",
            XTA.replace("guard", "select i : int[0,2000000000]; guard"),
            "limit of 1048576 combinations",
        ),
        ("m.xta", format!("const int K = 99999999999; {XTA}"), "32 bits"),
        ("m.tck", TCK.replace("int:1:", "int:2000000000:"), "limit of 1000000 integers"),
        ("m.tck", TCK.replace("n=2", &format!("n={}", brackets("2"))), "limit of 40 levels"),
        ("m.bip", format!("package p const data int K = {} end", brackets("1")), "limit of 200"),
    ] {
        let (code, text) = capped(name, &model);
        assert!(code == Some(2) && text.contains(limit), "{limit}: {text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_zone_that_no_memory_holds_is_no_crash() {
    let edge = "select i : int[0,49999]; guard c[i] > 3; assign c[i] = 0;";
    let model =
        format!("clock c[50000]; process P() {{ state A; init A; trans A -> A {{ {edge} }}; }} system P;");
    let (code, text) = capped("m.xta", &model);
    assert!(code == Some(3) && text.contains("inconclusive") && text.contains("memory"), "{text}");
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    assert_says(&[HANDSHAKE, "/dev/zero"], 2, &["larger than the limit of 64 MiB"]);
}
