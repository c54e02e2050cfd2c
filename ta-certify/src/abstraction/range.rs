//! Interval arithmetic. A result covers every outcome that is not a fault.

use ta_model::{BinaryOp, Domain};

/// The integers from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Range {
    pub(super) min: i32,
    pub(super) max: i32,
}

/// What else an operation may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Risk {
    #[default]
    None,
    Overflow,
    Fault,
}

impl Range {
    pub(super) const ANY: Self = Self { min: i32::MIN, max: i32::MAX };

    pub(super) fn exact(self) -> Option<i32> {
        (self.min == self.max).then_some(self.min)
    }

    pub(super) fn size(self) -> u64 {
        u64::from(self.max.abs_diff(self.min)) + 1
    }

    /// Whether it holds as a condition, if all its values agree.
    pub(super) fn truth(self) -> Option<bool> {
        if self.min > 0 || self.max < 0 { Some(true) } else { self.exact().map(|_| false) }
    }

    pub(super) fn of_truth(truth: Option<bool>) -> Self {
        truth.map_or(Domain::BOOLEAN.into(), |truth| i32::from(truth).into())
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn meet(self, other: Self) -> Option<Self> {
        Some(Self { min: self.min.max(other.min), max: self.max.min(other.max) })
            .filter(|both| both.min <= both.max)
    }

    /// `None` if every outcome is a fault.
    pub(super) fn apply(self, operator: BinaryOp, other: Self) -> Option<(Self, Risk)> {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return Some((operator.apply(a, b)?.into(), Risk::None));
        }
        let safe = |range| Some((range, Risk::None));
        match operator {
            BinaryOp::Add => self.corners(other, |a, b| a + b),
            BinaryOp::Subtract => self.corners(other, |a, b| a - b),
            BinaryOp::Multiply => self.corners(other, |a, b| a * b),
            BinaryOp::Min => self.corners(other, i64::min),
            BinaryOp::Max => self.corners(other, i64::max),
            BinaryOp::Divide if other.min > 0 => self.corners(other, |a, b| a / b),
            BinaryOp::Remainder if other.min > 0 => {
                safe(Self { min: self.min.clamp(1 - other.max, 0), max: self.max.clamp(0, other.max - 1) })
            }
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => safe(Self::ANY),
            BinaryOp::Less => safe(Self::of_truth(self.is_below(other))),
            BinaryOp::Greater => safe(Self::of_truth(other.is_below(self))),
            BinaryOp::AtMost => safe(Self::of_truth(other.is_below(self).map(|is| !is))),
            BinaryOp::AtLeast => safe(Self::of_truth(self.is_below(other).map(|is| !is))),
            BinaryOp::Equal => safe(Self::of_truth(self.meet(other).is_none().then_some(false))),
            BinaryOp::NotEqual => safe(Self::of_truth(self.meet(other).is_none().then_some(true))),
            _ => Some((Self::ANY, Risk::Fault)),
        }
    }

    fn is_below(self, other: Self) -> Option<bool> {
        if self.max < other.min { Some(true) } else { (self.min >= other.max).then_some(false) }
    }

    /// The image under an operation that is monotone in each operand.
    fn corners(self, other: Self, operation: fn(i64, i64) -> i64) -> Option<(Self, Risk)> {
        let corners =
            [(self.min, other.min), (self.min, other.max), (self.max, other.min), (self.max, other.max)]
                .map(|(a, b)| operation(a.into(), b.into()));
        let (min, max) = (*corners.iter().min()?, *corners.iter().max()?);
        let fitting = Self {
            min: min.max(i32::MIN.into()).try_into().ok()?,
            max: max.min(i32::MAX.into()).try_into().ok()?,
        };
        let fits = (min, max) == (fitting.min.into(), fitting.max.into());
        Some((fitting, if fits { Risk::None } else { Risk::Overflow }))
    }
}

impl From<i32> for Range {
    fn from(value: i32) -> Self {
        Self { min: value, max: value }
    }
}

impl From<Domain> for Range {
    fn from(domain: Domain) -> Self {
        Self { min: domain.min, max: domain.max }
    }
}

#[cfg(test)]
mod tests {
    use BinaryOp::*;

    use super::*;

    #[test]
    fn a_result_covers_every_outcome_and_owns_up_to_every_fault() {
        let starts = [i32::MIN, -3, -1, 0, 1, 30, i32::MAX - 2];
        let ranges =
            || starts.into_iter().flat_map(|min| (0..3).map(move |more| Range { min, max: min + more }));
        let arithmetic = [Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, BitXor, Min, Max];
        for operator in arithmetic.into_iter().chain([Less, AtMost, Equal, NotEqual, AtLeast, Greater]) {
            for (left, right) in ranges().flat_map(|left| ranges().map(move |right| (left, right))) {
                let result = left.apply(operator, right);
                for (a, b) in (left.min..=left.max).flat_map(|a| (right.min..=right.max).map(move |b| (a, b)))
                {
                    let is_covered = match operator.apply(a, b) {
                        Some(value) => result.is_some_and(|(range, _)| range.meet(value.into()).is_some()),
                        None => result.is_none_or(|(_, risk)| risk != Risk::None),
                    };
                    assert!(is_covered, "{a} {operator:?} {b} is not in {result:?}");
                }
            }
        }
    }
}
