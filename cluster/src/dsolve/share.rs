//! DSOLVE on one process: its variables are expanded forwards, and their values propagate backwards.
//!
//! `Expand` tells the owner of an operand who waits for it, and `Eval` brings back its value. As in the
//! sequential solver, a variable that a cycle could settle *watches* one operand at a time, and the
//! others *count* down all of theirs. So each operand costs at most two messages.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use ta_bes::{Error, Operator, WaitList, Waiters};

use super::keys::{Equation, Keys, Operand, Source};
use super::outbox::Outbox;
use crate::cluster::Task;
use crate::wire;

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    Expand {
        #[serde(borrow)]
        operand: Operand<'a>,
        asker: u32,
    },
    Eval {
        asker: u32,
        operand: u32,
        value: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Queued,
    /// `Node::link` counts the open operands. If one settles the value, it is then that operand's process and number.
    Counting,
    /// `Node::link` is the place of the watched operand in `Share::watched`.
    Watching,
}

#[derive(Clone, Copy)]
struct Node {
    link: u64,
    waiters: WaitList,
    method: Method,
    operator: Operator,
    value: Option<bool>,
    is_asked: bool,
}

#[derive(Clone, Copy)]
struct Waiter {
    node: u32,
    process: u16,
    is_question: bool,
}

/// The unfinished work of one block.
#[derive(Default)]
struct Agenda {
    queue: VecDeque<u32>,
    /// Expanded since the block was last closed.
    open: Vec<u32>,
    default_value: bool,
}

/// The one operand that gave a variable its value.
pub(super) enum Cause<'a> {
    Key(&'a [u8]),
    Node { process: usize, number: u32 },
}

/// Why a process expands no more.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trouble {
    /// The variable whose equation could not be given, if that is the cause.
    pub(super) key: Option<Vec<u8>>,
    pub(super) reason: String,
}

pub(super) struct Share {
    pub(super) keys: Keys,
    nodes: Vec<Node>,
    waiters: Waiters<Waiter>,
    /// For each watching variable, its operands as `Some` and then a `None`.
    watched: Vec<u8>,
    agendas: BTreeMap<u32, Agenda>,
    /// By block, the variables that are wanted from outside it.
    questions: BTreeMap<u32, Vec<u32>>,
    /// Decided, but their waiters do not know it yet.
    news: VecDeque<u32>,
    outbox: Outbox,
    pub(super) trouble: Option<Trouble>,
}

impl Share {
    pub(super) fn new(outbox: Outbox) -> Self {
        Self {
            keys: Keys::default(),
            nodes: Vec::new(),
            waiters: Waiters::default(),
            watched: Vec::new(),
            agendas: BTreeMap::new(),
            questions: BTreeMap::new(),
            news: VecDeque::new(),
            outbox,
            trouble: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn value(&self, number: u32) -> Option<bool> {
        self.nodes[number as usize].value
    }

    /// `None` if the value of this solved variable rests on all of its operands.
    pub(super) fn cause(&self, number: u32) -> Option<Cause<'_>> {
        let Node { link, method, operator, value, .. } = self.nodes[number as usize];
        (value == Some(operator.decisive())).then(|| match method {
            Method::Watching => Cause::Key(watched_at(&self.watched, link).0.expect("it is watched").key),
            _ => Cause::Node { process: (link >> 32) as usize, number: link as u32 },
        })
    }

    /// The number of a variable that this process owns, which is queued if it is new. `None` if numbers
    /// have run out. Then a dependency is lost, so the trouble stays and no block is closed any more.
    pub(super) fn want(&mut self, Operand { key, block, is_question }: Operand) -> Option<u32> {
        if self.nodes.len().max(self.waiters.cell_count()) >= u32::MAX as usize - 1 {
            self.trouble = Some(Trouble { key: None, reason: Error::<String>::TooLarge.to_string() });
            return None;
        }
        let number = self.keys.number(key);
        if number as usize == self.nodes.len() {
            let (waiters, method, operator) = (WaitList::EMPTY, Method::Queued, Operator::Or);
            self.nodes.push(Node { link: 0, waiters, method, operator, value: None, is_asked: false });
            self.agendas.entry(block).or_default().queue.push_back(number);
        }
        let node = &mut self.nodes[number as usize];
        if is_question && node.value.is_none() && !std::mem::replace(&mut node.is_asked, true) {
            self.questions.entry(block).or_default().push(number);
        }
        Some(number)
    }

    /// The lowest block in which a variable of this process is wanted from outside, and still open.
    pub(super) fn lowest_question(&mut self) -> Option<u32> {
        while let Some(mut lowest) = self.questions.first_entry() {
            while lowest.get_mut().pop_if(|asked| self.nodes[*asked as usize].value.is_some()).is_some() {}
            if !lowest.get().is_empty() {
                return Some(*lowest.key());
            }
            lowest.remove();
        }
        None
    }

    pub(super) fn has_queue(&self, block: u32) -> bool {
        self.agendas.get(&block).is_some_and(|agenda| !agenda.queue.is_empty())
    }

    /// Gives the open variables of a block the value of its sign. All processes must do so together, when
    /// none has a queue in it or a question below it, and no message is under way.
    pub(super) fn close(&mut self, block: u32) {
        let Agenda { open, default_value, .. } = self.agendas.remove(&block).unwrap_or_default();
        for number in open {
            let node = &mut self.nodes[number as usize];
            if node.value.is_none() {
                node.value = Some(default_value);
                // Waiters of the same block are being closed too, and need no message.
                self.announce(number, |waiter| waiter.is_question);
            }
        }
    }

    fn expand(&mut self, number: u32, Equation { operator, block, operands }: Equation) {
        let agenda = self.agendas.entry(block.rank).or_default();
        agenda.default_value = block.sign.default_value();
        agenda.open.push(number);
        let node = &mut self.nodes[number as usize];
        node.operator = operator;
        if operator.decisive() == agenda.default_value {
            (node.method, node.link) = (Method::Watching, self.watched.len() as u64);
            wire::each(operands).for_each(|operand: Operand| wire::put(&Some(operand), &mut self.watched));
            wire::put(&None::<Operand>, &mut self.watched);
            return self.watch(number);
        }
        node.method = Method::Counting;
        for operand in wire::each::<Operand>(operands) {
            node.link += 1;
            self.outbox.send_to_owner(operand.key, &Message::Expand { operand, asker: number });
        }
        if node.link == 0 {
            self.decide(number, !operator.decisive());
        }
    }

    fn watch(&mut self, asker: u32) {
        let node = self.nodes[asker as usize];
        match watched_at(&self.watched, node.link).0 {
            Some(operand) => self.outbox.send_to_owner(operand.key, &Message::Expand { operand, asker }),
            None => self.decide(asker, !node.operator.decisive()),
        }
    }

    fn register(&mut self, operand: Operand, waiter: Waiter) {
        let Some(number) = self.want(operand) else { return };
        let node = &mut self.nodes[number as usize];
        match node.value {
            Some(value) => self
                .outbox
                .send(waiter.process.into(), &Message::Eval { asker: waiter.node, operand: number, value }),
            None => self.waiters.push(&mut node.waiters, waiter),
        }
    }

    fn evaluate(&mut self, asker: u32, (process, operand): (usize, u32), value: bool) {
        let node = &mut self.nodes[asker as usize];
        let is_decisive = value == node.operator.decisive();
        match node.method {
            _ if node.value.is_some() => {}
            Method::Watching if is_decisive => self.decide(asker, value),
            Method::Watching => {
                node.link = watched_at(&self.watched, node.link).1;
                self.watch(asker);
            }
            _ if is_decisive || node.link == 1 => {
                node.link = (process as u64) << 32 | u64::from(operand);
                self.decide(asker, value);
            }
            _ => node.link -= 1,
        }
    }

    fn decide(&mut self, number: u32, value: bool) {
        self.nodes[number as usize].value = Some(value);
        self.news.push_back(number);
    }

    fn announce(&mut self, operand: u32, is_told: impl Fn(Waiter) -> bool) {
        let node = &mut self.nodes[operand as usize];
        let value = node.value == Some(true);
        while let Some(waiter) = self.waiters.pop(&mut node.waiters) {
            if is_told(waiter) {
                self.outbox
                    .send(waiter.process.into(), &Message::Eval { asker: waiter.node, operand, value });
            }
        }
    }
}

/// The operand at a place of `Share::watched`, and the place of the next.
fn watched_at(watched: &[u8], place: u64) -> (Option<Operand<'_>>, u64) {
    let mut rest = &watched[place as usize..];
    (wire::take(&mut rest), (watched.len() - rest.len()) as u64)
}

/// A phase in which values propagate everywhere, and up to `quota` variables of one block are expanded.
pub(super) struct Stint<'a> {
    pub(super) share: &'a mut Share,
    pub(super) source: &'a mut dyn Source,
    pub(super) block: u32,
    pub(super) quota: usize,
}

impl Stint<'_> {
    fn may_expand(&self) -> bool {
        self.quota > 0 && self.share.trouble.is_none() && self.share.has_queue(self.block)
    }

    fn expand_next(&mut self) {
        let share = &mut *self.share;
        let queue = &mut share.agendas.entry(self.block).or_default().queue;
        let (number, key) = (queue[0], share.keys.get(queue[0]));
        self.quota -= 1;
        match self.source.equation(key) {
            Ok(equation) => {
                queue.pop_front();
                share.expand(number, equation);
            }
            Err(reason) => share.trouble = Some(Trouble { key: Some(key.to_vec()), reason }),
        }
    }
}

impl Task for Stint<'_> {
    fn receive(&mut self, sender: usize, batch: &[u8]) {
        for message in wire::each(batch) {
            match message {
                Message::Expand { operand, asker } => {
                    let waiter =
                        Waiter { node: asker, process: sender as u16, is_question: operand.is_question };
                    self.share.register(operand, waiter);
                }
                Message::Eval { asker, operand, value } => {
                    self.share.evaluate(asker, (sender, operand), value)
                }
            }
        }
    }

    fn is_busy(&self) -> bool {
        !self.share.news.is_empty() || !self.share.outbox.is_empty() || self.may_expand()
    }

    /// Values go first, as they may make expansion needless. A chain within this process is followed in
    /// one turn, since turns keep pace with the other processes.
    fn work(&mut self, batches: &mut [Vec<u8>]) -> u64 {
        while !self.share.outbox.is_full() {
            match self.share.news.pop_front() {
                Some(decided) => self.share.announce(decided, |_| true),
                None if self.may_expand() => self.expand_next(),
                None => match self.share.outbox.take_own() {
                    Some((rank, batch)) => self.receive(rank, &batch),
                    None => break,
                },
            }
        }
        self.share.outbox.flush(batches)
    }
}
