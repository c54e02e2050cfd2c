//! Scalable models from the literature, written in TChecker's format so that both tools read them.
//!
//! Each has two labels, `a` and `b`, that no reachable state carries at once, so asking for them
//! explores the whole state space. No state carries the label `never`.

use std::fmt::Write;

/// Appends one formatted line.
macro_rules! line {
    ($text:expr, $($format:tt)*) => {{
        let _ = writeln!($text, $($format)*);
    }};
}

pub mod bip;
pub mod measure;

/// The label of process `i` in a mutual exclusion between the first two.
fn label(i: usize) -> &'static str {
    ["a", "b"].get(i - 1).copied().unwrap_or("other")
}

fn preamble(name: &str, events: impl IntoIterator<Item = String>) -> String {
    let mut text = format!("system:{name}\nevent:tau\n");
    events.into_iter().for_each(|event| line!(text, "event:{event}"));
    text + "process:Idle\nlocation:Idle:here{initial:}\nlocation:Idle:nowhere{labels: never}\n"
}

/// Fischer's mutual exclusion protocol for `n` processes.
pub fn fischer(n: usize) -> String {
    let mut text = preamble("fischer", []);
    line!(text, "int:1:0:{n}:0:turn");
    for i in 1..=n {
        line!(text, "process:P{i}\nclock:1:x{i}");
        line!(text, "location:P{i}:idle{{initial:}}\nlocation:P{i}:claim{{invariant: x{i}<=10}}");
        line!(text, "location:P{i}:wait\nlocation:P{i}:critical{{labels: {}}}", label(i));
        line!(text, "edge:P{i}:idle:claim:tau{{provided: turn==0 : do: x{i}=0}}");
        line!(text, "edge:P{i}:claim:wait:tau{{do: x{i}=0; turn={i}}}");
        line!(text, "edge:P{i}:wait:claim:tau{{provided: turn==0 : do: x{i}=0}}");
        line!(text, "edge:P{i}:wait:critical:tau{{provided: x{i}>10 && turn=={i}}}");
        line!(text, "edge:P{i}:critical:idle:tau{{do: turn=0}}");
    }
    text
}

/// CSMA/CD with `n` stations: after the propagation delay, only one can still be sending.
pub fn csmacd(n: usize) -> String {
    let mut text = preamble("csmacd", ["begin", "busy", "end", "jam"].map(String::from));
    line!(text, "process:Bus\nclock:1:y\nlocation:Bus:idle{{initial: : labels: a}}\nlocation:Bus:active");
    line!(text, "location:Bus:collision{{invariant: y<26}}");
    line!(
        text,
        "edge:Bus:idle:active:begin{{do: y=0}}\nedge:Bus:active:idle:end\nedge:Bus:collision:idle:jam"
    );
    line!(text, "edge:Bus:active:active:busy{{provided: y>=26}}");
    line!(text, "edge:Bus:active:collision:begin{{provided: y<26 : do: y=0}}");
    for i in 1..=n {
        line!(text, "process:S{i}\nclock:1:x{i}\nlocation:S{i}:wait{{initial:}}");
        line!(
            text,
            "location:S{i}:send{{invariant: x{i}<=808 : labels: b}}\nlocation:S{i}:retry{{invariant: x{i}<52}}"
        );
        for from in ["wait", "retry"] {
            line!(
                text,
                "edge:S{i}:{from}:send:begin{{do: x{i}=0}}\nedge:S{i}:{from}:retry:busy{{do: x{i}=0}}"
            );
        }
        line!(text, "edge:S{i}:send:wait:end{{provided: x{i}==808}}\nedge:S{i}:wait:wait:jam");
        line!(text, "edge:S{i}:send:retry:jam{{do: x{i}=0}}\nedge:S{i}:retry:retry:jam{{do: x{i}=0}}");
        ["begin", "busy", "end"].iter().for_each(|event| line!(text, "sync:Bus@{event}:S{i}@{event}"));
    }
    line!(text, "sync:Bus@jam{}", (1..=n).map(|i| format!(":S{i}@jam")).collect::<String>());
    text
}

/// The FDDI token ring with `n` stations, each with three clocks.
pub fn fddi(n: usize) -> String {
    let (rotation, synchronous) = (50 * n, 20);
    let mut text = preamble("fddi", (1..=n).flat_map(|i| [format!("take{i}"), format!("give{i}")]));
    line!(text, "process:Ring\nclock:1:t");
    for i in 1..=n {
        line!(
            text,
            "location:Ring:to{i}{{invariant: t<=0{}}}\nlocation:Ring:at{i}",
            if i == 1 { " : initial:" } else { "" }
        );
    }
    for i in 1..=n {
        line!(text, "edge:Ring:to{i}:at{i}:take{i}\nedge:Ring:at{i}:to{}:give{i}{{do: t=0}}", i % n + 1);
    }
    for i in 1..=n {
        line!(text, "process:S{i}\nclock:1:held{i}\nclock:1:even{i}\nclock:1:odd{i}");
        // One clock times the rotation that has just ended while the other starts on the next.
        let phases = [("even", "odd", "{initial:}"), ("odd", "even", "")];
        for (own, _, initial) in phases {
            line!(text, "location:S{i}:idle_{own}{initial}");
            line!(
                text,
                "location:S{i}:sync_{own}{{invariant: held{i}<={synchronous} : labels: {}}}",
                label(i)
            );
            line!(text, "location:S{i}:async_{own}{{invariant: {own}{i}<={}}}", rotation + synchronous);
        }
        for (own, next, _) in phases {
            let done = format!("held{i}>={synchronous} && {own}{i}");
            line!(text, "edge:S{i}:idle_{own}:sync_{own}:take{i}{{do: held{i}=0; {next}{i}=0}}");
            line!(text, "edge:S{i}:sync_{own}:idle_{next}:give{i}{{provided: {done}>={rotation}}}");
            line!(text, "edge:S{i}:sync_{own}:async_{own}:tau{{provided: {done}<{rotation}}}");
            line!(text, "edge:S{i}:async_{own}:idle_{next}:give{i}");
        }
        line!(text, "sync:Ring@take{i}:S{i}@take{i}\nsync:Ring@give{i}:S{i}@give{i}");
    }
    text
}

/// `n` trains that queue for one bridge.
pub fn train_gate(n: usize) -> String {
    let events = ["near", "stop", "go", "leave"];
    let mut text = preamble("train_gate", (1..=n).flat_map(|i| events.map(|event| format!("{event}{i}"))));
    line!(text, "process:Gate\nint:{}:0:{n}:0:queue\nint:1:0:{n}:0:length", n + 1);
    line!(text, "location:Gate:free{{initial:}}\nlocation:Gate:taken\nlocation:Gate:stopping{{committed:}}");
    for i in 1..=n {
        let join = format!("do: queue[length]={i}; length=length+1");
        let shift = format!("local k=0; while k<{n} do queue[k]=queue[k+1]; k=k+1 end; length=length-1");
        line!(
            text,
            "edge:Gate:free:taken:near{i}{{provided: length==0 : {join}}}\nedge:Gate:taken:stopping:near{i}{{{join}}}"
        );
        line!(text, "edge:Gate:stopping:taken:stop{i}{{provided: queue[length-1]=={i}}}");
        line!(text, "edge:Gate:free:taken:go{i}{{provided: queue[0]=={i}}}");
        line!(text, "edge:Gate:taken:free:leave{i}{{provided: queue[0]=={i} : do: {shift}}}");
    }
    for i in 1..=n {
        line!(
            text,
            "process:T{i}\nclock:1:x{i}\nlocation:T{i}:far{{initial:}}\nlocation:T{i}:near{{invariant: x{i}<=20}}"
        );
        line!(text, "location:T{i}:stopped\nlocation:T{i}:starting{{invariant: x{i}<=15}}");
        line!(text, "location:T{i}:crossing{{invariant: x{i}<=5 : labels: {}}}", label(i));
        line!(
            text,
            "edge:T{i}:far:near:near{i}{{do: x{i}=0}}\nedge:T{i}:near:stopped:stop{i}{{provided: x{i}<=10}}"
        );
        line!(
            text,
            "edge:T{i}:near:crossing:tau{{provided: x{i}>=10 : do: x{i}=0}}\nedge:T{i}:stopped:starting:go{i}{{do: x{i}=0}}"
        );
        line!(text, "edge:T{i}:starting:crossing:tau{{provided: x{i}>=7 : do: x{i}=0}}");
        line!(text, "edge:T{i}:crossing:far:leave{i}{{provided: x{i}>=3}}");
        events.iter().for_each(|event| line!(text, "sync:T{i}@{event}{i}:Gate@{event}{i}"));
    }
    text
}

/// The model with a name such as `fischer-9`.
pub fn by_name(name: &str) -> Option<String> {
    let (family, size) = name.rsplit_once('-')?;
    let generate = match family {
        "fischer" => fischer,
        "csmacd" => csmacd,
        "fddi" => fddi,
        "train-gate" => train_gate,
        _ => return None,
    };
    size.parse().ok().filter(|size| *size >= 2).map(generate)
}
