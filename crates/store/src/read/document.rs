//! The text being read, and what has been learnt and assumed about it so far.

use std::fmt::Display;
use std::ops::Range;

use mexlab_model::{Error, Limits, Result, counted, grouped};

use super::context::Context;
use super::text::{Cell, Kind, lex, number};
use super::{Layout, MOST_COLUMNS, ReadOptions};
use crate::Allowance;

pub struct Document<'a> {
    pub name: &'a str,
    /// Empty for a Parquet file or a data frame.
    pub text: &'a str,
    pub options: &'a ReadOptions,
    pub limits: &'a Limits,
    pub context: Context,
    pub notes: Vec<String>,
    /// The data ends in an ellipsis or in the middle of a row.
    pub cut_off: bool,
    /// Rows that were filled in around listed positions.
    pub filled_rows: u64,
    pub allowance: Allowance,
    /// Another layout that the text could have as well.
    pub alternative: Option<Layout>,
    pub doubt: Option<Error>,
    /// The rows are known to be a selection, so it is no fault if they all have one result.
    pub may_be_filtered: bool,
    /// Where each line starts that was left out.
    skipped: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str, options: &'a ReadOptions, limits: &'a Limits) -> Document<'a> {
        let (context, notes, cut_off, filled_rows, alternative, doubt, skipped) = Default::default();
        let (allowance, may_be_filtered) = (Allowance::new(name, limits), options.layout == Some(Layout::Rows));
        Document {
            name,
            text,
            options,
            limits,
            context,
            notes,
            cut_off,
            filled_rows,
            allowance,
            alternative,
            doubt,
            may_be_filtered,
            skipped,
        }
    }

    pub fn str(&self, cell: Cell) -> &'a str {
        cell.of(self.text)
    }

    /// The text from the first of these cells to the last.
    pub fn span(&self, cells: &[Cell]) -> &'a str {
        cells.first().zip(cells.last()).map_or("", |(first, last)| &self.text[first.start()..last.end()])
    }

    pub fn int(&self, cell: Cell) -> Option<i64> {
        let text = (cell.kind == Kind::Int).then(|| self.str(cell))?;
        number::small(text).or_else(|| number::parse(text)?.to_i64())
    }

    pub fn ints<'c>(&self, cells: impl IntoIterator<Item = &'c Cell>) -> Option<Vec<i64>> {
        cells.into_iter().map(|&cell| self.int(cell)).collect()
    }

    pub fn items(&self, tuple: Cell) -> Vec<Cell> {
        let mut cells = Vec::new();
        lex::items(self.text, tuple, &mut cells);
        cells
    }

    /// The span of each line, without its ending.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.text.split_inclusive('\n').scan(0, |start, line| {
            let span = *start..*start + line.trim_end_matches(['\n', '\r']).len();
            *start += line.len();
            Some(span)
        })
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The whole line around a place.
    pub fn line_at(&self, at: usize) -> &'a str {
        self.text[self.line_start(at)..].lines().next().unwrap_or("")
    }

    /// Takes time linear in the text, so it is for messages only.
    pub fn line_number(&self, at: usize) -> usize {
        self.text.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count() + 1
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::input(format!("{}: {message}", self.name))
    }

    /// An error that shows the line around a place.
    pub fn error_at(&self, at: usize, message: impl Display) -> Error {
        let from = self.text.floor_char_boundary(at.saturating_sub(60)).max(self.line_start(at));
        let shown = excerpt(self.text[from..].lines().next().unwrap_or("").trim_end(), 100);
        Error::input(format!("{}, line {}: {message}", self.name, self.line_number(at))).with_note(format!("  {shown}"))
    }

    pub fn elided(&self, at: usize) -> Error {
        self.error_at(
            at,
            "the table is abbreviated with '...', so values are missing and the indices after the gap may be unknown; \
             print it in full (numpy.set_printoptions(threshold=sys.maxsize), DataFrame.to_csv)",
        )
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < 64 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Leaves out the line around a place, and keeps what it says.
    pub fn skip_line(&mut self, at: usize) {
        self.skipped.push(at);
        if self.skipped.len() <= 256 {
            self.context.add(self.line_at(at));
        }
    }

    /// Takes back `skip_line` for a line that proved to be the header.
    pub fn use_line(&mut self, at: usize) {
        self.skipped.retain(|&skipped| skipped != at);
    }

    pub fn drop_last_row(&mut self, at: usize) {
        self.cut_off = true;
        self.note(format!("left out the end of line {}, which is cut off", self.line_number(at)));
    }

    pub fn note_skipped_lines(&mut self) {
        self.skipped.sort_unstable();
        let show = |&at: &usize| format!("{} ({})", self.line_number(at), excerpt(self.line_at(at).trim(), 40));
        let shown: Vec<String> = self.skipped.iter().take(3).map(show).collect();
        match self.skipped.len() {
            0 => {}
            1 => self.note(format!("skipped line {}", shown[0])),
            2 | 3 => self.note(format!("skipped lines {}", shown.join(", "))),
            n => self.note(format!("skipped lines {} and {}", shown.join(", "), counted(n - 3, "other"))),
        }
    }

    /// Refuses records with so many fields that they must be something else.
    pub fn check_width(&self, fields: usize, at: usize) -> Result<()> {
        if fields <= MOST_COLUMNS {
            return Ok(());
        }
        let message = format!(
            "a row has {} fields, and a table can have {}; is there a stray word among the values?",
            grouped(fields),
            grouped(MOST_COLUMNS)
        );
        Err(if self.text.is_empty() { self.error(message) } else { self.error_at(at, message) })
    }

    /// Refuses a bracket that is inside this many others, if that is too deep.
    pub fn check_depth(&self, group: Cell, depth: u32) -> Result<()> {
        if depth < self.limits.nesting {
            return Ok(());
        }
        let message = format!("brackets nest more than {} deep; raise --max-nesting", self.limits.nesting);
        Err(Error::limit(self.error_at(group.start(), message).message()))
    }

    /// Refuses, before any cell is stored, a text whose cells would not fit in memory.
    pub fn check_size(&mut self) -> Result<()> {
        self.check_length()?;
        let is_part = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let cells = self.text.as_bytes().windows(2).filter(|pair| is_part(pair[0]) && !is_part(pair[1])).count();
        self.allowance.claim(2 * self.text.len() as u64)?;
        // An empty cell or a comment has no digit or letter, and takes less than half as much.
        let marks = self.text.bytes().filter(|byte| byte.is_ascii_punctuation() || b"\t\n".contains(byte)).count();
        self.claim_cells(cells.max(marks / 3) as u64)
    }

    pub fn claim_cells(&mut self, count: u64) -> Result<()> {
        /// Two short columns peak at about 40; the rest is room for strings and tuples.
        const BYTES_PER_CELL: u64 = 64;
        self.allowance.claim(count.saturating_mul(BYTES_PER_CELL))
    }

    /// A cell holds its place in the text in 32 bits.
    pub fn check_length(&self) -> Result<()> {
        let too_long = |_| Error::limit(format!("{} has more than 4 GiB of text; store it as Parquet", self.name));
        u32::try_from(self.text.len()).map(drop).map_err(too_long)
    }
}

/// At most `most` characters, none of which a terminal would act on.
pub fn excerpt(text: &str, most: usize) -> String {
    let mut shown: String = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(most).is_some() {
        shown.push_str("...");
    }
    shown
}
