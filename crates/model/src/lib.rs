//! Internal to mexlab, with no stable API: the types that every other crate shares.

pub mod column;
mod dense;
mod division;
mod error;
mod evidence;
mod fraction;
mod game;
mod int;
mod interrupt;
pub mod law;
mod limits;
mod memory;
pub mod packed;
mod period;
mod residue;
mod table;
mod text;
mod value;
mod work;

pub use column::RESULT_COLUMNS;
pub use dense::{Axis, Dense, DenseOutcome};
pub use division::{floor_div, floor_mod};
pub use error::{Error, ErrorKind, Result};
pub use evidence::{Budget, Evidence};
pub use fraction::Fraction;
pub use game::{Booleans, Game, GameInfo, Genre, Options, Play, Side, Worker};
pub use int::Int;
pub use interrupt::{Interrupt, is_interrupted, is_past};
pub use limits::Limits;
pub use memory::{MemoryLimit, bytes_in_words};
pub use period::{Period, periods};
pub use table::{Column, ColumnData, Provenance, Role, Table};
pub use text::{counted, grouped};
pub use value::{Value, describe_position};
pub use work::Work;
