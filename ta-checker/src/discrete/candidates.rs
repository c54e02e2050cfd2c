//! The transitions that the data of one state allows, in buffers that are reused.

use std::ops::Range;

use ta_model::{EdgeId, InteractionId, ProcessId, Transition};

use super::unless_faulty;
use crate::atom::Atom;
use crate::bytecode::{DISABLED, Vm};
use crate::halt::Halt;
use crate::program::{Move, Pairing, Program, fingerprint};

/// Moves that can happen together where a conjunction of clock constraints holds.
///
/// Where a receiver stays behind the condition is not convex, so the same moves can appear in
/// several candidates.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) interaction: Option<u32>,
    pub(crate) element: u32,
    /// Whether one of its guards faults where the clock constraints hold.
    pub(crate) faulty: bool,
    pub(crate) fingerprint: u32,
    moves: Range<u32>,
    guard: Range<u32>,
}

/// The candidates of one state.
#[derive(Default)]
pub(crate) struct Candidates {
    pub(crate) list: Vec<Candidate>,
    moves: Vec<Move>,
    atoms: Vec<Atom>,
}

impl Candidates {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.moves.clear();
        self.atoms.clear();
    }

    /// The number of moves and constraints held.
    pub(super) fn size(&self) -> usize {
        self.moves.len() + self.atoms.len()
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        (interaction, element, faulty): (Option<u32>, u32, bool),
        moves: impl Iterator<Item = Move>,
        guard: impl Iterator<Item = Atom>,
    ) {
        let (first_move, first_atom) = (self.moves.len() as u32, self.atoms.len() as u32);
        self.moves.extend(moves);
        guard.for_each(|atom| self.atoms.push(atom));
        let (moves, guard) = (first_move..self.moves.len() as u32, first_atom..self.atoms.len() as u32);
        let fingerprint = fingerprint(interaction, &self.moves[first_move as usize..]);
        self.list.push(Candidate { interaction, element, faulty, fingerprint, moves, guard });
    }

    /// Adds a pairing that has passed its tests, if the data allows its other guards too.
    #[inline]
    pub(super) fn try_pairing(&mut self, pairing: &Pairing, vm: &mut Vm, slots: &[u32]) -> Result<(), Halt> {
        let (first_move, first_atom, mut faulty) = (self.moves.len() as u32, self.atoms.len() as u32, false);
        if !pairing.code.is_empty() {
            vm.atoms.clear();
            for entry in &pairing.code {
                match unless_faulty(vm.run(*entry))? {
                    Some(DISABLED) => return Ok(()),
                    outcome => faulty |= outcome.is_none(),
                }
            }
            vm.atoms.iter().for_each(|atom| self.atoms.push(atom.renamed(slots)));
        }
        pairing.moves.iter().for_each(|each| self.moves.push(*each));
        pairing.atoms.iter().for_each(|atom| self.atoms.push(atom.renamed(slots)));
        let (moves, guard) = (first_move..self.moves.len() as u32, first_atom..self.atoms.len() as u32);
        let Pairing { interaction, element, fingerprint, .. } = *pairing;
        self.list.push(Candidate { interaction, element, faulty, fingerprint, moves, guard });
        Ok(())
    }

    #[inline]
    pub(crate) fn moves(&self, candidate: &Candidate) -> &[Move] {
        &self.moves[candidate.moves.start as usize..candidate.moves.end as usize]
    }

    #[inline]
    pub(crate) fn guard(&self, candidate: &Candidate) -> &[Atom] {
        &self.atoms[candidate.guard.start as usize..candidate.guard.end as usize]
    }

    /// The candidate in the model's terms.
    pub(crate) fn transition(&self, candidate: &Candidate, program: &Program) -> Transition {
        let moves = self.moves(candidate).iter().map(|each| {
            let edge = &program.edges[each.edge as usize];
            let mut selection = vec![0; edge.selects.len()];
            edge.decode(each.selection, &mut selection);
            ta_model::Move::new(
                ProcessId::new(edge.process as usize),
                EdgeId::new(edge.id as usize),
                selection,
            )
        });
        Transition::new(
            candidate.interaction.map(|number| InteractionId::new(number as usize)),
            moves.collect(),
        )
    }
}
