//! Turning `--time` into budgets of work, so that a run repeats exactly.

use std::time::{Duration, Instant};

use mexlab_model::Budget;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Scales every budget.
    pub seconds: f64,
    /// The backstop, for a machine too slow or too busy to spend the budgets in time.
    pub deadline: Instant,
}

impl Effort {
    pub const DEFAULT_SECONDS: f64 = 10.0;

    /// The clock starts now.
    pub fn of(seconds: f64) -> Effort {
        let seconds = seconds.clamp(0.001, 1e7);
        // On a slow or busy machine, only a later deadline lets the budgets be spent, and so lets a run repeat.
        let patience = std::env::var("MEXLAB_PATIENCE").ok().and_then(|factor| factor.parse::<u16>().ok());
        let allowed = seconds * 0.97 * f64::from(patience.unwrap_or(1).max(1));
        Effort { seconds, deadline: Instant::now() + Duration::from_secs_f64(allowed) }
    }

    /// A budget for `share` of the time on one core, and for `rows` at the default time.
    pub fn budget(&self, share: f64, rows: usize) -> Budget {
        let rows = (rows as f64 * self.seconds / Self::DEFAULT_SECONDS) as usize;
        Budget { rows: rows.max(256), work: (self.seconds * share * 1e9) as u64, deadline: Some(self.deadline) }
    }

    /// Part of this effort. It leaves some of the remaining time to what comes after it.
    pub fn part(&self, share: f64) -> Effort {
        let left = self.deadline.saturating_duration_since(Instant::now());
        Effort { seconds: self.seconds * share, deadline: self.deadline - left.mul_f64((1.0 - share).min(0.3)) }
    }

    pub fn is_over(&self) -> bool {
        mexlab_model::is_past(self.deadline)
    }
}

impl Default for Effort {
    fn default() -> Effort {
        Effort::of(Effort::DEFAULT_SECONDS)
    }
}
