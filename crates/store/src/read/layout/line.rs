//! The structure of one line of cells, and of a run of numbers.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::read::text::{Cell, Kind, Sep, words};

/// Never empty.
pub type Line<'c> = &'c [Cell];

/// A line as the run of entries that ends it, and whatever stands before them.
#[derive(Clone, Copy)]
pub struct Row<'c> {
    pub label: &'c [Cell],
    pub run: &'c [Cell],
}

impl<'c> Row<'c> {
    pub fn of(line: Line<'c>) -> Row<'c> {
        let mut start = line.len();
        while start > 0 && line[start - 1].is_entry() {
            start -= 1;
            if !line[start].sep.is_soft() {
                break;
            }
        }
        // In `n 0 1 2` and `win 1 0 1` the words are names.
        let words = line[start..].iter().take_while(|cell| cell.is_wordy()).count();
        if line.len() > start + words + 1 && line[start + words..].iter().all(|cell| !cell.is_wordy()) {
            start += words * usize::from(line[start + words..].iter().any(|cell| cell.is_number()));
        }
        Row { label: &line[..start], run: &line[start..] }
    }

    /// Whether the label holds a value, as `3:` and `k=2:` do and `sg:` does not.
    pub fn is_numbered(self) -> bool {
        self.label.iter().any(|cell| cell.is_number() || matches!(cell.kind, Kind::Tuple | Kind::Quoted))
    }

    pub fn start(self) -> usize {
        self.label.first().or(self.run.first()).map_or(0, |cell| cell.start())
    }
}

/// Cells that can take each other's place in a column.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Class {
    Number,
    Word,
    Other(Kind),
}

pub fn class(cell: Cell) -> Class {
    match cell.kind {
        Kind::Int | Kind::Fraction | Kind::Mark | Kind::Empty => Class::Number,
        Kind::Letters | Kind::Phrase | Kind::Word => Class::Word,
        other => Class::Other(other),
    }
}

/// The line in runs of like cells, whose lengths may vary from line to line.
pub fn segments(line: Line<'_>) -> impl Iterator<Item = &[Cell]> {
    line.chunk_by(|&a, &b| b.sep.is_soft() && class(a) == class(b) && !matches!(a.kind, Kind::Label | Kind::Tuple))
}

/// Equal for lines that one print statement could have made.
pub fn signature(text: &str, line: Line) -> u64 {
    let mut hasher = FxHasher::default();
    for (i, segment) in segments(line).enumerate() {
        let first = segment[0];
        (class(first), if i == 0 || first.sep.is_soft() { Sep::Space } else { first.sep }).hash(&mut hasher);
        if first.kind == Kind::Label && !names_outcome(first.of(text)) {
            first.of(text).bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
        }
    }
    // A title is not a row of outcomes, though both are all words.
    if line.iter().all(|&cell| class(cell) == Class::Word) {
        let uniform = line.iter().all(|cell| cell.kind == line[0].kind && cell.is_entry());
        (uniform.then_some(line[0].kind), (!uniform).then(|| (line.len(), line[line.len() - 1].kind)))
            .hash(&mut hasher);
    }
    hasher.finish()
}

fn names_outcome(label: &str) -> bool {
    label.len() > 2 && words::kind(label) == Kind::Phrase
}

/// Roughly how many values the line holds.
pub fn weight(line: Line) -> usize {
    let prose = line.iter().filter(|cell| cell.kind == Kind::Word).count();
    let of = |cell: &Cell| match cell.kind {
        Kind::Word | Kind::Label | Kind::Empty | Kind::Ellipsis => 0,
        Kind::Letters | Kind::Phrase if prose > 1 => 0,
        Kind::Phrase | Kind::Bool | Kind::Fraction => 1,
        Kind::Int | Kind::Letters | Kind::Mark | Kind::Tuple | Kind::Quoted => 1 + cell.len() / 4,
    };
    line.iter().map(of).sum()
}

/// The common difference of two or more numbers, unless it is zero.
pub fn step(numbers: &[i64]) -> Option<i64> {
    let first = numbers.get(1)?.checked_sub(numbers[0]).filter(|&step| step != 0)?;
    numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(first)).then_some(first)
}

pub fn increases(numbers: &[i64]) -> bool {
    numbers.is_sorted_by(|a, b| a < b)
}
