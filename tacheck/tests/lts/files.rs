//! Files as people save them, files of the wrong kind, and files that are too much.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::report;

/// One file of each format. `LIBRARY` is the name of the library.
const FILES: [(&str, &str); 10] = [
    ("machine.aut", "des (0, 2, 2)\n(0, \"pièce\", 1)\n(1, café, 0)\n"),
    ("purpose.aut", "des (0, 2, 2)\n(0, \"caf.\", 1)\n(1, ACCEPT, 1)\n"),
    ("inputs.io", "input\npièce\n"),
    ("live.mcf", "% déjà vu\n[true*.pièce]<café>true && <pièce>true\n"),
    ("live.mcl", "(* déjà vu *)\nlibrary LIBRARY end_library\nAfter (\"pièce\", 'caf.')\n"),
    ("library.mcl", "(* 図書館 *)\nmacro After (A, B) = < A . B > true end_macro\n"),
    ("one.bes", "(* déjà vu *)\nblock nu B0 is\nX0 = X0\nend block\n"),
    ("parts.incr", "# déjà vu\nP\nQ\n"),
    ("project.toml", "format = 1 # déjà vu\nincrements = 'PARTS'\nmodel = '../pair.xta'\n"),
    (
        "../pair.xta",
        "process P() { state A; init A; trans A -> A {}; } process Q() { state A; init A; } system P, Q;",
    ),
];

/// Commands that between them read every one of those files.
const COMMANDS: [&str; 6] = [
    "lts check machine.aut live.mcf",
    "lts check machine.aut live.mcl",
    "lts info machine.aut --rename caf\\(.\\) th\\1 --hide pièce",
    "lts testgen machine.aut purpose.aut --io inputs.io --output ../test.aut",
    "bes solve one.bes",
    "project.toml --deadlock",
];

type Encoding = fn(&str) -> Vec<u8>;

fn plain(text: &str) -> Vec<u8> {
    text.into()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// A folder that has all the files, under the names that `name` gives them.
struct Saved {
    root: tempfile::TempDir,
    name: fn(&str) -> String,
}

impl Saved {
    fn new(name: fn(&str) -> String, encode: Encoding) -> Self {
        let saved = Self { root: tempfile::tempdir().unwrap(), name };
        fs::create_dir(saved.root.path().join("mes modèles")).unwrap();
        for (file, text) in FILES {
            let text = text.replace("LIBRARY", &name("library.mcl")).replace("PARTS", &name("parts.incr"));
            fs::write(saved.path(file), encode(&text)).unwrap();
        }
        saved
    }

    fn path(&self, file: &str) -> String {
        let name = if file.starts_with("..") { file.to_owned() } else { (self.name)(file) };
        self.root.path().join("mes modèles").join(name).display().to_string()
    }

    fn run(&self, command: &str) -> (i32, Value) {
        let is_file = |word: &str| Path::new(word).extension().is_some() && !word.contains('\\');
        let words: Vec<_> = command
            .split(' ')
            .map(|word| if is_file(word) { self.path(word) } else { word.into() })
            .collect();
        report(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The message with which the command that reads `file` is refused.
    fn refusal(&self, file: &str) -> String {
        let reader =
            if file == "library.mcl" { "live.mcl" } else { file }.replace("parts.incr", "project.toml");
        let (code, json) = self.run(COMMANDS.iter().find(|command| command.contains(&reader)).unwrap());
        assert_eq!(code, 2, "{file}: {json}");
        json["diagnostics"][0]["message"].as_str().unwrap().to_owned()
    }
}

#[test]
fn the_way_in_which_a_file_is_saved_changes_nothing() {
    let results = |saved: Saved| {
        let found = COMMANDS.map(|command| {
            let (code, json) = saved.run(command);
            assert_eq!(code, 0, "{command}: {json}");
            [&json["evidence"], &json["actions"], &json["value"]].map(Value::clone)
        });
        (found, fs::read_to_string(saved.path("../test.aut")).unwrap())
    };
    let expected = results(Saved::new(str::to_owned, plain));
    assert!(expected.1.contains("pièce; OUTPUT") && expected.0[2][1] == serde_json::json!(["i", "thé"]));
    let encodings: [Encoding; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_be_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
    ];
    for encode in encodings {
        assert_eq!(results(Saved::new(str::to_owned, encode)), expected);
    }
    assert_eq!(results(Saved::new(|name| format!("Été 2 {}", name.to_uppercase()), plain)), expected);
}

#[test]
fn a_file_of_the_wrong_kind_is_told_what_it_is() {
    for (file, _) in &FILES[..9] {
        let saved = Saved::new(str::to_owned, plain);
        let other = if *file == "one.bes" {
            (FILES[0].1, "a transition system")
        } else {
            ("block mu B0 is", "an equation system")
        };
        for (contents, phrase) in [
            ("\n", "an empty file"),
            ("\n<!DOCTYPE html>\n<html lang=\"en\"><body>Sign in</body></html>", "a web page"),
            ("<?xml version=\"1.0\"?>\n<nta></nta>", "an XML document"),
            other,
        ] {
            if (*file, contents) != ("library.mcl", "\n") {
                fs::write(saved.path(file), contents).unwrap();
                let message = saved.refusal(file);
                assert!(message.contains(&format!("this is {phrase}")), "{file}: {message}");
            }
        }
        fs::write(saved.path(file), b"caf\xe9").unwrap();
        assert!(saved.refusal(file).contains("not UTF-8"), "{file}");
        fs::remove_file(saved.path(file)).unwrap();
        fs::create_dir(saved.path(file)).unwrap();
        assert!(saved.refusal(file).contains("it is a folder"), "{file}");
    }
    let saved = Saved::new(str::to_owned, plain);
    for (command, phrase) in [
        ("lts check machine.aut ../pair.xta", "this is a model, not a formula"),
        ("lts info one.bes", "is an equation system"),
        ("bes solve live.mcl", "this is a formula"),
        ("lts testgen machine.aut inputs.io --output ../test.aut", "this is a list of inputs or outputs"),
    ] {
        let (code, json) = saved.run(command);
        assert!(code == 2 && json.to_string().contains(phrase), "{command}: {json}");
    }
}

#[test]
fn a_file_that_is_too_much_is_refused_by_a_limit() {
    let nested = |open: &str, inner: &str, close: &str| open.repeat(100_000) + inner + &close.repeat(100_000);
    let doubling = |depth, inner: &str| {
        format!("macro D (F) = F or F end_macro {}{inner}{}", "D (".repeat(depth), ")".repeat(depth))
    };
    let patterns: String = (0..1001).map(|number| format!("a.{number}\n")).collect();
    for (file, contents, limit) in [
        ("live.mcl", nested("(", "true", ")"), "nested more than 200 deep"),
        ("live.mcf", format!("<{}>true", nested("(", "a", ")")), "nested more than 200 deep"),
        ("live.mcf", "(".repeat(1_000_001), "more than a million tokens"),
        ("live.mcl", doubling(60, "true"), "more than a million tokens"),
        ("live.mcl", doubling(12, &format!("<\"{}\">true", "a".repeat(1 << 20))), "more than 64 MiB"),
        ("live.mcl", " ".repeat((16 << 20) + 1), "the limit of 16 MiB"),
        ("inputs.io", format!("input\n{}", nested("\\(", "a", "\\)")), "the limit of 64 KiB"),
        ("inputs.io", format!("input\n{patterns}"), "more than 1000 different patterns"),
        ("inputs.io", "input\na\\{1000000000\\}".into(), "cannot use the regular expression"),
        ("project.toml", format!("format = {}", nested("[", "", "]")), "recurs"),
    ] {
        let saved = Saved::new(str::to_owned, plain);
        fs::write(saved.path(file), contents).unwrap();
        let message = saved.refusal(file);
        assert!(message.contains(limit), "{limit}: {message:.200}");
    }
}
