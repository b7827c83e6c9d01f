//! Running the members that are missing: one to a thread, stored as they finish.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use mexlab_model::{Error, MemoryLimit, Result};

use super::writer::Writer;
use super::{FAILED, Plan, Shard, UNFINISHED, member};

/// The memory for one member, unless `--max-memory` says otherwise. It is fixed, so that a member
/// fares alike on every machine that has room for it.
const MEMBER_BYTES: u64 = 2 << 30;

/// A limit that the machine sets is rounded down to a multiple of this, so that it is the same in the next run.
const MEMORY_STEP: u64 = 32 << 20;

/// After a write, members that finish gather for this long, so that quick ones share a write.
const PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The share's members that were already stored.
    pub kept: usize,
    pub missing: usize,
    /// Those of the missing ones that are now stored, and how many of them have no result.
    pub done: usize,
    pub failed: usize,
    pub unfinished: usize,
}

/// The memory for each member: less than was asked for, if the threads together could not have that much.
pub fn member_bytes(stated: Option<u64>, threads: usize) -> u64 {
    let wanted = stated.unwrap_or(MEMBER_BYTES);
    let share = MemoryLimit::new(stated.map(|_| u64::MAX)).bytes() / threads as u64;
    wanted.min(if share > MEMORY_STEP { share / MEMORY_STEP * MEMORY_STEP } else { share })
}

pub fn run(plan: &Plan, folder: &Path, shard: Shard, threads: usize, mut progress: impl FnMut(Tally)) -> Result<Tally> {
    let mut writer = Writer::open(folder, plan)?;
    let share = (0..plan.len()).filter(|&index| shard.has(index));
    let (kept, missing): (Vec<usize>, Vec<usize>) = share.partition(|&index| writer.is_done(&plan.member(index)));
    let mut tally = Tally { kept: kept.len(), missing: missing.len(), ..Tally::default() };
    // A pool of its own keeps a member's time its own: no thread takes up another member's work meanwhile.
    let pool = |_| rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(crate::STACK_BYTES).build();
    let pools = (0..threads.min(missing.len())).map(pool).collect::<std::result::Result<Vec<_>, _>>();
    let pools =
        pools.map_err(|cause| Error::limit(format!("cannot start {threads} threads: {cause}; see --threads")))?;
    let (next, (sender, finished)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for pool in &pools {
            let (sender, next, missing) = (sender.clone(), &next, &missing);
            scope.spawn(move || {
                while let Some(&index) = missing.get(next.fetch_add(1, Ordering::Relaxed))
                    && sender.send(pool.install(|| member::solve(plan, plan.member(index)))).is_ok()
                {}
            });
        }
        drop(sender);
        // Moved here so that a failed write drops it, which stops the threads.
        let finished = finished;
        while let Ok(first) = finished.recv() {
            let members: Vec<_> = [first].into_iter().chain(finished.try_iter()).collect();
            tally.done += members.len();
            tally.failed += members.iter().filter(|member| member.summary.status == FAILED).count();
            tally.unfinished += members.iter().filter(|member| member.summary.status == UNFINISHED).count();
            writer.commit(&members)?;
            progress(tally);
            if tally.done < tally.missing {
                thread::sleep(PAUSE);
            }
        }
        Ok(tally)
    })
}
