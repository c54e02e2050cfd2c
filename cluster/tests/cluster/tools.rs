use fastrand::Rng;
use ta_lts::{
    Confluent, Formula, Interface, Labels, Lts, Purpose, Relabelling, Relation, compare_on, reduce_on,
};

use crate::{on_each_size, seeds};

const RELATIONS: [Relation; 8] = {
    use Relation::*;
    [Strong, Branching, Weak, TauStar, Safety, Simulation, Trace, WeakTrace]
};

const FORMULAS: [&str; 5] = [
    "[ true* ] < true > true",
    r#"[ true* . "a?" ] mu X . (< true > true and [ not "x!" ] X)"#,
    r#"< true* > [ "i"* ] < "y!" > true"#,
    r#"< true* . "x!" > @"#,
    r#"[ true* . "a?" . true* . "y!" ] -|"#,
];

/// Two systems that differ in their last transition.
fn random_pair(dice: &mut Rng) -> [Lts; 2] {
    let states = dice.u32(2..9);
    let mut line = |source: u32| {
        let label = dice.choice(["i", "i", "a?", "x!", "y!"]).unwrap();
        format!("({},{label},{})\n", source % states, dice.u32(..states))
    };
    let common: String = (0..2 * states).map(&mut line).collect();
    [(); 2].map(|()| {
        let text = format!("des (0,{},{states})\n{common}{}", 2 * states + 1, line(1));
        Lts::read("random.aut", text.as_bytes(), Labels::default()).unwrap()
    })
}

fn text(lts: &Lts) -> Vec<(u32, String, u32)> {
    lts.transitions().map(|(source, label, target)| (source, label.to_owned(), target)).collect()
}

#[test]
fn the_four_tools_give_what_they_give_in_one_process() {
    let purpose = Purpose::parse("purpose", "des (0,3,3)\n(0,x!,1)\n(1,y!,2)\n(2,ACCEPT,2)").unwrap();
    let (rules, interface) = (Relabelling::default(), Interface::default());
    on_each_size(|cluster| {
        let is_leader = cluster.team().rank() == 0;
        for seed in seeds(cluster, 4) {
            let ([left, right], pick) = (random_pair(&mut Rng::with_seed(seed)), seed as usize);

            let relation = RELATIONS[pick % RELATIONS.len()];
            let goal = if seed % 3 == 0 { relation.preorder() } else { relation.equivalence() };
            let holds = is_leader.then_some(left.compare(&right, goal).unwrap().holds());
            assert_eq!(compare_on(cluster, &left, &right, goal).unwrap().map(|found| found.holds()), holds);
            assert_eq!(left.compare_on(cluster, &right, goal).unwrap().map(|found| found.holds()), holds);

            let formula = Formula::parse("formula.mcl", FORMULAS[pick % FORMULAS.len()]).unwrap();
            let answer = formula.check_on(cluster, &left, usize::MAX).unwrap();
            let values = answer.map(|answer| [answer.holds, formula.check(&answer.evidence).unwrap().holds]);
            assert_eq!(values, is_leader.then_some([formula.check(&left).unwrap().holds; 2]), "seed {seed}");

            let reduced = is_leader.then(|| text(&Lts::explore(Confluent::new(&left)).unwrap()));
            assert_eq!(reduce_on(cluster, &left).unwrap().as_ref().map(text), reduced, "seed {seed}");

            let shared = purpose.test_graph_on(cluster, &left, &rules, &interface).unwrap();
            match (shared, purpose.test_graph(&left, &rules, &interface).unwrap()) {
                (Some(Some(shared)), Some(alone)) => {
                    let [shared, alone] = [shared, alone].map(|graph| graph.complete().unwrap());
                    assert!(
                        shared.compare(&alone, Relation::Strong.equivalence()).unwrap().holds(),
                        "seed {seed}"
                    );
                }
                (shared, alone) => {
                    assert_eq!(shared.map(|graph| graph.is_some()), is_leader.then_some(alone.is_some()))
                }
            }
        }
    });
}

#[test]
fn a_chain_of_states_seldom_passes_between_processes() {
    const STATES: u64 = 8192;
    let lines: String = (0..STATES).map(|state| format!("({state},a,{})\n", state + 1)).collect();
    let text = format!("des (0,{STATES},{})\n{lines}", STATES + 1);
    let chain = Lts::read("chain.aut", text.as_bytes(), Labels::default()).unwrap();
    let formula = Formula::parse("formula.mcl", FORMULAS[0]).unwrap();
    on_each_size(|cluster| {
        if let Some(answer) = formula.check_on(cluster, &chain, usize::MAX).unwrap() {
            assert_eq!((answer.holds, answer.evidence.transition_count()), (false, STATES));
        }
        let batches = cluster.traffic().unwrap().batches;
        assert!(batches < STATES / 2, "{batches}");
    });
}
