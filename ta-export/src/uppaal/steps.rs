//! From interactions to edges and channels.
//!
//! An interaction that has the shape of a channel becomes one (`direct`). Any other is a broadcast
//! from an added process, `Connectors`, whose guard says that every required partner can join
//! (`rendezvous`). Either way the sender's guard also says that nothing of higher priority is
//! possible (`priority`).

mod channels;
mod direct;
mod link;
mod offer;
mod priority;
mod rendezvous;
mod timing;

use std::collections::BTreeMap;

use ta_model::{Diagnostic, Severity};

use self::channels::{Channel, Channels};
use self::link::Link;
use self::offer::Offer;
use super::code::Coder;
use super::condition::Condition;
use super::deadlines::Prover;
use super::document::{Node, Template, Transition};
use super::invariants::Invariants;
use super::refusal::{Refusable, Within};

pub(super) type Deadlines = BTreeMap<(usize, usize), Condition>;

#[derive(Default)]
pub(super) struct Steps {
    /// Those of each process.
    pub(super) transitions: Vec<Vec<Transition>>,
    pub(super) connectors: Option<Template>,
    /// What urgency adds to invariants, by process and location.
    pub(super) deadlines: Deadlines,
    pub(super) channels: Channels,
    pub(super) warnings: Vec<Diagnostic>,
}

struct Encoder<'e, 'a> {
    coder: &'e mut Coder<'a>,
    steps: Steps,
}

pub(super) fn encode(coder: &mut Coder, proves: Prover) -> Refusable<Steps> {
    let network = coder.network;
    let invariants = Invariants::new(network, coder.footprints);
    let offers = Offer::all(coder, &invariants, proves)?;
    let links = Link::all(coder, &invariants, &offers)?;
    let transitions = vec![Vec::new(); network.processes().len()];
    let mut encoder = Encoder { coder, steps: Steps { transitions, ..Steps::default() } };
    for (offer, deadline) in offers.iter().filter_map(|offer| Some((offer, offer.deadline.as_ref()?))) {
        let all = encoder.steps.deadlines.entry((offer.process, offer.edge.source.index())).or_default();
        *all = all.clone().and(deadline);
    }
    let blockers = encoder.blockers(&links)?;
    for (link, blockers) in links.iter().zip(&blockers) {
        encoder.link(link, blockers).within(link.span, || link.describe())?;
    }
    Ok(encoder.steps)
}

impl Encoder<'_, '_> {
    /// `blockers` are the conditions under which the link gives way.
    fn link(&mut self, link: &Link, blockers: &[Condition]) -> Refusable<()> {
        for part in link.independent_parts() {
            if !self.direct(&part, blockers)? {
                self.rendezvous(&part, blockers)?;
            }
        }
        Ok(())
    }

    fn warn_of_faults(&mut self, link: &Link) {
        let message = format!(
            "the export reads the guards of {} one after another, so one may fault where a later one is false",
            link.describe()
        );
        self.steps.warnings.push(Diagnostic::new(Severity::Warning, message));
    }

    fn channel(&mut self, wish: &str, channel: Channel) -> String {
        let name = self.coder.names.global(wish);
        self.steps.channels.add(name.clone(), channel);
        name
    }

    fn connectors(&mut self) -> &mut Template {
        self.steps.connectors.get_or_insert_with(|| {
            let name = self.coder.names.global("Connectors");
            let ready = Node { name: self.coder.names.local("Ready", |_| false), ..Node::default() };
            Template { name, nodes: vec![ready], initial: 0, transitions: Vec::new() }
        })
    }

    /// Lets no time pass while `guard` holds, without adding a step: urgency is judged by guards
    /// alone, and the target cannot be entered.
    fn stop_time(&mut self, name: &str, guard: &Condition) {
        let channel = Channel { is_broadcast: true, is_urgent: true, ..Channel::default() };
        let synchronisation = self.channel(&format!("{name}_waits"), channel) + "!";
        if self.connectors().nodes.len() == 1 {
            let name = self.coder.names.local("Never", |_| false);
            self.connectors().nodes.push(Node { name, invariant: "false".to_owned(), ..Node::default() });
        }
        let edge =
            Transition { target: 1, guard: guard.as_guard(), synchronisation, ..Transition::default() };
        self.connectors().transitions.push(edge);
    }
}
