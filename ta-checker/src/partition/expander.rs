//! Looks for goals and faults in the states of a partition, and computes their successors.

use serde::{Deserialize, Serialize};
use ta_dbm::Word;

use crate::halt::Halt;
use crate::program::Test;
use crate::search::{Setting, Watch};
use crate::store::{Link, Passed, Successor, hash};
use crate::symbolic::{Arrival, Explorer, Flat, Form};

/// Something that holds in a state.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Sight {
    /// The goal of this question.
    Goal(usize),
    /// The network faults, or else this question does.
    Fault(Option<usize>),
}

type Sink<'s, W> = &'s mut dyn FnMut(&Successor<W>) -> Result<(), Halt>;

pub(super) struct Expander<'a, W: Word> {
    setting: Setting<'a, W>,
    explorer: Explorer<'a, W>,
    arrival: Arrival<'a, W>,
    flat: Vec<W>,
    needs_timing: bool,
    sources: Vec<Source>,
    /// Each with the node in which it holds.
    pub(super) sights: Vec<(Sight, u32)>,
}

/// What the store calls one of the explorer's zones.
struct Source {
    zone: u32,
    node: u32,
}

impl<'a, W: Word> Expander<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>) -> Self {
        let mut goals = setting.system.program.questions.iter().flat_map(|question| &question.goal);
        Self {
            explorer: Explorer::new(setting.system, setting.kernels),
            setting,
            arrival: setting.arrival(),
            flat: Vec::new(),
            needs_timing: goals.any(Test::mentions_deadlock),
            sources: Vec::new(),
            sights: Vec::new(),
        }
    }

    /// Passes on the initial states, and notes the links of those that fault. Returns whether there are any.
    pub(super) fn start(&mut self, faulty: &mut Vec<Link>, sink: Sink<W>) -> Result<bool, Halt> {
        let Self { setting, explorer, arrival, flat, .. } = self;
        setting.initial_states(&mut explorer.machine, |machine, number, faults| {
            let link = Link { parent: Link::ROOT, via: number };
            if faults {
                faulty.push(link);
                return Ok(());
            }
            arrival.expect(&machine.target.profile)?;
            arrival.arrive(&setting.void(), &machine.target, &mut |zone| {
                sink(&successor(&machine.target.state, Form::Matrix(zone).flat(flat), link))
            })
        })
    }

    /// Copies the waiting zones of a state out of the store, from `node` on. Returns their number.
    pub(super) fn take(&mut self, store: &mut Passed<W>, (state, node): (u32, u32)) -> Result<usize, Halt> {
        self.sources.clear();
        store.take_waiting(state, node, true, |zone, node, _| self.sources.push(Source { zone, node }));
        if !self.sources.is_empty() {
            self.explorer.open(store.states.state(state), self.needs_timing)?;
        }
        let dimension = self.explorer.machine.profile.dimension();
        for source in &self.sources {
            self.explorer.add(|zone| store.load(dimension, source.zone, zone))?;
        }
        Ok(self.sources.len())
    }

    /// Expands the zones that were taken last.
    pub(super) fn expand(&mut self, watches: &[Watch], sink: Sink<W>) -> Result<(), Halt> {
        self.explorer.find_candidates()?;
        for question in (0..watches.len()).filter(|&question| watches[question] != Watch::Nothing) {
            (0..self.sources.len()).try_for_each(|source| self.observe(question, source))?;
        }
        let Self { explorer, arrival, flat, sources, sights, .. } = self;
        explorer.successors(arrival, &mut |step| {
            let link = Link { parent: sources[step.source].node, via: step.via };
            match step.state {
                Some(state) => sink(&successor(state, step.zone.flat(flat), link))?,
                None => sights.push((Sight::Fault(None), link.parent)),
            }
            Ok(())
        })
    }

    fn observe(&mut self, question: usize, source: usize) -> Result<(), Halt> {
        let goal = &self.setting.system.program.questions[question].goal;
        if let Some(goal) = goal
            && self.explorer.throughout(goal, source)? != Some(false)
        {
            let parts = self.explorer.divide(goal, self.explorer.zones()[source].clone().into())?;
            let met = [(parts.holds, Sight::Goal(question)), (parts.faults, Sight::Fault(Some(question)))];
            let met = met.into_iter().filter(|(part, _)| !part.is_empty());
            self.sights.extend(met.map(|(_, sight)| (sight, self.sources[source].node)));
        }
        Ok(())
    }
}

#[inline]
fn successor<'s, W>(state: &'s [u32], zone: Flat<'s, W>, link: Link) -> Successor<'s, W> {
    Successor { state, hash: hash(state), zone: zone.words, dimension: zone.dimension, link }
}
