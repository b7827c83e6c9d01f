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
    /// The most that has been asked for at one time.
    peak: AtomicU64,
    /// All that has been taken for positions and their values. Unlike the peak, it does not grow in jumps.
    tally: AtomicU64,
}

impl Memory {
    pub fn new(stated: Option<u64>) -> Arc<Memory> {
        let (used, peak, tally) = Default::default();
        Arc::new(Memory { limit: MemoryLimit::new(stated), used, peak, tally })
    }

    /// Whether this much can be held beside the blocks.
    pub fn check(&self, bytes: u64) -> Attempt<()> {
        let total = self.used().saturating_add(bytes);
        if total > self.peak.load(Relaxed) {
            self.peak.fetch_max(total, Relaxed);
        }
        if self.limit.allows(total) { Ok(()) } else { Err(Halt::OutOfMemory) }
    }

    /// What the blocks hold.
    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    pub fn tally(&self, bytes: u64) {
        self.tally.fetch_add(bytes, Relaxed);
    }

    /// The tally and the peak since the last call.
    pub fn take_usage(&self) -> (u64, u64) {
        (self.tally.swap(0, Relaxed), self.peak.swap(0, Relaxed))
    }

    pub fn zeroed<T: Zeroable>(self: &Arc<Self>, len: usize) -> Attempt<Block<T>> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Halt::OutOfMemory)?;
        let mut block = self.lazy(len)?;
        block.charge(bytes as u64)?;
        if bytes >= HUGE_PAGES_FROM {
            block.use_huge_pages();
        }
        Ok(block)
    }

    /// A block of which little may ever be touched. It counts against the limit as far as it is charged.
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

impl<T> Block<T> {
    /// Counts this many more of its bytes against the limit, for as long as it lives.
    pub fn charge(&mut self, bytes: u64) -> Attempt<()> {
        self.memory.check(bytes)?;
        self.charged += bytes;
        self.memory.used.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// Only a hint: without huge pages the block is merely slower.
    pub fn use_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise(memmap2::Advice::HugePage);
    }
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

#[inline]
pub(crate) fn prefetch<T>(_place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, so any address will do.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_place.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}
