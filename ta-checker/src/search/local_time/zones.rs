//! Zones in which each group of processes has a time of its own.
//!
//! The variables are the time of each group, and for each clock the time at which it was 0. Only their
//! differences mean anything, so they are all left free of the zero clock.

use ta_dbm::{Bound, Constraint, Kernels, Origin, Overflow, Word, Zone};

use crate::atom::Atom;
use crate::discrete::{Profile, Target};
use crate::reduce::TimeGroups;

pub(super) struct LocalZones<'a, W: Word> {
    groups: &'a TimeGroups,
    pub(super) zone: Zone<W>,
    /// The valuations of [`Self::zone`] at which all groups agree on the time, after [`Self::synchronise`].
    pub(super) common: Zone<W>,
    pub(super) flat: Vec<W>,
    from_now: Vec<W>,
    bounds: Vec<Bound<W>>,
}

impl<'a, W: Word> LocalZones<'a, W> {
    pub(super) fn new(groups: &'a TimeGroups, kernels: &'static Kernels<W>) -> Self {
        let mut zone = Zone::zero(groups.count + groups.of_clock.len()).with_kernels(kernels);
        zone.up();
        let (flat, from_now, bounds) = Default::default();
        Self { groups, common: zone.clone(), zone, flat, from_now, bounds }
    }

    fn time_of(&self, group: usize) -> usize {
        1 + group
    }

    fn origin_of(&self, clock: u32) -> usize {
        self.groups.count + clock as usize
    }

    /// Applies constraints on single clocks, numbered as in `profile`. Returns false if nothing is left.
    pub(super) fn constrain(&mut self, atoms: &[Atom], profile: &Profile) -> Result<bool, Overflow> {
        for atom in atoms {
            let clock = profile.clocks[atom.left.max(atom.right) as usize - 1].clock;
            let (now, origin) = (self.time_of(self.groups.of_clock[clock as usize]), self.origin_of(clock));
            let (left, right) = if atom.right == 0 { (now, origin) } else { (origin, now) };
            if !self.zone.constrain(Constraint::new(left, right, atom.at_width()?.bound))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Lets these groups meet at one time. Returns false if they cannot.
    pub(super) fn meet(&mut self, groups: &[usize]) -> Result<bool, Overflow> {
        for pair in groups.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|group| self.time_of(group));
            if !self.zone.constrain_all(&[
                Constraint::new(a, b, Bound::LE_ZERO),
                Constraint::new(b, a, Bound::LE_ZERO),
            ])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Sets the clocks as `target` says, and lets time pass in these groups. Returns false if a deadline has passed.
    pub(super) fn arrive(&mut self, target: &Target, groups: &[usize]) -> Result<bool, Overflow> {
        for (each, origin) in
            target.profile.clocks.iter().zip(&target.origins).filter(|(_, origin)| origin.clock == 0)
        {
            let now = self.time_of(self.groups.of_clock[each.clock as usize]);
            // No variable may be negative, so all of time is shifted forward as far as needed.
            self.zone.constrain(Constraint::new(0, now, Bound::new(-origin.offset, false)?))?;
            self.zone.assign(self.origin_of(each.clock), Origin { clock: now, offset: -origin.offset })?;
        }
        // Lower bounds only say how far time was shifted, and would outgrow the word.
        if groups
            .iter()
            .any(|group| self.zone.bound(0, self.time_of(*group)).constant() < -W::MAX_CONSTANT / 4)
        {
            self.zone.down();
        }
        groups.iter().for_each(|group| self.zone.up_alone(self.time_of(*group)));
        self.constrain(&target.profile.invariant, &target.profile)
    }

    /// Fills [`Self::flat`], and [`Self::common`] over the clocks of `profile`. Returns false if that is empty.
    ///
    /// Making the times one variable, *now*, gives it the least of their rows and of their columns.
    pub(super) fn synchronise(&mut self, profile: &Profile) -> Result<bool, Overflow> {
        let (dimension, times) = (self.zone.dimension(), 1..1 + self.groups.count);
        self.zone.write_flat(&mut self.flat);
        let row = |variable: usize| &self.flat[variable * dimension..][..dimension];
        self.from_now.clear();
        self.from_now.extend_from_slice(row(times.start));
        for time in times.clone() {
            self.from_now.iter_mut().zip(row(time)).for_each(|(least, own)| *least = (*least).min(*own));
        }
        let to_now =
            |row: &[W]| row[times.clone()].iter().copied().min().map_or(Bound::INFINITY, ta_dbm::flat::bound);
        if to_now(&self.from_now) < Bound::LE_ZERO {
            return Ok(false);
        }
        // A clock is now less its origin, so the difference of two clocks is that of their origins, reversed.
        let first = self.groups.count;
        let (origins, size) =
            (profile.clocks.iter().map(|each| first + each.clock as usize), profile.dimension());
        self.bounds.resize(size * size, Bound::LE_ZERO);
        let (lowers, rows) = self.bounds.split_at_mut(size);
        lowers[0] = Bound::LE_ZERO;
        lowers[1..].iter_mut().zip(origins.clone()).for_each(|(lower, origin)| *lower = to_now(row(origin)));
        for (bounds, own) in rows.chunks_exact_mut(size).zip(origins.clone()) {
            bounds[0] = ta_dbm::flat::bound(self.from_now[own]);
            for (bound, other) in bounds[1..].iter_mut().zip(origins.clone()) {
                *bound = ta_dbm::flat::bound(self.flat[other * dimension + own]);
            }
        }
        self.common.load_bounds(size, &self.bounds)
    }
}
