//! Any table that a user has, to a `Table`.

mod options;
mod source;

use std::path::Path;

use mexlab_model::{Error, Limits, Provenance, Result, Table};
pub use options::{Layout, ReadOptions};
pub(crate) use source::load;

use crate::parquet::{self, Opened};

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub table: Table,
    /// How the file was read and what was assumed, for standard error.
    pub notes: Vec<String>,
    /// The game, if this is a Parquet table that mexlab wrote for one.
    pub provenance: Option<Provenance>,
}

/// Reads the file at `path`, or standard input for `-`.
pub fn read_path(path: impl AsRef<Path>, options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let path = path.as_ref();
    read(&source::name_of(path), &load(path, limits)?, options, limits)
}

/// `name` stands for the file in messages. The content alone decides how it is read.
pub fn read(name: &str, bytes: &[u8], _options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    source::check_size(name, bytes.len() as u64, limits)?;
    if !parquet::is_parquet(bytes) {
        return Err(Error::input(format!("cannot read {name}: text tables are not supported yet")));
    }
    match parquet::open(name, bytes, limits)? {
        Opened::Own(table, provenance) => Ok(Reading { table, notes: Vec::new(), provenance }),
        Opened::Foreign(columns) => Err(Error::input(format!("{name}: {} columns have no roles", columns.len()))),
    }
}
