//! The successors of a plain state, straight from its packed form and the flat forms of its zones.
//!
//! An [`Explorer`] unpacks a state, describes its clocks, loads its zones and lists its candidates. Here
//! each of these is put off until something needs it, and for a remembered step that only stores
//! constants nothing does. Both give the same steps in the same order.

use ta_dbm::{Constraint, Kernels, Overflow, Word, Zone};

use super::explorer::Sieve;
use super::plain::PlainSteps;
use super::recall::{Change, Cue, Fate};
use super::{Arrival, Explorer, Flat, Form, Step};
use crate::atom::Atom;
use crate::bytecode::{ClockSet, DISABLED};
use crate::discrete::{Dispatch, Machine, Route, System};
use crate::halt::Halt;
use crate::program::{Condition, Effect, Program};

pub(crate) struct Express<'a, W: Word> {
    dispatch: Dispatch<'a>,
    /// By route.
    habits: Vec<Habit>,
    state: Vec<u32>,
    target: Vec<u32>,
    sources: Sources<'a, W>,
}

/// What a route did to the clocks when it was last taken, which is nearly always what it does next.
#[derive(Default)]
struct Habit {
    /// The constraints that the code of its guards yields.
    atoms: Vec<Atom>,
    sets: Vec<ClockSet>,
    change: Change,
}

/// One route from the open state.
#[derive(Clone, Copy)]
struct Trip<'t> {
    route: &'t Route<'t>,
    locations: &'t [i32],
    waits: bool,
    cue: Option<Cue>,
}

/// The zones of the open state.
struct Sources<'a, W: Word> {
    program: &'a Program<'a>,
    count: usize,
    /// Whether they are in the recall. Then they are loaded only for a step that it does not know.
    are_recalled: bool,
    are_loaded: bool,
    zones: Vec<Zone<W>>,
    /// For each of the network's clocks its number in the zones, or 0.
    slots: Vec<u32>,
    deadlines: Vec<Constraint<W>>,
    guard: Sieve<W>,
    locations: Vec<i32>,
}

impl<'a, W: Word> Express<'a, W> {
    /// `None` if it does not suit the system or the arrival.
    pub(crate) fn new(system: &'a System<'a>, arrival: &Arrival<'a, W>) -> Option<Self> {
        let (program, timetable) = (system.program, &arrival.plain.as_ref()?.timetable);
        let dispatch = Dispatch::new(system, |site| timetable.is_computed(site))?;
        let habit = |route: &Route| {
            let updates = route.pairing.moves.iter().map(|each| &program.edges[each.edge as usize].update);
            let sets = updates
                .flat_map(|update| if let Effect::Plain { sets, .. } = update { &sets[..] } else { &[] });
            Habit { sets: sets.copied().collect(), ..Habit::default() }
        };
        let (habits, state) = (dispatch.routes.iter().map(habit).collect(), vec![0; program.packing.len()]);
        let sources = Sources::new(program, arrival.zone.kernels());
        Some(Self { dispatch, habits, target: state.clone(), state, sources })
    }

    /// Turns to `state`, with no zones yet. Returns their dimension, or `None` if it needs an explorer.
    #[inline]
    pub(crate) fn open(&mut self, state: &[u32], arrival: &mut Arrival<'a, W>) -> Option<usize> {
        let PlainSteps { timetable, recall, .. } = arrival.plain.as_mut()?;
        self.dispatch.select(state).then_some(())?;
        self.state.iter_mut().zip(state).for_each(|(own, word)| *own = *word);
        let (locations, sources) = (&self.dispatch.locations, &mut self.sources);
        let recalled =
            recall.as_mut().and_then(|recall| recall.open(locations, || timetable.read_state(locations)));
        (sources.count, sources.are_recalled, sources.are_loaded) =
            (0, recalled.is_some(), recalled.is_none());
        Some(
            recalled.unwrap_or_else(|| {
                timetable.read_source(locations, &mut sources.slots, &mut sources.deadlines)
            }),
        )
    }

    #[inline]
    pub(crate) fn add(&mut self, zone: Flat<W>, arrival: &mut Arrival<'a, W>) -> Result<(), Overflow> {
        let sources = &mut self.sources;
        match arrival.plain.as_mut().and_then(|plain| plain.recall.as_mut()).filter(|_| sources.are_recalled)
        {
            Some(recall) => recall.add_flat(zone.words),
            None => sources.load(sources.count, zone)?,
        }
        sources.count += 1;
        Ok(())
    }

    /// Takes every transition from every zone.
    ///
    /// Returns false if code faults or copies a clock. Then `explorer` holds the state and its zones, and has
    /// to take all transitions, some of them again.
    #[inline]
    pub(crate) fn successors(
        &mut self,
        explorer: &mut Explorer<'a, W>,
        arrival: &mut Arrival<'a, W>,
        mut emit: impl FnMut(&Step<W>) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let Self { dispatch, habits, state, target, sources } = self;
        let Some(plain) = &mut arrival.plain else { unreachable!("it was opened with this arrival") };
        let (machine, locations, mut is_unpacked) = (&mut explorer.machine, &dispatch.locations[..], false);
        for &number in &dispatch.allowed {
            let (route, habit) = (&dispatch.routes[number as usize], &mut habits[number as usize]);
            if (route.is_guarded || !route.is_plain) && !std::mem::replace(&mut is_unpacked, true) {
                machine.unpack(state);
            }
            match if route.is_guarded { habit.test(route, machine) } else { Some(true) } {
                Some(true) => {}
                Some(false) => continue,
                None => return sources.hand_over(state, locations, plain, explorer),
            }
            let waits = dispatch.waits_after(route);
            let mut trip = Trip { route, locations, waits, cue: sources.cue(route, waits, habit, plain) };
            target.iter_mut().zip(&*state).for_each(|(target, source)| *target = *source);
            if !route.is_plain {
                // Code runs only where its transition can be taken, as it may be slow, or fault elsewhere.
                if !sources.enable(trip, habit, plain)? {
                    continue;
                }
                match habit.update(route, machine, target) {
                    Some(true) => {}
                    Some(false) => trip.cue = sources.cue(route, waits, habit, plain),
                    None => return sources.hand_over(state, locations, plain, explorer),
                }
            }
            route.patches.iter().for_each(|patch| patch.apply(target));
            let mut is_read = false;
            for source in 0..sources.count {
                let fate = match plain.find(trip.cue, source) {
                    Some(fate) => fate,
                    None => sources.work_out(trip, habit, source, &mut is_read, plain)?,
                };
                if let Some(step) = plain.step(fate, source, route.pairing.fingerprint, target) {
                    emit(&step)?;
                }
            }
        }
        Ok(true)
    }
}

impl Habit {
    /// Whether the data allows a route, or `None` if a guard does not finish.
    #[inline]
    fn test(&mut self, route: &Route, Machine { vm, .. }: &mut Machine) -> Option<bool> {
        if !Condition::passes(&route.tests, &vm.cells) {
            return Some(false);
        }
        vm.atoms.clear();
        for entry in &route.pairing.code {
            if vm.run(*entry).ok()? == DISABLED {
                return Some(false);
            }
        }
        if self.atoms != vm.atoms {
            self.atoms.clone_from(&vm.atoms);
            self.change.forget();
        }
        Some(true)
    }

    /// Writes what a route's updates store to `target`. Returns whether they set the clocks as they did last
    /// time, or `None` if they do not finish or copy a clock.
    fn update(&mut self, route: &Route, machine: &mut Machine, target: &mut [u32]) -> Option<bool> {
        let (program, vm, moves) = (machine.system.program, &mut machine.vm, &route.pairing.moves);
        let finishes = program.run_updates(route.pairing.interaction, moves, vm).is_ok();
        if finishes && route.tidies {
            program.finish_moves(moves, vm);
        }
        vm.journal.iter().for_each(|&(cell, _)| program.packing.set(target, cell, vm.cells[cell as usize]));
        vm.undo();
        finishes.then_some(())?;
        if self.sets == vm.clock_sets {
            return Some(true);
        }
        vm.clock_sets.iter().all(|set| set.from == 0).then_some(())?;
        self.sets.clone_from(&vm.clock_sets);
        self.change.forget();
        Some(false)
    }

    /// The clock constraints of a route, on the network's clocks.
    fn guard<'g>(atoms: &'g [Atom], route: &'g Route) -> impl Iterator<Item = Atom> + Clone + 'g {
        atoms.iter().chain(&route.pairing.atoms).copied()
    }
}

impl<'a, W: Word> Sources<'a, W> {
    fn new(program: &'a Program<'a>, kernels: &'static Kernels<W>) -> Self {
        let (count, are_recalled, are_loaded, zones, slots, deadlines, locations) = Default::default();
        let guard = Sieve::new(kernels);
        Self { program, count, are_recalled, are_loaded, zones, slots, deadlines, guard, locations }
    }

    /// Makes zone number `source` this one, less what widening took beyond the deadlines.
    fn load(&mut self, source: usize, zone: Flat<W>) -> Result<(), Overflow> {
        if source == self.zones.len() {
            self.zones.push(self.guard.part.clone());
        }
        Form::Flat(zone).copy_to(&mut self.zones[source]);
        let inhabited = self.zones[source].constrain_all(&self.deadlines)?;
        debug_assert!(inhabited, "a zone that was reached meets its invariant");
        Ok(())
    }

    fn load_all(&mut self, locations: &[i32], plain: &mut PlainSteps<W>) -> Result<(), Overflow> {
        let Some(recall) = plain.recall.as_ref().filter(|_| !self.are_loaded) else { return Ok(()) };
        self.are_loaded = true;
        plain.timetable.read_source(locations, &mut self.slots, &mut self.deadlines);
        (0..self.count).try_for_each(|source| self.load(source, recall.source(source)))
    }

    #[inline]
    fn cue(&self, route: &Route, waits: bool, habit: &mut Habit, plain: &mut PlainSteps<W>) -> Option<Cue> {
        let recall = plain.recall.as_mut().filter(|_| self.are_recalled)?;
        if !recall.is_current(&habit.change) {
            let guard = Habit::guard(&habit.atoms, route);
            recall.describe(&mut habit.change, &route.pairing.moves, guard, &habit.sets);
        }
        recall.cue(&habit.change, waits)
    }

    /// Loads the zones, and makes the guard of a route the sieve.
    fn prepare(&mut self, trip: Trip, habit: &Habit, plain: &mut PlainSteps<W>) -> Result<(), Overflow> {
        self.load_all(trip.locations, plain)?;
        self.guard.constraints.clear();
        Habit::guard(&habit.atoms, trip.route).try_for_each(|atom| {
            atom.renamed(&self.slots).at_width().map(|own| self.guard.constraints.push(own))
        })
    }

    /// Whether the guard of a route holds somewhere in some zone.
    #[inline]
    fn enable(&mut self, trip: Trip, habit: &Habit, plain: &mut PlainSteps<W>) -> Result<bool, Overflow> {
        if habit.atoms.is_empty() && trip.route.pairing.atoms.is_empty() {
            return Ok(true);
        }
        for source in 0..self.count {
            match plain.find(trip.cue, source) {
                Some(Fate::Disabled) => {}
                Some(_) => return Ok(true),
                None => {
                    self.prepare(trip, habit, plain)?;
                    if self.guard.cut(&self.zones[source])?.is_some() {
                        return Ok(true);
                    }
                    plain.work_out((trip.cue, source), None, trip.waits)?;
                }
            }
        }
        Ok(false)
    }

    /// Takes a route from zone number `source`. `is_read` tells whether an earlier zone has read its target.
    #[inline(never)]
    fn work_out(
        &mut self,
        trip: Trip,
        habit: &Habit,
        source: usize,
        is_read: &mut bool,
        plain: &mut PlainSteps<W>,
    ) -> Result<Fate, Overflow> {
        if !*is_read {
            self.prepare(trip, habit, plain)?;
        }
        let enabled = self.guard.cut(&self.zones[source])?;
        if enabled.is_some() && !std::mem::replace(is_read, true) {
            trip.locations.clone_into(&mut self.locations);
            for edge in trip.route.pairing.moves.iter().map(|each| &self.program.edges[each.edge as usize]) {
                self.locations[edge.process as usize] = edge.target;
            }
            plain.timetable.read_target(&self.locations, &self.slots, &habit.sets);
        }
        plain.work_out((trip.cue, source), enabled, trip.waits)
    }

    #[cold]
    fn hand_over(
        &mut self,
        state: &[u32],
        locations: &[i32],
        plain: &mut PlainSteps<W>,
        explorer: &mut Explorer<W>,
    ) -> Result<bool, Halt> {
        self.load_all(locations, plain)?;
        explorer.open(state, false)?;
        self.zones[..self.count].iter().try_for_each(|zone| explorer.add_copy(zone)).and(Ok(false))
    }
}
