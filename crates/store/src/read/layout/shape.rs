//! Printed text to lines of cells, with one record on a line and no decoration.

use rustc_hash::FxHashSet;

use super::line::{Class, Line, class, weight};
use super::tidy;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::text::{Cell, Flag, Habits, Kind, Sep, lex, number};

/// Every cell of the text, the first of each line flagged.
pub fn cells(doc: &mut Document) -> Vec<Cell> {
    let habits = Habits::of(doc.text);
    let mut cells = Vec::new();
    let (mut after_blank, mut after_rule) = (false, false);
    for mut span in doc.lines() {
        let line = doc.text[span.clone()].trim_start();
        if line.is_empty() || is_rule(line, habits) {
            after_blank |= line.is_empty();
            after_rule |= !line.is_empty();
            continue;
        }
        span.start = span.end - line.len();
        let marker = comment_marker(line, habits);
        let first = cells.len();
        let start = span.start + if marker > 0 { marker } else { tidy::preamble(line) };
        lex::line(doc.text, start..span.end, habits, &mut cells);
        if let Some(cell) = cells.get_mut(first) {
            cell.sep = Sep::Space;
            cell.set(Flag::StartsLine, true);
            cell.set(Flag::AfterBlank, std::mem::take(&mut after_blank));
            cell.set(Flag::AfterRule, std::mem::take(&mut after_rule));
            cell.set(Flag::Comment, marker > 0);
        }
    }
    let mut cells = unlabel_runs(doc, open_lists(doc, cells));
    unlabel_strings(doc, &mut cells);
    // Two records on a line could be one, unless other lines hold more.
    if split_lines(doc.text, &mut cells, false) {
        split_lines(doc.text, &mut cells, true);
    }
    cells
}

/// Returns whether any line was split.
fn split_lines(text: &str, mut cells: &mut [Cell], eagerly: bool) -> bool {
    let mut any = false;
    while !cells.is_empty() {
        let length = 1 + cells[1..].iter().take_while(|cell| !cell.has(Flag::StartsLine)).count();
        let line = cells.split_off_mut(..length).unwrap_or_default();
        if length >= 4 && !line[0].has(Flag::Comment) {
            split_records(text, line, eagerly);
            any |= line[1..].iter().any(|cell| cell.has(Flag::StartsLine));
        }
    }
    any
}

/// In `ab: win`, the word is a position rather than a name if hardly two lines share one.
fn unlabel_strings(doc: &Document, cells: &mut [Cell]) {
    let starts_pair = |line: &Line| line.len() <= 3 && line[0].kind == Kind::Label;
    let sample = || lines(cells).take(200);
    let words: FxHashSet<&str> = sample().filter(starts_pair).map(|line| doc.str(line[0])).collect();
    if words.len() > 5 && 4 * words.len() > 3 * sample().count() {
        let labels = cells.iter_mut().filter(|cell| cell.has(Flag::StartsLine) && cell.kind == Kind::Label);
        labels.for_each(|cell| cell.kind = Kind::Word);
    }
}

pub fn lines(cells: &[Cell]) -> impl Iterator<Item = Line<'_>> {
    cells.chunk_by(|_, next| !next.has(Flag::StartsLine))
}

/// A line that is only drawn: `-----`, `+--+--+`, `|:-:|:-:|`, `\hline`.
pub fn is_rule(line: &str, habits: Habits) -> bool {
    if !line.bytes().all(|byte| b"-=+|:_~*#, \t;".contains(&byte)) {
        return line.trim() == "\\hline";
    }
    let long = ["--", "==", "__", "~~", "**", "##", ":-", "-:", "|-|", "+-+"].iter().any(|piece| line.contains(piece));
    long && (!habits.symbols || line.contains(['=', '|', '~', ':']))
}

/// The length of the `#`, `//` or `%` that makes a line a comment, or zero.
pub fn comment_marker(line: &str, habits: Habits) -> usize {
    let rest = line.strip_prefix("//").unwrap_or_else(|| line.trim_start_matches(['#', '%']));
    let numbered = rest.starts_with(|c: char| c.is_ascii_digit());
    let worded = rest.contains(|c: char| c.is_alphabetic() && !"oxOX".contains(c));
    let drawn = habits.symbols && (!worded || rest.split_whitespace().count() <= 1);
    if line.starts_with('#') && (numbered || drawn) { 0 } else { line.len() - rest.len() }
}

/// Turns `k=2: [0, 1, 2, 0]` into a labelled run, if such lists hold most of the values.
fn open_lists(doc: &Document, cells: Vec<Cell>) -> Vec<Cell> {
    let few = lines(&cells).filter(|line| line[line.len() - 1].kind == Kind::Tuple).nth(2).is_none();
    let ends_in_list = |line: Line| {
        let (last, before) = (line[line.len() - 1], &line[..line.len() - 1]);
        let has_result = before.windows(2).any(|pair| pair[1].is_entry() && names::is_result(doc.str(pair[0])))
            || before.iter().any(|cell| matches!(cell.kind, Kind::Phrase | Kind::Bool | Kind::Letters));
        last.kind == Kind::Tuple && (few || !has_result) && !doc.str(last)[1..].contains(['(', '[', '{'])
    };
    let (mut in_lists, mut longest) = (0, 0);
    for line in lines(&cells).filter(|line| ends_in_list(line)) {
        in_lists += weight(line);
        longest = longest.max(doc.items(line[line.len() - 1]).len());
    }
    if longest < 4 || 2 * in_lists < weight(&cells) {
        return cells;
    }
    let mut opened = Vec::new();
    for line in lines(&cells) {
        let start = opened.len();
        opened.extend_from_slice(line);
        if ends_in_list(line) {
            let mut items = doc.items(line[line.len() - 1]);
            let Some(first) = items.first_mut() else { continue };
            first.sep = if line.len() > 1 { Sep::Colon } else { Sep::Space };
            opened.pop();
            opened.append(&mut items);
            opened[start].set(Flag::StartsLine, true);
        }
    }
    opened
}

/// Turns a header such as `k=1 k=2 k=3` into `k= 1 2 3`.
fn unlabel_runs(doc: &Document, cells: Vec<Cell>) -> Vec<Cell> {
    let repeated = |line: Line| {
        let alike = |pair: &[Cell]| pair[0].kind == Kind::Label && pair[1].is_entry() && pair[1].sep == Sep::Equals;
        let name = line.len().checked_sub(2).map(|at| doc.str(line[at]));
        let pairs = line.rchunks_exact(2).take_while(|pair| alike(pair) && Some(doc.str(pair[0])) == name).count();
        if pairs >= 3 { pairs } else { 0 }
    };
    if lines(&cells).all(|line| repeated(line) == 0) {
        return cells;
    }
    let mut shortened = Vec::new();
    for line in lines(&cells) {
        let (kept, pairs) = line.split_at(line.len() - 2 * repeated(line).saturating_sub(1));
        shortened.extend_from_slice(kept);
        for pair in pairs.chunks(2) {
            let mut value = pair[1];
            value.sep = Sep::Space;
            shortened.push(value);
        }
    }
    shortened
}

/// Starts a new line at each record of `1:0 2:1 3:0`, and at each row of `1 2; 3 4`.
fn split_records(text: &str, line: &mut [Cell], eagerly: bool) {
    const LONGEST_RECORD: usize = 16;
    const LONGEST_HEADING: usize = 6;
    if line[1..].iter().all(|cell| cell.sep == line[1].sep && class(*cell) == class(line[0])) {
        if is_spaced_in_pairs(text, line) {
            line.iter_mut().step_by(2).for_each(begin_line);
        }
        return;
    }
    let plain = line.iter().rev().take_while(|cell| cell.is_entry() && cell.sep.is_soft()).count();
    let tail = &line[line.len() - plain..];
    let semicolons = tail.iter().filter(|cell| cell.sep == Sep::Semicolon).count();
    if semicolons > 0 && plain > semicolons + 2 && plain + 3 >= line.len() {
        let start = line.len() - plain;
        line[start..].iter_mut().filter(|cell| cell.sep == Sep::Semicolon).for_each(begin_line);
        return;
    }
    for heading in 0..=LONGEST_HEADING.min(line.len()) {
        let records = &mut line[heading..];
        let mut lengths = 2..=LONGEST_RECORD.min(records.len() / 2);
        if let Some(length) = lengths.find(|&length| repeats(text, records, length, heading > 0, eagerly)) {
            records.iter_mut().step_by(length).for_each(begin_line);
            return;
        }
    }
}

/// `0 1    8 2    16 0`: an increasing index and its value, with wider gaps between the pairs.
fn is_spaced_in_pairs(text: &str, line: &[Cell]) -> bool {
    let gap = |pair: &[Cell]| {
        text[pair[0].end()..pair[1].start()].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum::<usize>()
    };
    let indices = line.iter().step_by(2).map(|cell| number::small(cell.of(text)));
    line.len().is_multiple_of(2)
        && line.chunks(2).map(|pair| gap(pair) + 1).max() < line[1..].chunks_exact(2).map(gap).min()
        && indices.is_sorted_by(|a, b| a.is_some() && a < b)
}

fn begin_line(cell: &mut Cell) {
    cell.sep = Sep::Space;
    cell.set(Flag::StartsLine, true);
}

/// Whether the cells are records of this length, the last perhaps cut short.
fn repeats(text: &str, cells: &[Cell], length: usize, after_heading: bool, eagerly: bool) -> bool {
    let alike = |(i, (&a, &b)): (usize, (&Cell, &Cell))| {
        let named = a.kind == Kind::Label || (a.kind == Kind::Word && b.kind == Kind::Word);
        b.kind == Kind::Ellipsis
            || class(a) == class(b) && (i == 0 || a.sep == b.sep) && (!named || a.of(text) == b.of(text))
    };
    if cells[length].sep > Sep::Bar || !cells.iter().zip(&cells[length..]).enumerate().all(alike) {
        return false;
    }
    let record = &cells[..length];
    let marked = record.iter().enumerate().any(|(i, cell)| cell.kind == Kind::Label || (i > 0 && cell.sep > Sep::Bar));
    let uniform = record.iter().all(|&cell| class(cell) == class(record[0]));
    let thrice = cells.len() >= 3 * length;
    if uniform && record[1..].iter().all(|cell| cell.sep.is_soft()) {
        // Only the punctuation shows pairs such as `1,0 2,1 3,0`.
        return thrice && length <= 3 && class(record[0]) == Class::Number && cells[length].sep != record[1].sep;
    }
    thrice || ((marked || eagerly) && !after_heading && cells.len() == 2 * length)
}
