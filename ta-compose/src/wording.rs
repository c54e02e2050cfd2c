//! Places and invariants in the model's names.

use ta_certify::abstraction::{Difference, Invariant, Net, Timing};
use ta_model::Network;

use crate::prover::{Fact, Prover};

/// Such as `atm.Wait`, or `atm.Wait (atm.t in 2..4)` where a location is split.
pub(crate) fn place(network: &Network, net: &Net, place: usize) -> String {
    let process = &network.processes()[net.owners[place]];
    let name = format!("{}.{}", process.name, process[net.place(place).location].name);
    let value = |(cell, min, max)| match (network.variables().cell_name(cell), min == max) {
        (cell, true) => format!("{cell} == {min}"),
        (cell, false) => format!("{cell} in {min}..{max}"),
    };
    let values: Vec<_> = net.distinctions(place).into_iter().map(value).collect();
    if values.is_empty() { name } else { format!("{name} ({})", values.join(", ")) }
}

pub(crate) fn fact(network: &Network, prover: &Prover, fact: Fact) -> String {
    let net = prover.obligation.net;
    match fact {
        Fact::Invariant(number) => match &prover.proof.invariants[number] {
            Invariant::Trap(places) => joined(places.iter().map(|own| place(network, net, *own)), " || "),
            Invariant::Linear(weights) => {
                let side = |sign: i64| {
                    let terms = weights.iter().filter(|(_, weight)| weight.signum() == sign);
                    let term = |(own, weight): &(usize, i64)| match weight.abs() {
                        1 => place(network, net, *own),
                        weight => format!("{weight} * {}", place(network, net, *own)),
                    };
                    Some(joined(terms.map(term), " + "))
                        .filter(|sum| !sum.is_empty())
                        .unwrap_or("0".to_owned())
                };
                format!("{} == {}", side(1), side(-1))
            }
        },
        Fact::Zones { stage, process } => {
            let timing = prover.proof.stages[stage]
                .iter()
                .find(|own| own.automaton == net.components[process].automaton);
            timing.map(|timing| zones(network, net, process, timing)).unwrap_or_default()
        }
        Fact::Ties => {
            "ports that fire together have equal history clocks, and those that compete lie apart".to_owned()
        }
        Fact::Diagram => {
            format!("every trap that starts marked is marked ({} diagram nodes)", prover.diagram_nodes)
        }
    }
}

fn zones(network: &Network, net: &Net, process: usize, timing: &Timing) -> String {
    let (component, owner) = (&net.components[process], &network.processes()[process].name);
    let own = component.own_clocks().iter().map(|clock| network.clocks().cell_name(clock - 1));
    let history = net.automaton(process).labels.iter().zip(&net.actions[component.actions.clone()]);
    let history = history.map(|((_, element), action)| match action.port.map(|port| &network[port]) {
        Some(port) => format!("since({}{}{})", port.name, port.subscripts(*element), port.suffix),
        None => format!("since({owner})"),
    });
    let names: Vec<_> =
        [String::new()].into_iter().chain(own).chain(["since(start)".to_owned()]).chain(history).collect();
    let bound = |own: &Difference| match (own.left, own.right, if own.is_strict { "" } else { "=" }) {
        (0, right, or_equal) => format!("{} >{or_equal} {}", names[right], -own.bound),
        (left, 0, or_equal) => format!("{} <{or_equal} {}", names[left], own.bound),
        (left, right, or_equal) => format!("{} - {} <{or_equal} {}", names[left], names[right], own.bound),
    };
    let cases = component.places.clone().zip(&timing.zones).flat_map(|(number, zones)| {
        let case = move |zone: &Vec<_>| {
            joined([place(network, net, number)].into_iter().chain(zone.iter().map(bound)), " && ")
        };
        zones.iter().map(case)
    });
    joined(cases, " || ")
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
