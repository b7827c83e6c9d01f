//! Internal to mexlab, with no stable API: the parallel solver and its fast paths.
//!
//! The rows of a size are listed, and each gets a cell for its value. Where the form of the rules
//! allows, a fast path fills those cells. A general search then solves whatever is left, so a fast
//! path may give up on any position, and every error comes from running the rules themselves.
//! A brute force has no search: see `function`.

mod capacity;
mod endless;
mod engine;
mod fast;
mod filter;
mod forecast;
mod function;
mod general;
mod growth;
mod halt;
mod head_start;
mod ladder;
mod listing;
mod meter;
mod outcome;
mod partisan;
mod questions;
mod rehearsal;
mod rows;
mod settings;
mod solved;
mod solver;
mod start;
mod storage;
mod turn;

pub use fast::Reader;
pub use filter::{RowFilter, RowTest};
pub use outcome::Outcome;
pub use partisan::Detail;
pub use settings::{Method, Progress, Settings};
pub use solved::Solved;
pub use solver::{AtSize, Solver};
