//! The tokeniser: free text to cells.

use std::ops::Range;

use super::habits::{BRACKETS, SYMBOLS};
use super::{Cell, Flag, Habits, Kind, Sep, number, words};

/// Appends the cells of one line.
pub fn line(text: &str, span: Range<usize>, habits: Habits, cells: &mut Vec<Cell>) {
    let first = cells.len();
    let mut lexer = Lexer::new(text, span.clone(), habits, false);
    lexer.run(cells);
    let line = &mut cells[first..];
    let bars = line.iter().skip(1).filter(|cell| cell.sep == Sep::Bar).count();
    if bars > 1 {
        line.iter_mut().filter(|cell| cell.sep == Sep::Bar).for_each(|cell| cell.sep = Sep::Comma);
    }
    if let Some(last) = line.last_mut() {
        last.set(Flag::Continued, lexer.sep == Sep::Comma);
    }
}

/// Appends the items of a tuple, whose brackets may span lines and hold anything.
pub fn items(text: &str, tuple: Cell, cells: &mut Vec<Cell>) {
    let (mut start, mut end) = (tuple.start(), tuple.end());
    if is_open(text.as_bytes()[start]) {
        match group_end(text, start..end) {
            Some(close) if close == end => (start, end) = (start + 1, end - 1),
            // The text was cut off before the bracket closed.
            None => start += 1,
            Some(_) => {}
        }
    }
    let first = cells.len();
    Lexer::new(text, start..end, Habits::default(), true).run(cells);
    cells[first..].iter_mut().for_each(|cell| cell.set(Flag::Listed, true));
}

pub fn is_open(byte: u8) -> bool {
    matches!(byte, b'(' | b'[' | b'{')
}

fn is_close(byte: u8) -> bool {
    matches!(byte, b')' | b']' | b'}')
}

/// Just past the bracket that closes the one at the start of `span`.
pub fn group_end(text: &str, span: Range<usize>) -> Option<usize> {
    let bytes = &text.as_bytes()[..span.end];
    let (mut at, mut depth) = (span.start, 0usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth <= 1 => return Some(at + 1),
            b')' | b']' | b'}' => depth -= 1,
            b'"' | b'\'' => at = string_end(bytes, at).map_or(at, |end| end - 1),
            b'/' | b'#' => at = comment_end(bytes, at).map_or(at, |end| end - 1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// Just past the string literal that starts at `start`, if it closes on its line.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    if start > 0 && (bytes[start - 1].is_ascii_alphanumeric() || bytes[start - 1] == b'\\') {
        return None;
    }
    let mut at = start + 1;
    loop {
        match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == bytes[start] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The end of a comment in C or Python that starts at `start`.
fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let rest = &bytes[start..];
    let length = match rest {
        [b'/', b'*', ..] => rest[2..].windows(2).position(|pair| pair == b"*/").map(|at| at + 4),
        [b'/', b'/', ..] | [b'#', b' ', ..] => rest.iter().position(|&byte| byte == b'\n'),
        _ => return None,
    };
    Some(start + length.unwrap_or(rest.len()))
}

struct Lexer<'a> {
    /// The text up to the end of the span.
    text: &'a str,
    start: usize,
    at: usize,
    habits: Habits,
    /// Inside a literal every bracket is a tuple, and no word is a label.
    nested: bool,
    /// The punctuation since the last cell.
    sep: Sep,
    /// Brackets ahead that are known not to hold plain values, the nearest last.
    failed: Vec<usize>,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, span: Range<usize>, habits: Habits, nested: bool) -> Lexer<'a> {
        let (text, start) = (&text[..span.end], span.start);
        Lexer { text, start, at: start, habits, nested, sep: Sep::Space, failed: Vec::new() }
    }

    /// Zero outside the span.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).filter(|_| at >= self.start).copied().unwrap_or(0)
    }

    fn before(&self) -> u8 {
        self.byte(self.at.wrapping_sub(1))
    }

    fn skip(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        from + self.text.as_bytes()[from..].iter().take_while(|&&byte| wanted(byte)).count()
    }

    fn run(&mut self, cells: &mut Vec<Cell>) {
        let first = cells.len();
        while self.at < self.text.len() {
            let start = self.at;
            let Some(kind) = self.token() else { continue };
            let mut cell = Cell::new(start, self.at, kind);
            cell.sep = std::mem::replace(&mut self.sep, Sep::Space);
            match cells[first..].last_mut() {
                Some(last) if self.joins(*last, cell) => {
                    *last = last.through(cell, words::kind(&self.text[last.start()..cell.end()]));
                }
                _ => cells.push(cell),
            }
        }
    }

    /// Whether two cells are words of one phrase.
    fn joins(&self, last: Cell, cell: Cell) -> bool {
        if !last.is_wordy() || last.kind == Kind::Label || &self.text[last.end()..cell.start()] != " " {
            return false;
        }
        let (phrase, word) = (last.of(self.text), cell.of(self.text));
        match cell.kind {
            Kind::Word | Kind::Phrase => words::continues(phrase, word),
            Kind::Int => phrase.eq_ignore_ascii_case("player") && matches!(word, "1" | "2"),
            _ => false,
        }
    }

    /// Moves past one token, and returns its kind unless it is punctuation.
    fn token(&mut self) -> Option<Kind> {
        let (byte, next) = (self.byte(self.at), self.byte(self.at + 1));
        if byte == b' ' {
            self.at += 1;
            return None;
        }
        if self.habits.symbols
            && let Some(end) = self.symbols_end()
        {
            self.at = end;
            return Some(Kind::Mark);
        }
        if self.habits.brackets && BRACKETS.contains(&byte) {
            return self.cell(self.skip(self.at, |byte| BRACKETS.contains(&byte)) - self.at, Kind::Word);
        }
        let follows_value = self.before().is_ascii_alphanumeric() || is_close(self.before());
        match byte {
            b'0'..=b'9' => Some(self.number()),
            b'-' | b'+' | b'.' if next.is_ascii_digit() && !follows_value => Some(self.number()),
            b'x' if self.before().is_ascii_digit() && next.is_ascii_digit() => self.punctuation(1, Sep::Comma),
            b'a'..=b'z' | b'A'..=b'Z' => Some(self.word()),
            b'(' | b'[' | b'{' => self.group(),
            b'"' | b'\'' => match string_end(self.text.as_bytes(), self.at) {
                Some(end) => self.cell(end - self.at, Kind::Quoted),
                None => self.punctuation(1, Sep::Space),
            },
            0x80.. => {
                let c = self.text[self.at..].chars().next()?;
                if c.is_alphabetic() {
                    Some(self.word())
                } else if c == '×' && self.before().is_ascii_digit() {
                    self.punctuation(c.len_utf8(), Sep::Comma)
                } else {
                    let truth = words::truth(&self.text[self.at..self.at + c.len_utf8()]);
                    self.cell(c.len_utf8(), if truth.is_some() { Kind::Bool } else { Kind::Mark })
                }
            }
            _ => self.symbol(byte, next, follows_value),
        }
    }

    fn symbol(&mut self, byte: u8, next: u8, follows_value: bool) -> Option<Kind> {
        let repeats = if matches!(byte, b'.' | b'-' | b'=') { self.skip(self.at, |b| b == byte) - self.at } else { 1 };
        let after = self.byte(self.at + repeats);
        let alone = is_boundary(self.before()) && is_boundary(next);
        let is_comment = byte == b'/' || self.nested || (next == b' ' && self.byte(self.at + 2).is_ascii_alphabetic());
        if is_comment && let Some(end) = comment_end(self.text.as_bytes(), self.at) {
            return self.punctuation(end - self.at, Sep::Space);
        }
        match byte {
            b'-' | b'=' if after == b'>' => self.punctuation(repeats + 1, Sep::Arrow),
            b'.' if repeats == 2 && follows_value && after.is_ascii_digit() => self.punctuation(2, Sep::Range),
            b'.' if repeats > 1 => self.cell(repeats, Kind::Ellipsis),
            b'-' if repeats > 1 && after.is_ascii_digit() => self.punctuation(repeats, Sep::Operator),
            b'-' if repeats > 1 => self.cell(repeats, Kind::Mark),
            b'.' | b'-' | b'+' | b'*' | b'?' | b'_' | b'#' | b'/' | b'\\' if alone => self.cell(1, Kind::Mark),
            b'=' => self.punctuation(repeats, Sep::Equals),
            b':' => self.punctuation(1, Sep::Colon),
            b',' | b'&' => self.punctuation(1, Sep::Comma),
            b';' => self.punctuation(1, Sep::Semicolon),
            b'|' => self.punctuation(1, Sep::Bar),
            b'+' if follows_value && !next.is_ascii_digit() => self.punctuation(1, Sep::Plus),
            b'-' if follows_value && next.is_ascii_digit() => self.punctuation(1, Sep::Range),
            b'~' => self.punctuation(1, Sep::Range),
            b'^' | b'+' | b'%' | b'/' => self.punctuation(1, Sep::Operator),
            b'*' if follows_value && next.is_ascii_digit() => self.punctuation(1, Sep::Operator),
            _ => self.punctuation(1, Sep::Space),
        }
    }

    fn cell(&mut self, length: usize, kind: Kind) -> Option<Kind> {
        self.at += length;
        Some(kind)
    }

    fn punctuation(&mut self, length: usize, sep: Sep) -> Option<Kind> {
        self.at += length;
        self.sep = self.sep.max(sep);
        None
    }

    fn symbols_end(&self) -> Option<usize> {
        let apart = |byte: u8| is_boundary(byte) || byte == b':' || byte == b'=';
        if !apart(self.before()) {
            return None;
        }
        let end = self.skip(self.at, |byte| SYMBOLS.contains(&byte));
        (end > self.at && apart(self.byte(end)) && self.byte(end) != b'=').then_some(end)
    }

    fn number(&mut self) -> Kind {
        let start = self.at;
        let digit = |lexer: &Self, at: usize| lexer.byte(at).is_ascii_digit();
        let digits = |lexer: &Self, from: usize| lexer.skip(from, |byte| byte.is_ascii_digit());
        let mut end = digits(self, start + 1);
        let whole = end;
        while self.habits.thousands
            && self.byte(end) == b','
            && digit(self, end + 1)
            && digits(self, end + 1) == end + 4
        {
            end += 4;
        }
        if (self.byte(end) == b'.' && self.byte(end + 1) != b'.') || (self.byte(end) == b'/' && digit(self, end + 1)) {
            end = digits(self, end + 1);
        }
        // `1.234.567` is one token, whatever it means.
        while end > whole && self.byte(end) == b'.' && digit(self, end + 1) {
            end = digits(self, end + 1);
        }
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        if matches!(self.byte(end), b'e' | b'E') && digit(self, exponent) {
            end = digits(self, exponent);
        }
        self.at = end;
        let times = self.byte(end) == b'x' && digit(self, end + 1) && &self.text[start..end] != "0";
        if self.byte(end).is_ascii_alphabetic() && !times {
            let run = self.skip(end, |byte| byte.is_ascii_alphanumeric());
            let (token, suffix) = (&self.text[start..run], &self.text[end..run]);
            if token.starts_with("0x") && suffix.len() > 2 || token.starts_with("0b") {
                self.at = run;
                return number::kind(token).unwrap_or(Kind::Word);
            }
            let times = suffix.starts_with('x') && digit(self, end + 1);
            let numbered =
                matches!(token, "1st" | "2nd") && (start > self.start || self.text[run..].starts_with(" player"));
            if numbered || (!times && suffix.contains(|c: char| c.is_ascii_digit())) {
                self.at = run;
                return words::kind(token);
            }
        }
        if end == whole && self.byte(start) != b'.' {
            return Kind::Int;
        }
        number::kind(&self.text[start..end]).unwrap_or(Kind::Fraction)
    }

    fn word(&mut self) -> Kind {
        let start = self.at;
        let mut previous = ' ';
        for c in self.text[start..].chars() {
            let next = self.byte(self.at + 1);
            let inner = match c {
                '0'..='9' => previous.is_ascii_alphanumeric(),
                '_' => !next.is_ascii_digit(),
                '-' | '\'' | '\\' | '/' | '.' => next.is_ascii_alphabetic(),
                // Chinese has no spaces, so a change of script ends a word.
                _ => c.is_alphabetic() && (previous == ' ' || is_ideograph(c) == is_ideograph(previous)),
            };
            if !inner {
                break;
            }
            self.at += c.len_utf8();
            previous = c;
        }
        // The parameters in `sg[x]` or `T(n, k)` are part of the name.
        while matches!(self.byte(self.at), b'(' | b'[') && self.byte(self.at + 1).is_ascii_alphabetic() {
            let end = self.skip(self.at + 1, |byte| byte.is_ascii_alphabetic() || byte == b',' || byte == b' ');
            if !is_close(self.byte(end)) {
                break;
            }
            self.at = end + 1;
        }
        let next = self.skip(self.at, |byte| byte == b' ');
        let assigns = matches!(self.byte(next), b'=' | b':') && self.byte(next + 1) != b'>';
        let kind = words::kind(&self.text[start..self.at]);
        let applies = (is_open(self.byte(self.at)) && kind != Kind::Bool) || self.byte(self.at) == b'_';
        if !self.nested && (applies || (assigns && kind != Kind::Bool)) { Kind::Label } else { kind }
    }

    fn group(&mut self) -> Option<Kind> {
        let end = if self.nested {
            Some(group_end(self.text, self.at..self.text.len()).unwrap_or(self.text.len()))
        } else if self.failed.last() == Some(&self.at) {
            self.failed.pop();
            None
        } else {
            self.plain_group_end()
        };
        match end {
            Some(end) => self.cell(end - self.at, Kind::Tuple),
            None => self.punctuation(1, Sep::Space),
        }
    }

    /// The end of the brackets here, if they close on this line and hold nothing but literals.
    fn plain_group_end(&mut self) -> Option<usize> {
        let (mut at, mut open) = (self.at + 1, Vec::new());
        loop {
            let byte = self.byte(at);
            let word = self.skip(at.min(self.text.len()), |byte| byte.is_ascii_alphabetic());
            at = match byte {
                b'(' | b'[' | b'{' => {
                    open.push(at);
                    at + 1
                }
                b')' | b']' | b'}' if open.pop().is_none() => return Some(at + 1),
                b')' | b']' | b'}' | b'0'..=b'9' | b' ' | b'\t' | b',' | b';' | b'-' | b'.' => at + 1,
                b'/' if self.byte(at + 1).is_ascii_digit() => at + 1,
                b'"' | b'\'' => match string_end(self.text.as_bytes(), at) {
                    Some(end) => end,
                    None => break,
                },
                _ if word > at && words::truth(&self.text[at..word]).is_some() => word,
                _ => break,
            };
        }
        self.failed.extend(open.into_iter().rev());
        None
    }
}

fn is_boundary(byte: u8) -> bool {
    matches!(byte, 0 | b' ' | b'\t' | b'\r' | b'\n' | b',' | b';' | b'|')
}

fn is_ideograph(c: char) -> bool {
    c >= '\u{3040}'
}
