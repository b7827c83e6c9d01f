//! The bytes of a Parquet file to columns and metadata.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use mexlab_model::{ColumnData, Error, Limits, Result, Value, grouped};
use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::checksum::{self, Checksum, Integrity};
use super::leaf::{Item, Leaf};
use super::{Metadata, RecordColumn};
use crate::read::MOST_COLUMNS;
use crate::{Allowance, Cell, CellType, Cells};

const MAGIC: &[u8] = b"PAR1";

/// Rows are decoded this many at a time, so that the limit on memory is met before it is far exceeded.
const BATCH_ROWS: usize = 4096;

/// The memory of a machine integer, and of any other item, with room for a copy while the column grows.
const PLAIN_BYTES: u64 = 16;
const LOOSE_BYTES: u64 = 96;

/// A text may start with the same four letters, but no control character follows them there.
pub fn is_parquet(bytes: &[u8]) -> bool {
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    bytes.starts_with(MAGIC) && (bytes.ends_with(MAGIC) || bytes.iter().take(16).any(is_binary))
}

/// A file whose footer has been read.
pub struct Decoder<'a> {
    name: &'a str,
    file: SerializedFileReader<Bytes>,
    leaves: Vec<Leaf>,
    pub metadata: Metadata,
    allowance: Allowance,
}

impl<'a> Decoder<'a> {
    pub fn new(name: &'a str, bytes: &[u8], limits: &Limits) -> Result<Decoder<'a>> {
        if !bytes.ends_with(MAGIC) {
            return Err(Error::input(format!("{name} is not a whole Parquet file: its end is missing")));
        }
        let mut allowance = Allowance::new(name, limits);
        allowance.claim(2 * bytes.len() as u64)?;
        let open = || SerializedFileReader::new(Bytes::copy_from_slice(bytes)).map_err(|cause| damaged(name, cause));
        let file = guarded(name, open)?;
        let footer = file.metadata().file_metadata();
        let schema = footer.schema_descr();
        if schema.num_columns() > MOST_COLUMNS {
            let (count, most) = (grouped(schema.num_columns()), grouped(MOST_COLUMNS));
            return Err(Error::input(format!("{name} has {count} columns, and a table can have {most}")));
        }
        let writer = footer.created_by().unwrap_or_default();
        let leaves = (0..schema.num_columns()).map(|index| Leaf::of(schema, index, writer, limits.nesting)).collect();
        let pairs = footer.key_value_metadata().into_iter().flatten();
        let metadata = pairs.filter_map(|pair| Some((pair.key.clone(), pair.value.clone()?))).collect();
        let mut decoder = Decoder { name, file, leaves, metadata, allowance };
        decoder.check_size(limits)?;
        Ok(decoder)
    }

    /// A small file can unpack to any size, so the limits are on what its footer announces.
    fn check_size(&mut self, limits: &Limits) -> Result<()> {
        let (mut cells, mut bytes, mut rows, mut largest_chunk) = (0u64, 0u64, 0i64, 0);
        for group in self.file.metadata().row_groups() {
            rows = rows.saturating_add(group.num_rows());
            for (chunk, leaf) in group.columns().iter().zip(&self.leaves) {
                let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
                let sizes = [start, chunk.compressed_size(), chunk.uncompressed_size(), group.num_rows()];
                if sizes.iter().any(|&size| size < 0) || chunk.num_values() < group.num_rows() {
                    return Err(damaged(self.name, "its footer contradicts itself"));
                }
                let count = chunk.num_values() as u64;
                cells = cells.saturating_add(count);
                bytes =
                    bytes.saturating_add(count.saturating_mul(if is_plain(leaf) { PLAIN_BYTES } else { LOOSE_BYTES }));
                largest_chunk = largest_chunk.max(chunk.uncompressed_size() as u64);
            }
        }
        if rows != self.file.metadata().file_metadata().num_rows() {
            return Err(damaged(self.name, "its footer contradicts itself"));
        }
        if cells > limits.input_bytes / 4 {
            return Err(Error::limit(format!(
                "{} holds {} cells, more than the limit of {}: one for every 4 bytes of --max-input",
                self.name,
                grouped(cells),
                grouped(limits.input_bytes / 4)
            )));
        }
        self.allowance.claim(bytes.saturating_add(largest_chunk))
    }

    /// Says that the text in a column spells values of this type.
    pub fn declare(&mut self, column: &str, kind: CellType) {
        for leaf in self.leaves.iter_mut().filter(|leaf| leaf.name == column && leaf.item == Item::Text) {
            leaf.item = if kind == CellType::Ratio { Item::Ratio } else { Item::Json };
        }
    }

    /// Refuses a file that mexlab wrote and that no longer has its checksum.
    pub fn columns(&mut self) -> Result<(Vec<RecordColumn>, Integrity)> {
        let columns: Vec<RecordColumn> =
            guarded(self.name, || (0..self.leaves.len()).map(|index| self.column(index)).collect())?;
        let checksum = || {
            let mut checksum = Checksum::new(columns.iter().map(|column| column.name.as_str()));
            checksum.add(columns.iter().map(|column| &column.cells));
            checksum
        };
        // Damage can cut the footer short of the writer's name, but not of the schema's.
        let footer = self.file.metadata().file_metadata();
        let writer = footer.created_by().unwrap_or(footer.schema().name());
        let integrity = checksum::judge(writer, &self.metadata, checksum);
        Ok((columns, integrity.ok_or_else(|| damaged(self.name, "its content does not match its checksum"))?))
    }

    fn column(&mut self, index: usize) -> Result<RecordColumn> {
        let (name, groups) = (self.name, self.file.metadata().row_groups());
        if self.leaves[index].item == Item::Signed && groups.iter().any(|group| sorts_unsigned(group.column(index))) {
            self.leaves[index].item = Item::Unsigned;
        }
        let leaf = &self.leaves[index];
        let mut column = Filling { name, leaf, cells: Cells::default(), allowance: &mut self.allowance };
        let mut rows = 0;
        for (number, group) in groups.iter().enumerate() {
            rows += group.num_rows() as usize;
            if let Item::Unusable(what) = leaf.item {
                (column.cells.len()..rows).for_each(|_| column.cells.push(Cell::Other(what.into())));
                continue;
            }
            let reader = self.file.get_row_group(number).and_then(|group| group.get_column_reader(index));
            column.fill(reader.map_err(|cause| damaged(name, cause))?, rows)?;
        }
        Ok(RecordColumn { name: leaf.name.clone(), kind: leaf.kind(), cells: column.cells })
    }
}

fn is_plain(leaf: &Leaf) -> bool {
    leaf.is_flat() && matches!(leaf.item, Item::Bool | Item::Signed | Item::Unsigned)
}

/// Only the statistics show that integers of 128 bits are unsigned: the greatest has the top bit, and the least not.
fn sorts_unsigned(chunk: &ColumnChunkMetaData) -> bool {
    let has_top_bit = |bytes: Option<&[u8]>| Some(*bytes?.first()? >= 0x80);
    chunk.column_type() == Physical::FIXED_LEN_BYTE_ARRAY
        && chunk.statistics().is_some_and(|range| {
            [range.min_bytes_opt(), range.max_bytes_opt()].map(has_top_bit) == [Some(false), Some(true)]
        })
}

/// A column that is being read.
struct Filling<'a> {
    name: &'a str,
    leaf: &'a Leaf,
    cells: Cells,
    allowance: &'a mut Allowance,
}

impl Filling<'_> {
    /// Reads one chunk, after which the column must have this many rows.
    fn fill(&mut self, reader: ColumnReader, rows: usize) -> Result<()> {
        let leaf = self.leaf;
        match reader {
            ColumnReader::BoolColumnReader(reader) => self.take(reader, rows, |&b| Value::from(b).into(), |_| 0),
            ColumnReader::Int32ColumnReader(reader) => self.take(reader, rows, |&n| leaf.number(n.into(), 32), |_| 0),
            ColumnReader::Int64ColumnReader(reader) => self.take(reader, rows, |&n| leaf.number(n, 64), |_| 0),
            ColumnReader::FloatColumnReader(reader) => self.take(reader, rows, |&x| Cell::of_f32(x), |_| 0),
            ColumnReader::DoubleColumnReader(reader) => self.take(reader, rows, |&x| x.into(), |_| 0),
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.take(reader, rows, |bytes| leaf.bytes(bytes.data()), |bytes| bytes.len())
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.take(reader, rows, |bytes| leaf.bytes(bytes.data()), |bytes| bytes.len())
            }
            ColumnReader::Int96ColumnReader(_) => Err(damaged(self.name, "a column of times is declared as numbers")),
        }
    }

    /// `length` gives the bytes that an item takes beyond what the footer announced.
    fn take<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        rows: usize,
        convert: impl Fn(&T::T) -> Cell,
        length: impl Fn(&T::T) -> usize,
    ) -> Result<()> {
        while self.cells.len() < rows {
            let (before, mut items, mut definitions, mut repetitions) = (self.cells.len(), vec![], vec![], vec![]);
            let wanted = BATCH_ROWS.min(rows - before);
            reader
                .read_records(wanted, Some(&mut definitions), Some(&mut repetitions), &mut items)
                .map_err(|cause| damaged(self.name, cause))?;
            self.allowance.claim(items.iter().map(&length).sum::<usize>() as u64)?;
            let was_compact = matches!(self.cells, Cells::Whole(ColumnData::Int(_) | ColumnData::Bool(_)));
            self.leaf.rows(items.iter().map(&convert), &definitions, &repetitions).for_each(|row| self.cells.push(row));
            if self.cells.len() != before + wanted {
                return Err(damaged(self.name, format_args!("the column {} has lost rows", self.leaf.name)));
            }
            // A null or a huge integer has made the column take more than was announced.
            if is_plain(self.leaf) && matches!(self.cells, Cells::Loose(_)) {
                self.allowance.claim(LOOSE_BYTES * if was_compact { self.cells.len() } else { wanted } as u64)?;
            }
        }
        Ok(())
    }
}

pub fn damaged(name: &str, cause: impl Display) -> Error {
    Error::input(format!("{name} is a damaged Parquet file: {cause}"))
}

/// The `parquet` crate panics on a few kinds of damage, which are bad input all the same.
fn guarded<T>(name: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(damaged(name, "it cannot be decoded")))
}
