use std::cell::Cell;

use ta_lts::{
    Bisimulation, Confluent, Error, Formula, Interface, Lts, Purpose, Relabelling, Relation,
    TransitionSystem, compare,
};

use crate::{Plain, read};

fn ring(states: u32) -> Lts {
    let transitions = (0..states).map(|state| (state, "a".to_owned(), (state + 1) % states)).collect();
    Plain { states, transitions }.lts()
}

#[test]
fn every_tool_stops_when_it_is_told_to() {
    let (lts, stop) = (read("des (0,2,2)\n(0,i,1)\n(1,a,0)"), || true);
    let purpose = Purpose::parse("p", "des (0,2,2)\n(0,a,1)\n(1,ACCEPT,1)").unwrap();
    for result in [
        lts.minimise_until(Bisimulation::Branching, stop).map(drop),
        lts.compare_until(&lts, Relation::Weak.equivalence(), stop).map(drop),
        Lts::explore(Confluent::new(lts.until(stop))).map(drop),
        Formula::parse("f", "<true*>@").unwrap().check(lts.until(stop)).map(drop),
        purpose.test_graph(lts.until(stop), &Relabelling::default(), &Interface::default()).map(drop),
    ] {
        assert!(matches!(result, Err(Error::Cancelled)), "{result:?}");
    }
}

/// The rings have a hundred states between them, and 2,499 pairs of those.
#[test]
fn a_comparison_can_be_stopped_after_it_has_seen_every_state() {
    let (left, right) = (ring(49), ring(51));
    for relation in [Relation::Strong, Relation::Weak, Relation::Trace, Relation::WeakTrace] {
        let calls = Cell::new(0);
        let must_stop = || calls.replace(calls.get() + 1) > 1000;
        let result = compare(left.until(must_stop), &right, relation.equivalence());
        assert!(matches!(result, Err(Error::Cancelled)), "{relation:?}");
    }
}
