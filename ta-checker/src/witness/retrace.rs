//! Follows an abstract path with exact zones.

use ta_dbm::{Federation, Kernels, Origin, Zone};
use ta_model::{LocationId, Transition};

use super::{Finish, Leg, Plan};
use crate::Options;
use crate::atom::{Atom, converted};
use crate::discrete::{Firing, System, Target};
use crate::halt::Halt;
use crate::program::{Question, Test};
use crate::symbolic::{Explorer, stays};

/// Exact zones grow with the length of a run, so they get the widest words.
type Exact = Zone<i64>;

/// One convex way to take a leg and then wait.
pub(super) struct Piece {
    /// The piece of the leg before, if there is one.
    pub(super) parent: Option<usize>,
    pub(super) transition: Option<Transition>,
    /// What the parent's clocks satisfy when the leg is taken.
    pub(super) leaving: Vec<Atom>,
    pub(super) origins: Vec<Origin>,
    /// What its own clocks satisfy just after.
    pub(super) entering: Vec<Atom>,
    pub(super) waits: bool,
    pub(super) stopped: Vec<usize>,
}

/// A last piece, and what its clocks satisfy at the end of the run.
pub(super) struct End {
    pub(super) piece: usize,
    pub(super) atoms: Vec<Atom>,
}

/// All convex ways along a plan.
pub(super) struct Retraced {
    pub(super) initial: Vec<LocationId>,
    pub(super) pieces: Vec<Piece>,
    pub(super) ends: Vec<End>,
}

/// A piece of the latest leg, with what it reaches.
struct Tip {
    piece: usize,
    state: Vec<u32>,
    reach: Exact,
}

/// The target side of retracing.
struct Trail<'a> {
    pieces: Vec<Piece>,
    tips: Vec<Tip>,
    /// What the path must stay inside from here on.
    inside: Option<&'a Test>,
    spare: Explorer<'a, i64>,
}

fn atoms(zone: &Exact) -> Vec<Atom> {
    zone.minimal_graph().into_iter().map(Atom::from).collect()
}

pub(super) fn retrace<'a>(
    system: &'a System<'a>,
    question: &'a Question,
    plan: &Plan,
    options: &Options,
) -> Result<Retraced, Halt> {
    let mut explorer = Explorer::new(system, Kernels::best());
    // The way to a fault need not stay anywhere.
    let inside = question.inside.as_ref().filter(|_| plan.finish != Finish::Fault);
    let spare = Explorer::new(system, Kernels::best());
    let mut trail = Trail {
        pieces: Vec::new(),
        tips: Vec::new(),
        inside: inside.filter(|_| question.goal.is_none()),
        spare,
    };
    let mut initial = Vec::new();

    for &leg in &plan.legs {
        options.may_go_on()?;
        if let Leg::Start(number) = leg {
            initial = explorer.machine.initial_locations(number).unwrap_or_default();
            if explorer.machine.start(&initial)? == Firing::Faults {
                let piece = Piece::standing_still();
                return Ok(Retraced {
                    initial,
                    pieces: vec![piece],
                    ends: vec![End { piece: 0, atoms: Vec::new() }],
                });
            }
            trail.extend(None, None, &Exact::zero(1), &explorer.machine.target)?;
            continue;
        }
        if let Leg::Commit = leg {
            trail.inside = inside;
        }
        for tip in std::mem::take(&mut trail.tips) {
            explorer.visit(&tip.state, &tip.reach)?;
            trail.take(leg, tip, &mut explorer, question)?;
        }
    }

    let mut ends = Vec::new();
    for tip in &trail.tips {
        explorer.visit(&tip.state, &tip.reach)?;
        let zones = finishing(plan.finish, question, &tip.reach, &mut explorer, &mut trail.spare)?;
        ends.extend(zones.iter().map(|zone| End { piece: tip.piece, atoms: atoms(zone) }));
    }
    Ok(Retraced { initial, pieces: trail.pieces, ends })
}

impl Piece {
    fn standing_still() -> Self {
        let (leaving, origins, entering, stopped) = Default::default();
        Self { parent: None, transition: None, leaving, origins, entering, waits: false, stopped }
    }
}

impl Trail<'_> {
    /// Takes `leg` from `tip`, which `explorer` holds.
    fn take(
        &mut self,
        leg: Leg,
        tip: Tip,
        explorer: &mut Explorer<i64>,
        question: &Question,
    ) -> Result<(), Halt> {
        let parent = Some(tip.piece);
        let mut here = explorer.machine.standing_still();
        let mut ready = Federation::from(tip.reach);
        match (leg, &question.goal) {
            (Leg::Fire(_) | Leg::Enter(_), _) => return self.fire(leg, parent, explorer),
            (Leg::Tick(period), _) => {
                ready.constrain(Atom::new(0, 1, -period, false).at_width()?)?;
                here.origins[0] = Origin::constant(0);
            }
            (Leg::Commit, Some(goal)) => ready = explorer.divide(goal, ready)?.holds,
            (Leg::Commit | Leg::Start(_), _) => {}
        }
        ready.iter().try_for_each(|zone| self.extend(parent, None, zone, &here))
    }

    fn fire(&mut self, leg: Leg, parent: Option<usize>, explorer: &mut Explorer<i64>) -> Result<(), Halt> {
        for candidate in 0..explorer.machine.candidates.list.len() {
            let candidates = &explorer.machine.candidates;
            if matches!(leg, Leg::Fire(fingerprint) if fingerprint != candidates.list[candidate].fingerprint)
            {
                continue;
            }
            let transition =
                candidates.transition(&candidates.list[candidate], explorer.machine.system.program);
            explorer.transition(candidate, &mut |enabled| {
                let target = &enabled.machine.target;
                let strays = matches!(leg, Leg::Enter(_)) && leg != Leg::enter(&target.state);
                if enabled.faults || strays {
                    Ok(())
                } else {
                    self.extend(parent, Some(&transition), enabled.zone, target)
                }
            })?;
        }
        Ok(())
    }

    /// Adds the pieces that go from `enabled` into `target`.
    fn extend(
        &mut self,
        parent: Option<usize>,
        transition: Option<&Transition>,
        enabled: &Exact,
        target: &Target,
    ) -> Result<(), Halt> {
        let (profile, mut entry) = (&target.profile, Exact::zero(1));
        entry.assign_from(enabled, &target.origins)?;
        if !entry.constrain_all(&converted(&profile.invariant)?)? {
            return Ok(());
        }
        let ways = match self.inside {
            Some(test) => self.spare.divide_state(&target.state, test)?.stays_inside(&entry, profile)?,
            None => stays(&entry, profile, &[])?,
        };
        for stay in ways {
            if self.tips.iter().any(|tip| tip.state == target.state && stay.reach.is_subset_of(&tip.reach)) {
                continue;
            }
            self.tips.retain(|tip| tip.state != target.state || !tip.reach.is_subset_of(&stay.reach));
            self.tips.push(Tip { piece: self.pieces.len(), state: target.state.clone(), reach: stay.reach });
            self.pieces.push(Piece {
                parent,
                transition: transition.cloned(),
                leaving: atoms(enabled),
                origins: target.origins.clone(),
                entering: atoms(&stay.start),
                waits: stay.waits,
                stopped: profile.stopped.clone(),
            });
        }
        Ok(())
    }
}

/// The parts of `reach`, which `explorer` holds, where the run may end.
fn finishing<'a>(
    finish: Finish,
    question: &Question,
    reach: &Exact,
    explorer: &mut Explorer<'a, i64>,
    spare: &mut Explorer<'a, i64>,
) -> Result<Vec<Exact>, Halt> {
    let whole = || Federation::from(reach.clone());
    Ok(match (finish, &question.goal) {
        (Finish::Goal, Some(goal)) => explorer.divide(goal, whole())?.holds.into_iter().collect(),
        (Finish::Goal | Finish::Loop(_), _) => vec![reach.clone()],
        (Finish::Stuck, _) => explorer.stuck(reach)?.into_iter().collect(),
        (Finish::EndlessDelay, _) => {
            explorer.endless(reach, &explorer.barriers(question.inside.as_ref(), spare)?)?
        }
        (Finish::Fault, _) => {
            let mut zones = Vec::new();
            explorer.transitions(|enabled| {
                zones.extend(enabled.faults.then(|| enabled.zone.clone()));
                Ok(())
            })?;
            let mut measured = whole();
            for test in question.goal.iter().chain(&question.inside) {
                let division = explorer.divide(test, whole())?;
                zones.extend(division.faults);
                measured = division.holds;
            }
            for gauge in &question.gauges {
                if explorer.machine.evaluate(gauge.entry())?.is_none() {
                    zones.extend(measured.iter().cloned());
                }
            }
            zones
        }
    })
}
