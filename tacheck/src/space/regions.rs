//! The clock regions of Alur and Dill.
//!
//! A clock matters up to its *ceiling*, the greatest bound that it is compared with. Two states are in
//! one region if they agree on locations and variables, on the whole parts of the clocks that matter,
//! on which of those are whole, and on the order of their fractional parts.

use ta_certify::State;
use ta_model::{
    Conjunct, Diagnostic, Expr, ExprKind, Guard, Layout, LocationId, Network, Space, Span, Statement, Time,
};

pub(super) type Region = Box<[i32]>;

pub(super) struct Ceilings {
    ceilings: Vec<i32>,
    /// The cells that regions do not tell apart, with the value that stands for all.
    pub(super) ignored: Vec<(usize, i32)>,
}

impl Ceilings {
    /// Refuses the constructs under which these regions would not be a bisimulation.
    pub(super) fn of(network: &Network) -> Result<Self, Diagnostic> {
        let mut survey = Survey {
            network,
            constants: network.constants().initial_values(),
            ceilings: vec![-1; network.clocks().len()],
            obstacle: None,
        };
        network.functions().iter().for_each(|function| survey.code(&function.body));
        for interaction in network.interactions() {
            survey.guard(&interaction.guard, &interaction.locals);
            survey.code(&interaction.transfer);
        }
        for process in network.processes() {
            process.locations.iter().for_each(|location| survey.guard(&location.invariant, &location.locals));
            for edge in &process.edges {
                survey.guard(&edge.guard, &edge.locals);
                survey.code(&edge.update);
            }
        }
        survey.obstacle.map_or(Ok(Self { ceilings: survey.ceilings, ignored: Vec::new() }), |(span, what)| {
            Err(super::unsupported(network, span, what))
        })
    }

    /// Leaves out the sliceable variables. Nothing that happens may depend on them.
    pub(super) fn slice(&mut self, network: &Network) {
        let (variables, initial) = (network.variables().variables(), network.variables().initial_values());
        let cells = variables.filter(|(_, variable)| variable.sliceable).flat_map(|(cells, _)| cells);
        self.ignored = cells.map(|cell| (cell, initial[cell])).collect();
    }

    pub(super) fn region(&self, state: &State) -> Region {
        let readings = self.readings(state);
        let mut fractions: Vec<_> =
            readings.iter().flatten().map(|reading| reading.1).chain([Time::ZERO]).collect();
        fractions.sort_unstable();
        fractions.dedup();
        let rank = |fraction| fractions.partition_point(|&other| other < fraction) as i32;
        let clocks = readings
            .iter()
            .flat_map(|reading| reading.map_or([-1, -1], |(whole, fraction)| [whole, rank(fraction)]));
        let locations = state.locations().iter().map(|location| location.index() as i32);
        let mut region: Region = locations.chain(state.variables().iter().copied()).chain(clocks).collect();
        self.ignored.iter().for_each(|&(cell, value)| region[state.locations().len() + cell] = value);
        region
    }

    /// A state in a region.
    pub(super) fn member(&self, network: &Network, region: &[i32]) -> State {
        let (locations, rest) = region.split_at(network.processes().len());
        let (variables, clocks) = rest.split_at(network.variables().len());
        let (clocks, _) = clocks.as_chunks();
        let per_unit = clocks.iter().map(|&[_, rank]| i64::from(rank)).fold(0, i64::max) + 1;
        let ticks = |(&[whole, rank], &ceiling): (&[i32; 2], &i32)| match whole {
            -1 => (i64::from(ceiling) + 1) * per_unit,
            _ => i64::from(whole) * per_unit + i64::from(rank),
        };
        let ticks: Vec<_> = clocks.iter().zip(&self.ceilings).map(ticks).collect();
        let locations = locations.iter().map(|&location| LocationId::new(location as usize)).collect();
        State::from_ticks(locations, variables.to_vec(), &ticks, per_unit)
    }

    /// `None` if waiting never leaves the region.
    pub(super) fn delay_to_next_region(&self, state: &State) -> Option<Time> {
        let fractions: Vec<_> = self.readings(state).into_iter().flatten().map(|reading| reading.1).collect();
        let gap = Time::from(1) - *fractions.iter().max()?;
        if !fractions.contains(&Time::ZERO) {
            return Some(gap);
        }
        // The longest power of a half that fits keeps denominators small.
        (1..127).filter_map(|exponent| Time::fraction(1, 1 << exponent)).find(|&delay| delay < gap)
    }

    /// The whole and the fractional part of each clock that is not above its ceiling.
    fn readings(&self, state: &State) -> Vec<Option<(i32, Time)>> {
        let reading = |(value, &ceiling): (Time, &i32)| {
            let whole = (value.numerator() / value.denominator()) as i64;
            (value <= i64::from(ceiling).into()).then(|| (whole as i32, value - whole.into()))
        };
        state.clocks().into_iter().zip(&self.ceilings).map(reading).collect()
    }
}

struct Survey<'a> {
    network: &'a Network,
    constants: Vec<i32>,
    ceilings: Vec<i32>,
    obstacle: Option<(Span, &'static str)>,
}

impl Survey<'_> {
    fn guard(&mut self, guard: &Guard, locals: &Layout) {
        guard.walk(&mut |conjunct| match conjunct {
            Conjunct::Rate(_, rate) if rate.as_constant() != Some(1) => self.refuse(rate, "a stopwatch"),
            Conjunct::Clock(constraint) if constraint.right.is_some() => {
                self.refuse(&constraint.bound, "a clock difference")
            }
            Conjunct::Clock(constraint) => match self.greatest(&constraint.bound, locals) {
                Some(bound) => {
                    let ceilings = &mut self.ceilings[constraint.left.offset..=constraint.left.last_offset()];
                    ceilings.iter_mut().for_each(|ceiling| *ceiling = bound.max(*ceiling));
                }
                None => self.refuse(&constraint.bound, "a computed clock bound"),
            },
            _ => {}
        });
    }

    fn code(&mut self, statements: &[Statement]) {
        for statement in statements {
            statement.walk_exprs(&mut |expr| {
                if matches!(expr.kind, ExprKind::SetClock { from: Some(_), .. }) {
                    self.refuse(expr, "a clock copy");
                }
            });
        }
    }

    /// A value that a literal or a cell never exceeds.
    fn greatest(&self, bound: &Expr, locals: &Layout) -> Option<i32> {
        let ExprKind::Read(place) = &bound.kind else { return bound.as_constant() };
        let cells = place.offset..=place.last_offset();
        let layout = match place.space {
            Space::Constants => return self.constants[cells].iter().copied().max(),
            Space::Variables => self.network.variables(),
            Space::Locals => locals,
            _ => return None,
        };
        layout.domains()[cells].iter().map(|domain| domain.max).max()
    }

    fn refuse(&mut self, expr: &Expr, what: &'static str) {
        self.obstacle.get_or_insert((expr.span, what));
    }
}
