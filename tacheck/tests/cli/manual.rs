//! The manual: `--help`, completions, the man page, and the commands and links in the docs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{assert_says, text};

#[test]
fn help_opens_with_examples() {
    let (code, help) = text(&["--help"]);
    assert_eq!(code, 0);
    assert!(help.find("Examples:").unwrap() < help.find("Usage:").unwrap());
}

#[test]
fn completions_know_commands_options_and_values() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(&["completions", shell], 0, &["certify", "time-limit"]);
    }
    let script = text(&["completions", "bash"]).1
        + "\nCOMP_WORDS=(tacheck m.xml --trace sh); COMP_CWORD=3; _tacheck tacheck sh --trace; echo $COMPREPLY";
    let (_folder, path) = crate::file("complete.bash", script);
    assert_eq!(Command::new("bash").arg(path).output().unwrap().stdout, b"shortest\n");
}

#[test]
fn the_man_page_covers_every_command() {
    let sections = [".TH tacheck 1", ".SH EXAMPLES", r"\-\-deadlock", "TACHECK LTS REDUCE", "EXIT STATUS"];
    assert_says(&["man"], 0, &sections);
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().unwrap() == "md");
    docs.chain(["../README.md".into(), "../fixtures/README.md".into()]).collect()
}

/// A command, and what the page says that it prints.
struct Example {
    command: String,
    output: Vec<String>,
}

/// The lines that call tacheck in `sh` blocks, and those that begin with `$` in `console` blocks.
fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut language) = (Vec::<Example>::new(), "");
    for line in page.replace("\\\n", "").lines() {
        let line = line.replace("cargo run -- ", "tacheck ");
        let command = match (line.strip_prefix("```"), language) {
            (Some(opened), _) => {
                language = ["sh", "console"].into_iter().find(|known| *known == opened).unwrap_or("");
                None
            }
            (None, "sh") if line.starts_with("tacheck") || line.contains("| tacheck") => Some(&line[..]),
            (None, "console") if line.starts_with("$ ") => Some(&line[2..]),
            (None, "console") => {
                examples.last_mut().unwrap().output.push(line.clone());
                None
            }
            _ => None,
        };
        examples.extend(command.map(|command| Example { command: command.into(), output: Vec::new() }));
    }
    examples
}

/// Without the spacing, and without figures of time.
fn comparable(line: &str) -> Vec<&str> {
    let is_time = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    line.split([' ', '(', ')']).filter(|word| !word.is_empty() && !is_time(word)).collect()
}

/// A folder with a copy of the fixtures, so that commands can write beside them.
fn scratch() -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in WalkDir::new("../fixtures") {
        let path = entry.unwrap().into_path();
        let copy = folder.path().join(path.strip_prefix("..").unwrap());
        if path.is_dir() { fs::create_dir(copy) } else { fs::copy(path, copy).map(drop) }.unwrap();
    }
    folder
}

#[test]
fn the_commands_in_the_docs_run_and_print_what_is_shown() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_tacheck")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut count = 0;
    for page in pages() {
        let folder = scratch();
        for Example { command, output } in examples(&fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&folder).stdin(Stdio::null());
            let run =
                shell.env("PATH", &path).env("HOME", folder.path()).env("NO_COLOR", "1").output().unwrap();
            let printed = String::from_utf8_lossy(&run.stdout);
            let context = format!("{}: {command}\n{printed}", page.display());
            assert!(matches!(run.status.code(), Some(0 | 1)), "{context}");
            let mut lines = printed.lines().map(comparable);
            for shown in output.iter().filter(|line| !["", "..."].contains(&line.trim())) {
                assert!(lines.any(|line| line == comparable(shown)), "no `{shown}` from {context}");
            }
            count += 1;
        }
    }
    assert!(count >= 30, "only {count} commands were found");
}

#[test]
fn the_links_between_pages_lead_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|own: char| !own.is_alphanumeric() && own != '-', "")
    };
    for page in pages() {
        let contents = fs::read_to_string(&page).unwrap();
        let prose: String = contents.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == section)
            };
            let is_sound =
                link.starts_with("https:") || target.exists() && (section.is_empty() || has_section());
            assert!(is_sound, "{}: {link}", page.display());
        }
    }
}
