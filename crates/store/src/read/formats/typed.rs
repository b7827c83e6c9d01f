//! Named columns whose cells have their types already, as in a data frame.

use mexlab_model::{Result, Role};

use crate::Cells;
use crate::read::IndexLevel;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Content, Field, Frame};
use crate::read::layout;

/// A named index belongs to the position. One without a name does so only if nothing else tells the rows apart.
pub fn frame(doc: &mut Document, layout: &str, index: Vec<IndexLevel>, columns: Vec<(String, Cells)>) -> Result<Frame> {
    let rows = columns.first().map_or(0, |(_, cells)| cells.len());
    if index.iter().map(|level| &level.1).chain(columns.iter().map(|column| &column.1)).any(|cells| cells.len() != rows)
    {
        return Err(doc.error("the columns differ in length"));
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
    Field { name, role: None, content: cells.into_data().map_or_else(Content::Flawed, Content::Typed) }
}
