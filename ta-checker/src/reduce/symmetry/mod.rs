//! Processes that can change places without the model or the query noticing.
//!
//! Nothing needs to be declared, and a declared scalar set is not taken on trust. The network is written
//! as a term, and a group of processes is symmetric if a renaming that exchanges two of them and one that
//! rotates them all both keep that term. These two generate every permutation. A state is then replaced
//! by one with its processes in order (Hendriks, Behrmann, Larsen, Niebert and Vaandrager). Any order
//! would be sound; a good one makes more states equal.

mod code;
mod encoder;
mod order;
mod provisos;
mod sorter;
mod sorts;
mod terms;

use std::collections::BTreeMap;

use encoder::Encoder;
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use sorter::{Sorter, Unsorter};
use ta_model::{Network, Query};
use terms::{Name, Renaming, Term};

use super::survey::Survey;
use super::thinning::Thinning;

/// How many changes to cells the exchanges of one group may list together.
const MOST_CHANGES: usize = 1 << 20;

/// What an exchange puts in one cell: the value of `source`, with two values taken for each other.
#[derive(Clone, Copy)]
struct Change {
    cell: usize,
    source: usize,
    values: [i32; 2],
}

impl Change {
    #[inline]
    fn apply(&self, value: i32) -> i32 {
        let [a, b] = self.values;
        if value == a {
            b
        } else if value == b {
            a
        } else {
            value
        }
    }
}

/// Makes two neighbours of a group change places.
pub(crate) struct Exchange {
    /// In the order of their cells.
    changes: Vec<Change>,
    /// Pairs of clocks, numbered from 1.
    clocks: Vec<[usize; 2]>,
}

/// Interchangeable processes, and an exchange for each two that are neighbours.
pub(crate) struct Group {
    pub(crate) members: Vec<usize>,
    exchanges: Vec<Exchange>,
}

/// Why no processes are interchangeable.
pub(crate) enum Asymmetry {
    NoneAlike,
    TooLarge,
    /// These two have the same graph, but the query tells them apart.
    ByQuery([usize; 2]),
    ByModel([usize; 2]),
}

impl Asymmetry {
    pub(super) fn describe(&self, network: &Network) -> String {
        const CAUSES: &str =
            "by a constant, by arithmetic, an order or a loop over their ids, or by the order of a broadcast";
        let names =
            |pair: &[usize; 2]| pair.map(|process| network.processes()[process].name.as_str()).join(" from ");
        match self {
            Self::NoneAlike => "no two processes have the same graph".to_owned(),
            Self::TooLarge => "the model is too large to analyse".to_owned(),
            Self::ByQuery(pair) => format!("the query tells {}", names(pair)),
            Self::ByModel(pair) => format!("the model tells {}: {CAUSES}", names(pair)),
        }
    }
}

/// The first two processes that have the same locations and edges, whatever is written on them.
fn look_alikes(network: &Network) -> Option<[usize; 2]> {
    let mut first_with = FxHashMap::default();
    network.processes().iter().enumerate().find_map(|(number, process)| {
        let mut edges: Vec<_> = process.edges.iter().map(|edge| (edge.source, edge.target)).collect();
        edges.sort_unstable();
        first_with.insert((process.locations.len(), edges), number).map(|earlier| [earlier, number])
    })
}

/// The symmetric groups, which share no process. `is_kept` tells which state cells are stored.
pub(super) fn groups(
    survey: &Survey,
    queries: &[&Query],
    thinning: &Thinning,
    is_kept: &[bool],
) -> Result<Vec<Group>, Asymmetry> {
    let alike = look_alikes(survey.network).ok_or(Asymmetry::NoneAlike)?;
    let find = |queries| {
        let (encoder, root) =
            Encoder::encode(survey, queries, thinning, is_kept).ok_or(Asymmetry::TooLarge)?;
        let groups = encoder.groups(root, is_kept);
        if groups.is_empty() && encoder.terms.is_exhausted() { Err(Asymmetry::TooLarge) } else { Ok(groups) }
    };
    let groups = find(queries)?;
    if !groups.is_empty() {
        return Ok(groups);
    }
    // Only a query that reads something can be to blame.
    let unasked = if survey.watched.is_empty() { Vec::new() } else { find(&[])? };
    Err(unasked
        .first()
        .map_or(Asymmetry::ByModel(alike), |group| Asymmetry::ByQuery([group.members[0], group.members[1]])))
}

impl Encoder<'_> {
    fn groups(&self, root: Term, is_kept: &[bool]) -> Vec<Group> {
        let process = |name: &Name| {
            if let Name::Cell(cell) = *name {
                (cell < self.survey.variables().start).then_some(cell)
            } else {
                None
            }
        };
        let classes = self.terms.classes(root, &[]).into_values();
        let mut classes: Vec<Vec<_>> =
            classes.map(|names| names.iter().filter_map(process).collect()).collect();
        classes.retain(|members| members.len() > 1);
        classes.iter_mut().for_each(|members| members.sort_unstable());
        classes.sort_by_key(|members| (usize::MAX - members.len(), members[0]));

        let (mut groups, mut moved) = (Vec::new(), FxHashSet::default());
        for members in classes {
            if self.terms.is_exhausted() || members.iter().any(|member| moved.contains(member)) {
                continue;
            }
            let fixed: Vec<_> = moved.iter().copied().collect();
            let Some(renamings) = self.neighbour_swaps(root, &members, &fixed) else { continue };
            let mut size = 0;
            let exchanges = renamings.iter().map(|renaming| {
                self.exchange(renaming, is_kept).filter(|exchange| {
                    size += exchange.changes.len();
                    size <= MOST_CHANGES
                })
            });
            if let Some(exchanges) = exchanges.collect() {
                moved.extend(renamings.iter().flat_map(Renaming::keys).filter_map(process));
                groups.push(Group { members, exchanges });
            }
        }
        groups
    }

    /// For each two neighbours of `members`, a symmetry that exchanges them and keeps the `fixed` processes.
    fn neighbour_swaps(&self, root: Term, members: &[usize], fixed: &[usize]) -> Option<Vec<Renaming>> {
        let names: Vec<_> = members.iter().chain(fixed).map(|process| Name::Cell(*process)).collect();
        let rotating = |count: usize| {
            let mut images = names.clone();
            images[..count].rotate_left(1);
            self.terms.symmetry(root, &names, &images)
        };
        let first =
            rotating(2).filter(|swap| swap.iter().all(|(name, image)| swap.get(image) == Some(name)))?;
        let rotation = if members.len() > 2 { rotating(members.len())? } else { Renaming::default() };
        let rotated = |name: &Name| *rotation.get(name).unwrap_or(name);
        let next = |swap: &Renaming| {
            Some(swap.iter().map(|(name, image)| (rotated(name), rotated(image))).collect())
        };
        Some(std::iter::successors(Some(first), next).take(members.len() - 1).collect())
    }

    /// What a symmetry that is its own inverse does to a state, if it exchanges at most two values of a sort.
    fn exchange(&self, renaming: &Renaming, is_kept: &[bool]) -> Option<Exchange> {
        let variables = self.survey.variables();
        let (mut sources, mut values, mut clocks) =
            (BTreeMap::new(), FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for pair in renaming {
            match (*pair.0, *pair.1) {
                (Name::Cell(a), Name::Cell(b)) if a < variables.end => _ = sources.insert(a, b),
                (Name::Cell(a), Name::Cell(b)) if a < b => {
                    clocks.push([a, b].map(|cell| cell - variables.end + 1))
                }
                (Name::Value(sort, a), Name::Value(_, b)) if a != b => {
                    values.entry(sort).or_default().push([a, b])
                }
                _ => {}
            }
        }
        values.values().all(|pairs| matches!(pairs[..], [[a, b], other] if other == [b, a])).then_some(())?;
        let values_of = |cell: usize| {
            let (sort, fixed) = self.variables[cell.checked_sub(variables.start)?];
            values.get(&self.sorts.leader(sort)?).map(|pairs| pairs[0]).filter(|_| fixed.is_none())
        };
        variables
            .clone()
            .filter(|cell| values_of(*cell).is_some())
            .for_each(|cell| _ = sources.entry(cell).or_insert(cell));
        let changes = sources.into_iter().filter(|(cell, _)| is_kept[*cell]);
        clocks.sort_unstable();
        Some(Exchange {
            changes: changes
                .map(|(cell, source)| Change { cell, source, values: values_of(source).unwrap_or_default() })
                .collect(),
            clocks,
        })
    }
}
