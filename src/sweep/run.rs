//! Running the members that are missing: one to a thread, stored as they finish.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use mexlab_model::{Error, Result};

use super::folder::Writer;
use super::{Plan, Shard, member};

/// The memory for one member, unless `--max-memory` says otherwise. It is fixed, so that a member
/// fares alike on every machine.
pub const MEMBER_BYTES: u64 = 2 << 30;

/// After a write, members that finish gather for this long, so that quick ones share a write.
const PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The share's members that were already stored.
    pub kept: usize,
    pub missing: usize,
    /// Those of the missing ones that are now stored, and how many of them failed.
    pub done: usize,
    pub failed: usize,
}

pub fn run(plan: &Plan, folder: &Path, shard: Shard, threads: usize, mut progress: impl FnMut(Tally)) -> Result<Tally> {
    let mut writer = Writer::open(folder, plan)?;
    let share = (0..plan.len()).filter(|&index| shard.has(index));
    let (kept, missing): (Vec<usize>, Vec<usize>) = share.partition(|&index| writer.has(&plan.member(index)));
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
            tally.failed += members.iter().filter(|member| !member.error.is_empty()).count();
            writer.commit(members)?;
            progress(tally);
            if tally.done < tally.missing {
                thread::sleep(PAUSE);
            }
        }
        Ok(tally)
    })
}
