//! What a layout makes of the text: columns of cells, with whatever names and roles it could tell.

use mexlab_model::{ColumnData, Role};

use super::text::Cell;
use crate::cells::Flaw;
use crate::column::append;

pub enum Content {
    Read(Vec<Cell>),
    /// Not in the text as such: an index that was counted, or a column of a Parquet file.
    Typed(ColumnData),
    /// A column of a data frame with a cell that no table holds.
    Flawed(Flaw),
}

pub struct Field {
    pub name: Option<String>,
    pub role: Option<Role>,
    pub content: Content,
}

impl Field {
    pub fn read(cells: Vec<Cell>) -> Field {
        Field { name: None, role: None, content: Content::Read(cells) }
    }

    pub fn index(numbers: Vec<i64>) -> Field {
        Field { name: None, role: Some(Role::Input), content: Content::Typed(ColumnData::Int(numbers)) }
    }

    pub fn named(self, name: Option<impl Into<String>>) -> Field {
        Field { name: name.map(Into::into), ..self }
    }

    pub fn with_role(self, role: Role) -> Field {
        Field { role: Some(role), ..self }
    }

    pub fn len(&self) -> usize {
        match &self.content {
            Content::Read(cells) => cells.len(),
            Content::Typed(data) => data.len(),
            Content::Flawed(_) => 0,
        }
    }

    /// Empty if the field was not read from the text.
    pub fn read_cells(&self) -> &[Cell] {
        match &self.content {
            Content::Read(cells) => cells,
            Content::Typed(_) | Content::Flawed(_) => &[],
        }
    }

    /// Each cell as many times as its count says.
    pub fn repeated(self, counts: &[usize]) -> Field {
        let rows = counts.iter().enumerate().flat_map(|(row, &count)| std::iter::repeat_n(row, count));
        let content = match self.content {
            Content::Read(cells) => Content::Read(rows.map(|row| cells[row]).collect()),
            Content::Typed(data) => Content::Typed(data.select(&rows.collect::<Vec<_>>())),
            flawed => flawed,
        };
        Field { content, ..self }
    }
}

/// All fields have one length.
pub struct Frame {
    pub fields: Vec<Field>,
    /// Completes "read as ...".
    pub layout: String,
    pub evidence: Evidence,
    /// Where each row starts in the text, if no field shows that.
    pub starts: Vec<u32>,
}

/// What shows that the rows have a result, rather than being a list of positions.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    None,
    /// A header, or the layout itself.
    Shown,
    /// A colon or an arrow stands before the last so many fields.
    Pointer(usize),
}

impl Frame {
    pub fn new(layout: &str, fields: Vec<Field>) -> Frame {
        Frame { fields, layout: layout.to_owned(), evidence: Evidence::Shown, starts: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.fields.first().map_or(0, Field::len)
    }

    /// Puts fields in front that have one cell for each group of rows.
    pub fn prefix(&mut self, fields: Vec<Field>, counts: &[usize]) {
        self.fields.splice(..0, fields.into_iter().map(|field| field.repeated(counts)));
    }

    /// The parts one below another, each with its cell of `labels` in front.
    /// Fails with the number of the first part whose layout differs from the first's.
    pub fn stack(parts: Vec<Frame>, labels: Vec<Field>) -> Result<Frame, usize> {
        let counts: Vec<usize> = parts.iter().map(Frame::len).collect();
        let mut parts = parts.into_iter();
        let mut whole = parts.next().ok_or(0usize)?;
        for (part, number) in parts.zip(1..) {
            if part.layout != whole.layout || part.fields.len() != whole.fields.len() {
                return Err(number);
            }
            for (field, more) in whole.fields.iter_mut().zip(part.fields) {
                match (&mut field.content, more.content) {
                    (Content::Read(cells), Content::Read(more)) => cells.extend(more),
                    (Content::Typed(data), Content::Typed(more)) => append(data, &more),
                    _ => return Err(number),
                }
            }
        }
        whole.prefix(labels, &counts);
        Ok(whole)
    }
}
