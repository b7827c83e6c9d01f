//! Keeping a reader within the limit on memory.

use mexlab_model::{Error, Limits, MemoryLimit, Result, bytes_in_words};

/// The memory that reading one source has claimed so far.
pub struct Allowance {
    name: String,
    limit: MemoryLimit,
    claimed: u64,
}

impl Allowance {
    pub fn new(name: &str, limits: &Limits) -> Allowance {
        Allowance { name: name.to_owned(), limit: limits.memory(), claimed: 0 }
    }

    /// Is called before the memory is taken.
    pub fn claim(&mut self, bytes: u64) -> Result<()> {
        self.claimed = self.claimed.saturating_add(bytes);
        if self.limit.allows(self.claimed) {
            return Ok(());
        }
        Err(Error::limit(format!(
            "reading {} takes about {} of memory or more, and the limit is {}; take fewer rows, or raise --max-memory",
            self.name,
            bytes_in_words(self.claimed as f64),
            self.limit
        )))
    }
}
