//! Satisfiability with bounds on differences: CaDiCaL proposes, and negative cycles object.

use ta_certify::abstraction::{Difference, Encoder, Formula, Gate, Literal, Obligation, Pulse, Stopped};

use crate::cycles;

const PROBE_CONFLICTS: i32 = 50;

/// Lets CaDiCaL ask whether to go on.
pub(crate) struct Interrupter<'a>(Pulse<'a>);

impl cadical::Callbacks for Interrupter<'_> {
    fn terminate(&mut self) -> bool {
        self.0().is_err()
    }
}

pub(crate) fn interruptible(pulse: Pulse<'_>) -> cadical::Solver<Interrupter<'_>> {
    // Simplifying the clauses first doubles the time on the gas station, and helps nowhere much.
    let mut sat = cadical::Solver::with_config("plain").unwrap_or_default();
    sat.set_callbacks(Some(Interrupter(pulse)));
    sat
}

pub(crate) struct Solver<'a> {
    sat: cadical::Solver<Interrupter<'a>>,
    pulse: Pulse<'a>,
    encoder: Encoder,
    required: Vec<Literal>,
    /// How many reals there were when the bounds were last chained, if they have been.
    reals_chained: Option<usize>,
    /// How many of the prover's facts have been required.
    pub(crate) facts_known: usize,
    /// The negative cycles that have been met.
    pub(crate) cycles: Vec<Vec<Difference>>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(pulse: Pulse<'a>) -> Self {
        let (encoder, required, reals_chained, facts_known, cycles) = Default::default();
        Self { sat: interruptible(pulse), pulse, encoder, required, reals_chained, facts_known, cycles }
    }

    pub(crate) fn add_clause(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.sat.add_clause(clause.into_iter().map(|literal| literal.0));
    }

    pub(crate) fn require(&mut self, formula: &Formula, fact: Literal) {
        self.encoder
            .require(formula, fact, &mut |clause| self.sat.add_clause(clause.iter().map(|own| own.0)));
        self.required.push(fact);
    }

    /// Whether all that is required can hold together with `assumed`.
    pub(crate) fn solve(&mut self, obligation: &Obligation, assumed: &[Literal]) -> Result<bool, Stopped> {
        let formula = &obligation.formula;
        self.sat.reserve(formula.gates().len() as i32);
        if self.reals_chained.replace(obligation.reals()) != Some(obligation.reals()) {
            formula.ladders().into_iter().for_each(|clause| self.add_clause(clause));
        }
        for literal in assumed {
            self.encoder
                .define(formula, *literal, &mut |clause| self.sat.add_clause(clause.iter().map(|own| own.0)));
        }
        while self.sat.solve_with(assumed.iter().map(|literal| literal.0)).ok_or(Stopped)? {
            (self.pulse)()?;
            let (literals, bounds): (Vec<_>, Vec<_>) =
                self.needed_bounds(formula, assumed).into_iter().unzip();
            let cycles = cycles::negative(obligation.reals(), &bounds, self.pulse)?;
            if cycles.is_empty() {
                return Ok(true);
            }
            for cycle in cycles {
                self.add_clause(cycle.iter().map(|bound| !literals[*bound]));
                self.cycles.push(cycle.iter().map(|bound| bounds[*bound]).collect());
            }
        }
        Ok(false)
    }

    /// Rules a literal out if a short search refutes it.
    pub(crate) fn probe(&mut self, literal: Literal) {
        if self.sat.set_limit("conflicts", PROBE_CONFLICTS).is_ok()
            && self.sat.solve_with([literal.0]) == Some(false)
        {
            self.add_clause([!literal]);
        }
    }

    /// Whether a literal holds in the solution.
    pub(crate) fn holds(&self, literal: Literal) -> bool {
        self.sat.value(literal.0) == Some(true)
    }

    /// Whether an assumption had a part in there being no solution.
    pub(crate) fn needed(&self, assumed: Literal) -> bool {
        self.sat.failed(assumed.0)
    }

    /// The bounds on which the solution rests. Whatever the solver made of the others does not matter.
    fn needed_bounds(&self, formula: &Formula, assumed: &[Literal]) -> Vec<(Literal, Difference)> {
        let (mut is_needed, mut bounds) = (vec![false; 2 * formula.gates().len()], Vec::new());
        let mut waiting = [&self.required, assumed].concat();
        while let Some(literal) = waiting.pop() {
            if std::mem::replace(&mut is_needed[literal.index()], true) {
                continue;
            }
            match formula.gate(literal) {
                Gate::Free => {}
                Gate::Bound(bound) => bounds.push((literal, if literal.0 > 0 { *bound } else { !*bound })),
                Gate::All(parts) if literal.0 > 0 => waiting.extend(parts),
                Gate::All(parts) => {
                    let cost = |part: &Literal| {
                        !is_needed[part.index()] && !matches!(formula.gate(*part), Gate::Free)
                    };
                    waiting.extend(
                        parts.iter().map(|part| !*part).filter(|part| self.holds(*part)).min_by_key(cost),
                    );
                }
            }
        }
        bounds
    }
}
