//! All that keeps data out of the state, in the form that the compiled program uses.

use super::buffers::{Buffer, buffers};
use super::derived::{Derived, derived_cells};
use super::liveness::{Lifetime, lifetimes};
use super::remarks::{Reduction, Reductions, Remarks};
use super::slicing::{bystanders, computation_cells};
use super::survey::Survey;
use crate::bytecode::{Cell, Vm};

/// What to blank after one edge, as indices into the lists of a [`Thinning`].
#[derive(Clone, Default)]
struct Chores {
    lifetimes: Vec<usize>,
    buffers: Vec<usize>,
}

/// The default keeps everything.
#[derive(Default)]
pub(crate) struct Thinning {
    /// The cells that no state needs. They keep their initial values between transitions.
    pub(crate) absent: Vec<usize>,
    pub(crate) derived: Vec<Derived>,
    /// The processes that need not move.
    pub(crate) bystanders: Vec<usize>,
    lifetimes: Vec<Lifetime>,
    buffers: Vec<Buffer>,
    /// By edge, or empty if there are none.
    chores: Vec<Chores>,
}

impl Thinning {
    /// With `moves_matter` a process must move even if nothing depends on it, as for deadlocks and cycles.
    pub(super) fn of(
        survey: &Survey,
        allowed: Reductions,
        moves_matter: bool,
        remarks: &mut Remarks,
    ) -> Self {
        let mut thinning = Self::default();
        let mut is_gone = vec![false; survey.variables().end];
        let name = |cell: &usize| {
            survey
                .network
                .variables()
                .variable_at(cell - survey.variables().start)
                .map(|(_, variable)| variable.name.as_str())
        };

        if allowed.contains(Reduction::Slicing) {
            thinning.absent = computation_cells(survey);
            if !moves_matter && !crate::program::has_priorities(survey.network) {
                thinning.bystanders = bystanders(survey);
            }
            let processes =
                thinning.bystanders.iter().map(|process| survey.network.processes()[*process].name.as_str());
            let names = processes.chain(thinning.absent.iter().filter_map(name));
            remarks.list(
                Reduction::Slicing,
                "left out",
                names,
                "every variable can influence control, a fault or the query",
            );
        }
        thinning.absent.iter().for_each(|cell| is_gone[*cell] = true);

        let mut lifetimes =
            if allowed.contains(Reduction::DeadVariables) { lifetimes(survey) } else { Vec::new() };
        lifetimes.retain(|lifetime| !is_gone[lifetime.cell]);
        let fleeting: Vec<_> = lifetimes
            .extract_if(.., |lifetime| lifetime.holders.is_empty())
            .map(|lifetime| lifetime.cell)
            .collect();
        fleeting.iter().for_each(|cell| is_gone[*cell] = true);

        if allowed.contains(Reduction::DerivedVariables) {
            thinning.derived = derived_cells(survey);
            thinning.derived.retain(|derived| !std::mem::replace(&mut is_gone[derived.cell], true));
            let names = thinning.derived.iter().filter_map(|derived| name(&derived.cell));
            remarks.list(
                Reduction::DerivedVariables,
                "looked up by location",
                names,
                "no variable follows from the location of its writer",
            );
        }
        if allowed.contains(Reduction::StaleCells) {
            thinning.buffers = buffers(survey, &is_gone);
            let names = thinning.buffers.iter().filter_map(|buffer| name(buffer.cells.first()?));
            remarks.list(
                Reduction::StaleCells,
                "blanked the stale cells of",
                names,
                "no array has a few cursors that tell which cells are stale",
            );
        }
        if allowed.contains(Reduction::DeadVariables) {
            // A cursor that was blanked would point at the wrong cells.
            thinning.buffers.iter().flat_map(|buffer| &buffer.cursors).for_each(|cell| is_gone[*cell] = true);
            thinning.lifetimes = lifetimes.into_iter().filter(|lifetime| !is_gone[lifetime.cell]).collect();
            let names =
                thinning.lifetimes.iter().map(|lifetime| &lifetime.cell).chain(&fleeting).filter_map(name);
            remarks.list(
                Reduction::DeadVariables,
                "blanked while dead",
                names,
                "in every location, each variable may be read before it is written",
            );
        }
        thinning.absent.extend(fleeting);
        thinning.assign_chores(survey.actions.len());
        thinning
    }

    fn assign_chores(&mut self, edges: usize) {
        if self.blanked_cells().next().is_some() {
            self.chores = vec![Chores::default(); edges];
        }
        for (number, lifetime) in self.lifetimes.iter().enumerate() {
            lifetime.ends.iter().for_each(|edge| self.chores[*edge].lifetimes.push(number));
        }
        for (number, buffer) in self.buffers.iter().enumerate() {
            buffer.actions.iter().for_each(|edge| self.chores[*edge].buffers.push(number));
        }
    }

    /// The cells that take no room in a packed state.
    pub(crate) fn unstored(&self) -> impl Iterator<Item = usize> {
        self.absent.iter().copied().chain(self.derived.iter().map(|derived| derived.cell))
    }

    /// The cells that are given their initial values again while they do not matter.
    pub(super) fn blanked_cells(&self) -> impl Iterator<Item = usize> {
        let stale = self.buffers.iter().flat_map(|buffer| buffer.cells.iter().copied());
        self.lifetimes.iter().map(|lifetime| lifetime.cell).chain(stale)
    }

    /// Whether it makes any two states of the model one.
    pub(crate) fn merges_states(&self) -> bool {
        !(self.absent.is_empty() && self.bystanders.is_empty() && self.chores.is_empty())
    }

    /// Whether [`Self::tidy`] has anything to look at after this edge.
    pub(crate) fn tidies(&self, edge: u32) -> bool {
        self.chores
            .get(edge as usize)
            .is_some_and(|own| !(own.lifetimes.is_empty() && own.buffers.is_empty()))
    }

    /// Blanks the cells that have stopped to matter in the state that a transition with `edge` has led to.
    #[inline]
    pub(crate) fn tidy(&self, edge: u32, vm: &mut Vm) {
        let Some(chores) = self.chores.get(edge as usize) else { return };
        for lifetime in chores.lifetimes.iter().map(|number| &self.lifetimes[*number]) {
            if lifetime.is_over(&vm.cells) {
                vm.blank(lifetime.cell as Cell);
            }
        }
        for buffer in chores.buffers.iter().map(|number| &self.buffers[*number]) {
            buffer.stale_cells(&vm.cells).iter().for_each(|cell| vm.blank(*cell as Cell));
        }
    }
}
