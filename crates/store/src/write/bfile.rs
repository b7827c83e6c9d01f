//! The OEIS b-file: an index and a term on each line.

use mexlab_model::{Column, ColumnData, Error, Int, Result, Table};

use super::RowWriter;
use crate::json;

pub fn start<'t>(table: &'t Table, _header: Option<&mut Vec<u8>>) -> Result<RowWriter<'t>> {
    let inputs: Vec<&Column> = table.inputs().collect();
    let (&[index], Some(term)) = (&inputs[..], table.results().next()) else {
        return Err(unfit(format!("one input and a result, but the table has {}", table.names().join(", "))));
    };
    for column in [index, term] {
        if let ColumnData::Values(cells) = &column.data
            && let Some(cell) = cells.iter().find(|cell| cell.to_int().is_none())
        {
            return Err(unfit(format!("only integers, but {} can be {cell}", column.name)));
        }
    }
    Ok(Box::new(move |out, row| {
        for (column, end) in [(index, b' '), (term, b'\n')] {
            match column.data.get_i64(row) {
                Some(n) => json::push_int(out, n),
                None => json::push_value(out, &column.data.get(row)),
            }
            out.push(end);
        }
    }))
}

/// Refuses indices that do not count up by one. `last` is the index that ended the chunk before.
pub fn check_indices(table: &Table, last: &mut Option<Int>) -> Result<()> {
    let Some(column) = table.inputs().next() else { return Ok(()) };
    for index in (0..table.len()).filter_map(|row| column.data.get(row).to_int()) {
        if let Some(before) = last.replace(index.clone()).filter(|before| before + &Int::ONE != index) {
            return Err(unfit(format!("consecutive indices, but {} goes from {before} to {index}", column.name)));
        }
    }
    Ok(())
}

fn unfit(reason: String) -> Error {
    Error::input(format!("a b-file holds {reason}; use --format csv, jsonl or parquet"))
}
