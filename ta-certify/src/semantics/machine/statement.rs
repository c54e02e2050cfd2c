//! Statements.

use ta_model::{Expr, Statement};

use super::Machine;
use crate::semantics::fault::Evaluated;
use crate::{Fault, FaultKind};

/// How a statement ends.
pub(crate) enum Flow {
    Next,
    Return(Option<i32>),
}

impl Machine<'_> {
    pub(crate) fn block(&mut self, statements: &[Statement]) -> Evaluated<Flow> {
        for statement in statements {
            if let flow @ Flow::Return(_) = self.statement(statement)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Evaluated<Flow> {
        match statement {
            Statement::Expr(expr) => self.value(expr).map(|_| Flow::Next),
            Statement::Initialise { first, len } => {
                let cells = *first..first + len;
                self.frame.cells[cells.clone()].copy_from_slice(&self.frame.layout.initial_values()[cells]);
                Ok(Flow::Next)
            }
            Statement::If(test, then, otherwise) => {
                let branch = if self.holds(test)? { then } else { otherwise };
                self.block(branch)
            }
            Statement::While(test, body) => {
                if self.holds(test)? {
                    self.repeat(body, test)
                } else {
                    Ok(Flow::Next)
                }
            }
            Statement::DoWhile(body, test) => self.repeat(body, test),
            Statement::ForEach(local, body) => self.for_each(*local, body),
            Statement::Return(value) => {
                Ok(Flow::Return(value.as_ref().map(|value| self.value(value)).transpose()?))
            }
            Statement::Fail(message, span) => {
                Err(Fault::new(FaultKind::Assertion, message.clone()).within(*span))
            }
            other => Err(Fault::unsupported(other)),
        }
    }

    fn repeat(&mut self, body: &[Statement], test: &Expr) -> Evaluated<Flow> {
        loop {
            self.count_iteration().map_err(|fault| fault.within(test.span))?;
            let flow = self.block(body)?;
            if matches!(flow, Flow::Return(_)) || !self.holds(test)? {
                return Ok(flow);
            }
        }
    }

    fn for_each(&mut self, local: usize, body: &[Statement]) -> Evaluated<Flow> {
        for value in self.frame.layout.domains()[local].values() {
            self.count_iteration()?;
            self.frame.cells[local] = value;
            if let flow @ Flow::Return(_) = self.block(body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }
}
