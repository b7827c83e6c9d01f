//! Internal to mexlab, with no stable API: the parallel solver and its fast paths.

mod outcome;
mod settings;
mod solver;

pub use outcome::Outcome;
pub use settings::{Method, Progress, Settings};
pub use solver::{AtSize, Solved, Solver};
