//! Statements on intervals.

use ta_model::{Expr, Statement};

use super::{Trial, join};
use crate::analysis::Interval;

/// How often a loop is unrolled at most.
const MOST_ROUNDS: usize = 64;
/// Once a piece of code has cost this many steps, its loops are no longer unrolled.
const UNROLLING_STEPS: usize = 5_000;

impl Trial<'_> {
    pub(crate) fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.world.is_none() {
                return;
            }
            let (reads, writes, escapes) = (self.effects.control.len(), self.written.len(), self.escapes);
            self.statement(statement);
            // A statement that can do nothing but write cells reads only for their sake.
            if self.escapes == escapes && self.effects.control.len() > reads {
                self.spend(self.written.len() - writes);
                let sources = self.effects.control.split_off(reads);
                self.effects.flows.push((sources, self.written[writes..].to_vec()));
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Expr(expr) => _ = self.value(expr),
            Statement::Initialise { first, len } => {
                for local in *first..first + len {
                    self.store(
                        &[self.activation.first_local],
                        local,
                        Interval::point(self.activation.initial[local]),
                    );
                }
            }
            Statement::If(test, then, otherwise) => {
                let fails;
                (self.world, fails) = self.split(test);
                self.block(then);
                let first = std::mem::replace(&mut self.world, fails);
                self.block(otherwise);
                self.world = join(first, self.world.take());
            }
            Statement::While(test, body) => self.repeat(test, body),
            Statement::DoWhile(body, test) => {
                self.block(body);
                self.repeat(test, body);
            }
            Statement::ForEach(local, body) => self.for_each(*local, body),
            Statement::Return(value) => self.leave(value.as_ref()),
            Statement::Fail(..) => {
                self.risk_fault();
                self.world = None;
            }
            _ => self.give_up(),
        }
    }

    fn may_unroll(&self) -> bool {
        self.steps.0 - self.steps.1 < UNROLLING_STEPS
    }

    fn repeat(&mut self, test: &Expr, body: &[Statement]) {
        let mut left = None;
        for round in 0.. {
            let is_last = round == MOST_ROUNDS || !self.may_unroll();
            if is_last {
                // One round from any values stands for all further ones, of which there may be no end.
                self.risk_fault();
                self.forget(|_| true);
            }
            let (holds, fails) = self.split(test);
            (self.world, left) = (holds, join(left, fails));
            self.block(body);
            if is_last || self.world.is_none() {
                break;
            }
        }
        self.world = left;
    }

    fn for_each(&mut self, local: usize, body: &[Statement]) {
        let counter = self.activation.first_local + local;
        let values = self.cells[counter].1;
        if values.max - values.min >= MOST_ROUNDS as i64 || !self.may_unroll() {
            self.for_any(local, &mut |this| this.block(body));
            return;
        }
        for value in values.min..=values.max {
            self.store(&[counter], 0, Interval::point(value as i32));
            self.block(body);
        }
    }

    /// Runs `body` so that it stands for every round over the values of a local. Returns their number.
    pub(super) fn for_any(&mut self, local: usize, body: &mut dyn FnMut(&mut Self)) -> Interval {
        let (counter, writes, first_inner) =
            (self.activation.first_local + local, self.written.len(), self.cells.len());
        self.forget(|cell| cell == counter);
        let before = self.world.clone();
        body(self);
        self.world = before;
        // If a round changes what the next one starts from, the next may start from anything.
        if self.written[writes..].iter().any(|cell| *cell < first_inner) {
            self.forget(|_| true);
            let before = self.world.clone();
            body(self);
            self.world = before;
        }
        let values = self.cells[counter].1;
        Interval::point(i32::try_from(values.max - values.min + 1).unwrap_or(i32::MAX))
    }

    fn leave(&mut self, value: Option<&Expr>) {
        let values = value.map(|value| self.value(value));
        if self.world.is_some() {
            let (worlds, result) = &mut self.activation.returned;
            // A missing value lies outside every domain, and so is a risk where one is due.
            let values = values.unwrap_or(Interval { min: i64::from(i32::MIN) - 1, ..Interval::ANY });
            *result = Some(result.map_or(values, |earlier| earlier.hull(values)));
            *worlds = join(worlds.take(), self.world.take());
            self.escapes.1 += 1;
        }
    }
}
