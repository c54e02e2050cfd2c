//! A network and its queries, compiled into the tables that the search reads.

mod condition;
mod effect;
mod packing;
mod pairings;
mod queries;
mod wiring;

use std::ops::Range;

pub(crate) use condition::Condition;
pub(crate) use effect::Effect;
pub(crate) use packing::{Field, Packing, Patch};
pub(crate) use pairings::{Move, Pairing, fingerprint};
pub(crate) use queries::{Gauge, Question, Test};
use ta_model::{Domain, Edge, ExprKind, Location, LocationKind, Network, Query, Urgency};
pub(crate) use wiring::{Wiring, has_priorities, may_stop_time};

use crate::analysis::{Interval, Ranges};
use crate::bytecode::{Assembler, Bytecode, Cell, Entry, Trap, Vm};
use crate::halt::Halt;
use crate::reduce::Reduced;

/// How many guards, counting each selection, have their results remembered.
const MOST_TREES: usize = 1 << 14;

/// Everything about a check that does not depend on the abstraction of clocks.
pub(crate) struct Program<'a> {
    pub(crate) network: &'a Network,
    pub(crate) reduced: &'a Reduced,
    pub(crate) code: Bytecode,
    pub(crate) packing: Packing,
    /// The locations of all processes. See [`Self::site`].
    pub(crate) sites: Vec<Site>,
    first_site: Vec<u32>,
    /// The edges of all processes.
    pub(crate) edges: Vec<CompiledEdge<'a>>,
    pub(crate) interactions: Vec<CompiledInteraction>,
    pub(crate) wiring: Wiring,
    /// The condition of each priority rule.
    pub(crate) rules: Vec<Entry>,
    pub(crate) has_priorities: bool,
    pub(crate) questions: Vec<Question>,
}

/// A location of a process.
pub(crate) struct Site {
    pub(crate) kind: LocationKind,
    pub(crate) invariant: Condition,
    /// The transitions that start here and are known in advance.
    pub(crate) pairings: Vec<Pairing>,
    /// The other outgoing edges that start a transition: those that fire alone or lead an interaction.
    pub(crate) leading: Vec<u32>,
    /// The outgoing edges that can start a transition which stops time.
    pub(crate) urgent: Vec<u32>,
    /// If it is committed, the interactions that it can join without leading them.
    pub(crate) joins: Vec<u32>,
}

/// An edge of a process.
pub(crate) struct CompiledEdge<'a> {
    pub(crate) process: u32,
    /// Its position among the edges of its process.
    pub(crate) id: u32,
    pub(crate) target: i32,
    pub(crate) port: Option<u32>,
    pub(crate) urgency: Urgency,
    pub(crate) guard: Condition,
    pub(crate) update: Effect,
    pub(crate) selects: &'a [Domain],
    first_select: Cell,
    /// The number of ways to choose the `select` values.
    pub(crate) selections: u32,
    /// If its guard may be costly, the number of the decision tree for its first selection.
    pub(crate) first_tree: Option<usize>,
}

/// The code of an interaction.
pub(crate) struct CompiledInteraction {
    pub(crate) guard: Condition,
    pub(crate) transfer: Option<Entry>,
    pub(crate) elements: u32,
}

impl<'a> Program<'a> {
    /// `forgotten` marks the variable cells that are left out of the state.
    pub(crate) fn compile(
        ranges: &Ranges<'a>,
        queries: &[&'a Query],
        forgotten: &[bool],
        reduced: &'a Reduced,
    ) -> Result<Self, Halt> {
        let network = ranges.network();
        let processes = network.processes();
        let locations =
            processes.iter().map(|process| Interval { min: 0, max: process.locations.len() as i64 - 1 });
        let state: Vec<_> = locations.chain(ranges.variables().iter().copied()).collect();
        let mut forgotten = [&vec![false; processes.len()], forgotten].concat();
        let mut unstored = forgotten.clone();
        reduced.thinning.unstored().for_each(|cell| (unstored[cell], forgotten[cell]) = (true, false));
        let packing = Packing::new(&state, &unstored, &reduced.thinning.derived);

        let mut compiler = Compiler {
            network,
            assembler: Assembler::new(network, &state, forgotten.clone()),
            forgotten,
            trees: 0,
        };
        let (mut sites, mut first_site, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        for (number, process) in processes.iter().enumerate() {
            first_site.push(sites.len() as u32);
            sites.extend(process.locations.iter().map(|location| compiler.site(location)));
            for (id, edge) in process.edges.iter().enumerate() {
                edges.push(compiler.edge(number, id, edge)?);
            }
        }
        let wiring = Wiring::connect(network, &edges, &first_site, &mut sites)?;
        for &process in &reduced.thinning.bystanders {
            let own = &mut sites[first_site[process] as usize..][..processes[process].locations.len()];
            own.iter_mut().for_each(|site| site.leading.clear());
        }
        for Site { pairings, leading, .. } in &mut sites {
            leading.retain(|edge| {
                pairings::list(network, &edges, &wiring, *edge).map(|own| pairings.extend(own)).is_none()
            });
        }
        Ok(Self {
            network,
            reduced,
            packing,
            sites,
            first_site,
            edges,
            wiring,
            interactions: compiler.interactions(),
            rules: compiler.rules(),
            has_priorities: has_priorities(network),
            questions: queries.iter().map(|query| compiler.question(query)).collect::<Result<_, _>>()?,
            code: compiler.assembler.finish()?,
        })
    }

    pub(crate) fn processes(&self) -> usize {
        self.first_site.len()
    }

    /// The locations of a process, as indices into [`Self::sites`].
    pub(crate) fn sites_of(&self, process: usize) -> Range<usize> {
        let first = self.first_site[process] as usize;
        first..first + self.network.processes()[process].locations.len()
    }

    /// Where a process is in the state held by `cells`, as an index into [`Self::sites`].
    #[inline]
    pub(crate) fn site(&self, process: usize, cells: &[i32]) -> usize {
        self.first_site[process] as usize + cells[process] as usize
    }

    /// Runs the transfer and the updates of a transition on the cells, and notes the clocks that they set.
    #[inline]
    pub(crate) fn run_updates(
        &self,
        interaction: Option<u32>,
        moves: &[Move],
        vm: &mut Vm,
    ) -> Result<(), Trap> {
        vm.clock_sets.clear();
        if let Some(entry) = interaction.and_then(|number| self.interactions[number as usize].transfer) {
            vm.run(entry)?;
        }
        moves.iter().try_for_each(|each| {
            let edge = &self.edges[each.edge as usize];
            edge.select(each.selection, vm);
            edge.update.apply(vm)
        })
    }

    /// After the updates, moves the processes and blanks the cells that have stopped to matter.
    #[inline]
    pub(crate) fn finish_moves(&self, moves: &[Move], vm: &mut Vm) {
        let edges = moves.iter().map(|each| &self.edges[each.edge as usize]);
        edges.for_each(|edge| vm.write(edge.process, edge.target));
        moves.iter().for_each(|each| self.reduced.thinning.tidy(each.edge, vm));
    }

    /// Where each process is in the state held by `cells`.
    #[inline]
    pub(crate) fn current_sites(&self, cells: &[i32]) -> impl Iterator<Item = &Site> {
        self.first_site
            .iter()
            .zip(cells)
            .map(|(first, location)| &self.sites[*first as usize + *location as usize])
    }
}

impl CompiledEdge<'_> {
    /// Gives the `select` cells the values of this number.
    #[inline]
    pub(crate) fn select(&self, selection: u32, vm: &mut Vm) {
        if !self.selects.is_empty() {
            self.decode(selection, &mut vm.cells[self.first_select as usize..]);
        }
    }

    /// Writes the `select` values of this number, with the last one running fastest.
    #[inline]
    pub(crate) fn decode(&self, mut selection: u32, values: &mut [i32]) {
        let Some((first, others)) = self.selects.split_first() else { return };
        for (value, domain) in values[1..self.selects.len()].iter_mut().zip(others).rev() {
            let size = domain.max.abs_diff(domain.min) + 1;
            (*value, selection) = (domain.min.wrapping_add_unsigned(selection % size), selection / size);
        }
        values[0] = first.min.wrapping_add_unsigned(selection);
    }
}

struct Compiler<'a> {
    network: &'a Network,
    assembler: Assembler<'a>,
    forgotten: Vec<bool>,
    trees: usize,
}

impl<'a> Compiler<'a> {
    fn site(&mut self, location: &'a Location) -> Site {
        let frame = self.assembler.frame(&location.locals);
        let invariant = self.condition(frame, &location.invariant, None);
        let (pairings, leading, urgent, joins) = Default::default();
        Site { kind: location.kind, invariant, pairings, leading, urgent, joins }
    }

    fn edge(&mut self, process: usize, id: usize, edge: &'a Edge) -> Result<CompiledEdge<'a>, Halt> {
        let frame = self.assembler.frame(&edge.locals);
        let selects = &edge.locals.domains()[..edge.selects];
        let selections = selects
            .iter()
            .try_fold(1_u32, |count, domain| count.checked_mul(domain.size().try_into().ok()?))
            .ok_or(Halt::Unsupported("a `select` with over four billion combinations"))?;
        let mut may_loop = false;
        edge.guard.walk_exprs(&mut |node| {
            may_loop |= matches!(node.kind, ExprKind::Call(..) | ExprKind::Quantified { .. })
        });
        let first_tree = (may_loop && self.trees + selections as usize <= MOST_TREES).then_some(self.trees);
        self.trees += first_tree.map_or(0, |_| selections as usize);
        Ok(CompiledEdge {
            process: process as u32,
            id: id as u32,
            target: edge.target.index() as i32,
            port: edge.port.as_ref().map(|offer| offer.port.index() as u32),
            urgency: edge.urgency,
            guard: self.condition(frame, &edge.guard, edge.port.as_ref()),
            update: self.effect(frame, &edge.update),
            selects,
            first_select: frame.first_local,
            selections,
            first_tree,
        })
    }

    fn interactions(&mut self) -> Vec<CompiledInteraction> {
        let network = self.network;
        let compiled = network.interactions().iter().map(|interaction| {
            let frame = self.assembler.frame(&interaction.locals);
            CompiledInteraction {
                guard: self.condition(frame, &interaction.guard, None),
                transfer: self.assembler.update(frame, &interaction.transfer),
                elements: network[interaction.parties[0].port].size() as u32,
            }
        });
        compiled.collect()
    }

    fn rules(&mut self) -> Vec<Entry> {
        let compiled = self.network.priority_rules().iter().map(|rule| {
            let frame = self.assembler.frame(&rule.locals);
            self.assembler.integer(frame, &rule.condition)
        });
        compiled.collect()
    }
}
