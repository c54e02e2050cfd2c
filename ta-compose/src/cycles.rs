//! Bounds on differences contradict each other exactly if some of them form a negative cycle.
//!
//! The search is that of Bellman and Ford. A cycle among the bounds that last improved each variable is
//! negative. Its bounds are set aside and the search goes on, so that one call finds many.

use ta_certify::abstraction::{Difference, Pulse, Stopped};

/// Negative cycles, as positions in `bounds`. There is one at least if the bounds have no solution.
pub(crate) fn negative(
    reals: usize,
    bounds: &[Difference],
    pulse: Pulse,
) -> Result<Vec<Vec<usize>>, Stopped> {
    // A strict bound is less by so little that all on one cycle do not make a unit.
    let weight =
        |bound: &Difference| i128::from(bound.bound) * (reals as i128 + 1) - i128::from(bound.is_strict);
    let (mut values, mut causes) = (vec![0_i128; reals], vec![None; reals]);
    let (mut is_aside, mut cycles) = (vec![false; bounds.len()], Vec::new());
    loop {
        pulse()?;
        let mut has_improved = false;
        for (position, bound) in bounds.iter().enumerate().filter(|(position, _)| !is_aside[*position]) {
            let value = values[bound.right] + weight(bound);
            if value < values[bound.left] {
                (values[bound.left], causes[bound.left], has_improved) = (value, Some(position), true);
            }
        }
        if !has_improved {
            return Ok(cycles);
        }
        for cycle in cycles_among(&causes, bounds) {
            for &position in &cycle {
                (is_aside[position], causes[bounds[position].left]) = (true, None);
            }
            cycles.push(cycle);
        }
    }
}

fn cycles_among(causes: &[Option<usize>], bounds: &[Difference]) -> Vec<Vec<usize>> {
    let (mut reached_from, mut cycles) = (vec![None; causes.len()], Vec::new());
    let earlier = |real: usize| causes[real].map(|cause| bounds[cause].right);
    for start in 0..causes.len() {
        let mut trail = std::iter::successors(Some(start), |real| earlier(*real));
        let met =
            trail.find(|real| reached_from[*real].is_some() || reached_from[*real].replace(start).is_some());
        if let Some(entry) = met.filter(|real| reached_from[*real] == Some(start)) {
            let lap = std::iter::successors(Some(entry), |real| earlier(*real).filter(|next| *next != entry));
            cycles.push(lap.filter_map(|real| causes[real]).collect());
        }
    }
    cycles
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By trying every assignment of quarters, which is enough for three variables beside 0.
    fn has_solution(bounds: &[Difference]) -> bool {
        let range = || -24..=24_i64;
        let mut points = range().flat_map(|a| range().flat_map(move |b| range().map(move |c| [0, a, b, c])));
        points.any(|point| {
            bounds
                .iter()
                .all(|own| point[own.left] - point[own.right] <= 4 * own.bound - i64::from(own.is_strict))
        })
    }

    #[test]
    fn cycles_are_found_exactly_where_there_is_no_solution() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let bound = |_| {
                let left = random.usize(0..4);
                Difference::new(left, (left + random.usize(1..4)) % 4, random.i64(-1..=1), random.bool())
            };
            let bounds: Vec<_> = (0..5).map(bound).collect();
            let cycles = negative(4, &bounds, &|| Ok(())).unwrap();
            assert_eq!(cycles.is_empty(), has_solution(&bounds), "{bounds:?}");
            for cycle in cycles {
                assert!(!has_solution(&cycle.iter().map(|position| bounds[*position]).collect::<Vec<_>>()));
            }
        }
    }
}
