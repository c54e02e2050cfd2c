//! How finely regions must tell clock values apart.
//!
//! A clock matters up to the greatest bound that it is compared with, and a difference likewise.
//! After `x = c`, the difference `y - x` is `y - c`, so `y` matters up to `c` plus the bound on that
//! difference. After `x = y + c`, all that mattered about `x` matters about `y`.

use std::collections::BTreeMap;
use std::ops::Range as Cells;

use ta_model::{
    ClockConstraint, Conjunct, ExprKind, Guard, Layout, Measure, Network, Place, Predicate, Property, Query,
    Space, Statement,
};

use super::range::Range;

#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    /// No comparison tells greater values apart.
    pub(super) height: i64,
    /// Whether the fractional part is kept above the ceiling too, so that whole units can be counted.
    pub(super) is_followed: bool,
    pub(super) is_copied_to: bool,
    is_copied_from: bool,
    /// The greatest value that it starts at or is set to.
    assigned: i64,
}

const UNUSED: Ceiling =
    Ceiling { height: -1, is_followed: false, is_copied_to: false, is_copied_from: false, assigned: 0 };

pub(super) struct Ceilings {
    pub(super) clocks: Vec<Ceiling>,
    /// For each pair of clocks whose difference matters, the magnitude up to which it does.
    pub(super) differences: BTreeMap<(usize, usize), i64>,
    /// A further clock that is never set, to see whether time diverges.
    pub(super) wall_clock: Option<usize>,
}

struct Survey<'a> {
    network: &'a Network,
    found: Ceilings,
    has_offset_copy: bool,
}

impl Ceilings {
    /// `None` if no finite ceilings will do.
    pub(super) fn of(network: &Network, queries: &[Query], with_wall_clock: bool) -> Option<Self> {
        let starts = network.clocks().initial_values().into_iter();
        let clocks = starts.map(|start| Ceiling { assigned: start.into(), ..UNUSED }).collect();
        let found = Self { clocks, differences: BTreeMap::new(), wall_clock: None };
        let mut survey = Survey { network, found, has_offset_copy: false };
        survey.network();
        queries.iter().for_each(|query| survey.query(query));

        let mut ceilings = survey.found;
        if survey.has_offset_copy && !ceilings.differences.is_empty() {
            return None;
        }
        ceilings.allow_for_assignments();
        if with_wall_clock {
            ceilings.wall_clock = Some(ceilings.clocks.len());
            ceilings.clocks.push(Ceiling { is_followed: true, ..UNUSED });
        }
        Some(ceilings)
    }

    fn allow_for_assignments(&mut self) {
        let count = self.clocks.len();
        let has_copies = self.clocks.iter().any(|clock| clock.is_copied_to);
        if has_copies && let Some(&widest) = self.differences.values().max() {
            self.differences = (0..count).flat_map(|y| (0..y).map(move |x| ((x, y), widest))).collect();
        }
        let greatest_assigned = self.clocks.iter().map(|clock| clock.assigned).max().unwrap_or(0);
        for (&(x, y), magnitude) in &self.differences {
            for clock in [x, y] {
                self.clocks[clock].height = self.clocks[clock].height.max(magnitude + greatest_assigned);
            }
        }
        for clock in self.clocks.iter_mut().filter(|clock| clock.is_followed) {
            clock.height = clock.height.max(clock.assigned);
        }
        let copies = self.clocks.iter().filter(|clock| clock.is_copied_to);
        let (height, is_followed) = copies
            .fold((-1, false), |(height, any), clock| (clock.height.max(height), any || clock.is_followed));
        for source in self.clocks.iter_mut().filter(|clock| clock.is_copied_from) {
            source.height = source.height.max(height);
            source.is_followed |= is_followed;
        }
    }
}

impl Survey<'_> {
    fn network(&mut self) {
        let network = self.network;
        network.functions().iter().for_each(|function| self.code(&function.body, &function.locals));
        for interaction in network.interactions() {
            self.guard(&interaction.guard, &interaction.locals);
            self.code(&interaction.transfer, &interaction.locals);
        }
        for process in network.processes() {
            process.locations.iter().for_each(|location| self.guard(&location.invariant, &location.locals));
            for edge in &process.edges {
                self.guard(&edge.guard, &edge.locals);
                self.code(&edge.update, &edge.locals);
            }
        }
    }

    fn query(&mut self, query: &Query) {
        for predicate in query.property.predicates() {
            predicate.walk(&mut |part| {
                if let Predicate::Clock(constraint) = part {
                    self.constraint(constraint, &query.locals);
                }
            });
        }
        let Property::Values(_, _, measures) = &query.property else { return };
        for measure in measures {
            if let Measure::Clock(clock) = measure {
                self.each(clock, |clock| clock.is_followed = true);
            }
        }
    }

    fn guard(&mut self, guard: &Guard, locals: &Layout) {
        guard.walk(&mut |part| {
            if let Conjunct::Clock(constraint) = part {
                self.constraint(constraint, locals);
            }
        });
    }

    fn constraint(&mut self, constraint: &ClockConstraint, locals: &Layout) {
        let bound = Range::of(&constraint.bound, self.network, locals);
        let Some(right) = &constraint.right else {
            return self.each(&constraint.left, |clock| clock.height = clock.height.max(bound.max));
        };
        for x in self.cells(&constraint.left) {
            for y in self.cells(right).filter(|y| *y != x) {
                let magnitude = self.found.differences.entry((x.min(y), x.max(y))).or_default();
                *magnitude = bound.magnitude().max(*magnitude);
            }
        }
    }

    fn code(&mut self, statements: &[Statement], locals: &Layout) {
        for statement in statements {
            statement.walk_exprs(&mut |expr| {
                let ExprKind::SetClock { clock, from, value } = &expr.kind else { return };
                let value = Range::of(value, self.network, locals).max;
                self.each(clock, |clock| clock.assigned = clock.assigned.max(value));
                if let Some(from) = from {
                    self.has_offset_copy |= value > 0;
                    self.each(clock, |clock| clock.is_copied_to = true);
                    self.each(from, |from| from.is_copied_from = true);
                }
            });
        }
    }

    /// The clocks that a place may denote.
    fn cells(&self, place: &Place) -> Cells<usize> {
        if place.space == Space::Clocks {
            place.offset..place.last_offset() + 1
        } else {
            0..self.found.clocks.len()
        }
    }

    fn each(&mut self, place: &Place, change: impl Fn(&mut Ceiling)) {
        let cells = self.cells(place);
        self.found.clocks[cells].iter_mut().for_each(change);
    }
}
