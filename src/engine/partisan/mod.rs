//! What the commands do differently for a partisan game.

pub mod advice;
mod claims;
mod columns;
mod compose;
mod laws;
mod parts;
mod projection;
mod values;

pub use claims::{game_columns, operate};
pub use laws::mine;
