//! The public interface. It wraps the internal types, so that they can change.

mod formula;
mod game;
mod law;
mod options;
mod query;
mod rules;
mod table;
mod task;
mod value;
mod verdict;

pub use formula::{Formula, Language};
pub use game::Game;
pub use law::{Candidate, Finding, Law};
pub use options::Options;
pub use query::Query;
pub use rules::{Moves, Play, Position, Rules};
pub use table::{Cell, Column, Table};
pub use task::Task;
pub use value::Value;
pub use verdict::Verdict;
