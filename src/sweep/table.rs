//! A sweep as a table to print, check and mine.

use mexlab_model::{Column, Role, Table, Value};
use mexlab_store::Cell;

use super::Contents;
use super::folder::{RESULTS, result_cells};

/// The one column of fractions. A table holds it as text.
pub const SHARE: &str = "losing_share";

/// The columns that a law may predict.
const MINED: [&str; 3] = ["period", "preperiod", "largest"];

/// The table, and how many members were left out because they have no number in a column that is `needed`.
/// Any other missing cell is the empty string.
pub fn to_table(contents: &Contents, needed: impl Fn(&str) -> bool) -> (Table, usize) {
    let required: Vec<usize> =
        (0..RESULTS.len()).filter(|&i| MINED.contains(&RESULTS[i]) && needed(RESULTS[i])).collect();
    let rows = contents.members.iter().map(|member| (member, result_cells(member)));
    let rows: Vec<_> = rows.filter(|(_, cells)| required.iter().all(|&i| cells[i].as_value().is_some())).collect();
    let mut columns = Vec::new();
    for (i, name) in contents.header.identity.parameters.iter().enumerate() {
        let values: Vec<Value> = rows.iter().map(|(member, _)| member.summary.parameters[i].1.clone()).collect();
        columns.push(Column::new(name, Role::Input, values));
    }
    for (i, name) in RESULTS.into_iter().enumerate() {
        let value = |cell: &Cell| match cell {
            Cell::Null => Value::from(""),
            Cell::Float(share) => Value::from(format!("{share:.6}").as_str()),
            Cell::Value(value) => value.clone(),
        };
        let is_whole = MINED.contains(&name) && rows.iter().all(|(_, cells)| cells[i].as_value().is_some());
        let values: Vec<Value> = rows.iter().map(|(_, cells)| value(&cells[i])).collect();
        columns.push(Column::new(name, if is_whole { Role::Result } else { Role::Derived }, values));
    }
    // The long texts go last.
    columns.sort_by_key(|column| {
        (column.role as u8, column.role == Role::Derived && ["law", "error"].contains(&column.name.as_str()))
    });
    (Table { title: contents.header.title.clone(), columns, sizes: Vec::new() }, contents.members.len() - rows.len())
}
