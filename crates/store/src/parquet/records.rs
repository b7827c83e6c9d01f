//! Rows with declared types and nulls, such as one part of a sweep's data set.

use std::io::Write;
use std::path::Path;

use mexlab_model::{Error, Limits, Result};
use polars_arrow::datatypes::Field;

use super::file::{Decoder, Encoder};
use super::{Cell, CellType, arrays};

/// The metadata that lists the columns stored as JSON text.
const JSON_KEY: &str = "mexlab.json_columns";

#[derive(Clone, Debug, PartialEq)]
pub struct RecordColumn {
    pub name: String,
    /// Declared rather than inferred, so that files of a few rows each share one schema.
    pub kind: CellType,
    pub cells: Vec<Cell>,
}

impl RecordColumn {
    pub fn new(name: impl Into<String>, kind: CellType, cells: impl IntoIterator<Item: Into<Cell>>) -> RecordColumn {
        RecordColumn { name: name.into(), kind, cells: cells.into_iter().map(Into::into).collect() }
    }
}

/// The content of one Parquet file. Every column has the same length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    pub columns: Vec<RecordColumn>,
    pub metadata: Vec<(String, String)>,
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
        self.metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let (mut fields, mut group) = (Vec::<Field>::new(), Vec::new());
        for RecordColumn { name, kind, cells } in &self.columns {
            let unfit = |reason: &str| Error::input(format!("cannot store the column {name}: {reason}"));
            if cells.len() != self.len() {
                return Err(unfit("its length differs from the first column's"));
            }
            if fields.iter().any(|field| field.name == name.as_str()) {
                return Err(unfit("another column has that name"));
            }
            group.push(arrays::from_cells(cells, kind).ok_or_else(|| unfit(&format!("a cell is not {kind:?}")))?);
            fields.push(Field::new(name.into(), arrays::arrow_type(kind), true));
        }
        let mut metadata = self.metadata.clone();
        let json: Vec<&str> = self.columns.iter().filter(|c| c.kind == CellType::Json).map(|c| &*c.name).collect();
        if !json.is_empty() {
            metadata.push((JSON_KEY.to_owned(), serde_json::Value::from(json).to_string()));
        }
        let mut encoder = Encoder::new(out, fields)?;
        encoder.write_group(&group)?;
        encoder.finish(metadata)
    }

    /// `name` stands for the file in errors.
    pub fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<Records> {
        let mut decoder = Decoder::new(name, bytes, limits)?;
        let mut metadata = std::mem::take(&mut decoder.metadata);
        let listed = metadata.extract_if(.., |(key, _)| key == JSON_KEY).last();
        let json: Vec<String> = listed.and_then(|(_, names)| serde_json::from_str(&names).ok()).unwrap_or_default();
        let mut columns = Vec::new();
        for (column, array) in decoder.columns()? {
            let is_json = json.contains(&column);
            let kind = if is_json { Some(CellType::Json) } else { arrays::cell_type(array.dtype()) };
            let Some((kind, cells)) = kind.zip(arrays::to_cells(array.as_ref(), is_json)) else {
                return Err(super::table::unreadable(name, &column));
            };
            columns.push(RecordColumn { name: column, kind, cells });
        }
        Ok(Records { columns, metadata })
    }

    pub fn read_path(path: impl AsRef<Path>, limits: &Limits) -> Result<Records> {
        let path = path.as_ref();
        Records::read(&path.display().to_string(), &crate::read::load(path, limits)?, limits)
    }
}
