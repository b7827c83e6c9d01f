//! Cells to and from Arrow arrays.
//!
//! polars is built without optimisation, so every loop over cells is here.

use mexlab_model::{ColumnData, Int, Value};
use polars_arrow::array::{
    Array, ArrayRef, BooleanArray, ListArray, MutableBinaryViewArray, PrimitiveArray, Utf8ViewArray,
};
use polars_arrow::bitmap::Bitmap;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::offset::OffsetsBuffer;

use super::{Cell, CellType};
use crate::json;

pub fn arrow_type(kind: &CellType) -> ArrowDataType {
    match kind {
        CellType::Int => ArrowDataType::Int64,
        CellType::Bool => ArrowDataType::Boolean,
        CellType::Float => ArrowDataType::Float64,
        CellType::Text | CellType::Json => ArrowDataType::Utf8View,
        CellType::List(item) => ArrowDataType::LargeList(Box::new(Field::new("item".into(), arrow_type(item), true))),
    }
}

pub fn type_of(data: &ColumnData) -> CellType {
    match data {
        ColumnData::Int(_) => CellType::Int,
        ColumnData::Bool(_) => CellType::Bool,
        ColumnData::Values(values) => CellType::of(values),
    }
}

/// These rows of a column. `None` if a cell does not fit the type, as in the next two functions.
pub fn from_column(data: &ColumnData, rows: std::ops::Range<usize>, kind: &CellType) -> Option<ArrayRef> {
    match (data, kind) {
        (ColumnData::Int(cells), CellType::Int) => Some(PrimitiveArray::from_vec(cells[rows].to_vec()).boxed()),
        (ColumnData::Bool(cells), CellType::Bool) => Some(booleans(&cells[rows], None)),
        (ColumnData::Values(cells), _) => from_values(&cells[rows].iter().map(Some).collect::<Vec<_>>(), kind),
        _ => None,
    }
}

pub fn from_cells(cells: &[Cell], kind: &CellType) -> Option<ArrayRef> {
    if *kind != CellType::Float {
        let fits = !cells.iter().any(|cell| matches!(cell, Cell::Float(_)));
        return from_values(&cells.iter().map(Cell::as_value).collect::<Vec<_>>(), kind).filter(|_| fits);
    }
    let float = |cell: &Cell| match cell {
        Cell::Null => Some(0.0),
        Cell::Float(number) => Some(*number),
        Cell::Value(value) => value.to_int().map(|n| n.to_f64()),
    };
    let numbers = cells.iter().map(float).collect::<Option<Vec<f64>>>()?;
    let present: Vec<bool> = cells.iter().map(|cell| *cell != Cell::Null).collect();
    Some(PrimitiveArray::from_vec(numbers).with_validity(validity(&present)).boxed())
}

fn from_values(values: &[Option<&Value>], kind: &CellType) -> Option<ArrayRef> {
    let validity = validity(&values.iter().map(Option::is_some).collect::<Vec<_>>());
    match kind {
        CellType::Float => None,
        CellType::Int => {
            let numbers = values.iter().map(|value| value.map_or(Some(0), Value::to_i64)).collect::<Option<_>>()?;
            Some(PrimitiveArray::<i64>::from_vec(numbers).with_validity(validity).boxed())
        }
        CellType::Bool => {
            let flag = |value: &Option<&Value>| match value {
                None => Some(false),
                Some(Value::Bool(b)) => Some(*b),
                Some(_) => None,
            };
            Some(booleans(&values.iter().map(flag).collect::<Option<Vec<_>>>()?, validity))
        }
        CellType::Text | CellType::Json => {
            let mut texts = MutableBinaryViewArray::<str>::with_capacity(values.len());
            let mut buffer = Vec::new();
            for value in values {
                let text = match value {
                    None => "",
                    Some(value) if *kind == CellType::Text => value.as_str()?,
                    Some(value) => {
                        buffer.clear();
                        json::push_value(&mut buffer, value);
                        str::from_utf8(&buffer).ok()?
                    }
                };
                texts.push_value_ignore_validity(text);
            }
            Some(texts.freeze().with_validity(validity).boxed())
        }
        CellType::List(item) => {
            let (mut items, mut ends) = (Vec::new(), vec![0]);
            for value in values {
                items.extend(value.map_or(Some(&[][..]), Value::as_tuple)?.iter().map(Some));
                ends.push(items.len() as i64);
            }
            let offsets = OffsetsBuffer::try_from(ends).ok()?;
            Some(ListArray::<i64>::new(arrow_type(kind), offsets, from_values(&items, item)?, validity).boxed())
        }
    }
}

fn booleans(flags: &[bool], validity: Option<Bitmap>) -> ArrayRef {
    BooleanArray::new(ArrowDataType::Boolean, bitmap(flags), validity).boxed()
}

fn validity(present: &[bool]) -> Option<Bitmap> {
    present.contains(&false).then(|| bitmap(present))
}

fn bitmap(flags: &[bool]) -> Bitmap {
    let byte = |eight: &[bool]| eight.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
    Bitmap::from_u8_vec(flags.chunks(8).map(byte).collect(), flags.len())
}

/// The type of an array that `file::read` returns, if cells can hold it.
pub fn cell_type(dtype: &ArrowDataType) -> Option<CellType> {
    match dtype {
        ArrowDataType::Int64 | ArrowDataType::UInt64 => Some(CellType::Int),
        ArrowDataType::Boolean => Some(CellType::Bool),
        ArrowDataType::Float64 => Some(CellType::Float),
        ArrowDataType::Utf8View => Some(CellType::Text),
        ArrowDataType::LargeList(item) => Some(CellType::List(Box::new(cell_type(item.dtype())?))),
        _ => None,
    }
}

/// The column, without a detour through cells, if it is machine integers or booleans with no nulls.
pub fn to_plain_column(array: &dyn Array) -> Option<ColumnData> {
    if array.null_count() > 0 {
        return None;
    }
    let any = array.as_any();
    let numbers =
        any.downcast_ref::<PrimitiveArray<i64>>().map(|array| ColumnData::Int(array.values().as_slice().to_vec()));
    numbers
        .or_else(|| any.downcast_ref::<BooleanArray>().map(|array| ColumnData::Bool(array.values().iter().collect())))
}

/// `None` for a type that no cell holds, a list with a null or a fraction in it, or broken JSON.
pub fn to_cells(array: &dyn Array, is_json: bool) -> Option<Vec<Cell>> {
    let any = array.as_any();
    let nulls = array.validity();
    let fill = |cell: &dyn Fn(usize) -> Option<Cell>| {
        let null = |row| nulls.is_some_and(|present| !present.get_bit(row));
        (0..array.len()).map(|row| if null(row) { Some(Cell::Null) } else { cell(row) }).collect()
    };
    let value = |value: Value| Some(Cell::Value(value));
    if let Some(array) = any.downcast_ref::<PrimitiveArray<i64>>() {
        fill(&|row| value(array.value(row).into()))
    } else if let Some(array) = any.downcast_ref::<PrimitiveArray<u64>>() {
        fill(&|row| value(Int::from(i128::from(array.value(row))).into()))
    } else if let Some(array) = any.downcast_ref::<PrimitiveArray<f64>>() {
        fill(&|row| Some(Cell::Float(array.value(row))))
    } else if let Some(array) = any.downcast_ref::<BooleanArray>() {
        fill(&|row| value(array.value(row).into()))
    } else if let Some(array) = any.downcast_ref::<Utf8ViewArray>() {
        if is_json {
            fill(&|row| value(json::parse(array.value(row))?))
        } else {
            fill(&|row| value(array.value(row).into()))
        }
    } else {
        let array = any.downcast_ref::<ListArray<i64>>()?;
        let items = to_cells(array.values().as_ref(), false)?;
        fill(&|row| {
            let (start, end) = array.offsets().start_end(row);
            value(items[start..end].iter().map(|item| item.as_value().cloned()).collect::<Option<Value>>()?)
        })
    }
}
