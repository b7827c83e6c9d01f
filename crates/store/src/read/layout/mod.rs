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
mod wrapping;

pub use header::names as header_names;
pub use listed::reconsider;
use mexlab_model::Result;
pub use sequence::index as counted_index;

use super::document::Document;
use super::frame::Frame;

pub fn read(doc: &mut Document) -> Result<Frame> {
    let mut found = None;
    for read in [delimited::read_plain, literal::read, delimited::read] {
        if found.is_none() {
            found = read(doc)?;
        }
    }
    found.map_or_else(|| printed::read(doc), Ok)
}
