//! Cells to columns. A text is a literal, a delimited file or lines that a program printed;
//! each of those leads to the same few layouts: records, a sequence, a grid, or a list of positions.

mod axes;
mod bare;
mod body;
mod characters;
mod delimited;
mod grid;
mod header;
mod line;
mod listed;
mod literal;
mod matrix;
mod printed;
mod records;
mod sequence;
mod shape;
mod splitter;
mod tidy;

use mexlab_model::Result;

use super::document::Document;
use super::frame::Frame;

pub fn read(doc: &mut Document) -> Result<Frame> {
    let mut found = None;
    for read in [delimited::read_plain, literal::read, delimited::read] {
        if found.is_none() {
            found = read(doc)?;
        }
    }
    let frame = found.map_or_else(|| printed::read(doc), Ok)?;
    listed::reconsider(doc, frame)
}
