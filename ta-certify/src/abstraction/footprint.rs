//! What code can read and write.
//!
//! The parts of a state are numbered as *slots*: the variable cells, then the location of each
//! process, then the clocks.

use std::collections::BTreeSet;
use std::ops::Range;

use ta_model::{Argument, Conjunct, Expr, ExprKind, Guard, Network, Place, Predicate, Space, Statement};

/// Runs of slots.
#[derive(Clone, Default)]
pub(super) struct Slots(BTreeSet<(usize, usize)>);

impl Slots {
    /// A slot comes more than once where runs overlap.
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(start, end)| *start..*end)
    }

    pub(super) fn add(&mut self, run: Range<usize>) {
        self.0.insert((run.start, run.end));
    }
}

#[derive(Clone, Default)]
pub(super) struct Footprint {
    /// Whatever is read or written.
    pub(super) named: Slots,
    pub(super) written: Slots,
    /// The clocks that are given a rate.
    pub(super) stopped: Slots,
    written_references: BTreeSet<usize>,
}

impl Footprint {
    pub(super) fn include(&mut self, other: &Self) {
        self.named.0.extend(&other.named.0);
        self.written.0.extend(&other.written.0);
    }
}

/// Finds footprints, knowing those of the functions.
pub(super) struct Survey<'a> {
    network: &'a Network,
    functions: Vec<Footprint>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(network: &'a Network) -> Self {
        let mut survey = Self { network, functions: Vec::new() };
        for function in network.functions() {
            survey.functions.push(survey.block(&function.body));
        }
        survey
    }

    pub(super) fn first_location(&self) -> usize {
        self.network.variables().len()
    }

    pub(super) fn first_clock(&self) -> usize {
        self.first_location() + self.network.processes().len()
    }

    /// The slot at which a space begins, if it is part of the state.
    pub(super) fn start(&self, space: Space) -> Option<usize> {
        match space {
            Space::Variables => Some(0),
            Space::Locations => Some(self.first_location()),
            Space::Clocks => Some(self.first_clock()),
            _ => None,
        }
    }

    pub(super) fn block(&self, statements: &[Statement]) -> Footprint {
        let mut footprint = Footprint::default();
        for statement in statements {
            statement.walk_exprs(&mut |node| self.add_node(node, &mut footprint));
        }
        footprint
    }

    pub(super) fn add_expr(&self, expr: &Expr, footprint: &mut Footprint) {
        expr.walk(&mut |node| self.add_node(node, footprint));
    }

    pub(super) fn add_guard(&self, guard: &Guard, footprint: &mut Footprint) {
        guard.walk_exprs(&mut |node| self.add_node(node, footprint));
        guard.walk(&mut |part| match part {
            Conjunct::Clock(constraint) => {
                let clocks = [&constraint.left].into_iter().chain(&constraint.right);
                clocks.for_each(|clock| self.add_place(clock, 1, false, footprint));
            }
            Conjunct::Rate(clock, rate) => {
                self.add_place(clock, 1, false, footprint);
                if let Some(run) = self.run(clock, 1).filter(|_| rate.as_constant() != Some(1)) {
                    footprint.stopped.add(run);
                }
            }
            _ => {}
        });
    }

    pub(super) fn add_predicate(&self, predicate: &Predicate, footprint: &mut Footprint) {
        predicate.walk(&mut |part| match part {
            Predicate::Data(condition) => self.add_expr(condition, footprint),
            Predicate::Clock(constraint) => {
                constraint.exprs().for_each(|expr| self.add_expr(expr, footprint))
            }
            _ => {}
        });
    }

    fn add_node(&self, node: &Expr, footprint: &mut Footprint) {
        if let ExprKind::Call(function, arguments) = &node.kind {
            let callee = &self.functions[function.index()];
            footprint.include(callee);
            let places = arguments.iter().filter_map(|argument| match argument {
                Argument::Reference(place) => Some(place),
                _ => None,
            });
            for (number, (place, parameter)) in places.zip(&self.network[*function].references).enumerate() {
                let is_written = callee.written_references.contains(&number);
                self.add_place(place, parameter.shape.size(), is_written, footprint);
            }
            return;
        }
        let (len, writes_first) = match node.kind {
            ExprKind::Copy { len, .. } => (len, true),
            ExprKind::Same { len, .. } => (len, false),
            ExprKind::Read(_) => (1, false),
            _ => (1, true),
        };
        for (number, place) in node.places().into_iter().enumerate() {
            self.add_place(place, len, writes_first && number == 0, footprint);
        }
    }

    fn add_place(&self, place: &Place, len: usize, is_written: bool, footprint: &mut Footprint) {
        if let Some(run) = self.run(place, len) {
            if is_written {
                footprint.written.add(run.clone());
            }
            footprint.named.add(run);
        } else if let Space::Reference(number) = place.space
            && is_written
        {
            footprint.written_references.insert(number);
        }
    }

    fn run(&self, place: &Place, len: usize) -> Option<Range<usize>> {
        self.start(place.space).map(|start| start + place.offset..start + place.last_offset() + len)
    }
}
