//! Turns a path between the stored states of a reduced search into one of the model.
//!
//! Such a search remembers of each state only its seal. Taking the same steps again shows which
//! states were passed on the way to it, and how its processes were sorted.

use ta_dbm::{Word, Zone};

use super::Setting;
use super::passage::Passage;
use crate::halt::Halt;
use crate::reduce::Unsorter;
use crate::store::{hash, hash_words};
use crate::symbolic::Explorer;
use crate::witness::Leg;

/// A hash of a state and the flat form of its zone.
#[inline]
pub(super) fn seal<W: Word>(state_hash: u64, flat: &[W]) -> u32 {
    (state_hash ^ hash_words(flat).rotate_left(17)) as u32
}

/// The legs of the model for a start and these seals, unless two seals happen to be equal.
pub(super) fn unreduce<W: Word>(
    setting: Setting<W>,
    start: u32,
    seals: &[u32],
) -> Result<Option<Vec<Leg>>, Halt> {
    let (mut explorer, mut arrival) =
        (Explorer::new(setting.system, setting.kernels), setting.covering_arrival());
    let Some(mut passage) = Passage::new(setting) else { return Ok(None) };
    let (mut legs, mut unsorter, mut flat) =
        (vec![Leg::Start(start)], Unsorter::new(setting.system), Vec::new());
    if seals.is_empty() {
        return Ok(Some(legs));
    }
    let (machine, mut zones) = (&mut explorer.machine, Vec::<Zone<W>>::new());
    machine.start(&machine.initial_locations(start).unwrap_or_default())?;
    arrival.expect(&machine.target.profile)?;
    arrival.arrive(&setting.void(), &machine.target, &mut |zone| {
        zones.push(zone.clone());
        Ok(())
    })?;
    let mut state = machine.target.state.clone();

    for &wanted in seals {
        setting.options.may_go_on()?;
        explorer.open(&state, true)?;
        zones.drain(..).try_for_each(|zone| explorer.add_copy(&zone))?;
        explorer.find_candidates()?;
        explorer.successors(&mut arrival, &mut |step| {
            let Some(first) = step.state.filter(|_| zones.is_empty()) else { return Ok(()) };
            let mut is_found = false;
            // The search may have stopped passing states at some point.
            for shortcuts in [setting.system.program.reduced.shortcuts.as_ref(), None] {
                passage.shortcuts = shortcuts;
                is_found = is_found
                    || passage.cross(first, step, &mut |stop| {
                        let is_wanted = seal(hash(stop.state), stop.zone.flat(&mut flat).words) == wanted;
                        if is_wanted {
                            (state, zones) = (stop.state.to_vec(), vec![setting.void()]);
                            stop.zone.copy_to(&mut zones[0]);
                        }
                        Ok(is_wanted)
                    })?;
            }
            if is_found {
                legs.extend(
                    [first]
                        .into_iter()
                        .chain(passage.way())
                        .map(|sorted| Leg::enter(&unsorter.original(sorted))),
                );
                passage
                    .sorter
                    .iter()
                    .flat_map(|sorter| &sorter.exchanges)
                    .for_each(|exchange| unsorter.note(exchange));
            }
            Ok(())
        })?;
        if zones.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(legs))
}
