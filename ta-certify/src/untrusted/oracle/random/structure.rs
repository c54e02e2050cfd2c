//! Processes, interactions and priorities.
//!
//! The edges of each process include a ring through its locations, and mostly reset the clock that
//! their target bounds. That keeps most networks alive.

use ta_model::Comparison::{AtLeast, AtMost, Greater, Less};
use ta_model::{
    BinaryOp, Conjunct, Domain, Edge, Expr, Guard, Interaction, InteractionId, Location, LocationId,
    LocationKind, Place, Port, PortId, PortUse, PriorityRule, Process, Quorum, Space, Statement, Urgency,
};

use super::Generator;
use super::clocks::ANY_WAY;
use super::data::{BIT, SMALL};

/// An edge that is yet to be filled in.
struct Sketch {
    process: usize,
    source: usize,
    target: usize,
    port: Option<PortId>,
}

impl Generator {
    pub(super) fn add_processes(&mut self) {
        let mut sketches = Vec::new();
        for (process, size) in self.sizes.clone().into_iter().enumerate() {
            sketches.extend((0..size).map(|source| Sketch {
                process,
                source,
                target: (source + 1) % size,
                port: None,
            }));
            for _ in 0..self.below(3) {
                sketches.push(self.sketch(process, None));
            }
        }
        self.add_interactions(&mut sketches);
        let has_ranks = self.uses("priorities", 100) && self.add_priorities(&mut sketches);
        for index in 0..self.sizes.len() {
            let mut process = self.process(index, &sketches);
            if has_ranks {
                process.rank = self.random.i32(0..=1);
                self.used.extend((process.rank > 0).then_some("ranks"));
            }
            self.builder.add_process(process);
        }
        self.process = None;
    }

    fn sketch(&mut self, process: usize, port: Option<PortId>) -> Sketch {
        let size = self.sizes[process];
        Sketch { process, source: self.below(size), target: self.below(size), port }
    }

    /// Has a process offer a port, on one of its edges or on a new one.
    fn offer(&mut self, sketches: &mut Vec<Sketch>, process: usize, port: PortId) {
        let mut free =
            sketches.iter_mut().filter(|sketch| sketch.process == process && sketch.port.is_none());
        match free.nth(self.below(8)) {
            Some(sketch) => sketch.port = Some(port),
            None => sketches.push(self.sketch(process, Some(port))),
        }
    }

    fn add_interactions(&mut self, sketches: &mut Vec<Sketch>) {
        let count = self.sizes.len();
        for (feature, name, quorum) in
            [("binary", "go", Quorum::One), ("broadcast", "all", Quorum::EveryAble)]
        {
            if count == 1 || !self.uses(feature, 100) {
                continue;
            }
            let indices = if self.uses("channel array", 80) { vec![BIT] } else { vec![] };
            let channel = self.builder.add_channel(name, &indices, quorum);
            self.builder.interaction_mut(channel.interaction()).urgency = self.urgency(40);
            let sender = self.below(count);
            for process in 0..count {
                let (sends, receives) = if process == sender { (100, 15) } else { (15, 100) };
                for (port, percent) in [
                    (channel.send(), sends),
                    (channel.receive(), receives),
                    (channel.receive(), receives / 2),
                ] {
                    if self.chance(percent) {
                        self.offer(sketches, process, port.port);
                    }
                }
            }
        }
        if self.uses("multi-party", 100) {
            self.add_connectors(sketches);
        }
    }

    /// Gives each process a port, and joins those ports in one or two ways.
    fn add_connectors(&mut self, sketches: &mut Vec<Sketch>) {
        let mut ports = Vec::new();
        for process in 0..self.sizes.len() {
            let is_shared = process > 0 && self.chance(20);
            let port =
                if is_shared { ports[0] } else { self.builder.add_port(Port::new(format!("p{process}"))) };
            (0..=self.below(2)).for_each(|_| self.offer(sketches, process, port));
            ports.push(port);
        }
        for index in 0..=self.below(2) {
            ports.rotate_left(self.below(self.sizes.len()));
            let mut interaction = Interaction::new(format!("join{index}"));
            for port in &ports[..(ports.len() - index).max(1)] {
                interaction =
                    interaction.with_party(*port, self.pick(&[Quorum::One, Quorum::One, Quorum::EveryAble]));
            }
            (interaction.guard, interaction.transfer) = (self.guard(), self.update(None));
            (interaction.urgency, interaction.locals) = (self.urgency(40), self.take_locals());
            self.builder.add_interaction(interaction);
        }
    }

    /// Tells whether the processes may have ranks too.
    fn add_priorities(&mut self, sketches: &mut Vec<Sketch>) -> bool {
        while self.builder.draft().interactions().len() < 2 || self.chance(25) {
            let name = format!("solo{}", self.builder.draft().interactions().len());
            let (port, process) = (self.builder.add_port(Port::new(&name)), self.below(self.sizes.len()));
            self.builder.add_interaction(Interaction::new(name).with_party(port, Quorum::One));
            (0..=self.below(2)).for_each(|_| self.offer(sketches, process, port));
        }
        let mut ids: Vec<_> =
            (0..self.builder.draft().interactions().len()).map(InteractionId::new).collect();
        if self.chance(35) {
            let turn = self.below(ids.len());
            ids.rotate_left(turn);
            self.add_rules(&ids);
            return false;
        }
        self.used.insert("levels");
        for id in ids {
            let (level, other_level) = (self.pick(&[-1, 0, 1, 1, 2]), self.random.i32(-1..=2));
            let network = self.builder.draft();
            let is_array = network[network[id].parties[0].port].size() > 1;
            let interaction = self.builder.interaction_mut(id);
            interaction.level = level;
            interaction.element_levels.extend(is_array.then_some((1, other_level)));
        }
        self.chance(60)
    }

    fn add_rules(&mut self, ascending: &[InteractionId]) {
        self.used.insert("priority rules");
        let cycle = self.uses("faults", 50).then(|| [ascending[ascending.len() - 1], ascending[0]]);
        for pair in ascending.windows(2).chain(cycle.as_ref().map(|pair| &pair[..])) {
            let condition = if self.chance(50) { 1.into() } else { self.condition() };
            let mut rule = PriorityRule::new(pair[0], pair[1], condition);
            rule.locals = self.take_locals();
            self.builder.add_priority_rule(rule);
        }
    }

    fn urgency(&mut self, percent: u32) -> Urgency {
        if !self.uses("urgency", percent) {
            return Urgency::Lazy;
        }
        let (feature, urgency) = self.pick(&[("eager", Urgency::Eager), ("delayable", Urgency::Delayable)]);
        self.used.insert(feature);
        urgency
    }

    fn process(&mut self, index: usize, sketches: &[Sketch]) -> Process {
        self.process = Some(index);
        let mut process = Process::new(format!("P{index}"));
        process.locations = (0..self.sizes[index]).map(|location| self.location(location)).collect();
        if self.sizes[index] > 1 && self.uses("initial locations", 70) {
            process.initial.push(LocationId::new(1));
        }
        for sketch in sketches.iter().filter(|sketch| sketch.process == index) {
            process.add_edge(self.edge(sketch, bounded_clock(&process.locations[sketch.target])));
        }
        process
    }

    fn location(&mut self, index: usize) -> Location {
        let mut location = Location::new(["A", "B", "C", "D"][index]);
        // What may be false from the start is rare in the first location.
        let risk = if index == 0 { 3 } else { 35 };
        if self.uses("committed location", risk + 10) {
            location.kind = LocationKind::Committed;
        } else if self.uses("urgent location", risk + 10) {
            location.kind = LocationKind::Urgent;
        }
        let constraints = [
            self.chance(50).then(|| self.simple_constraint(&[AtMost, AtMost, AtMost, Less])),
            self.uses("lower-bound invariant", risk).then(|| self.simple_constraint(&[AtLeast, Greater])),
            Some(self.diagonal(risk / 2)),
        ];
        let mut parts: Vec<_> =
            constraints.into_iter().flatten().flatten().map(|each| self.conjunct(each)).collect();
        if self.uses("data invariant", risk) {
            parts.insert(self.below(parts.len() + 1), self.condition().into());
        }
        if self.uses("faults", 4) {
            // The rate is never 0, so the clock is no stopwatch.
            let rate = Expr::binary(self.small(), BinaryOp::Max, 1);
            parts.extend(self.clock().map(|clock| Conjunct::Rate(clock, rate)));
        }
        (location.invariant.conjuncts, location.locals) = (parts, self.take_locals());
        location
    }

    fn edge(&mut self, sketch: &Sketch, bounded: Option<Place>) -> Edge {
        let mut edge = Edge::new(LocationId::new(sketch.source), LocationId::new(sketch.target));
        if self.uses("select", 35) {
            let domain = self.pick(&[BIT, SMALL, Domain::integers(1, 2)]);
            (self.selected, edge.selects) = (Some(self.local(domain)), 1);
        }
        edge.guard = self.guard();
        edge.port = sketch.port.map(|port| self.port_use(port));
        edge.update = self.update(bounded);
        (edge.urgency, edge.locals) = (self.urgency(25), self.take_locals());
        edge
    }

    fn port_use(&mut self, port: PortId) -> PortUse {
        let offer = PortUse::from(port);
        if self.builder.draft()[port].indices.is_empty() {
            offer
        } else if self.uses("faults", 25) {
            offer.at(self.small())
        } else if self.chance(60) {
            offer.at(self.bit())
        } else {
            offer.at(self.random.i32(0..=1))
        }
    }

    fn guard(&mut self) -> Guard {
        let constraints = [
            self.chance(50).then(|| self.simple_constraint(ANY_WAY)),
            self.chance(8).then(|| self.simple_constraint(&[Less, AtMost])),
            Some(self.diagonal(25)),
        ];
        let mut guard = Guard::default();
        guard.conjuncts.extend(constraints.into_iter().flatten().flatten().map(|each| self.conjunct(each)));
        if self.chance(18) {
            guard.conjuncts.insert(self.below(guard.conjuncts.len() + 1), self.condition().into());
        }
        guard
    }

    fn update(&mut self, bounded: Option<Place>) -> Vec<Statement> {
        let clocks = [bounded.filter(|_| self.chance(80)), self.chance(35).then(|| self.clock()).flatten()];
        let mut update: Vec<_> = clocks.into_iter().flatten().map(|clock| self.clock_update(clock)).collect();
        if self.chance(if self.selected.is_some() { 70 } else { 25 }) {
            update.insert(self.below(update.len() + 1), self.data_update().into());
        }
        update.extend(self.tally());
        update.extend(self.failure());
        update
    }
}

/// A clock that the invariant bounds from above, and that code elsewhere can name.
fn bounded_clock(location: &Location) -> Option<Place> {
    let mut bounded = None;
    location.invariant.walk(&mut |part| {
        if let Conjunct::Clock(constraint) = part
            && matches!(constraint.comparison, Less | AtMost)
        {
            bounded = bounded.take().or(Some(Place::new(Space::Clocks, constraint.left.offset)));
        }
    });
    bounded
}
