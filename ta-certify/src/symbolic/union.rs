//! Unions of zones, and delays that keep out of some zones.
//!
//! A delay from `a` to `b` is *barred* by a zone if one of the moments from `a` up to, but without, `b`
//! lies in it. The two formulas for delays that are not barred are those of Cassez, David, Fleury,
//! Larsen and Lime (2005), adapted to let a delay end on its barrier.

use super::{Constraint, Zone};

/// The valuations that lie in at least one of some zones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Union(pub(crate) Vec<Zone>);

impl Union {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The valuations of either union.
    pub(crate) fn or(mut self, other: Self) -> Self {
        for zone in other.0 {
            let constraints = zone.constraints();
            if !self.0.iter().any(|own| zone.satisfies(&own.constraints())) {
                self.0.retain(|own| !own.satisfies(&constraints));
                self.0.push(zone);
            }
        }
        self
    }

    /// The valuations that meet all the constraints.
    pub(crate) fn and(self, constraints: &[Constraint]) -> Self {
        self.0.into_iter().filter_map(|zone| zone.and(constraints)).collect()
    }

    /// The valuations of both unions.
    pub(crate) fn intersect(&self, other: &Self) -> Self {
        other.0.iter().fold(Self::default(), |both, zone| both.or(self.clone().and(&zone.constraints())))
    }

    /// The valuations that break one of the constraints.
    pub(crate) fn without(self, constraints: &[Constraint]) -> Self {
        self.0.into_iter().flat_map(|zone| zone.without(constraints)).collect()
    }

    /// The valuations that lie in none of the zones.
    pub(crate) fn minus<'z>(self, zones: impl IntoIterator<Item = &'z Zone>) -> Self {
        let subtract = |rest: Self, zone: &Zone| match rest.is_empty() {
            true => rest,
            false => rest.without(&zone.constraints()),
        };
        zones.into_iter().fold(self, subtract)
    }

    /// Where the delays from `start` that no barrier bars end.
    pub(crate) fn after_delay(start: &Zone, barriers: &[Zone]) -> Self {
        let future = Self::from(start.clone().future(&[]));
        let unbarred = |barrier: &Zone| {
            let before_it = future.clone().minus([&barrier.strict_future()]);
            let begun_behind = Self::from(start.clone()).and(&barrier.strict_future().constraints());
            before_it.or(begun_behind.minus([barrier]).0.into_iter().map(|zone| zone.future(&[])).collect())
        };
        barriers
            .iter()
            .fold(future.clone(), |ends, each| ends.intersect(&unbarred(each)))
            .or(start.clone().into())
    }

    /// Where the delays into `goal` that no barrier bars begin.
    pub(crate) fn before_delay(goal: &Zone, barriers: &[Zone]) -> Self {
        let past = Self::from(goal.past());
        let unbarred = |barrier: &Zone| {
            let behind_it = past.clone().minus([&barrier.past()]);
            let ended_before = Self::from(goal.clone()).and(&barrier.past().constraints());
            behind_it.or(ended_before.minus([&barrier.strict_future()]).0.iter().map(Zone::past).collect())
        };
        barriers
            .iter()
            .fold(past.clone(), |starts, each| starts.intersect(&unbarred(each)))
            .or(goal.clone().into())
    }
}

impl From<Zone> for Union {
    fn from(zone: Zone) -> Self {
        Self(vec![zone])
    }
}

impl FromIterator<Zone> for Union {
    fn from_iter<I: IntoIterator<Item = Zone>>(zones: I) -> Self {
        Self(zones.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points of two clocks are counted in twelfths: thirds tell regions apart, and the rest the
    /// moments of a delay between them.
    const UNIT: i64 = 12;
    const FAR: i64 = 8 * UNIT;

    fn random_zone(random: &mut fastrand::Rng) -> Zone {
        let mut constraint =
            |_| Constraint::new(random.usize(..3), random.usize(..3), random.i64(-2..=2), random.bool());
        let constraints: Vec<_> = (0..3).map(&mut constraint).collect();
        Zone::universe(3).and(&constraints).unwrap_or_else(|| random_zone(random))
    }

    fn holds(zones: &[Zone], [x, y]: [i64; 2], shift: i64) -> bool {
        let point = [0, x + shift, y + shift];
        let meets = |each: &Constraint| {
            point[each.left] - point[each.right] < each.constant() * UNIT + i64::from(!each.is_strict())
        };
        zones.iter().any(|zone| zone.constraints().iter().all(meets))
    }

    #[test]
    fn delays_around_barriers_agree_with_walking_along_the_line() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let zone = [random_zone(&mut random)];
            let barriers: Vec<_> = (0..random.usize(..3)).map(|_| random_zone(&mut random)).collect();
            let (after, before) =
                (Union::after_delay(&zone[0], &barriers), Union::before_delay(&zone[0], &barriers));
            for _ in 0..30 {
                let point = [4 * random.i64(0..12), 4 * random.i64(0..12)];
                let is_free = |from, to| (from..to).all(|shift| !holds(&barriers, point, shift));
                let comes = (-FAR..=0).step_by(2).any(|from| holds(&zone, point, from) && is_free(from, 0));
                let goes = (0..FAR).step_by(2).any(|to| holds(&zone, point, to) && is_free(0, to));
                assert_eq!((holds(&after.0, point, 0), holds(&before.0, point, 0)), (comes, goes));
            }
        }
    }
}
