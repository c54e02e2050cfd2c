//! Closure of raw matrices against the scalar one in 64 bits, where paths are as long as they can be.
//!
//! The vector kernels choose their arithmetic by the largest constant, so every magnitude is tried.

use fastrand::Rng;
use ta_dbm::{Bound, Kernels, Overflow, Word, Zone};

/// Row by row, a constant and whether it is strict.
type Entries = Vec<Option<(i64, bool)>>;

/// A chain through all clocks whose edges are near `constant`, and a few edges anywhere.
fn chain(random: &mut Rng, dimension: usize, constant: i64) -> Entries {
    let (mut entries, mut order) = (vec![None; dimension * dimension], Vec::from_iter(0..dimension));
    random.shuffle(&mut order[1..]);
    let (is_strict, reach) = (random.bool(), constant.abs());
    for pair in order.windows(2) {
        let (left, right) = if constant < 0 { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        entries[left * dimension + right] = Some((constant, is_strict || random.bool()));
    }
    for _ in 0..random.usize(..4) {
        entries[random.usize(..dimension * dimension)] = Some((random.i64(-reach..=reach), random.bool()));
    }
    entries
}

fn close<W: Word>(kernels: &'static Kernels<W>, entries: &Entries) -> Result<Option<Entries>, Overflow> {
    let bound = |entry: &Option<_>| entry.map_or(Ok(Bound::INFINITY), |(c, strict)| Bound::new(c, strict));
    let (bounds, mut zone) =
        (entries.iter().map(bound).collect::<Result<Vec<_>, _>>()?, Zone::zero(1).with_kernels(kernels));
    let entry = |bound: Bound<W>| bound.is_finite().then(|| (bound.constant(), bound.is_strict()));
    Ok(zone.load_bounds(entries.len().isqrt(), &bounds)?.then(|| zone.bounds().map(entry).collect()))
}

fn agrees<W: Word>() {
    let mut random = Rng::with_seed(1);
    for dimension in [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63] {
        for power in (0..=W::MAX_CONSTANT.ilog2()).flat_map(|power| [power; 6]) {
            let constant = ((1 << power) - random.i64(0..4)).max(0) * if random.bool() { 1 } else { -1 };
            let entries = chain(&mut random, dimension, constant);
            let expected = close::<i64>(Kernels::scalar(), &entries).unwrap();
            let fits = expected.iter().flatten().flatten().all(|(c, _)| c.abs() <= W::MAX_CONSTANT);
            for kernels in &Kernels::<W>::available()[1..] {
                let wanted = if fits { Ok(expected.clone()) } else { Err(Overflow) };
                assert_eq!(
                    close(kernels, &entries),
                    wanted,
                    "{kernels:?}, dimension {dimension}, {constant}"
                );
            }
        }
    }
}

#[test]
fn long_paths_close_alike_in_16_bits() {
    agrees::<i16>();
}

#[test]
fn long_paths_close_alike_in_32_bits() {
    agrees::<i32>();
}
