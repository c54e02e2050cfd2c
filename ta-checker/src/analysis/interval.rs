//! Interval arithmetic that covers every result an operator can yield without a fault.

use ta_model::{BinaryOp, Domain, UnaryOp};

/// The 32-bit integers from `min` to `max`. Never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Interval {
    pub(crate) const ANY: Self = Self { min: i32::MIN as i64, max: i32::MAX as i64 };
    pub(crate) const TRUTH: Self = Self { min: 0, max: 1 };

    pub(crate) fn point(value: i32) -> Self {
        Self { min: value.into(), max: value.into() }
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part inside `limits`, or their nearer end if there is none.
    pub(crate) fn clamped(self, limits: Self) -> Self {
        Self { min: self.min.clamp(limits.min, limits.max), max: self.max.clamp(limits.min, limits.max) }
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    pub(crate) fn meet(self, other: Self) -> Option<Self> {
        Some(Self { min: self.min.max(other.min), max: self.max.min(other.max) })
            .filter(|met| met.min <= met.max)
    }

    /// Its only value.
    pub(crate) fn value(self) -> Option<i32> {
        (self.min == self.max).then_some(self.min as i32)
    }

    /// What is left of both operands where a comparison holds, if it can.
    pub(crate) fn narrowed(self, comparison: BinaryOp, other: Self) -> Option<[Self; 2]> {
        let below = |low: Self, high: Self, gap: i64| {
            Some([
                low.meet(Self { max: high.max - gap, ..low })?,
                high.meet(Self { min: low.min + gap, ..high })?,
            ])
        };
        let without = |own: Self, other: Self| {
            let is_excluded = |end: i64| i64::from(other.min == end && other.max == end);
            own.meet(Self { min: own.min + is_excluded(own.min), max: own.max - is_excluded(own.max) })
        };
        match comparison {
            BinaryOp::Less | BinaryOp::AtMost => below(self, other, (comparison == BinaryOp::Less).into()),
            BinaryOp::Greater | BinaryOp::AtLeast => {
                below(other, self, (comparison == BinaryOp::Greater).into()).map(|[b, a]| [a, b])
            }
            BinaryOp::Equal => self.meet(other).map(|both| [both; 2]),
            _ => Some([without(self, other)?, without(other, self)?]),
        }
    }

    /// Whether an operator can fault on some values of these.
    pub(crate) fn may_fault(self, operator: BinaryOp, other: Self) -> bool {
        use BinaryOp::*;
        let has = |range: Self, value| range.includes(Self::point(value));
        match operator {
            Add => !Self::ANY.includes(self.corners(other, |a, b| a + b)),
            Subtract => !Self::ANY.includes(self.corners(other, |a, b| a - b)),
            Multiply => !Self::ANY.includes(self.corners(other, |a, b| a * b)),
            Divide | Remainder => has(other, 0) || has(self, i32::MIN) && has(other, -1),
            ShiftLeft | ShiftRight => other.min < 0 || other.max > 31,
            BitAnd | BitOr | BitXor | Min | Max | Less | AtMost | Equal | NotEqual | AtLeast | Greater => {
                false
            }
            _ => self.value().zip(other.value()).is_none_or(|(a, b)| operator.apply(a, b).is_none()),
        }
    }

    pub(crate) fn magnitude(self) -> i64 {
        self.min.abs().max(self.max.abs())
    }

    pub(crate) fn unary(self, operator: UnaryOp) -> Self {
        match operator {
            UnaryOp::Negate => Self { min: -self.max, max: -self.min },
            UnaryOp::Abs => Self { min: 0, max: self.magnitude() },
            UnaryOp::Not => Self::TRUTH,
            _ => Self::ANY,
        }
        .clamped(Self::ANY)
    }

    pub(crate) fn binary(self, operator: BinaryOp, other: Self) -> Self {
        use BinaryOp::*;
        let natural = self.min >= 0 && other.min >= 0;
        let within = |limit: i64| Self {
            min: if self.min < 0 { -limit } else { 0 },
            max: if self.max > 0 { limit } else { 0 },
        };
        match operator {
            Add => self.corners(other, |a, b| a + b),
            Subtract => self.corners(other, |a, b| a - b),
            Multiply => self.corners(other, |a, b| a * b),
            Min => self.corners(other, i64::min),
            Max => self.corners(other, i64::max),
            Divide if other.min > 0 => self.corners(other, |a, b| a / b),
            Divide => Self { min: -self.magnitude(), max: self.magnitude() },
            Remainder => within(self.magnitude().min(other.magnitude() - 1).max(0)),
            ShiftRight => within(self.magnitude()),
            ShiftLeft if natural && other.max < 31 && self.max << other.max <= Self::ANY.max => {
                self.corners(other, |a, b| a << b)
            }
            BitAnd if natural => Self { min: 0, max: self.max.min(other.max) },
            BitOr | BitXor if natural => Self { min: 0, max: self.max + other.max },
            Less | AtMost | Equal | NotEqual | AtLeast | Greater => Self::TRUTH,
            _ => Self::ANY,
        }
        .clamped(Self::ANY)
    }

    /// The hull of an operation that is monotone in each operand.
    fn corners(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        let values = [self.min, self.max].map(|a| [other.min, other.max].map(|b| operation(a, b)));
        let values = values.as_flattened().iter();
        values.fold(Self { min: i64::MAX, max: i64::MIN }, |hull, &value| {
            hull.hull(Self { min: value, max: value })
        })
    }
}

impl From<Domain> for Interval {
    fn from(domain: Domain) -> Self {
        Self { min: domain.min.into(), max: domain.max.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_in_the_interval_of_its_operator() {
        use BinaryOp::*;
        let operators = [
            Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
            Min, Max,
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut sample = || {
            let scale = [4, 40, i32::MAX][random.usize(..3)];
            let mut values = [(); 3].map(|()| random.i32(-scale / 4..=scale));
            values.sort_unstable();
            (Interval::point(values[0]).hull(Interval::point(values[2])), values[random.usize(..3)])
        };
        for _ in 0..20_000 {
            let ((left, a), (right, b)) = (sample(), sample());
            assert!(
                operators
                    .iter()
                    .all(|operator| operator.apply(a, b).is_some() || left.may_fault(*operator, right))
            );
            for comparison in [Less, AtMost, Equal, NotEqual, AtLeast, Greater]
                .into_iter()
                .filter(|each| each.apply(a, b) == Some(1))
            {
                let [own, other] = left.narrowed(comparison, right).unwrap();
                assert!(own.includes(Interval::point(a)) && other.includes(Interval::point(b)));
            }
            let binary = operators.map(|operator| (operator.apply(a, b), left.binary(operator, right)));
            let unary =
                [UnaryOp::Negate, UnaryOp::Abs].map(|operator| (operator.apply(a), left.unary(operator)));
            for (value, range) in binary.into_iter().chain(unary) {
                assert!(
                    value.is_none_or(|value| (range.min..=range.max).contains(&value.into())),
                    "{a} {b} {range:?}"
                );
            }
        }
    }
}
