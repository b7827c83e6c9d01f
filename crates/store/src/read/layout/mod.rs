//! Cells to columns. A text is a literal, a delimited file or lines that a program printed;
//! each of those leads to the same few layouts: records, a sequence, a grid, or a list of positions.

mod axes;
mod body;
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

use mexlab_model::Result;

use super::document::Document;
use super::frame::Frame;

pub fn read(doc: &mut Document) -> Result<Frame> {
    let frame = match literal::read(doc)? {
        Some(frame) => frame,
        None => match delimited::read(doc)? {
            Some(frame) => frame,
            None => printed::read(doc)?,
        },
    };
    listed::reconsider(doc, frame)
}
