use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::common::tacheck;

const HANDSHAKE: [&str; 2] = ["fixtures/examples/handshake.xml", "--deadlock"];

/// Longer than any test takes, even on a loaded machine.
const PATIENT: &str = "300";

/// The addresses and the home folder of one run.
struct Run {
    port: u16,
    count: usize,
    timeout: &'static str,
    home: TempDir,
}

/// A process that does not outlive its test.
struct Rank(Child, BufReader<ChildStdout>);

struct End {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn new(count: usize, timeout: &'static str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Self { port, count, timeout, home: tempfile::tempdir().unwrap() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = tacheck(arguments);
        command
            .args(["--peer-timeout", self.timeout])
            .env("HOME", self.home.path())
            .env_remove("TACHECK_SECRET");
        command
    }

    fn rank(&self, rank: usize, arguments: &[&str]) -> Command {
        let hosts = format!("127.0.0.1:{}{}", self.port, ",127.0.0.1:0".repeat(self.count - 1));
        self.command(&[arguments, &["--hosts", &hosts, "--rank", &rank.to_string()]].concat())
    }

    fn start(&self, rank: usize, arguments: &[&str]) -> Rank {
        Rank::start(&mut self.rank(rank, arguments))
    }

    /// A question that is answered at once, and then one that takes hours.
    fn endless(&self) -> Vec<String> {
        let path = self.home.path().join("counter.xta");
        let model = "clock x; int[0,2000000000] n; process P() { state A; init A; trans A -> A { assign n++; }; } system P;";
        fs::write(&path, model).unwrap();
        [path.to_str().unwrap(), "-q", "E<> x > 1", "-q", "A[] n != 1999999999"].map(String::from).to_vec()
    }

    /// All ranks, when they are at work on the endless question.
    fn start_endless(&self) -> Vec<Rank> {
        let endless = self.endless();
        let mut ranks: Vec<_> =
            (0..self.count).map(|rank| Rank::start(self.rank(rank, &[]).args(&endless))).collect();
        ranks[0].await_first_verdict();
        ranks
    }
}

impl Rank {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self(child, stdout)
    }

    fn await_first_verdict(&mut self) {
        assert!((&mut self.1).lines().any(|line| line.unwrap().contains("satisfied")));
    }

    fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.0.id()))
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits also for the processes that share its standard error.
    fn end(&mut self) -> End {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.1.read_to_string(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        End { code: self.0.wait().unwrap().code().unwrap_or(-1), stdout, stderr }
    }

    /// It must exit with 3 and no verdict, and say each of `causes`.
    fn assert_gives_up(&mut self, causes: &[&str]) {
        let End { code, stdout, stderr } = self.end();
        let said = stdout + &stderr;
        assert!(code == 3 && causes.iter().all(|cause| said.contains(cause)), "exit {code}: {said}");
        assert!(!["satisfied", "violated", "panicked"].iter().any(|word| said.contains(word)), "{said}");
    }
}

impl Drop for Rank {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn assert_finds_the_deadlock(ranks: &mut [Rank]) {
    for (rank, process) in ranks.iter_mut().enumerate() {
        let End { code, stdout, stderr } = process.end();
        assert_eq!((code, stderr.as_str()), (1, ""));
        assert!(
            if rank == 0 { stdout.contains("Deadlock: no process can move") } else { stdout.is_empty() },
            "{stdout}"
        );
    }
}

#[test]
fn a_killed_peer_is_named_by_all() {
    for victim in [0, 2] {
        let run = Run::new(3, PATIENT);
        let mut ranks = run.start_endless();
        drop(ranks.remove(victim));
        ranks
            .iter_mut()
            .for_each(|rank| rank.assert_gives_up(&[&format!("rank {victim} (127.0.0.1"), "was lost"]));
    }
}

#[test]
fn a_frozen_peer_is_named_by_all() {
    let freeze = |victim: usize| {
        let run = Run::new(3, "5");
        let mut ranks = run.start_endless();
        let frozen = ranks.remove(victim);
        frozen.signal("STOP");
        ranks
            .iter_mut()
            .for_each(|rank| rank.assert_gives_up(&[&format!("rank {victim} ("), "silent for 5s"]));
    };
    std::thread::scope(|scope| {
        [0, 1].map(|victim| scope.spawn(move || freeze(victim))).map(|test| test.join().unwrap())
    });
}

#[test]
fn an_interrupted_peer_ends_the_run() {
    let run = Run::new(2, PATIENT);
    let mut ranks = run.start_endless();
    ranks[1].signal("INT");
    ranks.iter_mut().for_each(|rank| rank.assert_gives_up(&["rank 1 (", "interrupted"]));
}

#[test]
fn an_absent_peer_is_named() {
    let run = Run::new(2, "0.3");
    run.start(0, &HANDSHAKE).assert_gives_up(&["rank 1 (127.0.0.1) did not join within 300ms"]);

    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let run = Run { port: mute.local_addr().unwrap().port(), ..run };
    run.start(1, &HANDSHAKE).assert_gives_up(&["rank 0 (127.0.0.1:", "did not answer within 300ms"]);
}

#[test]
fn a_peer_with_another_task_is_named() {
    let formula = |file| ["lts", "check", file, "fixtures/lts/tea_on_offer.mcl"];
    let cases: [(&[&str], &[&str], &str); 6] = [
        (&HANDSHAKE, &["fixtures/examples/fischer.xml", "--deadlock"], "on the model"),
        (&HANDSHAKE, &[HANDSHAKE[0], "-q", "E<> true"], "on the queries"),
        (&HANDSHAKE, &[HANDSHAKE[0], "--deadlock", "--no-reductions"], "on the options"),
        (&HANDSHAKE, &["missing.xml", "--deadlock"], "has stopped: cannot read missing.xml"),
        (&formula("fixtures/lts/machine.aut"), &formula("fixtures/lts/stubborn.aut"), "on the model"),
        (
            &formula("fixtures/lts/machine.aut"),
            &["bes", "solve", "fixtures/lts/two_blocks.bes"],
            "on the question",
        ),
    ];
    for (first, second, cause) in cases {
        let run = Run::new(2, PATIENT);
        [run.start(0, first), run.start(1, second)]
            .iter_mut()
            .for_each(|rank| rank.assert_gives_up(&["rank 1 (", cause]));
    }
}

#[test]
fn a_bad_model_is_bad_input_for_every_rank() {
    let run = Run::new(2, PATIENT);
    let ranks = [0, 1]
        .map(|rank| run.start(rank, &["fixtures/semantics/reject_clock_disjunction.xml", "--deadlock"]));
    assert_eq!(ranks.map(|mut rank| rank.end().code), [2, 2]);
}

#[test]
fn strangers_and_a_peer_with_another_secret_do_not_disturb_the_run() {
    let run = Run::new(2, PATIENT);
    let leader = run.start(0, &HANDSHAKE);
    let mut impostor = Rank::start(run.rank(1, &HANDSHAKE).env("TACHECK_SECRET", "some other secret text"));
    impostor.assert_gives_up(&["rank 0 (", "has another secret"]);

    let [_silent, mut talker] = [(); 2].map(|()| TcpStream::connect(("127.0.0.1", run.port)).unwrap());
    talker.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
    talker.write_all(&[b'?'; 128]).unwrap();
    assert_eq!(talker.read(&mut [0]).unwrap_or(0), 0, "it is dropped without a word");

    assert_finds_the_deadlock(&mut [leader, run.start(1, &HANDSHAKE)]);
}

#[test]
fn slurm_gives_the_hosts_and_the_rank() {
    let run = Run::new(2, PATIENT);
    assert_finds_the_deadlock(&mut ["0", "1"].map(|task| {
        let mut command =
            run.command(&[&HANDSHAKE[..], &["--slurm", "--port", &run.port.to_string()]].concat());
        command.env("SLURM_STEP_NODELIST", "127.0.0.1").env("SLURM_STEP_TASKS_PER_NODE", "2");
        Rank::start(command.env("SLURM_NODEID", "0").env("SLURM_LOCALID", task))
    }));
}

#[test]
fn children_do_not_outlive_their_parent() {
    let run = Run::new(3, PATIENT);
    let start = |limit: &[&str]| {
        let mut parent = Rank::start(run.command(&["--processes", "3"]).args(run.endless()).args(limit));
        parent.await_first_verdict();
        parent
    };
    let mut parent = start(&[]);
    parent.signal("KILL");
    assert_eq!(parent.end().stderr, "");

    let mut parent = start(&[]);
    parent.signal("INT");
    parent.assert_gives_up(&["interrupted"]);
    start(&["--memory-limit", "8K"]).assert_gives_up(&["memory limit"]);
}

/// It then never enters the search in which the other is waiting.
#[test]
fn a_process_that_is_cancelled_alone_ends_the_run() {
    use tacheck::cluster::{Plan, Team};
    use tacheck::{Cancellation, Model, Options, Verdict};

    let port = Run::new(2, PATIENT).port;
    let work = |rank| {
        let hosts = vec![format!("127.0.0.1:{port}"), "127.0.0.1:0".into()];
        let team = Team::join(Plan::new(hosts, rank, &[7; 16]).unwrap()).unwrap();
        let model = Model::load("../fixtures/examples/fischer.xml").unwrap();
        let (queries, cancellation) = ([model.query("A[] not deadlock").unwrap()], Cancellation::new());
        let options = Options::new().cancellation(&cancellation);
        let mut cluster = team.start(&model.terms(&queries, &options)).unwrap();
        if rank == 0 {
            cancellation.cancel();
        }
        let outcome = model.check_all_on(&mut cluster, &queries, &options).next().unwrap();
        assert_eq!(outcome.verdict, Verdict::Inconclusive);
        let fault = cluster.traffic().unwrap_err().to_string();
        assert!(fault.contains("out of step"), "{fault}");
        team.finish(3);
    };
    std::thread::scope(|scope| (0..2).for_each(|rank| _ = scope.spawn(move || work(rank))));
}
