//! A hash index of ids, in which the place of a key can be looked at before it is needed.
//!
//! A large search waits for memory twice for each successor: here, and at the state that an id stands
//! for. Looking ahead for many successors at once lets those waits overlap, which a general table's
//! interface does not allow. Nothing is ever removed, so plain linear probing will do.

use crate::Doubt;
use crate::halt::Halt;

const EMPTY: u32 = 0;

/// Each slot holds an id plus one in its low bits, and as much of the hash as fits above.
pub(super) struct Index {
    slots: Vec<u32>,
    id_mask: u32,
    /// How many ids it takes before it must grow.
    room: usize,
}

impl Index {
    pub(super) fn new() -> Self {
        Self { slots: vec![EMPTY], id_mask: 0, room: 0 }
    }

    /// The bytes that it takes with `len` ids, or will take if it is nearly full.
    pub(super) fn bytes(&self, len: usize) -> usize {
        size_of_val(self.slots.as_slice()) * if len > self.room / 32 * 31 { 2 } else { 1 }
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.slots.len() as u64) >> u32::BITS) as usize
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        (hash >> u32::BITS) as u32 & !self.id_mask
    }

    /// The id at the first place where a key would be looked for, or else 0.
    #[inline]
    pub(super) fn glance(&self, hash: u64) -> u32 {
        (self.slots[self.home(hash)] & self.id_mask).saturating_sub(1)
    }

    /// The id that `is_key` accepts, or else the slot where it belongs.
    #[inline]
    pub(super) fn find(&self, hash: u64, is_key: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            let slot = self.slots[at];
            if slot == EMPTY {
                return Err(at);
            }
            if slot & !self.id_mask == tag && is_key((slot & self.id_mask) - 1) {
                return Ok((slot & self.id_mask) - 1);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// Adds the next id at the slot that [`Self::find`] gave. `hash_of` must know the earlier ones.
    #[inline]
    pub(super) fn insert(
        &mut self,
        at: usize,
        hash: u64,
        id: u32,
        hash_of: impl Fn(u32) -> u64,
    ) -> Result<(), Halt> {
        if (id as usize) < self.room {
            self.slots[at] = self.tag(hash) | (id + 1);
            return Ok(());
        }
        // The old slots go first, so that both are never held at once.
        let wanted = (2 * self.slots.len()).clamp(16, u32::MAX as usize);
        self.slots = Vec::new();
        self.slots.try_reserve_exact(wanted).map_err(|_| Halt::Doubt(Doubt::MemoryLimit))?;
        self.slots.resize(wanted, EMPTY);
        (self.room, self.id_mask) = (wanted / 4 * 3, (wanted.next_power_of_two() - 1) as u32);
        for (id, hash) in (0..id).map(|id| (id, hash_of(id))).chain([(id, hash)]) {
            if let Err(at) = self.find(hash, |_| false) {
                self.slots[at] = self.tag(hash) | (id + 1);
            }
        }
        Ok(())
    }
}
