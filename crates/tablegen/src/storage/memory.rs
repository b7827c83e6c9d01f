//! How much memory a solver may take, and large allocations that fail politely.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;
use mexlab_model::MemoryLimit;

use crate::halt::{Attempt, Halt};

/// Smaller blocks would pay more to clear a huge page than they gain from it.
const HUGE_PAGES_FROM: usize = 4 << 20;

pub(crate) struct Memory {
    pub limit: MemoryLimit,
    used: AtomicU64,
}

impl Memory {
    pub fn new(stated: Option<u64>) -> Arc<Memory> {
        Arc::new(Memory { limit: MemoryLimit::new(stated), used: AtomicU64::new(0) })
    }

    /// Whether this much can be held beside the blocks.
    pub fn check(&self, bytes: u64) -> Attempt<()> {
        if self.limit.allows(self.used.load(Relaxed).saturating_add(bytes)) { Ok(()) } else { Err(Halt::OutOfMemory) }
    }

    pub fn zeroed<T: Zeroable>(self: &Arc<Self>, len: usize) -> Attempt<Block<T>> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Halt::OutOfMemory)?;
        self.check(bytes as u64)?;
        let mut block = self.lazy(len)?;
        block.charged = bytes as u64;
        self.used.fetch_add(block.charged, Relaxed);
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGES_FROM {
            // Only a hint: without huge pages the block is merely slower.
            let _ = block.map.advise(memmap2::Advice::HugePage);
        }
        Ok(block)
    }

    /// A block of which little may ever be touched. It does not count against the limit.
    pub fn lazy<T: Zeroable>(self: &Arc<Self>, len: usize) -> Attempt<Block<T>> {
        let map = MmapMut::map_anon((len * size_of::<T>()).max(1)).map_err(|_| Halt::OutOfMemory)?;
        Ok(Block { map, len, charged: 0, memory: Arc::clone(self), item: PhantomData })
    }
}

/// # Safety
/// All zero bytes must be a value of the type, and it must need no drop.
pub(crate) unsafe trait Zeroable {}
// SAFETY: an atomic integer has the layout of an integer.
unsafe impl Zeroable for AtomicI32 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicI64 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicU64 {}

/// A slice that starts as zeros and takes real memory only where it is touched.
pub(crate) struct Block<T> {
    map: MmapMut,
    len: usize,
    charged: u64,
    memory: Arc<Memory>,
    item: PhantomData<T>,
}

impl<T: Zeroable> Deref for Block<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is writable, page-aligned and long enough, and it began as zeros.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        self.memory.used.fetch_sub(self.charged, Relaxed);
    }
}
