//! XML as people save it, files that are not models, and input past the limits.

mod common;

use common::{edges, errors, load, quoted, with_edge};
use ta_model::Diagnostic;
use uppaal_import::{Import, Options, read_xml, read_xta};

const MODEL: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'flat-1_2.dtd'>
<nta><declaration>int n; clock x; // é
typedef int[0,2] id_t;</declaration>
<template><name> P </name><parameter>const id_t id</parameter><declaration/>
<location id="a"><name>Idle</name><label kind="invariant"/></location><location id="b"/><init ref="a"/>
<transition><source ref="a"/><target ref="b"/>
<label kind="guard">x &lt; 3 &amp;&amp;<!-- é --> <![CDATA[n < 2]]> && id &#62;= n</label>
<label kind="synchronisation">/* none */</label><label kind="comments">any text</label>
<label kind="assignment">x = 0,
n = id</label></transition></template>
<system>system P;</system>
<queries><query><formula/></query><query><formula>
A[] n &lt;
  3 // always</formula><comment>Bounded</comment><expect outcome="failure"/>
<result outcome="success" timestamp="2024-01-02"/></query></queries></nta>"#;

fn read(bytes: impl AsRef<[u8]>) -> Result<Import, Vec<Diagnostic>> {
    read_xml("m.xml", bytes.as_ref(), &Options::default())
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let utf16 = format!("\u{feff}{MODEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = MODEL.replace("utf-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    let windows = format!("\u{feff}{}", MODEL.replace('\n', "\r\n")).into_bytes();
    for bytes in [MODEL.as_bytes().to_vec(), utf16, latin1, windows] {
        let import = read(bytes).unwrap();
        assert_eq!(edges(&import, 2), ["x < 3 && n < 2 && 2 >= n /  / x = 0, n = 2"]);
        assert_eq!(import.network.processes()[0].locations[1].name, "_b");
        assert!(import.network.sources()[0].text().contains('é'));
        let [query] = &import.queries[..] else { panic!("one query") };
        assert_eq!(
            (query.number(), query.line(), query.text(), query.comment()),
            (2, 14, "A[] n < 3", "Bounded")
        );
        let (saved, expected) = (query.saved().unwrap(), query.expected().unwrap());
        assert_eq!((saved.outcome, saved.timestamp.as_deref()), (Some(true), Some("2024-01-02")));
        assert_eq!(expected.outcome, Some(false));
    }
}

#[test]
fn independent_errors_are_each_reported_once_at_their_real_place() {
    let broken = MODEL.replace("&#62;= n", "&#62;= m").replace("n = id", "n = Id").replace('\n', "\r\n");
    let errors = read(broken).unwrap_err();
    assert_eq!(
        errors.iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        [
            "m.xml:8:82: `m` is not declared (in template P, guard of Idle -> _b)",
            "m.xml:11:5: `Id` is not declared (in template P, update of Idle -> _b)",
        ]
    );
    assert_eq!(errors[1].help.as_deref(), Some("did you mean `id`?"));
    assert_eq!(quoted(&read(MODEL.replace("[n < 2]", "[n < 2 @]")).unwrap_err()[0]), "@");
    assert_eq!(quoted(&read(MODEL.replace("x &lt; 3", "x &lt; &lt; 3")).unwrap_err()[0]), "&lt;");
}

#[test]
fn xml_that_is_no_model_is_refused_with_the_cause() {
    for (text, cause) in [("<svg/>", "<svg>"), (&MODEL[..400], "malformed")] {
        assert!(read(text).unwrap_err()[0].message.contains(cause), "{cause}");
    }
    assert!(read(MODEL.replace("\"guard\"", "\"gaurd\"")).unwrap_err()[0].message.contains("gaurd"));
}

#[test]
fn an_unknown_element_is_not_skipped() {
    for (known, unknown) in
        [("<name>Idle", "<comitted/>"), ("<source ", "<guard>n == 1</guard>"), ("<init ", "<transistion/>")]
    {
        let errors = read(MODEL.replace(known, &format!("{unknown}{known}"))).unwrap_err();
        assert!(errors[0].message.contains("has no meaning inside"), "{}", errors[0]);
    }
}

#[test]
fn any_doctype_or_none_changes_nothing() {
    let doctype = MODEL.lines().nth(1).unwrap();
    for other in
        ["", "<!DOCTYPE nta>", "<!doctype nta SYSTEM 'x>y.dtd'>", "<!DOCTYPE nta [<!ELEMENT nta ANY>]>"]
    {
        assert_eq!(edges(&read(MODEL.replace(doctype, other)).unwrap(), 2), edges(&read(MODEL).unwrap(), 2));
    }
}

#[test]
fn damaged_files_never_panic_or_make_an_invalid_network() {
    let model = with_edge(
        "typedef int[0, 1] id_t; typedef struct { id_t a [ 2 ] ; clock c ; double d ; } r_t; r_t r [ 2 ] ; int n ;
         const int K [ 2 ] = { 1 , 2 } ; clock x ; bool b ; chan c [ 2 ] ; typedef int v_t [ 2 ] ; v_t v ;
         v_t g ( const v_t & w , int k ) { v_t u = w ; for ( j : id_t ) u [ j ] += k ; return b ? u : w ; }
         int f ( r_t & s , const int & k ) { if ( k > 0 ) s . c = 0 ; else s . d = 1.5 * k ; return k ; }",
        "select i : id_t ; guard x < K [ i ] && ( b || r [ i ] . c > 1 ) && g ( v , n ) == K ; sync c [ i ] ! ;
         assign r [ n ] = r [ 0 ] , n = f ( r [ i ] , n + 1 ) , v = g ( K , fint ( 0.5 * i ) ) , x = x + n ++ ;",
    );
    load(&model);
    let words: Vec<_> = model.split(' ').filter(|word| !word.is_empty()).collect();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..3) {
            damaged[random.usize(..words.len())] = random.choice(&words).unwrap();
        }
        let damaged = damaged.join(" ");
        for error in read_xta("m", &damaged, &Options::default()).err().unwrap_or_default() {
            assert!(error.position.is_some(), "{error}\n{damaged}");
        }
    }
    for _ in 0..2_000 {
        let mut bytes = MODEL.as_bytes().to_vec();
        bytes[random.usize(..MODEL.len())] = random.choice(*b"<>&;\"/ \xff\0").unwrap();
        assert!(read(bytes).err().is_none_or(|errors| !errors.is_empty()));
    }
}

/// Ways to nest `depth` levels deep, or as near as whole steps allow.
fn deep_models(nesting: usize, depth: usize) -> Vec<String> {
    let nest =
        |open: &str, core, close: &str| format!("{}{core}{}", open.repeat(nesting), close.repeat(nesting));
    let calls: String = (0..depth / 3).map(|n| format!("int f{}() {{ return f{n}(); }}", n + 1)).collect();
    let declarations = [
        format!("int f() {{ return {}; }}", nest("(", "n", ")")),
        format!("int f() {{ return {}; }}", nest("a[", "n", "]")),
        format!("int g(int k) {{ return k; }} int f() {{ return {}; }}", nest("g(", "n", ")")),
        format!("int f() {{ return {}; }}", nest("n ? 1 : ", "n", "")),
        format!("int f() {{ return {}; }}", nest("forall (i : int[0, 0]) ", "n", "")),
        format!("int f() {{ return n{}; }}", " + n".repeat(depth)),
        format!("void f() {{ {} }}", nest("if (n) n = 1; else ", ";", "")),
        format!("void f() {{ {} }}", nest("{", "", "}")),
        format!("int f0() {{ return 1; }} {calls} int k = f{}();", depth / 3),
    ];
    declarations.map(|declarations| with_edge(&format!("int n, a[1]; {declarations}"), "")).into()
}

#[test]
fn the_deepest_models_allowed_fit_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread
        .spawn(|| deep_models(245, 390).iter().for_each(|model| drop(load(model))))
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn input_past_a_limit_is_refused_by_naming_it() {
    let large = [
        with_edge("int a[2000000000];", ""),
        with_edge(&format!("int a{};", "[1]".repeat(100)), ""),
        with_edge("", "select i : int, j : int;"),
        with_edge("clock x;", "guard forall (i : int[0, 2000000000]) x > i;"),
        with_edge("int spin() { while (true) {} return 1; } int n = spin();", ""),
        "process P(const int[1, 30000] i, const int[1, 30000] j) { state A; init A; } system P;".to_owned(),
        "process P(const int[1, 30000] i) { chan c[1000000]; state A; init A; } system P;".to_owned(),
    ];
    for model in large.iter().chain(&deep_models(20_000, 20_000)) {
        assert!(errors(model)[0].message.contains("limit of"), "{model:.200}");
    }
}
