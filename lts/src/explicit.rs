//! Transition systems that are held in memory.

use std::hash::{Hash, Hasher};
use std::ops::{Index, Range};

use crate::error::narrow;
use crate::{Error, IndexSet, Label, Labels, TransitionSystem};

/// A list for each state, all in one array.
#[derive(Clone, Debug)]
pub(crate) struct Rows<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Rows<T> {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Sorts items into `count` rows by counting. They keep their order within a row.
    pub(crate) fn gather(count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        entries.clone().for_each(|(row, _)| starts[row as usize + 2] += 1);
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let filler = entries.clone().next();
        let mut items = filler.map_or(Vec::new(), |(_, any)| vec![any; starts[count + 1] as usize]);
        entries.for_each(|(row, item)| {
            let next = &mut starts[row as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// The caller keeps the number of items within 32 bits.
    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.starts.push(self.items.len() as u32);
    }

    pub(crate) fn clear(&mut self) {
        self.starts.truncate(1);
        self.items.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn numbers(&self) -> Range<u32> {
        0..self.len() as u32
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        self.numbers().flat_map(|row| self[row].iter().map(move |&item| (row, item)))
    }
}

impl<T> Index<u32> for Rows<T> {
    type Output = [T];

    fn index(&self, row: u32) -> &[T] {
        &self.items[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize]
    }
}

/// How many states ask their questions of a distributed solver together.
pub(crate) const BATCH: usize = 1 << 14;

/// The label and target of a transition.
pub(crate) type Step = (Label, u32);

/// A transition system with numbered states. A reference to it is a [`TransitionSystem`].
#[derive(Clone, Debug)]
pub struct Lts {
    pub(crate) initial: u32,
    pub(crate) steps: Rows<Step>,
    pub(crate) labels: Labels,
    /// States that a file counts but never mentions. They take no memory.
    pub(crate) unmentioned: u64,
}

impl Lts {
    /// The reachable part of a system, numbered breadth first from 0.
    pub fn explore<S: TransitionSystem>(mut system: S) -> Result<Self, Error> {
        let (steps, _) = breadth_first(system.initial()?, |state| system.steps(state))?;
        Ok(Self::new(steps, system.labels().clone()))
    }

    pub(crate) fn new(steps: Rows<Step>, labels: Labels) -> Self {
        Self { initial: 0, steps, labels, unmentioned: 0 }
    }

    /// The number of states, unreachable ones included.
    pub fn state_count(&self) -> u64 {
        self.steps.len() as u64 + self.unmentioned
    }

    /// The number of transitions, repeated ones included.
    pub fn transition_count(&self) -> u64 {
        self.steps.items().len() as u64
    }

    /// Each transition's source, label and target, in the order of the sources.
    pub fn transitions(&self) -> impl Iterator<Item = (u32, &str, u32)> {
        self.steps.entries().map(|(source, (label, target))| (source, &self.labels[label], target))
    }
}

/// The graph that is reachable from `initial`, and the state behind each of its numbers.
pub(crate) fn breadth_first<T: Eq + Hash>(
    initial: T,
    mut steps_of: impl FnMut(&T) -> Result<Vec<(Label, T)>, Error>,
) -> Result<(Rows<Step>, IndexSet<T>), Error> {
    in_batches(initial, 1, |states| states.iter().map(|state| steps_of(state)).collect())
}

/// [`breadth_first`], where the steps of up to `batch` states are asked for at once.
pub(crate) fn in_batches<T: Eq + Hash>(
    initial: T,
    batch: usize,
    mut steps_of: impl FnMut(&[&T]) -> Result<Vec<Vec<(Label, T)>>, Error>,
) -> Result<(Rows<Step>, IndexSet<T>), Error> {
    let (mut rows, mut states) = (Rows::new(), IndexSet::from_iter([initial]));
    while rows.len() < states.len() {
        for steps in steps_of(&states[rows.len()..].iter().take(batch).collect::<Vec<_>>())? {
            narrow(rows.items().len() + steps.len())?;
            rows.push(steps.into_iter().map(|(label, target)| (label, states.insert_full(target).0 as u32)));
        }
    }
    Ok((rows, states))
}

/// Two systems that were read or built alike hash alike.
impl Hash for Lts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.initial, &self.steps.starts, &self.steps.items).hash(state);
        self.labels.visible().for_each(|label| self.labels[label].hash(state));
    }
}

impl TransitionSystem for &Lts {
    type State = u32;

    fn initial(&mut self) -> Result<u32, Error> {
        Ok(self.initial)
    }

    fn steps(&mut self, state: &u32) -> Result<Vec<Step>, Error> {
        Ok(self.steps[*state].to_vec())
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    /// States are mostly numbered as they were explored, so a chain has consecutive numbers. Runs are
    /// short enough for a wide frontier to reach every process.
    fn neighbourhood(&self, state: &u32) -> Option<u16> {
        const LONGEST_RUN: u32 = 64;
        const FEWEST_RUNS: u32 = 256;
        Some((state / (self.steps.len() as u32 / FEWEST_RUNS).clamp(1, LONGEST_RUN)) as u16)
    }
}
