//! A table as a Parquet file, with what it takes to stand for its rules.

use std::io::Write;

use mexlab_model::column::RESULT_COLUMNS;
use mexlab_model::{Column, ColumnData, Error, Limits, Provenance, Result, Role, Table, Value};
use serde::{Deserialize, Serialize};

use super::decode::{Decoder, damaged};
use super::encode::Encoder;
use super::{Integrity, Metadata, lookup, pandas};
use crate::column::append;
use crate::{CellType, Cells, IndexLevel};

/// The newest format. It adds fractions, and the rules of functions and partisan games.
/// A table that needs none of those is written as version 1, which every release opens.
const VERSION: u32 = 2;
const VERSION_KEY: &str = "mexlab.format_version";
const TABLE_KEY: &str = "mexlab.table";
const GROUP_ROWS: usize = 1 << 18;

/// The JSON under `TABLE_KEY`. A new field needs a default, and a new `VERSION` if it must not be overlooked.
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
    /// The cells are text such as `3/4`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    fractions: bool,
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
        // An impartial game's own integers fit 64 bits, while any other column can outgrow them in any row.
        let is_compact =
            |column: &Column| column.role != Role::Derived && !matches!(column.data, ColumnData::Values(_));
        let is_certain = self.provenance.is_some() && is_impartial(pending) && pending.columns.iter().all(is_compact);
        if pending.len() >= GROUP_ROWS && is_certain {
            let rows = pending.len() / GROUP_ROWS * GROUP_ROWS;
            self.flush(rows)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let held = self.pending.get_or_insert_default();
        let is_new =
            held.columns.iter().any(|c| matches!(&c.data, ColumnData::Values(v) if v.iter().any(has_fraction)))
                || (self.provenance.is_some() && !is_impartial(held));
        let rows = held.len();
        self.flush(rows)?;
        let table = self.pending.unwrap_or_default();
        let (encoder, kinds) = self.started.ok_or_else(stopped)?;
        let describe = |(column, kind): (Column, CellType)| ColumnDescription {
            name: column.name,
            role: column.role,
            json: kind == CellType::Json,
            fractions: kind == CellType::Ratio,
        };
        let columns = table.columns.into_iter().zip(kinds).map(describe).collect();
        let description = Description { title: table.title, columns, game: self.provenance };
        let description = serde_json::to_string(&description).expect("a description is plain data");
        let version = if is_new { VERSION } else { 1 };
        encoder.finish(vec![(VERSION_KEY.to_owned(), version.to_string()), (TABLE_KEY.to_owned(), description)])
    }

    /// Writes the first `rows` pending rows.
    fn flush(&mut self, rows: usize) -> Result<()> {
        let table = self.pending.get_or_insert_default();
        if let Some(out) = self.out.take() {
            let kinds: Vec<CellType> = table.columns.iter().map(|column| CellType::of_column(&column.data)).collect();
            let fields = table.columns.iter().map(|column| column.name.clone()).zip(kinds.clone()).collect();
            self.started = Some((Encoder::new(out, fields, false)?, kinds));
        }
        let (encoder, _) = self.started.as_mut().ok_or_else(stopped)?;
        for start in (0..rows).step_by(GROUP_ROWS) {
            let group = start..rows.min(start + GROUP_ROWS);
            let slice = |column: &Column| match &column.data {
                ColumnData::Int(cells) => ColumnData::Int(cells[group.clone()].to_vec()),
                ColumnData::Bool(cells) => ColumnData::Bool(cells[group.clone()].to_vec()),
                ColumnData::Values(cells) => ColumnData::Values(cells[group.clone()].to_vec()),
            };
            let columns: Vec<Cells> = table.columns.iter().map(slice).map(Cells::Whole).collect();
            encoder.write_group(&columns.iter().collect::<Vec<_>>())?;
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

fn is_impartial(table: &Table) -> bool {
    table.results().all(|column| RESULT_COLUMNS.contains(&column.name.as_str()))
}

fn has_fraction(value: &Value) -> bool {
    matches!(value, Value::Fraction(_)) || value.as_tuple().is_some_and(|items| items.iter().any(has_fraction))
}

fn stopped() -> Error {
    Error::input("cannot store the table as Parquet after an earlier error")
}

pub enum Opened {
    /// A table as mexlab wrote it.
    Own { table: Table, provenance: Option<Provenance>, integrity: Integrity },
    /// Another program's columns, whose roles are still to be found.
    Foreign {
        index: Vec<IndexLevel>,
        columns: Vec<(String, Cells)>,
        /// The program started from a stored table, and kept its description: the columns' roles and the rules.
        roles: Vec<Role>,
        had_rules: bool,
    },
}

pub fn open(name: &str, bytes: &[u8], limits: &Limits) -> Result<Opened> {
    let mut decoder = Decoder::new(name, bytes, limits)?;
    let description = description(name, &decoder.metadata)?;
    for column in description.iter().flat_map(|description| &description.columns) {
        if column.json || column.fractions {
            decoder.declare(&column.name, if column.json { CellType::Json } else { CellType::Ratio });
        }
    }
    let (columns, integrity) = decoder.columns()?;
    let mut columns: Vec<(String, Cells)> = columns.into_iter().map(|column| (column.name, column.cells)).collect();
    let described = description.iter().flat_map(|description| &description.columns);
    let has_its_columns = described.clone().map(|column| &column.name).eq(columns.iter().map(|column| &column.0));
    let roles: Vec<Role> = described.filter(|_| has_its_columns).map(|column| column.role).collect();
    match description {
        Some(Description { title, game, .. }) if integrity != Integrity::Foreign => {
            let column = |((name, cells), role): ((String, Cells), Role)| {
                Some(Column { name, role, data: cells.into_data().ok()? })
            };
            let columns = columns.into_iter().zip(roles).map(column).collect::<Option<_>>().filter(|_| has_its_columns);
            let columns = columns.ok_or_else(|| damaged(name, "its columns do not match their description"))?;
            Ok(Opened::Own { table: Table { title, columns, sizes: Vec::new() }, provenance: game, integrity })
        }
        description => {
            let index = if has_its_columns { Vec::new() } else { pandas::take_index(&decoder.metadata, &mut columns) };
            let had_rules = description.is_some_and(|description| description.game.is_some());
            Ok(Opened::Foreign { index, columns, roles, had_rules })
        }
    }
}

fn description(name: &str, metadata: &Metadata) -> Result<Option<Description>> {
    let Some(version) = lookup(metadata, VERSION_KEY) else { return Ok(None) };
    if !version.parse().is_ok_and(|version: u32| version <= VERSION) {
        return Err(Error::input(format!(
            "{name} has format version {version}, and this mexlab reads up to version {VERSION}; \
             use the newer mexlab that wrote it"
        )));
    }
    let unreadable = |cause| damaged(name, format_args!("the description of its table cannot be read ({cause})"));
    lookup(metadata, TABLE_KEY).map(serde_json::from_str).transpose().map_err(unreadable)
}
