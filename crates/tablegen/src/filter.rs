//! A test on a row's inputs alone, which lets a table grow without solving the rows that it would drop.

use mexlab_model::Value;

/// One thread's use of a [`RowFilter`]. It says whether to keep a row, and how many steps that took.
pub type RowTest<'a> = Box<dyn FnMut(&[Value]) -> (bool, u64) + 'a>;

pub trait RowFilter: Send + Sync {
    fn test(&self) -> RowTest<'_>;
}
