//! Operations on single zones.

use proptest::{collection::vec, option, prelude::*};
use ta_dbm::{Bound, Origin, Relation, Zone};

use crate::shapes::*;

fn changed(shape: &Shape, operation: impl FnOnce(&mut Zone<i16>)) -> Zone<i16> {
    let mut zone = shape.zone.clone();
    operation(&mut zone);
    zone
}

pub(crate) fn delayed(valuation: &Valuation, delay: i64) -> Valuation {
    [0, valuation[1] + delay, valuation[2] + delay, valuation[3] + delay]
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn constraining_keeps_the_points_that_meet_the_constraint(a in shape(), facet in facet(), vs in valuations()) {
        let (mut zone, constraint) = (a.zone.clone(), facet.constraint());
        let admitted = grid().any(|v| a.holds(&v) && facet.holds(&v));
        prop_assert_eq!(zone.admits(constraint), admitted);
        prop_assert_eq!(zone.satisfies(constraint), !zone.admits(constraint.complement()));
        prop_assert_eq!(zone.constrain(constraint), Ok(admitted));
        assert_is(&zone, &vs, |v| a.holds(v) && (facet.holds(v) || !admitted));
    }

    #[test]
    fn constraining_at_once_is_constraining_in_turn(
        a in shape(),
        mut facets in vec(facet(), 0..3),
        uppers in vec((1..DIMENSION, 0..5_i64, any::<bool>()), 0..5),
    ) {
        facets.extend(uppers.into_iter().map(|(clock, constant, strict)| Facet(clock, 0, constant, strict)));
        let (mut at_once, mut in_turn) = (a.zone.clone(), a.zone);
        let met = facets.iter().all(|facet| in_turn.constrain(facet.constraint()).unwrap());
        prop_assert_eq!(at_once.constrain_all(&constraints(&facets)), Ok(met));
        assert_closed(&at_once);
        prop_assert!(!met || at_once == in_turn);
    }

    #[test]
    fn intersection_keeps_the_common_points(a in shape(), b in shape(), vs in valuations()) {
        let (mut zone, met) = (a.zone.clone(), grid().any(|v| a.holds(&v) && b.holds(&v)));
        prop_assert_eq!(zone.intersect(&b.zone), Ok(met));
        assert_is(&zone, &vs, |v| a.holds(v) && (b.holds(v) || !met));
    }

    #[test]
    fn relations_compare_the_sets_of_points(a in shape(), b in shape()) {
        let within = |a: &Shape, b: &Shape| grid().all(|v| !a.holds(&v) || b.holds(&v));
        let (subset, superset, relation) = (within(&a, &b), within(&b, &a), a.zone.relation(&b.zone));
        prop_assert_eq!(a.zone.is_subset_of(&b.zone), subset);
        prop_assert_eq!(matches!(relation, Relation::Equal | Relation::Subset), subset);
        prop_assert_eq!(matches!(relation, Relation::Equal | Relation::Superset), superset);
        prop_assert_eq!(a.zone == b.zone, subset && superset);
    }

    #[test]
    fn delays_move_points_along_the_diagonal(a in shape(), vs in valuations()) {
        assert_is(&changed(&a, Zone::up), &vs, |v| (0..HORIZON).any(|d| a.holds(&delayed(v, -d))));
        assert_is(&changed(&a, Zone::strictly_up), &vs, |v| (1..HORIZON).any(|d| a.holds(&delayed(v, -d))));
        assert_is(&changed(&a, Zone::down), &vs, |v| (0..HORIZON).any(|d| a.holds(&delayed(v, d))));
    }

    #[test]
    fn one_clock_runs_as_if_the_others_were_stopped(a in shape(), running in 1..DIMENSION) {
        let stopped: Vec<_> = (1..DIMENSION).filter(|clock| *clock != running).collect();
        prop_assert_eq!(changed(&a, |zone| zone.up_alone(running)), changed(&a, |zone| zone.up_except(&stopped)));
    }

    #[test]
    fn a_delay_with_stopwatches_gives_the_smallest_enclosing_zone(a in shape(), stopped in vec(1..DIMENSION, 0..3)) {
        let zone = changed(&a, |zone| zone.up_except(&stopped));
        let rate = |clock| i64::from(clock != 0 && !stopped.contains(&clock));
        assert_closed(&zone);
        for entry in entries(&zone) {
            let grows = rate(entry.left) > rate(entry.right);
            prop_assert_eq!(entry.bound, if grows { Bound::INFINITY } else { a.zone.bound(entry.left, entry.right) });
        }
        for v in grid().filter(|v| a.holds(v)).step_by(101) {
            let later: Valuation = std::array::from_fn(|clock| v[clock] + rate(clock) * HORIZON);
            prop_assert!(zone.contains(&point(&later)));
        }
    }

    #[test]
    fn a_freed_clock_takes_any_value(a in shape(), clock in 1..DIMENSION, vs in valuations()) {
        assert_is(&changed(&a, |zone| zone.free(clock)), &vs, |v| (0..HORIZON).any(|value| a.holds(&with(v, clock, value))));
    }

    #[test]
    fn assignment_gives_the_image(a in shape(), origins in vec(origin(), 3), vs in valuations()) {
        let map = |v: Valuation| [0, 1, 2].map(|k| v[origins[k].clock] + origins[k].offset * UNIT);
        let mut zone = Zone::zero(1);
        zone.assign_from(&a.zone, &origins).unwrap();
        for [x, y, z] in grid().filter(|v| a.holds(v)).step_by(29).map(map) {
            prop_assert!(zone.contains(&point(&[0, x, y, z])));
        }
        // A clock that is dropped may need a value between those of the grid.
        let has_preimage = |w: &Valuation| {
            let values = |clock| match origins.iter().position(|origin| origin.clock == clock) {
                Some(k) => w[k + 1] - origins[k].offset * UNIT..=w[k + 1] - origins[k].offset * UNIT,
                None => 0..=HORIZON + UNIT,
            };
            let fits = |v: Valuation| map(v) == w[1..];
            let first = [0, *values(1).start(), *values(2).start(), *values(3).start()];
            fits(first) && values(1).any(|x| values(2).any(|y| values(3).any(|z| a.holds(&[0, x, y, z]))))
        };
        assert_is(&zone, &vs, has_preimage);
    }

    #[test]
    fn assigning_one_clock_is_assigning_all(a in shape(), clock in 1..DIMENSION, value in origin()) {
        let origins = [1, 2, 3].map(|other| if other == clock { value } else { Origin::clock(other) });
        let expected = changed(&a, |zone| zone.assign_from(&a.zone, &origins).unwrap());
        prop_assert_eq!(changed(&a, |zone| zone.assign(clock, value).unwrap()), expected);
    }

    #[test]
    fn rearranging_moves_old_clocks_and_leaves_new_ones_free(
        a in shape(),
        order in Just([1, 2, 3]).prop_shuffle(),
        new in option::of(0..3_usize),
        vs in valuations(),
    ) {
        let sources = [0, 1, 2].map(|k| (new != Some(k)).then_some(order[k]));
        let old = |v: &Valuation| (0..3).fold(*v, |old, k| with(&old, order[k], v[k + 1]));
        let has_preimage = |v: &Valuation| match new {
            Some(k) => (0..2 * HORIZON).any(|value| a.holds(&with(&old(v), order[k], value))),
            None => a.holds(&old(v)),
        };
        assert_is(&changed(&a, |zone| zone.rearrange(&sources)), &vs, has_preimage);
        let shrunk_and_grown = changed(&a, |zone| [9, DIMENSION - 1, DIMENSION].into_iter().for_each(|n| zone.resize(n)));
        prop_assert_eq!(shrunk_and_grown, changed(&a, |zone| zone.free(DIMENSION - 1)));
    }

    #[test]
    fn the_hull_admits_only_what_an_operand_does(a in shape(), b in shape(), facet in facet()) {
        let hull = changed(&a, |zone| zone.convex_hull(&b.zone));
        assert_closed(&hull);
        let admitted = grid().any(|v| facet.holds(&v) && (a.holds(&v) || b.holds(&v)));
        prop_assert_eq!(hull.admits(facet.constraint()), admitted);
    }

    #[test]
    fn the_sample_is_in_the_zone(a in shape()) {
        prop_assert!(a.holds(&valuation(&a.zone.sample().unwrap())));
    }

    #[test]
    fn a_matrix_gives_the_points_within_its_bounds(facets in vec(facet(), 0..7), vs in valuations()) {
        let mut bounds = [Bound::INFINITY; DIMENSION * DIMENSION];
        for edge in constraints::<i16>(&facets) {
            let entry = &mut bounds[edge.left * DIMENSION + edge.right];
            *entry = edge.bound.min(*entry);
        }
        let holds = |v: &Valuation| facets.iter().all(|facet| facet.holds(v));
        match Zone::from_bounds(DIMENSION, &bounds).unwrap() {
            Some(zone) => assert_is(&zone, &vs, holds),
            None => prop_assert!(!grid().any(|v| holds(&v))),
        }
    }

    #[test]
    fn the_minimal_graph_describes_the_zone_and_has_nothing_to_spare(a in shape()) {
        let graph = a.zone.minimal_graph();
        let around = || grid().step_by(7).map(|v| delayed(&v, -UNIT));
        for v in around() {
            prop_assert_eq!(graph.iter().all(|&edge| point(&v).satisfies(edge)), a.holds(&v));
        }
        for spared in 0..graph.len() {
            // With the zero clock as one more ordinary clock, no sign is taken for granted.
            let mut others = Zone::universe(DIMENSION + 1);
            let mut shifted = graph.iter().map(|edge| ta_dbm::Constraint::new(edge.left + 1, edge.right + 1, edge.bound));
            for (_, edge) in shifted.clone().enumerate().filter(|&(k, _)| k != spared) {
                others.constrain(edge).unwrap();
            }
            prop_assert!(!others.satisfies(shifted.nth(spared).unwrap()));
        }
    }
}
