//! Who waits for whom: linked lists in one arena, whose cells are reused.

/// Those that wait for one variable.
#[derive(Clone, Copy)]
pub struct WaitList(u32);

impl WaitList {
    /// Nobody.
    pub const EMPTY: Self = Self(u32::MAX);
}

/// The cells of many lists. The caller keeps their number within 32 bits.
pub struct Waiters<T> {
    cells: Vec<(T, WaitList)>,
    free: WaitList,
}

impl<T> Default for Waiters<T> {
    fn default() -> Self {
        Self { cells: Vec::new(), free: WaitList::EMPTY }
    }
}

impl<T: Copy> Waiters<T> {
    /// How many cells there are, free ones included.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn first(&self, list: WaitList) -> Option<T> {
        self.cells.get(list.0 as usize).map(|cell| cell.0)
    }

    /// Adds a waiter at the front.
    pub fn push(&mut self, list: &mut WaitList, waiter: T) {
        let (cell, free) = ((waiter, *list), self.free);
        if let Some(reused) = self.cells.get_mut(free.0 as usize) {
            self.free = std::mem::replace(reused, cell).1;
            *list = free;
        } else {
            *list = WaitList(self.cells.len() as u32);
            self.cells.push(cell);
        }
    }

    /// Removes the first waiter.
    pub fn pop(&mut self, list: &mut WaitList) -> Option<T> {
        let (waiter, next) = self.cells.get_mut(list.0 as usize)?;
        let rest = std::mem::replace(next, self.free);
        self.free = std::mem::replace(list, rest);
        Some(*waiter)
    }
}
