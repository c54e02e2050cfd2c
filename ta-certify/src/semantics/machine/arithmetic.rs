//! The operators: computed on 64 bits, where they cannot overflow, then required to fit 32.

use ta_model::{BinaryOp, UnaryOp};

use crate::semantics::fault::Evaluated;
use crate::{Fault, FaultKind};

pub(super) fn unary(operator: UnaryOp, a: i32) -> Evaluated<i32> {
    let a = i64::from(a);
    match operator {
        UnaryOp::Negate => narrow(-a, || format!("-({a})")),
        UnaryOp::Abs => narrow(a.abs(), || format!("abs({a})")),
        UnaryOp::Not => Ok((a == 0).into()),
        other => Err(Fault::unsupported(&other)),
    }
}

pub(super) fn binary(a: i32, operator: BinaryOp, b: i32) -> Evaluated<i32> {
    let (wide_a, wide_b) = (i64::from(a), i64::from(b));
    let fit = |result, symbol| narrow(result, || format!("{a} {symbol} {b}"));
    match operator {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => {
            Err(Fault::new(FaultKind::DivisionByZero, format!("{a} is divided by 0")))
        }
        BinaryOp::Power if b < 0 => {
            Err(Fault::new(FaultKind::Operand, format!("{a} is raised to the negative power {b}")))
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if !(0..32).contains(&b) => {
            Err(Fault::new(FaultKind::Operand, format!("the shift count {b} is outside [0,31]")))
        }
        BinaryOp::Add => fit(wide_a + wide_b, "+"),
        BinaryOp::Subtract => fit(wide_a - wide_b, "-"),
        BinaryOp::Multiply => fit(wide_a * wide_b, "*"),
        BinaryOp::Divide => fit(wide_a / wide_b, "/"),
        BinaryOp::Remainder => fit(wide_a % wide_b, "%"),
        BinaryOp::Power => fit(wide_a.saturating_pow(b.unsigned_abs()), "**"),
        BinaryOp::ShiftLeft => Ok(a << b),
        BinaryOp::ShiftRight => Ok(a >> b),
        BinaryOp::BitAnd => Ok(a & b),
        BinaryOp::BitOr => Ok(a | b),
        BinaryOp::BitXor => Ok(a ^ b),
        BinaryOp::Min => Ok(a.min(b)),
        BinaryOp::Max => Ok(a.max(b)),
        BinaryOp::Less => Ok((a < b).into()),
        BinaryOp::AtMost => Ok((a <= b).into()),
        BinaryOp::Equal => Ok((a == b).into()),
        BinaryOp::NotEqual => Ok((a != b).into()),
        BinaryOp::AtLeast => Ok((a >= b).into()),
        BinaryOp::Greater => Ok((a > b).into()),
        other => Err(Fault::unsupported(&other)),
    }
}

fn narrow(result: i64, written: impl FnOnce() -> String) -> Evaluated<i32> {
    i32::try_from(result)
        .map_err(|_| Fault::new(FaultKind::Overflow, format!("{} does not fit 32 bits", written())))
}
