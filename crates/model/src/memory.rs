//! The one limit on memory, for the solver and the readers alike.

use std::sync::OnceLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The machine is not asked about amounts below this, since asking would take much of a short run.
const SURELY_FREE: u64 = 32 << 20;

/// How many bytes one table may take. The machine is asked once, when that first matters.
///
/// ```
/// let limit = mexlab_model::MemoryLimit::new(Some(1 << 20));
/// assert!(limit.allows(1000) && !limit.allows(2 << 20));
/// assert_eq!(limit.to_string(), "1.0 MiB");
/// ```
#[derive(Debug)]
pub struct MemoryLimit {
    stated: Option<u64>,
    bytes: OnceLock<u64>,
}

impl MemoryLimit {
    /// `stated` is `--max-memory`. It replaces what is free, but cannot lift the limit of the control group
    /// or of `ulimit`, past which the process would be killed.
    pub fn new(stated: Option<u64>) -> MemoryLimit {
        MemoryLimit { stated, bytes: OnceLock::new() }
    }

    pub fn bytes(&self) -> u64 {
        *self.bytes.get_or_init(|| {
            // An eighth is left for what is not counted.
            let spare = |bytes: Option<u64>| bytes.map_or(u64::MAX, |bytes| bytes / 8 * 7);
            let mut system = System::new();
            system.refresh_memory();
            let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
            let allowed = room_in_control_group(&mut system).into_iter().chain(room_under_ulimit()).min();
            self.stated.unwrap_or(spare(free)).min(spare(allowed))
        })
    }

    pub fn allows(&self, bytes: u64) -> bool {
        bytes <= self.stated.unwrap_or(u64::MAX).min(SURELY_FREE) || bytes <= self.bytes()
    }
}

impl std::fmt::Display for MemoryLimit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&bytes_in_words(self.bytes() as f64))
    }
}

/// The group's cache of files does not count as used, since the kernel drops it when room is short.
fn room_in_control_group(system: &mut System) -> Option<u64> {
    let own = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own)?.cgroup_limits().filter(|group| group.total_memory < system.total_memory())?;
    Some(group.total_memory.saturating_sub(group.rss))
}

/// What `ulimit -d` and `ulimit -v` leave. Only Linux enforces them on mapped memory.
fn room_under_ulimit() -> Option<u64> {
    let field = |file: &str, name: &str| -> Option<u64> {
        let text = std::fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
    };
    let room = |(limit, used_kib)| {
        Some(field("/proc/self/limits", limit)?.saturating_sub(field("/proc/self/status", used_kib)? << 10))
    };
    [("Max data size", "VmData:"), ("Max address space", "VmSize:")].into_iter().filter_map(room).min()
}

/// `1.5 GiB`
pub fn bytes_in_words(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = ((bytes.max(1.0).log2() / 10.0) as usize).min(units.len() - 1);
    format!("{:.*} {}", usize::from(power > 0), bytes / 1024f64.powi(power as i32), units[power])
}
