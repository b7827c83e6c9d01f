//! JSON Lines: an object a row.

use mexlab_model::{ColumnData, Result, Table};

use super::RowWriter;
use crate::json;

pub fn start<'t>(table: &'t Table, _header: Option<&mut Vec<u8>>) -> Result<RowWriter<'t>> {
    let mut fields = Vec::new();
    for column in &table.columns {
        let mut key = if fields.is_empty() { b"{".to_vec() } else { b", ".to_vec() };
        json::push_text(&mut key, &column.name);
        key.extend_from_slice(b": ");
        fields.push((key, &column.data));
    }
    Ok(Box::new(move |out, row| {
        for (key, data) in &fields {
            out.extend_from_slice(key);
            match data {
                ColumnData::Int(cells) => json::push_int(out, cells[row]),
                ColumnData::Bool(cells) => json::push_bool(out, cells[row]),
                ColumnData::Values(cells) => json::push_value(out, &cells[row]),
            }
        }
        out.extend_from_slice(b"}\n");
    }))
}
