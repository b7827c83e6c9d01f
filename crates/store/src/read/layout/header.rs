//! The names in a line of words above the data.

use super::line::Line;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::Field;

/// The header's names, if it can be split into exactly so many and does not read as a title.
pub fn names<'a>(doc: &Document<'a>, header: Option<usize>, count: usize) -> Option<Vec<&'a str>> {
    let line = doc.line_at(header?).trim().trim_start_matches(['#', '/', '%']).trim();
    let splitters: [&[&str]; 4] = [
        &["|", "\t"],
        &["|", "\t", ",", ";", "->", ":", "  "],
        &["|", " ", "\t"],
        &["|", "\t", ",", ";", "->", ":", " "],
    ];
    let split = splitters.into_iter().map(|splitters| split(line, splitters)).find(|names| names.len() == count)?;
    let spaced = line.split(' ').count() == count && !line.contains([',', '\t', '|', ';']);
    let title = line.ends_with([':', '.']) || (spaced && split.iter().any(|word| names::is_title_word(word)));
    // `A000045 (b-file synthesized from sequence entry)` is a remark.
    let title = title || split.iter().any(|name| name.starts_with('(') && names::arguments(name).is_empty());
    let title = title || (doc.line_at(header?).trim_start().starts_with(['#', '/', '%']) && is_remark(&split));
    (!title && (count > 1 || !line.contains(' '))).then_some(split)
}

/// Whether the pieces of a comment are prose rather than names, as in `Computed by A. Person, May 2010`.
fn is_remark(pieces: &[&str]) -> bool {
    let is_prose = |piece: &&str| {
        let is_long = piece.split_whitespace().count() > 2 && names::arguments(piece).is_empty();
        is_long || piece.contains(['=', '.', '@']) || piece.bytes().filter(u8::is_ascii_digit).count() > 2
    };
    let is_capital = |piece: &&str| piece.starts_with(char::is_uppercase);
    let is_usual = |piece: &&str| names::is_variable(piece) || names::is_result(piece);
    let is_sentence = pieces.first().is_some_and(is_capital) && !pieces.iter().all(is_capital);
    pieces.iter().any(is_prose) || (is_sentence && !pieces.iter().any(is_usual))
}

/// Splits outside brackets, and leaves out what is empty.
fn split<'a>(line: &'a str, splitters: &[&str]) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in line.char_indices() {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        if let Some(splitter) = splitters.iter().find(|s| at >= start && depth <= 0 && line[at..].starts_with(**s)) {
            pieces.push(&line[start..at]);
            start = at + splitter.len();
        }
    }
    pieces.push(&line[start..]);
    pieces.into_iter().map(|piece| piece.trim().trim_matches('"')).filter(|piece| !piece.is_empty()).collect()
}

/// Whether the header starts to the right of the first cell, as it does above pandas's index.
pub fn skips_first_cell(doc: &Document, header: usize, first_line: Line) -> bool {
    let line = doc.line_at(header);
    let indent = line.len() - line.trim_start().len();
    line.starts_with('\t') || indent >= first_line[0].end() - doc.line_start(first_line[0].start())
}

/// Names the fields from the header, if it fits them and the lines do not name them.
pub fn apply(doc: &mut Document, header: Option<usize>, fields: &mut [Field], first_line: Line) -> bool {
    let Some(at) = header.filter(|_| fields.iter().all(|field| field.name.is_none())) else { return false };
    let whole = names(doc, header, fields.len());
    let indexed = || names(doc, header, fields.len() - 1).filter(|_| skips_first_cell(doc, at, first_line));
    let Some(names) = whole.or_else(indexed) else { return false };
    let index = fields.len() - names.len();
    for (field, name) in fields.iter_mut().zip(std::iter::repeat_n(names::ROW_NUMBER, index).chain(names)) {
        field.name = Some(name.to_owned());
    }
    doc.use_line(at);
    true
}
