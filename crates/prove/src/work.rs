//! Counted work, and the ways in which an attempt can stop short.

use std::cell::Cell;
use std::fmt;
use std::time::Instant;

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

/// What is left of a [`Budget`].
pub(crate) struct Work {
    left: Cell<u64>,
    /// The clock is read when `left` falls below this.
    next_look: Cell<u64>,
    budget: Budget,
}

const BETWEEN_LOOKS: u64 = 2_000_000;

impl Work {
    pub fn new(budget: Budget) -> Work {
        Work { left: Cell::new(budget.work), next_look: Cell::new(u64::MAX), budget }
    }

    #[cfg(test)]
    pub fn unlimited() -> Work {
        Work::new(Budget { rows: 0, work: u64::MAX, deadline: None })
    }

    pub fn spend(&self, units: usize) -> Attempt<()> {
        self.left.set(self.left.get().saturating_sub(units as u64));
        if self.left.get() < self.next_look.get() {
            self.next_look.set(self.left.get().saturating_sub(BETWEEN_LOOKS));
            if self.budget.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                self.left.set(0);
            }
        }
        if self.left.get() == 0 { Err(Stop::Work) } else { Ok(()) }
    }

    /// One part in `parts` of what is left.
    pub fn share(&self, parts: u64) -> Budget {
        Budget { work: self.left.get() / parts, ..self.budget }
    }

    /// Runs `attempt` on one part in `parts` of what is left, so that others get their turn.
    pub fn within<T>(&self, parts: u64, attempt: impl FnOnce() -> T) -> T {
        let held_back = self.left.get() - self.left.get() / parts;
        self.left.set(self.left.get() - held_back);
        let result = attempt();
        self.left.set(self.left.get() + held_back);
        self.next_look.set(u64::MAX);
        result
    }
}
