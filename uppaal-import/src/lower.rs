//! From a syntax tree to a network, in one pass that checks types and folds constants.
//!
//! A template is lowered anew for each instance, with its parameters bound, so the result holds no
//! template parameters and no names. Queries go through the same code.

mod assignment;
mod budget;
mod builtin;
mod call;
mod clock;
mod declaration;
mod effects;
mod evaluate;
mod expression;
mod formula;
mod function;
mod instance;
mod logic;
mod member;
mod priority;
mod process;
mod query;
mod route;
mod statement;
mod symbols;
mod system;
mod table;
mod type_names;
mod types;
mod value;

use std::borrow::Cow;

use ta_model::{Layout, NetworkBuilder, Place, ProcessId, Shape, Space, Span, Variable};

use self::budget::Budget;
use self::function::Body;
pub(crate) use self::query::query;
use self::symbols::Block;
pub(crate) use self::symbols::Symbols;
pub(crate) use self::system::model;
use crate::limits;
use crate::problem::{Report, Result};

struct Lowerer<'a> {
    /// Owned while a model is lowered. A query borrows them and declares nothing global.
    symbols: Cow<'a, Symbols>,
    builder: NetworkBuilder,
    /// The local scopes, innermost last.
    blocks: Vec<Block>,
    /// How many globals had been declared where the current code was written.
    horizon: usize,
    /// The process being lowered, and its name.
    owner: Option<(ProcessId, String)>,
    frame: Frame,
    budget: Budget,
    report: Report,
    scalar_sets: usize,
    has_ignored_doubles: bool,
}

/// What belongs to one function, edge, invariant or query.
#[derive(Default)]
struct Frame {
    locals: Layout,
    function: Option<Body>,
    /// How far the current node lies below the root, and the most that this has been, through calls.
    depth: usize,
    deepest: usize,
    /// How many quantifiers around the current node are being unrolled.
    unrolling: usize,
}

impl<'a> Lowerer<'a> {
    fn new(symbols: Cow<'a, Symbols>) -> Self {
        Self {
            symbols,
            builder: NetworkBuilder::new(),
            blocks: Vec::new(),
            horizon: usize::MAX,
            owner: None,
            frame: Frame::default(),
            budget: Budget::new(),
            report: Report::default(),
            scalar_sets: 0,
            has_ignored_doubles: false,
        }
    }

    fn is_query(&self) -> bool {
        matches!(self.symbols, Cow::Borrowed(_))
    }

    /// The span to keep in the result. A query lies in none of the network's sources.
    fn kept(&self, span: Span) -> Span {
        if self.is_query() { Span::default() } else { span }
    }

    fn in_block<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.blocks.push(Block::default());
        let lowered = lower(self);
        self.blocks.pop();
        lowered
    }

    /// Lowers code that has local cells of its own.
    fn in_frame<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Frame)> {
        let outer = std::mem::take(&mut self.frame);
        let lowered = self.in_block(lower);
        let frame = std::mem::replace(&mut self.frame, outer);
        Ok((lowered?, frame))
    }

    /// Lowers a child of the current node.
    fn descend<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.spend(1, span)?;
        self.reach(1, span)?;
        self.frame.depth += 1;
        let lowered = lower(self);
        self.frame.depth -= 1;
        lowered
    }

    /// Notes that evaluation goes `levels` below the current node.
    fn reach(&mut self, levels: usize, span: Span) -> Result<()> {
        let depth = self.frame.depth + levels;
        self.frame.deepest = self.frame.deepest.max(depth);
        limits::DEPTH.check(depth, span)
    }

    fn local(&mut self, name: &str, shape: impl Into<Shape>) -> Place {
        Place::new(Space::Locals, self.frame.locals.declare(Variable::new(name, shape)))
    }

    /// Reports a failure with its context, and goes on without the part that failed if it can.
    fn attempt<T>(
        &mut self,
        context: impl FnOnce() -> String,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let lowered = lower(self).map_err(|problem| problem.within(context));
        self.report.recover(lowered)
    }
}
