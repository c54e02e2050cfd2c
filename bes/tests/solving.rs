//! The solver against the naive one, the validator against forged proofs, and the text format.

use ta_bes::testing::Random;
use ta_bes::{Block, Diagnostic, Equations, Error, Name, Operator, Reason, Sign, Solver, System};

const BLOCKS: u32 = 4;

fn random(seed: u64) -> Random {
    let pick = |choices: u64| (seed % choices) as u32;
    Random {
        seed,
        block_size: 1 + pick(13),
        max_operands: 1 + pick(5),
        constants: 40 * pick(7),
        alternatives: 100 * pick(11),
    }
}

#[test]
fn fresh_and_reused_solvers_agree_with_iteration_and_prove_it() {
    for mut system in (0..1500).map(random) {
        let mut reused = Solver::new(system);
        for (variable, expected) in system.solve_naively(BLOCKS).into_iter().enumerate().rev() {
            for solver in [&mut Solver::new(system), &mut reused] {
                let diagnostic = solver.diagnostic(&(variable as u32)).unwrap();
                assert_eq!(diagnostic.value, expected, "{variable} of {system:?}");
                diagnostic.validate(&mut system).unwrap();
            }
        }
    }
}

#[test]
fn text_and_excerpts_keep_the_value() {
    for system in (0..300).map(random) {
        let values = system.solve_naively(BLOCKS);
        let mut text = system.text(BLOCKS);
        for _ in 0..2 {
            let equations = Equations::parse("random.bes", &text).unwrap();
            let root = equations.variable(system.name(values.len() as u32 - 1)).unwrap();
            let diagnostic = Solver::new(&equations).diagnostic(&root).unwrap();
            assert_eq!(Some(&diagnostic.value), values.last());
            text = equations.excerpt(&diagnostic);
        }
    }
}

/// A system given by a function, with the ranks given by another.
struct Given<F>(F, fn(u32) -> u32);

impl<F: FnMut(u32) -> Option<Vec<u32>>> System for Given<F> {
    type Variable = u32;
    type Error = ();

    fn block(&self, variable: &u32) -> Block {
        Block::new(self.1(*variable), Sign::Greatest)
    }

    fn equation(&mut self, variable: &u32, operands: &mut Vec<u32>) -> Result<Operator, ()> {
        *operands = self.0(*variable).ok_or(())?;
        Ok(if operands.is_empty() { Operator::Or } else { Operator::And })
    }
}

#[test]
fn solving_stops_when_the_root_is_known() {
    let endless_tree =
        |variable| Some(if variable == 6 { vec![] } else { vec![2 * variable, 2 * variable + 1] });
    let mut solver = Solver::new(Given(endless_tree, |_| 0));
    assert_eq!(solver.solve(&1), Ok(false));
    assert!(solver.variable_count() < 16);
}

#[test]
fn long_chains_of_variables_and_blocks_need_no_stack() {
    for rank in [|_| 0, |variable| variable] {
        let mut solver =
            Solver::new(Given(|variable: u32| Some(Vec::from_iter(variable.checked_sub(1))), rank));
        let diagnostic = solver.diagnostic(&200_000).unwrap();
        assert_eq!((diagnostic.value, diagnostic.reasons.len()), (false, 200_001));
        diagnostic.validate(solver.system_mut()).unwrap();
    }
}

#[test]
fn an_interrupted_solver_carries_on() {
    let mut fails = false;
    let every_other = |variable: u32| {
        fails = !fails;
        (!fails).then(|| Vec::from_iter(variable.checked_sub(1)))
    };
    let mut solver = Solver::new(Given(every_other, |_| 0));
    assert_eq!((0..20).find_map(|_| solver.solve(&9).ok()), Some(false));
}

#[test]
fn a_cancelled_solver_carries_on() {
    let mut solver = Solver::new(Given(|variable: u32| Some(Vec::from_iter(variable.checked_sub(1))), |_| 0));
    assert_eq!(solver.solve_until(&9, || true), Err(Error::Cancelled));
    assert_eq!(solver.solve(&9), Ok(false));
}

#[test]
fn a_use_of_a_higher_block_is_refused() {
    let mut solver = Solver::new(Given(|variable| Some(vec![1 - variable]), |variable| variable));
    assert_eq!(solver.solve(&1), Err(Error::BlockOrder));
}

#[test]
fn forged_proofs_are_refused() {
    let equations =
        Equations::parse("f", "block mu B0 is X0 = X0 or X1  X1 = true  X2 = X1 and X2 end block").unwrap();
    let proves_true = |reasons: &[(usize, &[usize])]| {
        let reasons = reasons.iter().map(|(variable, kept)| Reason::new(*variable, kept.to_vec()));
        Diagnostic::new(true, reasons.collect()).validate(&mut &equations).is_ok()
    };
    assert!(proves_true(&[(0, &[1]), (1, &[])]));
    assert!(!proves_true(&[(0, &[0])]), "a cycle in a least block");
    assert!(!proves_true(&[(0, &[])]), "no operand of an `or`");
    assert!(!proves_true(&[(2, &[1]), (1, &[])]), "half of an `and`");
    assert!(!proves_true(&[(0, &[7])]), "an operand out of range");
}

#[test]
fn hints_comments_and_gaps_are_read() {
    let text =
        "(* c *) block nu B7 unique mode 4 is X9 = X9 and true end block block mu B0 is X5 = X9_7 end block";
    let equations = Equations::parse("f", text).unwrap();
    assert_eq!(Solver::new(&equations).solve(&equations.variable(Name::new(0, 5)).unwrap()), Ok(true));
}

#[test]
fn bad_text_is_refused_with_its_line() {
    for (text, expected) in [
        ("", "f:1: this is an empty file, not an equation system (.bes)"),
        ("(* *)", "f:1: expected `block`, but the file ends"),
        ("block mu B0 is\nX0 = true or X1 end block", "f:2: X1 is not defined in B0"),
        ("block mu B0 is X0 = true\nX0 = true end block", "f:2: X0 is defined twice in B0"),
        ("block mu B0 is\nX0 = X0 and X0 or X0", "f:2: one equation cannot mix `and` with `or`"),
        ("block mu B0 is\n(* X0", "f:2: this comment is never closed"),
        ("block mu B0 is X0 = é", "f:1: expected `true`, `false` or a variable, found `é`"),
        (
            "block mu B0 is X0 = X0_1 end block\nblock mu B1 is X0 = X0_2 end block\nblock nu B2 is X0 = X0_1 end block",
            "f:3: blocks B2 and B1 depend on each other",
        ),
    ] {
        assert_eq!(Equations::parse("f", text).unwrap_err().to_string(), expected);
    }
}
