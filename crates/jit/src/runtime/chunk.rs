//! A piece of the heap, with a flag for every 16 bytes that says where an object starts.
//!
//! An object runs up to the next flag that is not zero. So it needs no header, and any address in it finds it.

use std::ops::Range;
use std::ptr::NonNull;

/// Every object takes a whole number of these, and a value takes one.
pub const GRANULE: usize = 16;

/// The flags of the first granule of an array of values, of bytes, and of free space.
pub const VALUES: u8 = 1;
pub const BYTES: u8 = 2;
pub const FREE: u8 = 3;
/// During a collection these are set on every granule of an object that is reached, and of free space that is.
const LIVE: u8 = 0x80;
const VISITED: u8 = 0x40;

pub struct Chunk {
    /// The granules, then their flags and one more, which is always `FREE`.
    memory: NonNull<u8>,
    granules: usize,
}

// SAFETY: a chunk owns its memory, as a box does.
unsafe impl Send for Chunk {}
// SAFETY: as above.
unsafe impl Sync for Chunk {}

fn layout(granules: usize) -> Option<std::alloc::Layout> {
    std::alloc::Layout::from_size_align(granules.checked_mul(GRANULE + 1)?.checked_add(1)?, GRANULE).ok()
}

/// The index of the first flag for which `wanted` leaves a bit, or else the length. It is given eight at a time.
#[inline]
fn first(flags: &[u8], wanted: impl Fn(u64) -> u64) -> usize {
    let (words, rest) = flags.as_chunks::<8>();
    for (i, word) in words.iter().enumerate() {
        let found = wanted(u64::from_le_bytes(*word));
        if found != 0 {
            return 8 * i + found.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().position(|&flag| wanted(flag.into()) as u8 != 0).unwrap_or(rest.len())
}

impl Chunk {
    pub fn new(bytes: usize) -> Option<Chunk> {
        let granules = bytes.div_ceil(GRANULE);
        // SAFETY: the size is not zero.
        let memory = NonNull::new(unsafe { std::alloc::alloc_zeroed(layout(granules)?) })?;
        let mut chunk = Chunk { memory, granules };
        #[cfg(target_os = "linux")]
        chunk.ask_for_huge_pages();
        chunk.flags()[granules] = FREE;
        Some(chunk)
    }

    /// Faulting in a large table page by page takes as long as filling it.
    #[cfg(target_os = "linux")]
    fn ask_for_huge_pages(&self) {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, end) =
            (self.addresses().start.next_multiple_of(HUGE_PAGE), self.addresses().end & !(HUGE_PAGE - 1));
        if start < end {
            // SAFETY: the range is inside the chunk, and this advice changes no content.
            unsafe { libc::madvise(std::ptr::with_exposed_provenance_mut(start), end - start, libc::MADV_HUGEPAGE) };
        }
    }

    #[inline]
    pub fn addresses(&self) -> Range<usize> {
        let start = self.memory.as_ptr().expose_provenance();
        start..start + GRANULE * self.granules
    }

    /// The flag of an address is at this plus the address over `GRANULE`.
    #[inline]
    pub fn flag_base(&self) -> usize {
        self.addresses().end - self.addresses().start / GRANULE
    }

    #[inline]
    fn flags(&mut self) -> &mut [u8] {
        // SAFETY: the flags follow the granules, and no value points at them.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_ptr().add(GRANULE * self.granules), self.granules + 1) }
    }

    /// Forgets the objects that start below `address`.
    #[inline]
    pub fn clear_to(&mut self, address: usize) {
        let used = (address - self.addresses().start) / GRANULE;
        if used > 0 {
            self.flags()[..used].fill(0);
        }
    }

    /// Keeps the object that holds `address`. Gives its addresses, if it has values and was not kept before.
    #[inline]
    pub fn mark(&mut self, address: usize) -> Option<Range<usize>> {
        let base = self.addresses().start;
        let (flags, inside) = (self.flags(), (address - base) / GRANULE);
        if flags[inside] >= VISITED {
            return None;
        }
        let start = flags[..=inside].iter().rposition(|&flag| flag != 0)?;
        let (end, content) = (inside + 1 + first(&flags[inside + 1..], |word| word), flags[start]);
        flags[start..end].fill(if content == FREE { VISITED } else { LIVE });
        flags[start] |= content;
        (content == VALUES).then(|| base + GRANULE * start..base + GRANULE * end)
    }

    /// Frees what is not marked, and hands over each stretch of free space.
    pub fn sweep(&mut self, mut free: impl FnMut(Range<usize>)) {
        const ALL_LIVE: u64 = u64::from_le_bytes([LIVE; 8]);
        let (base, granules, mut at) = (self.addresses().start, self.granules, 0);
        let flags = &mut self.flags()[..granules];
        while at < granules {
            let end = at + first(&flags[at..], |word| word & ALL_LIVE);
            if end > at {
                flags[at..end].fill(0);
                flags[at] = FREE;
                free(base + GRANULE * at..base + GRANULE * end);
            }
            at = end + first(&flags[end..], |word| !word & ALL_LIVE);
            flags[end..at].iter_mut().for_each(|flag| *flag &= !LIVE);
        }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Some(layout) = layout(self.granules) {
            // SAFETY: `new` allocated it with this layout.
            unsafe { std::alloc::dealloc(self.memory.as_ptr(), layout) };
        }
    }
}
