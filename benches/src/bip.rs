//! The three families of the D-Finder 2 paper (Bensalem et al., NFM 2011), in BIP2.
//!
//! The paper's files are not at hand, so these are reconstructions with its numbers of components,
//! locations and interactions.

use std::fmt::Write;

/// A transition: its port, source and target, and any guard and action.
type Transition<'a> = (&'a str, &'a str, &'a str, &'a str);

/// A package that grows.
#[derive(Default)]
struct Package {
    types: String,
    components: String,
    connectors: String,
    connector_count: usize,
}

impl Package {
    /// An atom type that starts in the source of its first transition, with its counters at 0.
    fn atom(&mut self, name: &str, counters: &[&str], transitions: &[Transition]) {
        let distinct = |names: Vec<&str>| {
            let firsts = names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
            firsts.map(|(_, name)| (*name).to_owned()).collect::<Vec<_>>()
        };
        let text = &mut self.types;
        line!(text, "  atom type {name}()");
        counters.iter().for_each(|counter| line!(text, "    data int {counter}"));
        line!(
            text,
            "    export port Port {}()",
            distinct(transitions.iter().map(|own| own.0).collect()).join("(), ")
        );
        line!(text, "    place {}", distinct(transitions.iter().map(|own| own.1).collect()).join(", "));
        let zeros: String = counters.iter().map(|counter| format!(" {counter} = 0;")).collect();
        line!(text, "    initial to {} do {{{zeros} }}", transitions[0].1);
        for (port, source, target, rest) in transitions {
            line!(text, "{}", format!("    on {port} from {source} to {target} {rest}").trim_end());
        }
        line!(text, "  end");
    }

    fn component(&mut self, kind: &str, name: &str) {
        line!(self.components, "    component {kind} {name}()");
    }

    /// A rendezvous of one to three ports.
    fn connect(&mut self, ports: &[(&str, &str)]) {
        let list: Vec<_> = ports.iter().map(|(component, port)| format!("{component}.{port}")).collect();
        self.connector_count += 1;
        line!(
            self.connectors,
            "    connector Join{} c{}({})",
            ports.len(),
            self.connector_count,
            list.join(", ")
        );
    }

    fn finish(self, name: &str) -> String {
        let mut text = format!("package {name}\n  port type Port()\n");
        for ports in [&["a"][..], &["a", "b"], &["a", "b", "c"]] {
            let (count, parameters) = (ports.len(), ports.join(", Port "));
            line!(
                text,
                "  connector type Join{count}(Port {parameters})\n    define {}\n  end",
                ports.join(" ")
            );
        }
        format!(
            "{text}{}  compound type System()\n{}{}  end\nend\n",
            self.types, self.components, self.connectors
        )
    }
}

/// `n` philosophers who take their forks in either order: 2n components, 6n locations, 5n interactions.
/// They deadlock when all hold their left forks, or all their right ones.
pub fn philosophers(n: usize) -> String {
    table(n, false)
}

/// The same, except that two neighbours both reach for the fork between them last. That leaves no deadlock.
pub fn polite_philosophers(n: usize) -> String {
    table(n, true)
}

fn table(n: usize, is_polite: bool) -> String {
    let mut package = Package::default();
    package.atom("Fork", &[], &[("take", "Free", "Used", ""), ("put", "Used", "Free", "")]);
    let meal = [
        ("left", "Thinking", "HasLeft", ""),
        ("thenRight", "HasLeft", "Eating", ""),
        ("right", "Thinking", "HasRight", ""),
        ("thenLeft", "HasRight", "Eating", ""),
        ("release", "Eating", "Thinking", ""),
    ];
    package.atom("Philosopher", &[], &meal);
    for i in 0..n {
        let (own, left, right) = (format!("p{i}"), format!("f{i}"), format!("f{}", (i + 1) % n));
        package.component("Fork", &left);
        package.component("Philosopher", &own);
        for (port, fork) in [("left", &left), ("thenRight", &right), ("right", &right), ("thenLeft", &left)] {
            if !(is_polite && matches!((i, port), (0, "right") | (1, "left"))) {
                package.connect(&[(&own, port), (fork, "take")]);
            }
        }
        package.connect(&[(&own, "release"), (&left, "put"), (&right, "put")]);
    }
    package.finish("philosophers")
}

/// `n` pumps with ten customers each, and one operator: 11n + 1 components, 43n + 2 locations and 40n
/// interactions. It is free of deadlock.
pub fn gas_station(n: usize) -> String {
    let mut package = Package::default();
    let visit = [
        ("prepay", "Away", "Paid", ""),
        ("start", "Paid", "Filling", ""),
        ("finish", "Filling", "Owed", ""),
        ("change", "Owed", "Away", ""),
    ];
    package.atom("Customer", &[], &visit);
    let service = [
        ("activate", "Off", "Ready", ""),
        ("start", "Ready", "Running", ""),
        ("finish", "Running", "Off", ""),
    ];
    package.atom("Pump", &[], &service);
    let till = [
        ("prepay", "Free", "Free", ""),
        ("finish", "Free", "Counting", ""),
        ("change", "Counting", "Free", ""),
    ];
    package.atom("Operator", &[], &till);
    package.component("Operator", "op");
    for i in 0..n {
        let pump = format!("pump{i}");
        package.component("Pump", &pump);
        for customer in (10 * i..10 * (i + 1)).map(|number| format!("customer{number}")) {
            package.component("Customer", &customer);
            package.connect(&[(&customer, "prepay"), ("op", "prepay"), (&pump, "activate")]);
            package.connect(&[(&customer, "start"), (&pump, "start")]);
            package.connect(&[(&customer, "finish"), (&pump, "finish"), ("op", "finish")]);
            package.connect(&[(&customer, "change"), ("op", "change")]);
        }
    }
    package.finish("gas_station")
}

const USER: [Transition; 11] = [
    ("insert", "Away", "Inserted", ""),
    ("enter", "Inserted", "Entered", ""),
    ("validated", "Entered", "Admitted", ""),
    ("invalid", "Entered", "Leaving", ""),
    ("amount", "Admitted", "Asked", ""),
    ("cancel", "Asked", "Leaving", ""),
    ("accept", "Asked", "Waiting", ""),
    ("fail", "Waiting", "Leaving", ""),
    ("success", "Waiting", "Granted", ""),
    ("withdraw", "Granted", "Leaving", ""),
    ("eject", "Leaving", "Away", ""),
];

const MACHINE: [Transition; 19] = [
    ("insert", "Idle", "Card", ""),
    ("enter", "Card", "Code", "do { reading = 0; }"),
    ("tick", "Code", "Code", "provided (reading < 5) do { reading = reading + 1; }"),
    ("validate", "Code", "Validating", "provided (reading > 1)"),
    ("authorize", "Validating", "Valid", ""),
    ("refuse", "Validating", "Invalid", ""),
    ("invalid", "Invalid", "Ejecting", ""),
    ("validated", "Valid", "Menu", ""),
    ("amount", "Menu", "Confirming", "do { asking = 0; }"),
    ("tick", "Confirming", "Confirming", "provided (asking < 6) do { asking = asking + 1; }"),
    ("cancel", "Confirming", "Ejecting", "provided (asking >= 3)"),
    ("accept", "Confirming", "Accepted", "provided (asking >= 3)"),
    ("transact", "Accepted", "Transacting", ""),
    ("veto", "Transacting", "Vetoed", ""),
    ("allow", "Transacting", "Allowed", ""),
    ("fail", "Vetoed", "Ejecting", ""),
    ("success", "Allowed", "Paying", ""),
    ("withdraw", "Paying", "Ejecting", ""),
    ("eject", "Ejecting", "Idle", ""),
];

/// `n` cash machines with a user each, and a bank in two parts: 2n + 2 components, 22n + 4 locations and
/// 18n + 2 interactions. It is free of deadlock, because each counter can either tick or let its owner go on.
pub fn atm(n: usize) -> String {
    let mut package = Package::default();
    package.atom("User", &[], &USER);
    package.atom("Machine", &["reading", "asking"], &MACHINE);
    let desks =
        [("Validator", ["validate", "authorize", "refuse"], 1), ("Teller", ["transact", "allow", "veto"], 2)];
    for (kind, [ask, yes, no], least) in desks {
        let (tick, done) =
            (format!("provided (t < {}) do {{ t = t + 1; }}", 2 * least), format!("provided (t >= {least})"));
        let work = [
            (ask, "Idle", "Busy", "do { t = 0; }"),
            ("tick", "Busy", "Busy", &tick),
            (yes, "Busy", "Idle", &done),
            (no, "Busy", "Idle", &done),
        ];
        package.atom(kind, &["t"], &work);
        package.component(kind, &kind.to_lowercase());
        package.connect(&[(&kind.to_lowercase(), "tick")]);
    }
    for i in 0..n {
        let (user, machine) = (format!("user{i}"), format!("machine{i}"));
        package.component("User", &user);
        package.component("Machine", &machine);
        USER.iter().for_each(|(port, ..)| package.connect(&[(&user, port), (&machine, port)]));
        for (kind, ports, _) in desks {
            ports.iter().for_each(|port| package.connect(&[(&kind.to_lowercase(), port), (&machine, port)]));
        }
        package.connect(&[(&machine, "tick")]);
    }
    package.finish("atm")
}

/// The model with a name such as `atm-200`.
pub fn by_name(name: &str) -> Option<String> {
    let (family, size) = name.rsplit_once('-')?;
    let generate = match family {
        "philosophers" => philosophers,
        "polite-philosophers" => polite_philosophers,
        "gas-station" => gas_station,
        "atm" => atm,
        _ => return None,
    };
    size.parse().ok().filter(|size| *size >= 2).map(generate)
}
