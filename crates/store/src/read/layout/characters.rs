//! Strings that hold a value in each character.

use mexlab_model::Result;

use super::line::{Line, Row, step};
use crate::read::document::Document;
use crate::read::text::{Cell, Kind, Sep, number};

/// Whether the lines end in strings that hold a value in each character: `PNNP`, `#..#`, `0110`.
pub fn spelled(doc: &Document, lines: &[Line]) -> bool {
    let body = &lines[usize::from(lines.len() > 2)..];
    let ends = || body.iter().map(|line| line[line.len() - 1]);
    let longest = ends().map(|cell| doc.str(cell).chars().count()).max().unwrap_or(0);
    if ends().all(|cell| matches!(cell.kind, Kind::Letters | Kind::Mark)) {
        return longest >= 3;
    }
    let alone = |line: &Line| line.len() == 1 || Row::of(line).run.len() == 1 && longest >= 8;
    if !ends().all(|cell| number::all_digits(doc.str(cell))) || !body.iter().all(alone) {
        return false;
    }
    let even = ends().rev().skip(1).all(|cell| cell.len() == longest);
    let binary = ends().all(|cell| number::is_binary(doc.str(cell)));
    let padded = ends().any(|cell| number::has_leading_zero(doc.str(cell)));
    let growing = step(&ends().map(|cell| cell.len() as i64).collect::<Vec<_>>()) == Some(1);
    // Long numbers of one length would use all ten digits.
    let used = (b'0'..=b'9').filter(|digit| ends().any(|cell| doc.str(cell).as_bytes().contains(digit))).count();
    let sorted = ends().map(|cell| doc.str(cell)).is_sorted();
    let binary = binary || (used <= 7 && longest >= 10 && longest * body.len() >= 48 && !sorted);
    let labelled = body[0].len() > 1;
    match lines.len() {
        1 => longest >= 8,
        _ if labelled => even && (padded || binary) && longest >= 12,
        _ => (even && longest >= 4 && (binary || padded && longest >= 8)) || (growing && padded),
    }
}

pub fn spell_out(doc: &mut Document, lines: &[Line]) -> Result<Vec<Cell>> {
    doc.claim_cells(lines.iter().map(|line| 2 * doc.span(line).len() as u64).sum())?;
    let mut cells = Vec::new();
    for line in lines {
        let last = line[line.len() - 1];
        let strings = line.iter().rev().take_while(|cell| matches!(cell.kind, Kind::Letters | Kind::Mark)).count();
        let is_header = strings == 0 && line.len() > 1 && line[line.len() - 2].is_number() && last.sep.is_soft();
        let (label, strings) = line.split_at(line.len() - strings.max(usize::from(!is_header)));
        cells.extend_from_slice(label);
        for (i, string) in strings.iter().enumerate() {
            for (offset, c) in doc.str(*string).char_indices() {
                let start = string.start() + offset;
                let mut cell = Cell::new(start, start + c.len_utf8(), string.kind);
                if offset == 0 {
                    cell = string.through(cell, string.kind);
                    cell.sep = if i == 0 && !label.is_empty() { cell.sep.max(Sep::Colon) } else { cell.sep };
                }
                cells.push(cell);
            }
        }
    }
    doc.note("took each character for one value");
    Ok(cells)
}
