//! What the commands do differently for a partisan game.

pub mod advice;
mod claims;
mod columns;
pub mod given;

pub use claims::{game_columns, operate};
