//! The constraints on clock differences, with which plain extrapolation is wrong (Bouyer).

use std::collections::BTreeMap;

use super::Interval;
use super::clock_writes::ClockWrite;
use crate::halt::Halt;

/// The most constants that one difference may be compared with.
const MOST_CUTS: i64 = 1 << 17;
/// Copies that still shift constants after this many rounds are taken to do so for ever.
const MOST_ROUNDS: usize = 64;

/// The cuts `x_left - x_right ≺ c` for each `c` of `constants`, with `left < right`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diagonal {
    pub(crate) left: u32,
    pub(crate) right: u32,
    pub(crate) strict: bool,
    pub(crate) constants: Interval,
}

/// A set of cuts: the ranges of constants for each pair of clocks and strictness.
#[derive(Default)]
pub(super) struct Diagonals(BTreeMap<(usize, usize, bool), Vec<Interval>>);

impl Diagonals {
    /// Returns whether anything was new.
    pub(super) fn insert(&mut self, left: usize, right: usize, strict: bool, constants: Interval) -> bool {
        if left == right {
            return false;
        }
        if left > right {
            return self.insert(right, left, !strict, Interval { min: -constants.max, max: -constants.min });
        }
        let known = self.0.entry((left, right, strict)).or_default();
        let is_new = !known.iter().any(|range| range.hull(constants) == *range);
        if is_new {
            known.push(constants);
        }
        is_new
    }

    /// Adds the cuts that the known ones become when read before a copy.
    pub(super) fn close_under(&mut self, copies: &[ClockWrite]) -> Result<(), Halt> {
        for _ in 0..MOST_ROUNDS {
            let mut changed = false;
            let cuts = self.list()?;
            for (cut, copy) in cuts.iter().flat_map(|cut| copies.iter().map(move |copy| (cut, copy))) {
                let (left, right, Interval { min, max }) =
                    (cut.left as usize, cut.right as usize, cut.constants);
                if copy.clock == left {
                    let shifted = Interval { min: min - copy.value.max, max: max - copy.value.min };
                    changed |= self.insert(copy.from, right, cut.strict, shifted);
                } else if copy.clock == right {
                    let shifted = Interval { min: min + copy.value.min, max: max + copy.value.max };
                    changed |= self.insert(left, copy.from, cut.strict, shifted);
                }
            }
            if !changed {
                return Ok(());
            }
        }
        Err(Halt::Unsupported(
            "a constraint on the difference of clocks that are copied in a cycle with an offset",
        ))
    }

    pub(super) fn list(&self) -> Result<Vec<Diagonal>, Halt> {
        let mut cuts = Vec::new();
        for (&(left, right, strict), ranges) in &self.0 {
            if ranges.iter().map(|range| range.max - range.min + 1).sum::<i64>() > MOST_CUTS {
                return Err(Halt::Unsupported(
                    "a difference of clocks that is compared with over 131,072 values",
                ));
            }
            let (left, right) = (left as u32, right as u32);
            cuts.extend(ranges.iter().map(|&constants| Diagonal { left, right, strict, constants }));
        }
        Ok(cuts)
    }
}
