//! The states that one process owns, and how they were reached.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use ta_dbm::Word;

use super::Partition;
use super::expander::{Expander, Sight};
use super::letter::{self, Reader};
use super::queue::Queue;
use crate::Stats;
use crate::halt::Halt;
use crate::search::{Setting, Watch};
use crate::store::{Link, Passed, Successor};
use crate::symbolic::Timetable;

/// One turn of work yields about this many bytes of zones, which stay in the cache until they are sent.
const TURN_BYTES: usize = 256 << 10;
const TURN_STATES: usize = 512;

/// All pause this often, to pool their figures and look at the limits.
const PAUSE_INTERVAL: Duration = Duration::from_millis(200);

/// A [`Link`] whose parent is a node of the process `rank`. Each process numbers its own nodes, so
/// 32 bits do not limit the whole search.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Origin {
    pub(super) rank: u16,
    pub(super) parent: u32,
    pub(super) via: u32,
}

impl Origin {
    fn new(rank: u16, Link { parent, via }: Link) -> Self {
        Self { rank, parent, via }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Running {
        since: Instant,
    },
    /// The others must be told.
    Pausing,
    Paused,
}

pub(super) struct Part<'a, W: Word> {
    setting: Setting<'a, W>,
    expander: Expander<'a, W>,
    reader: Reader<W>,
    holdings: Holdings<'a, W>,
    watches: Vec<Watch>,
    mode: Mode,
    explored: u64,
    /// How many successors this turn has for other processes.
    sent: u64,
    /// What has been seen since the last pause, and how its state was reached.
    pub(super) sights: Vec<(Sight, Origin)>,
    pub(super) halt: Option<Halt>,
    pub(super) has_initial_state: bool,
}

struct Holdings<'a, W: Word> {
    rank: u16,
    peers: usize,
    store: Passed<W>,
    /// Gives the ceilings of a state, if simulation may cover.
    timetable: Option<Timetable<'a, W>>,
    /// By node, the process that has its parent.
    senders: Vec<u16>,
    queue: Queue,
}

impl<W: Word> Holdings<'_, W> {
    /// The store's table goes by other bits of the hash.
    fn owner(&self, successor: &Successor<W>) -> usize {
        (usize::from((successor.hash >> 36) as u16) * self.peers) >> u16::BITS
    }

    fn insert(&mut self, sender: u16, successor: &Successor<W>) -> Result<(), Halt> {
        let timetable = self.timetable.as_mut();
        if let Some(added) = self.store.insert(successor, || timetable?.ceilings_of(successor.state))? {
            self.senders.push(sender);
            self.queue.push((added.state, added.node), added.is_universal || added.outdoes_explored);
        }
        Ok(())
    }

    /// First brings all their places into the cache, so that the misses overlap.
    fn insert_all(&mut self, sender: u16, letters: &Reader<W>) -> Result<(), Halt> {
        let states = &self.store.states;
        std::hint::black_box(
            letters.successors().fold(0, |all, letter| all | states.touch(states.glance(letter.hash))),
        );
        letters.successors().try_for_each(|successor| self.insert(sender, &successor))
    }

    fn origin(&self, node: u32) -> Origin {
        Origin::new(self.senders[node as usize], self.store.links[node as usize])
    }
}

impl<'a, W: Word> Part<'a, W> {
    /// Each process goes through the initial states, and keeps its own.
    pub(super) fn new(setting: Setting<'a, W>, rank: u16, peers: usize) -> Self {
        let words = setting.system.program.packing.len();
        let store = Passed::new(words, setting.kernels, false, setting.options.compact_zones);
        let timetable = setting.may_simulate.then(|| Timetable::new(setting.system));
        let mut holdings =
            Holdings { rank, peers, store, timetable, senders: Vec::new(), queue: Queue::default() };
        let (mut expander, mut faulty) = (Expander::new(setting), Vec::new());
        let started = expander.start(&mut faulty, &mut |successor| {
            if holdings.owner(successor) == usize::from(rank) {
                holdings.insert(rank, successor)
            } else {
                Ok(())
            }
        });
        faulty.retain(|_| rank == 0);
        Self {
            setting,
            expander,
            reader: Reader::new(words),
            holdings,
            watches: Vec::new(),
            mode: Mode::Paused,
            explored: 0,
            sent: 0,
            sights: faulty.into_iter().map(|link| (Sight::Fault(None), Origin::new(rank, link))).collect(),
            has_initial_state: matches!(started, Ok(true)),
            halt: started.err(),
        }
    }

    pub(super) fn resume(&mut self, watches: &[Watch]) {
        watches.clone_into(&mut self.watches);
        self.mode = Mode::Running { since: Instant::now() };
        self.pause_for_news();
    }

    /// How one of this process's nodes was reached.
    pub(super) fn origin(&self, node: u32) -> Origin {
        self.holdings.origin(node)
    }

    pub(super) fn stats(&self) -> Stats {
        let Holdings { store, senders, queue, .. } = &self.holdings;
        Stats {
            stored: store.stored,
            explored: self.explored,
            waiting: store.waiting,
            bytes: store.bytes() + size_of_val(senders.as_slice()) + queue.bytes(),
            ..Stats::default()
        }
    }

    fn pause_for_news(&mut self) {
        if let Mode::Running { since } = self.mode
            && (self.halt.is_some() || !self.sights.is_empty() || since.elapsed() >= PAUSE_INTERVAL)
        {
            self.mode = Mode::Pausing;
        }
    }

    fn take_turn(&mut self, batches: &mut [Vec<u8>]) -> Result<(), Halt> {
        let Self { expander, holdings, .. } = self;
        let (mut bytes, mut left) = (0, holdings.queue.stride().min(TURN_STATES));
        let share = TURN_BYTES / holdings.peers;
        batches.iter_mut().for_each(|batch| batch.reserve(share + share / 2));
        while left > 0
            && bytes < TURN_BYTES
            && expander.sights.is_empty()
            && let Some(ticket) = holdings.queue.pop()
        {
            let zones = expander.take(&mut holdings.store, ticket)?;
            if zones == 0 {
                continue;
            }
            (left, self.explored) = (left - 1, self.explored + zones as u64);
            expander.expand(&self.watches, &mut |successor| {
                bytes += size_of_val(successor.zone);
                // One state can have enough successors to outlast the time limit.
                if bytes > 2 * TURN_BYTES {
                    self.setting.options.may_go_on()?;
                }
                let owner = holdings.owner(successor);
                letter::write(successor, &mut batches[owner]);
                self.sent += u64::from(owner != usize::from(holdings.rank));
                Ok(())
            })?;
        }
        self.sights.extend(expander.sights.drain(..).map(|(sight, node)| (sight, holdings.origin(node))));
        holdings.store.collect_garbage();
        self.setting.options.may_go_on()
    }
}

impl<W: Word> Partition for Part<'_, W> {
    fn receive(&mut self, sender: usize, mut batch: &[u8]) {
        while !batch.is_empty() && self.halt.is_none() {
            if self.reader.read(&mut batch) {
                self.mode = Mode::Paused;
            }
            self.halt = self.holdings.insert_all(sender as u16, &self.reader).err();
        }
        self.pause_for_news();
    }

    fn is_busy(&self) -> bool {
        match self.mode {
            Mode::Running { .. } => !self.holdings.queue.is_empty(),
            mode => mode == Mode::Pausing,
        }
    }

    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        if let Mode::Running { .. } = self.mode {
            self.halt = self.take_turn(batches).err();
            self.pause_for_news();
        }
        if self.mode == Mode::Pausing {
            batches.iter_mut().for_each(letter::write_pause);
            self.mode = Mode::Paused;
        }
        std::mem::take(&mut self.sent)
    }
}
