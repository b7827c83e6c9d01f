//! One binary for all tests of this crate, since each one links polars.

mod atomic;
mod frames;
mod fuzz;
mod reading;
mod samples;
mod stored;
mod turns;

use mexlab_model::{Column, Limits, Provenance, Result, Role, Table, Value};
use mexlab_store::{Format, ReadOptions, Reading, TableWriter};

fn read(bytes: impl AsRef<[u8]>) -> Result<Reading> {
    mexlab_store::read("sample", bytes.as_ref(), &ReadOptions::default(), &Limits::default())
}

fn written(format: Format, chunks: &[Table], provenance: Option<&Provenance>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = TableWriter::new(format, &mut bytes, provenance);
    chunks.iter().try_for_each(|chunk| writer.write(chunk))?;
    writer.finish()?;
    Ok(bytes)
}

/// Every row as Python would print it, which unlike `==` tells `True` from `1`.
fn rows(table: &Table) -> String {
    (0..table.len()).map(|row| Value::from_iter(table.row(row)).to_string()).collect::<Vec<_>>().join(" ")
}

/// Names, roles, types and cells.
fn content(table: &Table) -> String {
    format!("{:?}", table.columns)
}

fn column<T: Into<Value>>(name: &str, role: Role, cells: impl IntoIterator<Item = T>) -> Column {
    Column::new(name, role, cells.into_iter().map(Into::into).collect::<Vec<Value>>())
}

fn tuple<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    items.into_iter().map(Into::into).collect()
}

fn table(columns: impl Into<Vec<Column>>) -> Table {
    Table { columns: columns.into(), ..Table::default() }
}
