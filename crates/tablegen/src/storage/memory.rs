//! How much memory a solver may take, and large allocations that fail politely.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use memmap2::MmapMut;

use crate::halt::{Attempt, Halt};

/// The machine is not asked about amounts below this.
const SURELY_FREE: u64 = 32 << 20;
/// Smaller blocks would pay more to clear a huge page than they gain from it.
const HUGE_PAGES_FROM: usize = 4 << 20;

pub(crate) struct Memory {
    stated: Option<u64>,
    of_machine: OnceLock<u64>,
    used: AtomicU64,
}

impl Memory {
    pub fn new(stated: Option<u64>) -> Arc<Memory> {
        Arc::new(Memory { stated, of_machine: OnceLock::new(), used: AtomicU64::new(0) })
    }

    /// A stated limit replaces what is free, but cannot lift the process's own limits.
    pub fn limit(&self) -> u64 {
        *self.of_machine.get_or_init(|| {
            let spare = |bytes: Option<u64>| bytes.map_or(u64::MAX, |bytes| bytes / 8 * 7);
            self.stated.unwrap_or_else(|| spare(machine::free())).min(spare(machine::allowed()))
        })
    }

    /// Whether this much can be held beside the blocks.
    pub fn check(&self, bytes: u64) -> Attempt<()> {
        let total = self.used.load(Relaxed).saturating_add(bytes);
        let plainly_fits = total <= self.stated.map_or(SURELY_FREE, |stated| stated.min(SURELY_FREE));
        if plainly_fits || total <= self.limit() { Ok(()) } else { Err(Halt::OutOfMemory) }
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

/// `1.5 GiB`
pub(crate) fn bytes_in_words(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = ((bytes.max(1.0).log2() / 10.0) as usize).min(units.len() - 1);
    format!("{:.*} {}", usize::from(power > 0), bytes / 1024f64.powi(power as i32), units[power])
}

#[cfg(target_os = "linux")]
mod machine {
    use std::fs::read_to_string;
    use std::path::Path;

    /// The number after `name` on its line of a file.
    fn field(file: impl AsRef<Path>, name: &str) -> Option<u64> {
        let text = read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
    }

    /// What can be taken without swapping, and without passing the limit of any enclosing control group.
    pub fn free() -> Option<u64> {
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let rooms =
            groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':')).flat_map(|(kind, path)| {
                let (root, limit, used) = match kind {
                    "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
                    _ => ("/sys/fs/cgroup", "memory.max", "anon "),
                };
                Path::new(path.trim_start_matches('/')).ancestors().filter_map(move |group| {
                    let folder = Path::new(root).join(group);
                    let limit = field(folder.join(limit), "")?;
                    Some(limit.saturating_sub(field(folder.join("memory.stat"), used).unwrap_or(0)))
                })
            });
        rooms.chain(field("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10)).min()
    }

    /// What the resource limits of the process leave.
    pub fn allowed() -> Option<u64> {
        let room = |(limit, used)| {
            let used = field("/proc/self/status", used).unwrap_or(0) << 10;
            Some(field("/proc/self/limits", limit)?.saturating_sub(used))
        };
        [("Max data size", "VmData:"), ("Max address space", "VmSize:")].into_iter().filter_map(room).min()
    }
}

#[cfg(not(target_os = "linux"))]
mod machine {
    /// Half of the physical memory, where the system tells that.
    pub fn free() -> Option<u64> {
        #[cfg(unix)]
        {
            // SAFETY: `sysconf` only reads a setting.
            let (pages, size) = unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
            Some(u64::try_from(pages).ok()? * u64::try_from(size).ok()? / 2)
        }
        #[cfg(not(unix))]
        None
    }

    pub fn allowed() -> Option<u64> {
        None
    }
}
