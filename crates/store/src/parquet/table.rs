//! A table as a Parquet file, with what it takes to stand for its game, or as a data frame.

use std::io::Write;

use mexlab_model::{Column, ColumnData, Error, Int, Limits, Provenance, Result, Role, Table, Value};
use polars::prelude::{DataFrame, IntoColumn, PolarsError, Series};
use polars_arrow::array::{Array, ArrayRef};
use polars_arrow::datatypes::Field;
use serde::{Deserialize, Serialize};

use super::file::{Decoder, Encoder};
use super::{Cell, CellType, arrays};
use crate::column::append;

/// The newest format that this build reads, and the one that it writes.
const VERSION: u32 = 1;
const VERSION_KEY: &str = "mexlab.format_version";
const TABLE_KEY: &str = "mexlab.table";
const GROUP_ROWS: usize = 1 << 18;

/// The JSON under `TABLE_KEY`. A new field needs a default; any other change needs a new `VERSION`.
#[derive(Serialize, Deserialize)]
struct Description {
    title: String,
    columns: Vec<ColumnDescription>,
    game: Option<Provenance>,
}

#[derive(Serialize, Deserialize)]
struct ColumnDescription {
    name: String,
    role: Role,
    /// The cells are JSON text.
    json: bool,
}

/// Holds rows back until the types of the columns are certain, since a file has one schema.
pub struct Writer<'a> {
    out: Option<&'a mut dyn Write>,
    started: Option<(Encoder<'a>, Vec<CellType>)>,
    provenance: Option<Provenance>,
    pending: Option<Table>,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut dyn Write, provenance: Option<&Provenance>) -> Writer<'a> {
        Writer { out: Some(out), started: None, provenance: provenance.cloned(), pending: None }
    }

    pub fn write(&mut self, table: &Table) -> Result<()> {
        let pending = self.pending.get_or_insert_with(|| table.select(&[]));
        if pending.names() != table.names() {
            return Err(Error::input("cannot store the table as Parquet: its columns change on the way"));
        }
        for (held, column) in pending.columns.iter_mut().zip(&table.columns) {
            append(&mut held.data, &column.data);
        }
        // A game's own integers fit 64 bits, while a derived column can outgrow them in any row.
        let certain = |column: &Column| column.role != Role::Derived && !matches!(column.data, ColumnData::Values(_));
        if pending.len() >= GROUP_ROWS && self.provenance.is_some() && pending.columns.iter().all(certain) {
            let rows = pending.len() / GROUP_ROWS * GROUP_ROWS;
            self.flush(rows)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let rows = self.pending.as_ref().map_or(0, Table::len);
        self.flush(rows)?;
        let table = self.pending.unwrap_or_default();
        let (encoder, kinds) = self.started.ok_or_else(stopped)?;
        let describe = |(column, kind): (Column, CellType)| ColumnDescription {
            name: column.name,
            role: column.role,
            json: kind == CellType::Json,
        };
        let columns = table.columns.into_iter().zip(kinds).map(describe).collect();
        let description = Description { title: table.title, columns, game: self.provenance };
        let description = serde_json::to_string(&description).expect("a description is plain data");
        encoder.finish(vec![(VERSION_KEY.to_owned(), VERSION.to_string()), (TABLE_KEY.to_owned(), description)])
    }

    /// Writes the first `rows` pending rows.
    fn flush(&mut self, rows: usize) -> Result<()> {
        let table = self.pending.get_or_insert_default();
        if let Some(out) = self.out.take() {
            let kinds: Vec<CellType> = table.columns.iter().map(|column| arrays::type_of(&column.data)).collect();
            let field =
                |(column, kind): (&Column, _)| Field::new((&column.name).into(), arrays::arrow_type(kind), false);
            self.started = Some((Encoder::new(out, table.columns.iter().zip(&kinds).map(field).collect())?, kinds));
        }
        let (encoder, kinds) = self.started.as_mut().ok_or_else(stopped)?;
        for start in (0..rows).step_by(GROUP_ROWS) {
            let array = |(column, kind)| array_of(column, start..rows.min(start + GROUP_ROWS), kind);
            encoder.write_group(&table.columns.iter().zip(&*kinds).map(array).collect::<Result<Vec<_>>>()?)?;
        }
        for column in &mut table.columns {
            match &mut column.data {
                ColumnData::Int(cells) => drop(cells.drain(..rows)),
                ColumnData::Bool(cells) => drop(cells.drain(..rows)),
                ColumnData::Values(cells) => drop(cells.drain(..rows)),
            }
        }
        Ok(())
    }
}

fn stopped() -> Error {
    Error::input("cannot store the table as Parquet after an earlier error")
}

fn array_of(column: &Column, rows: std::ops::Range<usize>, kind: &CellType) -> Result<ArrayRef> {
    arrays::from_column(&column.data, rows, kind)
        .ok_or_else(|| Error::input(format!("cannot store the column {}: its type changes on the way", column.name)))
}

/// Tuples become lists. Huge integers, and tuples of mixed types, become JSON text.
pub fn to_data_frame(table: &Table) -> Result<DataFrame> {
    let failed = |cause: PolarsError| Error::input(format!("cannot make a data frame: {cause}"));
    let mut columns = Vec::new();
    for column in &table.columns {
        let array = array_of(column, 0..table.len(), &arrays::type_of(&column.data))?;
        columns.push(Series::from_arrow((&column.name).into(), array).map_err(failed)?.into_column());
    }
    DataFrame::new(table.len(), columns).map_err(failed)
}

pub enum Opened {
    /// A table that mexlab wrote.
    Own(Table, Option<Provenance>),
    /// Another program's columns, whose roles are still to be found.
    Foreign(Vec<(String, ColumnData)>),
}

pub fn open(name: &str, bytes: &[u8], limits: &Limits) -> Result<Opened> {
    let decoder = Decoder::new(name, bytes, limits)?;
    let description = description(name, &decoder.metadata)?;
    let mut columns = Vec::new();
    for (column, array) in decoder.columns()? {
        let is_json = description.iter().flat_map(|d| &d.columns).any(|c| c.json && c.name == column);
        let data = column_of(name, &column, array.as_ref(), is_json)?;
        columns.push((column, data));
    }
    // Some programs keep the metadata of a file whose columns they change.
    match description.filter(|d| d.columns.iter().map(|c| &c.name).eq(columns.iter().map(|c| &c.0))) {
        None => Ok(Opened::Foreign(columns)),
        Some(Description { title, columns: described, game }) => {
            let column =
                |((name, data), described): (_, ColumnDescription)| Column { name, role: described.role, data };
            let columns = columns.into_iter().zip(described).map(column).collect();
            Ok(Opened::Own(Table { title, columns, sizes: Vec::new() }, game))
        }
    }
}

fn description(name: &str, metadata: &[(String, String)]) -> Result<Option<Description>> {
    let get = |key: &str| metadata.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str());
    let Some((version, text)) = get(VERSION_KEY).map(|version| (version, get(TABLE_KEY))) else { return Ok(None) };
    if !version.parse().is_ok_and(|version: u32| version <= VERSION) {
        return Err(Error::input(format!(
            "{name} has format version {version}, and this mexlab reads up to version {VERSION}; \
             use the newer mexlab that wrote it"
        )));
    }
    let damaged = |cause| Error::input(format!("the description of the table in {name} is damaged: {cause}"));
    text.map(serde_json::from_str).transpose().map_err(damaged)
}

fn column_of(name: &str, column: &str, array: &dyn Array, is_json: bool) -> Result<ColumnData> {
    /// Beyond this, a float no longer tells neighbouring integers apart.
    const EXACT: f64 = (1u64 << 53) as f64;
    if let Some(data) = arrays::to_plain_column(array) {
        return Ok(data);
    }
    let value = |(row, cell): (usize, Cell)| {
        let found = match cell {
            Cell::Value(value) => return Ok(value),
            Cell::Float(number) if number.fract() == 0.0 && number.abs() <= EXACT => {
                return Ok(Int::Small(number as i64).into());
            }
            Cell::Float(number) => format!("{number:?}, which is not an exact integer"),
            Cell::Null => "missing".to_owned(),
        };
        Err(Error::input(format!("{name}, row {}: {column} is {found}", row + 1)))
    };
    let cells = arrays::to_cells(array, is_json).ok_or_else(|| unreadable(name, column))?;
    Ok(cells.into_iter().enumerate().map(value).collect::<Result<Vec<Value>>>()?.into())
}

pub fn unreadable(name: &str, column: &str) -> Error {
    Error::input(format!("{name}: the column {column} is not of integers, booleans, text or full lists of those"))
}
