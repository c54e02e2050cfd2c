//! A safety search behind one face, whether this process holds all of it or a partition.

use ta_dbm::Word;

use super::Peers;
use super::expander::Sight;
use super::part::Origin;
use super::shared::Shared;
use crate::halt::Halt;
use crate::monitor::Monitor;
use crate::search::{Reachability, Setting, Sighting, Watch};
use crate::store::Link;
use crate::witness::Leg;

pub(crate) struct Exploration<'a, W: Word> {
    /// By question. The caller may change them between events.
    pub(crate) watches: Vec<Watch>,
    pub(crate) has_initial_state: bool,
    search: Search<'a, W>,
}

enum Search<'a, W: Word> {
    Whole(Box<Reachability<'a, W>>),
    Shared(Box<Shared<'a, W>>),
}

pub(crate) struct Event<W: Word> {
    pub(crate) sighting: Sighting<W>,
    /// How the state was reached, and the process that has its parent.
    pub(crate) link: (Link, u16),
}

impl<'a, W: Word> Exploration<'a, W> {
    pub(crate) fn new(
        setting: Setting<'a, W>,
        peers: Option<&'a mut (dyn Peers + '_)>,
        watches: Vec<Watch>,
        shuns_crowds: bool,
    ) -> Result<Self, Halt> {
        let search = match peers {
            Some(peers) => Search::Shared(Box::new(Shared::new(setting, peers))),
            None => {
                let mut whole = Reachability::new(setting, setting.options.trace, watches.clone())?;
                whole.shuns_crowds = shuns_crowds;
                setting.options.abstraction.iter().for_each(|abstraction| whole.compare_by(abstraction));
                Search::Whole(Box::new(whole))
            }
        };
        let has_initial_state = match &search {
            Search::Whole(whole) => whole.has_initial_state,
            Search::Shared(shared) => shared.part.has_initial_state,
        };
        Ok(Self { watches, has_initial_state, search })
    }

    /// The next event, or `None` once everything has been explored.
    pub(crate) fn next_event(&mut self, monitor: &mut Monitor) -> Result<Option<Event<W>>, Halt> {
        Ok(match &mut self.search {
            Search::Whole(whole) => {
                whole.watches.clone_from(&self.watches);
                whole
                    .next_event(monitor)?
                    .map(|event| Event { sighting: event.sighting, link: (event.link, 0) })
            }
            Search::Shared(shared) => shared.next_sight(&self.watches, monitor)?.map(|(sight, origin)| {
                let sighting = match sight {
                    Sight::Goal(question) => Sighting::Goal(question, None),
                    Sight::Fault(question) => Sighting::Fault(question),
                };
                Event { sighting, link: (Link { parent: origin.parent, via: origin.via }, origin.rank) }
            }),
        })
    }

    /// Lets a search that is whole end with [`Halt::Outgrown`] after this many explored states.
    pub(crate) fn lose_patience_after(&mut self, states: u64) {
        if let Search::Whole(whole) = &mut self.search {
            whole.patience = states;
        }
    }

    /// Whether an abstraction has taken different states for one.
    pub(crate) fn has_merged(&self) -> bool {
        matches!(&self.search, Search::Whole(whole) if whole.has_merged())
    }

    /// The way from an initial state to an event.
    pub(crate) fn legs(&mut self, (link, rank): (Link, u16)) -> Result<Vec<Leg>, Halt> {
        match &mut self.search {
            Search::Whole(whole) => whole.legs(link),
            Search::Shared(shared) => shared.legs(Origin { rank, parent: link.parent, via: link.via }),
        }
    }
}
