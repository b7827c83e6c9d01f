//! Lines of one length, which may be the rows of a grid or one sequence printed so many to a line.

use super::line::Row;
use super::matrix::terms;
use crate::read::document::Document;

/// Whether the values keep growing across the ends of the lines, as those of a grid hardly ever do.
pub fn grows_across_lines(doc: &Document, rows: &[Row]) -> bool {
    let terms = terms(rows);
    // The first terms of a sequence are often irregular.
    let later = doc.ints(&terms[rows[0].run.len() / 2..]).unwrap_or_default();
    rows.len() > 2 && later.is_sorted() && later.chunk_by(|a, b| a == b).count() > 2 * rows.len()
}

/// Whether the lines make a square whose side nobody would choose for printing a sequence.
pub fn is_odd_square(rows: &[Row]) -> bool {
    let width = rows[0].run.len();
    rows.len() == width && !(width.is_multiple_of(5) || (width >= 8 && width.is_power_of_two()) || width == 12)
}
