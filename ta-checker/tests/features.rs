//! What the region graph cannot judge: stopwatches, the quality of traces, large constants and limits.

use std::ops::Bound;
use std::sync::atomic::Ordering;
use std::time::Instant;

use ta_checker::{Answer, Doubt, Options, Outcome, TraceKind, check};
use ta_model::Comparison::{AtLeast, AtMost, Equal, Greater};
use ta_model::{
    BinaryOp, Conjunct, Domain, Edge, Expr, Location, Measure, Network, NetworkBuilder, Objective, Place,
    Predicate, Process, Property, Query, Time, Variable,
};

/// Checks, and has the certifier replay any run.
fn ask(network: &Network, property: Property, options: &Options) -> Outcome {
    let query = Query::new("", property);
    let outcome = check(network, &query, options);
    outcome.run.iter().for_each(|run| _ = ta_certify::replay(network, &query, run).unwrap());
    outcome
}

fn all(parts: impl IntoIterator<Item = Predicate>) -> Predicate {
    Predicate::All(parts.into_iter().collect())
}

fn plus_one(cell: &Place) -> Expr {
    cell.assign(Expr::binary(cell, BinaryOp::Add, 1))
}

/// Works for up to 2, pauses for exactly 1, and works again until it has worked for 3. Returns the
/// network, the condition of being done, and the clocks of work and of total time.
fn preempted_task() -> (Network, Predicate, Place, Place) {
    let mut builder = NetworkBuilder::new();
    let [work, pause, total] = ["work", "pause", "total"].map(|name| builder.clock(name));
    let mut task = Process::new("Task");
    let first = task.add_location(Location::new("First").with_invariant(work.compare(AtMost, 2)));
    let stopped = Conjunct::Rate(work.clone(), 0.into());
    let paused = task.add_location(
        Location::new("Paused").with_invariant(stopped).with_invariant(pause.compare(AtMost, 1)),
    );
    let second = task.add_location(Location::new("Second").with_invariant(work.compare(AtMost, 3)));
    task.add_edge(Edge::new(first, paused).with_guard(work.compare(Greater, 0)).with_update(pause.assign(0)));
    task.add_edge(Edge::new(paused, second).with_guard(pause.compare(Equal, 1)));
    let task = builder.add_process(task);
    let done = all([task.is_at(second).into(), work.compare(Equal, 3).into()]);
    (builder.build().unwrap(), done, work, total)
}

#[test]
fn a_stopwatch_witness_has_exact_delays() {
    let (network, done, ..) = preempted_task();
    let outcome = ask(&network, Property::Reachable(done), &Options::default());
    assert_eq!((outcome.answer, outcome.run.unwrap().duration()), (Answer::Satisfied, Time::from(4)));
}

#[test]
fn a_stopwatch_hit_without_a_run_is_inconclusive_and_a_miss_is_a_proof() {
    // The task is always done at time 4, but zones forget how the pause and the gap are related.
    let (network, done, work, total) = preempted_task();
    let late = all([done, total.compare(Greater, 4).into()]);
    assert_eq!(
        ask(&network, Property::Reachable(late), &Options::default()).answer,
        Answer::Inconclusive(Doubt::Approximation)
    );
    let overworked = work.compare(Greater, 3).into();
    assert_eq!(ask(&network, Property::Reachable(overworked), &Options::default()).answer, Answer::Violated);
}

#[test]
fn shortest_and_fastest_traces_differ_as_they_should() {
    let mut builder = NetworkBuilder::new();
    let x = builder.clock("x");
    let mut traveller = Process::new("Traveller");
    let [home, change, goal] =
        ["Home", "Change", "Goal"].map(|name| traveller.add_location(Location::new(name)));
    for (source, target, time) in [(home, goal, 10), (home, change, 1), (change, goal, 3)] {
        traveller.add_edge(Edge::new(source, target).with_guard(x.compare(AtLeast, time)));
    }
    let arrived = Property::Reachable(builder.add_process(traveller).is_at(goal).into());
    let network = builder.build().unwrap();
    for (kind, steps, time) in [(TraceKind::Shortest, 1, 10), (TraceKind::Fastest, 2, 3)] {
        let mut options = Options::default();
        options.trace = kind;
        let run = ask(&network, arrived.clone(), &options).run.unwrap();
        assert_eq!((run.steps.len(), run.duration()), (steps, Time::from(time)));
    }
}

/// Counts periods up to `laps`. Returns the network, the counter and a clock that is never reset.
fn metronome(period: i32, laps: i32, meta: bool) -> (Network, Place, Place) {
    let mut builder = NetworkBuilder::new();
    let [x, total] = ["x", "total"].map(|name| builder.clock(name));
    let mut counter = Variable::new("n", Domain::integers(0, laps));
    counter.meta = meta;
    let n = builder.add_variable(counter);
    let mut process = Process::new("Metronome");
    let only = process.add_location(Location::new("Only").with_invariant(x.compare(AtMost, period)));
    let beat = Edge::new(only, only)
        .with_guard(x.compare(Equal, period))
        .with_update(x.assign(0))
        .with_update(plus_one(&n));
    process.add_edge(if meta { beat } else { beat.with_guard(Expr::binary(&n, BinaryOp::Less, laps)) });
    builder.add_process(process);
    (builder.build().unwrap(), n, total)
}

#[test]
fn bounds_that_outgrow_each_width_stay_exact() {
    for period in [3_000, 200_000_000, i32::MAX] {
        let (network, _, total) = metronome(period, 5, false);
        let supremum =
            Property::Values(Objective::Supremum, Expr::from(1).into(), vec![Measure::Clock(total)]);
        let Answer::Values(values) = ask(&network, supremum, &Options::default()).answer else {
            panic!("no values")
        };
        assert_eq!(values[0][0].upper, Bound::Included(6 * i64::from(period)));
    }
}

#[test]
fn a_deep_liveness_search_needs_no_deep_stack() {
    let (network, ..) = metronome(1, 20_000, false);
    let outcome = ask(&network, Property::Inevitable(Expr::from(0).into()), &Options::default());
    assert_eq!((outcome.answer, outcome.run.unwrap().steps.len()), (Answer::Violated, 20_000));
}

#[test]
fn a_meta_counter_stays_out_of_the_state_until_it_is_read() {
    let (network, n, _) = metronome(1, 1_000, true);
    let outcome = check(&network, &Query::deadlock_free(), &Options::default());
    assert_eq!((outcome.answer, outcome.stats.stored), (Answer::Satisfied, 1));
    let seven = Property::Reachable(Expr::binary(&n, BinaryOp::Equal, 7).into());
    assert_eq!(ask(&network, seven, &Options::default()).run.unwrap().steps.len(), 7);
}

#[test]
fn each_limit_stops_the_search_with_its_reason() {
    let (network, ..) = metronome(1, i32::MAX, false);
    let stopped = |limit: fn(&mut Options)| {
        let mut options = Options::default();
        limit(&mut options);
        check(&network, &Query::deadlock_free(), &options)
    };
    let outcome = stopped(|options| options.memory_limit = Some(100_000));
    assert_eq!(outcome.answer, Answer::Inconclusive(Doubt::MemoryLimit));
    assert!(outcome.stats.stored > 1_000);
    assert_eq!(
        stopped(|options| options.deadline = Some(Instant::now())).answer,
        Answer::Inconclusive(Doubt::TimeLimit)
    );
    assert_eq!(
        stopped(|options| options.cancel.store(true, Ordering::Relaxed)).answer,
        Answer::Inconclusive(Doubt::Cancelled)
    );
}

#[test]
fn zones_stay_whole_across_differences_where_simulation_covers() {
    let mut builder = NetworkBuilder::new();
    let clocks: Vec<_> = (0..8).map(|number| builder.clock(format!("x{number}"))).collect();
    let mut relay = Process::new("Relay");
    let stages: Vec<_> =
        (0..=clocks.len()).map(|number| relay.add_location(Location::new(format!("L{number}")))).collect();
    for (ends, clock) in stages.windows(2).zip(&clocks) {
        relay.add_edge(Edge::new(ends[0], ends[1]).with_update(clock.assign(0)));
    }
    let gaps = clocks.windows(2).map(|pair| pair[0].compare(AtMost, 1).minus(&pair[1]));
    relay.add_edge(gaps.fold(Edge::new(stages[clocks.len()], stages[0]), Edge::with_guard));
    builder.add_process(relay);
    let network = builder.build().unwrap();

    let stored = [true, false].map(|simulation| {
        let mut options = Options::default();
        (options.reductions, options.tuning.simulation) = (false, simulation);
        ask(&network, Property::Reachable(Expr::from(0).into()), &options).stats.stored
    });
    assert_eq!(stored, [9, 256]);
}
