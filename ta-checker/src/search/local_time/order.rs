//! Sorts the transitions of a path in local time into an order in which they can really happen.
//!
//! Each transition gets a time. Guards, deadlines and the order within each group bound differences
//! of those times, and Bellman and Ford's relaxation finds the earliest that meet them all.

use crate::atom::Atom;
use crate::discrete::{Machine, Profile, System};
use crate::halt::Halt;
use crate::reduce::TimeGroups;
use crate::witness::Leg;

/// `times[later] >= times[earlier] + constant`, and more than that if `is_strict`.
struct Gap {
    earlier: usize,
    later: usize,
    constant: i64,
    is_strict: bool,
}

/// The transitions so far, numbered from 1, and what their times must satisfy.
struct Timeline<'a> {
    groups: &'a TimeGroups,
    gaps: Vec<Gap>,
    /// For each group, its latest transition.
    latest: Vec<usize>,
    /// For each clock, the transition that set it last, and to what.
    sets: Vec<(usize, i64)>,
}

impl Timeline<'_> {
    /// The constraints on the clocks of these groups hold at transition `now`, which follows their earlier ones.
    fn require<'c>(
        &mut self,
        now: usize,
        groups: &[usize],
        atoms: impl Iterator<Item = &'c Atom>,
        profile: &Profile,
    ) {
        for atom in atoms {
            let clock = profile.clocks[atom.left.max(atom.right) as usize - 1].clock as usize;
            let ((set, value), is_strict) = (self.sets[clock], atom.is_strict());
            self.gaps.extend(groups.contains(&self.groups.of_clock[clock]).then(|| match atom.right {
                0 => Gap { earlier: now, later: set, constant: value - atom.constant(), is_strict },
                _ => Gap { earlier: set, later: now, constant: -value - atom.constant(), is_strict },
            }));
        }
        for &group in groups {
            let earlier = std::mem::replace(&mut self.latest[group], now);
            self.gaps.push(Gap { earlier, later: now, constant: 0, is_strict: false });
        }
    }

    fn enter(&mut self, now: usize, machine: &mut Machine) {
        let target = &machine.target;
        for (each, origin) in
            target.profile.clocks.iter().zip(&target.origins).filter(|(_, origin)| origin.clock == 0)
        {
            self.sets[each.clock as usize] = (now, origin.offset);
        }
        machine.enter_target();
    }

    /// The earliest times, each as whole units and a number of instants after them.
    fn times(&self, count: usize) -> Vec<(i64, u64)> {
        let mut times = vec![(0, 0); count];
        for _ in 0..count {
            let before = times.clone();
            for gap in &self.gaps {
                let (units, instants) = times[gap.earlier];
                times[gap.later] =
                    times[gap.later].max((units + gap.constant, instants + u64::from(gap.is_strict)));
            }
            if times == before {
                break;
            }
        }
        times
    }
}

/// The legs for a start and the fingerprints that follow it, in the order of time.
pub(super) fn in_time_order<'a>(
    system: &'a System<'a>,
    groups: &TimeGroups,
    start: u32,
    fingerprints: &[u32],
) -> Result<Vec<Leg>, Halt> {
    let (mut machine, mut moving) = (Machine::new(system), Vec::new());
    let mut timeline = Timeline {
        groups,
        gaps: Vec::new(),
        latest: vec![0; groups.count],
        sets: vec![(0, 0); groups.of_clock.len()],
    };
    machine.start(&machine.initial_locations(start).unwrap_or_default())?;
    timeline.enter(0, &mut machine);
    for (now, fingerprint) in (1..).zip(fingerprints) {
        machine.find_candidates(|_, _| true)?;
        let Some(number) =
            machine.candidates.list.iter().position(|candidate| candidate.fingerprint == *fingerprint)
        else {
            break;
        };
        super::moving_groups(&machine, number, groups, &mut moving);
        let guard = machine.candidates.guard(&machine.candidates.list[number]);
        timeline.require(now, &moving, guard.iter().chain(&machine.profile.invariant), &machine.profile);
        machine.fire(number)?;
        timeline.enter(now, &mut machine);
    }
    let (end, all) = (fingerprints.len() + 1, Vec::from_iter(0..groups.count));
    timeline.require(end, &all, machine.profile.invariant.iter(), &machine.profile);

    let mut timed: Vec<_> = timeline.times(end + 1).into_iter().skip(1).zip(fingerprints).collect();
    timed.sort_by_key(|(time, _)| *time);
    Ok([Leg::Start(start)]
        .into_iter()
        .chain(timed.into_iter().map(|(_, fingerprint)| Leg::Fire(*fingerprint)))
        .collect())
}
