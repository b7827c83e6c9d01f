//! Finds, tests and proves the laws of combinatorial games and counting problems.
//!
//! A [`Game`] comes from a game file, from the built-in catalogue, or from a Rust type that
//! implements [`Rules`].
//!
//! ```
//! # fn main() -> mexlab::Result<()> {
//! let game = mexlab::Game::open("box")?;
//!
//! let table = game.table(8)?;
//! assert_eq!(table.column("sg")?, [0, 1, 0, 2, 1, 3, 0, 4].map(mexlab::Value::from));
//! assert_eq!(table.to_data_frame()?.shape(), (8, 3));
//!
//! let law = game.law("win")?.expect("the Box Game has a law");
//! assert_eq!(law.text(), "lose iff n = 2^i - 1");
//! assert!(law.is_proved());
//! assert_eq!(law.value(&[((1 << 60) - 1).into()]), Some(false.into()));
//!
//! let verdict = game.check("win == (n % 2 == 0)")?;
//! assert!(matches!(verdict, mexlab::Verdict::Refuted { .. }));
//! # Ok(())
//! # }
//! ```
//!
//! A [`Query`] narrows a question as the command line's flags do, and also gives candidates, exports claims and
//! tables, and draws reports. A [`Table`] holds rows from a file or from your program. A [`Task`] lets another thread
//! stop the work.
//!
//! What this page lists is the stable interface. The `mexlab-*` crates behind it are internal.

#![warn(missing_docs)]

mod api;
#[doc(hidden)]
pub mod cli;
mod engine;
mod sweep;

pub use api::{
    Candidate, Cell, Column, Finding, Formula, Game, Language, Law, Moves, Options, Play, Position, Query, Rules,
    Table, Task, Value, Verdict,
};
pub use mexlab_model::{Error, ErrorKind, Result};
/// The version of polars whose `DataFrame` [`Table::to_data_frame`] gives.
pub use mexlab_store::polars;
/// The integers of any size that a [`Value`] converts to and from.
pub use num_bigint::BigInt;

/// The most that `--max-nesting` can be raised to.
const MOST_NESTING: u32 = 10_000;

/// The stack of a thread that reads rules: room for the deepest nesting that `--max-nesting` allows.
const STACK_BYTES: usize = 64 << 20;
