//! Tables to and from polars. The program calls none of this, so it links none of polars.

use mexlab_model::{ColumnData, Error, Int, Limits, Result, Table, Value};
use polars::prelude::{AnyValue, DataFrame, IntoColumn, PolarsError, Series};
use polars_arrow::array::{ArrayRef, BooleanArray, ListArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::offset::OffsetsBuffer;

use crate::{Cell, CellType, Cells, ReadOptions, Reading, read_columns};

/// Tuples become lists. Fractions, huge integers and tuples of mixed types become text, as in a Parquet file.
pub fn to_data_frame(table: &Table) -> Result<DataFrame> {
    let failed = |cause: PolarsError| Error::input(format!("cannot make a data frame: {cause}"));
    let mut columns = Vec::new();
    for column in &table.columns {
        let array = match &column.data {
            ColumnData::Int(cells) => PrimitiveArray::from_vec(cells.clone()).boxed(),
            ColumnData::Bool(cells) => BooleanArray::from_slice(cells).boxed(),
            ColumnData::Values(cells) => to_array(&cells.iter().collect::<Vec<_>>(), &CellType::of(cells)),
        };
        columns.push(Series::from_arrow((&column.name).into(), array).map_err(failed)?.into_column());
    }
    DataFrame::new(table.len(), columns).map_err(failed)
}

/// `kind` holds every one of the values.
fn to_array(values: &[&Value], kind: &CellType) -> ArrayRef {
    match kind {
        CellType::Int => PrimitiveArray::from_vec(values.iter().filter_map(|value| value.to_i64()).collect()).boxed(),
        CellType::Bool => BooleanArray::from_trusted_len_values_iter(values.iter().map(|v| v.is_true())).boxed(),
        CellType::List(item) => {
            let (mut items, mut ends) = (Vec::new(), vec![0]);
            for tuple in values.iter().filter_map(|value| value.as_tuple()) {
                items.extend(tuple);
                ends.push(items.len() as i64);
            }
            let (items, ends) = (to_array(&items, item), OffsetsBuffer::try_from(ends).expect("the ends ascend"));
            ListArray::<i64>::new(ListArray::<i64>::default_datatype(items.dtype().clone()), ends, items, None).boxed()
        }
        text => {
            Utf8ViewArray::from_slice_values(values.iter().filter_map(|v| text.spell(v)).collect::<Vec<_>>()).boxed()
        }
    }
}

/// Decides the roles of the columns as it does for a file.
pub fn from_data_frame(frame: &DataFrame, options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let series = frame.columns().iter().map(|column| column.as_materialized_series());
    let columns = series.map(|series| (series.name().to_string(), cells_of(series))).collect();
    read_columns("the data frame", Vec::new(), columns, options, limits)
}

/// The cells of one column.
pub fn cells_of(series: &Series) -> Cells {
    let series = series.rechunk();
    match series.i64().and_then(|numbers| numbers.cont_slice()) {
        Ok(numbers) => Cells::Whole(ColumnData::Int(numbers.to_vec())),
        Err(_) => series.iter().map(cell_of).collect(),
    }
}

fn cell_of(cell: AnyValue) -> Cell {
    match cell {
        AnyValue::Null => Cell::Null,
        AnyValue::Boolean(truth) => Value::from(truth).into(),
        AnyValue::Float32(number) => Cell::of_f32(number),
        AnyValue::Float64(number) => number.into(),
        AnyValue::List(items) => Cell::of_items(items.rechunk().iter().map(cell_of)),
        _ if let Some(text) = cell.get_str() => Value::from(text).into(),
        _ if let Some(n) = cell.is_integer().then(|| cell.extract::<i128>()).flatten() => {
            Value::from(Int::from(n)).into()
        }
        _ => Cell::Other(format!("of the type {}", cell.dtype()).into()),
    }
}
