//! What is refused as too large. Each limit has a flag, which its error message names.

use crate::MemoryLimit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// `--max-source`: bytes in a game file or a claim.
    pub source_bytes: u64,
    /// `--max-input`: bytes in a table file.
    pub input_bytes: u64,
    /// `--max-nesting`: depth of nested expressions, blocks and tuples.
    pub nesting: u32,
    /// `--max-steps`: loop turns and calls spent on one position.
    pub steps: u64,
    /// `--max-depth`: moves in one line of play that leaves the rows.
    pub depth: u64,
    /// `--max-memory`: bytes for one table. `None` means what the machine has free.
    pub memory_bytes: Option<u64>,
}

impl Limits {
    pub fn memory(&self) -> MemoryLimit {
        MemoryLimit::new(self.memory_bytes)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            source_bytes: 1 << 20,
            input_bytes: 1 << 30,
            nesting: 200,
            steps: 1_000_000_000,
            depth: 10_000_000,
            memory_bytes: None,
        }
    }
}
