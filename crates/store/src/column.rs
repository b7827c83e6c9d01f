//! Joining columns whose forms may differ.

use mexlab_model::{ColumnData, Value};

pub fn append(held: &mut ColumnData, more: &ColumnData) {
    match (&mut *held, more) {
        (_, more) if more.is_empty() => {}
        (ColumnData::Int(held), ColumnData::Int(more)) => held.extend_from_slice(more),
        (ColumnData::Bool(held), ColumnData::Bool(more)) => held.extend_from_slice(more),
        (held, more) if held.is_empty() => *held = more.clone(),
        (ColumnData::Values(held), more) => held.extend((0..more.len()).map(|row| more.get(row))),
        (held, more) => {
            let cells = [&*held, more].into_iter().flat_map(|data| (0..data.len()).map(|row| data.get(row)));
            *held = cells.collect::<Vec<Value>>().into();
        }
    }
}
