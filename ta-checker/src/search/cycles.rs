//! Looks for a path that never ends, or cannot go on.
//!
//! This is Couvreur's search for a strongly connected component with the required marks, kept on
//! explicit stacks. A finished component leads to nothing of interest, and so neither does any zone
//! that one of its nodes covers (Laarman, Olesen, Dalsgaard, Larsen and van de Pol).

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ta_dbm::{Federation, Word};

use super::unfolding::Found;
use super::{Setting, Unfolding};
use crate::Stats;
use crate::halt::Halt;
use crate::monitor::{Monitor, Reporter};
use crate::program::{Question, Test};
use crate::witness::{Finish, Leg, Plan};

/// The edge is a tick.
const TICKS: u8 = 1;
/// The edge is a transition into a goal state.
const RECURS: u8 = 2;

#[derive(Clone, Copy)]
struct Edge {
    leg: Leg,
    node: u32,
    marks: u8,
}

/// A node whose component is not finished.
struct Live {
    node: u32,
    edges: Range<usize>,
}

/// A node on the path of the search.
struct Frame {
    /// Its position among the live nodes.
    live: usize,
    /// The position of the edge to follow next. The one before leads to the next frame.
    next: usize,
}

/// The first node of a component that is not finished.
struct Root {
    live: usize,
    /// The marks inside the component.
    marks: u8,
    /// The marks of the edge that led to it.
    entered_by: u8,
}

/// A search that remembers, from one start to the next, which nodes lead nowhere.
pub(crate) struct Cycles<'a, W: Word> {
    pub(crate) unfolding: Unfolding<'a, W>,
    /// If they are wanted, the finished nodes with the ranks that a proof gives them.
    pub(crate) ranks: Option<Vec<(u32, u64)>>,
    question: &'a Question,
    /// What a cycle must enter. Without it, paths that end count too.
    recurring: Option<&'a Test>,
    required: u8,
    /// For each node, its position among the live ones plus one, or else 0.
    positions: Vec<u32>,
    live: Vec<Live>,
    edges: Vec<Edge>,
    frames: Vec<Frame>,
    roots: Vec<Root>,
    explored: u64,
    pub(crate) has_initial_state: bool,
}

/// Collects the edges that an unfolding finds, and the way to a fault among them.
fn collect<'c>(edges: &'c mut Vec<Edge>, fault: &'c mut Option<Option<Leg>>) -> impl FnMut(Found) + 'c {
    |Found { leg, node, after, .. }| match node {
        Some(node) => {
            edges.push(Edge { leg, node, marks: if matches!(leg, Leg::Tick(_)) { TICKS } else { 0 } })
        }
        None => _ = fault.get_or_insert(after.then_some(leg)),
    }
}

impl<'a, W: Word> Cycles<'a, W> {
    /// With a `period` for ticks, only paths on which time diverges count.
    pub(crate) fn new(setting: Setting<'a, W>, question: &'a Question, period: Option<i64>) -> Self {
        let recurring = question.goal.as_ref().filter(|_| question.inside.is_none());
        Self {
            unfolding: Unfolding::new(setting, question.inside.as_ref(), period),
            ranks: None,
            question,
            recurring,
            required: period.map_or(0, |_| TICKS) | recurring.map_or(0, |_| RECURS),
            positions: Vec::new(),
            live: Vec::new(),
            edges: Vec::new(),
            frames: Vec::new(),
            roots: Vec::new(),
            explored: 0,
            has_initial_state: true,
        }
    }

    /// Searches from these valuations of a state, or else from the initial states. After it has found
    /// a path, the search must not be used again.
    pub(crate) fn search(
        &mut self,
        from: Option<(&[u32], &Federation<W>)>,
        monitor: &mut Monitor,
    ) -> Result<Option<Plan>, Halt> {
        let (mut starts, mut fault) = (Vec::new(), None);
        match from {
            Some((state, zones)) => {
                self.unfolding.branch_off(state, zones, &mut collect(&mut starts, &mut fault))?
            }
            None => self.has_initial_state = self.unfolding.start(&mut collect(&mut starts, &mut fault))?,
        }
        if let Some(leg) = fault {
            return Ok(Some(Plan { legs: Vec::from_iter(leg), finish: Finish::Fault }));
        }
        for start in starts {
            let found = self.descend(start, monitor);
            monitor.note(Reporter::Graph, self.stats());
            if let Some(plan) = found? {
                return Ok(Some(plan.after(vec![start.leg])));
            }
        }
        Ok(None)
    }

    fn descend(&mut self, start: Edge, monitor: &mut Monitor) -> Result<Option<Plan>, Halt> {
        let mut next = Some(start);
        loop {
            if let Some(edge) = next
                && let Some(plan) = self.follow(edge, monitor)?
            {
                let tree = self.frames.iter().map(|frame| self.edges[frame.next - 1].leg);
                return Ok(Some(plan.after(tree.collect())));
            }
            let Some(frame) = self.frames.last_mut() else { return Ok(None) };
            next = self.live[frame.live].edges.contains(&frame.next).then(|| self.edges[frame.next]);
            frame.next += 1;
            if next.is_none() {
                self.backtrack()?;
            }
        }
    }

    /// A plan that is returned begins after the edges of the frames.
    fn follow(&mut self, edge: Edge, monitor: &mut Monitor) -> Result<Option<Plan>, Halt> {
        let nodes = &self.unfolding.graph.table.nodes;
        self.positions.resize(nodes.len(), 0);
        if nodes[edge.node as usize].done {
            return Ok(None);
        }
        if let Some(position) = (self.positions[edge.node as usize] as usize).checked_sub(1) {
            return Ok(self.close_cycle(position, edge.marks));
        }
        let (first, mut fault) = (self.edges.len(), None);
        if !self.unfold(edge.node, &mut fault)? {
            return Ok(None);
        }
        self.explored += 1;
        if self.explored.is_multiple_of(16) {
            monitor.note(Reporter::Graph, self.stats());
            monitor.check()?;
        }
        if let Some(plan) = self.judge(first, fault)? {
            return Ok(Some(plan));
        }
        let live = self.live.len();
        self.positions[edge.node as usize] = live as u32 + 1;
        self.live.push(Live { node: edge.node, edges: first..self.edges.len() });
        self.frames.push(Frame { live, next: first });
        self.roots.push(Root { live, marks: 0, entered_by: edge.marks });
        Ok(None)
    }

    /// Pushes the edges of a node, unless one that is done covers it.
    fn unfold(&mut self, node: u32, fault: &mut Option<Option<Leg>>) -> Result<bool, Halt> {
        let (unfolding, visit) = (&mut self.unfolding, &mut collect(&mut self.edges, fault));
        match self.recurring {
            Some(_) => unfolding.unfold(node, visit),
            // Whether a path ends there is asked of the open node.
            None => Ok(unfolding.open(node)? && unfolding.successors(visit).map(|()| true)?),
        }
    }

    /// Marks the edges from `first` on, which have just been pushed. Returns a plan if a path ends or faults there.
    fn judge(&mut self, first: usize, mut fault: Option<Option<Leg>>) -> Result<Option<Plan>, Halt> {
        let Unfolding { source, graph, .. } = &mut self.unfolding;
        if let Some(Test::Data(entry)) = self.recurring {
            for edge in self.edges[first..].iter_mut().filter(|edge| edge.marks == 0) {
                let state = graph.table.states.state(graph.table.nodes[edge.node as usize].state);
                if !self.question.may_hold(&graph.target.machine.system.program.packing, state) {
                    continue;
                }
                graph.target.machine.unpack(state);
                match graph.target.machine.evaluate(*entry)? {
                    Some(value) => edge.marks = if value != 0 { RECURS } else { 0 },
                    None => _ = fault.get_or_insert(Some(edge.leg)),
                }
            }
        }
        let ends = |finish| Ok(Some(Plan { legs: Vec::new(), finish }));
        if let Some(leg) = fault {
            return Ok(Some(Plan { legs: Vec::from_iter(leg), finish: Finish::Fault }));
        } else if self.recurring.is_some() {
            return Ok(None);
        }
        let zone = source.zones()[0].clone();
        let may_idle = !source.machine.profile.frozen && source.machine.profile.deadlines().next().is_none();
        if may_idle && !source.endless(&zone, &source.barriers(graph.inside, &mut graph.target)?)?.is_empty()
        {
            return ends(Finish::EndlessDelay);
        }
        let may_be_stuck = self.required & TICKS == 0 && !source.is_surely_live(0)?;
        if may_be_stuck && !source.stuck(&zone)?.is_empty() { ends(Finish::Stuck) } else { Ok(None) }
    }

    /// Merges the components from the live node at `position` on, after an edge back to it.
    fn close_cycle(&mut self, position: usize, mut marks: u8) -> Option<Plan> {
        while let Some(root) = self.roots.pop_if(|root| root.live > position) {
            marks |= root.marks | root.entered_by;
        }
        let root = self.roots.last_mut()?;
        root.marks |= marks;
        let (first, complete) = (root.live, root.marks & self.required == self.required);
        complete.then(|| self.lasso(first))
    }

    /// A loop with the required marks through the live nodes from `first` on. Cuts the frames back to that node.
    fn lasso(&mut self, first: usize) -> Plan {
        let (mut legs, mut at, mut missing) = (Vec::new(), first, self.required);
        while missing != 0 || at != first || legs.is_empty() {
            let wanted =
                |edge: &Edge, to: usize| if missing == 0 { to == first } else { edge.marks & missing != 0 };
            for (edge, to) in self.shortest_way(first, at, wanted) {
                legs.push(edge.leg);
                (at, missing) = (to, missing & !edge.marks);
            }
        }
        self.frames.retain(|frame| frame.live < first);
        Plan { legs, finish: Finish::Loop(0) }
    }

    /// The edges, with their targets, from `start` up to the nearest wanted edge of the component.
    fn shortest_way(
        &self,
        first: usize,
        start: usize,
        wanted: impl Fn(&Edge, usize) -> bool,
    ) -> Vec<(Edge, usize)> {
        let (mut reached_by, mut pending) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(at) = pending.pop_front() {
            for edge in &self.edges[self.live[at].edges.clone()] {
                let position = self
                    .positions
                    .get(edge.node as usize)
                    .and_then(|position| (*position as usize).checked_sub(1));
                let Some(to) = position.filter(|to| *to >= first) else { continue };
                if wanted(edge, to) {
                    let (mut way, mut back) = (vec![(*edge, to)], at);
                    while back != start {
                        let (edge, before) = reached_by[&back];
                        way.push((edge, std::mem::replace(&mut back, before)));
                    }
                    way.reverse();
                    return way;
                }
                reached_by.entry(to).or_insert_with(|| {
                    pending.push_back(to);
                    (*edge, at)
                });
            }
        }
        unreachable!("a component is strongly connected and has the marks recorded for it")
    }

    fn backtrack(&mut self) -> Result<(), Halt> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        if let Some(root) = self.roots.pop_if(|root| root.live == frame.live) {
            if let Some(ranks) = &mut self.ranks {
                let rank = 2 * ranks.len() as u64 + u64::from(self.required & !root.marks & TICKS != 0);
                ranks.extend(self.live[frame.live..].iter().map(|live| (live.node, rank)));
            }
            self.edges.truncate(self.live[frame.live].edges.start);
            for Live { node, .. } in self.live.drain(frame.live..) {
                self.positions[node as usize] = 0;
                self.unfolding.graph.table.finish(node)?;
            }
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        let table = &self.unfolding.graph.table;
        let stacks = size_of_val(self.edges.as_slice())
            + self.live.len() * (size_of::<Live>() + size_of::<Frame>() + size_of::<Root>());
        let bytes = table.bytes() + size_of_val(self.positions.as_slice()) + stacks;
        Stats {
            stored: table.nodes.len() as u64,
            explored: self.explored,
            waiting: self.frames.len() as u64,
            bytes,
            ..Stats::default()
        }
    }
}
