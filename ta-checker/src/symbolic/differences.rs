//! Zones and the constraints on differences of their clocks.
//!
//! Two valuations can only stand for each other if they are on the same side of each such *cut*. Where
//! zones must be widened, they are split along the cuts first. Where simulation covers, they stay whole
//! and are split only while they are compared: that is G-simulation (Gastin, Mukherjee and Srivathsan).

use ta_dbm::{Bound, ClockBounds, Constraint, Overflow, Word, Zone};

use crate::analysis::Diagonal;
use crate::atom::Atom;

/// How a zone lies to the cuts.
enum Lie<W> {
    Across(Constraint<W>),
    /// No cut runs through it. These are the nearest that it satisfies.
    Between(Vec<Constraint<W>>),
}

/// The greatest cut that no valuation of the zone meets, and the least that some valuation does.
fn enclosing_cuts<W: Word>(zone: &Zone<W>, diagonal: &Diagonal) -> [Option<Atom>; 2] {
    let &Diagonal { left, right, strict, constants } = diagonal;
    let floor: Bound<W> = zone.bound(right as usize, left as usize);
    let least_met = if floor.is_finite() {
        -floor.constant() + i64::from(strict || floor.is_strict())
    } else {
        i64::MIN / 2
    };
    let cut = |constant: i64| {
        (constants.min..=constants.max).contains(&constant).then(|| Atom::new(left, right, constant, strict))
    };
    [cut((least_met - 1).min(constants.max)), cut(least_met.max(constants.min))]
}

fn lie<W: Word>(zone: &Zone<W>, diagonals: &[Diagonal]) -> Result<Lie<W>, Overflow> {
    let mut sides = Vec::new();
    for diagonal in diagonals {
        let [below, above] = enclosing_cuts(zone, diagonal);
        // The least cut that is not below the zone either runs through it or lies above.
        if let Some(cut) = above.map(Atom::at_width).transpose()?.filter(|cut| !zone.satisfies(*cut)) {
            return Ok(Lie::Across(cut));
        }
        for side in below.map(Atom::complement).into_iter().chain(above) {
            sides.push(side.at_width()?);
        }
    }
    Ok(Lie::Between(sides))
}

fn halves<W: Word>(mut zone: Zone<W>, cut: Constraint<W>) -> Result<[Zone<W>; 2], Overflow> {
    let mut beyond = zone.clone();
    beyond.constrain(cut.complement())?;
    zone.constrain(cut)?;
    Ok([beyond, zone])
}

/// Splits a zone along the cuts, and widens each piece on its own side of them (Bengtsson and Yi).
pub(super) fn widen_in_pieces<W: Word, E: From<Overflow>>(
    zone: &Zone<W>,
    diagonals: &[Diagonal],
    bounds: &ClockBounds<W>,
    emit: &mut dyn FnMut(&Zone<W>) -> Result<(), E>,
) -> Result<(), E> {
    let mut pending = vec![zone.clone()];
    while let Some(mut piece) = pending.pop() {
        match lie(&piece, diagonals)? {
            Lie::Across(cut) => pending.extend(halves(piece, cut)?),
            Lie::Between(sides) => {
                piece.extrapolate_lu(bounds)?;
                piece.constrain_all(&sides)?;
                emit(&piece)?;
            }
        }
    }
    Ok(())
}

/// Whether each valuation of `zone` is simulated by one of `other` on the same side of every cut.
pub(crate) fn is_simulated<W: Word>(
    zone: &Zone<W>,
    other: &Zone<W>,
    diagonals: &[Diagonal],
    bounds: &ClockBounds<W>,
) -> Result<bool, Overflow> {
    let mut pending = vec![zone.clone()];
    while let Some(piece) = pending.pop() {
        if piece.is_subset_of(other) {
            continue;
        }
        match lie(&piece, diagonals)? {
            Lie::Across(cut) => pending.extend(halves(piece, cut)?),
            Lie::Between(sides) => {
                let mut rival = other.clone();
                if !rival.constrain_all(&sides)? || !piece.is_alu_subset_of(&rival, bounds) {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}
