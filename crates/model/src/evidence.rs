//! Where the miner gets its rows: a game that can be solved further, or a fixed table.

use std::sync::Arc;
use std::time::Instant;

use crate::{Game, Result, Table, Value};

/// How far a table may grow. Rows and work repeat exactly; the deadline is only a backstop.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub rows: usize,
    /// In units of about one nanosecond of one core, counted and not timed.
    pub work: u64,
    pub deadline: Option<Instant>,
}

pub trait Evidence: Sync {
    /// The largest table within the budget, with `sizes` filled in if it was grown.
    /// A later call never gives fewer rows, and a fixed table is always given whole.
    fn table(&self, budget: Budget) -> Result<Arc<Table>>;

    /// Whether a larger budget can give more rows.
    fn can_grow(&self) -> bool {
        false
    }

    /// Up to `count` unsolved rows of this size, evenly spread, with the number of rows it has.
    /// `None` if listing them passes the budget.
    fn sample(&self, _size: u64, _count: usize, _budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        None
    }

    /// The value of one column at any position, row or not.
    /// `None` if that passes the budget, or the rules fail there.
    fn probe(&self, _column: &str, _position: &[Value], _budget: Budget) -> Option<Value> {
        None
    }

    /// The least heap whose value was copied from an earlier one by a period, and so is no evidence for that period.
    fn first_copied(&self) -> Option<usize> {
        None
    }

    /// The derived columns at any position, which need no solving. `None` if a filter drops the position.
    fn hints(&self, _position: &[Value]) -> Option<Vec<(String, Value)>> {
        Some(Vec::new())
    }

    /// The rules that give the rows, if a law for the rows is meant for them all.
    fn rules(&self) -> Option<&dyn Game> {
        None
    }

    /// The text of those rules.
    fn source(&self) -> Option<&str> {
        None
    }

    /// For a table of one fixed size: one that was grown from the same rules, to show how the rows go on.
    fn outline(&self, _budget: Budget) -> Option<Arc<Table>> {
        None
    }
}

impl Evidence for Arc<Table> {
    fn table(&self, _: Budget) -> Result<Arc<Table>> {
        Ok(Arc::clone(self))
    }
}
