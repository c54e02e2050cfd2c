//! The short ways to take a step against the general one, on random models that mostly allow them.
//!
//! All must take the same steps in the same order, so even their counts and runs agree. These models are
//! too large for the region graph. `SHORT_WAY_SEEDS=0..10000` is a long run.

use std::ops::Range;

use fastrand::Rng;
use ta_checker::{Options, Tuning, check};
use ta_model::{LocationId, ProcessId, Property, Query};
use uppaal_import::QueryText;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SHORT_WAY_SEEDS") else { return 0..50 };
    let (start, end) = range.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Up to `most` of the `forms`, with a small number for each `#`. A form after `?` is seldom taken.
fn some(random: &mut Rng, most: usize, forms: &[&str]) -> Vec<String> {
    let mut chosen = Vec::new();
    for _ in 0..random.usize(..=most) {
        let form = forms[random.usize(..forms.len())];
        if !form.starts_with('?') || random.u8(..8) == 0 {
            let letters = form.trim_start_matches('?').chars();
            chosen.push(letters.map(|letter| if letter == '#' { random.digit(4) } else { letter }).collect());
        }
    }
    chosen
}

fn labelled(label: &str, parts: &[String], separator: &str) -> String {
    if parts.is_empty() { String::new() } else { format!("{label} {};", parts.join(separator)) }
}

fn edge(random: &mut Rng, source: usize, locations: usize) -> String {
    let guards = [
        "x >= #",
        "x < 1 + #",
        "y > #",
        "y <= #",
        "g == #",
        "g >= #",
        "n == #",
        "n != #",
        "n < 3",
        "wide != 100",
        "a[n] == 0",
        "x >= n",
        "a[id] != n",
        "?a[n + 1] == 0",
    ];
    let updates = [
        "x = 0",
        "x = 0",
        "y = 0",
        "y = #",
        "g = 0",
        "n = #",
        "n = (n + 1) % 4",
        "wide = 100",
        "wide = 0",
        "a[n] = 1 - a[n]",
        "a[id] = 0",
        "x = n",
        "restart(x)",
        "?n++",
        "?y = x",
    ];
    let channels = ["c[0]!", "c[0]?", "c[1]!", "c[1]?", "?c[n % 2]!", "?c[n % 2]?"];
    format!(
        "L{source} -> L{} {{ {} {} {} }}",
        random.usize(..locations),
        labelled("guard", &some(random, 2, &guards), " && "),
        labelled("sync", &some(random, 1, &channels), ""),
        labelled("assign", &some(random, 2, &updates), ", "),
    )
}

/// One or two templates with two instances each, so that steps recur under other names.
fn model(random: &mut Rng) -> String {
    let mut text = "clock g; chan c[2]; int[0, 3] n; int[0, 100] wide; int[0, 1] a[4];
        void restart(clock &z) { if (n % 2 == 0) z = 0; }\n"
        .to_owned();
    let names = &["P", "Q"][..random.usize(1..=2)];
    for name in names {
        let count = random.usize(2..=4);
        let location = |number| {
            let invariant = some(random, 1, &["x <= 2 + #", "y < 4", "g <= 5", "?x <= n + 1"]);
            format!("L{number} {}", invariant.iter().map(|own| format!("{{ {own} }}")).collect::<String>())
        };
        let locations = Vec::from_iter((0..count).map(location)).join(", ");
        let kind = ["commit L1;", "urgent L1;", "", ""][random.usize(..4)];
        let edges =
            Vec::from_iter((0..2 * count).map(|number| edge(random, number % count, count))).join(",\n");
        text += &format!(
            "process {name}(const int[0, 1] id) {{ clock x, y; state {locations}; {kind} init L0; trans {edges}; }}\n"
        );
    }
    text + &format!("system {};", names.join(", "))
}

#[test]
fn every_way_takes_the_same_steps() {
    const MOST_BYTES: usize = 60_000;
    let mut explored = 0;
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let text = model(&mut random);
        let import = uppaal_import::read_xta("random.xta", &text, &Default::default());
        let import = import.unwrap_or_else(|problems| panic!("{problems:?}\n{text}"));
        let parse = |query| import.scope.query(&import.network, &QueryText::new(query)).unwrap();
        let cycle = Query::new("cycle", Property::Recurrent(ProcessId::new(1).is_at(LocationId::new(1))));
        let mut options = Options::default();
        (options.reductions, options.memory_limit) = (random.bool(), Some(MOST_BYTES));
        options.tuning.simulation = random.bool();

        for query in [parse("E<> false"), parse("A[] not (P(0).L1 && P(1).L1 && n == 3)"), cycle] {
            let switches: [fn(&mut Tuning); 4] = [
                |tuning| tuning.timetables = false,
                |tuning| tuning.packed_steps = false,
                |tuning| tuning.remembered_steps = false,
                |_| {},
            ];
            let [general, others @ ..] = switches.map(|switch| {
                let mut options = options.clone();
                switch(&mut options.tuning);
                check(&import.network, &query, &options)
            });
            explored += general.stats.explored;
            // An edge that is found twice takes memory, so a search for cycles may reach the limit sooner.
            let is_cut_short = |outcome: &ta_checker::Outcome| outcome.stats.bytes > MOST_BYTES * 7 / 8;
            for other in others.iter().filter(|other| query.text != "cycle" || !is_cut_short(other)) {
                let [ours, theirs] = [other, &general]
                    .map(|each| (&each.answer, each.stats.stored, each.stats.explored, &each.run));
                assert_eq!(ours, theirs, "seed {seed}: {}\n{text}", query.text);
            }
        }
    }
    assert!(explored > 100 * seeds().count() as u64, "the models are too small: {explored}");
}
