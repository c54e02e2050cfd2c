//! The values that an expression can take, by interval arithmetic. The intervals may be too wide.

use ta_model::{BinaryOp, Domain, Expr, ExprKind, Layout, Network, Place, Quantifier, Space, UnaryOp};

#[derive(Clone, Copy)]
pub(super) struct Range {
    min: i64,
    pub(super) max: i64,
}

impl Range {
    /// The least interval with these values, less what would overflow.
    fn around(values: impl IntoIterator<Item = i64>) -> Self {
        let values = values.into_iter().map(|value| value.clamp(i32::MIN.into(), i32::MAX.into()));
        let (min, max) =
            values.fold((i64::MAX, i64::MIN), |(min, max), value| (min.min(value), max.max(value)));
        if min <= max { Self { min, max } } else { Self { min: 0, max: 0 } }
    }

    fn of_domains<'a>(domains: impl IntoIterator<Item = &'a Domain>) -> Self {
        Self::around(domains.into_iter().flat_map(|domain| [domain.min.into(), domain.max.into()]))
    }

    pub(super) fn magnitude(self) -> i64 {
        self.max.max(-self.min)
    }

    pub(super) fn of(expr: &Expr, network: &Network, locals: &Layout) -> Self {
        let of = |expr| Self::of(expr, network, locals);
        match &expr.kind {
            ExprKind::Constant(value) => Self::around([(*value).into()]),
            ExprKind::Read(place) => Self::of_place(place, network, locals),
            ExprKind::Binary(operator, a, b) => of(a).combined(*operator, of(b)),
            ExprKind::Unary(UnaryOp::Negate, a) => Self::around([0]).combined(BinaryOp::Subtract, of(a)),
            ExprKind::Unary(UnaryOp::Abs, a) => Self::around([0, of(a).magnitude()]),
            ExprKind::Conditional(_, a, b) => {
                Self::around([of(a), of(b)].iter().flat_map(|way| [way.min, way.max]))
            }
            ExprKind::Call(function, _) => {
                Self::of_domains([&network[*function].result.unwrap_or(Domain::ANY)])
            }
            ExprKind::Quantified { quantifier: Quantifier::Sum, local, body } => {
                Self::around([locals.domains()[*local].size() as i64]).combined(BinaryOp::Multiply, of(body))
            }
            ExprKind::Unary(UnaryOp::Not, _)
            | ExprKind::All(_)
            | ExprKind::Any(_)
            | ExprKind::Same { .. }
            | ExprKind::Quantified { quantifier: Quantifier::Forall | Quantifier::Exists, .. } => {
                Self::around([0, 1])
            }
            _ => Self::of_domains([&Domain::ANY]),
        }
    }

    fn of_place(place: &Place, network: &Network, locals: &Layout) -> Self {
        let cells = place.offset..=place.last_offset();
        match place.space {
            Space::Variables => Self::of_domains(&network.variables().domains()[cells]),
            Space::Locals => Self::of_domains(&locals.domains()[cells]),
            Space::Constants => {
                Self::around(network.constants().initial_values()[cells].iter().map(|&value| value.into()))
            }
            _ => Self::of_domains([&Domain::ANY]),
        }
    }

    fn combined(self, operator: BinaryOp, other: Self) -> Self {
        use BinaryOp::*;
        let corners = |apply: fn(i64, i64) -> i64| {
            Self::around(
                [self.min, self.max].into_iter().flat_map(|a| [apply(a, other.min), apply(a, other.max)]),
            )
        };
        let within = |magnitude: i64| Self::around([-magnitude, magnitude]);
        match operator {
            Add => corners(|a, b| a + b),
            Subtract => corners(|a, b| a - b),
            Multiply => corners(|a, b| a * b),
            Min => corners(i64::min),
            Max => corners(i64::max),
            Divide | ShiftRight => within(self.magnitude()),
            Remainder => within(self.magnitude().min(other.magnitude() - 1)),
            BitAnd | BitOr | BitXor if self.min >= 0 && other.min >= 0 => {
                Self::around([0, self.max + other.max])
            }
            Less | AtMost | Equal | NotEqual | AtLeast | Greater => Self::around([0, 1]),
            _ => Self::of_domains([&Domain::ANY]),
        }
    }
}
