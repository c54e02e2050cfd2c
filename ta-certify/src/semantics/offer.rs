//! Offers: the edges, with their `select` values, whose guards hold.

use std::iter;

use ta_model::{Conjunct, Edge, EdgeId, Guard, Interaction, Move, PortId, ProcessId, Span};

use crate::Fault;
use crate::semantics::machine::Machine;
use crate::semantics::moment::Moment;

/// A guard that holds, or that faults and so counts as holding.
#[derive(Default)]
pub(crate) struct Passed {
    pub(crate) fault: Option<Box<Fault>>,
    /// Whether it bounds a single clock by `<=` or `==` at that clock's current value.
    pub(crate) is_at_deadline: bool,
}

pub(crate) struct Offer<'a> {
    pub(crate) step: Move,
    pub(crate) edge: &'a Edge,
    pub(crate) guard: Passed,
    /// The element of its port, or `None` if a fault leaves it unknown, so that it offers them all.
    pub(crate) element: Option<usize>,
}

impl Offer<'_> {
    pub(crate) fn port(&self) -> Option<PortId> {
        self.edge.port.as_ref().map(|offered| offered.port)
    }
}

/// Offers sorted by port, then element, then process.
pub(crate) struct Offers<'a>(Vec<Offer<'a>>);

impl<'a> Offers<'a> {
    /// The ports that are offered, with repetitions.
    pub(crate) fn ports(&self) -> impl Iterator<Item = PortId> {
        self.0.iter().filter_map(Offer::port)
    }

    /// Those of a port, or those that fire alone.
    pub(crate) fn on(&self, port: Option<PortId>) -> &[Offer<'a>] {
        equal_range(&self.0, Offer::port, port)
    }

    /// Those of one element of a port, in process order.
    pub(crate) fn on_element(&self, port: PortId, element: usize) -> Vec<&Offer<'a>> {
        let with = |element| equal_range(self.on(Some(port)), |offer| offer.element, element);
        let mut offers: Vec<_> = with(Some(element)).iter().chain(with(None)).collect();
        offers.sort_by_key(|offer| offer.step.process);
        offers
    }
}

pub(crate) fn equal_range<T, K: Ord>(sorted: &[T], key: impl Fn(&T) -> K, wanted: K) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.partition_point(|item| key(item) == wanted)]
}

impl<'a> Moment<'a> {
    /// The offers of those edges that are `wanted`.
    pub(crate) fn offers(&self, wanted: impl Fn(&Edge) -> bool) -> Offers<'a> {
        self.offers_of(self.processes(), wanted)
    }

    /// The same for some of the processes, which come in order.
    pub(crate) fn offers_of(
        &self,
        processes: impl IntoIterator<Item = ProcessId>,
        wanted: impl Fn(&Edge) -> bool,
    ) -> Offers<'a> {
        let mut offers = Vec::new();
        for process in processes {
            for &edge in self.outgoing(process).iter().filter(|edge| wanted(&self.network[process][**edge])) {
                offers.extend(self.moves(process, edge).filter_map(|step| self.offer(step).ok()));
            }
        }
        offers.sort_by_key(|offer| (offer.port(), offer.element));
        Offers(offers)
    }

    pub(crate) fn outgoing(&self, process: ProcessId) -> &'a [EdgeId] {
        &self.semantics.outgoing[process.index()][self.state.locations[process.index()].index()]
    }

    /// An edge with each choice of its `select` values.
    pub(crate) fn moves(&self, process: ProcessId, id: EdgeId) -> impl Iterator<Item = Move> + use<'a> {
        let edge = &self.network[process][id];
        let domains = &edge.locals.domains()[..edge.selects];
        tuples(domains.iter().map(|domain| domain.size()).collect()).map(move |positions| {
            let values = domains.iter().zip(positions);
            Move::new(process, id, values.map(|(domain, at)| domain.min.wrapping_add(at as i32)).collect())
        })
    }

    /// The offer that a move makes, or else the part of its guard that is false.
    pub(crate) fn offer(&self, step: Move) -> Result<Offer<'a>, &'a Conjunct> {
        let edge = &self.network[step.process][step.edge];
        let mut machine = self.machine(&edge.locals, &step.selection);
        let mut guard = pass(&mut machine, &edge.guard, edge.span)?;
        let element = machine.offered_element(edge, &mut guard.fault);
        Ok(Offer { step, edge, guard, element })
    }

    pub(crate) fn interaction_guard(&self, interaction: &'a Interaction) -> Result<Passed, &'a Conjunct> {
        pass(&mut self.machine(&interaction.locals, &[]), &interaction.guard, interaction.span)
    }
}

impl Machine<'_> {
    /// The element of its port that an edge offers, unless a fault of its guard, which is given, or of
    /// its indices, which is noted, leaves that unknown.
    pub(crate) fn offered_element(&mut self, edge: &Edge, fault: &mut Option<Box<Fault>>) -> Option<usize> {
        let Some(offered) = &edge.port else { return Some(0) };
        if fault.is_some() && offered.indices.iter().any(|index| index.as_constant().is_none()) {
            return None;
        }
        self.element(offered).map_err(|own| _ = fault.get_or_insert(own.within(edge.span))).ok()
    }
}

fn pass<'g>(machine: &mut Machine, guard: &'g Guard, span: Span) -> Result<Passed, &'g Conjunct> {
    let fault = match machine.false_part(guard) {
        Ok(Some(part)) => return Err(part),
        Ok(None) => None,
        Err(fault) => Some(fault.within(span)),
    };
    Ok(Passed { fault, is_at_deadline: machine.met_deadline })
}

/// Every way to pick one position below each size, with the last running fastest.
pub(crate) fn tuples(sizes: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    let first = (!sizes.contains(&0)).then(|| vec![0; sizes.len()]);
    iter::successors(first, move |tuple| {
        let raised = (0..sizes.len()).rfind(|at| tuple[*at] + 1 < sizes[*at])?;
        let mut next = tuple.clone();
        next[raised] += 1;
        next[raised + 1..].fill(0);
        Some(next)
    })
}
