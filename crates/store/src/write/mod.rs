//! Tables to bytes, a chunk of rows at a time.

mod bfile;
pub(crate) mod csv;
mod jsonl;

use std::io::Write;

use mexlab_model::{Error, Int, Provenance, Result, Table};

use crate::parquet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    /// JSON Lines: an object a row.
    Jsonl,
    /// The OEIS format: one integer input and the first result.
    Bfile,
    Parquet,
}

/// Writes one table that arrives in chunks of rows, all with the same columns.
///
/// The bytes depend on the rows alone, not on where the chunks end.
pub struct TableWriter<'a>(Sink<'a>);

enum Sink<'a> {
    Text(Text<'a>),
    Parquet(Box<parquet::Writer<'a>>),
}

struct Text<'a> {
    format: Format,
    start: Start,
    out: &'a mut dyn Write,
    started: bool,
    /// The index of a b-file's latest row.
    last_index: Option<Int>,
}

/// Appends the row with this number to the buffer.
type RowWriter<'t> = Box<dyn Fn(&mut Vec<u8>, usize) + 't>;

/// Prepares a text format for one chunk, and appends its header to the buffer if one is given.
type Start = for<'t> fn(&'t Table, Option<&mut Vec<u8>>) -> Result<RowWriter<'t>>;

const BUFFER_BYTES: usize = 1 << 16;

impl<'a> TableWriter<'a> {
    /// Only Parquet has room for the provenance.
    pub fn new(format: Format, out: &'a mut dyn Write, provenance: Option<&Provenance>) -> TableWriter<'a> {
        let start: Start = match format {
            Format::Csv => csv::start,
            Format::Jsonl => jsonl::start,
            Format::Bfile => bfile::start,
            Format::Parquet => return TableWriter(Sink::Parquet(Box::new(parquet::Writer::new(out, provenance)))),
        };
        TableWriter(Sink::Text(Text { format, start, out, started: false, last_index: None }))
    }

    pub fn write(&mut self, table: &Table) -> Result<()> {
        let Text { format, start, out, started, last_index } = match &mut self.0 {
            Sink::Parquet(writer) => return writer.write(table),
            Sink::Text(text) => text,
        };
        let mut buffer = Vec::with_capacity(2 * BUFFER_BYTES);
        let push_row = start(table, (!*started).then_some(&mut buffer))?;
        *started = true;
        if *format == Format::Bfile {
            bfile::check_indices(table, last_index)?;
        }
        for row in 0..table.len() {
            push_row(&mut buffer, row);
            if buffer.len() >= BUFFER_BYTES {
                out.write_all(&buffer).map_err(write_error)?;
                buffer.clear();
            }
        }
        out.write_all(&buffer).map_err(write_error)
    }

    /// Ends the table and flushes the stream.
    pub fn finish(self) -> Result<()> {
        match self.0 {
            Sink::Text(text) => text.out.flush().map_err(write_error),
            Sink::Parquet(writer) => writer.finish(),
        }
    }
}

pub(crate) fn write_error(cause: std::io::Error) -> Error {
    Error::io("write the table", &cause)
}
