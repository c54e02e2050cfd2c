//! The edges of the network, with their code written out.

use ta_model::{Edge, Guard, Urgency};

use super::timing::Timing;
use crate::uppaal::code::{Coder, Scope};
use crate::uppaal::condition::Condition;
use crate::uppaal::deadlines::{Deadlines, Prover};
use crate::uppaal::document::Transition;
use crate::uppaal::footprint::{Footprint, Item};
use crate::uppaal::invariants::{Invariants, Test};
use crate::uppaal::refusal::{Refusable, Within, refuse};
use crate::uppaal::text::Text;

#[derive(Clone)]
pub(super) struct Offer<'a> {
    pub(super) process: usize,
    pub(super) edge: &'a Edge,
    select: String,
    pub(super) guard: Condition,
    pub(super) guard_may_fault: bool,
    pub(super) guard_reads_select: bool,
    /// The indices of its port.
    indices: String,
    pub(super) update: Vec<String>,
    /// Of the update, and of the move itself.
    pub(super) effects: Footprint,
    pub(super) timing: Timing,
    /// Whether an invariant may keep it from being taken.
    pub(super) may_be_dropped: bool,
    /// What its urgency adds to the invariant of its source.
    pub(super) deadline: Option<Condition>,
}

impl<'a> Offer<'a> {
    pub(super) fn all(
        coder: &mut Coder<'a>,
        invariants: &Invariants,
        proves: Prover,
    ) -> Refusable<Vec<Self>> {
        let network = coder.network;

        let deadlines = Deadlines::new(network, coder.footprints, invariants);
        let mut offers = Vec::new();
        for (index, process) in network.processes().iter().enumerate() {
            let first = &process[process.initial[0]];
            if network.asserts_invariants() && !invariants.holds_initially(&first.invariant) {
                return refuse("an asserted invariant that may be false at the start")
                    .within(first.span, || format!("process `{}`", process.name));
            }
            for edge in &process.edges {
                let offer = Self::new(coder, invariants, index, edge)
                    .and_then(|offer| offer.with_deadline(coder, &deadlines, proves));
                let (source, target) = (&process[edge.source].name, &process[edge.target].name);
                let part = || format!("the edge {source} -> {target} of process `{}`", process.name);
                offers.extend(
                    offer.and_then(|offer| offer.checked(coder, invariants)).within(edge.span, part)?,
                );
            }
        }
        Ok(offers)
    }

    fn new(
        coder: &mut Coder<'a>,
        invariants: &Invariants,
        process: usize,
        edge: &'a Edge,
    ) -> Refusable<Self> {
        let owner = &coder.network.processes()[process];
        let mut scope = Scope::new(&owner.name, &edge.locals);
        let binders = (0..edge.selects).map(|cell| coder.binder(&mut scope, cell));
        let select = binders.collect::<Refusable<Vec<_>>>()?.join(",\n");
        let indices = edge.port.iter().flat_map(|offer| &offer.indices);
        let indices =
            indices.map(|index| Ok(format!("[{}]", coder.expr(&scope, index)?))).collect::<Refusable<_>>()?;
        let mut effects = coder.footprints.statements(&edge.update).shared();
        effects.writes.extend((edge.source != edge.target).then_some(Item::Location(process)));
        let mut guard_reads_select = false;
        edge.guard.walk_exprs(&mut |node| {
            let mut items = node.places().into_iter().flat_map(|place| coder.footprints.items(place));
            guard_reads_select |= items.any(|item| matches!(item, Item::Local(cell) if cell < edge.selects));
        });
        Ok(Self {
            process,
            edge,
            select,
            guard: coder.guard(&scope, &edge.guard)?,
            guard_may_fault: coder.footprints.guard(&edge.guard).may_fault,
            guard_reads_select,
            indices,
            update: coder.update(&scope, &edge.update)?,
            effects,
            timing: Timing::new(invariants, edge.urgency, &edge.guard, &owner[edge.source].invariant),
            may_be_dropped: false,
            deadline: None,
        })
    }

    /// Leaves it to an invariant to stop time, where that is needed and exact.
    fn with_deadline(mut self, coder: &mut Coder, deadlines: &Deadlines, proves: Prover) -> Refusable<Self> {
        if self.timing.is_urgent().is_err()
            && let Some(part) = deadlines
                .invariant(self.process, self.edge)
                .or_else(|| deadlines.proven_invariant(self.process, self.edge, proves))
        {
            self.deadline =
                Some(coder.guard(&Scope::new("", &self.edge.locals), &Guard::default().and(part))?);
            self.timing.has_deadline = false;
            self.timing.is_moot = self.edge.urgency == Urgency::Eager;
        }
        Ok(self)
    }

    /// Makes the offer fault where it breaks an asserted invariant. A test on clocks needs copies of it.
    fn checked(mut self, coder: &mut Coder, invariants: &Invariants) -> Refusable<Vec<Self>> {
        let network = coder.network;
        let tests = invariants.tests(self.process, self.edge, &self.effects);
        let bystander = invariants.bystander(self.process, self.edge, &self.effects);
        if !network.asserts_invariants() {
            self.may_be_dropped = bystander.is_some() || !tests.is_empty();
            return Ok(vec![self]);
        }
        if let Some(other) = bystander {
            let name = &network.processes()[other].name;
            return refuse(format!("an asserted invariant of `{name}` that another process can break"));
        }
        let owner = &network.processes()[self.process];
        let locals = &owner[self.edge.target].locals;
        let (scope, mut before) = (Scope::new(&owner.name, locals), Guard::default());
        for test in tests {
            match test {
                Test::Before(part) => before = before.and(part),
                Test::After(holds) => {
                    let holds = coder.expr(&scope, &holds)?;
                    self.update.push(coder.require(holds));
                }
                Test::Never => {
                    return refuse("an asserted clock invariant whose value on arrival is not known");
                }
            }
        }
        let mut offers = Vec::new();
        for guard in self.guard.without([&coder.guard(&scope, &before)?])? {
            // The original has the same guard or a weaker one, and stops time if that is due.
            let timing =
                Timing { urgency: Urgency::Lazy, is_timed: true, has_deadline: false, is_moot: true };
            offers.push(Self {
                guard,
                update: vec![coder.require(Text::truth(false))],
                timing,
                ..self.clone()
            });
        }
        offers.insert(0, self);
        Ok(offers)
    }

    /// The edge as it stands, on a channel if there is one. `mark` is `!` or `?`.
    pub(super) fn transition(&self, channel: Option<&str>, mark: char) -> Transition {
        Transition {
            source: self.edge.source.index(),
            target: self.edge.target.index(),
            select: self.select.clone(),
            guard: self.guard.as_guard(),
            synchronisation: channel.map(|name| format!("{name}{}{mark}", self.indices)).unwrap_or_default(),
            update: self.update.clone(),
            comment: String::new(),
        }
    }
}
