//! Boolean equation systems as text.

#![no_main]

use tacheck::bes::{Equations, Name, Solver};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(equations) = Equations::parse("system.bes", text) else { return };
    let Some(root) = equations.variable(Name::new(0, 0)) else { return };
    if let Ok(diagnostic) = Solver::new(&equations).diagnostic(&root) {
        diagnostic.validate(&mut &equations).expect("the solver's diagnostic is valid");
    }
});
