//! The index of a pandas frame, which pandas describes in a file's metadata.

use mexlab_model::ColumnData;
use serde_json::Value as Json;

use super::{Metadata, lookup};
use crate::{Cells, IndexLevel};

/// Takes the levels of the index out of the columns, or counts them out.
pub fn take_index(metadata: &Metadata, columns: &mut Vec<(String, Cells)>) -> Vec<IndexLevel> {
    let description =
        lookup(metadata, "pandas").and_then(|text| serde_json::from_str::<Json>(text).ok()).unwrap_or_default();
    let rows = columns.first().map_or(0, |(_, cells)| cells.len());
    let level = |level: &Json| match level {
        Json::String(name) => {
            let (name, cells) = columns.remove(columns.iter().position(|column| column.0 == *name)?);
            Some(((!name.starts_with("__index_level_")).then_some(name), cells))
        }
        // Of a range only the ends are stored.
        range => {
            let [start, stop, step] = [range["start"].as_i64()?, range["stop"].as_i64()?, range["step"].as_i64()?];
            let within = |n: &i64| if step > 0 { *n < stop } else { *n > stop };
            let numbers = std::iter::successors(Some(start), |n| n.checked_add(step)).take_while(within);
            let numbers: Vec<i64> = numbers.take(rows + 1).collect();
            // Another program may have removed rows and kept the description.
            let name = range["name"].as_str().map(str::to_owned);
            (numbers.len() == rows).then_some((name, Cells::Whole(ColumnData::Int(numbers))))
        }
    };
    description["index_columns"].as_array().into_iter().flatten().filter_map(level).collect()
}
