//! A sweep as a table to print, check and mine.

use mexlab_model::{Column, Int, Role, Table, Value};
use mexlab_store::Cell;

use super::Contents;
use super::member::Member;
use super::part::{MEASURES, Measure, SHARE};

/// The columns that a law may predict.
const MINED: [&str; 4] = ["period", "preperiod", "saltus", "largest"];

/// The columns that go last.
const LONG_TEXTS: [&str; 3] = ["law", "error", "limits"];

/// The table, and how many members were left out because they have no number in a column that is `needed`.
/// Any other missing cell is the empty string. The share of losses is an exact fraction where it is needed,
/// and otherwise a decimal, as text.
pub fn to_table(contents: &Contents, needed: impl Fn(&str) -> bool) -> (Table, usize) {
    let measures = MEASURES;
    let measures: Vec<&Measure> = measures.iter().filter(|measure| measure.since <= contents.version).collect();
    let is_required =
        |measure: &&&Measure| (MINED.contains(&measure.name) || measure.name == SHARE) && needed(measure.name);
    let required: Vec<_> = measures.iter().filter(is_required).collect();
    let has_them = |member: &&Member| required.iter().all(|measure| (measure.cell)(member) != Cell::Null);
    let members: Vec<&Member> = contents.members.iter().filter(has_them).collect();
    let mut columns = Vec::new();
    for (i, name) in contents.header.identity.parameters.iter().enumerate() {
        let values: Vec<Value> = members.iter().map(|member| member.summary.parameters[i].1.clone()).collect();
        columns.push(Column::new(name, Role::Input, values));
    }
    for Measure { name, cell, .. } in measures {
        let value = |member: &&Member| match cell(member) {
            Cell::Value(value) => value,
            Cell::Float(share)
                if needed(name)
                    && let Some(exact) = exact_share(member, share) =>
            {
                exact
            }
            Cell::Float(share) => format!("{share:.6}").as_str().into(),
            Cell::Null | Cell::Other(_) => "".into(),
        };
        let is_whole = MINED.contains(name) && members.iter().all(|member| cell(member) != Cell::Null);
        let values: Vec<Value> = members.iter().map(value).collect();
        columns.push(Column::new(*name, if is_whole { Role::Result } else { Role::Derived }, values));
    }
    columns
        .sort_by_key(|column| (column.role as u8, column.role == Role::Derived && LONG_TEXTS.contains(&&*column.name)));
    let left_out = contents.members.len() - members.len();
    (Table { title: contents.header.title.clone(), columns, sizes: Vec::new() }, left_out)
}

/// The share was counted over one period or over all the rows.
fn exact_share(member: &Member, share: f64) -> Option<Value> {
    member.summary.period.into_iter().chain([member.summary.rows]).find_map(|count| {
        let losses = (share * count as f64).round();
        (losses / count as f64 == share).then(|| Value::ratio(&Int::Small(losses as i64), &Int::Small(count as i64)))?
    })
}
