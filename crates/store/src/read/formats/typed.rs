//! Named columns whose cells have their types already, as in a data frame.

use std::sync::Arc;

use mexlab_model::{ColumnData, Int, Result, Role, Value};

use crate::cells::Flaw;
use crate::read::IndexLevel;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Content, Field, Frame};
use crate::read::layout;
use crate::read::text::{number, words};
use crate::{Cell, Cells};

/// A named index belongs to the position. One without a name does so only if nothing else tells the rows apart.
pub fn frame(
    doc: &mut Document,
    layout: &str,
    index: Vec<IndexLevel>,
    mut columns: Vec<(String, Cells)>,
) -> Result<Frame> {
    let rows = columns.first().map_or(0, |(_, cells)| cells.len());
    if index.iter().map(|level| &level.1).chain(columns.iter().map(|column| &column.1)).any(|cells| cells.len() != rows)
    {
        return Err(doc.error("the columns differ in length"));
    }
    if columns.iter().all(|(_, cells)| (0..rows).all(|row| text_at(cells, row).is_some())) {
        columns.iter_mut().for_each(|(_, cells)| unquote(cells));
    }
    let is_single = index.len() == 1;
    let level = |(name, cells): IndexLevel| match name {
        None if is_single => field(Some(names::ROW_NUMBER.to_owned()), cells),
        Some(name) if names::is_row_number(&name) || names::is_game_result(&name) => field(Some(name), cells),
        name => field(name, cells).with_role(Role::Input),
    };
    // pandas names the columns of an array by their numbers.
    let column = |(name, cells): (String, Cells)| field(name.parse::<usize>().is_err().then_some(name), cells);
    let mut fields: Vec<Field> = index.into_iter().map(level).chain(columns.into_iter().map(column)).collect();
    if fields.len() == 1 {
        fields.insert(0, layout::counted_index(doc, rows)?);
    }
    Ok(Frame::new(layout, fields))
}

fn field(name: Option<String>, cells: Cells) -> Field {
    let content = match cells.into_data() {
        Ok(data) => gaps_among_numbers(&data).map_or(Content::Typed(data), Content::Flawed),
        Err(flaw) => Content::Flawed(flaw),
    };
    Field { name, role: None, content }
}

fn text_at(cells: &Cells, row: usize) -> Option<Arc<str>> {
    if let Cell::Value(Value::Str(text)) = cells.get(row) { Some(text) } else { None }
}

/// Where every cell of a frame is a string, plain decimal digits are numbers.
fn unquote(cells: &mut Cells) {
    let texts = || (0..cells.len()).filter_map(|row| text_at(cells, row));
    let number = |text: Arc<str>| text.parse::<Int>().ok().filter(|n| n.to_string() == *text).map(Value::from);
    let is_binary = texts().all(|text| number::is_binary(&text));
    if let Some(numbers) = texts().map(number).collect::<Option<Cells>>().filter(|_| !is_binary) {
        *cells = numbers;
    }
}

/// Words such as `n/a` in a column that otherwise holds integers.
fn gaps_among_numbers(data: &ColumnData) -> Option<Flaw> {
    let ColumnData::Values(cells) = data else { return None };
    let is_gap = |cell: &Value| cell.as_str().is_some_and(words::is_missing);
    let count = cells.iter().filter(|cell| is_gap(cell)).count();
    let has_numbers = count < cells.len() && cells.iter().all(|cell| is_gap(cell) || cell.to_int().is_some());
    Some(Flaw { row: cells.iter().position(is_gap).filter(|_| has_numbers)?, what: "missing".to_owned(), count })
}
