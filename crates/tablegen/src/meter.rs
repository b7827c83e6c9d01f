//! What a task of the solver reports to: its [`Work`], and whoever shows its progress.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mexlab_model::{Budget, Error, Result, Work};

use crate::{Progress, Settings};

pub(crate) struct Meter<'a> {
    work: Work,
    /// The work that was granted at the start.
    granted: u64,
    progress: Option<&'a Progress>,
    /// The share of the task that is done, in parts of `WHOLE`.
    done: AtomicU64,
    /// A caller that holds a lock must not wait for the pool, whose threads may be waiting for that lock.
    pub may_use_pool: bool,
    /// Whether a decision rests on the work, which must then be the same for any number of threads.
    pub is_counted: bool,
    /// What may have been wrong with the rules, if the budget ran out on play that seemed endless.
    pub doubt: OnceLock<Error>,
}

impl<'a> Meter<'a> {
    /// Work that a thread gathers before it touches the shared count.
    pub const BATCH: u64 = 50_000;
    /// Less work than this is done sooner than a thread pool starts.
    pub const WORTH_SHARING: u64 = 1_000_000;
    const WHOLE: u64 = 1 << 20;

    pub fn unlimited(settings: &'a Settings) -> Meter<'a> {
        let budget = Budget { rows: usize::MAX, work: u64::MAX, deadline: None };
        Meter { is_counted: false, ..Meter::within(settings, budget) }
    }

    pub fn within(settings: &'a Settings, budget: Budget) -> Meter<'a> {
        let work = Work::new(budget.work, settings.deadline.into_iter().chain(budget.deadline).min());
        Meter { progress: settings.progress.as_ref(), ..Meter::of(work) }
    }

    fn of(work: Work) -> Meter<'a> {
        let (done, doubt) = Default::default();
        Meter { granted: work.left(), work, progress: None, done, may_use_pool: true, is_counted: true, doubt }
    }

    /// For an experiment: a meter with this much work of its own and the same deadline, which shows no progress.
    pub fn apart(&self, work: u64) -> Meter<'a> {
        let budget = Budget { work, ..self.work.budget(1.0, usize::MAX) };
        Meter { may_use_pool: self.may_use_pool, ..Meter::of(budget.into()) }
    }

    /// For a side question: on the calling thread alone, and with no progress shown.
    pub fn aside(self) -> Meter<'a> {
        Meter { progress: None, may_use_pool: false, ..self }
    }

    /// The whole budget of a side question. It may ask about a position with more moves than that.
    pub fn of_side_question(&self) -> Option<u64> {
        (!self.may_use_pool).then_some(self.granted)
    }

    pub fn spend(&self, work: u64) -> Result<()> {
        let may_go_on = self.work.charge(work);
        if self.work.is_late() {
            return Err(Error::budget("solving ran out of time; --time allows more"));
        }
        if !may_go_on {
            return Err(Error::budget("solving needs more work than its budget allows; --time raises the budget"));
        }
        Ok(())
    }

    pub fn work(&self) -> &Work {
        &self.work
    }

    pub fn spent(&self) -> u64 {
        self.work.spent()
    }

    pub fn report(&self, done: usize, total: usize) {
        self.done.store(done as u64 * Meter::WHOLE / total.max(1) as u64, Relaxed);
        if let Some(progress) = self.progress {
            progress(done as u64, total as u64);
        }
    }

    /// From 0 to 1, as last reported.
    pub fn share_done(&self) -> f64 {
        self.done.load(Relaxed) as f64 / Meter::WHOLE as f64
    }

    /// Whether a task of this much work should be spread over the pool.
    pub fn shares(&self, work: u64) -> bool {
        self.may_use_pool && work >= Meter::WORTH_SHARING && rayon::current_num_threads() > 1
    }
}
