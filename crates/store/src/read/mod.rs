//! Any table that a user has, to a `Table`.
//!
//! `text` turns bytes into cells, `layout` arranges the cells in a frame of columns, and `columns`
//! settles their types, roles and names. Each step notes what it assumes, and refuses what a
//! person could not tell either.

mod columns;
mod context;
mod document;
mod frame;
mod layout;
mod options;
mod source;
mod text;

use std::path::Path;

use document::Document;
use frame::{Cells, Field, Frame};
use mexlab_model::{Column, Error, Limits, Provenance, Result, Role, Table, counted};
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
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    source::check_size(name, bytes.len() as u64, limits)?;
    if parquet::is_parquet(bytes) {
        return read_parquet(name, bytes, options, limits);
    }
    let (decoded, encoding) = text::decode(name, bytes, options.encoding.as_deref())?;
    let text = text::clean(&decoded);
    if text.trim().is_empty() {
        return Err(Error::input(format!("{name} is empty")));
    }
    let mut doc = Document::new(name, &text, options, limits);
    doc.check_size()?;
    let mut frame = layout::read(&mut doc)?;
    if let Some(encoding) = encoding {
        frame.layout += &format!(", in {encoding}");
    }
    doc.note_skipped_lines();
    finish(doc, frame)
}

fn read_parquet(name: &str, bytes: &[u8], options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let field = |name, role, data| Field { name: Some(name), role, cells: Cells::Typed(data) };
    let fields = match parquet::open(name, bytes, limits)? {
        Opened::Own(table, provenance) if options.inputs.is_empty() => {
            let notes = vec![summary(name, "a stored table", &table)];
            return Ok(Reading { table, notes, provenance });
        }
        Opened::Own(table, _) => {
            table.columns.into_iter().map(|Column { name, role, data }| field(name, Some(role), data)).collect()
        }
        Opened::Foreign(columns) => columns.into_iter().map(|(name, data)| field(name, None, data)).collect(),
    };
    finish(Document::new(name, "", options, limits), Frame::new("Parquet", fields))
}

fn finish(mut doc: Document, frame: Frame) -> Result<Reading> {
    let layout = frame.layout.clone();
    let mut table = columns::table(&mut doc, frame)?;
    table.title = Path::new(doc.name).file_name().map_or(doc.name.into(), |name| name.to_string_lossy().into_owned());
    doc.notes.insert(0, summary(doc.name, &layout, &table));
    Ok(Reading { table, notes: doc.notes, provenance: None })
}

fn summary(name: &str, layout: &str, table: &Table) -> String {
    let names = |role| table.with_role(role).map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
    let rows = counted(table.len(), "row");
    format!("read {name} as {layout}: {rows} of {} -> {}", names(Role::Input), names(Role::Result))
}
