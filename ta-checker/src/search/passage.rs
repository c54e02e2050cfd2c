//! Passes through the states that need not be stored, and sorts those at which it stops.
//!
//! A state is passed only if no goal holds there and nothing faults, so whatever must be reported is
//! found in a stored state. A passage has a budget, and stores a state that it meets again on its own
//! path, so loops end. It depends on nothing but the state where it starts, and can be repeated later.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use ta_dbm::{Kernels, Word, Zone};

use super::Setting;
use super::thrift::SAMPLING;
use crate::halt::Halt;
use crate::program::Question;
use crate::reduce::{Choice, Reduction, SHORTCUTS, Shortcuts, Sorter};
use crate::store::hash;
use crate::symbolic::{Arrival, Explorer, Form, Step};

/// A passage may go through this many states, and this many more for each process.
const BUDGET: (usize, usize) = (32, 4);

/// How many states were passed by each of [`SHORTCUTS`].
pub(crate) type Passes = [u64; SHORTCUTS.len()];

struct Node<W: Word> {
    state: Vec<u32>,
    zone: Zone<W>,
    parent: Option<usize>,
    is_instant: bool,
}

/// The states met in one passage. Those from `len` on only keep their buffers.
struct Nodes<W: Word> {
    list: Vec<Node<W>>,
    len: usize,
    kernels: &'static Kernels<W>,
}

impl<W: Word> Nodes<W> {
    fn push(&mut self, state: &[u32], zone: Form<W>, parent: Option<usize>, is_instant: bool) {
        if self.len == self.list.len() {
            let zone = Zone::zero(1).with_kernels(self.kernels);
            self.list.push(Node { state: Vec::new(), zone, parent, is_instant });
        }
        let node = &mut self.list[self.len];
        state.clone_into(&mut node.state);
        zone.copy_to(&mut node.zone);
        (node.parent, node.is_instant) = (parent, is_instant);
        self.len += 1;
    }

    /// A node and those before it, back to the start.
    fn path(&self, last: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(last), |node| self.list[*node].parent)
    }
}

/// Where a passage stops.
pub(super) struct Stop<'s, W: Word> {
    pub(super) state: &'s [u32],
    pub(super) zone: Form<'s, W>,
}

/// Takes each stop, and says whether it is the last that is wanted.
type Visit<'v, W> = &'v mut dyn FnMut(Stop<W>) -> Result<bool, Halt>;

/// The buffers for reducing one successor after another.
pub(super) struct Passage<'a, W: Word> {
    setting: Setting<'a, W>,
    explorer: Explorer<'a, W>,
    arrival: Arrival<'a, W>,
    choice: Choice,
    nodes: Nodes<W>,
    pending: Vec<usize>,
    /// The nodes that were passed, with the hashes of their states.
    passed: Vec<(u64, usize)>,
    /// The node at which it stopped last, unless that was the successor itself.
    last: Option<usize>,
    pub(super) sorter: Option<Sorter<'a, W>>,
    /// Without them it only sorts.
    pub(super) shortcuts: Option<&'a Shortcuts>,
    pub(super) passes: Passes,
    /// For [`Thrift`](super::thrift::Thrift).
    pub(super) samples: Vec<u64>,
    /// Whether a clock stood still in a state that was passed.
    pub(super) met_stopwatch: bool,
}

impl<'a, W: Word> Passage<'a, W> {
    /// `None` if the system has no such reductions.
    pub(super) fn new(setting: Setting<'a, W>) -> Option<Self> {
        setting.system.program.reduced.alters_paths().then(|| Self {
            setting,
            explorer: Explorer::new(setting.system, setting.kernels),
            arrival: setting.covering_arrival(),
            choice: Choice::default(),
            nodes: Nodes { list: Vec::new(), len: 0, kernels: setting.kernels },
            pending: Vec::new(),
            passed: Vec::new(),
            last: None,
            sorter: Sorter::of(setting.system, setting.kernels),
            shortcuts: setting.system.program.reduced.shortcuts.as_ref(),
            passes: Passes::default(),
            samples: Vec::new(),
            met_stopwatch: false,
        })
    }

    /// Visits the states to store in place of the one that `step` leads to. Returns whether `visit` ended it.
    #[inline]
    pub(super) fn cross(&mut self, state: &[u32], step: &Step<W>, visit: Visit<W>) -> Result<bool, Halt> {
        match self.shortcuts {
            Some(shortcuts) if self.is_fleeting(shortcuts, state, step.is_instant) => {
                self.nodes.len = 0;
                self.nodes.push(state, step.zone, None, step.is_instant);
                self.go_through(shortcuts, visit)
            }
            _ => {
                self.last = None;
                stop(&mut self.sorter, Stop { state, zone: step.zone }, visit)
            }
        }
    }

    /// The states after the successor, up to the last stop before it was sorted.
    pub(super) fn way(&self) -> Vec<&[u32]> {
        let nodes = self.last.into_iter().flat_map(|last| self.nodes.path(last)).filter(|node| *node != 0);
        let mut states: Vec<_> = nodes.map(|node| self.nodes.list[node].state.as_slice()).collect();
        states.reverse();
        states
    }

    #[inline]
    fn is_fleeting(&self, shortcuts: &Shortcuts, state: &[u32], is_instant: bool) -> bool {
        is_instant || shortcuts.hasty_process(&self.setting.system.program.packing, state).is_some()
    }

    fn go_through(&mut self, shortcuts: &Shortcuts, visit: Visit<W>) -> Result<bool, Halt> {
        let budget = BUDGET.0 + BUDGET.1 * self.setting.system.program.processes();
        self.passed.clear();
        self.pending.clear();
        self.pending.push(0);
        while let Some(node) = self.pending.pop() {
            let Node { state, zone, is_instant, .. } = &self.nodes.list[node];
            if self.is_fleeting(shortcuts, state, *is_instant) {
                let own = hash(state);
                self.samples
                    .extend((own >> 32).is_multiple_of(SAMPLING).then(|| own ^ FxBuildHasher.hash_one(zone)));
                let is_twin = |other: &Node<W>| other.state == *state && other.zone == *zone;
                match self
                    .passed
                    .iter()
                    .find(|(hash, other)| *hash == own && is_twin(&self.nodes.list[*other]))
                    .copied()
                {
                    Some((_, twin)) if self.nodes.path(node).all(|before| before != twin) => continue,
                    None if self.passed.len() < budget && self.pass(node, shortcuts)? => {
                        self.passed.push((own, node));
                        continue;
                    }
                    _ => {}
                }
            }
            let Node { state, zone, .. } = &self.nodes.list[node];
            self.last = Some(node);
            if stop(&mut self.sorter, Stop { state, zone: Form::Matrix(zone) }, visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts the successors of a node in its place, if that is allowed.
    fn pass(&mut self, node: usize, shortcuts: &Shortcuts) -> Result<bool, Halt> {
        let (Node { state, zone, .. }, explorer) = (&self.nodes.list[node], &mut self.explorer);
        let questions = &self.setting.system.program.questions;
        explorer.open(state, questions.iter().any(Question::needs_timing))?;
        self.met_stopwatch |= !explorer.machine.profile.stopped.is_empty();
        explorer.add_copy(zone)?;
        explorer.find_candidates()?;
        let Some(right) = shortcuts.choose(explorer, &mut self.choice)? else { return Ok(false) };
        for goal in questions.iter().flat_map(|question| &question.goal) {
            if explorer.throughout(goal, 0)? != Some(false) {
                return Ok(false);
            }
        }
        let (first, mut faults) = (self.nodes.len, false);
        explorer.successors_by(self.choice.candidates.iter().copied(), &mut self.arrival, &mut |step| {
            match step.state {
                Some(state) => self.nodes.push(state, step.zone, Some(node), step.is_instant),
                None => faults = true,
            }
            Ok(())
        })?;
        if !faults {
            self.pending.extend((first..self.nodes.len).rev());
            self.count(right);
        }
        Ok(!faults)
    }

    fn count(&mut self, right: Reduction) {
        SHORTCUTS.iter().zip(&mut self.passes).for_each(|(each, count)| *count += u64::from(*each == right));
    }
}

#[inline]
fn stop<W: Word>(sorter: &mut Option<Sorter<W>>, unsorted: Stop<W>, visit: Visit<W>) -> Result<bool, Halt> {
    match sorter.as_mut().and_then(|sorter| sorter.sort(unsorted.state, unsorted.zone)) {
        Some((state, zone)) => visit(Stop { state, zone: Form::Matrix(zone) }),
        None => visit(unsorted),
    }
}
