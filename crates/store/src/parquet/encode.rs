//! Columns and metadata to the bytes of a Parquet file.

use std::io::Write;
use std::sync::Arc;

use mexlab_model::{ColumnData, Error, Result, Value};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::{Type, TypePtr};

use super::Metadata;
use super::checksum::{self, Checksum};
use crate::write::write_error;
use crate::{Cell, CellType, Cells};

/// A file that is being written.
pub struct Encoder<'a> {
    /// Its bytes move on to `out` after each group of rows.
    file: SerializedFileWriter<Vec<u8>>,
    out: &'a mut dyn Write,
    fields: Vec<(String, CellType)>,
    nullable: bool,
    checksum: Checksum,
}

impl<'a> Encoder<'a> {
    pub fn new(out: &'a mut dyn Write, fields: Vec<(String, CellType)>, nullable: bool) -> Result<Encoder<'a>> {
        let repetition = if nullable { Repetition::OPTIONAL } else { Repetition::REQUIRED };
        let types = fields.iter().map(|(name, kind)| field_type(name, kind, repetition)).collect::<Result<_>>()?;
        let schema = Type::group_type_builder(checksum::WRITER).with_fields(types).build().map_err(unwritable)?;
        // Statistics and dictionaries would each take a pass over every cell, and zstd does as well.
        let properties = WriterProperties::builder()
            .set_created_by(checksum::WRITER.to_owned())
            .set_compression(Compression::ZSTD(Default::default()))
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_data_page_row_count_limit(usize::MAX)
            .build();
        let file = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into()).map_err(unwritable)?;
        let checksum = Checksum::new(fields.iter().map(|(name, _)| name.as_str()));
        Ok(Encoder { file, out, fields, nullable, checksum })
    }

    /// Takes cells for each field, all of one length.
    pub fn write_group(&mut self, columns: &[&Cells]) -> Result<()> {
        if columns.first().is_none_or(|cells| cells.is_empty()) {
            return Ok(());
        }
        self.checksum.add(columns.iter().copied());
        let mut group = self.file.next_row_group().map_err(unwritable)?;
        for ((name, kind), cells) in self.fields.iter().zip(columns) {
            let unfit = || Error::input(format!("cannot store the column {name}: a cell is not {kind:?}"));
            let mut writer = group.next_column().map_err(unwritable)?.expect("the schema has this field");
            write_column(&mut writer, cells, kind, self.nullable).ok_or_else(unfit)?.map_err(unwritable)?;
            writer.close().map_err(unwritable)?;
        }
        group.close().map_err(unwritable)?;
        self.file.flush().map_err(write_error)?;
        self.out.write_all(&std::mem::take(self.file.inner_mut())).map_err(write_error)
    }

    pub fn finish(mut self, mut metadata: Metadata) -> Result<()> {
        metadata.push((checksum::KEY.to_owned(), self.checksum.finish(&metadata)));
        metadata.into_iter().for_each(|(key, value)| self.file.append_key_value_metadata(KeyValue::new(key, value)));
        let rest = self.file.into_inner().map_err(unwritable)?;
        self.out.write_all(&rest).and_then(|()| self.out.flush()).map_err(write_error)
    }
}

fn field_type(name: &str, kind: &CellType, repetition: Repetition) -> Result<TypePtr> {
    let primitive = |physical| Type::primitive_type_builder(name, physical).with_repetition(repetition);
    let built = match kind {
        CellType::Int => primitive(Physical::INT64).build(),
        CellType::Bool => primitive(Physical::BOOLEAN).build(),
        CellType::Float => primitive(Physical::DOUBLE).build(),
        CellType::Text | CellType::Ratio | CellType::Json => {
            primitive(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)).build()
        }
        CellType::List(item) => {
            let element = field_type("element", item, Repetition::OPTIONAL)?;
            let items = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
            let items = items.with_fields(vec![element]).build().map_err(unwritable)?;
            let list = Type::group_type_builder(name).with_repetition(repetition);
            list.with_logical_type(Some(LogicalType::List)).with_fields(vec![items.into()]).build()
        }
    };
    built.map(Arc::new).map_err(unwritable)
}

/// `None` if a cell does not have the type.
fn write_column(
    writer: &mut SerializedColumnWriter,
    cells: &Cells,
    kind: &CellType,
    nullable: bool,
) -> Option<parquet::errors::Result<usize>> {
    match (cells, kind, nullable) {
        (Cells::Whole(ColumnData::Int(numbers)), CellType::Int, false) => {
            return Some(writer.typed::<Int64Type>().write_batch(numbers, None, None));
        }
        (Cells::Whole(ColumnData::Bool(truths)), CellType::Bool, false) => {
            return Some(writer.typed::<BoolType>().write_batch(truths, None, None));
        }
        _ => {}
    }
    let (depth, innermost) = kind.innermost();
    let mut shredded = Shredded { depth, ..Shredded::default() };
    for row in 0..cells.len() {
        match cells.get(row) {
            Cell::Null if nullable => shredded.mark(0, 0),
            cell => shredded.add(cell, 0, nullable.into(), 0)?,
        }
    }
    match innermost {
        CellType::Int => shredded.write::<Int64Type>(writer, |cell| cell.as_value()?.to_i64()),
        CellType::Bool => shredded.write::<BoolType>(writer, |cell| match cell {
            Cell::Value(Value::Bool(truth)) => Some(*truth),
            _ => None,
        }),
        CellType::Float => shredded.write::<DoubleType>(writer, |cell| match cell {
            Cell::Float(number) => Some(*number),
            _ => None,
        }),
        text => shredded.write::<ByteArrayType>(writer, |cell| Some(text.spell(cell.as_value()?)?.into_bytes().into())),
    }
}

/// A column as Parquet holds it: the innermost items, and the levels that place them in rows and lists.
#[derive(Default)]
struct Shredded {
    /// The number of lists around each item.
    depth: usize,
    items: Vec<Cell>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Shredded {
    fn mark(&mut self, definition: i16, repetition: i16) {
        self.definitions.push(definition);
        self.repetitions.push(repetition);
    }

    /// Adds a cell that stands inside `level` lists.
    fn add(&mut self, cell: Cell, level: i16, definition: i16, repetition: i16) -> Option<()> {
        if level as usize == self.depth {
            self.mark(definition, repetition);
            self.items.push(cell);
            return Some(());
        }
        let items = cell.as_value()?.as_tuple()?;
        if items.is_empty() {
            self.mark(definition, repetition);
        }
        // A list has one level of definition for having items, and one for an item that is not null.
        items.iter().enumerate().try_for_each(|(i, item)| {
            self.add(item.clone().into(), level + 1, definition + 2, if i == 0 { repetition } else { level + 1 })
        })
    }

    fn write<T: DataType>(
        &self,
        writer: &mut SerializedColumnWriter,
        convert: impl Fn(&Cell) -> Option<T::T>,
    ) -> Option<parquet::errors::Result<usize>> {
        let items = self.items.iter().map(convert).collect::<Option<Vec<_>>>()?;
        let repetitions = (self.depth > 0).then_some(&self.repetitions[..]);
        Some(writer.typed::<T>().write_batch(&items, Some(&self.definitions), repetitions))
    }
}

fn unwritable(cause: ParquetError) -> Error {
    Error::input(format!("cannot store the table as Parquet: {cause}"))
}
