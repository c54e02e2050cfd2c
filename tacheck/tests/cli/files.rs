//! Files as people save them, files that are no models, and files that cannot be written.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{report, tacheck};
use crate::{HANDSHAKE, TCK, XTA, assert_says, file, text, verdicts};

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("../fixtures/{name}")).unwrap()
}

/// As it is, as Notepad saves it in UTF-8 and in UTF-16, and with the line ends of an old Mac.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), windows.into(), wide, text.replace('\n', "\r").into()]
}

fn deadlock_trace(name: &str, contents: impl AsRef<[u8]>) -> Value {
    let (_folder, path) = file(name, contents);
    let (code, report) = report(&[&path, "--deadlock", "--engine", "zones"]);
    assert_eq!(code, 1, "{report}");
    report["results"][0]["trace"].clone()
}

#[test]
fn every_format_is_read_as_people_save_it() {
    for (extension, model) in [
        ("TCK", format!("# é\n{TCK}")),
        ("Xta", format!("// é\n{XTA}")),
        ("TA", format!("/* 模型 */\n{XTA}")),
        ("XML", fixture("examples/handshake.xml").replace("<nta>", "<nta><!-- é -->")),
        ("BIP", format!("// é\n{}", fixture("bip/philosophers.bip"))),
    ] {
        let traces =
            savings(&model).map(|saved| deadlock_trace(&format!("mon modèle (2).{extension}"), saved));
        assert!(traces.iter().all(|trace| *trace == traces[0]), "{extension}");
    }
}

#[test]
fn a_comment_in_a_legacy_encoding_does_no_harm() {
    for (name, comment, model) in [("m.tck", "#", TCK), ("m.xta", "//", XTA)] {
        let latin = [comment.as_bytes(), b" caf\xe9\n", model.as_bytes()].concat();
        assert_eq!(deadlock_trace(name, latin), deadlock_trace(name, model));
    }
}

#[test]
fn a_used_package_is_read_as_people_save_it() {
    let main = "package main use parts compound type Top() component Part p() end end";
    let part = "// é\npackage parts\natom type Part()\nplace A\ninitial to A\nend\nend\n";
    for (saved, name) in savings(part).into_iter().zip(["parts.bip", "parts.BIP"].iter().cycle()) {
        let (folder, model) = file("main.bip", main);
        fs::write(folder.path().join(name), saved).unwrap();
        assert_says(&[&model, "-q", "A[] p.A"], 0, &["satisfied"]);
    }
}

#[test]
fn a_saved_trace_is_read_as_people_save_it() {
    let stored = fixture("formats/trace-v1.json");
    for saved in savings(&stored) {
        let (_folder, path) = file("é 1.JSON", saved);
        assert_says(&["simulate", "fixtures/certificates/pump.xta", "--replay", &path], 0, &["level = 2"]);
    }
}

#[test]
fn a_trace_of_version_1_still_replays_to_the_same_states() {
    let stored: Value = serde_json::from_str(&fixture("formats/trace-v1.json")).unwrap();
    let (code, replayed) =
        report(&["simulate", "fixtures/certificates/pump.xta", "--replay", "fixtures/formats/trace-v1.json"]);
    assert_eq!(code, 0);
    for part in ["initial", "steps", "final"] {
        assert_eq!(replayed["results"][0]["trace"][part], stored["results"][0]["trace"][part]);
    }
}

#[test]
fn a_report_still_has_every_field_of_version_1() {
    fn includes(now: &Value, then: &Value) -> bool {
        match (now, then) {
            (Value::Object(now), Value::Object(then)) => {
                then.iter().all(|(name, then)| now.get(name).is_some_and(|now| includes(now, then)))
            }
            (Value::Array(now), Value::Array(then)) => {
                now.iter().zip(then).all(|(now, then)| includes(now, then))
            }
            _ => std::mem::discriminant(now) == std::mem::discriminant(then),
        }
    }
    let stored: Value = serde_json::from_str(&fixture("formats/trace-v1.json")).unwrap();
    let query = stored["results"][0]["query"].as_str().unwrap();
    let (_, now) = report(&["fixtures/certificates/pump.xta", "-q", query, "--trace", "shortest"]);
    assert!(includes(&now, &stored) && now["format"] == 1, "{now}");
}

#[test]
fn what_is_not_a_model_is_called_what_it_is_whatever_its_extension() {
    let page =
        "<!-- saved from url=(0014)about:internet -->\n<!DOCTYPE html><html><body>Sign in</body></html>";
    for (contents, phrase) in [
        ("", "is empty"),
        ("\u{feff}\r\n", "is empty"),
        (page, "is a web page"),
        ("/* safe */\nA[] not deadlock", "is a query file"),
        ("P.a --> P.b", "is a query file"),
        ("%PDF-1.7", "is a PDF"),
        ("{\\rtf1 clock x;}", "rich text"),
        ("\u{1f}\u{8b}\u{8}\0", "is a binary file"),
        ("version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("des (0, 0, 1)", "is a transition system"),
    ] {
        for name in ["m.xml", "m.xta", "m.tck", "m.bip", "m.q"] {
            let (_folder, path) = file(name, contents);
            assert_says(&[&path, "--deadlock"], 2, &[phrase]);
        }
    }
    let (_folder, path) = file("m.txt", "Dear reader");
    assert_says(&[&path, "--deadlock"], 2, &["cannot tell the format"]);
    assert_says(&["fixtures", "--deadlock"], 2, &["is a folder"]);
    assert_says(&["lint", "missing.xml"], 2, &["cannot read missing.xml"]);
    assert_says(&[HANDSHAKE, "fixtures/examples/transfer.xta"], 2, &["not a query file"]);
}

#[test]
fn a_model_with_the_wrong_extension_is_told_the_right_one() {
    let (xml, bip) = (fixture("examples/handshake.xml"), fixture("bip/philosophers.bip"));
    for (name, contents, right) in [
        ("m.xml.txt", &xml[..], ".xml"),
        ("m.xml", XTA, ".xta"),
        ("m.bip", TCK, ".tck"),
        ("m.tck", &bip, ".bip"),
    ] {
        let (_folder, path) = file(name, contents);
        assert_says(&["lint", &path], 2, &[&format!("give it the extension {right}")]);
    }
}

#[test]
fn an_arrow_in_a_comment_does_not_make_a_faulty_model_a_query_file() {
    let xml = fixture("examples/handshake.xml")
        .replace("<nta>", "<!-- a --><nta>")
        .replace("system Client", "system Clint");
    for (name, contents) in [("m.tck", format!("# a --> b\n{TCK}; Clint=1")), ("m.xml", xml)] {
        let (_folder, path) = file(name, contents);
        assert_says(&["lint", &path], 2, &["Clint"]);
    }
}

#[test]
fn a_query_file_replaces_the_saved_queries() {
    assert_eq!(verdicts(&report(&[HANDSHAKE]).1), ["satisfied", "violated"]);
    let (_folder, queries) = file("é.Q", "\u{feff}// é\r\nE<> retries == 2\r\n/* */\r\nA[] retries < 2");
    assert_eq!(verdicts(&report(&[HANDSHAKE, &queries]).1), ["violated", "satisfied"]);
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
fn a_closed_pipe_is_no_crash() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = tacheck(&[HANDSHAKE]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(3), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let full = fs::File::create("/dev/full").unwrap();
    let output = tacheck(&[HANDSHAKE]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the results"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    for ending in ["trap '' XFSZ;", ""] {
        let (folder, page) = file("page.html", "old");
        let script = format!("{ending} ulimit -c 0; ulimit -f 4; exec \"$0\" ../{HANDSHAKE} --report \"$1\"");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_tacheck"), &page]).output().unwrap();
        assert_eq!(output.status.code(), (!ending.is_empty()).then_some(2));
        assert_eq!(fs::read_to_string(&page).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn writing_goes_through_links_and_into_pipes() {
    let folder = TempDir::new().unwrap();
    let [drawing, link, pipe] = ["drawing.dot", "link.dot", "pipe.dot"].map(|name| folder.path().join(name));
    let export = |output: &std::path::Path| {
        assert_says(&["export", HANDSHAKE, "--to", "dot", "--output", output.to_str().unwrap()], 0, &[]);
    };
    fs::write(&drawing, "old").unwrap();
    std::os::unix::fs::symlink(&drawing, &link).unwrap();
    export(&link);
    assert!(link.is_symlink() && fs::read_to_string(&drawing).unwrap().contains("digraph"));

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        || fs::read(pipe).unwrap()
    });
    export(&pipe);
    assert!(!pipe.is_file());
    assert_eq!(reader.join().unwrap(), fs::read(drawing).unwrap());
}
