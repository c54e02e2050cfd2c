//! Random UPPAAL models, built so that reductions have something to do and something to get wrong.

use fastrand::Rng;

/// The pieces that one family of models is made of. In them `#` stands for the number of a process.
pub(crate) struct Family {
    globals: &'static str,
    locals: &'static str,
    /// Whether all processes are instances of one template.
    is_symmetric: bool,
    /// Out of 100 locations, how many are urgent or committed.
    haste: u8,
    guards: &'static [&'static str],
    updates: &'static [&'static str],
    syncs: &'static [&'static str],
    /// Guards, updates and syncs that spoil a reduction. A model gets few of them, or none.
    spoilers: [&'static [&'static str]; 3],
    /// One more process, named `Other`.
    others: &'static [&'static str],
    facts: &'static [&'static str],
}

pub(crate) const SYMMETRIC: Family = Family {
    globals: "typedef int[1,N] id_t; int[0,N] id; bool flag[id_t]; int[0,N] line[2]; bool knows[id_t][id_t];
        chan ask, tell[id_t]; broadcast chan all; int[0,3] n;
        bool nobody() { for (i : id_t) if (flag[i]) return false; return true; }
        void clear() { for (i : id_t) flag[i] = false; }
        int first() { for (i : id_t) if (flag[i]) return i; return 0; }
        void last() { for (i : id_t) if (flag[i]) id = i; }",
    locals: "int[0,N] seen;",
    is_symmetric: true,
    haste: 12,
    guards: &[
        "id == 0",
        "id == pid",
        "id != pid",
        "seen == id",
        "!flag[pid]",
        "nobody()",
        "line[0] == pid",
        "forall (i : id_t) i == pid || !flag[i]",
        "exists (i : id_t) knows[i][pid]",
        "(sum (i : id_t) flag[i]) < 2",
    ],
    updates: &[
        "id = pid",
        "id = 0",
        "seen = id",
        "flag[pid] = true",
        "flag[pid] = false",
        "clear()",
        "line[0] = line[1], line[1] = pid",
        "knows[pid][id != 0 ? id : pid] = true",
    ],
    syncs: &["ask!", "ask?", "tell[pid]!", "tell[pid]?", "all!", "all?"],
    spoilers: [
        &[
            "id < pid",
            "id == 1",
            "pid != N",
            "first() == pid",
            "flag[1]",
            "flag[id]",
            "flag[id] || flag[pid]",
        ],
        &["id = pid % N + 1", "last()", "n = pid", "flag[N] = true", "id = N"],
        &["tell[1]!", "tell[id]!"],
    ],
    others: &[
        "state A; init A; trans A -> A { select e : id_t; sync tell[e]?; assign id = e; };",
        "state A, B; init A; trans A -> B { sync ask?; }, B -> A { select e : id_t; guard flag[e]; sync tell[e]!; };",
    ],
    facts: &[
        "P(#).L1",
        "P(#).L2",
        "id == #",
        "flag[#]",
        "P(#).x > 1",
        "P(#).seen == 0",
        "(exists (i : id_t) P(i).L2)",
        "(forall (i : id_t) P(i).L1)",
        "(sum (i : id_t) P(i).L1) > 1",
        "(exists (i : id_t) P(i).L1 && P(i).x > 2)",
        "(exists (i : id_t) exists (j : id_t) i != j && P(i).L2 && P(j).L2)",
        "(exists (i : id_t) id == i && !flag[i])",
    ],
};

/// Processes that mostly mind their own business, often while no time passes.
pub(crate) const HURRIED: Family = Family {
    globals: "chan a, b, call, reply; urgent chan now; broadcast chan all; int[0,2] shared, passed, limit = 2; clock z;",
    locals: "int[0,2] own;",
    is_symmetric: false,
    haste: 45,
    guards: &["own == 0", "own < 2", "own == 1"],
    updates: &["own = 1", "own = (own + 1) % 3", "own = 0"],
    syncs: &["a!", "a?", "b!", "b?", "call!", "reply?", "all!", "all?"],
    spoilers: [
        &["shared == 0", "shared == own", "z < 2", "z >= 1"],
        &["shared = own", "shared = 1", "z = 0", "limit = own", "own++", "own = passed", "passed = own"],
        &["now!", "now?"],
    ],
    others: &[
        "state A, B; urgent B; init A; trans A -> B { sync call?; }, B -> A { sync reply!; assign passed = 1; };",
        "state A, B; commit B; init A; trans A -> B { sync call?; }, B -> A { sync reply!; };",
        "state A { z <= limit }, B; init A; trans A -> B { sync a?; }, B -> A { sync all?; assign z = 0; };",
    ],
    facts: &["P#.L1", "P#.L2", "P#.own == 2", "shared == 1", "P#.x > 1", "z > 3"],
};

/// Processes that only meet on channels.
pub(crate) const LOOSE: Family = Family {
    haste: 0,
    syncs: &["a!", "a?", "b!", "b?"],
    spoilers: [
        &["shared == 0", "z < 2"],
        &["shared = own", "z = 0", "own++", "x = 1", "limit = own"],
        &["call!"],
    ],
    others: &[
        "state A { z <= limit }, B; init A; trans A -> B { sync a?; }, B -> A { sync call?; assign z = 0; };",
    ],
    facts: &["P#.L1", "P#.L2", "P#.L0", "P#.own == 2", "shared == 1"],
    ..HURRIED
};

pub(crate) const DEAD_DATA: Family = Family {
    globals: "chan a; broadcast chan all; int[0,2] passed, ring[3], head, length, log; int[0,3] count;
        void put(int v) { ring[(head + length) % 3] = v; length++; }
        int take() { int v = ring[head]; head = (head + 1) % 3; length--; return v; }
        void swap(int[0,2] &p, int[0,2] &q) { int[0,2] t = p; p = q; q = t; }
        int total() { int s = 0, i = 0; while (i < length) { s += ring[(head + i) % 3]; i++; } return s; }",
    locals: "int[0,2] own, scratch; bool inside;",
    is_symmetric: false,
    haste: 10,
    guards: &["own == 0", "own == 1", "scratch < 2", "total() < 2"],
    updates: &[
        "own = 1", "own = (own + 1) % 3", "scratch = own", "scratch = 2", "own = scratch", "passed = own", "log = own",
        "count = (count + 1) % 4", "count = count < 3 ? count + 1 : 0", "inside = true", "swap(own, scratch)",
        "length < 2 ? put(own) : put(0), length = length > 1 ? 1 : length", "own = length > 0 ? take() : own",
    ],
    syncs: &["a!", "a?", "all!", "all?"],
    spoilers: [&["count == 2", "log == 1", "ring[1] == 1", "inside"], &["count++", "own = passed", "own = ring[head]", "log = 2 / own"], &["a!"]],
    others: &[
        "int[0,2] q[2], n; state A, B; init A; trans A -> A { select v : int[1,2]; guard n < 2; assign q[n] = v, n++; },
            A -> B { guard n > 0; sync a!; assign n--, passed = q[n]; }, B -> A { guard passed != 0; };",
    ],
    facts: &["P#.L1", "P#.L2", "P#.own == 2", "P#.inside", "length == 1", "count == 3", "P#.scratch == 1"],
};

pub(crate) struct Case {
    pub(crate) text: String,
    pub(crate) queries: Vec<String>,
}

struct Writer<'a> {
    family: &'a Family,
    random: Rng,
    processes: usize,
    /// Out of 100 pieces, how many are spoilers.
    spite: u8,
}

pub(crate) fn random_case(family: &Family, seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let (processes, spite) = (random.u32(2..=3) as usize, [0, 0, 10, 30][random.u32(..4) as usize]);
    let mut writer = Writer { family, random, processes, spite };
    let mut text = format!("const int N = {processes};\n{}\n", family.globals);
    let mut names: Vec<_> = (1..=processes).map(|number| format!("P{number}")).collect();
    if family.is_symmetric {
        names = vec!["P".to_owned()];
    }
    for name in &names {
        let parameters = if family.is_symmetric { "const id_t pid" } else { "" };
        text += &format!(
            "process {name}({parameters}) {{ clock x; {}\n{} }}\n",
            family.locals,
            writer.automaton()
        );
    }
    if writer.chance(50) {
        text += &format!("process Other() {{ {} }}\n", writer.pick(family.others));
        names.push("Other".to_owned());
    }
    text += &format!("system {};\n", names.join(", "));
    let shapes = [
        "E<> % && %",
        "E<> % && % && %",
        "A[] % || !(%)",
        "E<> deadlock && %",
        "% --> %",
        "E[] !(%)",
        "sup{%}: @",
        "E<> !deadlock && %",
    ];
    let queries = ["A[] not deadlock"].into_iter().chain(shapes).map(|shape| writer.query(shape)).collect();
    Case { text, queries }
}

impl Writer<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    /// In `percent` of the cases one of `choices`, or a spoiler of this kind in its place.
    fn piece(&mut self, percent: u8, choices: &[&'static str], kind: usize) -> Option<&'static str> {
        let choices = if self.chance(self.spite) { self.family.spoilers[kind] } else { choices };
        self.chance(percent).then(|| self.pick(choices))
    }

    fn automaton(&mut self) -> String {
        let size = self.random.u32(3..=4);
        let states: Vec<_> = (0..size)
            .map(|at| format!("L{at} {}", self.pick(&["", "", "", "{ x <= 2 }", "{ x <= 1 }", "{ x < 3 }"])))
            .collect();
        let mut text = format!("state {};\n", states.join(", "));
        let kinds: Vec<_> = (1..size)
            .map(|at| (at, self.chance(self.family.haste).then(|| self.pick(&["commit", "urgent"]))))
            .collect();
        for kind in ["commit", "urgent"] {
            let own: Vec<_> =
                kinds.iter().filter(|(_, own)| *own == Some(kind)).map(|(at, _)| format!("L{at}")).collect();
            text.extend((!own.is_empty()).then(|| format!("{kind} {};\n", own.join(", "))));
        }
        let mut ends: Vec<_> = (0..size).map(|at| (at, (at + 1) % size)).collect();
        ends.extend((0..self.random.u32(..3)).map(|_| (self.random.u32(..size), self.random.u32(..size))));
        let edges: Vec<_> = ends
            .into_iter()
            .map(|(source, target)| format!("L{source} -> L{target} {{ {} }}", self.labels()))
            .collect();
        format!("{text}init L0;\ntrans {};", edges.join(",\n"))
    }

    fn labels(&mut self) -> String {
        let Family { guards, updates, syncs, .. } = self.family;
        let (sync, test) = (self.piece(25, syncs, 2), self.piece(30, guards, 0));
        let timed = self.chance(30).then(|| self.pick(&["x >= 1", "x >= 2", "x > 1", "x <= 1", "x == 2"]));
        let is_urgent = sync.is_some_and(|sync| sync.starts_with("now"));
        let guard: Vec<_> = [test, timed]
            .into_iter()
            .flatten()
            .filter(|_| !is_urgent)
            .map(|part| format!("({part})"))
            .collect();
        let update: Vec<_> =
            [self.piece(55, updates, 1), self.piece(20, updates, 1), self.chance(40).then_some("x = 0")]
                .into_iter()
                .flatten()
                .collect();
        let parts = [
            ("guard", guard.join(" && ")),
            ("sync", sync.unwrap_or_default().to_owned()),
            ("assign", update.join(", ")),
        ];
        parts
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| format!("{label} {text}; "))
            .collect()
    }

    /// Fills in a fact for each `%`, and a clock for `@`.
    fn query(&mut self, shape: &str) -> String {
        let clock = if self.family.is_symmetric { "P(#).x" } else { "P#.x" };
        let filled: String = shape
            .chars()
            .map(|each| match each {
                '%' => self.pick(self.family.facts).to_owned(),
                '@' => clock.to_owned(),
                other => other.to_string(),
            })
            .collect();
        filled
            .chars()
            .map(|each| {
                if each == '#' {
                    self.random.u32(1..=self.processes as u32).to_string()
                } else {
                    each.to_string()
                }
            })
            .collect()
    }
}
