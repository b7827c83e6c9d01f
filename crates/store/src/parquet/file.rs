//! Arrow arrays and metadata to and from the bytes of a Parquet file.

use std::cell::Cell;
use std::io::{Cursor, Write};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Once;

use mexlab_model::{Error, Limits, Result, grouped};
use polars::prelude::{CompatLevel, DataType, ParallelStrategy, ParquetReader, PolarsError, PolarsResult, SerReader};
use polars_arrow::array::{ArrayRef, BooleanArray, PrimitiveArray};
use polars_arrow::datatypes::Field;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1};
use polars_parquet::parquet::schema::Repetition;
use polars_parquet::write::{
    CompressionOptions, Compressor, Descriptor, DynIter, DynStreamingIterator, Encoding, FallibleStreamingIterator,
    FileWriter, KeyValue, Page, ParquetType, StatisticsOptions, Version, WriteOptions, array_to_columns,
};

use crate::write::write_error;

const MAGIC: &[u8] = b"PAR1";

/// Statistics and dictionaries would take polars a pass over every cell; zstd does as well.
const OPTIONS: WriteOptions = WriteOptions {
    statistics: StatisticsOptions {
        min_value: false,
        max_value: false,
        distinct_count: false,
        null_count: false,
        binary_statistics_truncate_length: None,
    },
    version: Version::V1,
    compression: CompressionOptions::Zstd(None),
    data_page_size: None,
};

pub fn is_parquet(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// A file that is being written.
pub struct Encoder<'a> {
    file: FileWriter<Relay<'a>>,
    failure: Rc<Cell<Option<std::io::Error>>>,
}

/// Keeps the error of a failed write, which polars would turn into text.
struct Relay<'a> {
    out: &'a mut dyn Write,
    failure: Rc<Cell<Option<std::io::Error>>>,
}

impl Relay<'_> {
    fn keep(&self, cause: std::io::Error) -> std::io::Error {
        let kind = cause.kind();
        self.failure.set(Some(cause));
        kind.into()
    }
}

impl Write for Relay<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.out.write_all(bytes).map(|()| bytes.len()).map_err(|cause| self.keep(cause))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush().map_err(|cause| self.keep(cause))
    }
}

impl<'a> Encoder<'a> {
    pub fn new(out: &'a mut dyn Write, fields: Vec<Field>) -> Result<Encoder<'a>> {
        let failure = Rc::default();
        let relay = Relay { out, failure: Rc::clone(&failure) };
        let file = FileWriter::try_new(relay, fields.into_iter().collect(), OPTIONS).map_err(unwritable)?;
        Ok(Encoder { file, failure })
    }

    /// One array for each field, all of one length.
    pub fn write_group(&mut self, arrays: &[ArrayRef]) -> Result<()> {
        let Some(rows) = arrays.first().map(|array| array.len()).filter(|&rows| rows > 0) else { return Ok(()) };
        let mut columns = Vec::new();
        for (array, field) in arrays.iter().zip(self.file.parquet_schema().fields()) {
            let leaves = match plain_page(array, field) {
                Some(page) => vec![DynIter::new(std::iter::once(Ok(page)))],
                None => array_to_columns(array, field.clone(), OPTIONS, &[Encoding::Plain]).map_err(unwritable)?,
            };
            for pages in leaves {
                let pages = pages.map(|page| page.map_err(Into::into));
                let compressed = Compressor::new_from_vec(pages, OPTIONS.compression, Vec::new());
                columns.push(Ok(DynStreamingIterator::new(compressed.map_err(PolarsError::from))));
            }
        }
        self.file.write(rows as u64, DynIter::new(columns.into_iter())).map_err(|cause| self.explain(cause))
    }

    pub fn finish(mut self, metadata: Vec<(String, String)>) -> Result<()> {
        let pairs = metadata.into_iter().map(|(key, value)| KeyValue { key, value: Some(value) }).collect();
        self.file.end(Some(pairs)).map_err(|cause| self.explain(cause))?;
        self.file.into_inner().out.flush().map_err(write_error)
    }

    fn explain(&self, cause: PolarsError) -> Error {
        self.failure.take().map_or_else(|| unwritable(cause), write_error)
    }
}

/// A column of integers or booleans that cannot be null is stored just as it lies in memory.
/// These are the large columns, and polars would take them a byte at a time.
fn plain_page(array: &ArrayRef, field: &ParquetType) -> Option<Page> {
    let ParquetType::PrimitiveType(primitive) = field else { return None };
    if primitive.field_info.repetition != Repetition::Required {
        return None;
    }
    let bytes = match array.as_any().downcast_ref::<PrimitiveArray<i64>>() {
        Some(numbers) => numbers.values().iter().flat_map(|n| n.to_le_bytes()).collect(),
        None => match array.as_any().downcast_ref::<BooleanArray>()?.values().as_slice() {
            (bits, 0, _) => bits.to_vec(),
            _ => return None,
        },
    };
    let header = DataPageHeader::V1(DataPageHeaderV1 {
        num_values: i32::try_from(array.len()).ok()?,
        encoding: Encoding::Plain.into(),
        definition_level_encoding: Encoding::Rle.into(),
        repetition_level_encoding: Encoding::Rle.into(),
        statistics: None,
    });
    let descriptor = Descriptor { primitive_type: primitive.clone(), max_def_level: 0, max_rep_level: 0 };
    Some(Page::Data(DataPage::new(header, CowBuffer::Owned(bytes), descriptor, array.len())))
}

fn unwritable(cause: PolarsError) -> Error {
    Error::input(format!("cannot store the table as Parquet: {cause}"))
}

/// A file whose footer has been read.
pub struct Decoder<'a> {
    name: &'a str,
    reader: ParquetReader<Cursor<&'a [u8]>>,
    pub metadata: Vec<(String, String)>,
}

impl<'a> Decoder<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8], limits: &Limits) -> Result<Decoder<'a>> {
        if !bytes.ends_with(MAGIC) {
            return Err(Error::input(format!("{name} is not a whole Parquet file: its end is missing")));
        }
        let mut reader = ParquetReader::new(Cursor::new(bytes)).read_parallel(ParallelStrategy::None);
        let footer = guarded(name, || reader.get_metadata().cloned())?;
        // A small file can unpack to any size, so the limit is on its cells as text would hold them.
        let chunks = footer.row_groups.iter().flat_map(|group| group.parquet_columns());
        let cells = chunks.fold(0u64, |sum, chunk| sum.saturating_add(chunk.num_values() as u64));
        let rows = footer.row_groups.iter().fold(footer.num_rows, |most, group| most.max(group.num_rows()));
        let cells = cells.max(rows as u64);
        if cells > limits.input_bytes / 4 {
            return Err(Error::limit(format!(
                "{name} holds {} cells, more than the limit of {}: one for every 4 bytes of --max-input",
                grouped(cells),
                grouped(limits.input_bytes / 4)
            )));
        }
        let pairs = footer.key_value_metadata().iter().flatten();
        let metadata = pairs.filter_map(|pair| Some((pair.key.clone(), pair.value.clone()?))).collect();
        Ok(Decoder { name, reader, metadata })
    }

    /// Each column's name and cells. Numbers are widened to 64 bits, and categories become text.
    pub fn columns(self) -> Result<Vec<(String, ArrayRef)>> {
        guarded(self.name, || {
            let mut columns = Vec::new();
            for column in self.reader.finish()?.into_columns() {
                let array = column.cast(&widened(column.dtype()))?.rechunk_to_arrow(CompatLevel::newest());
                columns.push((column.name().to_string(), array));
            }
            Ok(columns)
        })
    }
}

fn widened(dtype: &DataType) -> DataType {
    match dtype {
        DataType::List(item) => DataType::List(Box::new(widened(item))),
        DataType::UInt64 => DataType::UInt64,
        _ if dtype.is_integer() => DataType::Int64,
        _ if dtype.is_float() => DataType::Float64,
        _ if dtype.is_categorical() || dtype.is_enum() => DataType::String,
        _ => dtype.clone(),
    }
}

/// polars panics on some damaged files and on types that it was built without. Both are bad input.
fn guarded<T>(name: &str, decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !DECODING.get() {
                report(info);
            }
        }));
    });
    DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(false);
    let cause = match outcome {
        Ok(Ok(decoded)) => return Ok(decoded),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "it is damaged, or a column is not of numbers, booleans, text or lists of those".to_owned(),
    };
    Err(Error::input(format!("cannot read {name} as Parquet: {cause}")))
}
