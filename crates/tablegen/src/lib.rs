//! Internal to mexlab, with no stable API: the parallel solver and its fast paths.
//!
//! The rows of a size are listed, and each gets a cell for its value. Where the form of the rules
//! allows, a fast path fills those cells. A general search then solves whatever is left, so a fast
//! path may give up on any position, and every error comes from running the rules themselves.

mod capacity;
mod engine;
mod fast;
mod forecast;
mod general;
mod growth;
mod halt;
mod listing;
mod meter;
mod outcome;
mod questions;
mod rows;
mod settings;
mod solved;
mod solver;
mod storage;

pub use outcome::Outcome;
pub use settings::{Method, Progress, Settings};
pub use solved::Solved;
pub use solver::{AtSize, Solver};
