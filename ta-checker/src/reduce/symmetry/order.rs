//! Where the order of evaluation cannot matter, so that a symmetry may change it.

use ta_model::{Argument, Expr, ExprKind, FunctionId, Layout, Place, Quantifier, Space, Statement};

use crate::analysis::{Frame, Interval, Ranges};

/// Knows which code neither writes the state nor faults. Unlike a trial it lets no condition vouch for
/// what follows it, so the answer holds in any order.
pub(super) struct Calm<'a> {
    ranges: &'a Ranges<'a>,
    functions: Vec<bool>,
}

impl<'a> Calm<'a> {
    pub(super) fn new(ranges: &'a Ranges<'a>) -> Self {
        let mut calm = Self { ranges, functions: Vec::new() };
        for (number, function) in ranges.network().functions().iter().enumerate() {
            let mut is_calm =
                function.result.is_none() || matches!(function.body.last(), Some(Statement::Return(_)));
            function.body.iter().for_each(|each| {
                each.walk(&mut |inner| is_calm &= calm.statement(FunctionId::new(number), inner))
            });
            calm.functions.push(is_calm);
        }
        calm
    }

    pub(super) fn expr(&self, frame: Frame, expr: &Expr) -> bool {
        let mut is_calm = true;
        expr.walk(&mut |node| is_calm = is_calm && self.node(frame, node));
        is_calm
    }

    /// Whether the subscripts of a place are calm and in range.
    pub(super) fn place(&self, frame: Frame, place: &Place) -> bool {
        place.subscripts.iter().all(|subscript| self.fits(frame, &subscript.index, subscript.domain.into()))
    }

    /// Whether the terms add up without overflow in every order.
    pub(super) fn sum(&self, frame: Frame, terms: &[&Expr]) -> bool {
        let total: i64 = terms.iter().map(|term| self.ranges.of_expr(frame, term).magnitude()).sum();
        total <= Interval::ANY.max && terms.iter().all(|term| self.expr(frame, term))
    }

    /// Whether the rounds of a loop over `local` can be taken in any order: it looks for a value that
    /// passes a test, or each round keeps to array elements of its own.
    pub(super) fn rounds(&self, frame: Frame, local: usize, body: &[Statement]) -> bool {
        if let [Statement::If(test, then, otherwise)] = body
            && let ([Statement::Return(Some(value))], []) = (&then[..], &otherwise[..])
        {
            return value.as_constant().is_some() && self.expr(frame, test);
        }
        let (counter, mut is_plain) = (Place::new(Space::Locals, local).read(), true);
        let (mut written, mut named) = (Vec::new(), Vec::new());
        for statement in body {
            statement.walk(&mut |inner| is_plain &= matches!(inner, Statement::Expr(_) | Statement::If(..)));
            statement.walk_exprs(&mut |node| {
                named.extend(node.places());
                match &node.kind {
                    ExprKind::Assign { target, .. }
                    | ExprKind::SetClock { clock: target, from: None, .. } => written.push(target),
                    ExprKind::Call(..)
                    | ExprKind::Copy { .. }
                    | ExprKind::Same { .. }
                    | ExprKind::SetClock { .. } => is_plain = false,
                    _ => {}
                }
            });
        }
        let is_own = |place: &&Place| place.subscripts.iter().any(|subscript| subscript.index == counter);
        let are_apart = |a: &Place, b: &Place| {
            a.space != b.space || a.last_offset() < b.offset || b.last_offset() < a.offset
        };
        // Another subscript could read a cell that an earlier round wrote, but that is a named place too.
        is_plain
            && !named.iter().any(|place| matches!(place.space, Space::Reference(_)))
            && written
                .iter()
                .all(|own| is_own(own) && named.iter().all(|other| other == own || are_apart(own, other)))
    }

    fn fits(&self, frame: Frame, expr: &Expr, limits: Interval) -> bool {
        limits.includes(self.ranges.of_expr(frame, expr)) && self.expr(frame, expr)
    }

    /// Whether a node is calm, given that those below it are.
    fn node(&self, frame: Frame, node: &Expr) -> bool {
        let of = |inner| self.ranges.of_expr(frame, inner);
        let mut subscripts = node.places().into_iter().flat_map(|place| &place.subscripts);
        subscripts.all(|subscript| Interval::from(subscript.domain).includes(of(&subscript.index)))
            && match &node.kind {
                ExprKind::Unary(_, a) => of(a).min > Interval::ANY.min,
                ExprKind::Binary(operator, a, b) => !of(a).may_fault(*operator, of(b)),
                ExprKind::Quantified { quantifier: Quantifier::Sum, local, body } => {
                    of(body).magnitude().saturating_mul(self.locals(frame).domains()[*local].size() as i64)
                        <= Interval::ANY.max
                }
                ExprKind::Call(function, arguments) => {
                    let values = arguments.iter().filter_map(|each| {
                        if let Argument::Value(value) = each { Some(value) } else { None }
                    });
                    let mut passed = values.zip(self.ranges.network()[*function].locals.domains());
                    self.functions[function.index()]
                        && passed.all(|(value, domain)| Interval::from(*domain).includes(of(value)))
                }
                ExprKind::Constant(_)
                | ExprKind::Read(_)
                | ExprKind::All(_)
                | ExprKind::Any(_)
                | ExprKind::Conditional(..)
                | ExprKind::Same { .. }
                | ExprKind::Quantified { .. } => true,
                _ => false,
            }
    }

    fn locals<'f>(&self, frame: Frame<'f>) -> &'f Layout
    where
        'a: 'f,
    {
        match frame {
            Frame::Outer(locals) => locals,
            Frame::Function(function) => &self.ranges.network()[function].locals,
        }
    }

    /// Whether a statement of a function is calm, given that those inside it are.
    fn statement(&self, id: FunctionId, statement: &Statement) -> bool {
        let (frame, function) = (Frame::Function(id), &self.ranges.network()[id]);
        match statement {
            Statement::Expr(Expr { kind: ExprKind::Assign { target, operator: None, value }, .. }) => {
                target.space == Space::Locals
                    && target.subscripts.is_empty()
                    && self.fits(frame, value, function.locals.domains()[target.offset].into())
            }
            Statement::Return(Some(value)) => {
                self.fits(frame, value, function.result.map_or(Interval::ANY, Interval::from))
            }
            Statement::Return(None) => function.result.is_none(),
            Statement::Expr(expr) | Statement::If(expr, ..) => self.expr(frame, expr),
            Statement::Initialise { .. } | Statement::ForEach(..) => true,
            _ => false,
        }
    }
}
