//! Internal to mexlab, with no stable API: the types that every other crate shares.

mod dense;
mod error;
mod evidence;
mod game;
mod int;
pub mod law;
mod limits;
pub mod packed;
mod table;
mod text;
mod value;

pub use dense::{Axis, Dense, DenseOutcome};
pub use error::{Error, ErrorKind, Result};
pub use evidence::{Budget, Evidence};
pub use game::{Booleans, Game, GameInfo, Options, Play, Worker};
pub use int::Int;
pub use limits::Limits;
pub use table::{Column, ColumnData, Provenance, RESULT_COLUMNS, Role, Table};
pub use text::{counted, grouped};
pub use value::{Value, describe_position};
