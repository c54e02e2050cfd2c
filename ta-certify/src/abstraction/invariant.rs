//! Invariants of a net as plain data, and what each says about a state.

use std::collections::BTreeMap;

use super::{Difference, Literal, Obligation};

/// The most gates that one linear invariant may take. A costlier one is not used.
const MOST_GATES: usize = 200_000;

/// Something that holds in every reachable marking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Invariant {
    /// One of these places is marked: some process starts among them, and they are never all emptied.
    Trap(Vec<usize>),
    /// The weights of the marked places add up to 0. They are not 0, and sorted by place.
    Linear(Vec<(usize, i64)>),
}

/// The clock values that the instances of an automaton can have.
///
/// The clocks are 0 and the automaton's own. With history, the time since the start follows, and then
/// for each label the time since it last fired. One that has not fired yet exceeds the time since the
/// start by more than `history`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The position of the automaton.
    pub automaton: usize,
    /// By how much history clocks start ahead, if there are any.
    pub history: Option<i64>,
    /// For each place, zones of which one holds.
    pub zones: Vec<Vec<Vec<Difference>>>,
    /// With history: for each label, the least time between two firings.
    pub gaps: Vec<i64>,
}

impl Obligation<'_> {
    /// What an invariant says.
    pub fn invariant(&mut self, invariant: &Invariant) -> Literal {
        match invariant {
            Invariant::Trap(places) => self.formula.any(places.iter().copied().map(Literal::place)),
            Invariant::Linear(weights) => {
                let (terms, total) = self.counted(weights);
                self.sum_is(&terms, total)
            }
        }
    }

    /// A linear invariant without negative weights: for each process its places by weight, and the sum.
    pub fn counted(&self, weights: &[(usize, i64)]) -> (Vec<BTreeMap<usize, Vec<usize>>>, usize) {
        let owners = &self.net.owners;
        let processes = || weights.chunk_by(|a, b| owners[a.0] == owners[b.0]);
        let least = |own: &[(usize, i64)], sign: i64| {
            let has_others = own.len() < self.net.components[owners[own[0].0]].places.len();
            own.iter().map(|(_, weight)| sign * weight).chain(has_others.then_some(0)).min().unwrap_or(0)
        };
        let total = |sign| -processes().map(|own| least(own, sign)).sum::<i64>();
        let sign = if total(1) <= total(-1) { 1 } else { -1 };
        let term = |own: &[(usize, i64)]| {
            let (mut term, least) = (BTreeMap::<_, Vec<_>>::new(), least(own, sign));
            let weight =
                |place| own.binary_search_by_key(&place, |term| term.0).map_or(0, |at| sign * own[at].1);
            let places: Vec<_> = match least {
                0 => own.iter().map(|term| term.0).collect(),
                _ => self.net.components[owners[own[0].0]].places.clone().collect(),
            };
            for place in places.into_iter().filter(|place| weight(*place) != least) {
                term.entry((weight(place) - least) as usize).or_default().push(place);
            }
            term
        };
        (processes().map(term).collect(), total(sign).max(0) as usize)
    }

    fn sum_is(&mut self, terms: &[BTreeMap<usize, Vec<usize>>], total: usize) -> Literal {
        if terms.iter().map(BTreeMap::len).sum::<usize>().saturating_mul(total) > MOST_GATES && total > 1 {
            return Literal::TRUE;
        }
        let mut weigh = |term: &BTreeMap<usize, Vec<usize>>| -> Vec<_> {
            let any = |(weight, places): (&usize, &Vec<usize>)| {
                (*weight, self.formula.any(places.iter().copied().map(Literal::place)))
            };
            term.iter().map(any).collect()
        };
        let terms: Vec<_> = terms.iter().map(&mut weigh).collect();
        if total == 1 && terms.iter().flatten().all(|(weight, _)| *weight == 1) {
            return self.exactly_one(&terms.iter().flatten().map(|(_, marked)| *marked).collect::<Vec<_>>());
        }
        // A counter: whether the terms so far reach each sum.
        let mut reaches = [vec![Literal::TRUE], vec![Literal::FALSE; total + 1]].concat();
        for term in terms {
            for sum in (1..reaches.len()).rev() {
                let by = |(weight, marked): &(usize, Literal)| {
                    self.formula.all([*marked, reaches[sum.saturating_sub(*weight)]])
                };
                let ways: Vec<_> = term.iter().map(by).chain([reaches[sum]]).collect();
                reaches[sum] = self.formula.any(ways);
            }
        }
        self.formula.all([reaches[total], !reaches[total + 1]])
    }
}
