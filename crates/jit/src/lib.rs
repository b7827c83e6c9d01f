//! Internal to mexlab, with no stable API: programs to native code.
//!
//! `codegen` is the only user of Cranelift, and `runtime` holds the values and the library that its code calls.

mod codegen;
mod engine;
mod formula;
mod game;
mod player;
mod routines;
mod rules;
mod runtime;
mod spelling;
mod tiers;

pub use formula::{Evaluator, Formula, evaluate};
pub use game::CompiledGame;
pub use runtime::Lookup;
