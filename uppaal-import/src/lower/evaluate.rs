//! Computing constants, by running lowered code that touches no variable.

use ta_model::{
    Argument, Domain, Expr, ExprKind, FunctionId, Layout, Place, Quantifier, Space, Span, Statement,
};

use super::Lowerer;
use super::symbols::Symbols;
use super::value::Object;
use crate::limits;
use crate::problem::{Problem, Result};
use crate::syntax::ast;

/// How long a call may run before it is left for run time.
const FOLDING_STEPS: usize = 100_000;

pub(super) fn not_constant(span: Span) -> Box<Problem> {
    Problem::error(span, "this has to be computable from constants").not_constant()
}

/// Why a computation gave no value.
enum Stop {
    NotConstant,
    Fault(&'static str),
    OutOfSteps,
}

type Run<T> = Result<T, Stop>;

const ARITHMETIC: Stop = Stop::Fault("it divides by zero, overflows or shifts too far");

#[derive(Clone, Copy)]
enum Address {
    Constant(usize),
    Stack(usize),
}

/// The cells and references of the running function.
#[derive(Default)]
struct Activation<'a> {
    base: usize,
    locals: Option<&'a Layout>,
    references: Vec<Address>,
}

struct Machine<'a> {
    symbols: &'a Symbols,
    steps: usize,
    /// A cell that has not been written belongs to code that has not run, so it is no constant.
    stack: Vec<(Option<i32>, Domain)>,
    active: Activation<'a>,
}

impl Address {
    fn plus(self, cells: usize) -> Self {
        match self {
            Self::Constant(cell) => Self::Constant(cell + cells),
            Self::Stack(cell) => Self::Stack(cell + cells),
        }
    }
}

impl<'a> Machine<'a> {
    fn new(symbols: &'a Symbols, steps: usize) -> Self {
        Self { symbols, steps, stack: Vec::new(), active: Activation::default() }
    }

    fn work(&mut self, steps: usize) -> Run<()> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::OutOfSteps)?;
        Ok(())
    }

    /// Makes room for `locals`, and returns the activation to go back to.
    fn enter(&mut self, locals: &'a Layout, references: Vec<Address>) -> Run<Activation<'a>> {
        self.work(locals.len())?;
        let base = self.stack.len();
        self.stack.extend(locals.domains().iter().map(|domain| (None, *domain)));
        Ok(std::mem::replace(&mut self.active, Activation { base, locals: Some(locals), references }))
    }

    fn address(&mut self, place: &Place) -> Run<Address> {
        let mut address = match place.space {
            Space::Constants => Address::Constant(0),
            Space::Locals if self.active.locals.is_some() => Address::Stack(self.active.base),
            Space::Reference(number) => *self.active.references.get(number).ok_or(Stop::NotConstant)?,
            _ => return Err(Stop::NotConstant),
        };
        for subscript in &place.subscripts {
            let index = self.value(&subscript.index)?;
            if !subscript.domain.contains(index) {
                return Err(Stop::Fault("an index lies outside its array"));
            }
            address = address.plus(index.abs_diff(subscript.domain.min) as usize * subscript.stride);
        }
        Ok(address.plus(place.offset))
    }

    fn read(&self, address: Address) -> Run<i32> {
        match address {
            Address::Constant(cell) => Ok(self.symbols.constants[cell]),
            Address::Stack(cell) => self.stack[cell].0.ok_or(Stop::NotConstant),
        }
    }

    fn write(&mut self, address: Address, value: i32) -> Run<i32> {
        let Address::Stack(cell) = address else { return Err(Stop::NotConstant) };
        let (stored, domain) = &mut self.stack[cell];
        if !domain.contains(value) {
            return Err(Stop::Fault("a value lies outside the range of its variable"));
        }
        Ok(*stored.insert(value))
    }

    fn cells(&mut self, place: &Place, len: usize) -> Run<Vec<i32>> {
        self.work(len)?;
        let first = self.address(place)?;
        (0..len).map(|cell| self.read(first.plus(cell))).collect()
    }

    fn local(&mut self, cell: usize) -> Run<(Address, Domain)> {
        let domain = self.active.locals.ok_or(Stop::NotConstant)?.domains()[cell];
        Ok((Address::Stack(self.active.base + cell), domain))
    }

    fn value(&mut self, expr: &Expr) -> Run<i32> {
        self.work(1)?;
        match &expr.kind {
            ExprKind::Constant(value) => Ok(*value),
            ExprKind::Read(place) => self.address(place).and_then(|address| self.read(address)),
            ExprKind::Unary(operator, a) => operator.apply(self.value(a)?).ok_or(ARITHMETIC),
            ExprKind::Binary(operator, a, b) => {
                operator.apply(self.value(a)?, self.value(b)?).ok_or(ARITHMETIC)
            }
            ExprKind::All(parts) => Ok((!self.some_part_is(parts, false)?).into()),
            ExprKind::Any(parts) => Ok(self.some_part_is(parts, true)?.into()),
            ExprKind::Conditional(test, a, b) => {
                let taken = if self.value(test)? != 0 { a } else { b };
                self.value(taken)
            }
            ExprKind::Sequence(parts) => parts.iter().try_fold(0, |_, part| self.value(part)),
            ExprKind::Assign { target, operator, value } => {
                let (address, mut value) = (self.address(target)?, self.value(value)?);
                if let Some(operator) = operator {
                    value = operator.apply(self.read(address)?, value).ok_or(ARITHMETIC)?;
                }
                self.write(address, value)
            }
            ExprKind::Copy { target, source, len } => {
                let first = self.address(target)?;
                let mut values = self.cells(source, *len)?.into_iter().enumerate();
                values.try_fold(0, |_, (cell, value)| self.write(first.plus(cell), value).map(|_| 0))
            }
            ExprKind::Same { left, right, len } => {
                Ok((self.cells(left, *len)? == self.cells(right, *len)?).into())
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Quantified { quantifier, local, body } => self.quantified(*quantifier, *local, body),
            _ => Err(Stop::NotConstant),
        }
    }

    fn some_part_is(&mut self, parts: &[Expr], truth: bool) -> Run<bool> {
        for part in parts {
            if (self.value(part)? != 0) == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn quantified(&mut self, quantifier: Quantifier, local: usize, body: &Expr) -> Run<i32> {
        let (address, domain) = self.local(local)?;
        let mut sum = 0_i32;
        for value in domain.values() {
            self.write(address, value)?;
            match (quantifier, self.value(body)?) {
                (Quantifier::Sum, term) => sum = sum.checked_add(term).ok_or(ARITHMETIC)?,
                (Quantifier::Forall, 0) => return Ok(0),
                (Quantifier::Exists, holds) if holds != 0 => return Ok(1),
                _ => {}
            }
        }
        Ok(if quantifier == Quantifier::Forall { 1 } else { sum })
    }

    fn call(&mut self, function: FunctionId, arguments: &[Argument]) -> Run<i32> {
        let function = self.symbols.functions[function.index()].code.as_ref().ok_or(Stop::NotConstant)?;
        let (mut values, mut references) = (Vec::new(), Vec::new());
        for argument in arguments {
            match argument {
                Argument::Value(value) => values.push(self.value(value)?),
                Argument::Reference(place) => references.push(self.address(place)?),
                _ => return Err(Stop::NotConstant),
            }
        }
        let caller = self.enter(&function.locals, references)?;
        for (cell, value) in values.into_iter().enumerate() {
            self.write(Address::Stack(self.active.base + cell), value)?;
        }
        let returned = self.run(&function.body)?.flatten();
        self.stack.truncate(self.active.base);
        self.active = caller;
        let Some(domain) = function.result else { return Ok(0) };
        returned
            .filter(|value| domain.contains(*value))
            .ok_or(Stop::Fault("a function returns no value of its range"))
    }

    /// Gives `Some` if a `return` was reached.
    fn run(&mut self, statements: &[Statement]) -> Run<Option<Option<i32>>> {
        self.work(1)?;
        for statement in statements {
            if let Some(returned) = self.step(statement)? {
                return Ok(Some(returned));
            }
        }
        Ok(None)
    }

    fn step(&mut self, statement: &Statement) -> Run<Option<Option<i32>>> {
        let mut returned = None;
        match statement {
            Statement::Expr(expr) => drop(self.value(expr)?),
            Statement::Initialise { first, len } => {
                self.work(*len)?;
                let cells = &mut self.stack[self.active.base + first..][..*len];
                cells.iter_mut().for_each(|(value, domain)| *value = Some(domain.default_value()));
            }
            Statement::If(test, then, otherwise) => {
                let taken = if self.value(test)? != 0 { then } else { otherwise };
                returned = self.run(taken)?;
            }
            Statement::While(test, body) | Statement::DoWhile(body, test) => {
                if matches!(statement, Statement::DoWhile(..)) {
                    returned = self.run(body)?;
                }
                while returned.is_none() && self.value(test)? != 0 {
                    returned = self.run(body)?;
                }
            }
            Statement::ForEach(local, body) => {
                let (address, domain) = self.local(*local)?;
                let mut values = domain.values();
                while let (None, Some(value)) = (returned, values.next()) {
                    self.write(address, value)?;
                    returned = self.run(body)?;
                }
            }
            Statement::Return(value) => {
                returned = Some(value.as_ref().map(|value| self.value(value)).transpose()?)
            }
            _ => return Err(Stop::NotConstant),
        }
        Ok(returned)
    }
}

impl Lowerer<'_> {
    pub(super) fn constant(&mut self, written: &ast::Expr) -> Result<i32> {
        let expr = self.integer(written)?;
        self.evaluate(&expr, written.span)
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, span: Span) -> Result<i32> {
        expr.as_constant().map_or_else(|| self.compute(span, |machine| machine.value(expr)), Ok)
    }

    pub(super) fn evaluate_cells(&mut self, object: &Object, span: Span) -> Result<Vec<i32>> {
        match object.ty.size().cells {
            0 => Ok(Vec::new()),
            len => self.compute(span, |machine| {
                object.prelude.iter().try_for_each(|step| machine.value(step).map(drop))?;
                machine.cells(&object.cells, len)
            }),
        }
    }

    fn compute<T>(&mut self, span: Span, run: impl FnOnce(&mut Machine) -> Run<T>) -> Result<T> {
        let mut machine = Machine::new(&self.symbols, self.budget.steps);
        let result = machine.enter(&self.frame.locals, Vec::new()).and_then(|_| run(&mut machine));
        self.budget.steps = machine.steps;
        result.map_err(|stop| match stop {
            Stop::NotConstant => not_constant(span),
            Stop::Fault(cause) => Problem::error(span, format!("this constant cannot be computed: {cause}")),
            Stop::OutOfSteps => {
                limits::STEPS.exceeded(span).help("it may call a function that loops for ever")
            }
        })
    }

    /// The value of a call, if it has one that is quick to find. Anything else is left for run time.
    pub(super) fn folded(&mut self, call: Expr) -> Expr {
        let allowance = self.budget.spare_steps.min(FOLDING_STEPS);
        let mut machine = Machine::new(&self.symbols, allowance);
        let result = machine.value(&call);
        self.budget.spare_steps -= allowance - machine.steps;
        result.map_or(call, Expr::from)
    }
}
