//! Expressions and statements as terms.
//!
//! A term must say all that the code does: two pieces with one term behave alike, up to the names in it.
//! An indexed place becomes a table from each value of the index to its element, so a renaming that
//! exchanges two identities must exchange their elements too.

use ta_model::{Argument, BinaryOp, Expr, ExprKind, Place, Quantifier, Space, Statement, Subscript, UnaryOp};

use super::Encoder;
use super::sorts::{NUMBER, Sort};
use super::terms::{Name, Term};

/// A term, and the sort of its value.
type Sorted = (Term, Sort);

impl Encoder<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Term {
        let parts: Vec<_> = statements.iter().map(|statement| self.statement(statement)).collect();
        self.terms.list("block", 0, parts)
    }

    fn statement(&mut self, statement: &Statement) -> Term {
        let (label, number, parts) = match statement {
            Statement::Expr(expr) => return self.expr(expr).0,
            Statement::Initialise { first, len } => {
                let values = self.scope.locals.initial_values();
                (
                    "initialise",
                    *first,
                    (*first..first + len)
                        .map(|local| self.constant(self.scope.sorts[local], values[local]))
                        .collect(),
                )
            }
            Statement::If(test, then, otherwise) => {
                ("if", 0, vec![self.condition(test), self.block(then), self.block(otherwise)])
            }
            Statement::While(test, body) => ("while", 0, vec![self.condition(test), self.block(body)]),
            Statement::DoWhile(body, test) => ("do", 0, vec![self.block(body), self.condition(test)]),
            Statement::ForEach(local, body) => {
                if !self.calm.rounds(self.scope.frame, *local, body) {
                    self.sorts.join(self.scope.sorts[*local], NUMBER);
                }
                ("for", *local, vec![self.block(body)])
            }
            Statement::Return(value) => {
                ("return", 0, value.iter().map(|value| self.of_sort(value, self.scope.result)).collect())
            }
            Statement::Fail(..) => ("fail", 0, Vec::new()),
            _ => return self.unknown(),
        };
        self.terms.list(label, number as i64, parts)
    }

    pub(super) fn of_sort(&mut self, expr: &Expr, sort: Sort) -> Term {
        let (term, own) = self.expr(expr);
        self.sorts.join(own, sort);
        term
    }

    /// To be true is to differ from 0.
    pub(super) fn condition(&mut self, expr: &Expr) -> Term {
        let (term, sort) = self.expr(expr);
        let parts = [term, self.constant(sort, 0)];
        self.terms.list("true", 0, parts)
    }

    fn expr(&mut self, expr: &Expr) -> Sorted {
        let (label, number, parts, sort) = match &expr.kind {
            ExprKind::Constant(value) => {
                let sort = self.sorts.fresh();
                return (self.constant(sort, *value), sort);
            }
            ExprKind::Read(place) => return self.cell(place),
            ExprKind::Unary(UnaryOp::Not, a) => ("not", 0, vec![self.condition(a)], NUMBER),
            ExprKind::Unary(operator, a) => {
                ("unary", *operator as usize, vec![self.of_sort(a, NUMBER)], NUMBER)
            }
            ExprKind::Binary(operator, a, b) => return (self.binary(expr, *operator, [a, b]), NUMBER),
            ExprKind::All(_) | ExprKind::Any(_) => return (self.junction(expr), NUMBER),
            ExprKind::Conditional(test, a, b) => {
                let (test, (a, sort)) = (self.condition(test), self.expr(a));
                ("choose", 0, vec![test, a, self.of_sort(b, sort)], sort)
            }
            ExprKind::Sequence(parts) => {
                let (parts, sorts): (Vec<_>, Vec<_>) = parts.iter().map(|part| self.expr(part)).unzip();
                ("sequence", 0, parts, sorts.last().copied().unwrap_or(NUMBER))
            }
            ExprKind::Assign { target, operator, value } => {
                let (target, sort) = self.cell(target);
                operator.iter().for_each(|_| self.sorts.join(sort, NUMBER));
                (
                    "assign",
                    operator.map_or(0, |operator| operator as usize + 1),
                    vec![target, self.of_sort(value, sort)],
                    sort,
                )
            }
            ExprKind::Copy { target, source, len } => ("copy", 0, self.runs([target, source], *len), NUMBER),
            ExprKind::Same { left, right, len } => ("same", 0, self.runs([left, right], *len), NUMBER),
            ExprKind::SetClock { clock, from, value } => {
                let mut parts = vec![self.cell(clock).0, self.of_sort(value, NUMBER)];
                parts.extend(from.as_ref().map(|from| self.cell(from).0));
                ("set", 0, parts, NUMBER)
            }
            ExprKind::Call(function, arguments) => {
                let callee = self.functions[function.index()].clone();
                let (mut values, mut references, mut parts) =
                    (callee.sorts.iter(), callee.references.iter(), vec![callee.term]);
                parts.extend(arguments.iter().map(|argument| match argument {
                    Argument::Value(value) if let Some(sort) = values.next() => self.of_sort(value, *sort),
                    Argument::Reference(place) if let Some(sorts) = references.next() => {
                        self.place(place, sorts)
                    }
                    _ => self.unknown(),
                }));
                ("call", 0, parts, callee.result)
            }
            ExprKind::Quantified { quantifier, local, body } => {
                if !self.calm.expr(self.scope.frame, expr) {
                    self.sorts.join(self.scope.sorts[*local], NUMBER);
                }
                let body = if *quantifier == Quantifier::Sum {
                    self.of_sort(body, NUMBER)
                } else {
                    self.condition(body)
                };
                let parts = vec![self.terms.list("local", *local as i64, []), body];
                ("quantified", *quantifier as usize, parts, NUMBER)
            }
            _ => return (self.unknown(), NUMBER),
        };
        (self.terms.list(label, number as i64, parts), sort)
    }

    fn binary(&mut self, whole: &Expr, operator: BinaryOp, operands: [&Expr; 2]) -> Term {
        if operator == BinaryOp::Add {
            let addends = flattened(whole, &|node| match &node.kind {
                ExprKind::Binary(BinaryOp::Add, a, b) => Some(vec![a, b]),
                _ => None,
            });
            if self.calm.sum(self.scope.frame, &addends) {
                let parts = addends.into_iter().map(|addend| self.of_sort(addend, NUMBER)).collect();
                return self.terms.bag("sum", parts);
            }
        }
        let is_equality = matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual);
        let sort = if is_equality { self.sorts.fresh() } else { NUMBER };
        let mut parts = operands.map(|operand| self.of_sort(operand, sort)).to_vec();
        if is_equality && self.calm.expr(self.scope.frame, whole) {
            parts = vec![self.terms.bag("operands", parts)];
        }
        self.terms.list("binary", operator as i64, parts)
    }

    fn junction(&mut self, whole: &Expr) -> Term {
        let operands = flattened(whole, &|node| match (&node.kind, &whole.kind) {
            (ExprKind::All(parts), ExprKind::All(_)) | (ExprKind::Any(parts), ExprKind::Any(_)) => {
                Some(parts.iter().collect())
            }
            _ => None,
        });
        let parts = operands.into_iter().map(|operand| self.condition(operand)).collect();
        let label = if matches!(whole.kind, ExprKind::All(_)) { "all" } else { "any" };
        if self.calm.expr(self.scope.frame, whole) {
            self.terms.bag(label, parts)
        } else {
            self.terms.list(label, 0, parts)
        }
    }

    pub(super) fn cell(&mut self, place: &Place) -> Sorted {
        let sort = self.sorts.fresh();
        (self.place(place, &[sort]), sort)
    }

    /// Two runs of cells that have the same sorts.
    fn runs(&mut self, places: [&Place; 2], len: usize) -> Vec<Term> {
        let sorts: Vec<_> = (0..len).map(|_| self.sorts.fresh()).collect();
        places.map(|place| self.place(place, &sorts)).to_vec()
    }

    /// The run of cells from `place` on, which have these sorts.
    fn place(&mut self, place: &Place, sorts: &[Sort]) -> Term {
        let (mut parts, indices): (Vec<_>, Vec<_>) =
            place.subscripts.iter().map(|subscript| self.expr(&subscript.index)).unzip();
        let axes: Vec<_> = place.subscripts.iter().zip(indices).collect();
        parts.push(self.table(place.space, place.offset, &axes, sorts));
        self.terms.list("place", 0, parts)
    }

    fn table(&mut self, space: Space, offset: usize, axes: &[(&Subscript, Sort)], sorts: &[Sort]) -> Term {
        let Some(((Subscript { domain, stride, .. }, index), rest)) = axes.split_first() else {
            let cells: Vec<_> =
                (offset..).zip(sorts).map(|(offset, sort)| self.fixed_cell(space, offset, *sort)).collect();
            return self.terms.list("cells", 0, cells);
        };
        if !self.afford(domain.size()) {
            return self.unknown();
        }
        let rows = domain.values().zip(0..).map(|(value, position)| {
            let parts =
                [self.constant(*index, value), self.table(space, offset + position * stride, rest, sorts)];
            self.terms.list("row", 0, parts)
        });
        let rows = rows.collect();
        self.terms.bag("table", rows)
    }

    /// A cell that is never written is its value, as a template's parameter often is.
    fn fixed_cell(&mut self, space: Space, offset: usize, sort: Sort) -> Term {
        let variables = self.survey.variables();
        let (term, own) = match space {
            Space::Locations => (self.terms.name(Name::Cell(offset)), NUMBER),
            Space::Clocks => (self.terms.name(Name::Cell(variables.end + offset)), NUMBER),
            Space::Variables => match self.variables[offset] {
                (own, None) => (self.terms.name(Name::Cell(variables.start + offset)), own),
                (_, Some(value)) => (self.fixed_value(sort, value), sort),
            },
            Space::Constants => (self.fixed_value(sort, self.constants[offset]), sort),
            Space::Locals => (self.terms.list("local", offset as i64, []), self.scope.sorts[offset]),
            Space::Reference(number) => {
                let parts = [self.terms.list("offset", offset as i64, [])];
                (self.terms.list("reference", number as i64, parts), self.scope.references[number][offset])
            }
            _ => (self.unknown(), NUMBER),
        };
        self.sorts.join(own, sort);
        term
    }

    fn fixed_value(&mut self, sort: Sort, value: i32) -> Term {
        let parts = [self.constant(sort, value)];
        self.terms.list("fixed", 0, parts)
    }
}

/// The operands of nested uses of one associative operator, which `split` takes apart.
fn flattened<'e>(whole: &'e Expr, split: &dyn Fn(&'e Expr) -> Option<Vec<&'e Expr>>) -> Vec<&'e Expr> {
    split(whole).map_or_else(
        || vec![whole],
        |parts| parts.into_iter().flat_map(|part| flattened(part, split)).collect(),
    )
}
