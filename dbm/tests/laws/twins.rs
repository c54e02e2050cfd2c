//! All kernels and widths take the same random walk, at dimensions on both sides of each vector boundary.

use proptest::{collection::vec, prelude::*, sample::select};
use ta_dbm::{
    Bound, Ceiling, ClockRule, Constraint, Horizon, Kernels, Origin, Overflow, Packer, Relation, Word, Zone,
    flat,
};

use crate::shapes::{Facet, ceiling, clock_bounds, entries};

/// Clocks are taken modulo the current dimension, and lists are repeated as needed.
#[derive(Clone, Debug)]
enum Step {
    Up,
    Constrain(Vec<Facet>),
    Reset(usize, i64),
    Gather(usize, Vec<usize>),
    Extrapolate(Vec<(Ceiling, Ceiling)>),
    /// With a deadline for each clock, if that is not negative.
    Settle(Vec<((Ceiling, Ceiling), i64)>, bool),
    IntersectEarlier,
}

fn dimension() -> impl Strategy<Value = usize> {
    prop_oneof![30 => 1..=20_usize, 4 => select(&[24, 25, 32, 33, 49][..]), 1 => select(&[66, 130][..])]
}

fn step() -> impl Strategy<Value = Step> {
    let facet = (0..999_usize, prop_oneof![Just(0), 0..999_usize], -6..20_i64, any::<bool>());
    let facet = facet.prop_map(|(left, right, constant, strict)| Facet(left, right, constant, strict));
    prop_oneof![
        4 => Just(Step::Up),
        6 => vec(facet, 1..6).prop_map(Step::Constrain),
        4 => (0..999_usize, 0..3_i64).prop_map(|(clock, value)| Step::Reset(clock, value)),
        1 => (dimension(), vec(0..999_usize, 37)).prop_map(|(size, clocks)| Step::Gather(size, clocks)),
        2 => vec((ceiling(20), ceiling(20)), 1..23).prop_map(Step::Extrapolate),
        2 => (vec(((ceiling(20), ceiling(20)), -30..20_i64), 1..23), any::<bool>()).prop_map(|(rules, waits)| Step::Settle(rules, waits)),
        1 => Just(Step::IntersectEarlier),
    ]
}

/// What a step shows, in terms that do not depend on the width.
#[derive(Debug, PartialEq)]
struct Observation {
    met: bool,
    entries: Vec<Option<(i64, bool)>>,
    to_earlier: Option<Relation>,
}

struct Walk<W: Word> {
    zone: Zone<W>,
    /// The zone before the last constraint or reset.
    earlier: Zone<W>,
    /// Every flat form and threshold so far.
    written: Vec<Vec<W>>,
    /// Reused, so that it holds stale words.
    buffer: Vec<W>,
    scale: i64,
}

impl<W: Word> Walk<W> {
    fn new(dimension: usize, kernels: &'static Kernels<W>, scale: i64) -> Self {
        let zone = Zone::zero(dimension).with_kernels(kernels);
        Self { earlier: zone.clone(), zone, written: Vec::new(), buffer: Vec::new(), scale }
    }

    fn take(&mut self, step: &Step) -> Result<Observation, Overflow> {
        let (n, mut met) = (self.zone.dimension(), true);
        match step {
            Step::Up => self.zone.up(),
            Step::Constrain(facets) => met = self.constrain(facets)?,
            Step::Reset(clock, value) => {
                let reset = Origin::constant(value * self.scale);
                let origin = |k| if k == clock % n { reset } else { Origin::clock(k) };
                self.assign((1..n).map(origin))?;
            }
            Step::Gather(size, clocks) => {
                self.assign(clocks.iter().cycle().take(size - 1).map(|k| Origin::clock(k % n)))?
            }
            Step::Extrapolate(ceilings) => self.extrapolate(ceilings)?,
            Step::Settle(rules, waits) => met = self.settle(rules, *waits)?,
            Step::IntersectEarlier => {
                met = self.earlier.dimension() == n && self.zone.intersect(&self.earlier)?
            }
        }
        self.pass_through_flat_form();
        let decode =
            |Constraint::<W> { bound, .. }| bound.is_finite().then(|| (bound.constant(), bound.is_strict()));
        Ok(Observation {
            met,
            entries: entries(&self.zone).map(decode).collect(),
            to_earlier: self.compare(),
        })
    }

    fn constrain(&mut self, facets: &[Facet]) -> Result<bool, Overflow> {
        let n = self.zone.dimension();
        let scaled =
            |&Facet(i, j, c, strict)| Ok(Constraint::new(i % n, j % n, Bound::new(c * self.scale, strict)?));
        let mut constraints = facets.iter().map(scaled).collect::<Result<Vec<_>, _>>()?;
        constraints.retain(|&constraint| self.zone.admits(constraint));
        self.earlier.clone_from(&self.zone);
        self.zone.constrain_all(&constraints)
    }

    fn assign(&mut self, origins: impl Iterator<Item = Origin>) -> Result<(), Overflow> {
        std::mem::swap(&mut self.zone, &mut self.earlier);
        self.zone.assign_from(&self.earlier, &origins.collect::<Vec<_>>())
    }

    fn extrapolate(&mut self, ceilings: &[(Ceiling, Ceiling)]) -> Result<(), Overflow> {
        let scaled =
            |ceiling| if let Ceiling::At(c) = ceiling { Ceiling::At(c * self.scale) } else { ceiling };
        let ceilings = ceilings.iter().cycle().take(self.zone.dimension() - 1);
        let bounds =
            clock_bounds(&ceilings.map(|&(lower, upper)| (scaled(lower), scaled(upper))).collect::<Vec<_>>());
        self.zone.write_alu_threshold(&bounds, &mut self.buffer);
        self.written.push(self.buffer.clone());
        self.zone.extrapolate_lu(&bounds)
    }

    /// Also checks that it does what its three parts do.
    fn settle(&mut self, rules: &[((Ceiling, Ceiling), i64)], waits: bool) -> Result<bool, Overflow> {
        let (n, mut in_parts) = (self.zone.dimension(), self.zone.clone());
        let (mut horizon, mut deadlines) = (Horizon::with_room(n + 20), Vec::new());
        // The rules past the dimension are stale, and must not matter.
        for (clock, &((lower, upper), deadline)) in (1..n + 20).zip(rules.iter().cycle()) {
            let deadline = if deadline < 0 {
                Bound::INFINITY
            } else {
                Bound::new(deadline * self.scale, deadline % 3 == 1)?
            };
            horizon.set(clock, ClockRule::new(deadline, lower, upper)?);
            deadlines.extend((clock < n).then(|| Constraint::new(clock, 0, deadline)));
        }
        horizon.set_dimension(n);
        if waits {
            in_parts.up();
        }
        let met = in_parts.constrain_all(&deadlines)?;
        in_parts.extrapolate_lu(horizon.bounds())?;
        assert_eq!(self.zone.settle(&horizon, waits)?, met);
        assert!(!met || self.zone == in_parts);
        Ok(met)
    }

    fn pass_through_flat_form(&mut self) {
        self.zone.write_flat(&mut self.buffer);
        assert_eq!(self.buffer.len(), flat::len(self.zone.dimension()));
        let mut loaded = self.earlier.clone();
        loaded.load_flat(self.zone.dimension(), &self.buffer);
        assert_eq!(loaded, self.zone);
        self.written.push(self.buffer.clone());
    }

    fn pass_through_packed_form(&self) -> Vec<u8> {
        let (n, packed, mut loaded) =
            (self.zone.dimension(), Packer::new().pack(&self.zone).to_vec(), self.earlier.clone());
        loaded.load_packed(n, &packed).unwrap();
        assert_eq!(loaded, self.zone);
        assert!(packed.len() <= n * n * size_of::<W>() && self.zone.is_subset_of_packed(&packed));
        let mut bounds: Vec<_> = self.zone.bounds().collect();
        bounds.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal = Bound::INFINITY);
        assert!(loaded.load_bounds(n, &bounds) == Ok(true) && loaded == self.zone);
        packed
    }

    fn compare(&self) -> Option<Relation> {
        (self.earlier.dimension() == self.zone.dimension()).then(|| {
            let (relation, kernels, mut earlier) =
                (self.zone.relation(&self.earlier), self.zone.kernels(), Vec::new());
            self.earlier.write_flat(&mut earlier);
            let subset = matches!(relation, Relation::Equal | Relation::Subset);
            assert_eq!(kernels.flat_relation(&self.buffer, &earlier), relation);
            assert_eq!(kernels.flat_subset(&self.buffer, &earlier), subset);
            assert_eq!(self.zone.is_subset_of(&self.earlier), subset);
            relation
        })
    }
}

/// Checks each kernel set against scalar 64-bit zones, and returns how many overflowed on the way.
fn overflows<W: Word>(dimension: usize, steps: &[Step], scale: i64) -> usize {
    let mut reference = Walk::<i64>::new(dimension, Kernels::scalar(), scale);
    let mut walks: Vec<_> =
        Kernels::<W>::available().iter().map(|kernels| Walk::new(dimension, kernels, scale)).collect();
    for step in steps {
        let expected = reference.take(step).unwrap();
        walks.retain_mut(|walk| {
            walk.take(step).map(|seen| assert_eq!(seen, expected, "{:?}", walk.zone.kernels())).is_ok()
        });
    }
    let packed = reference.pass_through_packed_form();
    assert!(walks.iter().all(|walk| walk.pass_through_packed_form() == packed));
    assert!(walks.windows(2).all(|pair| pair[0].written == pair[1].written));
    Kernels::<W>::available().len() - walks.len()
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn all_kernels_and_widths_agree(dimension in dimension(), steps in vec(step(), 0..50)) {
        prop_assert_eq!(overflows::<i16>(dimension, &steps, 1), 0);
        prop_assert_eq!(overflows::<i32>(dimension, &steps, 1), 0);
    }

    #[test]
    fn large_constants_give_the_right_zone_or_an_overflow(dimension in 2..20_usize, steps in vec(step(), 0..50)) {
        overflows::<i16>(dimension, &steps, i16::MAX_CONSTANT / 20);
        overflows::<i32>(dimension, &steps, i32::MAX_CONSTANT / 20);
    }
}
