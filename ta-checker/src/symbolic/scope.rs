//! Tells the matching which clock constraints can hold in some zones, now or after a delay.
//!
//! A broadcast asks about one receiver after another, so each question begins like the one before.
//! What that beginning left of the zones is kept.

use ta_dbm::{Overflow, Word, Zone};

use crate::atom::{Atom, converted};
use crate::discrete::Profile;

pub(super) struct Scope<'z, W: Word> {
    zones: &'z [Zone<W>],
    /// The futures of the zones, and then what is left of them after each constraint that cuts one.
    layers: Vec<Vec<Zone<W>>>,
    /// The constraints of the last question, each with the number of layers after it.
    asked: Vec<(Atom, usize)>,
}

impl<'z, W: Word> Scope<'z, W> {
    pub(super) fn new(zones: &'z [Zone<W>]) -> Self {
        Self { zones, layers: Vec::new(), asked: Vec::new() }
    }

    /// Whether all the constraints may hold together.
    pub(super) fn admits(&mut self, profile: &Profile, atoms: &[Atom]) -> bool {
        // The overflow comes again, to be dealt with, if the candidate is taken.
        self.narrow(profile, atoms).unwrap_or(true)
    }

    fn narrow(&mut self, profile: &Profile, atoms: &[Atom]) -> Result<bool, Overflow> {
        if self.layers.is_empty() {
            self.layers.push(self.futures(profile)?);
        }
        let shared = self.asked.iter().zip(atoms).take_while(|((earlier, _), atom)| earlier == *atom).count();
        self.asked.truncate(shared);
        self.layers.truncate(self.asked.last().map_or(1, |(_, layers)| *layers));
        for atom in &atoms[shared..] {
            let (constraint, last) = (atom.at_width()?, &self.layers[self.layers.len() - 1]);
            if !last.iter().all(|zone| zone.satisfies(constraint)) {
                let mut rest: Vec<_> = last.iter().filter(|zone| zone.admits(constraint)).cloned().collect();
                rest.iter_mut().try_for_each(|zone| zone.constrain(constraint).map(drop))?;
                self.layers.push(rest);
            }
            self.asked.push((*atom, self.layers.len()));
        }
        Ok(self.layers.last().is_some_and(|zones| !zones.is_empty()))
    }

    fn futures(&self, profile: &Profile) -> Result<Vec<Zone<W>>, Overflow> {
        let (mut futures, invariant) = (self.zones.to_vec(), converted(&profile.invariant)?);
        for future in futures.iter_mut().filter(|_| !profile.frozen) {
            future.up_except(&profile.stopped);
            future.constrain_all(&invariant)?;
        }
        Ok(futures)
    }
}
