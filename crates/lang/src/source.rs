//! Source texts, places in them, and messages that show a place.

use std::fmt::Display;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use mexlab_model::{Error, ErrorKind};

/// Bytes `start..end` of one of a program's sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

/// A game file, a `--set` value or a claim.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Drops a byte order mark, and ends every line with `\n`.
    pub(crate) fn new(name: &str, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Source { name: name.to_owned(), text }
    }

    fn range(&self, span: Span) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start as usize);
        start..self.text.floor_char_boundary(span.end as usize).max(start)
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[self.range(span)]
    }

    /// Counted from 1, the column in characters.
    pub(crate) fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..self.range(span).start];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }

    /// The message, its place, and the line with the span underlined.
    pub(crate) fn error(&self, kind: ErrorKind, span: Span, message: impl Display) -> Error {
        /// Of a longer line, only this many bytes on each side of the span's start are shown.
        const REACH: usize = 120;
        let Range { start, end } = self.range(span);
        let (line, column) = self.line_and_column(span);
        let from = self.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let to = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let from = from.max(self.text.floor_char_boundary(start.saturating_sub(REACH)));
        let to = to.min(self.text.floor_char_boundary(start + REACH));
        let snippet = Snippet::source(&self.text[from..to])
            .line_start(line)
            .fold(false)
            .annotation(AnnotationKind::Primary.span(start - from..end.min(to) - from));
        let shown = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let indent = " ".repeat(line.to_string().len());
        Error::new(kind, format!("{message}\n{indent}--> {}, line {line}, column {column}\n{shown}", self.name))
    }
}
