//! What an expression stands for, and the conversions between its kinds.

use ta_model::{BinaryOp, Channel, Domain, DomainKind, Expr, ExprKind, Place, Space, Span};

use super::Lowerer;
use super::clock::ClockSum;
use super::formula::Formula;
use super::symbols::Symbol;
use super::types::{Ranges, Type};
use crate::problem::{Problem, Result};

pub(super) enum Value {
    /// An integer, boolean or scalar.
    Integer(Box<Expr>, DomainKind),
    /// A constant double.
    Real(f64),
    /// Something that symbolic checking cannot compute: why not, and the side effects of computing
    /// it. It does no harm unless an integer or a condition depends on it.
    Opaque(Box<Problem>, Vec<Expr>),
    Object(Box<Object>),
    Clocks(Box<ClockSum>),
    /// `x'`, with no place for a hybrid clock.
    Rate(Option<Box<Place>>),
    /// A condition that is not on data alone.
    Formula(Box<Formula>),
    /// Only side effects.
    Nothing(Vec<Expr>),
}

/// A variable, constant or channel, or a part of one.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub(super) ty: Type,
    pub(super) cells: Place,
    pub(super) clocks: Place,
    /// The channel array and the indices given so far.
    pub(super) channel: Option<(Channel, Vec<Expr>)>,
    pub(super) writable: bool,
    /// What fills the cells, if they are temporary.
    pub(super) prelude: Vec<Expr>,
}

impl Object {
    /// A writable object whose parts have yet to be placed.
    pub(super) fn new(ty: Type) -> Self {
        let (cells, clocks) = (Place::new(Space::Variables, 0), Place::new(Space::Clocks, 0));
        Self { ty, cells, clocks, channel: None, writable: true, prelude: Vec::new() }
    }

    pub(super) fn read_only(ty: Type, cells: Place) -> Self {
        Self { cells, writable: false, ..Self::new(ty) }
    }

    /// The part that begins this many cells and clocks further on.
    pub(super) fn part(mut self, ty: Type, cells: usize, clocks: usize) -> Self {
        self.cells.offset += cells;
        self.clocks.offset += clocks;
        Self { ty, ..self }
    }

    /// What is evaluated to find it.
    pub(super) fn into_address(self) -> Vec<Expr> {
        let place = if self.cells.subscripts.is_empty() { self.clocks } else { self.cells };
        self.prelude
            .into_iter()
            .chain(place.subscripts.into_iter().map(|subscript| subscript.index))
            .collect()
    }
}

impl From<Object> for Symbol {
    fn from(object: Object) -> Self {
        Self::Object(Box::new(object))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(Box::new(object))
    }
}

impl Value {
    pub(super) fn of(expr: impl Into<Expr>, kind: DomainKind) -> Self {
        Self::Integer(Box::new(expr.into()), kind)
    }

    pub(super) fn integer(expr: impl Into<Expr>) -> Self {
        Self::of(expr, DomainKind::Integer)
    }

    pub(super) fn boolean(expr: impl Into<Expr>) -> Self {
        Self::of(expr, DomainKind::Boolean)
    }

    pub(super) fn as_real(&self) -> Option<f64> {
        match self {
            Self::Real(value) => Some(*value),
            Self::Integer(expr, DomainKind::Integer | DomainKind::Boolean) => {
                expr.as_constant().map(f64::from)
            }
            _ => None,
        }
    }

    pub(super) fn mismatch(&self, expected: &str, span: Span) -> Box<Problem> {
        let found = match self {
            Self::Opaque(why, _) => return why.clone(),
            Self::Integer(_, DomainKind::Scalar(_)) => "a scalar",
            Self::Integer(_, DomainKind::Boolean) => "a boolean",
            Self::Integer(..) => "an integer",
            Self::Real(_) => "a double",
            Self::Object(object) => &format!("`{}`", object.ty),
            Self::Clocks(_) => "a clock",
            Self::Rate(_) => "a rate",
            Self::Formula(_) => "a condition on clocks or deadlock",
            Self::Nothing(_) => "something that has no value",
        };
        Problem::error(span, format!("expected {expected}, found {found}"))
    }
}

/// `last`, after the others have been evaluated.
pub(super) fn after(mut first: Vec<Expr>, last: Expr) -> Expr {
    if first.is_empty() {
        return last;
    }
    first.push(last);
    ExprKind::Sequence(first).into()
}

/// 1 if the value is not 0.
pub(super) fn truth(expr: Expr, kind: DomainKind) -> Expr {
    let span = expr.span;
    if kind == DomainKind::Boolean { expr } else { Expr::binary(expr, BinaryOp::NotEqual, 0).at(span) }
}

pub(super) fn depends_on(what: &str, span: Span) -> Box<Problem> {
    Problem::unsupported(span, format!("this depends on {what}, which symbolic checking ignores"))
}

impl Lowerer<'_> {
    /// Reads a variable. Arrays, records and channels stay as they are.
    pub(super) fn load(&self, value: Value, span: Span) -> Value {
        let Value::Object(object) = value else { return value };
        match (&object.ty, object.ty.domain()) {
            (_, Some(domain)) => {
                let Object { cells, prelude, .. } = *object;
                let read = match cells.space {
                    Space::Constants if cells.subscripts.is_empty() => {
                        self.symbols.constants[cells.offset].into()
                    }
                    _ => Expr::from(ExprKind::Read(cells)),
                };
                Value::of(after(prelude, read.at(self.kept(span))), domain.kind)
            }
            (Type::Clock, _) => Value::Clocks(Box::new(object.clocks.into())),
            (Type::Double, _) => self.opaque(depends_on("a double", span), [Value::Object(object)]),
            (Type::HybridClock, _) => {
                self.opaque(depends_on("a hybrid clock", span), [Value::Object(object)])
            }
            _ => Value::Object(object),
        }
    }

    /// The result of an operation that cannot be computed. An operand's own reason comes first.
    pub(super) fn opaque(&self, why: Box<Problem>, operands: impl IntoIterator<Item = Value>) -> Value {
        let (mut earlier, mut effects) = (None, Vec::new());
        for operand in operands {
            if let Value::Opaque(why, _) = &operand {
                earlier.get_or_insert_with(|| why.clone());
            }
            effects.extend(self.side_effects(operand));
        }
        Value::Opaque(earlier.unwrap_or(why), effects)
    }

    /// What has to be kept of a value that is not computed.
    pub(super) fn side_effects(&self, value: Value) -> Vec<Expr> {
        let mut parts = match value {
            Value::Nothing(effects) | Value::Opaque(_, effects) => return effects,
            Value::Integer(expr, _) => vec![*expr],
            Value::Object(object) => object.into_address(),
            Value::Clocks(sum) => sum.into_exprs(),
            Value::Formula(formula) => formula.into_exprs(),
            Value::Rate(clock) => clock.map(|clock| ClockSum::from(*clock).into_exprs()).unwrap_or_default(),
            Value::Real(_) => Vec::new(),
        };
        parts.retain(|part| self.effects(part).writes_anything());
        parts
    }

    /// An integer or boolean.
    pub(super) fn number(&mut self, value: Value, span: Span) -> Result<(Expr, DomainKind)> {
        match self.load(value, span) {
            Value::Integer(_, DomainKind::Scalar(_)) => Err(Problem::error(span, "a scalar is not a number")
                .help("scalars can only be assigned, compared by `==` and `!=`, and used as indices")),
            Value::Integer(expr, kind) => Ok((*expr, kind)),
            other @ (Value::Nothing(_) | Value::Object(_) | Value::Real(_)) => {
                Err(other.mismatch("an integer", span))
            }
            other => {
                self.defer(other.mismatch("an integer", span))?;
                let stand_in = self.local("unknown", Domain::ANY).read();
                Ok((after(self.side_effects(other), stand_in), DomainKind::Integer))
            }
        }
    }

    /// A value for a cell or index of this domain. Its range is checked when it is used.
    pub(super) fn fitted(&mut self, value: Value, domain: Domain, span: Span) -> Result<Expr> {
        if let DomainKind::Scalar(_) = domain.kind {
            return match self.load(value, span) {
                Value::Integer(expr, kind) if kind == domain.kind => Ok(*expr),
                Value::Integer(_, DomainKind::Scalar(_)) => {
                    Err(Problem::error(span, "this scalar is of another set"))
                }
                other => Err(other.mismatch("a scalar", span)),
            };
        }
        let (expr, kind) = self.number(value, span)?;
        Ok(if domain.kind == DomainKind::Boolean { truth(expr, kind) } else { expr })
    }

    /// An object of this type.
    pub(super) fn matching(&mut self, value: Value, ty: &Type, ranges: Ranges, span: Span) -> Result<Object> {
        match value {
            Value::Object(object) if object.ty.matches(ty, ranges) => Ok(*object),
            Value::Object(object) if object.ty.matches(ty, Ranges::Any) => Err(Value::Object(object)
                .mismatch(&format!("`{ty}`"), span)
                .help("a reference that is not `const` needs a variable of the very same range")),
            other => Err(other.mismatch(&format!("a variable of type `{ty}`"), span)),
        }
    }

    /// Checks a value that would go into a double, and keeps its side effects.
    pub(super) fn ignored(&self, value: Value, span: Span) -> Result<Vec<Expr>> {
        match self.load(value, span) {
            other @ (Value::Object(_) | Value::Nothing(_)) => Err(other.mismatch("a number", span)),
            number => Ok(self.side_effects(number)),
        }
    }
}
