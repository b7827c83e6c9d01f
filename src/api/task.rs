use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use mexlab_model::{Error, Interrupt, Result};
use mexlab_tablegen::Progress;

thread_local! {
    static RUNNING: RefCell<Option<Task>> = const { RefCell::new(None) };
}

/// Runs calls so that another thread, with a clone, can watch them and stop them.
///
/// ```
/// let task = mexlab::Task::new();
/// let solve = || mexlab::Game::open("box")?.table(1000);
/// assert_eq!(task.run(solve)?.len(), 1000);
/// task.interrupt();
/// assert!(task.run(solve).is_err());
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Task {
    interrupt: Interrupt,
    progress: Arc<Mutex<(u64, u64)>>,
}

impl Task {
    /// The stack of each of its threads, which has room for the deepest nesting that the limits allow.
    pub const STACK_BYTES: usize = crate::STACK_BYTES;

    /// A task that is not interrupted.
    pub fn new() -> Task {
        Task::default()
    }

    /// Does the work on threads of its own: one for each core, or as many as `RAYON_NUM_THREADS` says.
    ///
    /// Once the task is interrupted, this soon returns an error. A game that was being solved may then grow less far
    /// than it could, so go on with [`Game::restarted`](crate::Game::restarted).
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let task = self.clone();
        let pool = rayon::ThreadPoolBuilder::new().stack_size(Task::STACK_BYTES).start_handler(move |_| {
            task.interrupt.watch();
            RUNNING.set(Some(task.clone()));
        });
        let result =
            pool.build().map_err(|cause| Error::limit(format!("cannot start threads: {cause}")))?.install(work);
        if self.interrupt.is_set() { Err(Error::budget("the work was interrupted")) } else { result }
    }

    /// Asks the work to stop, and returns at once.
    pub fn interrupt(&self) {
        self.interrupt.set();
    }

    /// How much of the table that a game file is solving is done, and out of how much. Both are 0 at first.
    pub fn progress(&self) -> (u64, u64) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tells whichever task the solver runs in.
pub(super) fn progress() -> Progress {
    Arc::new(|done, total| {
        RUNNING.with_borrow(|task| {
            if let Some(mut progress) = task.as_ref().and_then(|task| task.progress.try_lock().ok()) {
                *progress = (done, total);
            }
        });
    })
}
