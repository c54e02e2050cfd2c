//! Linear invariants: weights for the places whose sum no transition changes.
//!
//! The initial places weigh 0, which loses nothing as each process is in exactly one place. The rest is
//! sparse Gaussian elimination. It solves for the places of processes with few interactions first, so
//! that each place of a much-used one stays free and yields a short equation: "this place is marked if
//! one of those is". It computes modulo a prime, so nothing overflows, and every result is then checked
//! over the integers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ta_certify::abstraction::{Invariant, Net, Pulse, Stopped};

const PRIME: i64 = (1 << 31) - 1;
/// Weights are looked for among the multiples up to this, and of at most this size.
const MOST_MULTIPLE: i64 = 60;
const HEAVIEST: i64 = 1 << 15;
/// How many terms may be handled for each arc of the net before the elimination is given up.
const WORK_PER_ARC: usize = 400;

/// Coefficients that are not 0, by unknown.
type Row = BTreeMap<usize, i64>;

struct System {
    /// For each unknown that is not free, its value in terms of greater ones.
    solved: Vec<Option<Row>>,
    work_left: usize,
}

pub(crate) fn invariants(net: &Net, pulse: Pulse) -> Result<Vec<Invariant>, Stopped> {
    let places = pivot_order(net);
    let mut unknowns = vec![None; net.owners.len()];
    places.iter().enumerate().for_each(|(unknown, place)| unknowns[*place] = Some(unknown));
    let arcs =
        net.joints.iter().flat_map(|joint| joint.actions()).map(|action| net.actions[action].arcs.len());
    let mut system =
        System { solved: vec![None; places.len()], work_left: WORK_PER_ARC * (1000 + arcs.sum::<usize>()) };
    for equation in equations(net) {
        pulse()?;
        let mut row = Row::new();
        for (place, sign) in equation {
            unknowns[place].into_iter().for_each(|unknown| add(&mut row, unknown, sign));
        }
        if system.insert(row).is_none() {
            return Ok(Vec::new());
        }
    }
    let basis = system.basis().unwrap_or_default().into_iter();
    let weights = basis.filter_map(|vector| {
        lifted(vector.into_iter().map(|(unknown, own)| (places[unknown], own)).collect())
    });
    let auditor = net.auditor();
    Ok(weights.map(Invariant::Linear).filter(|invariant| auditor.accepts(invariant)).collect())
}

/// The places that are not initial, those of processes with fewer partners first.
fn pivot_order(net: &Net) -> Vec<usize> {
    let mut uses = vec![0; net.components.len()];
    for joint in &net.joints {
        let size = joint.actions().count();
        for party in &joint.parties {
            party
                .actions
                .iter()
                .for_each(|action| uses[net.actions[*action].process] += size - party.actions.len());
        }
    }
    let is_initial = |place: usize| net.initial(net.owners[place]).any(|initial| initial == place);
    let mut places: Vec<_> = (0..net.owners.len()).filter(|place| !is_initial(*place)).collect();
    let density = |process: usize| 16 * uses[process] / net.components[process].places.len();
    places.sort_by_key(|place| (density(net.owners[*place]), Reverse(*place)));
    places
}

/// Sums of weights that must be 0: the moves of a party all have one effect, which is none if the party
/// is optional, and the effects of the parties cancel.
fn equations(net: &Net) -> impl Iterator<Item = Vec<(usize, i64)>> {
    let effect = |(source, target): (usize, usize), sign: i64| [(target, sign), (source, -sign)];
    net.joints.iter().flat_map(move |joint| {
        let alike = joint.parties.iter().flat_map(move |party| {
            let model = net.arcs(party).next().filter(|_| !party.is_optional);
            let others = net.arcs(party).skip(model.iter().len());
            others.map(move |arc| {
                effect(arc, 1).into_iter().chain(model.into_iter().flat_map(|own| effect(own, -1))).collect()
            })
        });
        let firsts = joint.required().filter_map(|party| net.arcs(party).next());
        alike.chain([firsts.flat_map(|arc| effect(arc, 1)).collect()])
    })
}

impl System {
    /// `None` if the work runs out.
    fn insert(&mut self, mut row: Row) -> Option<()> {
        while let Some((unknown, factor)) = row.pop_first() {
            let Some(value) = &self.solved[unknown] else {
                let scale = PRIME - inverse(factor);
                row.values_mut().for_each(|coefficient| *coefficient = *coefficient * scale % PRIME);
                self.solved[unknown] = Some(row);
                break;
            };
            self.work_left = self.work_left.checked_sub(1 + value.len())?;
            value.iter().for_each(|(other, coefficient)| add(&mut row, *other, coefficient * factor));
        }
        Some(())
    }

    /// For each free unknown, the solution in which it is 1 and the other free ones are 0.
    fn basis(mut self) -> Option<Vec<Vec<(usize, i64)>>> {
        let mut vectors = vec![Vec::new(); self.solved.len()];
        for unknown in (0..self.solved.len()).rev() {
            let mut value = Row::new();
            match self.solved[unknown].take() {
                None => add(&mut value, unknown, 1),
                Some(row) => {
                    for (other, factor) in row {
                        let known = self.solved[other].as_ref()?;
                        self.work_left = self.work_left.checked_sub(known.len())?;
                        known
                            .iter()
                            .for_each(|(free, coefficient)| add(&mut value, *free, coefficient * factor));
                    }
                }
            }
            value.iter().for_each(|(free, coefficient)| vectors[*free].push((unknown, *coefficient)));
            self.solved[unknown] = Some(value);
        }
        vectors.retain(|vector| !vector.is_empty());
        Some(vectors)
    }
}

fn add(row: &mut Row, unknown: usize, amount: i64) {
    match (row.get(&unknown).unwrap_or(&0) + amount).rem_euclid(PRIME) {
        0 => row.remove(&unknown),
        sum => row.insert(unknown, sum),
    };
}

/// By Fermat's little theorem.
fn inverse(number: i64) -> i64 {
    if number == 1 || number == PRIME - 1 {
        return number;
    }
    let square_and_multiply = |power: i64, bit: u32| match (PRIME - 2) >> bit & 1 {
        0 => power * power % PRIME,
        _ => power * power % PRIME * number % PRIME,
    };
    (0..31).rev().fold(1, square_and_multiply)
}

/// The least multiple of a vector whose entries stand for small integers, as those integers.
fn lifted(mut vector: Vec<(usize, i64)>) -> Option<Vec<(usize, i64)>> {
    vector.sort_unstable();
    (1..=MOST_MULTIPLE).find_map(|multiple| {
        let lift = |(place, residue): &(usize, i64)| {
            let weight = (residue * multiple + PRIME / 2) % PRIME - PRIME / 2;
            (weight.abs() <= HEAVIEST).then_some((*place, weight))
        };
        vector.iter().map(lift).collect()
    })
}
