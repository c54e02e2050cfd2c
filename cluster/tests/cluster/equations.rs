use std::convert::Infallible;

use ta_bes::testing::Random;
use ta_bes::{Block, Diagnostic, Distributor, Error, Operator, Sign, Solve, Solver, System};

use crate::{on_each_size, seeds};

const BLOCKS: u32 = 4;

fn assert_agrees(solver: &mut dyn Solve<Random>) -> Result<(), Error<Infallible>> {
    let mut system = *solver.system_mut();
    let all: Vec<_> = (0..BLOCKS * system.block_size).rev().collect();
    let mut sequential = Solver::new(system);
    // Single questions first, so that blocks are left half done and entered again.
    for root in all.iter().step_by(all.len().div_ceil(3)) {
        let diagnostic = Diagnostic::find(solver, root)?;
        diagnostic.validate(&mut system)?;
        assert_eq!(diagnostic.value, sequential.solve(root)?, "{system:?}");
    }
    assert_eq!(solver.values(&all)?, sequential.values(&all)?, "{system:?}");
    Ok(())
}

#[test]
fn random_systems_have_the_sequential_values_and_valid_diagnostics() {
    on_each_size(|cluster| {
        for seed in seeds(cluster, 6) {
            let mut dice = fastrand::Rng::with_seed(seed);
            let system = Random {
                seed: dice.u64(..),
                block_size: dice.choice([2, 5, 12, 40]).unwrap(),
                max_operands: dice.u32(1..6),
                constants: dice.choice([0, 5, 200]).unwrap(),
                alternatives: dice.u32(..=1000),
            };
            match (seed % 3, cluster.team().rank()) {
                (0, 0) => cluster.deal(system, 0..BLOCKS * system.block_size, assert_agrees).unwrap(),
                (0, _) => cluster.serve_dealt().unwrap(),
                (_, rank) => assert_eq!(cluster.solve(system, assert_agrees).unwrap().is_some(), rank == 0),
            }
        }
    });
}

/// An endless tree of conjunctions in a greatest block. The nodes that a function picks rest instead on a
/// cycle in a least block below, and so are false.
struct Tree<F>(F);

impl<F: Fn(u64) -> Result<bool, String>> System for Tree<F> {
    type Variable = (bool, u64);
    type Error = String;

    fn block(&self, &(is_low, _): &(bool, u64)) -> Block {
        if is_low { Block::new(0, Sign::Least) } else { Block::new(1, Sign::Greatest) }
    }

    fn equation(
        &mut self,
        &(is_low, node): &(bool, u64),
        operands: &mut Vec<(bool, u64)>,
    ) -> Result<Operator, String> {
        if is_low || (self.0)(node)? {
            operands.push((true, node));
        } else {
            operands.extend([0, 1].map(|side| (false, node.wrapping_mul(2) + side)));
        }
        Ok(Operator::And)
    }
}

#[test]
fn a_lower_block_is_closed_and_the_root_decided_while_the_upper_one_is_endless() {
    on_each_size(|cluster| {
        let value = cluster.solve(Tree(|node| Ok(node == 1000)), |solver| solver.value(&(false, 1))).unwrap();
        assert_ne!(value, Some(true));
    });
}

#[test]
fn the_error_of_an_equation_reaches_rank_0_whoever_meets_it() {
    on_each_size(|cluster| {
        for faulty in 100..106 {
            let tree = Tree(|node| if node == faulty { Err(format!("no {node}")) } else { Ok(false) });
            let expected = if cluster.team().rank() == 0 {
                Err(Error::System(format!("no {faulty}")))
            } else {
                Ok(None)
            };
            assert_eq!(cluster.solve(tree, |solver| solver.value(&(false, 1))), expected);
        }
    });
}

#[test]
fn a_proof_that_is_too_large_can_still_be_fetched_later() {
    let system = Random::unsettled(1600.0);
    on_each_size(|cluster| {
        let proved = cluster.solve(system, |solver| {
            assert!(!solver.fetch_proof(&0, 100)?);
            Diagnostic::find(solver, &0)?.validate(solver.system_mut())
        });
        proved.unwrap();
    });
}
