//! Runs bytecode on one state.
//!
//! Updates write the state in place and keep a journal, so trying a transition costs as much as it
//! writes, however large the state is. Clocks are never read: what the code says about them is
//! recorded for the zone operations that follow.

use ta_model::{Comparison, MAX_LOOP_ITERATIONS};

use super::memo::{Memo, Reads};
use super::{Bytecode, Cell, Entry, FORGOTTEN, Op};
use crate::atom::Atom;

/// A loop may leave this many entries in the journal, beyond two for each cell, before it is shortened.
const JOURNAL_SLACK: usize = 1024;

/// Why code did not finish. The certifier describes faults, so none of their detail is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Trap {
    Fault,
    /// This state cell was read after its value had been forgotten.
    Forgotten(Cell),
}

/// `clock = from + value`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClockSet {
    pub(crate) clock: u32,
    pub(crate) from: u32,
    pub(crate) value: i32,
}

/// The cells of one thread, and what its code has recorded.
pub(crate) struct Vm<'a> {
    pub(super) code: &'a Bytecode,
    pub(crate) cells: Vec<i32>,
    /// The state cells written since the last undo, with their values before.
    pub(crate) journal: Vec<(Cell, i32)>,
    pub(crate) atoms: Vec<Atom>,
    pub(crate) clock_sets: Vec<ClockSet>,
    pub(crate) stopped: Vec<u32>,
    returns: Vec<usize>,
    pub(super) reads: Reads,
    pub(super) memo: Memo,
}

impl Atom {
    /// Appends the one or two atoms of `left - right ~ bound`.
    pub(crate) fn compare(left: u32, right: u32, comparison: Comparison, bound: i32, atoms: &mut Vec<Self>) {
        let strict = matches!(comparison, Comparison::Less | Comparison::Greater);
        if !matches!(comparison, Comparison::AtLeast | Comparison::Greater) {
            atoms.push(Self::new(left, right, bound.into(), strict));
        }
        if !matches!(comparison, Comparison::AtMost | Comparison::Less) {
            atoms.push(Self::new(right, left, -i64::from(bound), strict));
        }
    }
}

/// Undoing needs only the oldest value of each cell, and an endless loop must not fill the memory.
#[cold]
fn keep_first_writes(journal: &mut Vec<(Cell, i32)>) {
    journal.sort_by_key(|(cell, _)| *cell);
    journal.dedup_by_key(|(cell, _)| *cell);
}

impl<'a> Vm<'a> {
    pub(crate) fn new(code: &'a Bytecode) -> Self {
        Self {
            code,
            cells: code.cells.clone(),
            journal: Vec::new(),
            atoms: Vec::new(),
            clock_sets: Vec::new(),
            stopped: Vec::new(),
            returns: Vec::new(),
            reads: Reads::default(),
            memo: Memo::default(),
        }
    }

    /// Writes a state cell so that it can be undone.
    #[inline]
    pub(crate) fn write(&mut self, cell: Cell, value: i32) {
        let old = std::mem::replace(&mut self.cells[cell as usize], value);
        self.journal.push((cell, old));
    }

    /// Gives a state cell its initial value again.
    #[inline]
    pub(crate) fn blank(&mut self, cell: Cell) {
        let initial = self.code.cells[cell as usize];
        if self.cells[cell as usize] != initial {
            self.write(cell, initial);
        }
    }

    #[inline]
    pub(crate) fn undo(&mut self) {
        while let Some((cell, old)) = self.journal.pop() {
            self.cells[cell as usize] = old;
        }
    }

    /// Runs the code at `entry` and returns what it yields.
    #[inline]
    pub(crate) fn run(&mut self, entry: Entry) -> Result<i32, Trap> {
        self.execute::<false>(entry)
    }

    /// With `TRACED` it also notes which state cells are read.
    pub(super) fn execute<const TRACED: bool>(&mut self, entry: Entry) -> Result<i32, Trap> {
        let Self { code, cells, journal, atoms, clock_sets, stopped, returns, reads, .. } = self;
        let (ops, cells) = (code.ops.as_slice(), cells.as_mut_slice());
        let mut counter = entry as usize;
        // Back edges are fewer than iterations, so the certifier runs out first and agrees.
        let mut fuel = MAX_LOOP_ITERATIONS + 1;
        returns.clear();

        macro_rules! cell {
            ($cell:expr) => {
                cells[$cell as usize]
            };
        }
        macro_rules! get {
            ($cell:expr) => {{
                let cell = $cell as usize;
                if TRACED {
                    reads.note(cell);
                }
                cells[cell]
            }};
        }
        macro_rules! within {
            ($limits:expr, $value:expr) => {{
                let value = $value;
                checked!($limits.position(value));
                value
            }};
        }
        macro_rules! checked {
            ($value:expr) => {
                $value.ok_or(Trap::Fault)?
            };
        }
        macro_rules! store {
            ($cell:expr, $value:expr) => {{
                let (cell, value) = ($cell as usize, $value);
                within!(code.limits[cell], value);
                if cell < code.state_len {
                    journal.push((cell as Cell, cells[cell]));
                }
                cells[cell] = value;
            }};
        }
        macro_rules! repeat {
            ($next:expr) => {{
                fuel = checked!(fuel.checked_sub(1));
                if journal.len() > 2 * code.state_len + JOURNAL_SLACK {
                    keep_first_writes(journal);
                }
                counter = $next as usize;
            }};
        }

        loop {
            let op = &ops[counter];
            counter += 1;
            if TRACED {
                reads.instructions += 1;
            }
            match *op {
                Op::Move { to, value } => cell!(to) = get!(value),
                Op::Add { to, a, b } => cell!(to) = checked!(get!(a).checked_add(get!(b))),
                Op::Subtract { to, a, b } => cell!(to) = checked!(get!(a).checked_sub(get!(b))),
                Op::Multiply { to, a, b } => cell!(to) = checked!(get!(a).checked_mul(get!(b))),
                Op::SetLocal { to, value, limits } => cell!(to) = within!(limits, get!(value)),
                Op::AddToLocal { to, a, b, limits } => {
                    cell!(to) = within!(limits, checked!(get!(a).checked_add(get!(b))))
                }
                Op::Unary { operator, to, a } => cell!(to) = checked!(operator.apply(get!(a))),
                Op::Binary { operator, to, a, b } => cell!(to) = checked!(operator.apply(get!(a), get!(b))),
                Op::Index { to, base, index, limits, stride } => {
                    cell!(to) = get!(base) + (checked!(limits.position(get!(index))) * stride) as i32;
                }
                Op::LoadElement { to, base, index, limits, stride } => {
                    cell!(to) = get!(get!(base) as u32 + checked!(limits.position(get!(index))) * stride);
                }
                Op::Load { to, address } => cell!(to) = get!(get!(address)),
                Op::Store { address, value } => store!(get!(address), get!(value)),
                Op::Copy { target, source, len } => {
                    let (target, source) = (get!(target) as u32, get!(source) as u32);
                    for shift in 0..len {
                        store!(target + shift, get!(source + shift));
                    }
                }
                Op::Same { to, target, source, len } => {
                    let (target, source) = (get!(target) as u32, get!(source) as u32);
                    cell!(to) = (0..len).all(|shift| get!(target + shift) == get!(source + shift)).into();
                }
                Op::Initialise { first, len } => {
                    (first..first + len).for_each(|cell| cell!(cell) = code.cells[cell as usize])
                }
                Op::Check { value, limits } => _ = checked!(limits.position(get!(value))),
                Op::Recall { address, len } => {
                    for cell in (get!(address) as u32..).take(len as usize) {
                        if get!(cell) == FORGOTTEN && code.forgotten.get(cell as usize) == Some(&true) {
                            return Err(Trap::Forgotten(cell));
                        }
                    }
                }
                Op::JumpIfForgotten { cell, next } => {
                    if get!(cell) == FORGOTTEN {
                        counter = next as usize;
                    }
                }
                Op::Forget { cell } => journal.push((cell, std::mem::replace(&mut cell!(cell), FORGOTTEN))),
                Op::Jump { next } => counter = next as usize,
                Op::JumpIf { test, a, b, next } => {
                    if test.holds(get!(a), get!(b)) {
                        counter = next as usize;
                        // Keeps this a real branch, which the processor can run ahead of.
                        std::hint::black_box(());
                    }
                }
                Op::RepeatIf { test, a, b, next } => {
                    if test.holds(get!(a), get!(b)) {
                        repeat!(next);
                    }
                }
                Op::RepeatUpTo { counter: local, last, next } => {
                    if get!(local) < last {
                        cell!(local) += 1;
                        repeat!(next);
                    }
                }
                Op::Call { next } => returns.push(std::mem::replace(&mut counter, next as usize)),
                Op::Return => counter = checked!(returns.pop()),
                Op::Fault => return Err(Trap::Fault),
                Op::Constrain { comparison, left, right, bound } => {
                    Atom::compare(get!(left) as u32, get!(right) as u32, comparison, get!(bound), atoms);
                }
                Op::SetClock { clock, from, value } => {
                    let value = checked!(Some(get!(value)).filter(|value| *value >= 0));
                    clock_sets.push(ClockSet { clock: get!(clock) as u32, from: get!(from) as u32, value });
                }
                Op::SetRate { clock, rate } => match get!(rate) {
                    0 => stopped.push(get!(clock) as u32),
                    1 => {}
                    _ => return Err(Trap::Fault),
                },
                Op::Finish { value } => return Ok(get!(value)),
            }
        }
    }
}
