//! A set of zones as evidence: its records, and the set in memory.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use ta_model::{LocationId, Network};

use super::{Claim, Constraint, GoOn, Reader, Record, Rejection, Writer};
use crate::State;
use crate::symbolic::{MAX_CONSTANT, Union, Zone};

/// Writes a claim of the kind [`ZONES`](super::ZONES) with its evidence. Until the first zone is
/// added it writes nothing, and can be dropped.
pub struct ProofWriter<'w, W: Write> {
    writer: &'w mut Writer<W>,
    unwritten: Option<Claim>,
    numbers: FxHashMap<Box<[Constraint]>, u64>,
    cells: Option<Vec<i32>>,
}

impl<'w, W: Write> ProofWriter<'w, W> {
    /// A proof of `claim` with no zones yet.
    pub fn new(writer: &'w mut Writer<W>, claim: Claim) -> Self {
        Self { writer, unwritten: Some(claim), numbers: FxHashMap::default(), cells: None }
    }

    /// Adds a zone to the ranked set if it has a rank, and else to the reached set. `cells` holds
    /// the location of each process, then the value of each variable cell.
    pub fn add(&mut self, cells: &[i32], zone: &[Constraint], rank: Option<u64>) -> io::Result<()> {
        self.begin()?;
        if !self.numbers.contains_key(zone) {
            self.writer.record("zone", zone)?;
            self.numbers.insert(zone.into(), self.numbers.len() as u64);
        }
        if self.cells.as_deref() != Some(cells) {
            self.writer.record("state", cells)?;
            self.cells = Some(cells.to_vec());
        }
        let keyword = if rank.is_some() { "ranked" } else { "reached" };
        self.writer.record(keyword, [self.numbers[zone]].into_iter().chain(rank))
    }

    /// Completes the proof. One that counts only the paths on which time diverges has a period of ticks.
    pub fn finish(mut self, period: Option<i64>) -> io::Result<()> {
        self.begin()?;
        period.map_or(Ok(()), |period| self.writer.record("period", [period]))
    }

    fn begin(&mut self) -> io::Result<()> {
        self.unwritten.take().map_or(Ok(()), |claim| self.writer.claim(&claim))
    }
}

/// One zone of one state.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    zone: usize,
    /// `None` in the reached set.
    pub(super) rank: Option<u64>,
}

/// The reached and the ranked set.
pub(super) struct Proof {
    zones: Vec<Vec<Constraint>>,
    /// By the locations and then the variables of a state.
    pub(super) states: FxHashMap<Box<[i32]>, Vec<Entry>>,
    /// The period of ticks, if only the paths on which time diverges count.
    pub(super) period: Option<i64>,
}

impl Proof {
    pub(super) fn read(
        network: &Network,
        claim: &Claim,
        reader: &mut Reader,
        go_on: GoOn,
    ) -> Result<Self, Rejection> {
        let last_clock = network.clocks().len() + usize::from(claim.non_zeno);
        let (mut zones, mut states, mut period) = (Vec::new(), FxHashMap::<_, Vec<_>>::default(), 1);
        let mut entries = None;
        while let Some(mut record) = reader.next_record()? {
            go_on()?;
            match (record.keyword, &mut entries) {
                ("zone", _) => zones.push(read_zone(&mut record, last_clock)?),
                ("state", _) => entries = Some(states.entry(read_cells(&mut record, network)?).or_default()),
                (keyword @ ("reached" | "ranked"), Some(entries)) => {
                    let zone = Some(record.word()?).filter(|zone| *zone < zones.len());
                    let zone = zone.ok_or_else(|| record.corrupt("no zone has this number"))?;
                    entries.reserve_exact(usize::from(entries.is_empty()));
                    entries.push(Entry {
                        zone,
                        rank: (keyword == "ranked").then(|| record.word()).transpose()?,
                    });
                }
                ("period", _) => {
                    let length = Some(record.word()?).filter(|length| (1..=MAX_CONSTANT).contains(length));
                    period = length.ok_or_else(|| record.corrupt("the period is out of range"))?;
                }
                _ => return Err(record.unexpected()),
            }
            record.end()?;
        }
        Ok(Self { zones, states, period: claim.non_zeno.then_some(period) })
    }

    /// The number of zones in both sets.
    pub(super) fn len(&self) -> usize {
        self.states.values().map(Vec::len).sum()
    }

    pub(super) fn constraints(&self, entry: &Entry) -> &[Constraint] {
        &self.zones[entry.zone]
    }

    /// Whether each valuation of `zone` lies in some zone of `state` whose rank is `wanted`.
    pub(super) fn covers(&self, state: &State, zone: &Zone, wanted: impl Fn(Option<u64>) -> bool) -> bool {
        let locations = state.locations.iter().map(|location| location.index() as i32);
        let cells: Box<[i32]> = locations.chain(state.variables.iter().copied()).collect();
        let entries = self.states.get(&cells).into_iter().flatten().filter(|entry| wanted(entry.rank));
        let zones = entries.map(|entry| self.constraints(entry));
        zones.clone().any(|own| zone.satisfies(own))
            || zones.fold(zone.clone().into(), Union::without).is_empty()
    }
}

/// The locations and the variables among the cells of a state.
pub(super) fn split(network: &Network, cells: &[i32]) -> (Vec<LocationId>, Vec<i32>) {
    let (locations, variables) = cells.split_at(network.processes().len());
    (locations.iter().map(|index| LocationId::new(*index as usize)).collect(), variables.to_vec())
}

fn read_cells(record: &mut Record, network: &Network) -> Result<Box<[i32]>, Rejection> {
    let cells: Vec<i32> = record.rest()?;
    let locations = network.processes().iter().map(|process| 0..=process.locations.len() as i32 - 1);
    let ranges = locations.chain(network.variables().domains().iter().map(|domain| domain.values()));
    let fits = cells.len() == network.processes().len() + network.variables().len()
        && ranges.zip(&cells).all(|(range, value)| range.contains(value));
    Rejection::unless(fits, || "the proof has a state that this model cannot have".into())?;
    Ok(cells.into())
}

fn read_zone(record: &mut Record, last_clock: usize) -> Result<Vec<Constraint>, Rejection> {
    let zone = record.constraints()?;
    let fits = zone.iter().all(|each| each.left.max(each.right) <= last_clock);
    Rejection::unless(fits, || "the proof has a clock that this model lacks".into())?;
    Ok(zone)
}
