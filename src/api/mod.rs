//! The public interface. It wraps the internal types, so that they can change.

mod game;
mod law;
mod rules;
mod table;
mod value;

pub use game::{Game, Verdict};
pub use law::{Language, Law};
pub use rules::{Moves, Play, Position, Rules};
pub use table::Table;
pub use value::Value;
