use ta_lts::{Labels, Lts, Pattern, Relabelling};

use crate::read;

#[test]
fn the_dialects_of_aut_are_read_and_written_back() {
    let lts = read(
        "des(1,4,9)   \r\n\r\n( 1 , PUT , 0 )\r\n(0,\"GET (\"a\", b)\",2)\n(2,\"tau\",2)\n(1,\"PUT\",0)",
    );
    let mut text = Vec::new();
    lts.write(&mut text).unwrap();
    let expected =
        "des (1, 4, 9)\n(0, \"GET (\"a\", b)\", 2)\n(1, \"PUT\", 0)\n(1, \"PUT\", 0)\n(2, \"tau\", 2)\n";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
    let info = lts.info();
    assert_eq!((info.reachable, info.deadlock, info.livelock, info.deterministic), (3, false, true, true));
}

#[test]
fn the_internal_action_can_be_chosen() {
    let text = "des (0,1,1)\n(0,i,0)";
    assert!(read(text).info().livelock);
    assert!(!Lts::read("f", text.as_bytes(), Labels::with_internal("tau", [])).unwrap().info().livelock);
}

#[test]
fn huge_counts_and_state_numbers_take_no_memory() {
    let lts = read("des (4000000000, 1, 18000000000000000000)\n(4000000000, a, 3999999999)");
    assert_eq!((lts.state_count(), lts.info().reachable), (18_000_000_000_000_000_000, 2));
}

#[test]
fn bad_files_are_refused_with_their_line() {
    let long = format!("des (0,1,1)\n(0,{},0)", "a".repeat(1 << 20));
    for (text, expected) in [
        (&b""[..], "f:1: this is an empty file, not a transition system"),
        (b"(0,a,0)", "f:1: expected the header"),
        (
            b"des (0, 99999999999999, 1)\n(0,a,0)",
            "f:1: the header promises 99999999999999 transitions, but 1 follow",
        ),
        (b"des (0,0,1)\n(0,a,0)", "f:2: the header promises only 0 transitions"),
        (b"des (2,0,2)", "f:1: state 2 is out of range"),
        (b"des (0,1,2)\n\n(0,a,2)", "f:3: state 2 is out of range"),
        (b"des (0,1,2)\n(0,a)", "f:2: expected a transition"),
        (b"des (0,1,2)\n(0,\"a,1)", "f:2: the label's quote is never closed"),
        (b"des (0,1,3)\n(0,a,1 1/2 2)", "f:2: probabilistic"),
        (b"des (0,1,1)\n(0,\xff,0)", "f:2: the text is not UTF-8"),
        (long.as_bytes(), "f:2: a line is longer than 1 MiB"),
    ] {
        let error = Lts::read("f", text, Labels::default()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn patterns_are_basic_and_match_whole_labels() {
    for (pattern, yes, no) in [
        ("r1(.*)", "r1(d1)", "r1d1"),
        ("IO !+1|2?", "IO !+1|2?", "IO !!1"),
        (r"\(a\|b\)\11", "bb1", "ab1"),
        (r"a\{2,3\}", "aa", "aaaa"),
        (r"[]\[:digit:]a-c]*", r"]\7b", "d"),
        ("^*a$b$", "*a$b", "a$b"),
        ("OUT", "OUT", "OUT !1"),
    ] {
        let compiled = Pattern::new(pattern).unwrap();
        assert!(compiled.matches(yes).unwrap() && !compiled.matches(no).unwrap(), "{pattern}");
    }
    for pattern in [r"a\", r"\)\(", "[a", r"\(\?i\)a", r"\d", r"\2"] {
        assert!(Pattern::new(pattern).is_err(), "{pattern}");
    }
}

#[test]
fn renaming_comes_before_hiding() {
    let pattern = |text| Pattern::new(text).unwrap();
    let rules =
        Relabelling::default().hide(pattern("out 2")).rename(pattern(r"s(\(.\))"), r"out \1").unwrap();
    let lts = Lts::explore(rules.apply(&read("des (0,3,1)\n(0,s(1),0)\n(0,s(2),0)\n(0,r,0)"))).unwrap();
    assert_eq!(lts.info().actions, ["i", "out 1", "r"]);
    assert!(rules.rename(pattern("a"), r"\1").is_err());
}
