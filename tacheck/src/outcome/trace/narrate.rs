//! Puts names to a replayed run.

use ta_certify::{Replay, Semantics};
use ta_model::{DomainKind, Ending, Expr, ExprKind, Layout, Network, Run, Space, Statement, Time};

use super::{Binding, End, Move, State, Step, StuckProcess, Trace, Value};

impl Trace {
    pub(crate) fn new(network: &Network, run: Run, replay: &Replay, non_zeno: bool) -> Self {
        let narrator = Narrator { network, semantics: Semantics::new(network) };
        let first = replay.states.iter().next().expect("a run has an initial state");
        let initial = narrator.state(Time::ZERO, &first);

        let mut steps = Vec::with_capacity(run.steps.len());
        let mut time = Time::ZERO;
        for (step, around) in run.steps.iter().zip(replay.states.around_steps()) {
            time = time + step.delay;
            let changes = around.map(|(before, after)| narrator.changes(step, &before, &after));
            let (variables, clocks) = changes.unwrap_or_default();
            let (connector, moves) = (narrator.connector(&step.transition), narrator.moves(&step.transition));
            steps.push(Step { delay: step.delay, time, connector, moves, variables, clocks });
        }
        let last = narrator.state(time + run.final_delay, &replay.last);
        Self { initial, steps, last, end: narrator.end(&run, replay, non_zeno), run, time_unit: None }
    }
}

pub(crate) struct Narrator<'a> {
    pub(crate) network: &'a Network,
    pub(crate) semantics: Semantics<'a>,
}

impl Narrator<'_> {
    fn state(&self, time: Time, state: &ta_certify::State) -> State {
        let places = self.network.processes().iter().zip(state.locations());
        State {
            time,
            locations: places
                .map(|(process, at)| (process.name.clone(), process[*at].name.clone()))
                .collect(),
            variables: cells(self.network.variables(), state.variables(), |_| true),
            clocks: self.clocks(&state.clocks(), |_| true),
        }
    }

    /// The variables and the clocks that a step sets.
    fn changes(
        &self,
        step: &ta_model::Step,
        before: &ta_certify::State,
        after: &ta_certify::State,
    ) -> (Vec<Binding>, Vec<Binding>) {
        let waited = self.semantics.delay(before, step.delay).expect("the delay has been replayed").clocks();
        let (clocks, variables) = (after.clocks(), after.variables());
        // A reset that finds its clock at 0 changes nothing, but readers look for it.
        let mut assigned = Vec::new();
        for statement in
            step.transition.moves.iter().flat_map(|own| &self.network[own.process][own.edge].update)
        {
            if let Statement::Expr(expr) = statement {
                collect_plain_assignments(expr, &mut assigned);
            }
        }
        (
            cells(self.network.variables(), variables, |cell| variables[cell] != before.variables()[cell]),
            self.clocks(&clocks, |clock| clocks[clock] != waited[clock] || assigned.contains(&clock)),
        )
    }

    pub(crate) fn connector(&self, transition: &ta_model::Transition) -> Option<String> {
        let interaction = &self.network[transition.interaction?];
        let repeats_port = interaction.name.contains(&self.network[interaction.parties[0].port].name);
        (!repeats_port).then(|| interaction.name.clone())
    }

    pub(crate) fn moves(&self, transition: &ta_model::Transition) -> Vec<Move> {
        let name = |own: &ta_model::Move| {
            let process = &self.network[own.process];
            let edge = &process[own.edge];
            let printer = self.network.printer().with_locals(&edge.locals);
            Move {
                process: process.name.clone(),
                source: process[edge.source].name.clone(),
                target: process[edge.target].name.clone(),
                port: edge.port.as_ref().map(|port| printer.port(port)),
                guard: (!edge.guard.conjuncts.is_empty()).then(|| printer.guard(&edge.guard)),
                selection: cells(&edge.locals, &own.selection, |_| true),
            }
        };
        transition.moves.iter().map(name).collect()
    }

    fn clocks(&self, values: &[Time], is_wanted: impl Fn(usize) -> bool) -> Vec<Binding> {
        let wanted = (0..values.len()).filter(|clock| is_wanted(*clock));
        wanted
            .map(|clock| Binding {
                name: self.network.clocks().cell_name(clock),
                value: Value::Time(values[clock]),
            })
            .collect()
    }

    fn end(&self, run: &Run, replay: &Replay, non_zeno: bool) -> End {
        match run.ending {
            Ending::Loop(start) => End::Loop {
                start,
                takes_time: !replay.loop_takes_no_time,
                may_converge: !non_zeno && !self.permits(&replay.last, &run.steps[start..]),
            },
            Ending::EndlessDelay => End::EndlessDelay,
            Ending::Stuck => End::Stuck(self.stuck(&replay.last)),
            Ending::Fault => {
                let culprit = replay.fault.as_ref().and_then(|fault| fault.transition.as_ref());
                End::Fault { moves: culprit.map(|transition| self.moves(transition)).unwrap_or_default() }
            }
            _ if replay.is_deadlock => End::Deadlock(self.stuck(&replay.last)),
            _ => End::Reached,
        }
    }

    fn permits(&self, from: &ta_certify::State, steps: &[ta_model::Step]) -> bool {
        let take = |state, step: &ta_model::Step| {
            self.semantics.take(&self.semantics.delay(&state, step.delay)?, &step.transition)
        };
        steps.iter().try_fold(from.clone(), take).is_ok()
    }

    fn stuck(&self, state: &ta_certify::State) -> Vec<StuckProcess> {
        let name = |stuck: ta_certify::Stuck| StuckProcess {
            process: self.network[stuck.process].name.clone(),
            location: self.network[stuck.process][stuck.location].name.clone(),
            edges: stuck.edges.iter().map(ToString::to_string).collect(),
            time_limit: stuck.time_limit.map(|limit| limit.to_string()),
        };
        ta_certify::explain_deadlock(self.network, state).into_iter().map(name).collect()
    }
}

/// Names the values of the first cells of a layout.
fn cells(layout: &Layout, values: &[i32], is_wanted: impl Fn(usize) -> bool) -> Vec<Binding> {
    let bind = |cell: usize| Binding {
        name: layout.cell_name(cell),
        value: match layout.domains()[cell].kind {
            DomainKind::Boolean => Value::Boolean(values[cell] != 0),
            _ => Value::Integer(values[cell]),
        },
    };
    (0..values.len()).filter(|cell| is_wanted(*cell)).map(bind).collect()
}

/// Collects the clocks that `expr` sets whatever the state.
fn collect_plain_assignments(expr: &Expr, clocks: &mut Vec<usize>) {
    match &expr.kind {
        ExprKind::Sequence(parts) => parts.iter().for_each(|part| collect_plain_assignments(part, clocks)),
        ExprKind::SetClock { clock, .. } if clock.space == Space::Clocks && clock.subscripts.is_empty() => {
            clocks.push(clock.offset);
        }
        _ => {}
    }
}
