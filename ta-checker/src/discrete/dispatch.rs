//! Finds the pairings of a packed state without unpacking it, and with no branch for each process.
//!
//! Each location, and each value of a small variable, has a *row*: the set of pairings that it does not
//! rule out. A state allows the intersection of its rows. They come in the order of the matching.

use ta_model::LocationKind;

use super::System;
use crate::bytecode::{Cell, Limits};
use crate::program::{Effect, Field, Move, Pairing, Patch, Program};

type Set = u128;
const SET_LEN: usize = Set::BITS as usize;
/// With more, intersecting the rows takes longer than the matching.
const MOST_PAIRINGS: usize = 16 * SET_LEN;
const MOST_SETS: usize = 1 << 16;
/// A variable with more values is tested in each state.
const MOST_VALUES: usize = 64;

/// What a location adds to the tally of a state.
const FREEZES: u64 = 1;
const IS_COMMITTED: u64 = 1 << 32;
const IS_INTRICATE: u64 = 1 << 63;

/// A pairing, with what its rows leave to do.
pub(crate) struct Route<'a> {
    pub(crate) pairing: &'a Pairing,
    /// The tests that have no rows.
    pub(crate) tests: Box<[(Cell, Limits)]>,
    /// Whether it has such tests, or guards that are code.
    pub(crate) is_guarded: bool,
    /// Whether the patches do all that it does to the state. If not, they only move the processes.
    pub(crate) is_plain: bool,
    /// Whether a reduction blanks cells after it.
    pub(crate) tidies: bool,
    pub(crate) patches: Box<[Patch]>,
    /// How it changes the number of locations that stop time.
    freezes: i32,
}

/// The rows of a system, and the state that was selected last.
pub(crate) struct Dispatch<'a> {
    pub(crate) routes: Vec<Route<'a>>,
    /// The field and first row of each process, and then of each variable that has rows.
    selectors: Vec<(Field, u32)>,
    /// By site.
    tallies: Vec<u64>,
    /// For each run of [`SET_LEN`] routes, its part of every row.
    parts: Vec<Part>,
    rows: Vec<u32>,
    frozen: i32,
    /// Of the selected state, by process.
    pub(crate) locations: Vec<i32>,
    /// The numbers of the routes that its rows allow.
    pub(crate) allowed: Vec<u32>,
}

struct Part {
    rows: Vec<Set>,
    committed: Set,
    /// The routes that lead to an intricate location.
    awkward: Set,
}

impl<'a> Dispatch<'a> {
    /// `None` if it does not suit the system. It refuses a state that is at or next to a site that `is_intricate`.
    pub(crate) fn new(system: &'a System<'a>, is_intricate: impl Fn(usize) -> bool) -> Option<Self> {
        let (program, processes) = (system.program, system.program.processes());
        let count = program.sites.iter().map(|site| site.pairings.len()).sum::<usize>();
        if program.wiring.has_urgency
            || !program.wiring.leaderless.is_empty()
            || !(1..=MOST_PAIRINGS).contains(&count)
        {
            return None;
        }
        let pairings = (0..processes).flat_map(|process| {
            let sites = (0..).zip(&program.sites[program.sites_of(process)]);
            sites.flat_map(move |(location, site)| {
                site.pairings.iter().map(move |own| (process, location, own))
            })
        });

        // The rows of the locations are numbered as the sites are.
        let mut spans: Vec<_> =
            (0..processes).map(|process| (process as Cell, program.sites_of(process))).collect();
        let mut rows = program.sites.len();
        for &(cell, _) in pairings.clone().flat_map(|(.., pairing)| &pairing.tests) {
            let values = program.packing.field(cell).values();
            if (2..=MOST_VALUES).contains(&values) && spans.iter().all(|(known, _)| *known != cell) {
                spans.push((cell, rows..rows + values));
                rows += values;
            }
        }
        (rows * count.div_ceil(SET_LEN) <= MOST_SETS).then_some(())?;

        let (mut parts, mut routes) = (Vec::<Part>::new(), Vec::new());
        for (number, (process, location, pairing)) in pairings.enumerate() {
            if number % SET_LEN == 0 {
                let all = Set::MAX >> SET_LEN.saturating_sub(count - number);
                parts.push(Part { rows: vec![all; rows], committed: 0, awkward: 0 });
            }
            let (part, own, mut tests) = (&mut parts[number / SET_LEN], 1 << (number % SET_LEN), Vec::new());
            for &(cell, limits) in
                [(process as Cell, Limits::new(location, location))].iter().chain(&pairing.tests)
            {
                let Some((_, span)) = spans.iter().find(|(known, _)| *known == cell) else {
                    tests.push((cell, limits));
                    continue;
                };
                for (bits, row) in (0..).zip(&mut part.rows[span.clone()]) {
                    if limits.position(program.packing.field(cell).value(bits)).is_none() {
                        *row &= !own;
                    }
                }
            }
            part.committed |= own * Set::from(pairing.is_committed);
            part.awkward |=
                own * Set::from(pairing.moves.iter().any(|each| is_intricate(ends(program, each)[1])));
            routes.push(Route::new(program, pairing, tests));
        }

        let tallies = program.sites.iter().enumerate().map(|(number, site)| {
            FREEZES * u64::from(site.kind != LocationKind::Normal)
                + IS_COMMITTED * u64::from(site.kind == LocationKind::Committed)
                + IS_INTRICATE * u64::from(is_intricate(number) || !site.leading.is_empty())
        });
        Some(Self {
            routes,
            selectors: spans
                .iter()
                .map(|(cell, span)| (program.packing.field(*cell), span.start as u32))
                .collect(),
            tallies: tallies.collect(),
            parts,
            rows: vec![0; spans.len()],
            frozen: 0,
            locations: vec![0; processes],
            allowed: Vec::new(),
        })
    }

    /// Turns to a state. Returns false if it needs the general way.
    #[inline]
    pub(crate) fn select(&mut self, state: &[u32]) -> bool {
        let (mut tally, mut rows) = (0, self.selectors.iter().zip(&mut self.rows));
        for (location, ((field, first), row)) in self.locations.iter_mut().zip(&mut rows) {
            let bits = field.bits(state);
            (*location, *row) = (bits as i32, first + bits);
            tally += self.tallies[*row as usize];
            if tally >= IS_INTRICATE {
                return false;
            }
        }
        rows.for_each(|((field, first), row)| *row = first + field.bits(state));
        self.frozen = tally as i32;
        self.allowed.clear();
        for (first, part) in (0..).step_by(SET_LEN).zip(&self.parts) {
            let all = if tally >= IS_COMMITTED { part.committed } else { Set::MAX };
            let allowed = self.rows.iter().fold(all, |allowed, row| allowed & part.rows[*row as usize]);
            if allowed & part.awkward != 0 {
                return false;
            }
            for (first, mut half) in
                [(first, allowed as u64), (first + u64::BITS, (allowed >> u64::BITS) as u64)]
            {
                while half != 0 {
                    self.allowed.push(first + half.trailing_zeros());
                    half &= half - 1;
                }
            }
        }
        true
    }

    /// Whether time can pass where a route leads from the selected state.
    #[inline]
    pub(crate) fn waits_after(&self, route: &Route) -> bool {
        self.frozen + route.freezes == 0
    }
}

/// The sites that a move leaves and enters.
fn ends(program: &Program, each: &Move) -> [usize; 2] {
    let edge = &program.edges[each.edge as usize];
    let source = program.network.processes()[edge.process as usize].edges[edge.id as usize].source;
    [source.index(), edge.target as usize]
        .map(|location| program.sites_of(edge.process as usize).start + location)
}

impl<'a> Route<'a> {
    fn new(program: &Program, pairing: &'a Pairing, tests: Vec<(Cell, Limits)>) -> Self {
        let edges = pairing.moves.iter().map(|each| &program.edges[each.edge as usize]);
        let tidies = pairing.moves.iter().any(|each| program.reduced.thinning.tidies(each.edge));
        let transfers =
            pairing.interaction.is_some_and(|own| program.interactions[own as usize].transfer.is_some());
        let stores = edges.clone().map(|edge| match &edge.update {
            Effect::Plain { stores, .. } if !tidies && !transfers => Some(&stores[..]),
            _ => None,
        });
        let stores = stores.collect::<Option<Vec<_>>>().map(|stores| stores.concat());
        let moves = edges.map(|edge| (edge.process, edge.target));
        let freezes = |site: usize| i32::from(program.sites[site].kind != LocationKind::Normal);
        let ends = pairing.moves.iter().map(|each| ends(program, each));
        Self {
            pairing,
            is_guarded: !tests.is_empty() || !pairing.code.is_empty(),
            tests: tests.into(),
            is_plain: stores.is_some(),
            tidies,
            patches: program.packing.patches(stores.into_iter().flatten().chain(moves)),
            freezes: ends.map(|[source, target]| freezes(target) - freezes(source)).sum(),
        }
    }
}
