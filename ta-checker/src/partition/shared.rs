//! The search as a whole, which looks the same from every process.

use std::collections::VecDeque;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ta_dbm::Word;

use super::Peers;
use super::expander::Sight;
use super::part::{Origin, Part};
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::search::{Setting, Watch};
use crate::store::Link;
use crate::witness::Leg;
use crate::{Doubt, Stats};

/// What a process tells the others in a pause.
#[derive(Serialize, Deserialize)]
struct News {
    stop: Option<Stop>,
    sights: Vec<(Sight, Origin)>,
    stored: u64,
    explored: u64,
    waiting: u64,
    bytes: usize,
}

/// A [`Halt`] for the other processes. The greatest counts, so one that gives up outweighs a restart.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Stop {
    Overflow,
    MetaRead(usize),
    GaveUp(String),
}

pub(super) struct Shared<'a, W: Word> {
    peers: &'a mut dyn Peers,
    pub(super) part: Part<'a, W>,
    memory_limit: usize,
    sights: VecDeque<(Sight, Origin)>,
    is_exhausted: bool,
}

impl<'a, W: Word> Shared<'a, W> {
    pub(super) fn new(setting: Setting<'a, W>, peers: &'a mut dyn Peers) -> Self {
        Self {
            part: Part::new(setting, peers.rank() as u16, peers.count()),
            peers,
            memory_limit: setting.options.memory_limit.unwrap_or(usize::MAX),
            sights: VecDeque::new(),
            is_exhausted: false,
        }
    }

    /// The next thing that some process has seen, or `None` once everything has been explored.
    pub(super) fn next_sight(
        &mut self,
        watches: &[Watch],
        monitor: &mut Monitor,
    ) -> Result<Option<(Sight, Origin)>, Halt> {
        while self.sights.is_empty() && !self.is_exhausted {
            self.part.resume(watches);
            self.peers.settle(&mut self.part).map_err(lost)?;
            self.pool_news(monitor)?;
        }
        Ok(self.sights.pop_front())
    }

    /// The way from an initial state through `origin`. Each process follows the links as far as they are its own.
    pub(super) fn legs(&mut self, mut origin: Origin) -> Result<Vec<Leg>, Halt> {
        let (own, mut origins) = (self.peers.rank(), vec![origin]);
        while origin.parent != Link::ROOT {
            let back = |origin: &Origin| {
                (usize::from(origin.rank) == own && origin.parent != Link::ROOT)
                    .then(|| self.part.origin(origin.parent))
            };
            let stretch: Vec<_> = std::iter::successors(back(&origin), back).collect();
            origins.extend(self.gather(&stretch)?.into_iter().flatten());
            origin = origins[origins.len() - 1];
        }
        let leg = |at: &Origin| if at.parent == Link::ROOT { Leg::Start(at.via) } else { Leg::Fire(at.via) };
        Ok(origins.iter().rev().map(leg).collect())
    }

    fn pool_news(&mut self, monitor: &mut Monitor) -> Result<(), Halt> {
        let Stats { stored, explored, waiting, bytes, .. } = self.part.stats();
        let is_full = (bytes > self.memory_limit).then_some(Halt::Doubt(Doubt::MemoryLimit));
        let halt = monitor.check().err().or(is_full).or(self.part.halt.take());
        let stop = halt.as_ref().map(|halt| self.stop(halt));
        let sights = std::mem::take(&mut self.part.sights);
        let (mut total, mut stops) = (Stats::default(), Vec::new());
        for news in self.gather(&News { stop, sights, stored, explored, waiting, bytes })? {
            total.stored += news.stored;
            total.explored += news.explored;
            total.waiting += news.waiting;
            total.bytes += news.bytes;
            self.sights.extend(news.sights);
            stops.extend(news.stop);
        }
        monitor.note(Reporter::Reachability, total);
        self.is_exhausted = total.waiting == 0;
        match (stops.into_iter().max(), halt) {
            (None, _) => Ok(()),
            (Some(Stop::Overflow), _) => Err(Halt::Overflow),
            (Some(Stop::MetaRead(cell)), _) => Err(Halt::MetaRead(cell)),
            (_, Some(own @ (Halt::Doubt(_) | Halt::Unsupported(_)))) => Err(own),
            (Some(Stop::GaveUp(reason)), _) => Err(lost(reason)),
        }
    }

    fn stop(&self, halt: &Halt) -> Stop {
        let rank = self.peers.rank();
        match halt {
            Halt::Overflow => Stop::Overflow,
            Halt::MetaRead(cell) => Stop::MetaRead(*cell),
            Halt::Doubt(doubt) => Stop::GaveUp(format!("in rank {rank}, {doubt}")),
            Halt::Astray | Halt::Crowded | Halt::Outgrown => {
                unreachable!("the reductions that these concern are off")
            }
            Halt::Unsupported(what) => Stop::GaveUp(format!("rank {rank} cannot check {what}")),
        }
    }

    fn gather<T: Serialize + DeserializeOwned>(&mut self, own: &T) -> Result<Vec<T>, Halt> {
        let garbled =
            |error: postcard::Error| lost(format!("the processes misunderstand each other: {error}"));
        let all = self.peers.gather(postcard::to_allocvec(own).map_err(garbled)?).map_err(lost)?;
        all.iter().map(|bytes| postcard::from_bytes(bytes).map_err(garbled)).collect()
    }
}

fn lost(reason: String) -> Halt {
    Halt::Doubt(Doubt::Peer(reason))
}
