//! The meter of counted work, so that a search stops at the same point on every run.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::Budget;

/// One unit is about a nanosecond of one core: a simple operation on one row costs 1, a division or a
/// lookup in a hash map about 5, and one node of a law under the general evaluator about 15.
///
/// Whether a task overruns depends only on its total, so not on how threads shared it. The deadline is
/// only a backstop: once the meter has seen it pass, nothing is left.
///
/// ```
/// let mut work = mexlab_model::Work::new(100, None);
/// work.share(0.5, |half| while half.spend(10) {});
/// assert_eq!((work.spent(), work.left()), (50, 50));
/// ```
#[derive(Debug)]
pub struct Work {
    allowed: AtomicU64,
    spent: AtomicU64,
    /// The clock is read when `spent` reaches this.
    next_look_at_clock: AtomicU64,
    is_late: AtomicBool,
    deadline: Option<Instant>,
}

impl Work {
    pub const MILLISECOND: u64 = 1_000_000;

    pub fn new(units: u64, deadline: Option<Instant>) -> Work {
        let (spent, next_look_at_clock, is_late) = Default::default();
        Work { allowed: AtomicU64::new(units), spent, next_look_at_clock, is_late, deadline }
    }

    pub fn unlimited() -> Work {
        Work::new(u64::MAX, None)
    }

    /// Counts the units, and says whether to go on. Cheap enough for an inner loop.
    #[inline]
    pub fn spend(&mut self, units: usize) -> bool {
        let spent = self.spent.get_mut();
        *spent = spent.saturating_add(units as u64);
        self.may_go_on()
    }

    /// [`Work::spend`] for a meter that is shared, also between threads. It takes a few nanoseconds.
    #[inline]
    pub fn charge(&self, units: u64) -> bool {
        self.spent.update(Relaxed, Relaxed, |spent| spent.saturating_add(units));
        self.may_go_on()
    }

    #[inline]
    fn may_go_on(&self) -> bool {
        if self.spent() >= self.next_look_at_clock.load(Relaxed) {
            self.next_look_at_clock.store(self.spent().saturating_add(Work::MILLISECOND), Relaxed);
            self.is_late();
        }
        !self.is_out()
    }

    /// Reads the clock, and says whether the deadline has passed.
    pub fn is_late(&self) -> bool {
        let is_late = crate::is_past(self.deadline);
        if is_late {
            self.is_late.store(true, Relaxed);
        }
        is_late
    }

    #[inline]
    pub fn left(&self) -> u64 {
        if self.is_late.load(Relaxed) { 0 } else { self.allowed.load(Relaxed).saturating_sub(self.spent()) }
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    #[inline]
    pub fn is_out(&self) -> bool {
        self.left() == 0
    }

    /// A meter of its own for a parallel task, with this fraction of what is left.
    /// Afterwards, [`Work::spend`] what it has [`Work::spent`].
    pub fn fork(&self, fraction: f64) -> Work {
        Work::new(self.part(fraction), self.deadline)
    }

    /// Runs `task` on at most this fraction of what is left, and counts what it used.
    pub fn share<T>(&mut self, fraction: f64, task: impl FnOnce(&mut Work) -> T) -> T {
        let mut part = self.fork(fraction);
        let result = task(&mut part);
        self.spend(part.spent() as usize);
        result
    }

    /// [`Work::share`] for a task that charges this very meter: the rest is held back while it runs.
    pub fn within<T>(&self, fraction: f64, task: impl FnOnce() -> T) -> T {
        let allowed = self.allowed.swap(self.spent().saturating_add(self.part(fraction)), Relaxed);
        let result = task();
        self.allowed.store(allowed, Relaxed);
        result
    }

    /// This fraction of what is left, as a budget for at most `rows` rows.
    pub fn budget(&self, fraction: f64, rows: usize) -> Budget {
        Budget { rows, work: self.part(fraction), deadline: self.deadline }
    }

    fn part(&self, fraction: f64) -> u64 {
        (self.left() as f64 * fraction) as u64
    }
}

impl From<Budget> for Work {
    fn from(budget: Budget) -> Work {
        Work::new(budget.work, budget.deadline)
    }
}

impl Clone for Work {
    fn clone(&self) -> Work {
        Work {
            spent: AtomicU64::new(self.spent()),
            ..Work::new(self.spent().saturating_add(self.left()), self.deadline)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_held_back_comes_back() {
        let work = Work::new(1000, None);
        work.within(0.25, || while work.charge(50) {});
        assert_eq!((work.spent(), work.left()), (250, 750));
        assert!(!work.charge(u64::MAX) && !work.charge(1) && work.is_out());
    }

    #[test]
    fn nothing_is_left_after_the_deadline() {
        let mut work = Work::new(u64::MAX, Some(Instant::now()));
        assert!(!work.spend(1) && work.fork(0.5).is_out() && work.clone().is_out());
    }
}
