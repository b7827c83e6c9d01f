//! The table of a partisan game, whose results are neither numbers nor a plain win or loss.

use mexlab_model::column::{OUTCOME, TEMPERATURE, VALUE};
use mexlab_model::{ColumnData, Role, Value};

use super::values;
use crate::read::document::Document;
use crate::read::frame::{Content, Field};
use crate::read::text::number;

/// If the fields have such outcomes and values, gives them their roles and types, and returns true.
pub fn settle(doc: &Document, fields: &mut [Field]) -> bool {
    let cells = |field: &Field| {
        let data = match &field.content {
            Content::Read(cells) => &values::texts(doc, cells),
            Content::Typed(data) => data,
            Content::Flawed(_) => return None,
        };
        let number = |cell: Value| cell.as_str().and_then(number::exact).unwrap_or(cell);
        Some((0..data.len()).map(|row| number(data.get(row))).collect::<Vec<_>>())
    };
    let find = |name: &str| fields.iter().position(|field| field.name.as_deref() == Some(name));
    let Some((value, outcome)) = find(VALUE).zip(find(OUTCOME)) else { return false };
    let Some((values, outcomes)) = cells(&fields[value]).zip(cells(&fields[outcome])) else { return false };
    let all_among =
        |letters: &[&str]| outcomes.iter().all(|cell| cell.as_str().is_some_and(|text| letters.contains(&text)));
    // An impartial game has only N and P, and numbers for its values.
    let is_impartial = all_among(&["N", "P"]) && values.iter().all(|cell| cell.to_int().is_some());
    if is_impartial || !all_among(&["L", "R", "N", "P"]) {
        return false;
    }
    fields[value].content = Content::Typed(values.into());
    fields[outcome].content = Content::Typed(ColumnData::Values(outcomes));
    for (place, field) in fields.iter_mut().enumerate() {
        let is_result = field.name.as_deref().is_some_and(|name| [VALUE, OUTCOME, TEMPERATURE].contains(&name));
        let other = if place < value.min(outcome) { Role::Input } else { Role::Derived };
        field.role = Some(if is_result { Role::Result } else { other });
    }
    true
}
