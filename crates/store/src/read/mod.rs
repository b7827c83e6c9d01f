//! Any table that a user has, to a `Table`.
//!
//! A source becomes a frame of columns: by `formats` if it has a specification, and otherwise by
//! `text`, which finds its cells, and `layout`, which arranges them. Then `columns` settles their
//! types, roles and names. Each step notes what it assumes, and refuses what a person could not
//! tell either.

mod columns;
mod context;
mod document;
mod formats;
mod frame;
mod layout;
mod options;
mod source;
mod text;

use std::path::Path;

use document::Document;
use frame::Frame;
use mexlab_model::{Error, Limits, Provenance, Result, Role, Table, counted};
pub use options::{Layout, ReadOptions};
pub use source::{load, name_of};
pub(crate) use text::number;

use crate::{Cells, parquet};

/// Records with more fields must be something else.
pub(crate) const MOST_COLUMNS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub table: Table,
    /// How the file was read and what was assumed, for standard error.
    pub notes: Vec<String>,
    /// The name in the table of the column that the option `target` chose by its heading or its number.
    pub target: Option<String>,
    /// Another layout that the text could have as well.
    pub alternative: Option<Layout>,
    /// Why no law should be looked for, although the rows are certain.
    pub doubt: Option<Error>,
    /// The rules, if this is a Parquet table as mexlab wrote it.
    pub provenance: Option<Provenance>,
    /// That table has no checksum, so only its rules can show whether it is damaged.
    pub is_unsealed: bool,
}

/// One level of the index of a pandas frame: its name, if it has one, and its cells.
pub type IndexLevel = (Option<String>, Cells);

/// Reads the file at `path`, or standard input for `-`.
pub fn read_path(path: impl AsRef<Path>, options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let path = path.as_ref();
    read(&name_of(path), &load(path, limits)?, options, limits)
}

/// `name` stands for the file in messages. The content alone decides how it is read.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    source::check_size(name, bytes.len() as u64, limits)?;
    if parquet::is_parquet(bytes) {
        return formats::stored::read(name, bytes, options, limits);
    }
    source::check_kind(name, bytes)?;
    let (text, encoding) = text::decode(name, bytes, options.encoding.as_deref())?;
    let Some(encoding) = encoding else { return read_text(name, &text, options, limits) };
    let remark = format!("took the text to be in {encoding} (--encoding overrides that)");
    let mut reading = read_text(name, &text, options, limits).map_err(|error| error.with_note(&remark))?;
    reading.notes.insert(1, remark);
    Ok(reading)
}

/// Reads the columns of a data frame, and decides their roles as for a file.
pub fn read_columns(
    name: &str,
    index: Vec<IndexLevel>,
    columns: Vec<(String, Cells)>,
    options: &ReadOptions,
    limits: &Limits,
) -> Result<Reading> {
    let mut doc = Document::new(name, "", options, limits);
    let frame = formats::typed::frame(&mut doc, "a data frame", index, columns)?;
    finish(doc, frame)
}

fn read_text(name: &str, raw: &str, options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let raw: &str = &text::with_line_feeds(raw);
    let mut doc = Document::new(name, raw, options, limits);
    doc.check_size()?;
    if let Some(frame) = formats::jsonl::read(&mut doc)? {
        return finish(doc, frame);
    }
    let cleaned = text::clean(raw);
    let uncommented = text::uncomment(&cleaned);
    let text = text::unpad(&uncommented);
    if text.trim().is_empty() {
        return Err(Error::input(format!("{name} is empty")));
    }
    // Cleaning can make a text a little longer.
    doc.text = &text;
    doc.check_length()?;
    let frame = match formats::oeis::read(&mut doc)? {
        Some(frame) => frame,
        None => formats::bfile::read(&mut doc).map_or_else(|| layout::read(&mut doc), Ok)?,
    };
    doc.note_skipped_lines();
    finish(doc, frame)
}

fn finish(mut doc: Document, frame: Frame) -> Result<Reading> {
    let frame = layout::reconsider(&mut doc, frame)?;
    let layout = frame.layout.clone();
    let (mut table, target) = columns::table(&mut doc, frame)?;
    table.title = Path::new(doc.name).file_name().map_or(doc.name.into(), |name| name.to_string_lossy().into_owned());
    doc.notes.insert(0, summary(doc.name, &layout, &table));
    Ok(Reading {
        table,
        notes: doc.notes,
        target,
        alternative: doc.alternative,
        doubt: doc.doubt,
        ..Reading::default()
    })
}

fn summary(name: &str, layout: &str, table: &Table) -> String {
    let names = |role| table.with_role(role).map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
    let rows = counted(table.len(), "row");
    format!("read {name} as {layout}: {rows} of {} -> {}", names(Role::Input), names(Role::Result))
}
