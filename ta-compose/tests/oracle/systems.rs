//! Random systems of components that share nothing and move only together, as in BIP. The oracle's own
//! networks synchronise too little to need traps or history clocks.

use fastrand::Rng;
use ta_model::Comparison::{AtLeast, AtMost, Equal, Greater, Less};
use ta_model::{
    BinaryOp, Edge, Expr, Interaction, Location, LocationId, Network, NetworkBuilder, Place, Port, PortId,
    Predicate, Process, ProcessId, Property, Query, Quorum, Space, Urgency,
};

const PORTS: usize = 3;

/// A network and `A[]` queries about it, of which the first is for deadlock. It is timed if the seed is odd.
pub(crate) fn random_system(seed: u64) -> (Network, Vec<Query>) {
    let (mut random, mut builder) = (Rng::with_seed(seed), NetworkBuilder::new());
    let (count, mut kind) = (random.usize(2..=4), random.u64(..));
    for number in 0..count {
        // Neighbours are often of one type.
        kind = if random.bool() { kind } else { random.u64(..) };
        let process = component(&mut builder, number, &mut Rng::with_seed(kind), seed % 2 == 1);
        builder.add_process(process);
    }
    for port in 0..count * PORTS {
        let mut interaction =
            Interaction::new(format!("join{port}")).with_party(PortId::new(port), Quorum::One);
        for step in (1..count).take(random.usize(0..=2)) {
            let partner = (port / PORTS + step) % count * PORTS + random.usize(0..PORTS);
            let quorum = if random.u8(0..8) == 0 { Quorum::EveryAble } else { Quorum::One };
            interaction = interaction.with_party(PortId::new(partner), quorum);
        }
        if random.u8(0..6) > 0 {
            builder.add_interaction(interaction);
        }
    }
    if random.u8(0..4) == 0 {
        builder.assert_invariants();
    }
    let mut queries = vec![Query::deadlock_free()];
    for _ in 0..3 {
        let mut bad: Vec<Predicate> =
            (0..2).map(|own| ProcessId::new(own).is_at(LocationId::new(random.usize(0..2))).into()).collect();
        if seed % 2 == 1 {
            let [x, y] = [0, 1].map(|clock| Place::new(Space::Clocks, clock));
            bad.push(x.compare(random.choice([Less, Greater]).unwrap(), random.i32(-2..=2)).minus(&y).into());
        }
        queries.push(Query::new(format!("not {bad:?}"), Property::Invariant(!Predicate::All(bad))));
    }
    (builder.build().unwrap(), queries)
}

fn component(builder: &mut NetworkBuilder, number: usize, random: &mut Rng, is_timed: bool) -> Process {
    let (mut process, size) = (Process::new(format!("P{number}")), random.usize(2..=3));
    let ports: Vec<_> =
        (0..PORTS).map(|port| builder.add_port(Port::new(format!("p{number}_{port}")))).collect();
    let clock = is_timed.then(|| builder.clock(format!("x{number}")));
    let counter = builder.integer(format!("n{number}"), 0..=2, 0);
    for index in 0..size {
        let limit = clock.as_ref().filter(|_| random.u8(0..3) == 0);
        let limit =
            limit.map(|x| x.compare(random.choice([AtMost, AtMost, Less]).unwrap(), random.i32(1..=4)));
        process.add_location(
            limit.into_iter().fold(Location::new(format!("L{index}")), Location::with_invariant),
        );
    }
    for index in 0..size + random.usize(0..=1) {
        let target = if index < size { (index + 1) % size } else { random.usize(0..size) };
        let mut edge =
            Edge::new(LocationId::new(index % size), LocationId::new(target)).with_port(ports[index % PORTS]);
        if let Some(x) = &clock {
            if random.bool() {
                let comparison = random.choice([AtLeast, AtLeast, AtLeast, Greater, Equal, AtMost]).unwrap();
                edge = edge.with_guard(x.compare(comparison, random.i32(0..=3)));
            }
            edge.update.extend((random.u8(0..3) > 0).then(|| x.assign(0).into()));
            edge.urgency =
                [Urgency::Eager, Urgency::Delayable].get(random.usize(0..10)).copied().unwrap_or_default();
        }
        match random.u8(0..10) {
            0 => edge = edge.with_guard(Expr::binary(&counter, BinaryOp::Less, 2)),
            1 => edge = edge.with_update(counter.assign(Expr::binary(2, BinaryOp::Subtract, &counter))),
            _ => {}
        }
        process.add_edge(edge);
    }
    process
}
