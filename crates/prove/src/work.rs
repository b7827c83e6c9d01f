//! Counted work, and the ways in which an attempt can stop short.

use std::fmt;

use mexlab_form::Untranslatable;
use mexlab_model::Budget;

pub(crate) type Attempt<T> = Result<T, Stop>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Work,
    Memory,
    /// The method does not apply, or its conditions do not hold.
    Because(String),
}

impl Stop {
    pub fn because<T>(reason: impl Into<String>) -> Attempt<T> {
        Err(Stop::Because(reason.into()))
    }
}

impl From<Untranslatable> for Stop {
    fn from(cause: Untranslatable) -> Stop {
        Stop::Because(cause.to_string())
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Work => "the search for a proof ran out of time; --time allows more",
            Stop::Memory => "an automaton grew past the prover's limit on memory",
            Stop::Because(reason) => reason,
        })
    }
}

/// What is left of a [`Budget`]. Running out is a [`Stop`], so that `?` ends the attempt.
pub(crate) struct Work {
    meter: mexlab_model::Work,
    rows: usize,
}

impl Work {
    pub fn new(budget: Budget) -> Work {
        Work { meter: budget.into(), rows: budget.rows }
    }

    #[cfg(test)]
    pub fn unlimited() -> Work {
        Work { meter: mexlab_model::Work::unlimited(), rows: 0 }
    }

    pub fn spend(&self, units: usize) -> Attempt<()> {
        if self.meter.charge(units as u64) { Ok(()) } else { Err(Stop::Work) }
    }

    /// One part in `parts` of what is left.
    pub fn share(&self, parts: u64) -> Budget {
        self.meter.budget(1.0 / parts as f64, self.rows)
    }

    /// Runs `attempt` on most of what is left, and keeps the rest for a last resort.
    pub fn within_most<T>(&self, attempt: impl FnOnce() -> T) -> T {
        self.meter.within(0.85, attempt)
    }

    /// Runs `attempt` on one part in `parts` of what is left, so that others get their turn.
    pub fn within<T>(&self, parts: u64, attempt: impl FnOnce() -> T) -> T {
        self.meter.within(1.0 / parts as f64, attempt)
    }
}
