//! Telling a file that is as mexlab wrote it from one that is damaged or that another program has changed.
//!
//! The checksum is of the cells, not of their bytes, so it survives a program that only stores them anew.

use mexlab_model::{ColumnData, Value};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Metadata, lookup};
use crate::{Cell, Cells, json};

pub const KEY: &str = "mexlab.checksum";

/// The program that a file's footer names, and the name of its schema.
pub const WRITER: &str = "mexlab";

/// What the footer names in the files of release 0.1, which have no checksum.
const FIRST_WRITER: &str = "Polars";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integrity {
    /// The names, the cells and the description are those that mexlab wrote.
    Intact,
    /// Written by release 0.1, so only its own rules can show whether it is damaged.
    Unsealed,
    /// Another program made these columns.
    Foreign,
}

/// One hash for each column, so that it makes no difference where groups of rows end.
pub struct Checksum(Vec<Xxh3Default>);

impl Checksum {
    pub fn new<'n>(names: impl Iterator<Item = &'n str>) -> Checksum {
        let start = |name: &str| {
            let mut hash = Xxh3Default::new();
            add_text(&mut hash, name);
            hash
        };
        Checksum(names.map(start).collect())
    }

    /// Takes the next rows of every column.
    pub fn add<'c>(&mut self, columns: impl Iterator<Item = &'c Cells>) {
        for (hash, cells) in self.0.iter_mut().zip(columns) {
            match cells {
                Cells::Whole(ColumnData::Int(numbers)) => numbers.iter().for_each(|n| hash.update(&n.to_le_bytes())),
                Cells::Whole(data) => (0..data.len()).for_each(|row| add_value(hash, &data.get(row))),
                Cells::Loose(cells) => cells.iter().for_each(|cell| match cell {
                    Cell::Value(value) => add_value(hash, value),
                    Cell::Float(number) => hash.update(&number.to_le_bytes()),
                    Cell::Null | Cell::Other(_) => add_text(hash, "null"),
                }),
            }
        }
    }

    pub fn finish(&self, metadata: &Metadata) -> String {
        let mut whole = Xxh3Default::new();
        self.0.iter().for_each(|column| whole.update(&column.digest128().to_le_bytes()));
        let mut own: Vec<_> = metadata.iter().filter(|(key, _)| key.starts_with("mexlab.") && key != KEY).collect();
        own.sort();
        own.into_iter().flat_map(|(key, value)| [key, value]).for_each(|text| add_text(&mut whole, text));
        format!("{:032x}", whole.digest128())
    }
}

/// `None` for a damaged file. `checksum` is only computed where the file has one to compare.
pub fn judge(writer: &str, metadata: &Metadata, checksum: impl FnOnce() -> Checksum) -> Option<Integrity> {
    match lookup(metadata, KEY) {
        Some(stored) if stored == checksum().finish(metadata) => Some(Integrity::Intact),
        _ if writer == WRITER => None,
        None if writer == FIRST_WRITER => Some(Integrity::Unsealed),
        _ => Some(Integrity::Foreign),
    }
}

fn add_value(hash: &mut Xxh3Default, value: &Value) {
    match value.to_i64() {
        Some(n) => hash.update(&n.to_le_bytes()),
        None => add_text(hash, &json::spell_exactly(value)),
    }
}

fn add_text(hash: &mut Xxh3Default, text: &str) {
    hash.update(&(text.len() as u64).to_le_bytes());
    hash.update(text.as_bytes());
}
