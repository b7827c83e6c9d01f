//! Sources with a specification, which are read by it and never guessed at.

pub mod bfile;
pub mod jsonl;
pub mod oeis;
pub mod stored;
pub mod typed;
