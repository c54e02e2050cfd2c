//! Networks that differ from a given one in one small thing, so that its evidence nearly fits them.

use fastrand::Rng;
use tacheck::model::{
    BinaryOp, Comparison, Conjunct, Expr, Guard, LocationId, LocationKind, Network, NetworkBuilder, Process,
    Urgency,
};

pub(crate) fn mutant(network: &Network, random: &mut Rng) -> Option<Network> {
    let mut builder = NetworkBuilder::new();
    network.variables().variables().for_each(|(_, own)| _ = builder.add_variable(own.clone()));
    network.constants().variables().for_each(|(_, own)| _ = builder.add_constant(own.clone()));
    network.clocks().variables().for_each(|(_, own)| _ = builder.add_clocks(own.clone()));
    network.functions().iter().for_each(|own| _ = builder.add_function(own.clone()));
    network.ports().iter().for_each(|own| _ = builder.add_port(own.clone()));
    network.interactions().iter().for_each(|own| _ = builder.add_interaction(own.clone()));
    let rules = network.priority_rules().iter().filter(|_| random.u8(..8) != 0);
    rules.for_each(|own| builder.add_priority_rule(own.clone()));
    if network.asserts_invariants() != (random.u8(..20) == 0) {
        builder.assert_invariants();
    }
    let mut processes = network.processes().to_vec();
    change(random.choice(&mut processes)?, random)?;
    processes.into_iter().for_each(|own| _ = builder.add_process(own));
    builder.build().ok()
}

fn change(process: &mut Process, random: &mut Rng) -> Option<()> {
    let target = LocationId::new(random.usize(..process.locations.len()));
    let (location, edge) = (random.choice(&mut process.locations)?, random.choice(0..process.edges.len())?);
    match random.u8(..12) {
        0..3 => change_guard(&mut process.edges[edge].guard, random)?,
        3..5 => change_guard(&mut location.invariant, random)?,
        5 => process.edges[edge].target = target,
        6 => process.edges[edge].source = target,
        7 => _ = process.edges[edge].update.pop()?,
        8 => {
            process.edges[edge].urgency =
                random.choice([Urgency::Lazy, Urgency::Delayable, Urgency::Eager])?
        }
        9 => {
            location.kind =
                random.choice([LocationKind::Normal, LocationKind::Urgent, LocationKind::Committed])?
        }
        10 => process.rank = random.i32(0..2),
        _ => _ = process.edges.pop(),
    }
    Some(())
}

fn change_guard(guard: &mut Guard, random: &mut Rng) -> Option<()> {
    use Comparison::*;
    let part = random.choice(0..guard.conjuncts.len())?;
    match (&mut guard.conjuncts[part], random.u8(..3)) {
        (Conjunct::Clock(own), 0) => {
            own.comparison = random.choice([Less, AtMost, Equal, AtLeast, Greater])?
        }
        (Conjunct::Clock(own), 1) => {
            own.bound = Expr::binary(own.bound.clone(), BinaryOp::Add, random.choice([-1, 1])?)
        }
        _ => _ = guard.conjuncts.remove(part),
    }
    Some(())
}
