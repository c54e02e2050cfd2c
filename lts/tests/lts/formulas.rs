use std::fs;

use fastrand::Rng;
use ta_lts::{Error, Formula};

use crate::{Plain, States, fixpoint, read};

/// A formula's text, and the states where it holds, given those of the variables or of what follows.
type Meaning = (String, Box<dyn Fn(&Plain, &[States]) -> States>);

fn complement(system: &Plain, states: &States) -> States {
    &(0..system.states).collect() - states
}

/// Means the states from which such a path leads into the one set that it is given.
fn random_path(rng: &mut Rng, depth: u32) -> Meaning {
    let kind = if depth == 0 { 0 } else { rng.u32(..7) };
    if kind < 2 {
        let choices = [
            ("\"a\"", "a"),
            ("\"tau\"", "i"),
            ("true", "abi"),
            ("not 'b'", "ai"),
            ("(\"a\" or \"b\") and not \"a\"", "b"),
        ];
        let (text, admitted) = choices[rng.usize(..choices.len())];
        return (
            text.into(),
            Box::new(move |system, goal| {
                let leads =
                    |step: &&(u32, String, u32)| admitted.contains(&step.1) && goal[0].contains(&step.2);
                system.transitions.iter().filter(leads).map(|step| step.0).collect()
            }),
        );
    }
    let ((a, first), (b, second)) = (random_path(rng, depth - 1), random_path(rng, depth - 1));
    match kind {
        2 => (format!("({a} . {b})"), Box::new(move |system, goal| first(system, &[second(system, goal)]))),
        3 => (
            format!("({a} | {b})"),
            Box::new(move |system, goal| &first(system, goal) | &second(system, goal)),
        ),
        4 => (format!("({a})?"), Box::new(move |system, goal| &first(system, goal) | &goal[0])),
        _ => (
            format!("({a}){}", if kind == 5 { "*" } else { "+" }),
            Box::new(move |system, goal| {
                let once_or_more = fixpoint(States::new(), |found| first(system, &[found | &goal[0]]));
                if kind == 5 { &once_or_more | &goal[0] } else { once_or_more }
            }),
        ),
    }
}

fn random_formula(rng: &mut Rng, depth: u32, variables: usize) -> Meaning {
    let kind = rng.u32(..if depth == 0 { 3 } else { 14 });
    let mut part = |variables| random_formula(rng, depth - 1, variables);
    match kind {
        0 | 1 if variables > 0 => {
            let index = rng.usize(..variables);
            (format!("X{index}"), Box::new(move |_, values| values[index].clone()))
        }
        0 => ("true".into(), Box::new(|system, _| (0..system.states).collect())),
        1 => ("false".into(), Box::new(|_, _| States::new())),
        2 => {
            let (text, path) = random_path(rng, 2);
            (
                format!("<{text}>@"),
                Box::new(move |system, _| {
                    fixpoint((0..system.states).collect(), |goal: &States| {
                        path(system, std::slice::from_ref(goal))
                    })
                }),
            )
        }
        3 => {
            let (text, inner) = part(0);
            (format!("not {text}"), Box::new(move |system, _| complement(system, &inner(system, &[]))))
        }
        4 => {
            let ((a, left), (b, right)) = (part(0), part(0));
            (
                format!("({a} equ {b})"),
                Box::new(move |system, _| complement(system, &(&left(system, &[]) ^ &right(system, &[])))),
            )
        }
        5..=7 => {
            let ((a, left), (b, right)) = (part(variables), part(variables));
            let (word, join): (_, fn(&States, &States) -> States) =
                if kind == 5 { ("or", |a, b| a | b) } else { ("and", |a, b| a & b) };
            (
                format!("({a} {word} {b})"),
                Box::new(move |system, values| join(&left(system, values), &right(system, values))),
            )
        }
        8 | 9 => {
            let (text, body) = part(variables + 1);
            (
                format!("{} X{variables} . {text}", if kind == 8 { "mu" } else { "nu" }),
                Box::new(move |system, values| {
                    let start = (0..if kind == 8 { 0 } else { system.states }).collect();
                    fixpoint(start, |guess: &States| {
                        body(system, &[values, std::slice::from_ref(guess)].concat())
                    })
                }),
            )
        }
        _ => {
            let ((after, then), (text, path)) = (part(variables), random_path(rng, 2));
            if kind < 12 {
                return (
                    format!("<{text}>{after}"),
                    Box::new(move |system, values| path(system, &[then(system, values)])),
                );
            }
            (
                format!("[{text}]{after}"),
                Box::new(move |system, values| {
                    complement(system, &path(system, &[complement(system, &then(system, values))]))
                }),
            )
        }
    }
}

#[test]
fn verdicts_agree_with_iteration_on_the_system_and_on_the_evidence() {
    let mut verdicts = [0, 0];
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let (text, meaning) = random_formula(rng, 4, 0);
        let formula = match Formula::parse("random.mcl", &text) {
            Err(Error::Unsupported(_)) => continue,
            parsed => parsed.unwrap(),
        };
        for system in [3, 7].map(|states| Plain::random(rng, states, &["a", "b", "i"])) {
            let answer = formula.check(&system.lts()).unwrap();
            verdicts[usize::from(answer.holds)] += 1;
            assert_eq!(answer.holds, meaning(&system, &[]).contains(&0), "seed {seed}: {text}");
            assert_eq!(
                answer.holds,
                meaning(&Plain::of(&answer.evidence), &[]).contains(&0),
                "seed {seed}: {text}"
            );
            for (from, label, to) in answer.evidence.transitions() {
                assert!(
                    system
                        .steps(answer.states[from as usize])
                        .any(|step| step == (label, answer.states[to as usize]))
                );
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

fn verdict(name: &str, text: &str) -> Result<bool, String> {
    let system = read("des (0,4,3)\n(0,\"r(d1, 2)\",1)\n(1,tau,2)\n(2,\"b|a\",0)\n(0,\"x!1 x!1\",0)");
    Ok(Formula::parse(name, text).map_err(|error| error.to_string())?.check(&system).unwrap().holds)
}

#[test]
fn both_syntaxes_are_read() {
    for (name, text, expected) in [
        ("f.mcl", r#"< "r(" # 'd.' # ", 2)" . "i" > true"#, true),
        ("f.mcl", r"< '\(x!.\) \1' > @ and not < 'r' > true", true),
        ("f.mcl", r#"< "no" . false | 'x.*' > true"#, true),
        ("f.mcl", r#"@ (true* . "i") and [ "i" ] -|"#, true),
        ("f.mcl", "false implies false implies false", false),
        (
            "f.mcl",
            "macro M (A) = < A > true end_macro macro M () = M (nil) end_macro M () and M ((true))",
            true,
        ),
        ("f.mcf", "false => false => false % to the right", true),
        ("f.mcf", "<r(d1,2).tau.a|b>true && [true*]<true>true", true),
        ("f.mcf", "<(no + r(d1,2))+ . (tau)+>true", true),
        ("f.mcf", "mu X. <a|b>true || <!(no || other)>X", true),
        ("f.mcf", "<r>true", false),
    ] {
        assert_eq!(verdict(name, text), Ok(expected), "{text}");
    }
}

#[test]
fn bad_formulas_are_refused_with_their_cause() {
    let deep = ["(", "not ", "true equ ", "true implies ", "<true>"].map(|part| part.repeat(50_000) + "true");
    let cases = [
        ("f.mcl", "true and\nX", "f.mcl:2: X is not bound"),
        ("f.mcl", "mu X . not X", "odd number of negations"),
        ("f.mcl", "mu X . (X equ true)", "under `equ`"),
        ("f.mcl", "mu X . true or X", "X is not bound"),
        ("f.mcl", r#"nu X . < true* . "a" > X"#, "not alternation-free: X"),
        ("f.mcf", "nu X. mu Y. <a>X || <b>Y", "not alternation-free: X"),
        ("f.mcf", "forall d: D . true", "`forall` belongs to formulas with data"),
        ("f.mcf", "nu X(n: Nat = 0). true", "a parameter belongs"),
        ("f.mcf", "<a(", "expected `>`, found the end"),
        ("f.mcl", r"< '\(' > true", "never closed"),
        ("f.mcl", "(* open", "never closed"),
        ("f.mcl", "", "this is an empty file"),
        ("f.mcl", "(* *)", "expected a formula, found the end"),
        ("f.mcl", "AG (true)", "no macro has this name"),
        ("f.mcl", "macro M (A) = M (A A) end_macro M (true)", "more than a million tokens"),
        ("f.mcl", "macro M (A) = A", "expected `end_macro`"),
        ("f.mcl", "library absent.mcl end_library true", "f.mcl:1: cannot read absent.mcl"),
    ];
    for (name, text, cause) in
        cases.into_iter().chain(deep.iter().map(|text| ("f.mcl", &**text, "nested more than")))
    {
        let error = verdict(name, text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn libraries_are_included_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.mcl"),
        "library b.mcl end_library macro AG (F) = [ true* ] (F) end_macro",
    )
    .unwrap();
    fs::write(
        folder.path().join("b.mcl"),
        "library a.mcl end_library macro LIVE () = < true > true end_macro",
    )
    .unwrap();
    let main = folder.path().join("main.mcl");
    assert_eq!(verdict(main.to_str().unwrap(), "library a.mcl, b.mcl end_library AG (LIVE ())"), Ok(true));
}
