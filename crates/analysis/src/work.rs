//! A meter of counted work, so that a search stops at the same point on every run.

use std::time::Instant;

/// One unit is about a nanosecond of one core: a simple operation on one row costs 1, a division or a
/// lookup in a hash map about 5, and one node of a law under the general evaluator about 15.
#[derive(Clone, Debug)]
pub struct Work {
    left: u64,
    spent: u64,
    next_look_at_clock: u64,
    deadline: Option<Instant>,
}

impl Work {
    pub const MILLISECOND: u64 = 1_000_000;

    pub fn new(units: u64, deadline: Option<Instant>) -> Work {
        Work { left: units, spent: 0, next_look_at_clock: 0, deadline }
    }

    /// Counts the units, and says whether to go on. Cheap enough for an inner loop.
    #[inline]
    pub fn spend(&mut self, units: usize) -> bool {
        self.left = self.left.saturating_sub(units as u64);
        self.spent = self.spent.saturating_add(units as u64);
        if self.spent >= self.next_look_at_clock {
            self.next_look_at_clock = self.spent.saturating_add(Work::MILLISECOND);
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.left = 0;
            }
        }
        self.left > 0
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn is_out(&self) -> bool {
        self.left == 0
    }

    /// A meter of its own for a parallel task, with this fraction of what is left.
    /// Afterwards, [`Work::spend`] what it has [`Work::spent`].
    pub fn fork(&self, fraction: f64) -> Work {
        Work::new((self.left as f64 * fraction) as u64, self.deadline)
    }

    /// Runs `task` on at most this fraction of what is left, and counts what it used.
    pub fn share<T>(&mut self, fraction: f64, task: impl FnOnce(&mut Work) -> T) -> T {
        let mut part = self.fork(fraction);
        let result = task(&mut part);
        self.spend(part.spent as usize);
        result
    }
}
