//! Local solving: equations are expanded forwards, and values propagate backwards.
//!
//! Each block is explored breadth first, which keeps diagnostics shallow. A use of a lower block is a
//! *question*, and the question of the lowest rank is always served first. So when a block runs out of
//! work, all that it asked of others is answered, and its open variables take the value of its sign.
//!
//! An `and` in a least block is false as long as one operand is not true, so it *watches* one operand
//! and turns to the next only when that one gives way; likewise an `or` in a greatest block. The other
//! operands may never be explored. Each equation is expanded once and each operand is looked at once.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::BuildHasher;
use std::mem;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::waiters::{WaitList, Waiters};
use crate::{Block, Error, Operator, System};

/// Ends a run of watched operands. No variable has this number.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Idle,
    Queued,
    /// Waits for all operands at once. `Node::link` counts those that are undecided.
    Counting,
    /// Waits for one operand. `Node::link` is its place in `Solver::watched`.
    Watching,
    /// If one operand settles the value, `Node::link` is that operand.
    Decided(bool),
}

#[derive(Clone, Copy)]
struct Node {
    status: Status,
    operator: Operator,
    /// Whether a variable of another block has waited for it.
    is_asked: bool,
    link: u32,
    waiters: WaitList,
}

impl Node {
    fn value(self) -> Option<bool> {
        if let Status::Decided(value) = self.status { Some(value) } else { None }
    }

    fn is_expanded(self) -> bool {
        !matches!(self.status, Status::Idle | Status::Queued)
    }
}

/// The unfinished work of one block. It is kept when the block's questions are answered.
#[derive(Default)]
struct Agenda {
    queue: VecDeque<u32>,
    /// Expanded since the block last ran out of work.
    open: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    rank: u32,
    variable: u32,
    asker: u32,
}

/// Solves a [`System`] in time linear in the part that it explores, without recursion.
///
/// It keeps what it has found, so many questions together cost no more than one about everything.
pub struct Solver<S: System> {
    system: S,
    /// Side by side, since a lookup reads both and large systems are bound by cache misses.
    entries: Vec<(S::Variable, Node)>,
    numbers: HashTable<u32>,
    waiters: Waiters<u32>,
    watched: Vec<u32>,
    agendas: FxHashMap<u32, Agenda>,
    questions: BinaryHeap<Reverse<Question>>,
    /// Decided, but their waiters do not know it yet.
    news: VecDeque<u32>,
    operands: Vec<S::Variable>,
}

impl<S: System> Solver<S> {
    /// A solver that knows nothing yet.
    pub fn new(system: S) -> Self {
        Self {
            system,
            entries: Vec::new(),
            numbers: HashTable::new(),
            waiters: Waiters::default(),
            watched: Vec::new(),
            agendas: FxHashMap::default(),
            questions: BinaryHeap::new(),
            news: VecDeque::new(),
            operands: Vec::new(),
        }
    }

    /// The system being solved.
    pub fn system(&self) -> &S {
        &self.system
    }

    /// The system being solved. Its equations must stay as they are.
    pub fn system_mut(&mut self) -> &mut S {
        &mut self.system
    }

    /// How many variables have been met.
    pub fn variable_count(&self) -> usize {
        self.entries.len()
    }

    /// The value of a variable. After an error, another call takes up the work where it stopped.
    pub fn solve(&mut self, variable: &S::Variable) -> Result<bool, Error<S::Error>> {
        self.solve_until(variable, || false)
    }

    /// Like [`solve`](Self::solve), but fails with [`Error::Cancelled`] once `must_stop` gives true. That
    /// is asked before each equation, so it should be cheap.
    pub fn solve_until(
        &mut self,
        variable: &S::Variable,
        must_stop: impl Fn() -> bool,
    ) -> Result<bool, Error<S::Error>> {
        self.make_room(1)?;
        let root = self.number(variable.clone());
        if self.node(root).value().is_none() {
            let rank = self.block(root).rank;
            self.questions.push(Reverse(Question { rank, variable: root, asker: root }));
        }
        loop {
            if let Some(value) = self.node(root).value() {
                return Ok(value);
            }
            if must_stop() {
                return Err(Error::Cancelled);
            }
            self.serve_lowest_question()?;
            self.propagate();
        }
    }

    /// The operand that settled a solved variable alone, if one did.
    pub(crate) fn cause_of_solved(&mut self, variable: &S::Variable) -> Option<S::Variable> {
        let number = self.number(variable.clone());
        let node = self.node(number);
        (node.value() == Some(node.operator.decisive())).then(|| self.entries[node.link as usize].0.clone())
    }

    fn serve_lowest_question(&mut self) -> Result<(), Error<S::Error>> {
        let Reverse(Question { rank, variable, asker }) = *self.questions.peek().expect("the root is open");
        if self.node(variable).value().is_some() || self.node(asker).value().is_some() {
            self.questions.pop();
        } else if !self.node(variable).is_expanded() {
            self.expand(variable)?;
        } else if let Some(next) = self.agenda(rank).queue.pop_front() {
            if !self.node(next).is_expanded() && self.is_still_wanted(next) {
                self.expand(next).inspect_err(|_| self.agenda(rank).queue.push_front(next))?;
            }
        } else {
            self.close(self.block(variable));
        }
        Ok(())
    }

    /// A queued variable whose waiters were all decided in the meantime becomes idle again.
    fn is_still_wanted(&mut self, variable: u32) -> bool {
        while let Some(waiter) = self.waiters.first(self.node(variable).waiters) {
            if self.node(waiter).value().is_none() {
                return true;
            }
            self.waiters.pop(&mut self.entries[variable as usize].1.waiters);
        }
        self.node_mut(variable).status = Status::Idle;
        false
    }

    fn expand(&mut self, variable: u32) -> Result<(), Error<S::Error>> {
        let mut operands = mem::take(&mut self.operands);
        let equation = self.system.equation(&self.entries[variable as usize].0, &mut operands);
        let (operator, block) = (equation.map_err(Error::System)?, self.block(variable));
        let mut used = operands.iter().map(|operand| self.system.block(operand));
        if used.any(|used| used != block && used.rank >= block.rank) {
            return Err(Error::BlockOrder);
        }
        self.make_room(operands.len())?;

        let start = self.watched.len();
        let cause = self.note_undecided(&mut operands, operator);
        self.operands = operands;
        self.node_mut(variable).operator = operator;
        let undecided = self.watched.len() - start;
        if let Some(cause) = cause {
            self.decide(variable, operator.decisive(), cause);
        } else if undecided == 0 {
            self.decide(variable, !operator.decisive(), END);
        } else if operator.decisive() == block.sign.default_value() {
            self.watched.push(END);
            self.agenda(block.rank).open.push(variable);
            self.watch_from(variable, start);
            return Ok(());
        } else {
            self.set(variable, Status::Counting, undecided as u32);
            self.agenda(block.rank).open.push(variable);
            (start..start + undecided).for_each(|place| self.wait(variable, self.watched[place]));
        }
        self.watched.truncate(start);
        Ok(())
    }

    /// Moves the undecided operands to `watched`, but stops at one that is known to be decisive.
    fn note_undecided(&mut self, operands: &mut Vec<S::Variable>, operator: Operator) -> Option<u32> {
        for operand in operands.drain(..) {
            let operand = self.number(operand);
            match self.node(operand).value() {
                Some(value) if value == operator.decisive() => return Some(operand),
                Some(_) => {}
                None => self.watched.push(operand),
            }
        }
        None
    }

    fn watch_from(&mut self, variable: u32, mut place: usize) {
        let decisive = self.node(variable).operator.decisive();
        while self.watched[place] != END {
            let operand = self.watched[place];
            match self.node(operand).value() {
                Some(value) if value == decisive => return self.decide(variable, value, operand),
                Some(_) => place += 1,
                None => {
                    self.set(variable, Status::Watching, place as u32);
                    return self.wait(variable, operand);
                }
            }
        }
        self.decide(variable, !decisive, END);
    }

    fn wait(&mut self, asker: u32, variable: u32) {
        self.waiters.push(&mut self.entries[variable as usize].1.waiters, asker);
        let rank = self.block(variable).rank;
        if rank != self.block(asker).rank {
            self.node_mut(variable).is_asked = true;
            self.questions.push(Reverse(Question { rank, variable, asker }));
        } else if self.node(variable).status == Status::Idle {
            self.node_mut(variable).status = Status::Queued;
            self.agenda(rank).queue.push_back(variable);
        }
    }

    fn propagate(&mut self) {
        while let Some(operand) = self.news.pop_front() {
            let value = self.node(operand).status == Status::Decided(true);
            while let Some(waiter) = self.waiters.pop(&mut self.entries[operand as usize].1.waiters) {
                let Node { status, operator, link, .. } = self.node(waiter);
                match status {
                    Status::Decided(_) => {}
                    Status::Watching => self.watch_from(waiter, link as usize),
                    _ if value == operator.decisive() || link == 1 => self.decide(waiter, value, operand),
                    _ => self.node_mut(waiter).link -= 1,
                }
            }
        }
    }

    /// The open variables of a block that has run out of work wait only for each other.
    fn close(&mut self, block: Block) {
        for variable in mem::take(&mut self.agenda(block.rank).open) {
            let cause = match self.node(variable) {
                Node { status: Status::Watching, link, .. } => self.watched[link as usize],
                Node { status: Status::Counting, .. } => END,
                _ => continue,
            };
            self.set(variable, Status::Decided(block.sign.default_value()), cause);
            // Waiters of the same block are being closed too, and need no news.
            self.news.extend(self.node(variable).is_asked.then_some(variable));
        }
    }

    fn decide(&mut self, variable: u32, value: bool, cause: u32) {
        self.set(variable, Status::Decided(value), cause);
        self.news.push_back(variable);
    }

    fn set(&mut self, variable: u32, status: Status, link: u32) {
        let node = self.node_mut(variable);
        (node.status, node.link) = (status, link);
    }

    fn number(&mut self, variable: S::Variable) -> u32 {
        let (hash, next) = (FxBuildHasher.hash_one(&variable), self.entries.len() as u32);
        if let Some(&known) = self.numbers.find(hash, |&number| self.entries[number as usize].0 == variable) {
            return known;
        }
        let hash_of = |&number: &u32| FxBuildHasher.hash_one(&self.entries[number as usize].0);
        if self.numbers.len() == self.numbers.capacity() {
            // Growing in place would hold both tables, and read the variables in random order.
            self.numbers = HashTable::new();
            self.numbers.reserve(2 * next as usize, hash_of);
            (0..next).for_each(|number| _ = self.numbers.insert_unique(hash_of(&number), number, hash_of));
        }
        self.numbers.insert_unique(hash, next, hash_of);
        let (status, operator) = (Status::Idle, Operator::Or);
        self.entries.push((
            variable,
            Node { status, operator, is_asked: false, link: END, waiters: WaitList::EMPTY },
        ));
        next
    }

    fn make_room(&self, operands: usize) -> Result<(), Error<S::Error>> {
        let used = self.entries.len().max(self.watched.len()).max(self.waiters.cell_count());
        if used + operands + 1 < END as usize { Ok(()) } else { Err(Error::TooLarge) }
    }

    fn block(&self, variable: u32) -> Block {
        self.system.block(&self.entries[variable as usize].0)
    }

    fn agenda(&mut self, rank: u32) -> &mut Agenda {
        self.agendas.entry(rank).or_default()
    }

    fn node(&self, variable: u32) -> Node {
        self.entries[variable as usize].1
    }

    fn node_mut(&mut self, variable: u32) -> &mut Node {
        &mut self.entries[variable as usize].1
    }
}
