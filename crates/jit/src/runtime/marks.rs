//! The values of a position's moves, on their way to the array from which the solver takes the mex.

use std::mem::MaybeUninit;

/// Compiled code appends values here, and they are marked in batches. A store whose address waits for a table
/// look-up can hold up the loads behind it; a store to the next place in a buffer lets the look-ups overlap.
#[repr(C)]
pub struct Marks<'a> {
    pub waiting: MaybeUninit<[u32; Marks::WAITING]>,
    seen: &'a mut [u32],
    stamp: u32,
}

impl<'a> Marks<'a> {
    /// A power of two.
    pub const WAITING: usize = 512;

    #[inline]
    pub fn new(seen: &'a mut [u32], stamp: u32) -> Self {
        Marks { waiting: MaybeUninit::uninit(), seen, stamp }
    }

    /// Stamps the first `count` values. One beyond the end of `seen` stamps its last entry.
    ///
    /// # Safety
    /// That many have been written.
    #[inline]
    pub unsafe fn flush(&mut self, count: usize) {
        let Some(last) = self.seen.len().checked_sub(1) else { return };
        // SAFETY: the caller's promise.
        let values = unsafe { std::slice::from_raw_parts(self.waiting.as_ptr().cast::<u32>(), count) };
        let (seen, stamp) = (&mut *self.seen, self.stamp);
        values.iter().for_each(|&value| seen[last.min(value as usize)] = stamp);
    }
}
