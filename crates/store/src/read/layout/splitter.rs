//! Delimited text to cells. Unlike a CSV library, it keeps whether a cell was quoted, and where it stood.

use std::ops::Range;

use super::shape;
use crate::read::text::{Cell, Flag, Habits, Kind, lex, number, words};

pub fn filled(line: &[Cell]) -> usize {
    line.iter().filter(|cell| cell.kind != Kind::Empty).count()
}

/// Splits lines into cells, and passes over lines that are empty or only ruled.
pub struct Splitter<'a> {
    text: &'a str,
    at: usize,
    delimiter: u8,
    /// No quotation mark closes from here on, so none is searched for again.
    unclosed: bool,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, at: usize, delimiter: u8) -> Splitter<'a> {
        Splitter { text, at, delimiter, unclosed: false }
    }

    /// Replaces `cells` with those of the next line, and returns where that line starts.
    pub fn next_line(&mut self, cells: &mut Vec<Cell>) -> Option<usize> {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            let start = self.at;
            cells.clear();
            loop {
                cells.push(self.cell());
                self.at += 1;
                if bytes.get(self.at - 1) != Some(&self.delimiter) {
                    break;
                }
            }
            let line = self.text[start..self.at.min(bytes.len())].trim();
            if self.delimiter == b'|' && line.starts_with('|') {
                cells.remove(0);
                cells.pop_if(|last| last.kind == Kind::Empty);
            }
            if filled(cells) > 0 && (cells[0].is_number() || !shape::is_rule(line, Habits::default())) {
                return Some(start);
            }
        }
        None
    }

    /// Stops on the delimiter or the line break after the cell.
    fn cell(&mut self) -> Cell {
        let (bytes, delimiter) = (self.text.as_bytes(), self.delimiter);
        let is_space = |byte: u8| byte != delimiter && matches!(byte, b' ' | b'\t' | b'\r');
        let skip =
            |from: usize, wanted: &dyn Fn(u8) -> bool| from + bytes[from..].iter().take_while(|&&b| wanted(b)).count();
        let start = skip(self.at, &is_space);
        if let Some(close) = self.closing_quote(start) {
            let end = skip(close + 1, &is_space);
            if bytes.get(end).is_none_or(|&byte| byte == delimiter || byte == b'\n') {
                self.at = end;
                let mut cell = Cell::new(start + 1, close, classify(self.text, start + 1..close));
                cell.set(Flag::WasQuoted, true);
                return cell;
            }
        }
        self.at = start + bytes[start..].iter().take_while(|&&byte| byte != delimiter && byte != b'\n').count();
        let end = self.at - bytes[start..self.at].iter().rev().take_while(|&&byte| is_space(byte)).count();
        Cell::new(start, end, classify(self.text, start..end))
    }

    fn closing_quote(&mut self, open: usize) -> Option<usize> {
        if self.unclosed || self.text.as_bytes().get(open) != Some(&b'"') {
            return None;
        }
        let mut at = open + 1;
        while let Some(offset) = self.text[at..].find('"') {
            at += offset + 1;
            if !self.text[at..].starts_with('"') {
                return Some(at - 1);
            }
            at += 1;
        }
        self.unclosed = true;
        None
    }
}

fn classify(text: &str, span: Range<usize>) -> Kind {
    let cell = text[span.clone()].trim_matches(' ');
    let Some(&first) = cell.as_bytes().first() else { return if span.is_empty() { Kind::Empty } else { Kind::Word } };
    if let Some(kind) = number::kind(cell) {
        return kind;
    }
    let literal = |cell: &Cell| matches!(cell.kind, Kind::Tuple | Kind::Quoted);
    let numbers = first.is_ascii_digit() && cell.split_whitespace().all(|part| number::small(part).is_some());
    if numbers {
        return Kind::Tuple;
    }
    // Accountants write -3 so, and Python would write (3,).
    if cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).is_some_and(number::all_digits) {
        return Kind::Fraction;
    }
    if lex::is_open(first) || first == b'\'' {
        let mut cells = Vec::new();
        lex::line(text, span.clone(), Habits::default(), &mut cells);
        let whole = cells.first().filter(|only| literal(only) && only.len() == span.len());
        return whole.map_or(Kind::Word, |only| only.kind);
    }
    match cell {
        ".." | "..." | "...." | "......" => Kind::Ellipsis,
        _ if cell.bytes().all(|byte| byte.is_ascii_punctuation()) => Kind::Mark,
        _ => words::kind(cell),
    }
}
