//! Rows with declared types and nulls, such as one part of a sweep's data set.

use std::io::Write;
use std::path::Path;

use mexlab_model::{Error, Limits, Result};

use super::decode::Decoder;
use super::encode::Encoder;
use super::{Metadata, checksum, lookup};
use crate::{Cell, CellType, Cells};

/// The metadata that lists the columns whose text spells values of another type.
const SPELLED: [(&str, CellType); 2] =
    [("mexlab.json_columns", CellType::Json), ("mexlab.fraction_columns", CellType::Ratio)];

#[derive(Clone, Debug, PartialEq)]
pub struct RecordColumn {
    pub name: String,
    /// Declared rather than inferred, so that files of a few rows each share one schema.
    pub kind: CellType,
    pub cells: Cells,
}

impl RecordColumn {
    pub fn new(name: impl Into<String>, kind: CellType, cells: impl IntoIterator<Item: Into<Cell>>) -> RecordColumn {
        RecordColumn { name: name.into(), kind, cells: cells.into_iter().collect() }
    }
}

/// The content of one Parquet file. Every column has the same length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    pub columns: Vec<RecordColumn>,
    pub metadata: Metadata,
}

impl Records {
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn find(&self, name: &str) -> Option<&RecordColumn> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The metadata under this key.
    pub fn get(&self, key: &str) -> Option<&str> {
        lookup(&self.metadata, key)
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        if let Some(odd) = self.columns.iter().find(|column| column.cells.len() != self.len()) {
            return Err(Error::input(format!("cannot store the column {}: its length differs", odd.name)));
        }
        let mut metadata = self.metadata.clone();
        for (key, kind) in SPELLED {
            let names: Vec<&str> = self.columns.iter().filter(|c| c.kind == kind).map(|c| &*c.name).collect();
            if !names.is_empty() {
                metadata.push((key.to_owned(), serde_json::Value::from(names).to_string()));
            }
        }
        let fields = self.columns.iter().map(|column| (column.name.clone(), column.kind.clone())).collect();
        let mut encoder = Encoder::new(out, fields, true)?;
        encoder.write_group(&self.columns.iter().map(|column| &column.cells).collect::<Vec<_>>())?;
        encoder.finish(metadata)
    }

    /// `name` stands for the file in errors.
    pub fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<Records> {
        let mut decoder = Decoder::new(name, bytes, limits)?;
        for (key, kind) in SPELLED {
            let names =
                lookup(&decoder.metadata, key).and_then(|names| serde_json::from_str::<Vec<String>>(names).ok());
            names.iter().flatten().for_each(|name| decoder.declare(name, kind.clone()));
        }
        let (columns, _) = decoder.columns()?;
        decoder.metadata.retain(|(key, _)| key != checksum::KEY && SPELLED.iter().all(|spelled| spelled.0 != key));
        Ok(Records { columns, metadata: decoder.metadata })
    }

    pub fn read_path(path: impl AsRef<Path>, limits: &Limits) -> Result<Records> {
        let path = path.as_ref();
        Records::read(&path.display().to_string(), &crate::read::load(path, limits)?, limits)
    }
}
